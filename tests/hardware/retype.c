/*
 * usage: retype OUTPUT STRUCT.MEMBER=OTHER...
 * Writes the kernel's BTF, with members moved onto others of their struct.
 */
#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <bpf/btf.h>

static struct btf_member *find_member(const struct btf *btf, const char *owner, const char *name)
{
	const struct btf_type *type =
		btf__type_by_id(btf, btf__find_by_name_kind(btf, owner, BTF_KIND_STRUCT));

	for (int i = 0; type && name && i < btf_vlen(type); i++) {
		if (!strcmp(btf__name_by_offset(btf, btf_members(type)[i].name_off), name))
			return &btf_members(type)[i];
	}
	errx(EXIT_FAILURE, "there is no such member");
}

int main(int argc, char **argv)
{
	struct btf *btf = btf__load_vmlinux_btf();
	FILE *out = argc > 1 ? fopen(argv[1], "w") : NULL;
	__u32 size;

	if (!btf || !out)
		err(EXIT_FAILURE, "cannot start");
	for (int i = 2; i < argc; i++) {
		const char *owner = strsep(&argv[i], "."), *member = strsep(&argv[i], "=");

		find_member(btf, owner, member)->offset = find_member(btf, owner, argv[i])->offset;
	}

	const void *bytes = btf__raw_data(btf, &size);
	return fwrite(bytes, size, 1, out) != 1 || fclose(out);
}
