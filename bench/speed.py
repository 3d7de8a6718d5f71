#!/usr/bin/env python3
"""Times each kernel as written, rewritten and with its pragmas deleted, and prints a table.

The baseline is always the kernel as written under Clang, since GCC ignores the pragmas. The builds
take turns in one process, and each figure is the median of the rounds' ratios. The run fails if a
rewritten kernel computes other bits than the baseline.
"""

import argparse
import re
import shlex
import sys
import tempfile
from pathlib import Path
from statistics import geometric_mean

import chart
from chart import Speedup
from measure import BENCH, Driver, option_parser, print_heading, print_row, run

LEVELS = ["-O2", "-O3 -march=x86-64-v3"]
LEGEND = chart.Legend("Kernels: speed as a multiple of the kernel as written under Clang",
                      "as written", "rewritten", "pragma-free: fast, not always right")


def build_library(compiler: str, source: Path, flags: list[str], library: Path) -> Path:
    cxx_runtime = ["-lstdc++"] if source.suffix == ".cpp" else []
    run(compiler, *flags, "-shared", source, "-o", library, "-lm", *cxx_runtime)
    return library


def measure(kernel: Path, level: str, args: argparse.Namespace, driver: Driver) -> list[Speedup]:
    """Returns the figures for Clang, then for GCC."""
    scratch = driver.folder
    # The compilers fuse different operations, and loops that straddle a fetch block run slower.
    flags = [*shlex.split(level), "-ffp-contract=off", "-falign-loops=64", "-fPIC",
             "-fno-semantic-interposition", "-iquote", str(kernel.parent),
             "-std=c++20" if kernel.suffix == ".cpp" else "-std=gnu17"]
    rewritten, pragma_free = (scratch / f"{name}{kernel.suffix}" for name in ("rewritten", "free"))
    pragma_free.write_text(re.sub(r"(?m)^#pragma STDC FENV_.*", "", kernel.read_text()))

    libraries = [build_library(args.clang, kernel, flags, scratch / "0.so")]
    for compiler in (args.clang, args.gcc):
        run(args.tool, "--compiler", compiler, kernel, "-o", rewritten, "--", *flags)
        for source in (rewritten, pragma_free):
            library = scratch / f"{len(libraries)}.so"
            libraries.append(build_library(compiler, source, flags, library))

    hashes, ratios = driver.hashes(libraries), driver.speeds(libraries, args.rounds)
    for compiler, i in ((args.clang, 1), (args.gcc, 3)):
        if hashes[i] != hashes[0]:
            sys.exit(f"{kernel.name}: rewritten for {compiler} {level}, it computes other bits")
    return [Speedup(ratios[i], ratios[i + 1], hashes[i + 1] == hashes[0]) for i in (1, 3)]


def print_means(rows: dict[str, list[Speedup]]) -> None:
    for kind in dict.fromkeys(name.partition("-")[0] for name in rows):
        columns = zip(*(row for name, row in rows.items() if name.partition("-")[0] == kind))
        means = (Speedup(geometric_mean(speedup.rewritten for speedup in column),
                         geometric_mean(speedup.unprotected for speedup in column))
                 for column in columns)
        print_row(f"**{kind}, geometric mean**", *map(Speedup.cell, means))


def main() -> None:
    parser = option_parser(__doc__)
    parser.add_argument("--gcc", default="gcc")
    parser.add_argument("--flags", action="append", help=f"in place of {LEVELS}; repeatable")
    parser.add_argument("--rounds", type=int, default=101)
    parser.add_argument("--chart", type=Path, metavar="SVG", help="also draw the figures")
    parser.add_argument("kernels", nargs="*", type=Path, help="default: all of bench/kernels")
    args = parser.parse_args()
    levels = args.flags or LEVELS
    titles = [f"{compiler} {level}" for level in levels for compiler in ("Clang", "GCC")]

    rows: dict[str, list[Speedup]] = {}
    print_heading(["Kernel", *titles])
    with tempfile.TemporaryDirectory() as folder:
        driver = Driver(args.clang, Path(folder))
        for kernel in args.kernels or sorted((BENCH / "kernels").iterdir()):
            rows[kernel.name] = [speedup for level in levels
                                 for speedup in measure(kernel, level, args, driver)]
            print_row(f"`{kernel.name}`", *map(Speedup.cell, rows[kernel.name]))
    print_means(rows)
    print("\nEach cell is the rewritten kernel's speed, then the pragma-free kernel's in brackets,"
          "\nas multiples of the kernel as written under Clang. † marks a wrong result.")
    if args.chart:
        columns = {title: [row[i] for row in rows.values()] for i, title in enumerate(titles)}
        args.chart.write_text(chart.draw(LEGEND, list(rows), columns), encoding="utf-8")


if __name__ == "__main__":
    main()
