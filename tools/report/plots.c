// SPDX-License-Identifier: GPL-2.0
/* The plots, as scripts for gnuplot that write SVG to standard output. */
#include <string.h>

#include "labels.h"
#include "plots.h"
#include "output.h"

#define MAX_THREADS	16

static FILE *begin(const char *folder, const char *name, int height)
{
	FILE *to = create(folder, text("%s.gp", name));

	fprintf(to, "set terminal svg size 860,%d noenhanced ", height);
	fputs("font 'sans,12' background 'white'\nset grid\n"
	      "set key below\n", to);
	return to;
}

/* Within single quotes gnuplot runs and expands nothing. */
static void quote(FILE *to, const char *text)
{
	fputc('\'', to);
	for (; *text; text++)
		fputc(strchr("'`\\\n@", *text) ? '_' : *text, to);
	fputc('\'', to);
}

/* Softirqs can differ a thousandfold, so they have a plot of their own. */
static bool is_in_plot(const struct run *run, const struct figure *f,
		       const char *plot)
{
	if (!strncmp(f->benchmark, "load-", 5) ||
	    !strncmp(f->benchmark, "full-", 5))
		return false;
	if (!strcmp(plot, "softirqs"))
		return !strcmp(f->metric, "softirqs/packet");
	return !strcmp(f->metric, "instructions/packet") ||
	       (!strcmp(f->metric, "Mpps") && !is_crowded(run, f));
}

static void name_curve(FILE *to, const struct run *run, int k)
{
	fprintf(to, " lc %d pt %d title ", k + 1, k + 4);
	quote(to, text("%s%s", run->kernels[k].name, failure_mark(run, k)));
	fputs(", ", to);
}

/* Prints a kernel's intervals if @to is given. Returns how many there are. */
static int ratio_rows(FILE *to, const struct run *run, const char *plot, int k)
{
	const struct figure *f;
	int row = 0, count = 0;
	struct ratio r;
	int i;

	for (i = 0; i < run->figure_count; i++) {
		f = run->figures[i];
		if (!is_in_plot(run, f, plot))
			continue;
		r = run_ratio(run, f, k);
		row++;
		if (!r.bounded || k == run->base)
			continue;
		count++;
		if (to)
			fprintf(to, "%g %g %g %g\n", r.value,
				row - 0.4 + 0.8 * k / run->kernel_count,
				r.low95, r.high95);
	}
	return count;
}

static void plot_ratios(const struct run *run, const char *folder,
			const char *plot)
{
	int rows = 0, count = 0, k;
	const struct figure *f;
	FILE *to;
	int i;

	for (k = 0; k < run->kernel_count; k++)
		count += ratio_rows(NULL, run, plot, k);
	if (!count)
		return;
	to = begin(folder, plot, 200 + 12 * count);
	fputs("set ytics (", to);
	for (i = 0; i < run->figure_count; i++) {
		f = run->figures[i];
		if (!is_in_plot(run, f, plot))
			continue;
		fputs(rows ? ", " : "", to);
		quote(to, text("%s %ld, %s", f->benchmark, f->point,
			       f->metric));
		fprintf(to, " %d", ++rows);
	}
	fprintf(to, ")\nset yrange [%d.6:0.4]\nset logscale x 2\n", rows);
	fputs("set arrow from 1, graph 0 to 1, graph 1 nohead\n", to);
	fputs("set xlabel ", to);
	quote(to, text("ratio to %s%s, with 95%% interval",
		       run->kernels[run->base].name,
		       failure_mark(run, run->base)));
	fputs("\nplot ", to);
	for (k = 0; k < run->kernel_count; k++) {
		if (!ratio_rows(NULL, run, plot, k))
			continue;
		fputs("'-' with xerrorbars", to);
		name_curve(to, run, k);
	}
	fputc('\n', to);
	for (k = 0; k < run->kernel_count; k++)
		if (ratio_rows(to, run, plot, k))
			fputs("e\n", to);
	finish(to);
}

/* Without a metric, it has all the figures of its benchmark. */
struct curves {
	const char *name, *benchmark, *metric, *axes;
};

/* Prints a kernel's means if @to is given. Returns how many there are. */
static int curve(FILE *to, const struct run *run, struct curves c, int k)
{
	const struct figure *f;
	int count = 0;
	int i;

	for (i = 0; i < run->figure_count; i++) {
		f = run->figures[i];
		if (strcmp(f->benchmark, c.benchmark) || !f->of[k].count ||
		    (c.metric && strcmp(f->metric, c.metric)))
			continue;
		count++;
		if (to)
			fprintf(to, "%ld %g\n", f->point, mean_of(&f->of[k]));
	}
	return count;
}

static void plot_curves(const struct run *run, const char *folder,
			struct curves c)
{
	FILE *to = NULL;
	int k;

	for (k = 0; k < run->kernel_count; k++) {
		if (!curve(NULL, run, c, k))
			continue;
		if (!to) {
			to = begin(folder, c.name, 360);
			fprintf(to, "%s\nplot ", c.axes);
		}
		fputs("'-' smooth unique with linespoints", to);
		name_curve(to, run, k);
	}
	if (!to)
		return;
	fputc('\n', to);
	for (k = 0; k < run->kernel_count; k++)
		if (curve(to, run, c, k))
			fputs("e\n", to);
	finish(to);
}

#define RAMP_AXES(rtt) \
	"set xtics 1; set yrange [0:*]; set xlabel 'second, at " rtt " RTT'\n" \
	"set ylabel 'packets a second, mean of boots'"

static void plot_loads(const struct run *run, const char *folder, int threads,
		       const char *far)
{
	static const struct curves loads[] = {
		{ "rate", NULL, "Mpps", "'Mpps'" },
		{ "cpu", NULL, "cpu-ns/packet", "'ns of CPU a packet'" },
		{ "tail", NULL, "p99-us",
		  "'microseconds, 99th percentile'; set logscale y" },
	};
	struct curves c;
	size_t i;

	for (i = 0; i < ARRAY_SIZE(loads); i++) {
		c = loads[i];
		c.benchmark = text("load-%d%s", threads, far);
		c.name = text("%s-%s", c.benchmark, c.name);
		c.axes = text("set xlabel 'load in %%, %s'\n"
			      "set ylabel %s", c.benchmark, c.axes);
		plot_curves(run, folder, c);
	}
}

void write_plots(const struct run *run, const char *folder)
{
	static const struct curves others[] = {
		{ "ramp-2ms", "ramp-2ms", NULL, RAMP_AXES("2 ms") },
		{ "ramp-22ms", "ramp-22ms", NULL, RAMP_AXES("22 ms") },
		{ "latency", "latency", NULL,
		  "set logscale xy; set xlabel 'the worst 1 packet in ...'\n"
		  "set ylabel 'microseconds, mean of boots'" },
	};
	size_t i;

	plot_ratios(run, folder, "ratios");
	plot_ratios(run, folder, "softirqs");
	for (i = 0; i < ARRAY_SIZE(others); i++)
		plot_curves(run, folder, others[i]);
	for (i = 1; i <= MAX_THREADS; i *= 2) {
		plot_loads(run, folder, i, "");
		plot_loads(run, folder, i, "-far");
	}
}
