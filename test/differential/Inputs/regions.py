"""Generates programs whose functions hold random regions, captures and exits.

Every program has one right output. Only statements have side effects. Arithmetic outside regions
runs in the default mode, and a region clears the flags before it reads them. Integers stay small,
and no integer is divided.
"""

from contextlib import contextmanager

from source import Source

MODES = ["FE_UPWARD", "FE_DOWNWARD", "FE_TOWARDZERO", "FE_TONEAREST"]
TYPES = ["double"] * 5 + ["float"] * 3 + ["long double"]
CONSTANTS = ["0.1", "3.0", "0.1f", "2.0", "1.0", "0.5f", "-1.0", "0.0", "-0.0", "1e-30f", "0.3L",
             "1e300", "4.0f", "DBL_MIN", "0x1p-1074"]
INTEGERS = ["2", "3", "1", "0", "-1", "8", "16777217", "9007199254740993", "0xffffffffffffffffu"]
PRAGMAS = ["#pragma STDC FENV_ACCESS ON"] * 3 + ['_Pragma("STDC FENV_ACCESS ON")', "STRICT"]
ORDINARY_INPUTS, ALL_INPUTS = 14, 22
DEEPEST = 5


class Program(Source):
    def __init__(self, seed):
        super().__init__(seed)
        self.functions = []  # Those defined so far, each with whether it is strict throughout.
        self.line('#include "runtime.h"')
        for _ in range(self.random.randint(3, 5)):
            self.function()
        with self.braces("int main(void)"):
            for name, _ in self.functions:
                for _ in range(3):
                    count = self.random.randint(1, 4)
                    self.line(f"SHOW({name}({self.input()}, {self.input()}, {count}));")

    # Expressions.

    def input(self):
        choices = ALL_INPUTS if self.chance(.15) else ORDINARY_INPUTS
        return f"input({self.random.randrange(choices)})"

    def leaf(self):
        if self.chance(.2):
            return f"({self.pick(CONSTANTS)})"
        return self.pick(self.places + self.readable)

    def integer(self):
        return f"({self.pick(INTEGERS)})" if self.chance(.6) else self.pick(self.integers)

    def real(self, depth=2):
        """An expression of a floating type."""
        if depth == 0:
            return self.leaf()
        a, b, c = (self.real(self.random.randrange(depth)) for _ in range(3))
        operator = self.pick("+-*/")
        return self.weighted(
            (12, f"({a} {operator} {b})"),
            (2, f"({a} {operator} {self.integer()})"),
            (1, f"({self.integer()} {operator} {a})"),
            (1, f"({self.pick(CONSTANTS)} {operator} {self.pick(CONSTANTS)})"),
            (2, self.pick([f"(-{a})", f"(-(-{a} {operator} {b}))", f"({a} - {a})"])),
            (2, f"(({self.pick(TYPES)}){self.pick([a, a, self.integer()])})"),
            (1, f"({self.comparison(a, b)} ? {b} {operator} {c} : {c})"),
            (2, self.pick([f"sqrt(fabs({a}))", f"sqrtf({a})", f"fma({a}, {b}, {c})", f"rint({a})",
                           f"nearbyintf({a})", f"ldexp({a}, -1070)", f"exp({a})"])
             if self.in_region else a),
            (2, self.pick([f"quotient({a}, {b})", f"product({a}, {b})", f"gap({a}, {b})"])),
            (3, self.pick([f"SQUARE({a})", f"BLEND({a}, {b}, {c})", f"HALF_BLEND({a}, {b})",
                           f"APPLY({a}, {operator}, {b})", "RATIO"])))

    def comparison(self, a, b):
        return self.weighted((6, f"{a} {self.pick(['<', '<=', '>', '>=', '==', '!='])} {b}"),
                             (1, f"isless({a}, {b})"), (1, f"!{a}"))

    def condition(self):
        test = self.comparison(self.real(1), self.real(1))
        return self.weighted((4, test), (3, f"{self.pick(self.integers)} % 2"),
                             (1, f"{test} {self.pick(['&&', '||'])} {self.real(1)}"))

    # Declarations. Each adds to the places that later statements may use.

    def declare(self):
        name, kind, value = self.fresh("v"), self.pick(TYPES), self.real(1)
        other = self.input()
        text, places, readable, integers = self.weighted(
            (5, (f"{kind} {name} = {value};", [name], [], [])),
            (1, (f"register {kind} {name} = {value};", [name], [], [])),
            (1, (f"volatile {kind} {name} = {value};", [name], [], [])),
            (1, (f"const {kind} {name} = {other};", [], [name], [])),
            (1, (f"static {kind} {name} = 1.1;", [name], [], [])),
            (2, (f"{kind} {name} = {value}, *{name}_at = &{name};",
                 [name, f"(*{name}_at)"], [], [])),
            (2, (f"{kind} {name}[3] = {{{other}, p / q}};",
                 [f"{name}[0]", f"{name}[1]", f"{name}[COUNT({name}) - 1]"], [], [])),
            (2, (f"Record {name} = {{{other}, {{p, q}}, 5}};",
                 [f"{name}.real", f"{name}.small[1]"], [], [f"{name}.whole"])),
            (1, (f"struct {name}_tag {{ {kind} x; }} {name} = {{{other}}};", [f"{name}.x"], [],
                 [f"(int)sizeof(struct {name}_tag)"])),
            (1, (f"struct {{ {kind} x, y; }} {name} = {{p, q}};",
                 [f"{name}.x", f"{name}.y"], [], [])),
            (1, (f"typedef {kind} {name}_t; {name}_t {name} = {value};", [name],
                 [f"(({name}_t)q)"], [])),
            (1, (f"enum {{ {name} = 3 }};", [], [], [name])),
            (1, (f"{kind} {name}[n + 1]; {name}[0] = {value}; {name}[n] = {other};",
                 [f"{name}[0]", f"{name}[COUNT({name}) - 1]"], [], [])),
            (1, (f"int {name} = TO_INT({value});", [], [], [name])))
        self.line(text)
        self.places += places
        self.readable += readable
        self.integers += integers

    def shadow(self):
        name, copy = self.pick("pq"), self.fresh("v")
        with self.block():
            self.line(f"{self.pick(TYPES)} {copy} = {self.real(1)}, {name} = {copy};")
            self.statements()

    def assigned_in_region(self):
        name = self.fresh("u")
        self.line(f"{self.pick(TYPES)} {name};")
        self.region(first=lambda: self.line(f"{name} = {self.real()};"))
        self.places.append(name)

    def perhaps_assigned_in_region(self):
        name = self.fresh("u")
        self.line(f"double {name}; int has_{name} = 0;")
        self.region(first=lambda: self.line(
            f"if ({self.condition()}) {name} = {self.real()}, has_{name} = 1;"))
        self.line(f"if (has_{name}) SHOW({name});")

    # Statements.

    def assign(self):
        place, operator, value = self.pick(self.places), self.pick("+-*/"), self.real()
        self.line(self.weighted(
            (6, f"{place} = {value};"),
            (4, f"{place} {operator}= {self.pick([value, value, self.integer()])};"),
            (2, self.pick([f"{place}++;", f"--{place};", f"SHOW({place}--);",
                           f"SHOW(++{place});"])),
            (1, f"UPDATE({place}, {operator}, {value});"),
            (1, f"NUDGE({value});"),
            (1, f"accumulate(&global, {value});"),
            (1, f"k = TO_INT({value});"),
            (1, f"k %= 9, k {operator}= 1.1f;"),
            (1, f"(void){value};"),
            (3, f"{place} = {self.input()};")))
        if self.chance(.5):
            self.line(f"SHOW({place});")

    def show(self):
        self.line(f"SHOW({self.real()});")

    def flags(self):
        """Flags stick, so each reading is followed by a fresh start."""
        self.line("FLAGS();")
        self.line("feclearexcept(FE_ALL_EXCEPT);")

    def same_in_two_modes(self):
        value = self.real()
        names = [self.fresh("v") for _ in range(2)]
        with self.mode():
            self.line(f"long double {names[0]} = {value};")
            self.line(f"fesetround({self.pick(MODES)});")
            self.line(f"long double {names[1]} = {value};")
        self.places += names

    def call(self):
        callees = [name for name, strict in self.functions if strict or not self.in_region]
        if callees and self.calls_left and not self.loops:
            self.calls_left -= 1
            self.line(f"SHOW({self.pick(callees)}({self.leaf()}, {self.leaf()}, n));")

    def branch(self):
        with self.block(f"if ({self.condition()})"):
            self.statements()
        if self.chance(.4):
            with self.block("else"):
                self.statements()

    def loop(self):
        index = self.fresh("i")
        header = f"for (int {index} = 0; {index} < {self.pick(['n', '2', '3'])}; {index}++)"
        with self.scope():
            self.integers.append(index)
            self.loops = self.breakable = [len(self.restores)]
            if self.chance(.4):
                self.region(header)
            else:
                with self.block(header):
                    self.statements()

    def switch(self):
        with self.block(f"switch ({self.pick(self.integers)} % 3)"):
            self.breakable = [len(self.restores)]
            self.region("case 0:")
            with self.block("default:"):
                self.statements()

    def leave(self):
        """Jumps out, after restoring the mode that the jump's target runs in."""
        jumps = [("goto done", 0), (f"return {self.real()}", 0), ("return k", 0)]
        jumps += 2 * [("continue", depth) for depth in self.loops]
        jumps += 2 * [("break", depth) for depth in self.breakable]
        jump, depth = self.pick(jumps)
        restore = self.restores[depth] if depth < len(self.restores) else "(void)0"
        condition = f"({self.condition()}) && {self.pick(self.integers)} % 2"
        if jump == "goto done" and self.chance(.5):
            self.line(f"LEAVE_IF({condition}, {restore});")
        else:
            self.line(f"if ({condition}) {{ {restore}; {jump}; }}")

    def statements(self):
        nests = self.depth < DEEPEST
        for _ in range(self.random.randint(2, 4)):
            self.weighted(
                (10, self.assign), (3, self.show), (3, self.declare), (2, self.leave),
                (3 * self.in_region, self.flags), (2 * self.in_region, self.same_in_two_modes),
                (1, self.call),
                (nests * (1 if self.in_region else 6), self.region),
                (nests * 2, self.branch), (nests * 2, self.loop), (nests * .5, self.switch),
                (nests * .5, self.shadow), (nests, self.assigned_in_region),
                (nests * .5, self.perhaps_assigned_in_region))()

    # Scopes and regions.

    @contextmanager
    def scope(self):
        names = ("places", "readable", "integers", "loops", "breakable")
        saved = {name: list(getattr(self, name)) for name in names}, self.in_region
        yield
        vars(self).update(saved[0], in_region=saved[1])

    @contextmanager
    def block(self, header=""):
        with self.braces(header), self.scope():
            yield

    @contextmanager
    def mode(self):
        if self.restores or self.strict or self.chance(.5):
            saved = self.fresh("mode")
            self.line(f"int {saved} = fegetround();")
        else:
            saved = "FE_TONEAREST"
        self.line(f"fesetround({self.pick(MODES)});")
        self.restores.append(f"fesetround({saved})")
        yield
        self.line(f"{self.restores.pop()};")

    def region(self, header="", first=lambda: None):
        with self.block(header):
            self.line(self.pick(PRAGMAS))
            self.in_region = True
            self.line("feclearexcept(FE_ALL_EXCEPT);")
            first()
            if self.chance(.8):
                with self.mode():
                    self.statements()
            else:
                self.statements()
            self.line("FLAGS();")

    def function(self):
        name = self.fresh("f")
        placement = self.weighted((4, "nested"), (1, "function"), (1, "file"))
        self.strict = self.in_region = placement != "nested"
        self.places, self.readable, self.integers = ["p", "q", "global"], [], ["k", "n"]
        self.restores = []  # For each change of mode in force, the call that undoes it.
        self.loops = []  # For the target of continue, if any, how many changes were in force there.
        self.breakable = []  # The same for break.
        self.calls_left = 1

        self.line("")
        if placement == "file":
            self.line(self.pick(PRAGMAS))
        with self.braces(f"{self.pick(['static ', ''])}{self.pick(TYPES)} {name}"
                         f"({self.pick(TYPES)} p, {self.pick(TYPES)} q, const int n)"):
            if placement == "function":
                self.line(self.pick(PRAGMAS))
            if self.strict:
                self.line("feclearexcept(FE_ALL_EXCEPT);")
            self.line("int k = n;")
            for _ in range(self.random.randint(2, 5)):
                self.declare()
            with self.block():
                self.statements()
                self.region()
                self.statements()
            self.line("done:")
            for place in self.places + self.integers:
                self.line(f"SHOW({place});")
            self.line(f"return {self.real()};")
        if placement == "file":
            self.line("#pragma STDC FENV_ACCESS OFF")
        self.functions.append((name, self.strict))
