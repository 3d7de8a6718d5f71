"""The generator `regions`: ordinary hosts with nested regions, which get outlined."""

from .accesses import changed_mode, region, strict_statements
from .case import TYPES, has_gnu_library, is_c, is_modern
from .expressions import condition, literal, operator, real
from .hosts import definition, entry, scalar_host
from .statements import counting, loop, observe, statements, switch


def write(c):
    if has_gnu_library(c) and c.wants("traps", .5):
        traps_held(c)
    elif c.wants("ambient", .8):
        c.pick([mode_set_by_host, flags_raised_by_host, grown, grown])(c)
    elif is_c(c) and is_modern(c) and c.wants("captures", .15):
        matrix_parameter(c)
    else:
        with scalar_host(c):
            if c.chance(.6):
                worth_freeing(c)
            statements(c, 0, 1)
            c.weighted((4, region), (2, in_loop), (1, in_switch), (1, twice), (2, without_accesses),
                       (4 * c.wants("captures"), assigning))(c)
            statements(c, 0, 1)


def worth_freeing(c):
    """Under the default cost rule, only a host with something to gain is freed."""
    name = c.local("v")
    c.declare(f"double {name}[16] = {{1, 2, 3}};")
    header, i = counting(c, "12 + n")
    c.line(f"{header} {name}[{i}] = {name}[{i}] * s + t;")
    observe(c, f"{name}[n]")


def in_loop(c):
    loop(c, region)


def in_switch(c):
    switch(c, region)


def without_accesses(c):
    """Fences alone can keep such a region's results, so it may be fenced in line."""
    def inside(c):
        c.line(f"s = s {operator(c)} {c.pick([literal, real])(c)} {operator(c)} t;")
    loop(c, lambda c: region(c, inside))


def twice(c):
    region(c)
    statements(c)
    region(c)


def assigning(c):
    """The variable has no value before the region, and perhaps none after it."""
    name, always = c.local("u"), c.chance(.5)
    c.declare(f"{c.pick(TYPES)} {name}; int has_{name} = 0;")

    def inside(c):
        test = "" if always else f"if ({condition(c)}) "
        c.line(f"{test}{name} = {real(c)}, has_{name} = 1;")
        strict_statements(c)
    region(c, inside)
    c.line(f"if (has_{name}) show({c.tag()}, {name});")


def matrix_parameter(c):
    """The parameter is a pointer that is written as an array, and the region may move it."""
    rows = f"double m[{c.pick(['', 'n', 'restrict n', 'static 2'])}][n]"
    with definition(c, "double", f"int n, {rows}, double p, int mode") as callee:
        c.line("for (int i = 0; i < n; i++) m[0][i] *= p;")
        with c.block():
            c.pragma("STDC FENV_ACCESS ON")
            c.line(f"fesetround(mode), {c.pick(['m++, ', ''])}m[0][1] /= 3;")
            c.line("fesetround(FE_TONEAREST);")
        c.line("return m[0][1] + m[1][0];")
    c.traits.add("USES_ARRAYS")
    entry(c, f"{callee}(in->n / 2 + 3, (void *)(doubles + in->out), in->doubles[0], in->mode)")


# C leaves the rest undefined, as the host is outside the pragma. But such programs work under
# Clang, which makes the whole host strict, and so they must go on working.

def mode_set_by_host(c):
    """An operand is loaded after the change, or Clang could merge with an earlier operation."""
    with scalar_host(c), changed_mode(c):
        observe(c, "tame_doubles[n] / t")
        region(c, statements)
        observe(c, "tame_doubles[n + 5] * t")


def grown(c):
    """Only a stretch of the host uses the environment, so a region can grow over that."""
    def stretch(c):
        with changed_mode(c):
            observe(c, "tame_doubles[n + 1] / t")
            region(c, statements)
            observe(c, "tame_doubles[n + 5] * t")

    def flags(c):
        c.line("feclearexcept(FE_ALL_EXCEPT);")
        region(c, lambda c: observe(c, "tame_doubles[n + 2] / t"))
        c.line(f"show({c.tag()}, fetestexcept(FE_DIVBYZERO | FE_INVALID));")

    def in_block(c):
        with c.block(c.pick(["", f"if ({condition(c)})"])):
            c.pick([stretch, stretch, flags])(c)

    with scalar_host(c):
        worth_freeing(c)
        statements(c, 0, 1)
        in_block(c)
        statements(c, 0, 2)


def flags_raised_by_host(c):
    """The driver clears the flags before each call, and fesetmode leaves them (C23 7.6.5.4)."""
    with definition(c, "int", "double *out, double p, double q, int n") as callee:
        c.declare("double quotient; int raised;")
        header, i = counting(c, "n")
        c.line(f"{header} out[{i}] = out[{i}] * p + 1;")
        c.line("quotient = p / q;")
        with c.block():
            c.pragma("STDC FENV_ACCESS ON")
            c.line(c.pick(["fesetmode(FE_DFL_MODE);" * has_gnu_library(c),
                           "feclearexcept(FE_INEXACT);", "fesetround(FE_TONEAREST);"]))
            c.line("raised = fetestexcept(FE_DIVBYZERO);")
        c.line("if (n % 2) out[0] = quotient;")
        c.line("return raised;")
    c.traits.add("USES_ARRAYS")
    entry(c, f"{callee}(doubles + in->out, in->doubles[0], in->doubles[1], in->n)")


def traps_held(c):
    """The caller has a trap on. The host guards its divisions, and the region holds the trap."""
    with definition(c, "double", "double *out, const double *a, double p, int n") as callee:
        c.declare("double first;")
        header, i = counting(c, "n")
        c.line(f"{header} out[{i}] = a[{i}] != 0 ? p / a[{i}] : {literal(c)};")
        with c.block():
            c.pragma("STDC FENV_ACCESS ON")
            c.declare("fenv_t held;")
            c.line("feholdexcept(&held);")
            c.line("first = p / a[0];")
            c.line("fesetenv(&held);")
        c.line("return first;")
    c.traits.add("USES_ARRAYS")
    entry(c, f"(feenableexcept(FE_DIVBYZERO), "
             f"{callee}(doubles + in->out, doubles + in->a, in->doubles[0], in->n))")
