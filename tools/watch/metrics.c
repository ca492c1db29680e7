// SPDX-License-Identifier: GPL-2.0
/* The text file for Prometheus. */
#include <unistd.h>

#include "watch.h"

static void print_head(FILE *to, const char *name, const char *type,
		       const char *help)
{
	fprintf(to, "# HELP %s %s\n# TYPE %s %s\n", name, help, name, type);
}

/* Leaves the braces open. One byte that is not UTF-8 would spoil the whole
 * file, so a name's bytes stand for code points, as they do in our JSON.
 */
static void print_labels(FILE *to, const char *name, const char *interface,
			 enum cause cause)
{
	const unsigned char *c;

	fprintf(to, "%s{interface=\"", name);
	for (c = (const unsigned char *)interface; *c; c++) {
		if (*c > 0x7f)
			fprintf(to, "%c%c", 0xc0 | *c >> 6, 0x80 | (*c & 0x3f));
		else
			fprintf(to, strchr("\"\\", *c) ? "\\%c" : "%c", *c);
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

static void print_gauge(FILE *to, const struct watch *w, const char *name,
			const char *help, bool seconds)
{
	const struct stall *stall;
	const struct queue *q;
	size_t i;

	print_head(to, name, "gauge", help);
	for (i = 0; i < w->queue_count; i++) {
		q = &w->queues[i];
		stall = &q->tracker.stall;
		if (!queue_is_stalled(w, q))
			continue;
		print_labels(to, name, q->interface, judge(stall).cause);
		if (q->qdisc.tx_queue == ALL_TX_QUEUES)
			fputs(",queue=\"root\"}", to);
		else
			fprintf(to, ",queue=\"%d\"}", q->qdisc.tx_queue);
		if (seconds)
			fprintf(to, " %.3f\n", stall_seconds(stall));
		else
			fprintf(to, " %d\n", stall->last.qlen);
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
	fprintf(to, "unstuck_watched_queues %zu\n", w->queue_count);
}

/* A reader sees the old file or the new one, and never a part. */
void metrics_write(struct watch *w)
{
	bool failed;
	char *path;
	FILE *to;

	if (asprintf(&path, "%s.%d", w->metrics, getpid()) < 0)
		errx(EXIT_USAGE, "out of memory");
	to = fopen(path, "wx");
	if (!to)
		err(EXIT_USAGE, "--prometheus: cannot write '%s'", w->metrics);
	print_metrics(to, w);
	failed = ferror(to);
	if (fclose(to) || failed || rename(path, w->metrics)) {
		warn("--prometheus: cannot write '%s'", w->metrics);
		unlink(path);
		exit(EXIT_USAGE);
	}
	free(path);
	w->news = false;
}
