#include "cli/options.h"

const struct option_spec diff_options[] = { { 0 } };

void diff_options__free(struct diff_options *options __unused_arg)
{
}
