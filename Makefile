# SPDX-License-Identifier: GPL-2.0

PREFIX ?= /usr/local
DESTDIR ?=
# The recipes take them from the environment, so that they stay text.
export PREFIX DESTDIR

# The files of tests/, by what they need. In each group the longest comes first.
GUEST = prove selftests
UML = matrix-seeds
TOOL = series verify search subjects verdicts apply losses compose vendors submit bench runner status \
	sources commands export watch install matrix proofs nics kbuild
NOTHING = scenarios layers
LINTERS = lint sparse
LONG = mutants mutations qdiscs kernels builds devices watch-guests matrix-guests soak
DIST = unstuck-$(shell cat VERSION)

help:
	@echo 'install       into DESTDIR and PREFIX, /usr/local by default; or uninstall'
	@echo 'dist          $(DIST).tar.gz, from HEAD'
	@echo 'test          the main job, the selftests in guests, the proofs and the tools;'
	@echo '              MORE=1 adds the linters and the generator'
	@echo 'test-all      and those, the mutants, other kernels, NICs, larger searches and the soak'
	@echo 'test-mutants  which test catches which mutant, and how soon'
	@echo 'proofs        the search and the litmus tests alone'
	@echo 'lint          the linters alone'
	@echo 'patches       write the series again, from patches/manifest and selftests/'
	@echo 'results       measure the test results and the verbs of Documentation/figures.rst again'
	@echo 'benchmarks    and its tables of speed for the qdisc'

install uninstall:
	@scripts/make-install $@

dist:
	git archive --prefix=$(DIST)/ -o $(DIST).tar.gz HEAD

test:
	@tests/run --together $(GUEST) $(if $(MORE),$(UML) $(LINTERS)) $(TOOL) $(NOTHING)

test-all:
	@DEEP=1 tests/run $(GUEST) $(UML) $(LINTERS) $(TOOL) $(NOTHING) $(LONG)

test-mutants:
	@tests/mutants

proofs:
	@tests/run verify proofs

lint:
	@tests/run --together $(LINTERS) series

patches:
	@for series in $$(sed '/^#/d' patches/series | cut -f1); do \
		scripts/refresh-series "$$series" || exit; \
	done
	@bash -c '. scripts/lib/common.sh && tool judge table' >Documentation/patches.inc

results:
	@bench/refresh-results

benchmarks:
	@bench/refresh-benchmarks

.PHONY: benchmarks dist help install lint patches proofs results test test-all \
	test-mutants uninstall
