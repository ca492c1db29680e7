/* SPDX-License-Identifier: GPL-2.0 */
#ifndef LIB_OPTIONS_H
#define LIB_OPTIONS_H

#include "util.h"

struct words read_options(int argc, char **argv, const char *known);
struct words values_of(const char *name);
const char *option(const char *name);
struct words pass_on(const char *names);

#endif
