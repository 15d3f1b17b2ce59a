/* Relocating libpfm4's tables takes as long as starting a small program, and few runs use them: so
 * dlopen. */
#include "capture/events/pfm.h"

#include <perfmon/pfmlib_perf_event.h>
#include <string.h>

#define LIBRARY "libpfm.so.4"
#include "base/library.h"

struct pfm {
	void *library;
};

struct error *pfm__open(struct pfm **result)
{
	void *library = dlopen(LIBRARY, RTLD_LAZY);

	if (!library)
		return error__new("cannot look for this CPU's own events: %s; install libpfm4",
				  dlerror());
	*result = NEW(struct pfm, library);
	/* If it fails, it knows no events. */
	CALL(*result, pfm_initialize, );
	return NULL;
}

void pfm__close(struct pfm *pfm)
{
	if (pfm)
		CALL(pfm, pfm_terminate, );
	free(pfm);
}

bool pfm__encode(struct pfm *pfm, const char *name, struct perf_event_attr *attributes,
		 const char **objection)
{
	struct perf_event_attr encoded = { .size = sizeof(encoded) };
	pfm_perf_encode_arg_t request = { .attr = &encoded, .size = sizeof(request) };
	int status = CALL(pfm, pfm_get_os_event_encoding, name, PFM_PLM0 | PFM_PLM3 | PFM_PLMH,
			  PFM_OS_PERF_EVENT_EXT, &request);

	*objection = status == PFM_ERR_NOTFOUND || status == PFM_ERR_NOINIT
			     ? NULL
			     : CALL(pfm, pfm_strerror, status);
	/* The library leaves guests out by default, and we do only when told to. */
	encoded.exclude_guest &= !!strcasestr(name, ":mh");
	if (status == PFM_SUCCESS)
		*attributes = encoded;
	return status == PFM_SUCCESS;
}

static void pfm__list_event(struct pfm *pfm, const char *pmu, int index, pfm_event_fn *take,
			    void *context)
{
	pfm_event_info_t event = { .size = sizeof(event) };
	bool has_masks = false;

	if (CALL(pfm, pfm_get_event_info, index, PFM_OS_PERF_EVENT_EXT, &event))
		return;

	OWNED(free) char *name = alloc__format("%s::%s", pmu, event.name);
	for (int i = 0; i < event.nattrs; i++) {
		pfm_event_attr_info_t mask = { .size = sizeof(mask) };

		if (CALL(pfm, pfm_get_event_attr_info, index, i, PFM_OS_PERF_EVENT_EXT, &mask) ||
		    mask.type != PFM_ATTR_UMASK)
			continue;

		OWNED(free) char *masked = alloc__format("%s:%s", name, mask.name);
		take(context, masked, mask.desc);
		has_masks = true;
	}
	if (!has_masks)
		take(context, name, event.desc);
}

void pfm__list(struct pfm *pfm, pfm_event_fn *take, void *context)
{
	for (pfm_pmu_t number = PFM_PMU_NONE; number < PFM_PMU_MAX; number++) {
		pfm_pmu_info_t pmu = { .size = sizeof(pmu) };

		if (CALL(pfm, pfm_get_pmu_info, number, &pmu) || !pmu.is_present ||
		    pmu.type != PFM_PMU_TYPE_CORE)
			continue;
		for (int index = pmu.first_event; index >= 0;
		     index = CALL(pfm, pfm_get_event_next, index))
			pfm__list_event(pfm, pmu.name, index, take, context);
	}
}
