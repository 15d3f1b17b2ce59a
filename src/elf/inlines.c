/*
 * libdw finds a unit by .debug_aranges, which clang leaves out, and searches it anew for each
 * address. Here each unit that holds any of the addresses is walked once for all of them.
 */
#include "elf/inlines.h"

#include <dwarf.h>
#include <elfutils/libdwelf.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/privileges.h"
#include "elf/debug_file.h"
#include "elf/demangle.h"

#define MAX_NESTING 512

/* A debugging entry on the way down, and what it lies in. */
struct scope {
	Dwarf_Die die;
	const void *function;
	size_t inline_depth;
};

struct range_cursor {
	Dwarf_Die *die;
	ptrdiff_t offset;
	Dwarf_Addr base, end;
	struct inline_query *next;
};

bool image__has_dwarf(const struct image *image)
{
	struct section section;

	return image__find_section(image, ".debug_info", &section) ||
	       image__find_section(image, ".zdebug_info", &section);
}

/* Steps through the queries in the ranges of an entry. Start with only `die` set. */
static struct inline_query *next_query(struct range_cursor *cursor, const inline_query_vec *queries)
{
	Dwarf_Addr start;

	while (!cursor->next || cursor->next == queries->at + queries->len ||
	       cursor->next->address >= cursor->end) {
		cursor->offset = dwarf_ranges(cursor->die, cursor->offset, &cursor->base, &start,
					      &cursor->end);
		if (cursor->offset <= 0)
			return NULL;
		/* Linkers move the code that they discard to address zero or one. */
		cursor->next = start > 1 && queries->len
				       ? queries->at + vec__partition_point(query, queries,
									    query->address < start)
				       : NULL;
	}
	return cursor->next++;
}

static const char *string_of(Dwarf_Die *die, unsigned int name)
{
	Dwarf_Attribute attribute;

	return dwarf_formstring(dwarf_attr_integrate(die, name, &attribute));
}

static struct source_line source_line__of(Dwarf_Die *die, const char *file, u32 line)
{
	Dwarf_Die unit;

	if (!file || !line || !dwarf_diecu(die, &unit, NULL, NULL))
		return (struct source_line){ 0 };

	const char *directory = *file == '/' ? NULL : string_of(&unit, DW_AT_comp_dir);
	return (struct source_line){ directory ? alloc__format("%s/%s", directory, file)
					       : alloc__string(file),
				     line };
}

static struct source_line call_site(Dwarf_Die *call)
{
	Dwarf_Attribute attribute;
	Dwarf_Word file, line;
	Dwarf_Files *files;
	Dwarf_Die unit;

	if (dwarf_formudata(dwarf_attr(call, DW_AT_call_file, &attribute), &file) ||
	    dwarf_formudata(dwarf_attr(call, DW_AT_call_line, &attribute), &line) ||
	    !dwarf_diecu(call, &unit, NULL, NULL) || dwarf_getsrcfiles(&unit, &files, NULL))
		return (struct source_line){ 0 };
	return source_line__of(call, dwarf_filesrc(files, file, NULL, NULL), line);
}

static void find_lines(Dwarf_Die *unit, const inline_query_vec *queries)
{
	struct range_cursor cursor = { unit };
	struct inline_query *query;
	int number;

	while ((query = next_query(&cursor, queries))) {
		Dwarf_Line *line = query->line.file ? NULL : dwarf_getsrc_die(unit, query->address);

		if (line && !dwarf_lineno(line, &number))
			query->line =
				source_line__of(unit, dwarf_linesrc(line, NULL, NULL), number);
	}
}

static void add_call(struct inline_query *query, struct scope *scope, bool lines)
{
	const char *name = string_of(&scope->die, DW_AT_linkage_name);

	name = name ?: string_of(&scope->die, DW_AT_MIPS_linkage_name);
	name = name ?: string_of(&scope->die, DW_AT_name);
	if (name)
		vec__push(&query->calls, { demangle(name), lines ? call_site(&scope->die)
								 : (struct source_line){ 0 } });
}

