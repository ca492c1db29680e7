// SPDX-License-Identifier: GPL-2.0
/* The command line. The verb that runs the program has checked the values. */
#include <getopt.h>

#include "options.h"

static struct words given_names, given_values;

/* @known has blanks between the names, and one that ends with "=" takes a
 * value. Returns the operands.
 */
struct words read_options(int argc, char **argv, const char *known)
{
	struct option *options = NULL;
	int count = 0, result, i;

	for (char **name = split(known, " ").at; *name; name++)
		append(options, count, (struct option){
		       .name = *split(*name, "=").at,
		       .has_arg = !!strchr(*name, '=') });
	while (!(result = getopt_long(argc, argv, "", options, &i))) {
		add(&given_names, options[i].name);
		add(&given_values, optarg ?: "");
	}
	if (result == '?')
		exit(EXIT_USAGE);
	return words_of((const char **)argv + optind);
}

struct words values_of(const char *name)
{
	struct words values = {};

	for (int i = 0; i < given_names.count; i++)
		if (equal(given_names.at[i], name))
			add(&values, given_values.at[i]);
	return values;
}

/* Returns its last value, or NULL if it is not given. */
const char *option(const char *name)
{
	struct words values = values_of(name);

	return values.count ? values.at[values.count - 1] : NULL;
}

/* Returns each use of these options, for another program. */
struct words pass_on(const char *names)
{
	struct words words = {};

	for (int i = 0; i < given_names.count; i++)
		if (has(split(names, " "), given_names.at[i]))
			add(&words, text("--%s%s%s", given_names.at[i],
					 *given_values.at[i] ? "=" : "",
					 given_values.at[i]));
	return words;
}
