#!/usr/bin/env python3
"""Generates programs, rewrites them in several ways, and compares what each build prints with what
the original prints under Clang at -O0, where everything happens as and when it is written."""

import argparse
import itertools
import os
import platform
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from importlib import import_module
from pathlib import Path

HERE = Path(__file__).resolve().parent
INPUTS = HERE / "Inputs"
sys.dont_write_bytecode = True
sys.path.insert(0, str(INPUTS))

NATIVE = ["-march=native"] if platform.machine() == "x86_64" else []
UNFUSED = ["-ffp-contract=off"]


class Failure(Exception):
    pass


def run(*command):
    words = [str(word) for word in command]
    try:
        done = subprocess.run(words, capture_output=True, text=True, timeout=120)
    except subprocess.TimeoutExpired:
        raise Failure(f"no end to: {shlex.join(words)}") from None
    if done.returncode != 0:
        errors = [line for line in done.stderr.splitlines() if "error" in line.lower()]
        raise Failure(f"exit status {done.returncode} from: {shlex.join(words)}\n"
                      + ("\n".join(errors[:3]) or done.stderr[-1000:]))
    return done


def variants(args):
    """Each is a name, the tool's options, flags for both tool and compiler, and the builds."""
    clang, gcc = [args.clang, "-O2"], [args.gcc, "-O3"]
    return [
        ("default", [], UNFUSED, [clang, gcc]),
        ("forced", ["--force"], UNFUSED, [clang, gcc]),
        ("no-calls", ["--force", "--no-calls"], UNFUSED, [clang, gcc]),
        ("gcc", ["--compiler", args.gcc], UNFUSED + NATIVE, [gcc]),
        # GCC fuses other operations than Clang does, so only Clang is tried with contraction.
        ("clang", ["--compiler", args.clang], ["-ffp-contract=on", *NATIVE], [clang]),
    ]


def output_of(command, source):
    program = source.with_suffix("")
    run(*command, "-w", f"-I{INPUTS}", source, "-o", program, "-lm")
    return run(program).stdout.splitlines()


def rewrite(args, options, source, output, flags):
    return run(args.tool, *options, source, "-o", output, "--", f"-I{INPUTS}", *flags).stderr


def compare(expected, command, source, output, is_clang):
    """LLVM folds an exact difference of constants to +0 even when rounding down. So under Clang a
    line may have a wrong sign, if the same build of the original has it too."""
    pairs = itertools.zip_longest(expected, output_of(command, output), fillvalue="")
    wrong = [(wanted, got) for wanted, got in pairs if wanted != got]
    original = output_of(command, source) if wrong and is_clang else []
    for wanted, got in wrong:
        if got not in original or got.replace("-", "") != wanted.replace("-", ""):
            raise Failure(f"{shlex.join(command)} {output}\n"
                          f"  expected: {wanted}\n  printed:  {got}")


def check(source, args):
    """Returns how often the tool gave each rule id."""
    expected, rules = {}, Counter()
    for name, options, flags, builds in variants(args):
        if (key := tuple(flags)) not in expected:
            expected[key] = output_of([args.clang, "-O0", *flags], source)
        output = source.with_stem(name)
        said = rewrite(args, ["--explain", *options], source, output, flags)
        rules.update(re.findall(r": (?:warning|remark): .*\[([a-z-]+)\]$", said, re.M))
        for build in builds:
            compare(expected[key], build + flags, source, output, is_clang=build[0] == args.clang)
    for name, options, flags, _ in variants(args):
        output, again = source.with_stem(name), source.with_stem(f"{name}-again")
        rewrite(args, options, output, again, flags)
        if again.read_bytes() != output.read_bytes():
            raise Failure(f"a second rewrite changes {output} into {again}")
    return rules


def try_seed(seed, args):
    """Returns None for a failure, whose files are kept."""
    folder = Path(tempfile.mkdtemp(prefix=f"{args.kind}-{seed}-", dir=args.scratch))
    source = folder / "original.c"
    source.write_text(str(import_module(args.kind).Program(seed)))
    try:
        rules = check(source, args)
    except Failure as failure:
        print(f"FAIL: {args.kind}, seed {seed}, kept as {source}\n{failure}\n", flush=True)
        return None
    shutil.rmtree(folder)
    return rules


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kind", choices=["regions", "loops"], help="the generator")
    parser.add_argument("--seed", type=int, default=1, help="the first seed")
    parser.add_argument("--count", type=int, default=100, help="how many seeds to try")
    parser.add_argument("--tool", default=HERE.parent.parent / "build/bin/fenv-outline")
    parser.add_argument("--clang", default="clang-22")
    parser.add_argument("--gcc", default="gcc")
    parser.add_argument("--scratch", type=Path, help="where failing programs are kept")
    parser.add_argument("-j", type=int, default=os.cpu_count(), help="seeds to try at once")
    args = parser.parse_args()
    if args.scratch:
        args.scratch.mkdir(parents=True, exist_ok=True)

    with ThreadPoolExecutor(args.j) as pool:
        outcomes = list(pool.map(lambda seed: try_seed(seed, args),
                                 range(args.seed, args.seed + args.count)))
    for rule, count in sorted(sum(filter(None, outcomes), Counter()).items()):
        print(f"{count:7} [{rule}]")
    failed = outcomes.count(None)
    print(f"{args.count - failed} passed, {failed} failed")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
