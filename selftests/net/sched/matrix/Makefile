# SPDX-License-Identifier: GPL-2.0
# Included by ../Makefile.

MATRIX_SOURCES := \
	check.c \
	kinds.c \
	make.c \
	play.c \
	print.c \
	script.c \
	send.c \
	shrink.c \
	words.c \
# end of MATRIX_SOURCES

MATRIX_OBJECTS := $(MATRIX_SOURCES:%.c=$(OUTPUT)/matrix/%.o)
EXTRA_CLEAN += $(MATRIX_OBJECTS)

$(TEST_GEN_FILES): $(MATRIX_OBJECTS) $(LIB_OBJECTS)

$(MATRIX_OBJECTS): $(OUTPUT)/%.o: %.c $(wildcard */*.h)
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) -c $< -o $@
