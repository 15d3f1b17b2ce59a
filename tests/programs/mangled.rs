// A function in a module, which spins for 100 ms of CPU time.
mod shapes {
    extern "C" {
        fn clock() -> i64;
    }

    #[inline(never)]
    pub fn fill() {
        unsafe {
            let end = clock() + 100_000;
            while clock() < end {
                std::arch::asm!("2: dec {0}", "jnz 2b", inout(reg) 200_000u64 => _);
            }
        }
    }
}

fn main() {
    shapes::fill();
}