/* Returns whether the code of some query is likely to be described inside the entry. */
static bool visit(struct scope *scope, const inline_query_vec *queries, bool lines)
{
	struct range_cursor cursor = { &scope->die };
	int tag = dwarf_tag(&scope->die);
	struct inline_query *query;
	bool holds = false;

	if (tag == DW_TAG_subprogram) {
		scope->function = scope->die.addr;
		scope->inline_depth = 0;
		/* Several units may describe one function, as with templates. The first counts. */
		for (; (query = next_query(&cursor, queries)); holds = true)
			query->owner = query->owner ?: scope->function;
		return holds;
	}
	if (tag == DW_TAG_inlined_subroutine && scope->inline_depth++ < INLINES_MAX_DEPTH) {
		for (; (query = next_query(&cursor, queries)); holds = true) {
			if (query->owner && query->owner == scope->function &&
			    query->calls.len + 1 == scope->inline_depth)
				add_call(query, scope, lines);
		}
		return holds;
	}
	return scope->function || tag == DW_TAG_namespace || tag == DW_TAG_module;
}

static bool has_orphans(Dwarf_Die *unit, const inline_query_vec *queries)
{
	struct range_cursor cursor = { unit };
	const struct inline_query *query;

	while ((query = next_query(&cursor, queries)) && query->owner)
		continue;
	return query;
}

static void walk_entries(Dwarf_Die *unit, const inline_query_vec *queries, bool lines, bool all)
{
	CLEANUP(vec__free) VEC(struct scope) scopes = { 0 };
	bool enter = true;
	Dwarf_Die next;

	vec__push(&scopes, { *unit });
	while (scopes.len) {
		if (!enter || scopes.len == MAX_NESTING ||
		    dwarf_child(&vec__last(&scopes).die, &next)) {
			/* On to the next sibling, here or further out. */
			while (--scopes.len && dwarf_siblingof(&scopes.at[scopes.len].die, &next))
				continue;
			if (!scopes.len)
				break;
		}

		struct scope scope = vec__last(&scopes);
		scope.die = next;
		enter = visit(&scope, queries, lines) || all;
		vec__push(&scopes, scope);
	}
}

/*
 * Most of a unit is types and other functions, which are stepped over. But a function may be
 * described inside those, as a lambda is. `ranges` is the unit, or its skeleton.
 */
static void walk_unit(Dwarf_Die *unit, Dwarf_Die *ranges, const inline_query_vec *queries,
		      bool lines)
{
	if (has_orphans(ranges, queries))
		walk_entries(unit, queries, lines, false);
	if (has_orphans(ranges, queries))
		walk_entries(unit, queries, lines, true);
}

/* libdw opens a split unit's file by itself: it would leave a jail, and wait for ever on a FIFO. */
static bool split_file_is_safe(Dwarf_Die *skeleton, const char *path)
{
	const char *name =
		string_of(skeleton, DW_AT_dwo_name) ?: string_of(skeleton, DW_AT_GNU_dwo_name);
	struct stat status;

	if (!name)
		return false;

	OWNED(free)
	char *directory = alloc__format("%s/", string_of(skeleton, DW_AT_comp_dir) ?: ".");
	OWNED(free) char *built = path__beside(directory, name);
	OWNED(free) char *first = path__beside(path, name);
	OWNED(free) char *second = path__beside(path, built);
	return (stat(first, &status) || S_ISREG(status.st_mode)) &&
	       (stat(second, &status) || S_ISREG(status.st_mode));
}

/* libdw would open that by itself, too. */
static bool names_shared_file(Dwarf *dwarf)
{
	const void *build_id;
	const char *name;

	return dwelf_dwarf_gnu_debugaltlink(dwarf, &name, &build_id) > 0;
}

static void walk_units(Dwarf *dwarf, struct dwarf_search search, bool follows_splits,
		       const inline_query_vec *queries)
{
	Dwarf_CU *unit = NULL;
	Dwarf_Die die, split;
	u8 type;

	while (!dwarf_get_units(dwarf, unit, &unit, NULL, &type, &die, NULL)) {
		if (!die.addr || !next_query(&(struct range_cursor){ &die }, queries))
			continue;
		if (search.lines)
			find_lines(&die, queries);
		if (type != DW_UT_skeleton)
			walk_unit(&die, &die, queries, search.lines);
		else if (follows_splits && split_file_is_safe(&die, search.path) &&
			 !dwarf_cu_info(unit, NULL, NULL, NULL, &split, NULL, NULL, NULL) &&
			 split.addr && !names_shared_file(dwarf_cu_getdwarf(split.cu)))
			walk_unit(&split, &die, queries, search.lines);
	}
}

