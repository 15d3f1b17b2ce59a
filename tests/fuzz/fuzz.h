/*
 * What the fuzz targets share. A target writes only to memory or to a folder of its own, and looks
 * for the files that an input names under the root that seeds.sh makes.
 */
#pragma once

#include "cli/commands.h"
#include "cli/options.h"

/* libFuzzer's names. */
int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const u8 *data, size_t size);

#define CHECK(condition) ((condition) ? (void)0 : fuzz__fail(#condition, __FILE__, __LINE__))
_Noreturn void fuzz__fail(const char *condition, const char *file, int line);

/* The folder that stands for /. */
const char *fuzz__root(void);
/* A file in memory with these bytes. */
int fuzz__file(const void *data, size_t size);
/* Frees an error, and says whether there was none. */
bool fuzz__ok(struct error *error);

/* Gives a saved profile to a command, which its bytes choose, and checks what that prints. */
void fuzz__show(const void *data, size_t size);

/*
 * So that mutations get past checksums and compression, a recording may also come unpacked: each
 * chunk is its kind, its number of fields, these flags, its first id and its size in LEB128, and
 * its body.
 */
enum unpacked_flags {
	UNPACKED_OPTIONAL = 1,
	UNPACKED_NEW_SEGMENT = 2,
	UNPACKED_AFTER_GAP = 4,
	UNPACKED_AFTER_RUBBISH = 8,
};
