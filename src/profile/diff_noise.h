/* Telling a change of cost from noise. Knows nothing of profiles. */
#pragma once

#include "base/base.h"

/* What one run says of one row. */
struct reading {
	double cost;
	/* What one sample stands for: sampling gives `cost` a variance of cost times grain. */
	double grain;
};

/* The runs of two sides: first those of the old one, then those of the new one. */
struct trial {
	struct reading *readings;
	size_t runs[2];
};

struct evidence {
	/* The mean of the two sides' costs. */
	double size;
	/* New less old, over `size`: from -2 to 2. */
	double change;
	/* The change in standard deviations of sampling noise alone. */
	double score;
	/* The variance between runs that sampling does not explain, over the squared cost. */
	double spread;
};

struct evidence trial__weigh(const struct trial *trial);
/* The chance that noise alone gives as large a change, in either direction. */
double trial__chance(const struct trial *trial, const struct evidence *evidence);
