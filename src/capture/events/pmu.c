#include "capture/events/pmu.h"

#include <ctype.h>
#include <glob.h>
#include <inttypes.h>
#include <unistd.h>

#include "base/file.h"
#include "base/parse.h"

static void pmus__add(pmu_vec *pmus, char *path)
{
	OWNED(free) char *type = file__read(NULL, "%s/type", path);
	OWNED(free) char *cpus = file__read(NULL, "%s/cpus", path);
	struct pmu pmu = { path, strrchr(path, '/') + 1, strtoul(type ?: "", NULL, 10) };
	OWNED(error__free) struct error *offline = cpus ? parse__cpus(cpus, &pmu.cpus) : NULL;

	if (type && !offline) {
		vec__push(pmus, pmu);
	} else {
		vec__free(&pmu.cpus);
		free(path);
	}
}

void pmus__find(pmu_vec *pmus, const char *root, const char *names, const char *file)
{
	OWNED(free) char *pattern = alloc__format("%s/%s/%s", root, names, file);
	CLEANUP(globfree) glob_t found = { 0 };

	glob(pattern, 0, NULL, &found);
	for (size_t i = 0; i < found.gl_pathc; i++) {
		const char *path = found.gl_pathv[i];

		pmus__add(pmus, alloc__prefix(path, strlen(path) - strlen(file) - 1));
	}
}

void pmus__find_hybrid(pmu_vec *pmus, const char *root)
{
	pmus__find(pmus, root, "*", "cpus");
	if (pmus->len < 2)
		pmus__free(pmus);
}

void pmus__free(pmu_vec *pmus)
{
	vec__for_each(pmu, pmus) {
		free(pmu->path);
		vec__free(&pmu->cpus);
	}
	vec__free(pmus);
}

bool pmu__is_name(const char *text)
{
	const char *at = text;

	while (isalnum((u8)*at) || *at == '_' || *at == '-')
		at++;
	return at > text && !*at;
}

char *pmu__alias(const struct pmu *pmu, const char *name)
{
	char *terms = pmu__is_name(name) ? file__read(NULL, "%s/events/%s", pmu->path, name) : NULL;

	if (terms)
		terms[strcspn(terms, "\n")] = '\0';
	return terms;
}

void pmu__list_aliases(const struct pmu *pmu, string_vec *names)
{
	OWNED(free) char *pattern = alloc__format("%s/events/*", pmu->path);
	CLEANUP(globfree) glob_t found = { 0 };

	glob(pattern, 0, NULL, &found);
	for (size_t i = 0; i < found.gl_pathc; i++) {
		const char *name = strrchr(found.gl_pathv[i], '/') + 1;

		/* NAME.unit and NAME.scale are no events. */
		if (pmu__is_name(name))
			vec__push(names, alloc__string(name));
	}
}

bool pmu__has_term(const struct pmu *pmu, const char *term)
{
	OWNED(free) char *path = alloc__format("%s/format/%s", pmu->path, term);

	return pmu__is_name(term) && !access(path, R_OK);
}

__u64 *attributes__config(struct perf_event_attr *attributes, const char *name)
{
	return !strcmp(name, "config")	  ? &attributes->config
	       : !strcmp(name, "config1") ? &attributes->config1
	       : !strcmp(name, "config2") ? &attributes->config2
					  : NULL;
}

/* A format is WORD:BITS, such as config:0-7,32-35. The value fills those from its lowest bit up. */
struct error *pmu__set_term(const struct pmu *pmu, const char *term, u64 value,
			    struct perf_event_attr *attributes)
{
	OWNED(free) char *format = file__read(NULL, "%s/format/%s", pmu->path, term);
	CLEANUP(vec__free) u32_vec bits = { 0 };
	char *ranges = format;
	__u64 *word = format ? attributes__config(attributes, strsep(&ranges, ":")) : NULL;
	OWNED(error__free) struct error *malformed = parse__cpus(ranges ?: "", &bits);

	if (!word || malformed || bits.len > 64 || vec__last(&bits) >= 64)
		return error__new("cannot make sense of %s/format/%s; give config= instead",
				  pmu->path, term);
	if (bits.len < 64 && value >> bits.len)
		return error__usage("%s=%#" PRIx64 " is too large for %s; give at most %#" PRIx64,
				    term, value, pmu->name, ((u64)1 << bits.len) - 1);
	vec__for_each(bit, &bits) {
		*word = (*word & ~(1ULL << *bit % 64)) | (value & 1) << *bit % 64;
		value >>= 1;
	}
	return NULL;
}
