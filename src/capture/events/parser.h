/*
 * Events in perf's spelling:
 *
 *	LIST	ITEM[,ITEM]...
 *	ITEM	EVENT, or {EVENT[,EVENT]...}[:MODIFIERS]
 *	EVENT	NAME[:MODIFIERS], NAME/TERMS/[MODIFIERS] or PMU/TERMS/[MODIFIERS]
 *
 * A name is that of a generic event, a raw one, an event in sysfs, tracepoints, or an event that
 * libpfm4 knows: the first of those that has it.
 */
#pragma once

#include "capture/events/event.h"
#include "capture/events/pfm.h"

/* Start with EVENT_PARSER. */
struct event_parser {
	const char *pmu_root;
	/* Each of these is opened when it is first needed. */
	int tracefs;
	struct pfm *pfm;
	/* It matters only if a name turns out not to be libpfm4's. */
	struct error *no_tracefs;
	u32 groups;
};

#define EVENT_PARSER(root)                        \
	{                                         \
		.pmu_root = (root), .tracefs = -1 \
	}

void event_parser__free(struct event_parser *parser);

/* Appends the events of a list. One that has no term for its rate has a period of zero. */
__must_check struct error *event_parser__add(struct event_parser *parser, const char *list,
					     event_vec *events);
