#!/usr/bin/env python3
"""Generates C and C++ programs, rewrites them in several ways, and compares the bits, flags, modes
and side effects of each build with those of the unoptimised original."""

import argparse
import itertools
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from random import Random

sys.dont_write_bytecode = True

from generators import DIALECTS, FEATURES, GENERATORS, X86_ONLY, generate  # noqa: E402
from isolate import Search  # noqa: E402
from program import INPUTS, Program, without_pragmas  # noqa: E402
from trial import CHECKS, WAYS, Compiler, Setup  # noqa: E402

LEVELS = {"O2": ("-O2",), "O3": ("-O3",), "v3": ("-O3", "-march=x86-64-v3"),
          "lto": ("-O2", "-flto")}
OPTIONS = [(), ("--force",), ("--no-calls",)]
FAMILIES = ["clang", "gcc"]


def list_of(choices):
    def parse(text):
        names = [name for name in text.split(",") if name]
        for name in names:
            if name not in choices:
                raise argparse.ArgumentTypeError(f"{name} is not one of {', '.join(choices)}")
        return names
    return parse


def parse_arguments():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter,
        epilog="features:\n" + "\n".join(f"  {name:19}{text}" for name, text in FEATURES.items()))

    def add_list(name, choices, text, default=None):
        parser.add_argument(name, type=list_of(choices), metavar="LIST", help=text,
                            default=list(choices) if default is None else default)
    parser.add_argument("generators", nargs="?", type=list_of(GENERATORS), default=list(GENERATORS),
                        help=f"some of {','.join(GENERATORS)} (default: all)")
    parser.add_argument("--seed", type=int, default=1, help="the first seed")
    parser.add_argument("--count", type=int, default=1, help="how many seeds for each generator")
    parser.add_argument("--minutes", type=float, help="instead, start new seeds for this long")
    parser.add_argument("--size", type=int, help="how many cases a program has")
    parser.add_argument("--case", type=int, help="generate only the case with this number")
    add_list("--features", FEATURES, "use only these; '' gives plain arithmetic")
    add_list("--without", FEATURES, "do not use these features", [])
    add_list("--dialects", dict.fromkeys(DIALECTS), f"some of {','.join(dict.fromkeys(DIALECTS))}",
             DIALECTS)
    add_list("--ways", WAYS + ["oracle"], f"some of {','.join(WAYS)}; or oracle, which tests the "
             "generators and not the tool", WAYS)
    add_list("--compilers", FAMILIES, "clang, gcc or both")
    add_list("--levels", LEVELS, f"each build draws one of {','.join(LEVELS)}", [])
    add_list("--checks", CHECKS, f"some of {','.join(CHECKS)}")
    parser.add_argument("--strict", choices=["pragmas", "used", "all", "flags"], default="pragmas",
                        help="delete FENV_ACCESS from the programs, and give the tool this option; "
                        "or, for flags, give Clang -ffp-model=strict")
    parser.add_argument("--require", action="store_true",
                        help="fail unless the tool outlines, fences, vectorises and lowers")
    parser.add_argument("--tool", default=Path(__file__).resolve().parents[2]
                        / "build/bin/fenv-outline")
    parser.add_argument("--clang", default="clang-22")
    parser.add_argument("--gcc", default="gcc", help="its g++ must stand beside it")
    parser.add_argument("--scratch", type=Path, help="where reproducers are kept")
    parser.add_argument("-j", type=int, default=1, help="how many programs to try at once")
    args = parser.parse_args()
    if args.strict == "flags":
        args.compilers = ["clang"]
    args.lasting = []  # The options that a command must repeat to get the same case again.
    for name in ("features", "without", "dialects", "levels", "size", "strict", "tool", "clang",
                 "gcc"):
        if (value := getattr(args, name)) != parser.get_default(name):
            args.lasting += [f"--{name}", ",".join(value) if type(value) is list else str(value)]
    return args


def executable(name):
    path = shutil.which(name)
    if not path:
        sys.exit(f"run.py: cannot find {name}")
    return os.path.abspath(path)


def runs_v3(clang):
    native = subprocess.run([clang, "-march=native", "-E", "-dM", "-xc", os.devnull],
                            capture_output=True, text=True).stdout
    return "__AVX2__" in native and "__FMA__" in native


