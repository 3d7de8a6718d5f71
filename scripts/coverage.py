#!/usr/bin/env python3
"""Prints the line coverage of lib/, after the tests have run in a GCC build that was configured
with -DFENV_OUTLINE_COVERAGE=ON."""

import argparse
import json
import subprocess
import sys
from collections import Counter, defaultdict
from pathlib import Path

LIB = Path(__file__).resolve().parent.parent / "lib"


def line_counts(build: Path) -> dict[Path, Counter[int]]:
    """How often each line ran. Reading the notes files also counts code that was never loaded."""
    notes = sorted(build.rglob("*.gcno"))
    if not notes:
        sys.exit(f"{build} was not built with -DFENV_OUTLINE_COVERAGE=ON")
    reports = subprocess.run(["gcov", "--json-format", "--stdout", *notes],
                             capture_output=True, check=True).stdout
    counts: dict[Path, Counter[int]] = defaultdict(Counter)
    for report in map(json.loads, reports.splitlines()):
        for file in report["files"]:
            path = Path(report["current_working_directory"], file["file"]).resolve()
            if path.is_relative_to(LIB):
                for line in file["lines"]:
                    counts[path.relative_to(LIB.parent)][line["line_number"]] += line["count"]
    return counts


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="the build tree")
    parser.add_argument("--least", type=float, default=90, help="fail below this percentage")
    parser.add_argument("--missed", action="store_true", help="list the lines that never ran")
    args = parser.parse_args()

    covered = total = 0
    for path, lines in sorted(line_counts(args.build).items()):
        missed = sorted(number for number, count in lines.items() if count == 0)
        covered += len(lines) - len(missed)
        total += len(lines)
        print(f"{1 - len(missed) / len(lines):6.1%} of {len(lines):4}  {path}",
              *(missed if args.missed else []))
    print(f"{covered / total:6.1%} of {total:4}  lib/; at least {args.least:g}% is required")
    return 0 if 100 * covered >= args.least * total else 1


if __name__ == "__main__":
    sys.exit(main())
