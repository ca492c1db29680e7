// SPDX-License-Identifier: GPL-2.0
/* Prints the stalls, and adds them up. */
#include "../lib/json.h"
#include "watch.h"

static const char * const phrases[] = {
	[STRANDED] = "stranded",
	[DRIVER] = "held by the driver",
	[SHAPED] = "held by a shaper",
	[UNKNOWN] = "cannot tell",
	[STUCK] = "stuck",
	[DROPPED] = "drops everything",
	[MISCOUNTED] = "miscounted",
};

static void print_time(double monotonic)
{
	double real = clock_seconds(CLOCK_REALTIME) - (now() - monotonic);
	time_t seconds = real;
	char text[32];

	strftime(text, sizeof(text), "%FT%T", gmtime(&seconds));
	printf("%s.%03dZ", text, (int)((real - seconds) * 1000));
}

/* A packet that the driver is refusing may be missing from the last sample. */
static const struct sample *fullest(const struct stall *stall)
{
	return stall->last.qlen < stall->first.qlen ? &stall->first :
						      &stall->last;
}

/* Those that were queued, or those that were dropped. */
int stall_packets(const struct stall *stall)
{
	return stall->symptom == DROPPING ? (int)stall->dropped :
					    fullest(stall)->qlen;
}

/* Prints the class that holds the qdisc, as tc does. A feeder has none. */
bool print_class(FILE *to, const struct queue *q, const char *before,
		 const char *after)
{
	if (q->qdisc.sample.role == FEEDER)
		return false;
	fprintf(to, "%s%x:%x%s", before, q->qdisc.parent >> 16,
		q->qdisc.parent & 0xffff, after);
	return true;
}

static void print_known(const char *text, int nth)
{
	printf("  %s %s\n", nth ? "or:         " : "known fault:", text);
}

static void print_known_json(const char *text, int nth)
{
	print_string(nth ? ", " : "", text);
}

static void print_text(const struct queue *q, const struct stall *stall,
		       enum state state, struct verdict verdict)
{
	static const char * const states[] = {
		[ONGOING] = " so far",
		[ENDED] = "",
		[UNFINISHED] = " or more",
	};
	int packets = stall_packets(stall);

	print_time(stall->first.answered);
	if (q->qdisc.tx_queue == ALL_TX_QUEUES)
		printf(" %s root", q->interface);
	else
		printf(" %s tx-%d", q->interface, q->qdisc.tx_queue);
	print_class(stdout, q, " class ", "");
	printf(" %s: %d packet%s for %.2f s%s: %s: %s\n", q->qdisc.kind,
	       packets, packets == 1 ? "" : "s", stall_seconds(stall),
	       states[state], phrases[verdict.cause], verdict.evidence);
	known_faults(q->qdisc.kinds, verdict.cause, print_known);
}

static void print_json(const struct queue *q, const struct stall *stall,
		       enum state state, struct verdict verdict)
{
	static const char * const states[] = {
		[ONGOING] = "ongoing",
		[ENDED] = "ended",
		[UNFINISHED] = "unfinished",
	};

	print_string("{\"format\": 1, \"interface\": ", q->interface);
	if (q->qdisc.tx_queue == ALL_TX_QUEUES)
		printf(", \"queue\": null");
	else
		printf(", \"queue\": %d", q->qdisc.tx_queue);
	if (!print_class(stdout, q, ", \"class\": \"", "\""))
		printf(", \"class\": null");
	print_string(", \"qdisc\": ", q->qdisc.kind);
	printf(", \"start\": \"");
	print_time(stall->first.answered);
	printf("\", \"seconds\": %.3f, \"packets\": %d, \"bytes\": %u",
	       stall_seconds(stall), stall_packets(stall),
	       fullest(stall)->backlog);
	print_string(", \"state\": ", states[state]);
	print_string(", \"cause\": ", cause_name(verdict.cause));
	print_string(", \"evidence\": ", verdict.evidence);
	printf(", \"known\": [");
	known_faults(q->qdisc.kinds, verdict.cause, print_known_json);
	puts("]}");
}

struct total *total_find(const struct watch *w, const char *interface)
{
	size_t i;

	for (i = 0; i < w->total_count; i++)
		if (!strcmp(w->totals[i].interface, interface))
			return &w->totals[i];
	return NULL;
}

unsigned long total_stalls(const struct watch *w, enum cause cause)
{
	unsigned long sum = 0;
	size_t i;

	for (i = 0; i < w->total_count; i++)
		sum += w->totals[i].stalls[cause];
	return sum;
}

void report(struct watch *w, const struct queue *q, const struct stall *stall,
	    enum state state)
{
	struct total *total = total_find(w, q->interface);
	struct verdict verdict = judge(stall);

	(w->json ? print_json : print_text)(q, stall, state, verdict);
	if (fflush(stdout))
		err(EXIT_USAGE, "cannot write the output");
	w->news = true;
	if (state == ONGOING)
		return;
	if (!total) {
		w->totals = grow(w->totals, w->total_count, sizeof(*total));
		total = &w->totals[w->total_count++];
		memcpy(total->interface, q->interface, IFNAMSIZ);
	}
	total->stalls[verdict.cause]++;
	total->seconds[verdict.cause] += stall_seconds(stall);
}

void report_summary(const struct watch *w)
{
	enum cause cause;

	for (cause = 0; cause < CAUSES; cause++)
		fprintf(stderr, "%s%s %lu", cause ? ", " : "== stalls: ",
			phrases[cause], total_stalls(w, cause));
	fputc('\n', stderr);
}
