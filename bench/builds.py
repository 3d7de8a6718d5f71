#!/usr/bin/env python3
"""Measures what the launcher adds to a build, and how -p scales. Prints Markdown tables."""

import json
import os
import shlex
import statistics
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

from measure import BENCH, Cost, cost, option_parser, print_heading, print_row, run

SAMPLE = BENCH.parent / "samples/cmake-project"
C_HEADERS = "ctype.h errno.h fenv.h math.h pthread.h signal.h stdio.h stdlib.h string.h unistd.h"
CXX_HEADERS = "algorithm cfenv filesystem functional iostream map random regex thread vector"
COLUMNS = ["Alone", "Launched, time", "Launched, CPU time"]
C_FILES, CXX_FILES = 16, 4


def includes(names: str) -> str:
    return "".join(f"#include <{name}>\n" for name in names.split())


def write_sources() -> None:
    loops = "".join(f"void f{i}(double *x, int n) {{ while (n--) x[n] = x[n] * {i}.5 + 1; }}\n"
                    for i in range(16))
    Path("small.c").write_text(includes(C_HEADERS) + loops)
    Path("heavy.cpp").write_text(includes(CXX_HEADERS) + """
        double f(std::map<std::string, std::vector<double>> &table, const char *key) {
          std::sort(table[key].begin(), table[key].end());
          std::cout << std::filesystem::path(key);
          return table[key][0];
        }""")


def compare(name: str, alone: Callable[[], Cost], launched: Callable[[], Cost], runs: int) -> None:
    pairs = [(alone(), launched()) for _ in range(max(runs, 1))]
    print_row(name,
              f"{statistics.median(a.seconds for a, _ in pairs) * 1000:.0f} ms",
              f"{statistics.median(b.seconds / a.seconds for a, b in pairs):.2f}x",
              f"{statistics.median(b.cpu_seconds / a.cpu_seconds for a, b in pairs):.2f}x")


def compile_each(command: list[str], sources: list[str]) -> Cost:
    costs = [cost(*command, "-c", source) for source in sources]
    return Cost(sum(one.seconds for one in costs), sum(one.cpu_seconds for one in costs),
                max(one.peak_mib for one in costs))


def compare_compile(name: str, tool: str, command: list[str], sources: list[str],
                    runs: int) -> None:
    compare(name, partial(compile_each, command, sources),
            partial(compile_each, [tool, "--launch", *command], sources), runs)


