#!/usr/bin/env python3
"""Measures what the launcher adds to a compile, and how -p scales. Prints Markdown tables."""

import json
import os
import statistics
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from measure import BENCH, option_parser, print_heading, print_row

SAMPLE = BENCH.parent / "samples/cmake-project"
C_HEADERS = "ctype.h errno.h fenv.h math.h pthread.h signal.h stdio.h stdlib.h string.h unistd.h"
CXX_HEADERS = "algorithm cfenv filesystem functional iostream map random regex thread vector"


@dataclass
class Cost:
    seconds: float
    cpu_seconds: float
    peak_mib: float


def cost(*command: str | Path) -> Cost:
    words = [str(word) for word in command]
    start = time.perf_counter()
    quiet = [(os.POSIX_SPAWN_OPEN, 2, "errors", os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o666)]
    _, status, usage = os.wait4(os.posix_spawnp(words[0], words, os.environ, file_actions=quiet), 0)
    if status != 0:
        sys.exit(f"{' '.join(words)} failed:\n{Path('errors').read_text()}")
    return Cost(time.perf_counter() - start, usage.ru_utime + usage.ru_stime,
                usage.ru_maxrss / 1024)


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


def measure_launcher(tool: str, clang: str, runs: int) -> None:
    write_sources()
    print_heading(["Compile without regions", "Alone", "Launched, time", "Launched, CPU time"])
    for compiler in (clang, "gcc"):
        for source, count in (("small.c", runs), ("heavy.cpp", max(runs // 4, 1))):
            command = [compiler, "-O2", "-c", source]
            pairs = [(cost(*command), cost(tool, "--launch", *command)) for _ in range(count)]
            print_row(f"{compiler} {source}",
                      f"{statistics.median(a.seconds for a, _ in pairs) * 1000:.0f} ms",
                      f"{statistics.median(b.seconds / a.seconds for a, b in pairs):.3f}x",
                      f"{statistics.median(b.cpu_seconds / a.cpu_seconds for a, b in pairs):.3f}x")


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
    parser.add_argument("--files", type=int, default=1000, help="for -p; 0 skips it")
    options = parser.parse_args()
    tool = os.path.abspath(options.tool)
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        if options.runs:
            measure_launcher(tool, options.clang, options.runs)
            print()
        if options.files:
            measure_database(tool, options.clang, options.files)


if __name__ == "__main__":
    main()
