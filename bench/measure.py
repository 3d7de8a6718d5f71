"""What the benchmarks of kernels and of the tool's cost share: options, commands and tables."""

import argparse
import shlex
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

BENCH = Path(__file__).resolve().parent


def option_parser(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--tool", default=str(BENCH.parent / "build/bin/fenv-outline"))
    parser.add_argument("--clang", default="clang-22", help="of the tool's libclang version")
    return parser


def run(*command: str | Path) -> str:
    """Returns what the command prints, and ends the benchmark if it fails."""
    words = [str(word) for word in command]
    try:
        done = subprocess.run(words, capture_output=True, text=True)
    except OSError as error:
        sys.exit(f"cannot run {words[0]}: {error.strerror}")
    if done.returncode != 0:
        sys.exit(f"{shlex.join(words)} failed:\n{done.stderr}")
    return done.stdout


def print_row(*cells: str) -> None:
    print("|", " | ".join(cells), "|", flush=True)


def print_heading(cells: Sequence[str]) -> None:
    """Starts a Markdown table whose first column holds names and whose others hold figures."""
    print_row(*cells)
    print("|---" + "|--:" * (len(cells) - 1) + "|")
