#include "cli/options.h"

const struct option_spec top_options[] = { { 0 } };
