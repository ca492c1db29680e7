# SPDX-License-Identifier: GPL-2.0

QUICK = prove selftests runner commands series lint
SLOW = mutants kernels devices soak

help:
	@echo 'test          the main job, the selftests in guests, the tools, the linters'
	@echo 'test-all      and mutants, other kernels, NICs and the soak'
	@echo 'test-mutants  which test catches which mutant, and how soon'
	@echo 'lint          the linters alone'
	@echo 'patches       write the selftest patches again, from selftests/'

test:
	@tests/run $(QUICK)

test-all:
	@tests/run $(QUICK) $(SLOW)

test-mutants:
	@tests/mutants

lint:
	@tests/run series lint

patches:
	@for series in $$(sed '/^#/d' patches/series | cut -f1); do \
		scripts/refresh-series "$$series" || exit; \
	done

.PHONY: help lint patches test test-all test-mutants
