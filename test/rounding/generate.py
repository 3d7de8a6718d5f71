"""Writes a random program that computes everything twice: under FENV_ROUND, and with each
operation as a call that is told its direction. The program checks that the two agree.

In C++ the first of the two is a template.

usage: generate.py SEED COUNT c|c++
"""

import random
import re
import sys

DIRECTIONS = ["FE_UPWARD", "FE_DOWNWARD", "FE_TOWARDZERO", "FE_TONEAREST"]
PRELUDE = r"""#include "test.h"
#include <math.h>
#include <string.h>
#define TWICE(x) ((x) != 7 ? (x) : 7)
__attribute__((noinline)) static double in(int mode, int op, double a, double b) {
  volatile double x = a, y = b, r;
  volatile float narrow;
  int saved = fegetround();
  fesetround(mode < 0 ? saved : mode);
  if (op == 'f') narrow = (float)x, r = narrow;
  else r = op == '+' ? x + y : op == '-' ? x - y : op == '*' ? x * y : op == '/' ? x / y : sqrt(x);
  fesetround(saved);
  return r;
}
"""
C_PRELUDE = r"""static double third(double x) { return x / 3; }
static double *place(double *p) { EXPECT(fegetround() >= 0); return p; }
static const double *same(const double *p) { EXPECT(fegetround() >= 0); return p; }
struct narrow { float value; };
"""
CXX_PRELUDE = r"""#include <algorithm>
#include <cmath>
using std::isnan;
template <class T> struct Box { T v0, v1, v2, v3; };
template <class T> static T third(T x) { return x / 3; }
template <class T> static T *place(T *p) { EXPECT(fegetround() >= 0); return p; }
#pragma STDC FENV_ROUND FE_UPWARD
template <class T> constexpr T upper(T a, T b) { return a / b; }
#pragma STDC FENV_ROUND FE_DOWNWARD
template <class T> struct Lower { T value; Lower(T a, T b) : value(a / b) {} };
#pragma STDC FENV_ROUND FE_DYNAMIC
"""


def both(form, *parts):
    """Fills the form with each version of the parts."""
    return tuple(form.format(*(part[i] for part in parts)) for i in (0, 1))


