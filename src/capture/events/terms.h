/* What may follow the name of an event: terms between slashes, and modifiers. */
#pragma once

#include "capture/events/event.h"
#include "capture/events/pmu.h"

/* The length of the first item of a list. Commas inside quotes, slashes or braces are its own. */
size_t event_list__item_length(const char *text);

/* Whether it is r and then a hexadecimal number. */
bool raw_event__find(const char *name, __u64 *config);
/* Puts the event on a PMU. A generic event must have its type and config already. */
void event__set_pmu(struct event_spec *event, const struct pmu *pmu, bool generic);

/* Applies TERM[=VALUE],... Without a PMU, only the terms that every event takes. */
__must_check struct error *event__set_terms(struct event_spec *event, const struct pmu *pmu,
					    const char *terms);

bool are_modifiers(const char *letters);
__must_check struct error *event__set_modifiers(struct event_spec *event, const char *letters);

/* Reads the kinds of branch to record, such as any_call,u, as a branch_sample_type. */
__must_check struct error *branch_filter__parse(const char *text, u64 *filter);
