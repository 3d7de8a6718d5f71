#!/usr/bin/env python3
"""Builds and times real libraries with -frounding-math, with the tool, and with neither.

It needs libboost-dev, libcgal-dev and newlib-source. The builds take turns, and each figure is the
median of the rounds' ratios. The run fails unless the tool's build computes the bits of an
unoptimised strict one.
"""

import argparse
import shlex
import sys
import tempfile
from dataclasses import dataclass, field
from pathlib import Path
from statistics import median

import chart
from chart import Speedup
from measure import BENCH, Driver, cost, option_parser, print_heading, print_row, run

NEWLIB_FILES = """math/e_exp math/e_log math/e_pow math/e_sqrt math/s_sin math/k_sin math/k_cos
    math/e_rem_pio2 math/k_rem_pio2 math/s_atan math/s_tanh math/s_erf common/s_cbrt common/s_expm1
    common/s_log1p common/s_fpclassify common/math_err"""
LEGEND = chart.Legend("Real code: speed as a multiple of that with -frounding-math",
                      "-frounding-math", "the tool", "neither: not always right")


@dataclass
class Library:
    kernel: Path
    sources: list[Path] = field(default_factory=list)  # Its own. They have no pragma.
    flags: list[str] = field(default_factory=list)  # For those.


def unpack_newlib(scratch: Path) -> Library:
    archives = sorted(Path("/usr/src/newlib").glob("newlib-*.tar.xz"))
    if not archives:
        sys.exit("newlib's source is missing; install newlib-source")
    run("tar", "-C", scratch, "-xf", archives[-1], "--strip-components=2", "--wildcards",
        "*/newlib/libm/math", "*/newlib/libm/common", "*/newlib/libc/include")
    return Library(BENCH / "real/newlib.c",
                   [scratch / f"libm/{name}.c" for name in NEWLIB_FILES.split()],
                   ["-isystem", str(scratch / "libc/include"), f"-I{scratch / 'libm/common'}",
                    "-D_IEEE_LIBM"])


def build(library: Library, command: list[str], tool: str | None, output: Path) -> float:
    """Returns the CPU time of the compiles."""
    compiles = [(library.kernel, list[str](), [f"-I{BENCH}"])]
    compiles += [(source, ["--strict=all"], library.flags) for source in library.sources]
    objects = [output.with_suffix(f".{i}.o") for i in range(len(compiles))]
    seconds = sum(cost(*([tool, *options, "--launch"] if tool else []), *command, *flags,
                       "-c", source, "-o", object_file).cpu_seconds
                  for (source, options, flags), object_file in zip(compiles, objects))
    run("g++", "-shared", "-Wl,-Bsymbolic", *objects, "-o", output)
    return seconds


def measure(library: Library, compiler: str, args: argparse.Namespace,
            driver: Driver) -> tuple[Speedup, Speedup]:
    """Returns the speed of the program, and that of the build."""
    flags = [*shlex.split(args.flags), "-ffp-contract=off", "-falign-loops=64", "-fPIC", "-w"]
    flags += ["-fno-builtin"] if library.sources else []
    outputs = [driver.folder / f"{name}.so" for name in ("flag", "tool", "neither", "reference")]
    build(library, [args.clang, *flags, "-O0", "-ffp-model=strict"], None, outputs[3])
    builds = [(build(library, [compiler, *flags, "-frounding-math"], None, outputs[0]),
               build(library, [compiler, *flags], args.tool, outputs[1]),
               build(library, [compiler, *flags], None, outputs[2])) for _ in range(args.builds)]
    hashes = driver.hashes(outputs)
    if hashes[1] != hashes[3]:
        sys.exit(f"{library.kernel.name}: built by the tool and {compiler}, it computes other bits")
    speeds = driver.speeds(outputs[:3], args.rounds)
    tool, neither = (median(times[0] / times[i] for times in builds) for i in (1, 2))
    right = [digest == hashes[3] for digest in hashes]
    return Speedup(speeds[1], speeds[2], right[2], right[0]), Speedup(tool, neither)


def main() -> None:
    parser = option_parser(__doc__)
    parser.add_argument("--gcc", default="gcc")
    parser.add_argument("--flags", default="-O3 -march=x86-64-v3")
    parser.add_argument("--rounds", type=int, default=31)
    parser.add_argument("--builds", type=int, default=3, help="how often to time each build")
    parser.add_argument("--chart", type=Path, metavar="SVG", help="also draw the figures")
    args = parser.parse_args()
    compilers = {"Clang": args.clang, "GCC": args.gcc}
    panels: dict[str, list[Speedup]] = {f"{what}, {name}": [] for what in ("Program", "Build")
                                        for name in compilers}
    print_heading(["Library", "Compiler", "Program's speed", "Build's CPU time"])
    with tempfile.TemporaryDirectory() as folder:
        driver = Driver(args.clang, Path(folder))
        libraries = {"Boost.Interval": Library(BENCH / "real/boost.cpp"),
                     "CGAL": Library(BENCH / "real/cgal.cpp"),
                     "newlib's libm": unpack_newlib(Path(folder))}
        for title, library in libraries.items():
            for name, compiler in compilers.items():
                program, compiles = measure(library, compiler, args, driver)
                panels[f"Program, {name}"].append(program)
                panels[f"Build, {name}"].append(compiles)
                print_row(title, name, program.cell(),
                          f"{1 / compiles.rewritten:.2f} ({1 / compiles.unprotected:.2f})")
    print("\nEach cell is with the tool, then in brackets with neither it nor the flag, as"
          "\nmultiples of the build with -frounding-math. † marks a wrong result with neither,"
          "\nand ‡ one with the flag.")
    if args.chart:
        args.chart.write_text(chart.draw(LEGEND, list(libraries), panels), encoding="utf-8")


if __name__ == "__main__":
    main()
