// Spins under iterator adapters that are all inlined.
#[inline(always)]
fn mix(state: u64, number: u64) -> u64 {
    (state ^ number).wrapping_mul(0x9e3779b97f4a7c15).rotate_left(23)
}

#[inline(never)]
fn total(count: u64) -> u64 {
    (0..count).fold(0, |state, number| mix(state, number))
}

fn main() {
    println!("{}", total(300_000_000 * std::env::args().count() as u64));
}
