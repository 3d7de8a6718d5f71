"""Traces each fault of a trial to one case, and keeps that case as a program of its own."""

import shutil
from collections import Counter
from dataclasses import dataclass, replace

from trial import CHECKS, OracleTrial, Trial

RETRIES = 4  # How many faults that stop a trial are set aside, to test the remaining cases.


@dataclass
class Finding:
    setup: object
    fault: object
    cases: list  # One, unless the fault needs several.
    others: list  # The names of further cases with a fault of this kind.
    trial: Trial


def rightly_refused(setup, program, faults):
    """The tool rounds the constants under FENV_ROUND. In place it could not then follow one that is
    a macro, so it may refuse. Returns those cases."""
    return [case for fault in faults for case in program.cases
            if setup.way == "in-place" and fault.kind == "rewrite" and case.name in fault.suspects
            and fault.detail.endswith("[round-unsupported]") and "configuration" in case.used]


class Search:
    def __init__(self, folder):
        self.folder, self.expected, self.rules, self.attempts = folder, {}, Counter(), 0
        self.known = set()  # Each case and kind of fault is reported once, for the first setup.

    def attempt(self, setup, program, expected):
        """Returns the trial and its faults. Only a trial with faults keeps its files."""
        self.attempts += 1
        kind = OracleTrial if setup.way == "oracle" else Trial
        trial = kind(setup, program, self.folder / str(self.attempts), expected)
        faults = trial.faults()
        if not faults:
            shutil.rmtree(trial.folder)
        return trial, faults

    def findings(self, setup, program):
        for _ in range(RETRIES):
            trial, faults = self.attempt(setup, program, self.expected)
            while declined := rightly_refused(setup, program, faults):
                self.rules["round-unsupported"] += len(declined)
                program = program.only(case for case in program.cases if case not in declined)
                if not program.cases:
                    return
                trial, faults = self.attempt(setup, program, self.expected)
            found = [finding for fault in filter(None, map(self.news, faults))
                     if (finding := self.isolate(setup, program, fault, trial))]
            for finding in found:
                if (key := (finding.cases[0].name, finding.fault.kind)) not in self.known:
                    self.known.add(key)
                    yield finding
            if not faults or faults[0].kind in CHECKS:
                self.rules += trial.rules
                return
            blamed = {*found[0].others, *(case.name for case in found[0].cases)}
            program = program.only(case for case in program.cases if case.name not in blamed)
            if not program.cases:
                return

    def news(self, fault):
        """The fault less the suspects that are known, or None if it had no others."""
        if fault.kind not in CHECKS or not fault.suspects:
            return fault
        suspects = [name for name in fault.suspects if (name, fault.kind) not in self.known]
        return replace(fault, suspects=suspects) if suspects else None

    def isolate(self, setup, program, fault, trial):
        narrow = replace(setup, checks=("results" if fault.kind == "generator" else fault.kind,))

        def alone(cases):
            smaller, faults = self.attempt(narrow, program.only(cases), {})
            return next((Finding(setup, same, cases, [], smaller)
                         for same in faults if same.kind == fault.kind), None)

        suspects = [case for case in program.cases if case.name in fault.suspects]
        for i, case in enumerate(suspects):
            if finding := alone([case]):
                return replace(finding, others=[other.name for other in suspects[i + 1:]])
        if fault.kind == "warnings" and suspects:
            # Text that the tool adds may stand among one case's lines and serve another.
            return None
        finding = Finding(setup, fault, program.cases, [], trial)
        while len(finding.cases) > 1:
            middle = len(finding.cases) // 2
            half = alone(finding.cases[:middle]) or alone(finding.cases[middle:])
            if not half:
                break
            finding = half
        return finding
