# SPDX-License-Identifier: GPL-2.0
# Included by ../Makefile.

MATRIX_OBJECTS := $(patsubst %.c,$(OUTPUT)/%.o,$(wildcard matrix/*.c))
EXTRA_CLEAN += $(MATRIX_OBJECTS)

$(TEST_GEN_FILES): $(MATRIX_OBJECTS) $(LIB_OBJECTS)

$(MATRIX_OBJECTS): $(OUTPUT)/%.o: %.c $(wildcard */*.h)
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) -c $< -o $@
