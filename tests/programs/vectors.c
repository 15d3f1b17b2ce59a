/* Spins in a function that also holds instructions which it never runs, and few CPUs could. */
#include "spin.h"

NOINLINE void vectors(void)
{
	SPIN(60);
	__asm__ volatile("jmp 1f\n"
			 "vpternlogd $0x96, 0x40(%esi), %zmm2, %zmm3{%k1}{z}\n"
			 "vfmadd231ps (%eax){1to16}, %zmm1, %zmm0\n"
			 "vpcmpeqb (%edi), %zmm6, %k1\n"
			 "vpdpbusd %zmm1, %zmm2, %zmm3\n"
			 "kmovd %k1, %eax\n"
			 "fstsw %ax\n"
			 "lock cmpxchg %ecx, (%edx)\n"
			 "1:");
}

int main(void)
{
	vectors();
	return 0;
}
