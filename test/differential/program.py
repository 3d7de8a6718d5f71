"""Puts cases together as the files of a program."""

import re
import shutil
from dataclasses import dataclass, replace
from pathlib import Path

from generators.case import variant

INPUTS = Path(__file__).resolve().parent / "Inputs"
ACCESS = re.compile(r'#\s*pragma STDC FENV_ACCESS \w+|_Pragma\("STDC FENV_ACCESS \w+"\)')
MARK = re.compile(r"/\* (case\d+):")


def without_pragmas(case, strict):
    """The case as --strict must serve it. `used` cannot know what another file's caller does."""
    if strict in ("all", "flags") or strict == "used" and "STRICT_THROUGHOUT" not in case.traits:
        case.lines[:], case.support[:] = ([ACCESS.sub("", line) for line in lines]
                                          for lines in (case.lines, case.support))
    elif strict == "used":  # OFF would keep the option from all the cases that follow.
        case.lines[:] = [line.replace("ACCESS OFF", "ACCESS DEFAULT") for line in case.lines]
    return case


@dataclass
class Program:
    dialect: str
    cases: list
    compiler_flags: dict  # For each compiler that can build it.

    @property
    def cxx(self):
        return "++" in self.dialect

    @property
    def suffix(self):
        return ".cpp" if self.cxx else ".c"

    @property
    def flags(self):
        return [f"-std={self.dialect}", *["-D_GNU_SOURCE"] * (self.dialect == "gnu17")]

    @property
    def gcc_flags(self):
        return sorted({flag for case in self.cases for flag in case.gcc_flags})

    @property
    def clang_flags(self):
        return sorted({flag for case in self.cases for flag in case.clang_flags})

    def only(self, cases):
        return replace(self, cases=list(cases))

    def support(self, home):
        return [line for case in self.cases if case.home == home and case.support
                for line in [heading(case), *case.support]]

    def text(self, includes):
        lines = ['#include "harness.h"']
        lines += [*dict.fromkeys(line for case in self.cases for line in case.shared), *includes]
        for case in self.cases:
            lines += ["", heading(case), "", *case.support * (case.home == "main"), *case.lines]
        lines += ["", "const struct test tests[] = {"]
        lines += [f'  {{"{case.name}", {case.name}, {" | ".join(sorted(case.traits)) or 0}}},'
                  for case in self.cases]
        return lines + ["  {0, 0, 0}};"]

    def write_original(self, folder):
        """Returns the translation units. The first is the one to rewrite."""
        headers = {"helpers.h": self.support("header"), "system/library.h": self.support("system")}
        includes = ['#include "helpers.h"'] * bool(headers["helpers.h"])
        includes += ["#include <library.h>"] * bool(headers["system/library.h"])
        units = {f"main{self.suffix}": self.text(includes),
                 f"other{self.suffix}": [line for case in self.cases for line in case.other]}
        for name, lines in {**headers, **units}.items():
            if lines:
                write(folder / name, lines, reference=False)
        shutil.copy(INPUTS / "harness.h", folder)
        return [name for name, lines in units.items() if lines]

    def write_reference(self, folder):
        lines = self.text(self.support("header") + self.support("system"))
        lines.insert(1, '#include "reference.h"')
        write(folder / f"reference{self.suffix}", lines, reference=True)
        return f"reference{self.suffix}"


def heading(case):
    return f"/* {case.name}: {' '.join(sorted(case.used)) or 'plain'} */"


def write(path, lines, reference):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(variant("\n".join(lines) + "\n", reference))


def case_at(path, line):
    """The name of the case that a line of a file belongs to, before or after rewriting."""
    if not path.is_file():
        return None
    names = MARK.findall("\n".join(path.read_text(errors="replace").split("\n")[:line]))
    return names[-1] if names else None
