// SPDX-License-Identifier: GPL-2.0
/* Turns the files of git format-patch into what a build system takes. */
#include <dirent.h>
#include <unistd.h>

#include <sys/stat.h>

#include "plan.h"

/* Far above the numbers that a distribution's spec file uses. */
#define RPM_FIRST	90001

static void make_folder(const char *name)
{
	if (mkdir(name, 0777))
		give_up(EXIT_USAGE, "cannot make '%s': %m", name);
}

static void finish_quilt(struct words names)
{
	write_file("series", "w", text("%s\n", join(names, "\n")));
	puts("Make that folder the tree's patches/, or set QUILT_PATCHES to it, and run 'quilt push -a'.");
}

static void finish_yocto(struct words names)
{
	write_file("linux-yocto_%.bbappend", "w",
		   text("FILESEXTRAPATHS:prepend := \"${THISDIR}/unstuck:\"\n\n"
			"SRC_URI:append = \" \\\n    file://%s \\\n\"\n",
			join(names, " \\\n    file://")));
	make_folder("unstuck");
	for (int i = 0; i < names.count; i++)
		names.at[i] = text("unstuck/%s", names.at[i]);
	puts("Copy its contents to recipes-kernel/linux/ in your layer, and name the .bbappend after your kernel's recipe.");
}

/* They are made against the patched kernel, so they have to sort last. */
static void finish_openwrt(struct words names)
{
	for (int i = 0; i < names.count; i++)
		names.at[i] = text("999-unstuck-%s",
				   lower_case(names.at[i] + 2));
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

static void finish_rpm(struct words names, char *mails)
{
	char *list = "", *macro = "";

	for (int i = 0; i < names.count; i++) {
		list = text("%sPatch%d: %s\n", list, RPM_FIRST + i,
			    names.at[i]);
		macro = text("%s \\\n%%patch -P %d -p1", macro, RPM_FIRST + i);
	}
	write_file("unstuck.spec.inc", "w",
		   text("%s\n%s\n%%define unstuck_patches%s\n", list,
			"# For %%prep, in the top folder of the kernel and right after its other patches.",
			macro));
	make_folder("fedora");
	write_file("fedora/linux-kernel-test.patch", "w",
		   without_git_headers(mails));
	puts("For Fedora, RHEL and their rebuilds, append fedora/linux-kernel-test.patch to the file of that name in SOURCES, which their spec file applies.");
	puts("For any other, copy the patches to SOURCES, put unstuck.spec.inc after the last Patch line, and unless %autosetup or %autopatch applies them, put %unstuck_patches where %prep applies the others.");
}

static bool is_unchanged(const struct definition *old, const struct source *now)
{
	for (int i = 0; i < now->count; i++)
		if (equal(old->code, now->definitions[i].code))
			return true;
	return false;
}

static void finish_android(const struct change *change, const char *mails)
{
	const struct source *before = &change->before->source;
	struct words changed = {};

	for (int i = 0; i < before->count; i++) {
		const struct definition *old = &before->definitions[i];

		if (starts(old->lines->place.file, "include/") &&
		    starts(old->code, text("struct%s{", old->name)) &&
		    !is_unchanged(old, &change->after->source))
			add(&changed, text("struct %s", old->name));
	}
	if (strstr(mails, "\n-EXPORT_"))
		add(&changed, "an exported symbol");
	puts("Apply them with 'git am', and add your Bug: tag to each.");
	if (changed.count)
		printf("They may change the module ABI, because these change: %s.\n",
		       join(changed, ", "));
	else
		puts("They keep the module ABI: no structure in the headers changes, and no export goes. 'unstuck prove' compares the CRCs.");
}

/* @folder has a mail for each of the change's patches. This rewrites them, and
 * prints what the user has to do with them.
 */
void export_change(struct change change, const char *folder, const char *format,
		   const char *signoff)
{
	struct words cured = cured_cves(&change), names = {}, mails = {};
	struct dirent **found;

	/* Two more are "." and "..", which sort first. */
	if (scandir(folder, &found, NULL, alphasort) !=
	    change.patches.count + 2)
		give_up(EXIT_USAGE, "'%s' lacks a mail for each patch", folder);
	for (int i = 0; i < change.patches.count; i++) {
		add(&names, found[i + 2]->d_name);
		add(&mails, with_tags(read_file(folder, names.at[i]),
				      change.patches.at[i], format, cured,
				      signoff));
		unlink(text("%s/%s", folder, names.at[i]));
	}
	enter(folder);
	if (equal(format, "quilt"))
		finish_quilt(names);
	else if (equal(format, "yocto"))
		finish_yocto(names);
	else if (equal(format, "buildroot"))
		puts("Add that folder to the end of BR2_LINUX_KERNEL_PATCH, and run 'make linux-dirclean', as Buildroot patches a source only once.");
	else if (equal(format, "openwrt"))
		finish_openwrt(names);
	else if (equal(format, "rpm"))
		finish_rpm(names, join(mails, ""));
	else if (equal(format, "android"))
		finish_android(&change, join(mails, ""));
	else
		give_up(EXIT_USAGE, "judge: no format is called '%s'", format);
	for (int i = 0; i < mails.count; i++)
		write_file(names.at[i], "w", mails.at[i]);
	if (!signoff && !matches(format, "quilt,rpm"))
		note("note: the checks of %s ask for a Signed-off-by, and --signoff adds yours",
		     format);
}
