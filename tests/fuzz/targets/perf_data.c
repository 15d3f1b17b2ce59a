/* perf.data, as a file or piped, plain or with zstd; and the views of it. */
#include "../fuzz.h"
#include "formats/perf/header.h"

int LLVMFuzzerTestOneInput(const u8 *data, size_t size)
{
	if (perf_header__recognise(data, size))
		fuzz__show(data, size);
	return 0;
}
