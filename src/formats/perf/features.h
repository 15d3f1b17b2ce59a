/* The optional parts of a perf.data header. One that is damaged gives what it holds. */
#pragma once

#include "formats/perf/header.h"

/* By their bits in the header. */
enum perf_feature {
	PERF_FEATURE_TRACING_DATA = 1,
	PERF_FEATURE_BUILD_ID,
	PERF_FEATURE_HOSTNAME,
	PERF_FEATURE_OS_RELEASE,
	PERF_FEATURE_VERSION,
	PERF_FEATURE_ARCH,
	PERF_FEATURE_CPU_COUNT,
	PERF_FEATURE_CPU_DESCRIPTION,
	PERF_FEATURE_CPU_ID,
	PERF_FEATURE_MEMORY,
	PERF_FEATURE_CMDLINE,
	PERF_FEATURE_EVENTS,
	/* We have no use for those from here on. */
	PERF_FEATURES,
};

void perf_header__add_feature(struct perf_header *header, u64 feature, struct cursor in);
void perf_header__add_build_id(struct perf_header *header, const struct perf_record *record);
/* Gives an event its name, unless that is empty. */
void perf_header__name_event(struct perf_header *header, u32 event, struct cursor name);
