// SPDX-License-Identifier: GPL-2.0
/* Turns the files of git format-patch into what a build system takes. */
#include <unistd.h>

#include <sys/stat.h>

#include "export.h"

/* Far above the numbers that a distribution's spec file uses. */
#define RPM_FIRST	90001
#define SUBJECT		"\nSubject: [PATCH] "

struct export {
	const struct change *change;
	struct words names, mails;
};

static void write_file(const char *name, const char *content)
{
	FILE *to = fopen(name, "w");

	if (!to || fputs(content, to) < 0 || fclose(to))
		give_up(EXIT_USAGE, "cannot write '%s': %m", name);
}

static void make_folder(const char *name)
{
	if (mkdir(name, 0777))
		give_up(EXIT_USAGE, "cannot make '%s': %m", name);
}

static char *inserted(const char *into, const char *at, const char *more)
{
	return text("%.*s%s%s", (int)(at - into), into, more, at);
}

static void finish_quilt(struct export *e)
{
	write_file("series", text("%s\n", join(e->names, "\n")));
	puts("Make that folder the tree's patches/, or set QUILT_PATCHES to it, and run 'quilt push -a'.");
}

static void finish_yocto(struct export *e)
{
	write_file("linux-yocto_%.bbappend",
		   text("FILESEXTRAPATHS:prepend := \"${THISDIR}/unstuck:\"\n\n"
			"SRC_URI:append = \" \\\n    file://%s \\\n\"\n",
			join(e->names, " \\\n    file://")));
	make_folder("unstuck");
	for (int i = 0; i < e->names.count; i++)
		e->names.at[i] = text("unstuck/%s", e->names.at[i]);
	puts("Copy its contents to recipes-kernel/linux/ in your layer, and name the .bbappend after your kernel's recipe.");
}

static void finish_buildroot(struct export *e)
{
	(void)e;
	puts("Add that folder to the end of BR2_LINUX_KERNEL_PATCH, and run 'make linux-dirclean', as Buildroot patches a source only once.");
}

/* They are made against the patched kernel, so they have to sort last. */
static void finish_openwrt(struct export *e)
{
	for (int i = 0; i < e->names.count; i++) {
		e->names.at[i] = text("999-unstuck-%s", e->names.at[i] + 2);
		for (char *c = e->names.at[i]; *c; c++)
			*c += *c >= 'A' && *c <= 'Z' ? 'a' - 'A' : 0;
	}
	puts("Copy them to target/linux/TARGET/patches-VERSION/, and run 'make target/linux/refresh'.");
}

/* Below the top of a repository, git apply silently skips a diff that has git's
 * header. Only new files need that, for their modes.
 */
static char *without_git_headers(char *mails)
{
	char *header = mails, *next;

	while ((header = strstr(header + 1, "\ndiff --git "))) {
		next = strchr(header + 1, '\n');
		if (!starts(next, "\nindex "))
			continue;
		next = strchr(next + 1, '\n');
		memmove(header, next, strlen(next) + 1);
	}
	return mails;
}

static void finish_rpm(struct export *e)
{
	char *list = "", *macro = "";

	for (int i = 0; i < e->names.count; i++) {
		list = text("%sPatch%d: %s\n", list, RPM_FIRST + i,
			    e->names.at[i]);
		macro = text("%s \\\n%%patch -P %d -p1", macro, RPM_FIRST + i);
	}
	write_file("unstuck.spec.inc",
		   text("%s\n%s\n%%define unstuck_patches%s\n", list,
			"# For %%prep, in the top folder of the kernel and right after its other patches.",
			macro));
	make_folder("fedora");
	write_file("fedora/linux-kernel-test.patch",
		   without_git_headers(text("%s", join(e->mails, ""))));
	puts("For Fedora, RHEL and their rebuilds, append fedora/linux-kernel-test.patch to the file of that name in SOURCES, which their spec file applies.");
	puts("For any other, copy the patches to SOURCES, put unstuck.spec.inc after the last Patch line, and unless %autosetup or %autopatch applies them, put %unstuck_patches where %prep applies the others.");
}

static void finish_android(struct export *e)
{
	struct words changed = changed_types(e->change);

	if (strstr(join(e->mails, ""), "\n-EXPORT_"))
		add(&changed, "an exported symbol");
	puts("Apply them with 'git am', and add your Bug: tag to each.");
	if (changed.count)
		printf("They may change the module ABI, because these change: %s.\n",
		       join(changed, ", "));
	else
		puts("They keep the module ABI: no structure in the headers changes, and no export goes. 'unstuck prove' compares the CRCs.");
}

static const struct format {
	const char *name;
	void (*finish)(struct export *e);
	bool wants_signoff;
} formats[] = {
	{ "quilt",	finish_quilt,		false },
	{ "yocto",	finish_yocto,		true },
	{ "buildroot",	finish_buildroot,	true },
	{ "openwrt",	finish_openwrt,		true },
	{ "rpm",	finish_rpm,		false },
	{ "android",	finish_android,		true },
	{}
};

/* @folder has a mail for each of the change's patches. This rewrites them, and
 * prints what the user has to do with them.
 */
void export_change(const struct change *change, const char *folder,
		   const char *format_name, const char *signoff)
{
	struct tags *tags = tags_of(change, format_name);
	const struct format *format = formats;
	struct export e = { .change = change };

	while (format->name && !equal(format->name, format_name))
		format++;
	if (!format->name || chdir(folder))
		give_up(EXIT_USAGE, "judge: export needs a format and a folder");
	e.names = find_files("*.patch");
	for (int i = 0; i < e.names.count && i < change->patches.count; i++) {
		char *mail = read_file(".", e.names.at[i]);

		if (signoff)
			add(&tags[i].trailers, signoff);
		for (int j = 0; j < tags[i].trailers.count; j++)
			mail = inserted(mail, strstr(mail, "\n---\n"),
					text("\n%s", tags[i].trailers.at[j]));
		add(&e.mails, inserted(mail, strstr(mail, SUBJECT) +
				       strlen(SUBJECT), tags[i].prefix));
		unlink(e.names.at[i]);
	}
	format->finish(&e);
	for (int i = 0; i < e.mails.count; i++)
		write_file(e.names.at[i], e.mails.at[i]);
	if (format->wants_signoff && !signoff)
		note("note: the checks of %s ask for a Signed-off-by, and --signoff adds yours",
		     format->name);
}
