#!/usr/bin/env python3
"""Compares the CPU time and peak memory of a rewrite with those of `clang -fsyntax-only`.

The two commands take turns, and each figure is the least of the runs.
"""

import argparse
import shlex
import tempfile
from pathlib import Path

from measure import cost, option_parser, print_heading, print_row

FENV = "#include <fenv.h>\n"
HEAVY_HEADERS = "".join(f"#include <{name}>\n" for name in (
    "algorithm", "chrono", "complex", "filesystem", "functional", "future", "iostream", "map",
    "random", "ranges", "regex", "unordered_map", "valarray", "variant", "vector"))


def steps(number: int, pragma: str = "#pragma STDC FENV_ACCESS ON") -> str:
    """A loop that gains from being freed, then a region."""
    return f"""\
  for (int i = 0; i < n; i++)
    x[i] = x[i] * scale + {number};
  {{
{pragma}
    fesetround(FE_UPWARD);
    scale = scale / x[n - 1];
    fesetround(FE_TONEAREST);
  }}
"""


def function(number: int, body: str) -> str:
    return f"double f{number}(double *x, int n, double scale) {{\n{body}  return scale;\n}}\n"


def generated_inputs() -> list[tuple[str, str, str]]:
    """Each is a title, a file name and the text."""
    plain, strict = function(0, steps(0, pragma="")), function(0, steps(0))
    return [
        ("A tiny file", "tiny.c", FENV + strict),
        ("5,000 regions in one file", "file.c",
         FENV + "".join(function(i, steps(i)) for i in range(5000))),
        ("1,000 regions in one function", "function.c",
         FENV + function(0, "".join(steps(i) for i in range(1000)))),
        ("Heavy C++", "heavy.cpp", HEAVY_HEADERS + FENV + strict),
        ("A tiny file, no region", "tiny-plain.c", FENV + plain),
        ("5,000 functions, no region", "file-plain.c",
         FENV + "".join(function(i, steps(i, pragma="")) for i in range(5000))),
        ("Heavy C++, no region", "heavy-plain.cpp", HEAVY_HEADERS + FENV + plain),
    ]


def compare(title: str, source: Path, args: argparse.Namespace, scratch: Path) -> None:
    flags = [*(["-std=c++20"] if source.suffix == ".cpp" else []), *shlex.split(args.flags)]
    commands = [[args.clang, "-fsyntax-only", str(source), *flags],
                [args.tool, str(source), "-o", str(scratch / "output"), "--", *flags]]
    runs = [[cost(*command) for command in commands] for _ in range(args.runs)]
    clang_ms, tool_ms = (1000 * min(pair[i].cpu_seconds for pair in runs) for i in (0, 1))
    clang_mib, tool_mib = (min(pair[i].peak_mib for pair in runs) for i in (0, 1))
    print_row(title, f"{clang_ms:.0f} ms", f"{tool_ms:.0f} ms", f"{tool_ms / clang_ms:.2f}",
              f"{clang_mib:.0f} MiB", f"{tool_mib:.0f} MiB", f"{tool_mib / clang_mib:.2f}")


def main() -> None:
    parser = option_parser(__doc__)
    parser.add_argument("--runs", type=int, default=7)
    parser.add_argument("--flags", default="", help="compiler flags, as --flags='-Iinclude'")
    parser.add_argument("files", nargs="*", type=Path, help="measured after the generated inputs")
    args = parser.parse_args()

    print_heading(["Input", "Clang's time", "Rewrite", "Ratio", "Clang's memory", "Rewrite",
                   "Ratio"])
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        for title, name, text in generated_inputs():
            (scratch / name).write_text(text)
            compare(title, scratch / name, args, scratch)
        for file in args.files:
            compare(f"`{file.name}`", file, args, scratch)


if __name__ == "__main__":
    main()
