"""One trial: rewrite a program in one way, build it with one compiler, and judge the result."""

import json
import os
import re
import shlex
import subprocess
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from itertools import zip_longest

from program import INPUTS, case_at

WAYS = ["output", "launch", "in-place"]
CHECKS = ["results", "warnings", "again", "complete"]
WARNINGS = ["-Wall", "-Wextra", "-pedantic", "-Wcast-qual", "-Wshadow", "-Wconversion", "-Wundef",
            "-Wunused-macros"]
RULE = re.compile(r"\[[a-z][a-z-]*\]$")  # This ends a diagnostic of the tool's own.
GIVEN_UP = re.compile(r"\[unsupported\]$|would not compile")
METHOD = re.compile("corrected|merged|moved out|dropped|cleared")  # Of removing switches.
PRINTED_BLOCK = re.compile(r"\(\{\n(?: .*\n)*\}\)")  # Clang prints a typeof's on several lines.
FOLDED_ZERO = re.compile(r"^[^:]*: expected \S+=-?0x0p\+0, printed \S+=-?0x0p\+0")
DIAGNOSTIC = re.compile(r"^([^\s:]+):(\d+):(?:\d+:)? (warning|error): (.*)$", re.M)


def kind_of_warning(text):
    """Clang has two names for a function that nothing calls, by whether a template resolves it."""
    kind = (re.findall(r"\[-W[^\]]*\]$", text) or [""])[0]
    return kind.replace("unneeded-internal-declaration", "unused-function")


@dataclass(frozen=True)
class Compiler:
    family: str  # clang or gcc.
    c: str
    driver: str  # Inputs/driver.c, compiled.

    def command(self, program):
        if not program.cxx:
            return self.c
        return re.sub(r"(clang|gcc)(?!.*(clang|gcc))",
                      lambda name: {"clang": "clang++", "gcc": "g++"}[name[1]], self.c)


@dataclass(frozen=True)
class Setup:
    tool: str
    oracle: Compiler
    compiler: Compiler
    way: str
    options: tuple  # The tool's.
    names_compiler: bool  # With --compiler. Otherwise the output must suit both.
    level: tuple  # The compiler's.
    checks: tuple

    def __str__(self):
        return " ".join([self.way, *self.options, *["--compiler"] * self.names_compiler,
                         self.compiler.family, *self.level])


@dataclass
class Fault(Exception):
    kind: str  # One of CHECKS; or rewrite, build or generator, after which nothing is checked.
    detail: str
    suspects: list = field(default_factory=list)  # Names of cases.