def measure_launcher(tool: str, clang: str, runs: int) -> None:
    write_sources()
    print_heading(["Compile without regions", *COLUMNS])
    for compiler in (clang, "gcc"):
        for source, count in (("small.c", runs), ("heavy.cpp", runs // 4)):
            compare_compile(f"{compiler} {source}", tool, [compiler, "-O2"], [source], count)


def write_cxx_project() -> None:
    """A header-only library has the regions, and the sources do not mention them."""
    folder = Path("cxx")
    (folder / "include").mkdir(parents=True)
    (folder / "include/bounds.hpp").write_text((BENCH / "builds/bounds.hpp").read_text())
    for i in range(CXX_FILES):
        (folder / f"user{i}.cpp").write_text(
            f"#define USER user{i}\n" + (BENCH / "builds/user.cpp").read_text())
    write_lists(folder, "CXX", "*.cpp")


def write_c_project() -> None:
    """Each file is one function of a maths library, under a pragma at its top."""
    folder = Path("c")
    folder.mkdir()
    for i in range(C_FILES):
        table = ", ".join(f"{{{(1 / (i + k + 2)).hex()}, {(2.0**-60 / (k + 3)).hex()}}}"
                          for k in range(64))
        (folder / f"function{i}.c").write_text(
            f"#define FUNCTION function{i}\n#define TABLE {table}\n"
            + (BENCH / "builds/function.c").read_text())
    write_lists(folder, "C", "*.c")


def write_lists(folder: Path, language: str, pattern: str) -> None:
    (folder / "CMakeLists.txt").write_text(f"""
        cmake_minimum_required(VERSION 3.20)
        project(bench {language})
        file(GLOB sources {pattern})
        add_library(bench OBJECT ${{sources}})
        target_include_directories(bench PRIVATE include)
        if(FenvOutline_DIR)
          find_package(FenvOutline REQUIRED)
          fenv_outline(bench)
        endif()""")


def compare_project(name: str, tool: str, folder: str, compiler: str, runs: int) -> None:
    package = Path(tool).parent.parent / "lib/cmake/FenvOutline"
    builds = []
    for options in (list[str](), [f"-DFenvOutline_DIR={package}"]):
        tree = f"{folder}-{Path(compiler).name}-{len(options)}"
        run("cmake", "-S", folder, "-B", tree, "-GNinja", "-DCMAKE_BUILD_TYPE=Release",
            f"-DCMAKE_{folder.upper()}_COMPILER={compiler}", *options)
        builds.append(partial(cost, "cmake", "--build", tree, "--clean-first", "-j1"))
    compare(name, builds[0], builds[1], runs)


def measure_regions(tool: str, clang: str, runs: int, extra: list[str]) -> None:
    write_cxx_project()
    write_c_project()
    print_heading(["Build with regions", *COLUMNS])
    for cc, cxx in ((clang, clang.replace("clang", "clang++")), ("gcc", "g++")):
        compare_project(f"{cc}, a C library", tool, "c", cc, runs)
        compare_project(f"{cxx}, users of a header-only library", tool, "cxx", cxx, runs)
        for words in map(shlex.split, extra):
            sources = [word for word in words if word.endswith((".c", ".cpp"))]
            compiler = cc if sources[0].endswith(".c") else cxx
            name = Path(sources[0]).name if len(sources) == 1 else f"{len(sources)} files"
            compare_compile(f"{compiler}, {name}", tool,
                            [compiler, *(word for word in words if word not in sources)], sources,
                            runs)


def write_project(clang: str, files: int) -> Path:
    """Every file has a region."""
    folder = Path(f"project-{files}").resolve()
    folder.mkdir()
    text = includes("math.h stdio.h stdlib.h") + (SAMPLE / "bounds.c").read_text()
    names = [f"file-{i}.c" for i in range(files)]
    for name in names:
        (folder / name).write_text(text)
    entries = [{"directory": str(folder), "file": name,
                "arguments": [clang, "-O2", f"-I{SAMPLE}", "-c", name]} for name in names]
    (folder / "compile_commands.json").write_text(json.dumps(entries))
    return folder


def measure_database(tool: str, clang: str, files: int) -> None:
    print_heading(["-p", "-j1", "-j2", "Speed-up", "Peak memory, -j2"])
    for count in (max(files // 10, 1), files):
        command = [tool, "-p", str(write_project(clang, count)), "--out-dir", "out"]
        one, two = cost(*command, "-j1"), cost(*command, "-j2")
        print_row(f"{count} files", f"{one.seconds:.1f} s", f"{two.seconds:.1f} s",
                  f"{one.seconds / two.seconds:.2f}x", f"{two.peak_mib:.0f} MiB")


def main() -> None:
    parser = option_parser(__doc__)
    parser.add_argument("--runs", type=int, default=60, help="pairs of compiles; 0 skips them")
    parser.add_argument("--builds", type=int, default=5, help="pairs of builds; 0 skips them")
    parser.add_argument("--also", action="append", default=[], metavar="'FLAG... FILE...'",
                        help="more .c or .cpp files with regions; give absolute paths")
    parser.add_argument("--files", type=int, default=1000, help="for -p; 0 skips it")
    options = parser.parse_args()
    tool = os.path.abspath(options.tool)
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        if options.runs:
            measure_launcher(tool, options.clang, options.runs)
            print()
        if options.builds:
            measure_regions(tool, options.clang, options.builds, options.also)
            print()
        if options.files:
            measure_database(tool, options.clang, options.files)


if __name__ == "__main__":
    main()
