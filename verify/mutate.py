#!/usr/bin/python3 -I
# SPDX-License-Identifier: GPL-2.0
"""Break the code that the search cuts out of a tree, in one place at a time.

It prints a row for each mutant: the verdict, FILE:LINE, the function, the change and
the code. A statement is deleted, an operand of a condition is made always true or
always false, or a constant truth value is inverted. The verdicts are:

  caught     a scenario gives a counterexample
  refused    the search gives no verdict, so the tree is not called clean
  unreached  no scenario gets to where the mutant differs
  stubbed    the statement does nothing in the search
  survived   every scenario is clean, and verify/survivors has no reason for that

or else the word that verify/survivors has. All mutants are compiled into one program,
and a variable chooses among them.
"""

from __future__ import annotations

import argparse
import os
import re
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Iterator, NamedTuple, NoReturn

VERIFY = Path(__file__).resolve().parent
OPTIONS = "CONFIG_BQL", "CONFIG_NET_SCHED", "CONFIG_SMP"
MAX_STATES = 8000000
# For a mutant that has a reason to be no fault.
FEW_STATES = 25000
# The compiler would take an unset variable for the value that it should have had.
PRELUDE = """
#pragma GCC optimize "trivial-auto-var-init=pattern"
#define mutant(n) (mark_way(#n), chosen_mutant == n)
char *getenv(const char *name);
int atoi(const char *text), chosen_mutant;
__attribute((constructor)) void choose_mutant(void) { chosen_mutant = atoi(getenv("MUTANT")); }
"""

NOT_CODE = re.compile(r'^#[^\n]*|"(?:\\.|[^"\\])*"', re.M)
FUNCTION = re.compile(r"^// function (\w+)\n[^{]*\{", re.M)
PLACE = re.compile(r'^#(?:line)? (\d+) "(.*)".*\n', re.M)
BETWEEN = re.compile(r"(?:\s|[{};]|else\b|do\b|case [^:]*:|\w+:)*")
HEAD = re.compile(r"(if|while|for|switch|\w*(?:for_each|_walk)\w*)\s*\(")
DECLARATION = re.compile(r"(?!return|goto)\w+[\s*]+\w|LIST_HEAD|DE(FINE|CLARE)_")
WRAPPER = re.compile(r"[\s!]*(?:(?:un)?likely)?\(")
BRACKET = re.compile(r"[({\[]|([)}\]])|(&&|\|\||[;?])")


class Mutant(NamedTuple):
    """The text before and after the code has "@" for the mutant's number."""

    function: str
    change: str
    start: int
    end: int
    before: str
    after: str


def outermost(code: str, at: int) -> Iterator[re.Match[str]]:
    """Yield the separators that are not in brackets, and the bracket that ends them."""
    depth = 0
    for match in BRACKET.finditer(code, at):
        if not depth and match.lastindex:
            yield match
        depth += {None: 1, 1: -1, 2: 0}[match.lastindex]
        if depth < 0:
            return


def closing(code: str, at: int) -> int:
    return list(outermost(code, at))[-1].start()


def operands(code: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    joints = [m for m in outermost(code, start) if m.start() < end]
    wrapper = WRAPPER.match(code, start, end)
    if joints and all(m[0] != "?" for m in joints):
        for first, last in zip([start] + [m.end() for m in joints], [m.start() for m in joints] + [end]):
            yield from operands(code, first, last)
    elif wrapper and not code[closing(code, wrapper.end()) + 1 : end].strip():
        yield from operands(code, wrapper.end(), closing(code, wrapper.end()))
    elif code[start:end].strip() not in ("", "0", "1", "true"):
        yield start, end


def mutate_function(code: str, name: str, at: int) -> Iterator[Mutant]:
    def condition(start: int, end: int) -> Iterator[Mutant]:
        for span in operands(code, start, end):
            yield Mutant(name, "false", *span, "((", ") && !mutant(@))")
            yield Mutant(name, "true", *span, "((", ") || mutant(@))")

    last = closing(code, at)
    while (gap := BETWEEN.match(code, at, last)) and (start := gap.end()) < last:
        if head := HEAD.match(code, start):
            marks = [m.start() for m in outermost(code, head.end()) if m[0] in ";)"]
            at = marks[-1] + 1
            if head[1] in ("if", "while"):
                yield from condition(head.end(), marks[0])
            elif head[1] == "for":
                yield from condition(marks[0] + 1, marks[1])
            continue
        at = next(m.end() for m in outermost(code, start) if m[0] == ";")
        text = code[start:at]
        returns = re.match(r"return\b", text)
        # Without its last statement, a function would return nothing.
        if not DECLARATION.match(text) and not (returns and code[at:last].isspace()):
            yield Mutant(name, "delete", start, at, "{ if (!mutant(@)) ", " }")
        if returns and re.search(r"&&|\|\|", text):
            yield from condition(start + returns.end(), at - 1)
        for word in re.finditer(r"\b(true|false)\b", text):
            yield Mutant(name, "invert", start + word.start(), start + word.end(), "(", " != mutant(@))")


def with_mutants(source: str, mutants: list[Mutant]) -> str:
    """Where two mutants overlap, the earlier one has the later one inside it."""
    inserts = {at: "" for m in mutants for at in (m.start, m.end)}
    for number, m in enumerate(mutants, 1):
        inserts[m.start] += m.before.replace("@", str(number))
        inserts[m.end] = m.after.replace("@", str(number)) + inserts[m.end]
    return PRELUDE + "".join(inserts.get(at, "") + letter for at, letter in enumerate(source))


def describe(source: str, m: Mutant) -> str:
    place = list(PLACE.finditer(source, 0, m.start))[-1]
    line = int(place[1]) + source.count("\n", place.end(), m.start)
    start, end = m.start, m.end
    if m.change == "invert":
        start, end = source.rindex("\n", 0, start), source.index("\n", end)
    return "\t".join((f"{place[2]}:{line}", m.function, m.change, " ".join(source[start:end].split())))


def give_up(why: str) -> NoReturn:
    print("mutate.py:", why, file=sys.stderr)
    sys.exit(2)


def compile_search(*arguments: str) -> Path:
    command = [str(VERIFY.parent / "scripts/libexec/compile-search"), *arguments, *OPTIONS]
    result = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=False)
    if result.returncode:
        give_up(f"the code does not compile: {result.stdout}")
    return Path(result.stdout.strip())


