"""Code that does little but switch the mode and test the flags, as interval libraries do."""

from .accesses import CLEAR, may_change_mode
from .case import MODES, has_access, in_original, in_reference
from .expressions import literal, operand, operator, real
from .helpers import pair_type, strict_function
from .loops import LOOPS, STEPS, enter_body, upward
from .shapes import plain, plain_header
from .statements import STATEMENTS, observe


def bounds(c):
    """The formulas for the two bounds of an operation on intervals a and b."""
    least, most = "(a.x * b.x < a.y * b.y ? a.x * b.x : a.y * b.y)", "(a.x * b.y + b.x)"
    sign = operator(c)
    return c.weighted((4, (f"a.x {sign} b.x", f"a.y {sign} b.y")), (1, ("a.x - b.y", "a.y - b.x")),
                      (1, ("sqrt(a.x) + b.x", "sqrt(a.y)")), (1, (least, most)),
                      (1, ("(float)a.x", f"a.y * b.y / {literal(c)}")))


def interval_operation(c, pair):
    """A function that switches for each bound, and gives its caller's mode back."""
    modes = c.weighted((5, ["FE_DOWNWARD", "FE_UPWARD"]), (1, c.random.sample(MODES, 2)))
    steps = list(zip(modes, (f"r.{part} = {value};" for part, value in zip("xy", bounds(c)))))
    style = c.pick(["calls", "calls", "pragmas", "guard" if c.cxx else "calls"])
    if style == "calls":
        inside = " ".join(f"fesetround({mode}); {step}" for mode, step in steps)
        inside = f"int saved = fegetround(); {inside} fesetround(saved);"
    elif style == "pragmas":
        inside = " ".join("{ " + in_original(f'_Pragma("STDC FENV_ROUND {mode}") ')
                          + in_reference(f"SCOPE({mode}) ") + step + " }" for mode, step in steps)
    else:
        guard = c.unique("Rounding")
        c.define(f"struct {guard} {{ int saved = fegetround(); void set(int m) {{ fesetround(m); }}"
                 f" ~{guard}() {{ fesetround(saved); }} }};")
        inside = f"{guard} g; " + " ".join(f"g.set({mode}); {step}" for mode, step in steps)
    return strict_function(c, "bounds", pair, f"{pair} a, {pair} b",
                           f"{pair} r; {inside} return r;")


def interval_result(c):
    """Declares an interval that is computed from operands in scope, and returns its name."""
    pair, name = pair_type(c), c.local("v")
    c.declare(f"{pair} {name}, {name}_by;")
    for part in (f"{name}.x", f"{name}.y", f"{name}_by.x", f"{name}_by.y"):
        c.line(f"{part} = {operand(c)};")
    for _ in range(c.pick([1, 1, 2])):
        c.line(f"{name} = {interval_operation(c, pair)}({name}, {name}_by);")
    return name


@STATEMENTS.add("intervals", weight=8)
def interval_statement(c):
    name = interval_result(c)
    observe(c, f"{name}.x")
    observe(c, f"{name}.y")


@STEPS.add("intervals", weight=8)
def interval_step(c):
    name = interval_result(c)
    c.line(f"out[i] = {name}.x, other[i] = {name}.y;")


@LOOPS.add("intervals", when=may_change_mode)
def bounds_of_a_sum(c):
    c.declare(f"{c.element} low = 0;")
    with c.block(upward(c)):
        enter_body(c)
        term = real(c)
        c.line(f"fesetround(FE_DOWNWARD); low += {term};")
        c.line(f"fesetround(FE_UPWARD); total += {term};")
    c.line(f"show({c.tag()}, low);")


@LOOPS.add("intervals", weight=6, when=may_change_mode)
def extremes_of_products(c):
    """As in the product of two intervals. The first bound may feed a sum."""
    values = ["a[i]", "b[i]", "p", *["total"] * c.chance(.2)]
    with c.block(plain_header(c)):
        c.declare(f"{c.element} u, v;")
        for mode, place in zip(MODES, [c.pick(["out[i] =", "total +="]), "out[i] -="]):
            first, second = (f"{c.pick(values)} * {c.pick(values)}" for _ in range(2))
            c.line(f"fesetround({mode}); u = {first}; v = {second};")
            c.line(f"{place} u {c.pick('<>')} v ? {c.pick(['u : v', 'v : u'])};")


@STEPS.add("accesses")
def held_for_each(c):
    """A spurious flag is hidden from the caller (C17 7.6.4.4)."""
    hide = c.pick(["feclearexcept(FE_UNDERFLOW);", "feclearexcept(FE_INEXACT);", CLEAR, ""])
    name = strict_function(
        c, "norm", "double", "double x, double y",
        f"fenv_t saved; double r; feholdexcept(&saved); r = sqrt(x * x {c.pick('+-')} y * y); "
        f"{hide} {c.pick(['feupdateenv', 'feupdateenv', 'fesetenv'])}(&saved); return r;")
    c.line(f"out[i] = {name}(a[i], b[i]);")


@LOOPS.add("intervals", weight=16, when=may_change_mode)
def switching(c):
    """Each statement has a mode of its own, and may use what the earlier ones gave."""
    values = ["a[i]", "b[i]", "p"]
    modes = c.pick([MODES[:2], MODES[:2], [*MODES, "mode", "before"]])
    c.declare("int before = fegetround();")
    with c.block(plain_header(c)):
        for _ in range(c.pick([2, 2, 3, 4])):
            name = c.local("t")
            if len(values) > 3 or c.chance(.7):
                c.line(f"fesetround({c.pick(modes)});")
            c.declare(f"{c.element} {name} = {plain(c, values)};")
            values.append(name)
            c.line(c.pick([f"out[i] = {name};", f"other[i] = {name};", f"total += {name};",
                           f"(void){name};"]))
        c.line(c.pick(["", "fesetround(before);"]))
    c.line(f"show_mode({c.tag()}), fesetround(before);")


@LOOPS.add("intervals", weight=8)
def intervals_in_arrays(c):
    pair = pair_type(c)
    first, second = (interval_operation(c, pair) for _ in range(2))
    with c.block(upward(c)):
        c.declare(f"{pair} u, v;")
        c.line("u.x = a[i], u.y = b[i], v.x = b[i], v.y = p;")
        c.line(c.pick([f"u = {first}(u, v);", f"u = {first}({second}(u, v), u);",
                       f"if (u.x < u.y) u = {first}(u, v);"]))
        c.line("out[i] = u.x, other[i] = u.y;")


@LOOPS.add("accesses", weight=12, when=has_access)
def flags_in_arrays(c):
    flag = c.pick(["FE_OVERFLOW", "FE_UNDERFLOW", "FE_INEXACT", "FE_DIVBYZERO | FE_INVALID"])
    value, kind = plain(c, ["a[i]", "b[i]", "p"]), c.element
    with c.block(plain_header(c)):
        c.declare(f"fenv_t saved; {kind} t;")
        c.line(c.pick([
            f"(void)&saved; feclearexcept({c.pick([flag, 'FE_ALL_EXCEPT'])}); t = {value}; "
            f"if (fetestexcept({flag})) {c.pick(['k++', 't = 1', 'continue'])}; out[i] = p / t;",
            f"(void)&saved; t = {value}; feclearexcept({flag}); out[i] = t * p;",
            f"feholdexcept(&saved); t = {value}; feclearexcept({flag}); "
            f"{c.pick(['feupdateenv', 'fesetenv'])}(&saved); out[i] = t;"]))
