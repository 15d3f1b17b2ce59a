/* Folded text, and the views of it. */
#include "../fuzz.h"

int LLVMFuzzerTestOneInput(const u8 *data, size_t size)
{
	fuzz__show(data, size);
	return 0;
}
