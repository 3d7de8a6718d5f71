#!/usr/bin/env python3
"""Times the sample's plain interval type, rewritten, beside Boost.Interval and CGAL.

The builds take turns, and each ratio is the median of the rounds' ratios. The run fails if their
bounds differ. It needs libboost-dev and libcgal-dev.
"""

import shlex
import sys
import tempfile
from pathlib import Path
from statistics import median

from measure import BENCH, option_parser, print_heading, print_row, run

SOURCES = BENCH / "intervals"
# Boost has no barriers of its own. CGAL's build asks for the flag under GCC alone.
LIBRARIES = {"Boost": ["-DUSE_BOOST", "-frounding-math"], "CGAL": ["-DUSE_CGAL"]}


def build(tool: str, compiler: str, level: str, scratch: Path) -> dict[str, Path]:
    flags = [*shlex.split(level), "-std=c++17", "-ffp-contract=off", f"-I{SOURCES}",
             f"-I{BENCH.parent / 'samples/interval-solver'}", "-w"]
    kernels, rewritten = SOURCES / "kernels.cpp", scratch / "kernels.cpp"
    run(tool, "--compiler", compiler, kernels, "-o", rewritten, "--", *flags)
    for_gcc = [] if "clang" in Path(compiler).name else ["-frounding-math"]
    sources: dict[str, list[str | Path]] = {"plain": [rewritten]}
    sources |= {name: [kernels, *own, *for_gcc] for name, own in LIBRARIES.items()}
    for name, words in sources.items():
        run(compiler, *flags, *words, SOURCES / "driver.cpp", "-o", scratch / name)
    return {name: scratch / name for name in sources}


def measure(programs: dict[str, Path], rounds: int) -> dict[str, dict[str, list[float]]]:
    """For each kernel and each build, the time of each round."""
    times: dict[str, dict[str, list[float]]] = {}
    digests: dict[str, str] = {}
    for _ in range(rounds):
        for name, program in programs.items():
            for line in run(program).splitlines():
                kernel, digest, time = line.split(":")
                if digests.setdefault(kernel, digest) != digest:
                    sys.exit(f"{kernel}: {name} gives other bounds than the plain type")
                times.setdefault(kernel, {}).setdefault(name, []).append(float(time))
    return times


def main() -> None:
    parser = option_parser(__doc__)
    parser.add_argument("--clang++", dest="clangxx", default="clang++-22")
    parser.add_argument("--g++", dest="gxx", default="g++")
    parser.add_argument("--flags", default="-O3 -march=x86-64-v3")
    parser.add_argument("--rounds", type=int, default=21)
    args = parser.parse_args()
    compilers = {"Clang": args.clangxx, "GCC": args.gxx}
    print_heading(["Kernel", "Compiler", "Plain, ns", *(f"{name} / plain" for name in LIBRARIES)])
    with tempfile.TemporaryDirectory() as folder:
        for family, compiler in compilers.items():
            programs = build(args.tool, compiler, args.flags, Path(folder))
            for kernel, times in measure(programs, args.rounds).items():
                ratios = [median(theirs / ours for theirs, ours in zip(times[name], times["plain"]))
                          for name in LIBRARIES]
                print_row(kernel, family, f"{median(times['plain']):.2f}",
                          *(f"{ratio:.2f}x" for ratio in ratios))


if __name__ == "__main__":
    main()
