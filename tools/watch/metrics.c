// SPDX-License-Identifier: GPL-2.0
/* The text file for Prometheus. */
#include <sys/stat.h>
#include <unistd.h>

#include "../lib/json.h"
#include "watch.h"

static void print_head(FILE *to, const char *name, const char *type,
		       const char *help)
{
	fprintf(to, "# HELP %s %s\n# TYPE %s %s\n", name, help, name, type);
}

/* Leaves the braces open. One byte that is not UTF-8 would spoil the file. */
static void print_labels(FILE *to, const char *name, const char *interface,
			 enum cause cause)
{
	fprintf(to, "%s{interface=\"", name);
	while (*interface) {
		if (strchr("\"\\", *interface))
			fputc('\\', to);
		interface = print_character(to, interface);
	}
	fprintf(to, "\",cause=\"%s\"", cause_name(cause));
}

static void print_total(FILE *to, const char *name, const char *interface,
			const struct total *total, bool seconds)
{
	enum cause cause;

	for (cause = 0; cause < CAUSES; cause++) {
		print_labels(to, name, interface, cause);
		if (seconds)
			fprintf(to, "} %.3f\n", total->seconds[cause]);
		else
			fprintf(to, "} %lu\n", total->stalls[cause]);
	}
}

/* The zeroes are there so that a query can see the first stall as a rise. */
static void print_counter(FILE *to, const struct watch *w, const char *name,
			  const char *help, bool seconds)
{
	const char *interface, *last = "";
	size_t i;

	print_head(to, name, "counter", help);
	for (i = 0; i < w->total_count; i++)
		print_total(to, name, w->totals[i].interface, &w->totals[i],
			    seconds);
	for (i = 0; i < w->queue_count; i++, last = interface) {
		interface = w->queues[i].interface;
		if (strcmp(interface, last) && !total_find(w, interface))
			print_total(to, name, interface, &(struct total){},
				    seconds);
	}
}

static void print_stall(FILE *to, const char *name, const struct queue *q,
			const struct stall *stall, bool seconds)
{
	print_labels(to, name, q->interface, judge(stall).cause);
	print_class(to, q, ",class=\"", "\"");
	if (q->qdisc.tx_queue == ALL_TX_QUEUES)
		fputs(",queue=\"root\"}", to);
	else
		fprintf(to, ",queue=\"%d\"}", q->qdisc.tx_queue);
	if (seconds)
		fprintf(to, " %.3f\n", stall_seconds(stall));
	else
		fprintf(to, " %d\n", stall_packets(stall));
}

static void print_gauge(FILE *to, const struct watch *w, const char *name,
			const char *help, bool seconds)
{
	const struct stall *stall;
	enum symptom symptom;
	size_t i;

	print_head(to, name, "gauge", help);
	for (i = 0; i < w->queue_count; i++) {
		for (symptom = 0; symptom < SYMPTOMS; symptom++) {
			stall = &w->queues[i].tracker.stalls[symptom];
			if (is_finding(w, stall))
				print_stall(to, name, &w->queues[i], stall,
					    seconds);
		}
	}
}

static void print_metrics(FILE *to, const struct watch *w)
{
	print_counter(to, w, "unstuck_stalls_total", "Stalls that are over.",
		      false);
	print_counter(to, w, "unstuck_stall_seconds_total",
		      "How long those stalls lasted.", true);
	print_gauge(to, w, "unstuck_stalled_packets",
		    "Packets in a queue that is stalled now.", false);
	print_gauge(to, w, "unstuck_stalled_seconds",
		    "How long that queue has been stalled.", true);
	print_head(to, "unstuck_watched_queues", "gauge",
		   "Queues that are watched.");
	fprintf(to, "unstuck_watched_queues %zu\n", w->feeder_count);
}

static bool write_file(int fd, const struct watch *w)
{
	FILE *to = fdopen(fd, "w");
	mode_t mask = umask(0);
	bool failed;

	umask(mask);
	if (!to)
		errx(EXIT_USAGE, "out of memory");
	print_metrics(to, w);
	failed = ferror(to) || fchmod(fd, 0666 & ~mask);
	return !fclose(to) && !failed;
}

/* A reader sees the old file or the new one, and never a part: node_exporter
 * reads only names that end in .prom. Of failures in a row, the first is told.
 */
bool metrics_write(struct watch *w)
{
	static bool failing;
	bool written;
	char *path;
	int fd;

	if (asprintf(&path, "%s.XXXXXX", w->metrics) < 0)
		errx(EXIT_USAGE, "out of memory");
	fd = mkstemp(path);
	written = fd >= 0 && write_file(fd, w) && !rename(path, w->metrics);
	if (!written && !failing)
		warn("--prometheus: cannot write '%s'", w->metrics);
	if (!written && fd >= 0)
		unlink(path);
	free(path);
	failing = !written;
	w->news = failing;
	return written;
}
