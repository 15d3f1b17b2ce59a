#include "elf/isa.h"

#include "elf/arm64.h"
#include "elf/x86.h"

const struct isa *isa__of(u16 machine)
{
	switch (machine) {
	case EM_386:
	case EM_X86_64:
		return &isa_x86;
	case EM_AARCH64:
		return &isa_arm64;
	default:
		return NULL;
	}
}

struct error *disassembler__new(u16 machine, enum syntax syntax, struct disassembler **result)
{
	if (isa__of(machine))
		return isa__of(machine)->new_disassembler(machine, syntax, result);
	return error__new("its code is for another CPU (ELF machine %u); bpfprof reads x86-64, "
			  "i386 and arm64",
			  machine);
}