class Trial:
    def __init__(self, setup, program, folder, expected):
        """`expected` keeps what reference builds print, for other trials of the same cases."""
        self.setup, self.program, self.folder, self.expected = setup, program, folder, expected
        self.commands = []
        self.rules = Counter()
        self.unoptimised = set()  # Names of cases.
        self.compiler = setup.compiler.command(program)
        # In place, the tool may not edit a system header, so there it is an ordinary one.
        self.flags = [*program.flags, *setup.level, "-ffp-contract=off",
                      *program.compiler_flags[setup.compiler.family], "-iquote", ".",
                      "-I" if setup.way == "in-place" else "-isystem", "system"]
        if setup.compiler.family == "gcc" and (setup.names_compiler or setup.way == "launch"):
            self.flags += program.gcc_flags
        if setup.compiler.family == "clang":
            self.flags += program.clang_flags
        self.flags += ["-pedantic"] * ("warnings" in setup.checks)  # The tool must know of it.
        self.tool = [setup.tool, *setup.options]
        self.tool += ["--compiler", self.compiler] * setup.names_compiler
        self.configuration = ["-DOTHER"] * (setup.way == "in-place")

    def run(self, kind, *command, output=None):
        """A command that fails is a fault of the given kind."""
        self.commands.append(shlex.join(command) + (f" >{output}" if output else ""))
        try:
            done = subprocess.run(command, cwd=self.folder, capture_output=True, text=True,
                                  errors="replace", timeout=300, env={**os.environ, "LC_ALL": "C"})
        except subprocess.TimeoutExpired:
            raise Fault(kind, f"no end to {command[0]}") from None
        if done.returncode:
            errors = [found for found in self.diagnostics(done) if found[0] == "error"]
            text = errors[0][2] if errors else done.stderr.strip()[-400:]
            raise Fault(kind, f"exit status {done.returncode}: {text}",
                        [case for _, case, _ in errors if case])
        return done

    def diagnostics(self, done):
        """The severity, case and text of each, from the compiler or from the tool's report."""
        found = DIAGNOSTIC.findall(PRINTED_BLOCK.sub("({...})", done.stderr))
        if done.stdout.startswith("{"):
            found += [(d["path"] or "", d["line"], d["severity"], f"{d['message']} [{d['rule']}]")
                      for d in json.loads(done.stdout)["diagnostics"]]
        return [(severity, case_at(self.folder / path, int(line or 0)), f"{path}:{line}: {text}")
                for path, line, severity, text in found]

    def faults(self):
        try:
            return list(self.stages())
        except Fault as fault:
            if self.setup.way == "in-place" and "cannot fence it in this macro" in fault.detail:
                self.rules["refused: constants in a macro would be folded"] += 1
                return []
            return [fault]

    def stages(self):
        setup = self.setup
        main, *others = self.program.write_original(self.folder)
        launcher, source = [], main
        if setup.way == "launch":
            launcher = [*self.tool, "--launch"]
        else:
            source, done = self.rewrite(main)
            yield from self.given_up(done)
            if "again" in setup.checks:
                yield from self.rewrite_again(source)
        if not launcher and not {"results", "warnings", "build"} & set(setup.checks):
            return
        built = self.run("build", *launcher, *self.compile_command(), source, *others,
                         *self.link_flags(), "-o", "rewritten")
        yield from self.given_up(built)
        if "results" in setup.checks:
            printed = self.run("results", "./rewritten", output="printed.txt").stdout
            printed = self.without_dropped_results(self.without_folded_zeros(printed))
            yield from compare(self.reference(), printed)
        if "warnings" in setup.checks:
            yield from self.new_warnings(built)

    def compile_command(self):
        place = ["-ftrack-macro-expansion=0"] * (self.setup.compiler.family == "gcc")
        warnings = [*WARNINGS, *place] if "warnings" in self.setup.checks else ["-w"]
        return [self.compiler, *self.flags, *self.configuration, *warnings]

    def link_flags(self):
        uses_lld = self.setup.compiler.family == "clang" and "-flto" in self.setup.level
        return [self.setup.compiler.driver, "-lm", *["-fuse-ld=lld"] * uses_lld]

    def rewrite(self, main):
        self.original()
        source = main if self.setup.way == "in-place" else f"rewritten{self.program.suffix}"
        destination = ["-i"] if source == main else ["-o", source]
        done = self.run("rewrite", *self.tool, "--explain", "--format=json", main, *destination,
                        "--", *self.flags)
        said = json.loads(done.stdout)["diagnostics"]
        self.rules.update(d["rule"] for d in said)
        self.unoptimised = {case_at(self.folder / "original" / main, d["line"]) for d in said
                            if d["rule"] == "unoptimised" and d["path"] == main}
        self.rules.update("fenced" for d in said if re.search(r"; [1-9]\d* fence", d["message"]))
        self.rules.update(METHOD.search(d["message"])[0] for d in said
                          if d["rule"] == "switches-removed")
        return source, done

    def given_up(self, done):
        """When its own output does not compile, the tool goes back to a safer one, and says so."""
        found = [(case, text) for _, case, text in self.diagnostics(done)
                 if GIVEN_UP.search(text)]
        if found and "complete" in self.setup.checks:
            yield Fault("complete", found[0][1], [case for case, _ in found if case])

    def rewrite_again(self, source):
        """In the same way, as -i leaves some code that -o would rewrite."""
        again = f"again{self.program.suffix}"
        headers = {path: path.read_bytes() for path in self.folder.rglob("*.h")}
        try:
            if self.setup.way == "in-place":
                self.run("again", "cp", source, again)
                self.run("again", *self.tool, "-i", again, "--", *self.flags)
            else:
                self.run("again", *self.tool, source, "-o", again, "--", *self.flags)
        except Fault as fault:
            yield fault
            return
        if (self.folder / source).read_bytes() != (self.folder / again).read_bytes():
            yield Fault("again", f"{source} and {again} differ")
        elif changed := [path.name for path, text in headers.items() if path.read_bytes() != text]:
            yield Fault("again", f"a second rewrite changes {changed[0]}")

    def reference(self):
        """What the program must print. Unoptimised and strict throughout, Clang does everything as
        and when it is written."""
        key = (*(case.name for case in self.program.cases), *self.configuration)
        if key not in self.expected:
            self.expected[key] = self.run_reference(self.setup.oracle, "-ffp-model=strict")
        return self.expected[key]

    def run_reference(self, compiler, *flags):
        source = self.program.write_reference(self.folder)
        self.run("generator", compiler.command(self.program), *self.program.flags, "-O0", "-w",
                 "-fno-builtin", *flags, *self.configuration, f"-I{INPUTS}", source,
                 compiler.driver, "-lm", "-o", "reference")
        done = self.run("generator", "./reference", output="expected.txt")
        died = re.findall(r"^(case\d+) died", done.stdout, re.M)
        if died:
            raise Fault("generator", f"the reference dies: {done.stderr[:400]}", died)
        return done.stdout

    def original(self):
        """A trial in a folder of its own, and the units of the program as it was written there."""
        original = Trial(self.setup, self.program, self.folder / "original", self.expected)
        return original, self.program.write_original(original.folder)

    def without_folded_zeros(self, printed):
        """Compilers make the difference of equal constants +0 in every mode; see docs/limits.md. A
        case is excused, and counted, if that is its first fault and the original prints the same.
        GCC's original has other faults too, so there the tool must have warned of the function."""
        wanted, got = by_case(self.reference()), by_case(printed)
        suspects = [name for name in wanted if wanted[name] != got[name]
                    and FOLDED_ZERO.search(difference(wanted[name], got[name]))
                    and (self.setup.compiler.family == "clang" or name in self.unoptimised)]
        if not suspects:
            return printed
        why = "GCC folds a zero, as the tool warns"
        if self.setup.compiler.family == "clang":
            why = "LLVM folds a zero, also in the original"
            original, units = self.original()
            original.run("generator", *self.compile_command(), *units, *self.link_flags())
            unchanged = by_case(original.run("generator", "./a.out").stdout)
            suspects = [name for name in suspects if all(
                line in (right, old)
                for line, right, old in zip_longest(got[name], wanted[name], unchanged[name]))]
        for name in suspects:
            got[name] = wanted[name]
            self.rules[f"excused: {why}"] += 1
        return text_of(got)

    def without_dropped_results(self, printed):
        """GCC drops an unused operation even at -O0, which is all that -i can do for the body of a
        macro. Such a case is excused, and counted, if the tool has warned of its function."""
        wanted, got = by_case(self.reference()), by_case(printed)
        if self.setup.way == "in-place" and self.setup.compiler.family == "gcc":
            for case in self.program.cases:
                if (case.name in self.unoptimised and {"unused", "macros"} <= case.used
                        and got[case.name] != wanted[case.name]):
                    got[case.name] = wanted[case.name]
                    self.rules["excused: GCC drops a result in a macro, as the tool warns"] += 1
        return text_of(got)

    def warnings(self, done):
        """Maps each case and kind of warning to an example."""
        return {(case, kind_of_warning(text)): text
                for severity, case, text in self.diagnostics(done)
                if severity == "warning" and not RULE.search(text)}

    def new_warnings(self, built):
        new = self.warnings(built)
        original, units = self.original()
        # Parsing finds most of the original's warnings, and costs far less than compiling.
        for stage in (["-fsyntax-only"], self.link_flags()):
            if new:
                done = original.run("generator", *self.compile_command(), *units, *stage)
                old = original.warnings(done)
                if len(self.program.cases) == 1:
                    old = {(case, kind) for case, _ in new for _, kind in old}
                new = {key: text for key, text in new.items() if key not in old}
        if new:
            yield Fault("warnings", next(iter(new.values())), [case for case, _ in new if case])


