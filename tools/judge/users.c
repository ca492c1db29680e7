// SPDX-License-Identifier: GPL-2.0
/* Finds the other users of the lockless qdisc's protocol, by faults/users. */
#include <search.h>

#include "users.h"

#define WIDTH		80
#define PUNCTUATION	"()[]{}<>.,;:?!=+-*/%&|^~"
#define HELPER		"calls a reset helper. Once compiled again, it is as safe as that."

struct kind {
	const char *context, *code, *text;
};

struct scan {
	struct tree *tree;
	struct words entries, known, checked;
	struct kind *kinds;
	int kind_count;
	struct users users;
};

static void read_kinds(struct scan *scan)
{
	struct words rows = read_table("faults/users");
	struct kind *kind;

	for (int i = 0; i < rows.count; i++) {
		char *row = rows.at[i], *when = next_word(&row);

		if (matches(when, "entry,known")) {
			add_all(equal(when, "known") ? &scan->known :
				&scan->entries, split(row, BLANKS));
		} else if (equal(when, "-") || holds(scan->tree, when, NULL)) {
			kind = push(&scan->kinds, &scan->kind_count,
				    sizeof(*kind));
			kind->context = next_word(&row);
			kind->code = next_word(&row);
			kind->text = row;
		}
	}
}

static ENTRY *entry_for(const char *name, ACTION action)
{
	return hsearch((ENTRY){ .key = (char *)name }, action);
}

/* Marks a function and all that it leads to. The code has lost its blanks. */
static void reach(const struct source *source, const char *name)
{
	ENTRY *entry;
	char *word, *rest;

	name += starts(name, "return") ? 6 : starts(name, "else") ? 4 : 0;
	entry = entry_for(name, FIND);
	if (!entry || entry->data)
		return;
	entry->data = entry;
	for (int i = 0; i < source->count; i++) {
		if (!equal(source->definitions[i].name, name))
			continue;
		rest = allocated(strdup(source->definitions[i].code));
		while ((word = strtok_r(NULL, PUNCTUATION, &rest)))
			reach(source, word);
	}
}

static void mark_searched(const struct source *source, struct words entries)
{
	if (!hcreate(2 * source->count))
		allocated(NULL);
	for (int i = 0; i < source->count; i++)
		entry_for(source->definitions[i].name, ENTER);
	for (int i = 0; i < entries.count; i++)
		reach(source, entries.at[i]);
}

static bool has_context(const struct kind *kind, struct definition function)
{
	struct line path = { .code = text("%s", function.lines->place.file) };
	struct definition head = { .lines = &path, .count = 1 };

	if (*kind->context == '!')
		return !find_line(kind->context + 1, head);
	return find_line(kind->context, function);
}

static void look_at(struct scan *scan, struct definition function, bool core)
{
	const struct line *line = NULL;
	struct kind *kind;
	struct user *user;

	if (has(scan->known, function.name) ||
	    (core && entry_for(function.name, FIND)->data))
		return;
	for (kind = scan->kinds; kind->text; kind++) {
		line = find_line(kind->code, function);
		if (line && has_context(kind, function))
			break;
	}
	if (!kind->text || equal(kind->text, "-"))
		return;
	user = push(&scan->users.at, &scan->users.count, sizeof(*user));
	user->function = function.name;
	user->place = line->place;
	user->text = kind->text;
	if (equal(kind->text, "cleared")) {
		user->text = HELPER;
		user->cleared = true;
	}
	user->cleared |= has(scan->checked, function.name);
	scan->users.open_count += !user->cleared;
}

/* This spares most functions the regular expressions. */
static bool may_be_a_user(struct definition function)
{
	static const char *const words[] = {
		"qdisc_reset", "dev_reset_queue", "purge_queue", "QDISC_STATE",
		"NOLOCK", "qdisc_run", "sch_direct", "seqlock",
		"pfifo_fast_ops", NULL
	};

	for (const char *const *word = words; *word; word++)
		if (strstr(function.code, *word))
			return true;
	return false;
}

static void look_in(struct scan *scan, const struct source *source, bool core)
{
	for (int i = 0; i < source->count; i++)
		if (may_be_a_user(source->definitions[i]))
			look_at(scan, source->definitions[i], core);
}

/* Each line of the file @list has a folder, a tab, and a file in it that may
 * have users. One without a tab says that the whole tree was scanned. The
 * functions in @checked count as cleared.
 */
struct users find_users(struct tree *tree, const char *list,
			struct words checked)
{
	struct scan scan = { .tree = tree, .checked = checked };
	struct words rows = split(list ? read_file("", list) ?: "" : "", "\n");

	if (tree->headers_only)
		return scan.users;
	read_kinds(&scan);
	mark_searched(&tree->source, scan.entries);
	look_in(&scan, &tree->source, true);
	for (int i = 0; i < rows.count; i++) {
		char *file = strrchr(rows.at[i], '\t');
		struct source source = {};

		scan.users.whole_tree |= !file;
		if (!file)
			continue;
		*file++ = '\0';
		if (has(tree->files, file))
			continue;
		scan_file(&source, rows.at[i], file);
		look_in(&scan, &source, false);
	}
	return scan.users;
}

void print_user(FILE *to, const char *indent, const struct user *user)
{
	fprintf(to, "%s%s: in %s\n", indent, place_text(user->place),
		user->function);
	print_wrapped(to, text("%s    ", indent), WIDTH,
		      text("This %s", user->text));
}
