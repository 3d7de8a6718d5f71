#!/usr/bin/env python3
"""Prints a C or C++ source with FENV_ACCESS turned on in the bodies of its loops and branches,
which makes real code into a test or a benchmark for the tool."""

import argparse
import random
import re
import sys
from collections.abc import Iterator
from pathlib import Path

TOKEN = re.compile(rb"""
    (?P<skipped> ^[ \t]*\#(?:\\\r?\n|/\*.*?\*/|[^\n])* | //[^\n]* | /\*.*?\*/ | constexpr\b )
  | R"(?P<delimiter>\w*)\(.*?\)(?P=delimiter)" | "(?:\\.|[^"\\])*" | '(?:\\.|[^'\\\n])*'
  | \d[\w.']* | \w+ | \S""", re.VERBOSE | re.MULTILINE | re.DOTALL)


def block_starts(source: bytes) -> Iterator[int]:
    """The offset after each body's brace. Parentheses may be a macro call, so none in those."""
    depth, previous, before_parenthesis = 0, b"", b""
    for match in TOKEN.finditer(source):
        token = match[0]
        if match["skipped"]:
            continue
        if token == b"(":
            before_parenthesis = before_parenthesis if depth else previous
            depth += 1
        elif token == b")":
            depth = max(depth - 1, 0)
        elif token == b"}" and source[match.start() - 1] == ord("\n"):
            depth = 0  # The arms of an #if may each open a parenthesis that closes only once.
        elif token == b"{" and depth == 0:
            keyword = before_parenthesis if previous == b")" else previous
            if keyword in (b"if", b"else", b"for", b"while", b"do"):
                yield match.end()
        previous = token


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--share", type=float, default=0.5, help="of the bodies that get a pragma")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("file", type=Path)
    args = parser.parse_args()

    source, chance = args.file.read_bytes(), random.Random(args.seed)
    cuts = [offset for offset in block_starts(source) if chance.random() < args.share]
    pieces = (source[start:end] for start, end in zip([0, *cuts], [*cuts, len(source)]))
    sys.stdout.buffer.write(b"\n#pragma STDC FENV_ACCESS ON\n".join(pieces))


if __name__ == "__main__":
    main()
