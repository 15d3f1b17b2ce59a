/* Each take_ function steps over what it names, and says whether that was there. */
#include "formats/trace_syntax.h"

#include <ctype.h>

#include <traceevent/event-parse.h>

#include "base/alloc.h"

#define DIGITS "0123456789"
#define WORD "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_" DIGITS
#define MAX_TOKEN (4 * KIB)
/* The library recurses at each operator and each bracket. */
#define MAX_DEPTH 256
/* Of an index, or of the width of a number. */
#define SHORT_DIGITS 3
#define OFFSET_DIGITS 5
#define DIVISOR_DIGITS 10

struct scanner {
	const char *at;
	struct tep_event *event;
	/* The library may take an index here for one into all that is before it. */
	bool after_operator;
	/* In a table of names, the library works out each number once, without a record. */
	bool in_table;
};

static const char *skip_blanks(struct scanner *in)
{
	return in->at += strspn(in->at, " \t");
}

static bool take(struct scanner *in, const char *token)
{
	size_t length = strlen(token);

	if (strncmp(skip_blanks(in), token, length) ||
	    (isalpha((u8)token[length - 1]) && strspn(in->at + length, WORD)))
		return false;
	in->at += length;
	return true;
}

static bool take_run(struct scanner *in, const char *characters, size_t most)
{
	size_t length = strspn(skip_blanks(in), characters);

	if (!length || length > most)
		return false;
	in->at += length;
	return true;
}

static bool take_word(struct scanner *in)
{
	return take_run(in, WORD, MAX_TOKEN);
}

/* At anything else, even a tab, the library ends a string. */
static bool is_text(char letter)
{
	return (letter >= ' ' && letter <= '~') || letter == '\n';
}

/* Strings that follow each other are one. The library would miss the end of "\\". */
static bool take_string(struct scanner *in)
{
	const char *start = skip_blanks(in);

	while (take(in, "\"")) {
		for (; *in->at != '"'; in->at++) {
			if ((*in->at == '\\' && *++in->at == '\\') || !is_text(*in->at))
				return false;
		}
		in->at++;
	}
	return in->at > start && (size_t)(in->at - start) < MAX_TOKEN;
}

/* Words and stars. Returns how many. */
static size_t take_type(struct scanner *in)
{
	size_t count = 0;

	for (; take_word(in) || (count && take(in, "*")); count++)
		continue;
	return count;
}

/* As in `const char * name`, `u8 name[2 * 8]` and `__data_loc u8[] name`. */
static bool take_declaration(struct scanner *in)
{
	if (take_type(in) < 2)
		return false;
	if (!take(in, "["))
		return true;
	take_run(in, WORD " ()+-*/<>", MAX_TOKEN);
	if (!take(in, "]"))
		return false;
	take_word(in);
	return true;
}

static bool take_property(struct scanner *in, const char *name)
{
	return take(in, name) && take_run(in, DIGITS, OFFSET_DIGITS) && take(in, ";");
}

/* Up to a blank line. Old kernels do not say whether a field is signed. */
static bool take_fields(struct scanner *in)
{
	while (take(in, "field:")) {
		if (!take_declaration(in) || !take(in, ";") || !take_property(in, "offset:") ||
		    !take_property(in, "size:") ||
		    (*in->at != '\n' && !take_property(in, "signed:")) || !take(in, "\n"))
			return false;
	}
	return take(in, "\n");
}

/* They say nothing of a record, and the library leaks their words. */
static void blank_attributes(char *at)
{
	while ((at = strstr(at, "__attribute__(("))) {
		size_t length = strcspn(at, ")\n");

		length += strspn(at + length, ")");
		at = memset(at, ' ', length);
	}
}

const char *trace_syntax__expression(char *format)
{
	struct scanner in = { format };

	blank_attributes(format);
	if (!take(&in, "name:") || !take_word(&in) || !take(&in, "\nID:") ||
	    !take_run(&in, DIGITS, OFFSET_DIGITS) || !take(&in, "\nformat:\n"))
		return NULL;
	/* Those that all tracepoints have, and its own. */
	for (int i = 0; i < 2; i++) {
		if (!take_fields(&in))
			return NULL;
	}
	return take(&in, "print fmt:") ? in.at : NULL;
}

static bool take_field(struct scanner *in, bool dynamic)
{
	const char *start = skip_blanks(in);

	if (!take_word(in))
		return false;

	OWNED(free) char *name = alloc__prefix(start, in->at - start);
	const struct tep_format_field *field = tep_find_any_field(in->event, name);
	return field &&
	       (!dynamic || (field->flags & TEP_FIELD_IS_DYNAMIC && field->size == sizeof(u32)));
}

static bool take_expression(struct scanner *in, unsigned int depth);

