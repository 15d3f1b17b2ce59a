/* A function's code, with the samples of each instruction and of each line. */
#pragma once

#include "profile/view.h"
#include "symbols/listing.h"

/* The samples that a view shows of one event. */
struct selection {
	const struct profile *profile;
	const struct view *view;
	event_id event;
};

/* Where those samples fell. */
struct leaves {
	const struct profile *profile;
	event_id event;
	/* By frame. */
	struct count *counts;
	/* What the view takes shares of. */
	struct count whole;
	/* The filter has left some samples out. */
	bool filtered;
	/* The view takes inlined code as part of the function that it is in. */
	bool no_inlines;
};

void leaves__init(struct leaves *leaves, struct selection selection);
void leaves__free(struct leaves *leaves);

/* A function of one build, in terms that hold in any profile. The annotation owns the texts. */
struct subject {
	const char *name, *path, *build_id;
	u64 stamp;
	/* The offset that its first instruction has in frames. */
	u64 start;
	bool kernel;
};

struct line_cost {
	KEY(u32 file; u32 line;)
	/* Of its own instructions; and with those of the functions that are inlined at it. */
	struct count self, total;
	/* The first instruction of `total`, and the last, plus one. */
	u32 first, last;
};

struct annotation {
	struct subject subject;
	struct listing *listing;
	/* By instruction. */
	struct count *counts;
	/* Every line that has code. */
	TABLE(struct line_cost) lines;
	const char *event;
	/* Of the function, and of the view. */
	struct count total, whole;
	/* The function's samples that are not of this code, but of another build. */
	u64 strays;
};

/* Takes over `listing`, and copies the subject. Nothing is counted yet. */
struct annotation *annotation__new(struct subject subject, struct listing *listing);
void annotation__free(struct annotation *annotation);
DEFINE_OWNED(struct annotation, annotation__free)

/* Counts anew. The order of `lines` stays. */
void annotation__count(struct annotation *annotation, const struct leaves *leaves);
