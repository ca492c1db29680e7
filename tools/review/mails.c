// SPDX-License-Identifier: GPL-2.0
/* b4's versions differ, and it can write wrong mails without a word. */
#include "review.h"

/* Returns the bare addresses in the To: and Cc: headers. */
static struct words addresses_in(const char *mail)
{
	struct words lines = lines_of(lower_case(mail)), all = {}, words;
	bool is_for_them = false;

	for (char **line = lines.at; *line && **line; line++) {
		if (!strchr(BLANKS, **line))
			is_for_them = fits(*line, "^(to|cc):");
		words = split(*line, BLANKS ":<>,\"");
		for (int i = 0; is_for_them && i < words.count; i++)
			if (strchr(words.at[i], '@'))
				add_once(&all, words.at[i]);
	}
	return all;
}

static void check_recipients(const struct series *series, const char *name,
			     struct words has, struct words wanted)
{
	struct words sender = addresses_in(text("To: %s", option("sender")));
	struct words missing = without(wanted, has);
	struct words more = without(without(has, wanted), sender);

	for (int i = 0; i < missing.count; i++)
		object(name, "it does not go to %s", missing.at[i]);
	for (int i = 0; series->for_vendors && i < more.count; i++)
		object(name,
		       "it would also go to %s; remove the trailer that has this address, or give it with --to",
		       more.at[i]);
}

static void check_letter(struct words cover, const char *letter)
{
	for (int i = 1; i < cover.count; i++) {
		if (!fits(cover.at[i], "^(To|Cc): ") &&
		    !has(split(letter, "\n"), cover.at[i])) {
			object("", "the cover letter lacks the line '%s'",
			       cover.at[i]);
			break;
		}
	}
	if (fits(letter, "EDITME|@TESTED@"))
		object("", "the cover letter still has a placeholder");
}

/* Leaves its text and its diff in @work. Returns the subject. */
static char *take_apart(struct words git, const char *mail, const char *work)
{
	char *info = must(feed(mail, WITH(git, "mailinfo", "-k",
					  text("%s/text", work),
					  text("%s/diff", work))),
			  "git cannot read a mail");
	struct words found = groups_of(info, "(^|\n)Subject: ([^\n]*)");

	return found.count ? found.at[2] : "";
}

void check_mails(const struct series *series, const char *work)
{
	struct words wanted = addresses_in(read_file(work, "recipients"));
	struct words cover = split(read_file(work, "cover"), "\n");
	char *prefix = join(split(option("prefix"), " "), " ");
	struct words mails = files_like(work, "mails/*");
	/* b4 puts the cover letter of a single patch into that patch. */
	int letters = series->commits.count > 1;
	struct words git = series->git;

	if (mails.count != series->commits.count + letters) {
		object("", "there are %d mails for %d patches", mails.count,
		       series->commits.count);
		return;
	}
	ask_git(WITH(git, "read-tree", series->base));
	for (int i = 0; i < mails.count; i++) {
		char *mail = join(split(read_file("", mails.at[i]), "\r"), "");
		char *subject = take_apart(git, mail, work);
		const char *name = basename(mails.at[i]);

		if (!starts(subject, text("[PATCH %s]", prefix)) &&
		    !starts(subject, text("[PATCH %s ", prefix)))
			object(name, "the subject lacks the prefix %s", prefix);
		check_recipients(series, name, addresses_in(mail), wanted);
		if (!i)
			check_letter(cover, text("%s%s",
						 read_file(work, "text"),
						 read_file(work, "diff")));
		if (i < letters &&
		    !equal(strchrnul(subject, ']'), text("] %s", *cover.at)))
			object(name,
			       "the subject is '%s', and not the cover letter's title",
			       subject);
		if (i >= letters && run(WITH(git, "apply", "--cached",
					     text("%s/diff", work))).status)
			object(name, "its patch does not apply");
	}
	if (run(WITH(git, "diff-index", "--cached", "--quiet", series->tip,
		     "--")).status)
		object("", "the patches in the mails do not give the tree that was checked");
}
