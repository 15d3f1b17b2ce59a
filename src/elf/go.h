/*
 * The table that every Go program carries for its own runtime, stripped or not: the names of its
 * functions and the sizes of their frames. Go 1.18 and later.
 */
#pragma once

#include "elf/functions.h"
#include "elf/rule_painter.h"

/* The bytes belong to an image. All zeroes for a program that is not Go. */
struct go_table {
	struct cursor names, deltas, functions;
	u64 count, text;
	/* Deltas count code in quanta of so many bytes. */
	u8 word_size, quantum;
	/* Go 1.20 added a field to each function. */
	bool has_start_line;
};

void go_table__open(struct go_table *go, const struct image *image);
void go_table__add_functions(const struct go_table *go, function_vec *functions);
void go_table__paint(const struct go_table *go, struct rule_painter *painter);
