"""Changes of the mode and uses of the flags, and the regions that hold them.

A region clears the flags before it reads them, and gives its host back the mode that it found.
"""

from contextlib import contextmanager

from .case import MODES, TYPES, all_of, has_access, in_original, lacks_direction, may_nest
from .expressions import condition, literal, operand, operator, real, variable
from .helpers import function, strict_function
from .statements import STATEMENTS, loop, observe, observe_int, statements

CLEAR = "feclearexcept(FE_ALL_EXCEPT);"
FLAGS = ["FE_ALL_EXCEPT"] * 4 + ["FE_INEXACT", "FE_DIVBYZERO | FE_INVALID", "FE_OVERFLOW"]


def any_mode(c):
    return c.pick(["mode", "mode", *MODES[:3]])


def may_change_mode(c):
    """Something further out will restore it."""
    return c.scope.access and bool(c.scope.restores)


def read_flags(c):
    observe_int(c, f"fetestexcept({c.pick(FLAGS)})")


def guard(c):
    """Declares what sets a mode and restores it on every way out."""
    name = c.local("guard")
    if c.cxx:
        kind = c.unique("Guard")
        text = (f"struct {kind} {{ int old; explicit {kind}(int m) : old(fegetround()) "
                f"{{ fesetround(m); }} ~{kind}() {{ fesetround(old); }} }};")
        (c.declare if c.chance(.3) and lacks_direction(c) else c.define)(text)
        c.declare(f"{kind} {name}({any_mode(c)});")
    else:
        undo = c.unique("restore")
        c.define(f"static void {undo}(const int *old) {{ fesetround(*old); }}")
        c.declare(f"__attribute__((cleanup({undo}))) int {name} = fegetround();")
        c.line(f"fesetround({any_mode(c)});")


@contextmanager
def changed_mode(c):
    """The rest of the block runs in another mode."""
    if not any(c.scope.restores) and c.wants("guards", .9):
        guard(c)
        c.scope.restores.append("")
        yield
        return
    old, change = c.local("old"), f"fesetround({any_mode(c)});"
    if c.wants("helpers", .3):
        enter = function(c, "enter", "int", "int m", "int old = fegetround(); fesetround(m); "
                         "return old;")
        c.declare(f"int {old} = {enter}({any_mode(c)});")
    elif c.scope.restores or "STRICT_THROUGHOUT" in c.traits or c.chance(.4):
        c.declare(f"int {old} = fegetround();")
        c.line(change)
    else:
        old = "FE_TONEAREST"
        c.line(change)
    c.scope.restores.append(f"fesetround({old});")
    yield
    c.line(c.scope.restores.pop())


def strict_statements(c):
    """The inside of a region."""
    uses_flags = c.chance(.7)
    if uses_flags:
        c.line(CLEAR)
    c.scope.flags_known = uses_flags or "STRICT_THROUGHOUT" in c.traits
    if c.chance(.8):
        with changed_mode(c):
            statements(c, 1, 3)
    else:
        statements(c, 1, 3)
    if uses_flags:
        read_flags(c)


def region(c, inside=strict_statements):
    with c.block(access=True):
        if c.wants("macros", .3):
            c.line(c.macro("STRICT", "", in_original('_Pragma("STDC FENV_ACCESS ON")')))
            c.may_declare = True
        else:
            c.pragma("STDC FENV_ACCESS ON")
        inside(c)


def knows_flags(c):
    return c.scope.access and c.scope.flags_known


@STATEMENTS.add("accesses", weight=4, when=may_change_mode)
@STATEMENTS.add(weight=2, when=may_change_mode)
def same_in_two_modes(c):
    value = real(c)
    observe(c, value)
    c.line(f"fesetround({any_mode(c)});")
    observe(c, value)


@STATEMENTS.add("accesses", when=may_change_mode)
def mode_in_branch(c):
    value = real(c)
    observe(c, value)
    c.line(f"if ({condition(c)}) fesetround({any_mode(c)});")
    observe(c, value)


@STATEMENTS.add("accesses", when=all_of(may_change_mode, may_nest))
def mode_in_loop(c):
    """The operands do not change, so the operation looks invariant."""
    def inside(c):
        name = c.local("r")
        c.results.append(name)
        steps = [f"{name} += (float){real(c)};",
                 f"fesetround({c.scope.integers[-1]} % 2 ? FE_UPWARD : FE_DOWNWARD);"]
        for step in c.random.sample(steps, 2):
            c.line(step)
    loop(c, inside)


@STATEMENTS.add("accesses", weight=2, when=may_change_mode)
def mode_within_expression(c):
    x, y = variable(c), variable(c)
    observe(c, f"({x} / {y} > 0 ? (fesetround({any_mode(c)}), {x} / {y}) : {x} * {y})")


@STATEMENTS.add("accesses", weight=4, when=has_access)
def flags_of_one_statement(c):
    c.line(CLEAR)
    STATEMENTS.write(c) if may_nest(c) and c.chance(.3) else observe(c, real(c))
    read_flags(c)


@STATEMENTS.add("accesses", when=knows_flags)
def flags_in_branch(c):
    observe(c, real(c))
    c.line(c.pick([f"if ({condition(c)}) {CLEAR}",
                   f"if (fetestexcept({c.pick(FLAGS)})) {{ seen++; {CLEAR} }}"]))


@STATEMENTS.add("accesses", weight=2, when=all_of(has_access, lacks_direction))
def held_environment(c):
    name = c.local("held")
    c.declare(f"fenv_t {name};")
    c.line(f"feholdexcept(&{name});")
    c.line(f"fesetround({any_mode(c)});")
    observe(c, real(c))
    c.line(f"{c.pick(['fesetenv', 'feupdateenv'])}(&{name});")


@STATEMENTS.add("accesses", weight=1, when=all_of(has_access, may_nest))
@STATEMENTS.add("guards", weight=2, when=all_of(has_access, may_nest))
def inner_mode(c):
    with c.block(), changed_mode(c):
        statements(c)


@STATEMENTS.add("signalling", weight=8, when=has_access)
def signalling_operand(c):
    name, one, zero = c.local("v"), literal(c, "1.0"), literal(c, "0.0")
    c.declare(f"double {name} = signalling_nan();")
    c.line(CLEAR)
    value = c.pick([f"{name} * {one}", f"{name} - {zero}", f"{name} / {one}", f"(float){name}",
                    f"({name} ? {one} : {zero})", f"(double)!{name}"])
    c.line(f"show_quiet({c.tag()}, {value});")
    read_flags(c)


@STATEMENTS.add("strict-callees", weight=8)
def strict_callee(c):
    """It has a pragma of its own, and may be inlined among its caller's arithmetic."""
    kind = c.pick(TYPES)
    inside = (f"int old = fegetround(), raised; {CLEAR} fesetround({c.pick(MODES)}); "
              f"*x = *x {operator(c)} y; raised = fetestexcept(FE_ALL_EXCEPT); fesetround(old); "
              "return raised;")
    name = strict_function(c, "strict", "int", f"double *x, {kind} y", inside)
    target = c.local("v")
    c.declare(f"double {target} = {real(c)};")
    observe_int(c, f"{name}(&{target}, {operand(c)})")
    observe(c, target)
