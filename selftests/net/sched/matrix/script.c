// SPDX-License-Identifier: GPL-2.0
/* Turns steps into commands. All that a check has to know follows from the
 * steps before it, so any of those may be left out and the verdict still holds.
 */
#include <stdarg.h>

#include "matrix.h"

/* The most that headers and any kind of framing add to a segment. */
#define OVERHEAD	400
/* The most that cbs owes, and two rounds of probes. */
#define LEAST_BYTES	3000
#define PROBE_BYTES	(2 * PROBES * (100 + OVERHEAD))
/* The lead of a txtime, and then some. */
#define MORE_SECONDS	3
/* fq drops or holds a packet whose txtime is later than this. */
#define HORIZON_SECONDS	10

void script_add(struct script *s, const char *fmt, ...)
{
	va_list args;

	va_start(args, fmt);
	if (s->count == MAX_STEPS ||
	    vsnprintf(s->steps[s->count++], TEXT_SIZE, fmt, args) >= TEXT_SIZE)
		errx(2, "a script has at most %d commands of %d bytes",
		     MAX_STEPS, TEXT_SIZE - 1);
	va_end(args);
}

void script_read(struct script *s, const char *path)
{
	FILE *file = fopen(path, "r");
	char *line = NULL, *text;
	size_t size;

	if (!file)
		err(2, "%s", path);
	for (s->count = 0; getline(&line, &size, file) > 0;) {
		text = line + strspn(line, " \t");
		text[strcspn(text, "#\r\n")] = '\0';
		if (*text)
			script_add(s, "%s", text);
	}
	free(line);
	fclose(file);
}

/* A shaper waits for the time of one packet, but hfsc and cake may run up a
 * debt for all of them.
 */
enum { ONE_PACKET, ALL_PACKETS };

struct load {
	double seconds, bytes[2], seconds_per_byte[2];
};

/* Each rate and each time counts, whatever it is for. */
static void add_settings(struct load *load, const char *command)
{
	char words[TEXT_SIZE], *rest = copy(words, command), *word, *unit;
	const char *last = "", *before = "";
	double n, *per_byte;

	per_byte = &load->seconds_per_byte[has_word(command, "hfsc") ||
					   has_word(command, "cake")];
	for (; (word = strsep(&rest, " +")); before = last, last = word) {
		n = strtod(word, &unit);
		if (!(n > 0))
			continue;
		if (!strcmp(unit, "kbit") || !strcmp(last, "idleslope"))
			*per_byte += 0.008 / n;
		else if (!strcmp(unit, "mbit"))
			*per_byte += 0.000008 / n;
		else if (!strcmp(unit, "bit"))
			*per_byte += 8 / n;
		else if (!strcmp(unit, "s") || strstr(last, "EPOCHSECONDS"))
			load->seconds += n;
		else if (!strcmp(unit, "ms"))
			load->seconds += n / 1e3;
		else if (!strcmp(before, "S"))
			load->seconds += n / 1e9;
	}
}

static void add_traffic(struct load *load, const char *command, char *options)
{
	long size = number_after(command, "size", 100);
	long segments = size / (number_after(command, "gso", 0) ?: size) + 1;
	char priority[TEXT_SIZE] = "";

	size += segments * OVERHEAD;
	load->bytes[ALL_PACKETS] += number_after(command, "d0", 0) * size;
	if (load->bytes[ONE_PACKET] < size)
		load->bytes[ONE_PACKET] = size;
	append(priority, "priority %#lx", number_after(command, "priority", 0));
	if (!has_word(options, priority))
		append(options, " %s", priority);
	if (has_word(command, "txtime") && !has_word(options, "txtime"))
		append(options, " txtime");
}

/* Is the last of the commands that have either word one that has @bad? */
static bool is_left(const struct script *s, const char *bad, const char *good)
{
	int i = s->count;

	while (i-- && !has_word(s->steps[i], good))
		if (has_word(s->steps[i], bad))
			return true;
	return false;
}

static void release(struct script *s, const char *plug)
{
	char name[TEXT_SIZE] = "", command[TEXT_SIZE] = "";

	append(name, "%.*s", (int)strcspn(plug, ":") + 1, plug);
	append(command, "%s plug release_indefinite", name);
	if (is_left(s, name, command))
		script_add(s, "tc qdisc change dev d0 %s", command);
}

/* First it lets go of all that the steps have held back on purpose. */
static void add_check(struct script *s)
{
	struct load load = { .bytes = { LEAST_BYTES, PROBE_BYTES } };
	char options[TEXT_SIZE] = "";
	int i, count = s->count;
	const char *command;
	bool has_fq = false;

	for (i = 0; i < count; i++) {
		command = s->steps[i];
		has_fq |= has_word(command, "fq");
		if (has_word(command, "./matrix_send"))
			add_traffic(&load, command, options);
		else if (has_word(command, "tc"))
			add_settings(&load, command);
		if (has_word(command, "plug"))
			release(s, strstr(command, "handle ") ?: "root");
	}
	if (is_left(s, "down", "up"))
		script_add(s, "ip link set d0 up");
	if (is_left(s, "carrier off", "carrier on")) {
		script_add(s, "ip link set d0 carrier on");
		script_add(s, "sleep 2");
	}
	if (has_fq && has_word(options, "txtime"))
		load.seconds += HORIZON_SECONDS;
	for (i = ONE_PACKET; i <= ALL_PACKETS; i++)
		load.seconds += load.bytes[i] * load.seconds_per_byte[i];
	script_add(s, "./matrix_check d0 wait %.0f%s",
		   MORE_SECONDS + 2 * load.seconds, options);
}

/* The commands end with a check. One that has its options is left as it is. */
void script_finish(const struct script *s, struct script *commands)
{
	char step[TEXT_SIZE], *rest, *command;
	int i;

	commands->count = 0;
	for (i = 0; i < s->count; i++) {
		rest = copy(step, s->steps[i]);
		while (replace(step, "[", "") || replace(step, "]", ""))
			;
		while ((command = strsep(&rest, ";"))) {
			command += strspn(command, " ");
			if (!strcmp(command, "./matrix_check d0"))
				add_check(commands);
			else
				script_add(commands, "%s", command);
		}
	}
	if (!i || !has_word(s->steps[i - 1], "./matrix_check"))
		add_check(commands);
}
