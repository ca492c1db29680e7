/* SPDX-License-Identifier: GPL-2.0 */
#ifndef REPORT_OUTPUT_H
#define REPORT_OUTPUT_H

#include "util.h"

#define refuse(...)	give_up(EXIT_USAGE, __VA_ARGS__)

FILE *create(const char *folder, const char *name);
void finish(FILE *file);

#endif
