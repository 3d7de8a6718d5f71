"""Rewrites a test program and checks everything that a rewrite promises about it.

usage: check.py --scratch DIR [OPTION]... FILE [-- COMPILER-FLAG...]

Options that are not listed go to fenv-outline. docs/testing.md has the details.
"""

import argparse
import re
import shlex
import subprocess
import sys
from collections import Counter
from pathlib import Path

DRIVERS = {"clang": "clang++", "gcc": "g++"}
DIRECTIVE = re.compile(rb"(//|/\*) *(RUN|TEXT|SAYS|OUT|IR)(-[A-Z]+(-\d+)?)?:.*")
FREED_PRODUCT = re.compile(r"^.*fmul.*4\.096250e\+03.*$", re.M)
ARITHMETIC = "(fadd|fsub|fmul|fdiv|fmuladd)"


def fail(message):
    sys.exit(f"check.py: {message}")


def run(*command, stdin=b""):
    words = [str(word) for word in command]
    done = subprocess.run(words, input=stdin, capture_output=True, timeout=120)
    if done.returncode != 0:
        said = (done.stdout[-2000:] + done.stderr).decode(errors="replace")
        fail(f"exit status {done.returncode} from: {shlex.join(words)}\n{said}")
    return done


def warning_kinds(said):
    return set(re.findall(rb"warning: .*\[(-W[^\]]+)\]", said))


def relaxed_operations(ir):
    """Counts the arithmetic that the optimiser may move, merge or drop."""
    return Counter(re.findall(rf"= (?:call .*@llvm\.)?{ARITHMETIC}[ .]", ir)
                   + re.findall(rf"constrained\.{ARITHMETIC}\..*fpexcept\.ignore", ir))


class Test:
    def __init__(self, args, options, flags):
        self.args = args
        self.source = args.file
        self.text = self.source.read_bytes()
        self.is_cxx = self.source.suffix == ".cpp"
        self.options = options if args.no_force else ["--force", *options]
        self.flags = ["-std=gnu++20" if self.is_cxx else "-std=gnu17", "-ffp-contract=off",
                      "-iquote", self.source.parent, *flags]
        self.output = args.scratch / self.source.name
        self.program = args.scratch / "program"

    def driver(self, compiler):
        return DRIVERS[compiler] if self.is_cxx else compiler

    def has(self, prefix):
        return re.search(rf"(//|/\*) *{prefix}(-[A-Z]+(-\d+)?)?:".encode(), self.text)

    def match(self, prefix, text, *options):
        """Runs FileCheck on the text, from which the test's own directives are left out."""
        if self.has(prefix):
            run("FileCheck", self.source, f"--check-prefix={prefix}", "--allow-empty", *options,
                stdin=DIRECTIVE.sub(b"", text))

    def rewrite(self, source, output, *options):
        return run("fenv-outline", *self.options, *options, source, "-o", output, "--",
                   *self.flags).stderr

    def check_rewrite(self):
        said = self.rewrite(self.source, self.output, "--explain")
        if (b" warning: " in said) != self.args.warns:
            fail(f"expected {'a' if self.args.warns else 'no'} warning from the rewrite:\n"
                 + said.decode(errors="replace"))
        self.fenced_in_line = b"[fenced-in-line]" in said
        self.match("SAYS", said)
        self.match("TEXT", self.output.read_bytes())

    def check_second_rewrite(self):
        again = self.output.with_stem("again")
        self.rewrite(self.output, again)
        run("diff", "-u", self.output, again)

    def check_ir(self):
        before, after = (run(self.driver("clang"), *self.flags, "-w", "-S", "-emit-llvm", source,
                             "-o", "-").stdout.decode(errors="replace")
                         for source in (self.source, self.output))
        lost = relaxed_operations(after) - relaxed_operations(before)
        if lost and not self.fenced_in_line:
            fail(f"arithmetic that was strict no longer is: {dict(lost)}")
        products = FREED_PRODUCT.findall(after)
        if b"FREED()" in DIRECTIVE.sub(b"", self.text) and not products:
            fail("FREED() left no trace in the IR")
        if any("constrained" in line for line in products):
            fail("a function marked FREED() is still strict")
        self.match("IR", after.encode())

    def check_build(self, compiler, level):
        build = [self.driver(compiler), "-Wall", "-Wextra", *self.flags, level]
        said = run(*build, self.output, "-o", self.program, "-lm", "-pthread").stderr
        if warning_kinds(said):
            before = run(*build, "-S", self.source, "-o", "-").stderr
            if warning_kinds(said) - warning_kinds(before) or b"unknown-pragmas" in said:
                fail(f"{compiler} {level} warns about the output:\n{said.decode(errors='replace')}")
        print(f"running the build by {compiler} {level}", flush=True)
        self.match("OUT", run(self.program).stdout, "--match-full-lines")


def main():
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("--scratch", type=Path, required=True)
    parser.add_argument("--no-force", action="store_true", help="leave the cost rule on")
    parser.add_argument("--warns", action="store_true", help="the rewrite must give a warning")
    parser.add_argument("--only", choices=DRIVERS, help="build with this compiler alone")
    parser.add_argument("--also-unoptimised", action="store_true", help="build at -O0 too")
    parser.add_argument("file", type=Path)
    words = sys.argv[1:]
    split = words.index("--") if "--" in words else len(words)
    args, options = parser.parse_known_args(words[:split])
    args.scratch.mkdir(parents=True, exist_ok=True)

    test = Test(args, options, words[split + 1:])
    if not test.has("OUT") and b"EXPECT(" not in test.text:
        fail("the program checks nothing: give it OUT lines or EXPECT calls")
    test.check_rewrite()
    for compiler in [args.only] if args.only else DRIVERS:
        for level in ["-O0"] * args.also_unoptimised + ["-O2"]:
            test.check_build(compiler, level)
    if args.only != "gcc":
        test.check_ir()
    test.check_second_rewrite()


if __name__ == "__main__":
    main()
