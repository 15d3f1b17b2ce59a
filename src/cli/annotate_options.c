#include "cli/options.h"

const struct option_spec annotate_options[] = { { 0 } };
