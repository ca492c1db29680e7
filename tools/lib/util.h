/* SPDX-License-Identifier: GPL-2.0 */
#ifndef LIB_UTIL_H
#define LIB_UTIL_H

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define ARRAY_SIZE(a)	(sizeof(a) / sizeof(*(a)))
#define __printf(a, b)	__attribute__((format(printf, a, b)))
#define __noreturn	__attribute__((noreturn))

#define EXIT_FAULT	1
#define EXIT_USAGE	2
#define EXIT_UNKNOWN	4

#define BLANKS		" \t\v\f\r"
#define WORD		"abcdefghijklmnopqrstuvwxyz" \
			"ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"

/* The program is over in a moment, so it frees nothing. */
struct words {
	char **at;	/* ends with NULL, unless it is NULL itself */
	int count;
};

void undo_on_leaving(void (*undo)(void));
__noreturn void leave(int status);
__noreturn __printf(2, 3) void give_up(int status, const char *format, ...);
__printf(1, 2) void note(const char *format, ...);
__printf(1, 2) char *text(const char *format, ...);
void *allocated(void *memory);
void *push(void *array, int *count, size_t size);

#define append_new(array, count) \
	((typeof(array))push(&(array), &(count), sizeof(*(array))))
#define append(array, count, ...) (*append_new(array, count) = (__VA_ARGS__))
#define WORDS(...) words_of((const char *[]){ __VA_ARGS__, NULL })
#define WITH(words, ...) followed_by(words, WORDS(__VA_ARGS__))
#define die(...) give_up(EXIT_USAGE, __VA_ARGS__)

char *trim(char *string, const char *unwanted);
char *lower_case(const char *string);
bool equal(const char *a, const char *b);
bool starts(const char *string, const char *start);
bool matches(const char *string, const char *patterns);
bool fits(const char *string, const char *regex);
struct words groups_of(const char *string, const char *regex);
char *word_at(const char *p);

void add(struct words *words, const char *word);
void add_once(struct words *words, const char *word);
void add_all(struct words *words, struct words more);
bool has(struct words words, const char *word);
struct words words_of(const char **list);
struct words followed_by(struct words words, struct words more);
struct words without(struct words words, struct words unwanted);
struct words lines_of(char *content);
struct words split(const char *string, const char *separators);
char *join(struct words words, const char *separator);

char *read_all(int fd, const char *name);
char *read_file(const char *folder, const char *path);
void write_file(const char *path, const char *mode, const char *content);
bool exists(const char *path);
void enter(const char *folder);
struct words read_table(const char *path);
struct words files_like(const char *folder, const char *pattern);
struct words find_files(const char *pattern);
char *next_word(char **row);
char *subject_of(const char *patch);

void print_wrapped(FILE *to, const char *indent, int width, const char *string);
void print_json(const char *before, const char *string);
void print_json_list(const char *before, struct words words);

#endif
