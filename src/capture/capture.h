/* Live sampling, as a source that fills a profile one drain at a time. */
#pragma once

#include "capture/collector.h"
#include "capture/events/plan.h"
#include "capture/probe.h"
#include "formats/enrich.h"

struct capture_options {
	struct event_request events;
	struct target_spec target;
	struct schedule schedule;
	/* NULL for none. */
	char *const *command;
	/* We write binary data to standard output, so the command's goes to standard error. */
	bool takes_stdout;
	/* Files will be written; a browser will be opened. The rights for these are kept. */
	bool saves, browses;
	/* Other things will be tried after it, so all rights are kept. */
	bool is_trial;
	/* What to take of each sample, beside its stack. */
	enum sample_field fields;
	/* Each drain is a slot of its own, so that rows merge only within one. */
	bool timed_rows;
	/* Sample through perf's plain ring, even where BPF could be had. */
	bool no_bpf;
	/* As in struct probe_options. */
	u64 table_memory;
	bool timed, verbose;
};

struct capture_status {
	struct event_plan plan;
	/* Without BPF: what is not sampled; and why there is none, with the remedy. Else NULL. */
	char *limits, *no_bpf;
	/* Processes whose code we may not look at; and whether that goes for the kernel's. */
	size_t hidden_processes;
	bool hidden_kernel;
	/* By event, and their sum. */
	ledger_vec ledgers;
	struct ledger ledger;
	/* When sampling began, or will; and for how long the drains so far have run. */
	u64 start, duration;
	enum ending ending;

	/* After capture__finish: */
	struct command command;
	struct probe_cost cost;
	size_t ring_bytes;
};

void capture_status__free(struct capture_status *status);

struct capture;

/*
 * Gets all ready, so that what can fail has failed before the command runs, and gives up the
 * capabilities that only this takes. From here to capture__free, SIGINT, SIGTERM and SIGHUP end the
 * sampling instead of the process.
 */
__must_check struct error *capture__open(const struct capture_options *options,
					 struct capture **capture);
void capture__free(struct capture *capture);
DEFINE_OWNED(struct capture, capture__free)

/* Names the profile that drains go to, at first or in place of another. */
void capture__set_profile(struct capture *capture, struct profile *profile);
__must_check struct error *capture__start(struct capture *capture);
/* Adds the next drain to the profile. False if none came within `patience` nanoseconds. */
bool capture__next(struct capture *capture, u64 patience);
/* Binaries are held open for capture__enrich, which lets go of them. */
bool capture__holds_many_binaries(const struct capture *capture);
/* See profile__enrich. */
bool capture__enrich(struct capture *capture, struct enrichment wanted);
/* Stops sampling, and ends the command. */
void capture__finish(struct capture *capture);
/* Once it is finished: lets signals end the process again, without waiting for capture__free. */
void capture__return_signals(struct capture *capture);

const struct capture_status *capture__status(const struct capture *capture);
/* Of a finished capture, which is then fit only to be freed. The caller frees the status. */
struct capture_status capture__take_status(struct capture *capture);