def search(folder: Path, number: int, *words: str) -> subprocess.CompletedProcess[str]:
    command = [str(folder / "confine"), "compute", str(folder / "search"), *words]
    return subprocess.run(command, env={"MUTANT": str(number)}, capture_output=True, text=True, check=False)


def survey(folder: Path) -> list[tuple[int, list[str], set[str]]]:
    """Return the states, the words and the mutants that it reaches, for each scenario."""
    ways = [row.split()[-1] for row in search(folder, 0, "branches").stdout.splitlines()]
    scenarios = []
    for settings in re.findall(r"^\w\S*\s+default\s+(.*)", (VERIFY / "scenarios").read_text(), re.M):
        words = ["merged", str(MAX_STATES), *settings.split()]
        result = search(folder, 0, *words)
        if result.returncode or not (head := re.match(r"states\t(\d+)\nbranches\t(\d+)", result.stdout)):
            give_up(f"the tree is not clean to begin with, in '{settings}'")
        scenarios.append((int(head[1]), words, {way for way, digit in zip(ways, head[2]) if digit == "1"}))
    return sorted(scenarios)


def reason(row: str) -> str:
    """Return the word that verify/survivors has for this mutant."""
    word = ""
    _, *fields = row.split("\t")
    for line in re.findall(r"^[^#\n].*", (VERIFY / "survivors").read_text(), re.M):
        if " because " in line:
            word = line.split()[0]
            continue
        function, change, code = re.split("\t+", line)
        if re.fullmatch(function, fields[0]) and re.match(change, fields[1]) and re.search(code, fields[2]):
            return word
    return "survived"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("tree", help="a folder with a tree that the search finds clean")
    parser.add_argument("--only", default="", metavar="REGEX", help="try the mutants whose row matches")
    options = parser.parse_args()

    original = compile_search(options.tree)
    source = re.sub(r"\bmarked_|mark_entry\(\);", "", (original / "tree.c").read_text("latin-1"))
    code = NOT_CODE.sub(lambda match: " " * len(match[0]), source)
    mutants = [m for f in FUNCTION.finditer(code) for m in mutate_function(code, f[1], f.end())]
    headers = "".join(path.read_text() for path in (original / "gaps.h", *VERIFY.glob("kernel/*.h")))
    stubs = {"unread_store", *re.findall(r"^#define (\w+)\S*\s+(?:nothing|stub|\(?0\)?$)", headers, re.M)}
    with tempfile.NamedTemporaryFile("w", encoding="latin-1") as file:
        print(with_mutants(source, mutants), file=file, flush=True)
        folder = compile_search("--code", file.name, options.tree)
    scenarios = survey(folder)

    def verdict(number: int) -> str:
        m = mutants[number - 1]
        if m.change == "delete" and code[m.start : m.end].split("(")[0] in stubs:
            return "stubbed"
        word, refused = reason(rows[number]), False
        limit = MAX_STATES if word in ("survived", "missed") else FEW_STATES
        reaching = [(states, words) for states, words, reached in scenarios if str(number) in reached]
        for words in (words for states, words in reaching if states <= limit):
            result = search(folder, number, *words)
            if re.search(r"^counterexample\t(?!unmodelled)", result.stdout, re.M):
                return "caught"
            if result.returncode or not result.stdout.startswith("states"):
                refused = True
                # A later scenario may show why a set-up fails.
                if not result.stderr.startswith("the set-up fails"):
                    break
        return "refused" if refused else word if reaching else "unreached"

    rows = {n: row for n, m in enumerate(mutants, 1) if re.search(options.only, row := describe(source, m))}
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        for result, row in zip(pool.map(verdict, rows), rows.values()):
            print(result, row, sep="\t", flush=True)


main()