/* libdw takes every section at once, and half of the bytes are in these. */
static bool is_needed(const char *section, bool lines)
{
	static const char *const unneeded[] = { ".debug_loc",	       ".debug_loclists",
						".debug_macro",	       ".debug_aranges",
						".debug_frame",	       ".debug_names",
						".debug_pubnames",     ".debug_pubtypes",
						".debug_gnu_pubnames", ".debug_gnu_pubtypes" };

	array__for_each(name, unneeded) {
		if (!strcmp(section, *name))
			return false;
	}
	return lines || strcmp(section, ".debug_line");
}

static Dwarf *open_dwarf(const struct image *image, bool lines)
{
	struct section section = { 0 };

	while (image && image__next_section(image, &section)) {
		if (starts_with(section.name, ".debug_"))
			section__replace(&section, is_needed(section.name, lines)
							   ? section__bytes(image, &section)
							   : cursor__over(NULL, 0));
	}
	return image ? dwarf_begin_elf(image->elf, DWARF_C_READ, NULL) : NULL;
}

static int compare_queries(const void *left, const void *right, void *context __unused_arg)
{
	return COMPARE(((const struct inline_query *)left)->address,
		       ((const struct inline_query *)right)->address);
}

void inline_queries__free(inline_query_vec *queries)
{
	vec__for_each(query, queries) {
		vec__for_each(call, &query->calls) {
			free(call->name);
			free(call->site.file);
		}
		vec__free(&query->calls);
		free(query->line.file);
	}
	vec__free(queries);
}

struct open_dwarf {
	struct image *own, *shared;
	Dwarf *dwarf, *shared_dwarf;
};

void open_dwarf__free(struct open_dwarf *open)
{
	if (!open)
		return;
	dwarf_end(open->dwarf);
	dwarf_end(open->shared_dwarf);
	image__close(open->shared);
	image__close(open->own);
	free(open);
}
DEFINE_OWNED(struct open_dwarf, open_dwarf__free)

static struct open_dwarf *open_dwarf__new(const struct image *image, struct dwarf_search search)
{
	OWNED(open_dwarf__free)
	struct open_dwarf *open = NEW(struct open_dwarf, .own = image__open(dup(image->fd)));
	const void *build_id;
	const char *name;

	open->dwarf = open_dwarf(open->own, search.lines);
	if (!open->dwarf)
		return NULL;

	/* Without the right dwz file, libdw would take any that has its name. */
	ssize_t id_size = dwelf_dwarf_gnu_debugaltlink(open->dwarf, &name, &build_id);
	if (id_size > 0) {
		OWNED(free) char *id = build_id__text(build_id, id_size);

		open->shared = debug_file__shared(search.path, name, id, image->author, search.root,
						  search.servers);
		open->shared_dwarf = open_dwarf(open->shared, false);
		if (!open->shared_dwarf || names_shared_file(open->shared_dwarf))
			return NULL;
		dwarf_setalt(open->dwarf, open->shared_dwarf);
	}
	return TAKE(open);
}

void inlines__find(const struct image *image, struct dwarf_search search, inline_query_vec *queries)
{
	OWNED(open_dwarf__free) struct open_dwarf *passing = NULL;
	struct open_dwarf **open = search.kept ?: &passing;

	*open = *open ?: open_dwarf__new(image, search);
	if (!*open)
		return;
	vec__sort(queries, compare_queries, NULL);
	/* Between our look at a split unit's file and libdw's, a stranger could swap it. */
	walk_units((*open)->dwarf, search,
		   !root__is_jail(search.root) &&
			   (user__is_trusted(image->author.uid) || !privileges__read_all()),
		   queries);
}
