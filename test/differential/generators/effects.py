"""Operands with side effects, in the orders that C and C++ both fix, and operands with none."""

from .case import TYPES, body, is_c
from .expressions import comparison, literal, operand, operator, real
from .helpers import function
from .statements import STATEMENTS, observe, observe_int, place


@STATEMENTS.add("side-effects", weight=4)
def stepping_index(c):
    name, k = c.local("v"), c.local("k")
    c.declare(f"{c.pick(TYPES)} {name}[3] = {{1, 5, 7}}, *{name}_at = {name}; int {k} = n % 2;")
    target = c.pick([f"{name}[{k}++]", f"{name}[++{k}]", f"*{name}_at++", f"{name}[{k} += 1]"])
    c.line(c.pick([f"{target} {operator(c)}= {real(c)};", f"{target} /= 3;", f"({target})++;",
                   f"show({c.tag()}, {target} {operator(c)} {operand(c)});"]))
    observe(c, f"{name}[0] + {name}[1] + {name}[2]")
    observe_int(c, f"{k} + 4 * ({name}_at - {name})")


@STATEMENTS.add("places", weight=2)
def stepping_to_packed_member(c):
    name, k = c.local("v"), c.local("k")
    c.declare(f"struct __attribute__((packed)) {{ char tag; double x; }} {name}[2] = "
              f"{{{{1, 5}}, {{2, 7}}}}; int {k} = 0;")
    c.line(f"{name}[{k}++].x {operator(c)}= {real(c)};")
    observe(c, f"{name}[0].x + {name}[{k}].x")


@STATEMENTS.add("side-effects", weight=4)
def callee_changes_target(c):
    """A compound assignment is one evaluation with respect to a call (C17 6.5.16.2p3)."""
    total, walk = c.unique("total"), c.unique("walk")
    c.define(f"static double {total};", f"static double {walk}(int n) " + body(
        f"if (n) {total} += {walk}(n - 1); {total} += 1; return n + {literal(c)};"))
    c.line(f"{total} = {operand(c)};")
    c.line(f"{total} {operator(c)}= {walk}(n);")
    observe(c, total)


@STATEMENTS.add("side-effects", weight=2)
def callee_changes_local(c):
    name = function(c, "bump", "double", "double *x", "*x += 1; return 3;")
    target = c.pick(c.scope.doubles)
    c.line(f"{target} {operator(c)}= {name}(&{target});")
    observe(c, target)


@STATEMENTS.add("side-effects")
def sequenced(c):
    x = place(c)
    first, second = f"({x} {operator(c)}= {real(c)})", f"({x} {operator(c)} {literal(c)})"
    shown = f"(show({c.tag()}, {x}), {second})"
    name = c.local("v")
    c.declare(f"double {name} = " + c.pick([
        f"({first}, {shown})", f"{first} > 1 && {shown} > 1", f"{first} > 1 || {shown} > 1",
        f"{first} > 1 ? {shown} : {x}--", f"{comparison(c)} ? {first} : {second}"]) + ";")
    observe(c, name)
    observe(c, x)


@STATEMENTS.add("side-effects", weight=2)
def value_of_assignment(c):
    x, name = place(c), c.local("v")
    c.declare(f"float {name} = 3;")
    c.line(f"{x} = " + c.pick([f"{name}++", f"--{name}", f"{name} = {real(c)}",
                               f"({name} {operator(c)}= {real(c)}) / 3"]) + ";")
    observe(c, f"{x} + {name}")


@STATEMENTS.add("categories", weight=4)
def unevaluated(c):
    """An edit must keep the type of an expression, and must not evaluate it."""
    observe_int(c, f"sizeof({place(c)} {operator(c)} {c.pick([literal(c), place(c), '3'])})")


@STATEMENTS.add("categories", weight=4, when=lambda c: is_c(c) and c.dialect == "gnu17")
def generic_selection(c):
    observe(c, f"_Generic({real(c)}, float: {real(c)}, double: {real(c)}, default: {real(c)})")


@STATEMENTS.add("complex", weight=8, when=lambda c: is_c(c) and not c.c89)
def complex_sum(c):
    """Compilers differ in how they multiply and divide, so this only adds."""
    if c.dialect != "c99":  # Some C libraries define C11's CMPLX for GCC alone.
        c.gcc_flags.add("-DHAS_CMPLX")
    c.shared += ["#include <complex.h>", "#if !defined CMPLX && !defined HAS_CMPLX\n"
                 "#define CMPLX(x, y) __builtin_complex((double)(x), (double)(y))\n#endif"]
    name = c.local("z")
    c.declare(f"double complex {name} = CMPLX({operand(c)}, {operand(c)});")
    c.line(f"{name} {c.pick('+-')}= CMPLX({operand(c)}, {literal(c)});")
    observe(c, f"creal({name})")
    observe(c, f"cimag({name})")
