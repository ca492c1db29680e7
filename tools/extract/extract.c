// SPDX-License-Identifier: GPL-2.0
/* usage: extract FOLDER COMMAND...
 *
 * The back end of extract-code. It runs in the project's folder, and reads
 * these files in FOLDER:
 *
 *   source.c	the files below source/ without comments and conditionals, and
 *		with the preprocessor's line markers
 *   tags	"NAME KIND FILE FIRST-LINE LAST-LINE" for each definition in
 *		source.c and in the stand-ins; LAST-LINE is 0 if it is unknown
 *   readers	the code that uses the result
 *   stand-ins	the code that comes before it
 *
 * In tree.c, "// function NAME" comes before each function. So does
 * "// option OPTION FUNCTION FILE:LINE" for each kernel option that decides how
 * it reads, with "number" for "option" if that is compared with a value.
 */
#include "extract.h"

int main(int argc, char **argv)
{
	const char *readers, *ours;

	if (argc < 3)
		give_up(EXIT_USAGE, "this is the back end of extract-code");
	readers = allocated(read_file(argv[1], "readers"));
	ours = text("%s%s", readers, read_file(argv[1], "stand-ins"));
	read_options_from(text("%s/source", argv[1]));
	read_stubs(read_source(argv[1]));
	add_root(readers);
	note_reads(ours, "");
	compile_code(argv[1], (struct words){ argv + 2, argc - 2 }, ours);
	return EXIT_SUCCESS;
}
