// SPDX-License-Identifier: GPL-2.0
/* Finds what separates a file's columns, by trying each sign on its start. */
#include <string.h>

#include "cell.h"
#include "separator.h"
#include "sheet.h"
#include "util.h"

#define TRIAL_ROWS	1000

/* How the rows that hold a number come out with one separator. */
struct trial {
	int rows;
	int split;		/* rows of several cells */
	int ending;		/* rows whose last cell is a number */
	int wordy;		/* rows that also hold a word */
	int with_comma;		/* split rows that have a number with a comma */
	int first_width;
	bool first_has_phrase;	/* a cell of several words */
	int header_width;	/* of the row above the first, or 0 */
};

static bool is_comma_number(const char *cell)
{
	return strchr(cell, ',') && cell_is_number(cell);
}

static bool is_phrase(const char *cell)
{
	return strchr(cell, ' ');
}

static void add_row(struct trial *t, const struct sheet *sheet, int row)
{
	int width = sheet->rows[row].width;

	/* A title may hold a number, so start again if a header follows it. */
	if (t->rows <= 1 && row &&
	    !sheet_row_has(sheet, row - 1, cell_is_number))
		*t = (struct trial){
			.header_width = sheet->rows[row - 1].width
		};
	if (!t->rows++) {
		t->first_width = width;
		t->first_has_phrase = sheet_row_has(sheet, row, is_phrase);
	}
	t->ending += cell_is_number(sheet_cell(sheet, row, width - 1));
	t->wordy += sheet_row_has(sheet, row, cell_is_word);
	t->split += width > 1;
	t->with_comma += width > 1 &&
			 sheet_row_has(sheet, row, is_comma_number);
}

static struct trial try(const char *text, char separator)
{
	struct sheet sheet = sheet_split(text, separator, TRIAL_ROWS);
	struct trial t = {};
	int row;

	for (row = 0; row < sheet.row_count; row++)
		if (sheet_row_has(&sheet, row, cell_is_number))
			add_row(&t, &sheet, row);
	sheet_free(&sheet);
	return t;
}

static int max(int a, int b)
{
	return a > b ? a : b;
}

static bool splits_most(const struct trial *t, int rows)
{
	return t->split && 2 * t->split >= max(rows, t->rows);
}

/* Commas may be inside the numbers instead, as in 1,5. That is assumed if the
 * user says so, if the header or some rows have no comma, or if only blanks
 * divide every row into numbers. It is not if such numbers are in quotes.
 */
static bool commas_separate(const struct trial *comma,
			    const struct trial *blank,
			    const struct trial *none, char decimal)
{
	if (!splits_most(comma, max(blank->ending, none->rows)) ||
	    blank->with_comma > comma->rows)
		return false;
	if (comma->with_comma)
		return true;
	if (blank->with_comma && !blank->wordy && comma->wordy)
		return false;
	if (decimal == ',' || comma->header_width == 1 ||
	    (!comma->header_width && comma->split < comma->rows))
		return 2 * max(blank->rows, none->rows) <= comma->rows;
	return true;
}

/* Blanks also group digits, as in 1 500, and divide the words of a header. A
 * header's words have no quotes around some of them, as a sample's note may.
 */
static bool blanks_separate(const struct trial *blank, const struct trial *none)
{
	int header = !blank->header_width && blank->first_width > 1 &&
		     !blank->first_has_phrase;

	if (blank->header_width == 1 && none->rows >= blank->rows)
		return false;
	return blank->ending && (!none->rows || blank->split > header);
}

/* @decimal is the decimal sign that the user gave, or 0. */
char separator_find(const char *path, const char *text, char decimal)
{
	struct trial comma, blank, none, other;
	const char *sign;

	/* Excel names the separator in a first line such as "sep=;". */
	sign = text + strspn(text, "\n \"");
	if (!strncmp(sign, "sep=", 4) && sign[4] != '\n')
		return sign[4];

	comma = try(text, ',');
	blank = try(text, ' ');
	none = try(text, NO_SEPARATOR);
	for (sign = "\t;|"; *sign; sign++) {
		other = try(text, *sign);
		if (splits_most(&other, max(comma.split, none.rows)))
			return *sign;
	}
	if (commas_separate(&comma, &blank, &none, decimal)) {
		if (!comma.header_width && blank.with_comma == comma.rows)
			note("%s: commas are taken to separate the columns; %s",
			     path, "if they do not, give --decimal ,");
		return ',';
	}
	return blanks_separate(&blank, &none) ? ' ' : NO_SEPARATOR;
}
