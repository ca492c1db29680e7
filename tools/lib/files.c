// SPDX-License-Identifier: GPL-2.0
/* Whole files, the project's tables and its patches. */
#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <unistd.h>

#include <sys/stat.h>

#include "util.h"

/* Closes @fd. A NUL becomes a blank, as it does for a compiler. */
char *read_all(int fd, const char *name)
{
	FILE *from = allocated(fdopen(fd, "r"));
	struct words pieces = {};
	size_t size;

	rewind(from);
	for (char *p = NULL; getdelim(&p, &size, '\0', from) > 0; p = NULL)
		add(&pieces, p);
	if (!feof(from))
		give_up(EXIT_USAGE, "cannot read '%s': %m", name);
	fclose(from);
	return pieces.count == 1 ? *pieces.at : join(pieces, " ");
}

/* Returns NULL if there is no such file. @folder may be empty. */
char *read_file(const char *folder, const char *path)
{
	int fd = open(*folder ? text("%s/%s", folder, path) : path,
		      O_RDONLY | O_CLOEXEC);

	if (fd < 0 && errno != ENOENT && errno != ENOTDIR)
		give_up(EXIT_USAGE, "cannot read '%s': %m", path);
	return fd < 0 ? NULL : read_all(fd, path);
}

/* @mode is "w" or "a". */
void write_file(const char *path, const char *mode, const char *content)
{
	FILE *to = fopen(path, mode);

	if (!to || fputs(content, to) < 0 || fclose(to))
		die("cannot write '%s': %m", path);
}

/* A link that leads nowhere does. */
bool exists(const char *path)
{
	return !lstat(path, &(struct stat){});
}

void enter(const char *folder)
{
	if (chdir(folder))
		die("cannot work in '%s': %m", folder);
}

/* Returns the rows of a file of the project's, without the comments. */
struct words read_table(const char *path)
{
	struct words lines = lines_of(read_file("", path)), rows = {};

	if (!lines.count)
		give_up(EXIT_USAGE, "the project lacks '%s'", path);
	for (int i = 0; i < lines.count; i++) {
		char *row = trim(lines.at[i], BLANKS);

		if (*row && *row != '#')
			add(&rows, row);
	}
	return rows;
}

/* Only @pattern is one, whatever the name of @folder holds. */
struct words files_like(const char *folder, const char *pattern)
{
	char quoted[2 * strlen(folder) + 1], *end = quoted;
	glob_t found;

	for (const char *c = folder; *c; c++)
		end += sprintf(end, *c == '/' ? "%c" : "\\%c", *c);
	if (glob(*folder ? text("%s/%s", quoted, pattern) : pattern, 0, NULL,
		 &found))
		return (struct words){};
	return words_of((const char **)found.gl_pathv);
}

struct words find_files(const char *pattern)
{
	struct words files = files_like("", pattern);

	if (!files.count)
		die("the project lacks '%s'", pattern);
	return files;
}

/* Returns the subject that the patch gets as a commit. */
char *subject_of(const char *file)
{
	char *start = strstr(read_file("", file) ?: "", "\nSubject: ["), *end;

	start = start ? strchr(start, ']') : NULL;
	if (!start)
		give_up(EXIT_USAGE, "%s has no subject", file);
	end = strchrnul(start, '\n');
	while (starts(end, "\n "))
		end = strchrnul(end + 1, '\n');
	*end = '\0';
	return join(split(start + 1, " \r\n"), " ");
}