/* A number, or a name that the kernel has not replaced by one. */
static bool take_constant(struct scanner *in)
{
	/* To the library, these are more than that. */
	return !take(in, "REC") && !take(in, "LOCAL_PR_FMT") && !take(in, "STA_PR_FMT") &&
	       !take(in, "VIF_PR_FMT") && take_word(in);
}

static bool take_cast(struct scanner *in)
{
	struct scanner rest = *in;
	size_t words = take(&rest, "(") ? take_type(&rest) : 0;

	if (!words || !take(&rest, ")") ||
	    !strspn(skip_blanks(&rest), words > 1 ? WORD "(\"~!-" : WORD "(\"~!"))
		return false;
	*in = rest;
	return true;
}

/* NOLINTBEGIN(misc-no-recursion): MAX_DEPTH bounds it. */

/* The pairs of a number and its name, that end the arguments of a call. */
static bool take_table(struct scanner *in, unsigned int depth)
{
	for (in->in_table = true; take(in, ",");) {
		if (!take(in, "{"))
			return false;
		if (!take(in, "}") &&
		    !(take_expression(in, depth) && take(in, ",") &&
		      (take_string(in) || take_expression(in, depth)) && take(in, "}")))
			return false;
	}
	in->in_table = false;
	return take(in, ")");
}

/* sizeof, __get_cpumask and __get_dynamic_array_len are left out, since they crash the library. */
static bool take_operand(struct scanner *in, unsigned int depth)
{
	if (depth++ >= MAX_DEPTH)
		return false;
	if (take_cast(in) || take(in, "-") || take(in, "~") || take(in, "!"))
		return take_operand(in, depth);

	bool may_index = !in->after_operator;
	in->after_operator = false;
	if (take(in, "("))
		return take_expression(in, depth) && take(in, ")");
	if (in->in_table)
		return take_constant(in);
	if (take(in, "REC"))
		return take(in, "->") && take_field(in, false) &&
		       (!take(in, "[") ||
			(may_index && take_run(in, DIGITS, SHORT_DIGITS) && take(in, "]")));
	if (take(in, "__print_symbolic"))
		return take(in, "(") && take_expression(in, depth) && take_table(in, depth);
	if (take(in, "__print_flags"))
		return take(in, "(") && take_expression(in, depth) && take(in, ",") &&
		       take_string(in) && take_table(in, depth);
	if (take(in, "__get_str") || take(in, "__get_rel_str") || take(in, "__get_dynamic_array") ||
	    take(in, "__get_bitmask"))
		return take(in, "(") && take_field(in, true) && take(in, ")");
	if (take(in, "__builtin_expect"))
		return take(in, "(") && take_expression(in, depth) && take(in, ",") &&
		       take_word(in) && take(in, ")");
	return *in->at == '"' ? take_string(in) : take_constant(in);
}

static bool take_after_operator(struct scanner *in, unsigned int depth)
{
	in->after_operator = true;
	return take_expression(in, depth);
}

/* The library may group operators wrongly, so no other may follow a division. */
static bool take_divisor(struct scanner *in)
{
	if (*skip_blanks(in) == '0' || !take_run(in, DIGITS, DIVISOR_DIGITS))
		return false;
	take_run(in, "LUlu", strlen("ULL"));
	return strchr(",)\n", *skip_blanks(in));
}

static bool take_expression(struct scanner *in, unsigned int depth)
{
	static const char *const operators[] = { "<<", ">>", "<=", ">=", "==", "!=", "&&", "||",
						 "<",  ">",  "&",  "|",	 "^",  "+",  "-",  "*" };

	if (!take_operand(in, depth++))
		return false;
	if (take(in, "/") || take(in, "%"))
		return take_divisor(in);
	if (take(in, "?"))
		return !in->in_table && take_after_operator(in, depth) && take(in, ":") &&
		       take_after_operator(in, depth);
	array__for_each(token, operators) {
		if (take(in, *token))
			return take_after_operator(in, depth);
	}
	return true;
}
/* NOLINTEND(misc-no-recursion) */

/* Of printf's, from `at` to `end`. */
static bool has_tame_conversions(const char *at, const char *end)
{
	while ((at = memchr(at, '%', end - at))) {
		size_t width = strspn(++at, DIGITS ".-#"), size = strspn(at + width, "hlLzZ");

		at += width + size;
		if (width > SHORT_DIGITS + 1 || size > 2 ||
		    !strchr(size ? "diouxX" : "diouxXcsp%", *at++))
			return false;
	}
	return true;
}

bool trace_syntax__is_tame(const char *expression, struct tep_event *event)
{
	struct scanner in = { expression, event };

	if (!take_string(&in) || !has_tame_conversions(expression, in.at))
		return false;
	while (take(&in, ",")) {
		if (!take_expression(&in, 0))
			return false;
	}
	return !in.at[strspn(in.at, "\n")];
}
