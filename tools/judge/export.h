/* SPDX-License-Identifier: GPL-2.0 */
#ifndef JUDGE_EXPORT_H
#define JUDGE_EXPORT_H

#include "plan.h"

/* What one exported patch gets in front of its subject, and below its message.
 */
struct tags {
	const char *prefix;
	struct words trailers;
};

/* tags.c */
struct tags *tags_of(const struct change *change, const char *format);
struct words changed_types(const struct change *change);

/* export.c */
void export_change(const struct change *change, const char *folder,
		   const char *format_name, const char *signoff);

#endif
