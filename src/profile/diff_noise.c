/*
 * A cost has two kinds of noise.
 *
 * Sampling makes it a Poisson count times a grain. That noise is known without repeating anything.
 * If the cost is the same, the samples of both sides fall to each in proportion to how densely it
 * was sampled, and the likelihood ratio of that binomial holds down to a handful of samples.
 *
 * The machine makes one run slower than the next by some factor. That noise is known only from the
 * spread of a few runs, so it brings the heavy tails of Student's distribution, as far as it
 * outweighs the first kind.
 */
#include "profile/diff_noise.h"

#include <math.h>

/*
 * A few runs may agree by luck, so a spread of this much is always held possible. And that there is
 * a floor under the variance is worth about one more run.
 */
#define UNSEEN_SPREAD 0.05
#define PRIOR_FREEDOM 1

struct side {
	double cost;
	/* Of the mean: that of a run, over the number of runs. */
	double grain;
	/* The squared deviations beyond those of sampling, and what they are relative to. */
	double excess, scale;
};

static struct side side__of(const struct reading *readings, size_t runs)
{
	struct side side = { 0 };

	for (size_t i = 0; i < runs; i++) {
		side.cost += readings[i].cost / runs;
		side.grain += readings[i].grain / runs / runs;
	}
	for (size_t i = 0; i < runs; i++)
		side.excess += (readings[i].cost - side.cost) * (readings[i].cost - side.cost);
	side.excess -= (runs - 1) * side.cost * side.grain * runs;
	side.scale = (runs - 1) * side.cost * side.cost;
	return side;
}

static double deviance(double seen, double due)
{
	return seen > 0 ? 2 * seen * log(seen / due) : 0;
}

static double sampling_score(struct side old, struct side new)
{
	double samples = old.cost / old.grain + new.cost / new.grain;
	double due = samples * old.grain / (old.grain + new.grain);
	double surplus = new.cost / new.grain - due;
	/* Samples come whole, so half of one is no evidence. */
	double seen = due + copysign(fdim(fabs(surplus), 0.5), surplus);

	return sqrt(fdim(deviance(seen, due) + deviance(samples - seen, samples - due), 0));
}

struct evidence trial__weigh(const struct trial *trial)
{
	struct side old = side__of(trial->readings, trial->runs[0]);
	struct side new = side__of(trial->readings + trial->runs[0], trial->runs[1]);
	double size = (old.cost + new.cost) / 2, scale = old.scale + new.scale;

	if (size <= 0)
		return (struct evidence){ 0 };
	return (struct evidence){
		.size = size,
		.change = (new.cost - old.cost) / size,
		.score = sampling_score(old, new),
		.spread = scale > 0 ? fdim(old.excess + new.excess, 0) / scale : 0,
	};
}

/* The normal score that is as rare as Student's `t`, by Wallace's approximation. */
static double normal_score(double t, double freedom)
{
	return sqrt(freedom * log1p(t * t / freedom)) * (8 * freedom + 1) / (8 * freedom + 3);
}

double trial__chance(const struct trial *trial, const struct evidence *evidence)
{
	size_t runs = trial->runs[0] + trial->runs[1];
	double score = evidence->score;

	if (score > 0 && runs > 2) {
		double per_run = 1.0 / trial->runs[0] + 1.0 / trial->runs[1];
		double of_sampling = pow(evidence->change / score, 2);
		double of_runs = evidence->spread * per_run;
		double doubtful = of_runs + UNSEEN_SPREAD * UNSEEN_SPREAD * per_run;
		double freedom = (runs - 2 + PRIOR_FREEDOM) * (1 + of_sampling / doubtful);

		score = normal_score(evidence->change / sqrt(of_sampling + of_runs), freedom);
	}
	return erfc(score / M_SQRT2);
}