class Function:
    def __init__(self, rng, cxx):
        self.rng = rng
        self.cxx = cxx
        self.sets_mode = rng.random() < 0.4
        self.labels = 0

    def variable(self):
        return (f"v[{self.rng.randrange(4)}]",) * 2

    def value(self, mode, depth=2):
        kind = self.rng.randrange(16) if depth else 0
        if kind < 2:
            return self.variable()
        a, b = self.value(mode, depth - 1), self.value(mode, depth - 1)
        op = self.rng.choice("+-*/")
        narrowed = f"in({mode}, 'f', {a[1]}, 0)"
        forms = {
            7: (f"upper({a[0]}, {b[0]})", f"in(FE_UPWARD, '/', {a[1]}, {b[1]})"),
            8: (f"Lower<T>({a[0]}, {b[0]}).value", f"in(FE_DOWNWARD, '/', {a[1]}, {b[1]})"),
            9: both("(+std::max({}, {}))", a, b),
            4: (f"T(float({a[0]}))", narrowed),
        } if self.cxx else {
            7: (f"(*same(&(double){{{a[0]}}}))", a[1]),
            8: (f"(double)(struct narrow){{.value = {a[0]}}}.value", narrowed),
            4: (f"(double)(float){a[0]}", narrowed),
        }
        return {
            **forms,
            2: (f"third({a[0]})", f"in(-1, '/', {a[1]}, 3)"),
            3: (f"sqrt(fabs({a[0]}))", f"in({mode}, 's', fabs({a[1]}), 0)"),
            5: both("(v[0] < v[1] ? {} : {})", a, b),
            6: both("TWICE({})", a),
        }.get(kind, (f"({a[0]} {op} {b[0]})", f"in({mode}, '{op}', {a[1]}, {b[1]})"))

    def simple(self, mode, jumps):
        kind = self.rng.randrange(10)
        to, value = self.variable()[0], self.value(mode)
        if kind < 2:
            jump = self.rng.choice([*jumps, "return {};", f"goto L{self.labels};"])
            return both(f"if (choose()) {jump}", value)
        if kind == 2:
            target = self.rng.choice([to, f"*place(&{to})"])
            return f"{target} += {value[0]};", f"{to} = in({mode}, '+', {to}, {value[1]});"
        if kind == 3 and self.sets_mode:
            return (f"fesetround({self.rng.choice(DIRECTIONS)});",) * 2
        if kind == 4 and self.cxx:
            return (f"{{ T all[] = {{{value[0]}}}; for (float x : all) {to} = x; }}",
                    f"{to} = in({mode}, 'f', {value[1]}, 0);")
        return both(f"{to} = {{}};", value)

    def statement(self, mode, depth, jumps):
        kind = self.rng.randrange(12) if depth else 11
        if kind < 3:
            return self.block(mode, depth - 1, jumps)
        if kind == 3:
            return both("if ({} > 1) {{\n{}\n}} else\n{}", self.value(mode, 1),
                        *(self.statement(mode, depth - 1, jumps) for _ in range(2)))
        if kind < 6:
            i = f"i[{depth}]"
            return both(f"for ({i} = 0; {i} < 3; {i}++)\n{{}}",
                        self.statement(mode, depth - 1, ["break;", "continue;"]))
        if kind == 6:
            return both("switch (choose()) {{\ncase 1:\n{}\n/* Falls through. */\ndefault:\n{}\n}}",
                        *(self.block(mode, depth - 1, [*jumps, "break;"]) for _ in range(2)))
        return self.simple(mode, jumps)

    def block(self, mode, depth, jumps):
        pragma = ""
        if self.rng.random() < 0.5:
            direction = self.rng.choice([*DIRECTIONS, "FE_DYNAMIC"])
            pragma = f"#pragma STDC FENV_ROUND {direction}\n"
            mode = -1 if direction == "FE_DYNAMIC" else direction
        texts = ["{\n" + pragma, "{\n"]
        for _ in range(self.rng.randint(1, 4)):
            label = ""
            if self.rng.random() < 0.15:
                label = f"L{self.labels}:\n"
                self.labels += 1
            statement = self.statement(mode, depth, jumps)
            texts = [text + label + part + "\n" for text, part in zip(texts, statement)]
        return tuple(text + "}" for text in texts)

    def write(self, number):
        access = "#pragma STDC FENV_ACCESS ON\n" if self.sets_mode else ""
        for name, body in zip(("lowered", "reference"), self.block(-1, 3, [])):
            body += f"\nL{self.labels}:\nreturn v[0];"
            body = re.sub(r"(L\d+):\n", lambda m: m[0] if f"goto {m[1]};" in body else "", body)
            body = f"{{\n{access}int i[4] = {{0}};\n(void)i;\n{body}\n}}"
            if self.cxx and name == "lowered":
                print(f"template <class T> static T generic_{number}(Box<T> &box)",
                      re.sub(r"\bv\[(\d)\]", r"box.v\1", body))
                body = ("{\nBox<double> box;\nmemcpy(&box, v, sizeof box);\n"
                        f"double result = generic_{number}(box);\n"
                        "return memcpy(v, &box, sizeof box), result;\n}")
            print(f"static double {name}_{number}(double *v) {body}")


def main():
    rng, count = random.Random(int(sys.argv[1])), int(sys.argv[2])
    cxx = sys.argv[3] == "c++"
    print(PRELUDE + (CXX_PRELUDE if cxx else C_PRELUDE) + "static unsigned choices;\n"
          "static int choose(void) { return (choices = choices * 69069 + 1) >> 30 == 1; }")
    for number in range(count):
        Function(rng, cxx).write(number)
    pairs = ", ".join(f"{{lowered_{i}, reference_{i}}}" for i in range(count))
    print(f"static double (*volatile pairs[][2])(double *) = {{{pairs}}};")
    print(r"""int main(void) {
  static const double start[] = {1.1, 0.7, 2.3, 1.9};
  for (unsigned run = 0; run < 8 * sizeof pairs / sizeof *pairs; run++) {
    double v[2][5];
    int mode[2];
    for (int k = 0; k < 2; k++) {
      memcpy(v[k], start, sizeof start);
      choices = run * 2654435761u;
      v[k][4] = pairs[run / 8][k](v[k]);
      mode[k] = fegetround();
      fesetround(FE_TONEAREST);
    }
    for (int i = 0; i < 5; i++)
      if (mode[0] != mode[1] || (v[0][i] != v[1][i] && !(isnan(v[0][i]) && isnan(v[1][i]))))
        return printf("function %u differs\n", run / 8), 1;
  }
}""")


main()
