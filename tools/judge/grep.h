/* SPDX-License-Identifier: GPL-2.0 */
#ifndef JUDGE_GREP_H
#define JUDGE_GREP_H

#include "util.h"

bool has_any(const char *string, struct words words);
struct words grep_qdisc_files(const char *folder, const char *skipped,
			      struct words words);

#endif
