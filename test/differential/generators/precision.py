"""The generators `contraction` and `excess`: an edit must keep an expression's right to be fused,
or to be held in excess precision. The reference spells out what the compiler does with that right.
"""

from contextlib import contextmanager

from .accesses import CLEAR
from .case import in_original, in_reference
from .expressions import operator
from .fences import strict_placement
from .hosts import INPUTS, definition, entry


@contextmanager
def one_formula(c, kind, pragmas=()):
    """A strict function or region that computes `r` from p, q and s, in the caller's `mode`."""
    placement = strict_placement(c) if c.chance(.6) else {}
    parameters = f"{kind} p, {kind} q, {kind} s, int mode"
    with definition(c, kind, parameters, **placement) as callee:
        c.declare(f"{kind} r; int raised;")
        with c.block():
            for pragma in [*["STDC FENV_ACCESS ON"] * (not placement), *pragmas]:
                c.pragma(pragma)
            c.line(f"fesetround(mode), {CLEAR}")
            yield
            c.line("raised = fetestexcept(FE_ALL_EXCEPT), fesetround(FE_TONEAREST);")
        c.line(f"show_int({c.tag()}, raised), show({c.tag()}, p), show({c.tag()}, q), "
               f"show({c.tag()}, s);")
        c.line("return r;")
    entry(c, f"{callee}({INPUTS[kind]}[0], {INPUTS[kind]}[1], tame_{kind}s[in->n], in->mode)")


def write_contraction(c):
    """With one product and one use of it, both compilers fuse, unless the pragma forbids it."""
    kind, forbidden = c.pick(["double", "float"]), c.wants("contraction-off", .4)
    x, y, z = c.pick(["pqs", "ppq", "qsp", "spq"])
    written, fused = c.pick([(f"{x} * {y} + {z}", f"{x}, {y}, {z}"),
                             (f"{x} * {y} - {z}", f"{x}, {y}, -{z}"),
                             (f"{z} + ({x} * {y})", f"{x}, {y}, {z}")])
    if forbidden and c.chance(.4):
        written = c.pick([f"(r = {x}, r *= {y}, r + {z})", f"(r = {x} * {y}, r - {z})"])
    if not forbidden:
        written = in_original(written) + in_reference(f"fma{'f' * (kind == 'float')}({fused})")
    with one_formula(c, kind, ["STDC FP_CONTRACT OFF"] * forbidden):
        c.line(f"r = {c.pick([written, f'({written}) / 3'])};")


def write_excess(c):
    """With FLT_EVAL_METHOD 2, only a cast or an assignment rounds to the type (C17 5.2.4.2.2)."""
    kind, wide = c.pick(["double", "float"]), in_reference("(long double)")

    def formula(depth):
        if depth == 0:
            return wide + c.pick("pqs")
        text = f"({formula(depth - 1)} {operator(c)} {formula(c.random.randrange(depth))})"
        return f"{wide}({kind}){text}" if c.chance(.2) else text
    with one_formula(c, kind):
        c.line(c.pick([f"r = {formula(2)};", f"r = s, r {operator(c)}= {formula(2)};"]))