class OracleTrial(Trial):
    """Tests the generators, not the tool: the reference must print the same under GCC, which
    evaluates operands in another order, and must give the sanitizers nothing to report."""

    def stages(self):
        self.configuration = ["-DOTHER"] * (len(self.program.cases[0].lines) % 2)
        units = self.program.write_original(self.folder)
        for compiler, flags in ((self.setup.oracle, []),
                                (self.setup.compiler, self.program.gcc_flags)):
            self.run("generator", compiler.command(self.program), *self.program.flags, *flags,
                     "-Werror=implicit-function-declaration", *self.configuration, "-isystem",
                     "system", "-fsyntax-only", *units)
        second = self.run_reference(self.setup.compiler, "-frounding-math", "-fsignaling-nans",
                                    "-ffp-contract=off", "-fno-sanitize-recover=all",
                                    "-fsanitize=address,undefined,float-cast-overflow")
        yield from compare(self.reference(), second)


def compare(expected, printed):
    if expected == printed:
        return
    wanted, got = by_case(expected), by_case(printed)
    wrong = [name for name in wanted if wanted[name] != got[name]]
    yield Fault("results", difference(wanted[wrong[0]], got[wrong[0]]) if wrong else "stray output",
                wrong)


def by_case(output):
    lines = defaultdict(list)
    for line in output.splitlines():
        lines[line.partition(" ")[0]].append(line)
    return lines


def text_of(cases):
    return "".join(f"{line}\n" for lines in cases.values() for line in lines)


def difference(expected, printed):
    """The first call that differs, and the first few items of its trace that do."""
    if printed and " died: " in printed[-1]:
        return printed[-1]
    wanted, got = next(pair for pair in zip_longest(expected, printed, fillvalue="")
                       if pair[0] != pair[1])
    items = zip_longest(*(line.partition(":")[2].split() for line in (wanted, got)))
    wrong = [f"expected {a}, printed {b}" for a, b in items if a != b]
    return f"{wanted.partition(':')[0]}: {'; '.join(wrong[:2])}"
