// SPDX-License-Identifier: GPL-2.0
/* usage: extract WORK TREE [--root NAME | --output FOLDER | --compile WORD]...
 *
 * The back end of extract-code, which describes the options. It runs in the
 * project's folder, and WORK has these files:
 *
 *   source.c	TREE's files without comments and conditionals, and with the
 *		preprocessor's line markers
 *   tags	"NAME KIND FILE FIRST-LINE LAST-LINE" for each definition in
 *		source.c and in the stand-ins; LAST-LINE is 0 if it is unknown
 *   stand-ins, readers
 *		the code that will be compiled with the result
 */
#include "extract.h"

int main(int argc, char **argv)
{
	struct words compiler = {};
	const char *output = NULL, *source, *readers;

	if (argc < 4)
		give_up(EXIT_USAGE, "this is the back end of extract-code");
	for (int i = 3; i + 1 < argc; i += 2) {
		if (equal(argv[i], "--root"))
			add_root(argv[i + 1]);
		else if (equal(argv[i], "--compile"))
			add(&compiler, argv[i + 1]);
		else
			output = argv[i + 1];
	}
	read_options_from(argv[2]);
	source = read_source(argv[1]);
	if (output) {
		readers = read_file(argv[1], "readers");
		add_root(readers);
		readers = text("%s%s", readers,
			       read_file(argv[1], "stand-ins"));
		note_reads(readers, "");
		drop_unread_stores();
		read_stubs(source);
		compile_code(output, compiler, readers);
	} else {
		fputs(cut_code(), stdout);
	}
	if (ferror(stdout) || fclose(stdout))
		give_up(EXIT_USAGE, "cannot write the code: %m");
	return EXIT_SUCCESS;
}
