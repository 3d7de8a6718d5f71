"""What the benchmarks share: options, commands, timing and tables."""

import argparse
import os
import shlex
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import median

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


@dataclass
class Cost:
    seconds: float
    cpu_seconds: float
    peak_mib: float


def cost(*command: str | Path) -> Cost:
    words = [str(word) for word in command]
    with tempfile.TemporaryFile("w+") as log:
        quiet = [(os.POSIX_SPAWN_DUP2, log.fileno(), stream) for stream in (1, 2)]
        start = time.perf_counter()
        child = os.posix_spawnp(words[0], words, os.environ, file_actions=quiet)
        _, status, usage = os.wait4(child, 0)
        seconds = time.perf_counter() - start
        if status != 0:
            log.seek(0)
            sys.exit(f"{shlex.join(words)} failed:\n{log.read()}")
    return Cost(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


class Driver:
    """Runs builds of one kernel, each a shared library, by turns in one process."""

    def __init__(self, compiler: str, folder: Path):
        self.folder = folder
        run(compiler, "-O2", BENCH / "driver.c", "-o", folder / "driver", "-lm", "-ldl")

    def hashes(self, libraries: Sequence[Path]) -> list[str]:
        return run(self.folder / "driver", "0", *libraries).split()

    def speeds(self, libraries: Sequence[Path], rounds: int) -> list[float]:
        """As multiples of the first library's, each the median of the rounds' ratios."""
        _, *lines = run(self.folder / "driver", str(rounds), *libraries).splitlines()
        times = [[float(word) for word in line.split()] for line in lines]
        return [median(row[0] / row[i] for row in times) for i in range(len(libraries))]


def print_row(*cells: str) -> None:
    print("|", " | ".join(cells), "|", flush=True)


def print_heading(cells: Sequence[str]) -> None:
    """Starts a Markdown table whose first column holds names and whose others hold figures."""
    print_row(*cells)
    print("|---" + "|--:" * (len(cells) - 1) + "|")
