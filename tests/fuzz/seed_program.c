/* The seed of binaries: small, with a PLT, inlined calls, frames of several kinds and Go's table.
 */
int outside(void *pointer, int number);
int plain(int number);
int aligned(int number);
int growing(int number);

static inline __attribute__((always_inline)) int inlined(int number)
{
	return outside(&number, number) + 1;
}

int plain(int number)
{
	return inlined(number) * inlined(number + 1);
}

int aligned(int number)
{
	_Alignas(64) char bytes[64];

	return outside(bytes, number) + outside(__builtin_alloca(number), 0);
}

int growing(int number)
{
	return outside(__builtin_alloca(number), number) + 1;
}

#if __SIZEOF_POINTER__ == 8
/* One function, at 0x2c0, whose stack grows by 16 bytes after its first four. */
__asm__(".pushsection .gopclntab, \"a\"\n"
	"0: .long 0xfffffff1, 0x08010000\n"
	"   .quad 1, 0, 0x2c0, 1f - 0b, 0, 0, 2f - 0b, 3f - 0b\n"
	"1: .asciz \"main.go\"\n"
	"2: .byte 0, 2, 4, 32, 12, 0\n"
	"3: .long 0, 4f - 3b, 16, 0\n"
	"4: .long 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0\n"
	".popsection");
#endif
