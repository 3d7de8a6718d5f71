"""Generates programs of element-wise loops inside regions, for loop-driver.h to run.

Most of the loops may be widened. The rest have one trait that forbids it or makes it hard: a value
carried between iterations, a guarded operation, an early exit, a stride.
"""

from source import Source

CONSTANTS = ["2", "3", "1", "4", "0.1f", "0.5f", "2.0f", "0.0f", "-1.0f", "16777217"]
HEADERS = ["for (int i = 0; i < n; i++)"] * 6 + [
    "for (size_t i = 0; i < (size_t)n; ++i)",
    "for (unsigned i = 0; i != (unsigned)n; i += 1)",
    "for (long i = 1; i <= n - 2; i++)",
    "for (int i = 3; n > i; i++)",
    "for (unsigned char i = 0; i < n; i++)",
    "for (int i = n - 1; i >= 0; i--)",
    "for (int i = 0; i < n; i += 2)",
    "for (at = 0; at < n; at++)",
]


class Program(Source):
    def __init__(self, seed):
        super().__init__(seed)
        real, other = self.pick([("double", "float"), ("float", "double")])
        self.line('#include "runtime.h"')
        self.line(f"typedef {real} REAL;")
        self.line(f"typedef {other} OTHER;")
        self.line('#include "loop-driver.h"')
        self.suffix = "f" if real == "float" else ""
        functions = [self.function() for _ in range(6)]
        with self.braces("int main(void)"):
            for name, may_overlap in functions:
                self.line(f'exercise("{name}", {name}, {may_overlap:d});')

    def element(self, array):
        i = self.index
        return f"{array}[{self.weighted((20, i), (1, f'{i} + 1'), (1, f'2 + {i}'))}]"

    def leaf(self):
        i = self.index
        return self.weighted(
            (10, self.element(self.pick("ab"))), (2, self.element("out")), (3, "scale"),
            (6 * bool(self.locals), self.pick(self.locals or [""])),
            (self.mixed * 3, self.pick([f"other[{i}]", f"(REAL)whole[{i}]", f"(REAL){i}", "0.1"])),
            (self.awkward * 3, self.pick(["a[0]", "out[2]", "global", f"out[(int){i} - 1]",
                                          f"a[2 * {i}]", f"b[n - {i}]", "total"])))

    def real(self, depth=2):
        if depth == 0:
            return self.leaf()
        a, b, c = (self.real(self.random.randrange(depth)) for _ in range(3))
        operator = self.pick("+-*/")
        return self.weighted(
            (10, f"({a} {operator} {b})"),
            (3, f"({a} * {b} {self.pick('+-')} {c})"),
            (3, f"({a} {operator} {self.pick(CONSTANTS)})"),
            (1, f"({self.pick(CONSTANTS)} {operator} {a})"),
            (1, f"(scale {operator} 3 * {a})"),
            (1, f"(-{a})"),
            (1, self.pick([f"SQUARE({a})", f"BLEND({a}, {b}, {c})"])),
            (1, self.pick([f"fabs{self.suffix}({a})", f"sqrt{self.suffix}({a})"])),
            (self.awkward * 3, self.pick([f"({a} < {b} ? {a} : {c})", f"({b} != 0 ? {a} / {b} : 0)",
                                          f"quotient({a}, {b})", f"fma({a}, {b}, {c})"])))

    def statement(self):
        value, operator, i = self.real(), self.pick("+-*/"), self.index
        if self.chance(.25):
            name = self.fresh("t")
            self.line(f"{self.pick(['const ', ''])}{'double' if self.mixed else 'REAL'} {name} = "
                      f"{value};")
            self.locals.append(name)
            value = self.real()
        self.line(self.weighted(
            (8, f"{self.element('out')} = {value};"),
            (4, f"{self.element('out')} {operator}= {value};"),
            (.5, f"out[{i}]++;"),
            (self.mixed * 3, f"other[{i}] {self.pick(['', operator])}= {value};"),
            (self.awkward * 8, self.pick([
                f"total {operator}= {value};", f"total = {value};", f"global += {value};",
                f"scale = {value};", f"out[1] += {value};", f"whole[{i}] = {value} > 1;",
                f"if (b[{i}] > 1) out[{i}] = {value};", f"if (a[{i}] == 4) break;",
                f"if (a[{i}] < 2) continue;"]))))

    def loop(self):
        header = self.pick(HEADERS)
        self.index = "at" if "at = 0" in header else "i"
        self.locals = []
        self.mixed, self.awkward = self.chance(.25), self.chance(.25)
        with self.braces(header):
            for _ in range(self.pick([1, 1, 2, 3])):
                self.statement()

    def small_region_in_loop(self):
        self.index, self.locals, self.mixed, self.awkward = "i", [], False, self.chance(.25)
        with self.braces("for (int i = 0; i < n; i++)"):
            self.line("REAL plain = a[i] + b[i];")
            self.locals.append("plain")
            with self.braces(""):
                self.line("#pragma STDC FENV_ACCESS ON")
                changes_mode = self.chance(.5)
                if changes_mode:
                    self.line("fesetround(mode);")
                self.line(f"out[i] = plain {self.pick('+-*/')} {self.real()};")
                if changes_mode:
                    self.line("fesetround(FE_TONEAREST);")

    def loops_in_region(self):
        self.line("fesetround(mode);")
        self.line("feclearexcept(FE_ALL_EXCEPT);")
        for _ in range(self.pick([1, 1, 1, 2])):
            if self.chance(.2):
                with self.braces("for (int pass = 0; pass < 2; pass++)"):
                    self.loop()
            else:
                self.loop()
        self.line("flags = fetestexcept(FE_ALL_EXCEPT);")
        self.line("fesetround(FE_TONEAREST);")

    def function(self):
        """Returns its name, and whether its arrays may overlap."""
        name, restrict = self.fresh("loop"), self.weighted((3, ""), (1, "restrict "))
        placement = self.pick(["nested", "nested", "function", "file", "in loop"])
        self.line("")
        if placement == "file":
            self.line("#pragma STDC FENV_ACCESS ON")
        with self.braces(f"static int {name}(REAL *{restrict}out, const REAL *a, const REAL *b, "
                         "OTHER *other, int *whole, REAL scale, int n, int mode)"):
            if placement == "function":
                self.line("#pragma STDC FENV_ACCESS ON")
            self.line("REAL total = scale * 2;")
            self.line("int flags = 0, at = -1;")
            if placement == "nested":
                with self.braces(""):
                    self.line("#pragma STDC FENV_ACCESS ON")
                    self.loops_in_region()
            elif placement == "in loop":
                self.small_region_in_loop()
            else:
                self.loops_in_region()
            self.line("other[-1] = total, other[-2] = scale, whole[-1] = at;")
            self.line("return flags;")
        if placement == "file":
            self.line("#pragma STDC FENV_ACCESS OFF")
        return name, not restrict