class Run:
    def __init__(self, args):
        self.args = args
        if args.scratch:
            args.scratch.mkdir(parents=True, exist_ok=True)
        self.folder = Path(tempfile.mkdtemp(prefix="differential-", dir=args.scratch)).resolve()
        self.tool = executable(args.tool)
        self.compilers = {family: self.compiler(family) for family in FAMILIES}
        v3 = runs_v3(args.clang)
        self.levels = args.levels or [level for level in LEVELS if level != "v3" or v3]
        self.features = set(args.features) - set(args.without) - (set() if v3 else X86_ONLY)
        self.generators = [name for name in args.generators if self.dialects(name)
                           and set(GENERATORS[name].flags) & set(args.compilers)
                           and (v3 or not GENERATORS[name].needs_v3)]
        if not self.generators:
            sys.exit("run.py: none of the generators suits these options and this processor")
        self.lock = threading.Lock()
        self.rules, self.faults, self.totals = Counter(), Counter(), Counter()

    def compiler(self, family):
        command, driver = executable(getattr(self.args, family)), self.folder / f"{family}-driver.o"
        subprocess.run([command, "-O1", "-c", INPUTS / "driver.c", "-o", driver], check=True)
        return Compiler(family, command, str(driver))

    def dialects(self, generator):
        return [name for name in self.args.dialects if name in GENERATORS[generator].dialects]

    def jobs(self):
        args, start = self.args, time.monotonic()
        for seed in itertools.count(args.seed):
            for generator in self.generators:
                if (time.monotonic() - start > 60 * args.minutes if args.minutes
                        else seed >= args.seed + args.count):
                    return
                yield generator, seed

    def program(self, generator, seed):
        args, kind, dialects = self.args, GENERATORS[generator], self.dialects(generator)
        dialect = dialects[(seed + list(GENERATORS).index(generator)) % len(dialects)]
        numbers = range(args.size or kind.size) if args.case is None else [args.case]
        cases = [generate(generator, seed, dialect, self.features, number) for number in numbers]
        flags = {family: [*own, *["-ffp-model=strict"] * (args.strict == "flags")]
                 for family, own in kind.flags.items()}
        return Program(dialect, [without_pragmas(case, args.strict) for case in cases], flags)

    def setups(self, generator, seed):
        """A seed's choices for one way and compiler do not depend on which others are run."""
        for way, family in itertools.product(self.args.ways, self.args.compilers):
            if (way, family) == ("oracle", "clang") or family not in GENERATORS[generator].flags:
                continue
            if way == "in-place" and not GENERATORS[generator].in_place:
                continue
            turn = seed + (WAYS + ["oracle"]).index(way) + FAMILIES.index(family)
            random = Random(f"{generator} {seed} {way} {family}")
            portable = random.random() < .7 and len(GENERATORS[generator].flags) > 1
            portable &= self.args.strict != "flags"
            scope = [f"--strict={self.args.strict}"] * (self.args.strict in ("used", "all"))
            level = LEVELS[random.choice(self.levels)]
            runtime = ["--runtime=fenv-runtime.h"] * (way != "launch" and random.random() < .5)
            yield Setup(self.tool, self.compilers["clang"], self.compilers[family], way,
                        (*OPTIONS[turn % len(OPTIONS)], *scope, *runtime),
                        way != "launch" and not portable, level, tuple(self.args.checks))

    def work(self, jobs):
        while True:
            with self.lock:
                job = next(jobs, None)
            if not job:
                return
            self.try_program(*job)

    def try_program(self, generator, seed):
        program, search = self.program(generator, seed), Search(self.folder / f"{generator}-{seed}")
        kept = set()
        for setup in self.setups(generator, seed):
            for finding in search.findings(setup, program):
                kept.add(finding.trial.folder)
                self.report(generator, seed, finding)
        for folder in set(search.folder.glob("*")) - kept:
            shutil.rmtree(folder)
        with self.lock:
            self.rules += search.rules
            self.totals.update(programs=1, cases=len(program.cases), failed=int(bool(kept)))

    def report(self, generator, seed, finding):
        trial, fault, names = finding.trial, finding.fault, [case.name for case in finding.cases]
        script = trial.folder / "commands.sh"
        script.write_text("\n".join([f"cd {shlex.quote(str(trial.folder))}", *trial.commands, ""]))
        features = sorted(set().union(*(case.used for case in finding.cases)))
        again = [sys.argv[0], generator, *self.args.lasting, "--seed", str(seed), "--ways",
                 finding.setup.way, "--compilers", finding.setup.compiler.family]
        again += ["--case", names[0].removeprefix("case")] * (len(names) == 1)
        lines = [f"FAIL [{fault.kind}] {generator} seed {seed} {' '.join(names)} "
                 f"({trial.program.dialect}; {' '.join(features) or 'plain'}): {finding.setup}",
                 f"  {fault.detail}",
                 *[f"  also suspect: {' '.join(finding.others)}"] * bool(finding.others),
                 f"  reproducer and its commands: {script}", f"  again: {shlex.join(again)}"]
        with self.lock:
            self.faults[fault.kind] += 1
            print("\n".join(lines), flush=True)

    def summarise(self):
        """Returns the exit status."""
        for rule, count in sorted(self.rules.items()):
            print(f"{count:7} [{rule}]")
        wanted = {"pragmas": [rule for name in self.generators for rule in GENERATORS[name].rules],
                  "used": ["made-strict", "outlined"], "all": ["whole-function"],
                  "flags": ["loop-widened"]}[self.args.strict]
        missing = [rule for rule in wanted if self.args.require and not self.rules[rule]]
        if missing:
            print(f"FAIL: the tool never reported {', '.join(missing)}")
        kinds = ", ".join(f"{count} {kind}" for kind, count in sorted(self.faults.items()))
        print("{programs} programs of {cases} cases, {failed} failed".format_map(self.totals)
              + (f": {kinds}" if kinds else ""))
        if not self.faults:
            shutil.rmtree(self.folder)
        return 1 if self.faults or missing else 0


def main():
    run = Run(parse_arguments())
    jobs = run.jobs()
    with ThreadPoolExecutor(run.args.j) as pool:
        try:
            for worker in [pool.submit(run.work, jobs) for _ in range(run.args.j)]:
                worker.result()
        finally:  # After an interrupt, start no more programs.
            with run.lock:
                jobs.close()
    return run.summarise()


if __name__ == "__main__":
    sys.exit(main())
