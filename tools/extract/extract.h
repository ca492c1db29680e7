/* SPDX-License-Identifier: GPL-2.0 */
#ifndef EXTRACT_H
#define EXTRACT_H

#include "util.h"

#define SPACE	" \t\n"

struct place {
	const char *file;
	int line;
};

/* options.c */
void read_options_from(const char *folder);
void print_options(FILE *to, const char *name, struct place first,
		   struct place last);

/* unread.c */
void note_reads(const char *string, const char *except);
void note_statement(const char *line);
bool print_unread_store(FILE *to, const char *line);

/* cut.c */
const char *read_source(const char *folder);
void leave_out(const char *patterns);
bool is_defined(const char *name, const char *kinds);
bool is_stand_in(const char *name);
void add_root(const char *string);
bool omit(const char *function);
bool omit_member(struct place place);
char *cut_code(void);

/* stubs.c */
void read_stubs(const char *source);
const char *find_word(const char *code, const char *from, const char *word);
const char *after_arguments(const char *p);
char *stub_function(const char *code, const char *name, const char *type);
char *stub_variable(const char *code, const char *name, const char *type);

/* branches.c */
void print_with_marks(FILE *to, const char *code);

/* gaps.c */
void compile_code(const char *folder, struct words compiler,
		  const char *readers);

#endif
