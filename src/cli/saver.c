#include "cli/saver.h"

#include <sys/stat.h>
#include <unistd.h>

#include "cli/export_target.h"
#include "formats/pprof.h"

static struct error *saver__open_file(struct saver *saver, u64 time)
{
	OWNED(free) char *next = saver->how->rotate ? series__next(&saver->series, time) : NULL;

	TRY(output__open(&saver->output, next ?: saver->path, S_IRUSR | S_IWUSR, !next));
	if (isatty(fileno(saver->output.stream)))
		return error__usage(
			"will not write a recording to a terminal; name a file with -o");
	return NULL;
}

struct error *saver__open(struct saver *saver, const struct saving *how, const char *path, u64 time)
{
	*saver = (struct saver){ how, path, series__of(path, export_target__ending(path)) };
	return saver__open_file(saver, time);
}

static void saver__close_file(struct saver *saver)
{
	recorder__free(TAKE(saver->recorder));
	output__close(&saver->output);
}

void saver__free(struct saver *saver)
{
	saver__close_file(saver);
	series__free(&saver->series);
}

struct error *saver__begin(struct saver *saver)
{
	if (!saver->path || saver->how->pprof)
		return NULL;
	saver->recorder = recorder__new(saver->output.stream);
	return output__flush(&saver->output);
}

struct error *saver__add(struct saver *saver, const struct profile *profile)
{
	if (!saver->recorder)
		return NULL;
	recorder__append(saver->recorder, profile);
	/* The earlier recording is moved aside only now that there is one to take its place. */
	return saver->how->rotate ? output__flush(&saver->output) : output__publish(&saver->output);
}

struct error *saver__end(struct saver *saver, const struct profile *profile)
{
	struct output *output = &saver->output;

	if (!saver->path)
		return NULL;
	if (saver->recorder) {
		recorder__append(saver->recorder, profile);
		recorder__end(saver->recorder);
	} else {
		pprof__write(output->stream, profile, &(struct filter){ .no_branches = true });
	}
	/* Older files are about to be deleted, so this one has to outlast a power cut. */
	if (saver->how->rotate)
		TRY(output__sync(output));
	TRY(output__publish(output));
	saver->files++;
	return saver->how->keep ? series__prune(&saver->series, saver->how->keep, output->path)
				: NULL;
}

struct error *saver__rotate(struct saver *saver, u64 time)
{
	saver__close_file(saver);
	TRY(saver__open_file(saver, time));
	return saver__begin(saver);
}

char *saver__describe(const struct saver *saver)
{
	if (saver->files > 1)
		return alloc__format(", saved to %zu files, up to %s", saver->files,
				     saver->output.path);
	return saver->path ? alloc__format(", saved to %s", saver->output.path) : alloc__string("");
}
