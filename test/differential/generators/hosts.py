"""The function under test: what kind of function it is, and the entry that the driver calls."""

from contextlib import contextmanager

from .case import TYPES, in_reference
from .expressions import real
from .variables import DECLARATIONS

INPUTS = {"float": "in->floats", "double": "in->doubles", "long double": "in->longs"}


def choose_home(c):
    if c.wants("system-headers", 1):
        c.home = "system"
    elif c.chance(.15):
        c.home = "header"
    if c.wants("openmp", .3):
        c.shared.append("#ifdef _OPENMP\n#include <omp.h>\n#endif")
        c.gcc_flags.add("-fopenmp")


@contextmanager
def definition(c, result, parameters, dependent=None, file_pragmas=(), pragmas=()):
    """Writes a function of some kind around the block, and yields what calls it. If it is a
    template, the type `dependent` becomes its parameter. `pragmas` open its body. Each of
    `file_pragmas` is one that stands before it and one that ends that."""
    name = callee = f"{c.name}_work"
    before, after = [], []
    header = f"{result} {name}({parameters})"
    from_macro = c.wants("macros", .3)
    if from_macro:
        header = f"static {result} name({parameters})"
    elif c.cxx and dependent and c.wants("templates", .5):
        header = f"template <class T> {header}".replace(f"({dependent} ", "(T ")
    elif c.cxx and c.wants("classes", .4):
        before, after = [f"struct {c.name}_host {{", "double member = 1.5;"], ["};"]
        c.scope.places.append("member")
        callee = f"{c.name}_host().{name}"
    elif c.cxx and not file_pragmas and c.wants("lambdas", .4):
        header, after = f"static const auto {name} = []({parameters}) -> {result}", [";"]
    elif not c.cxx and not c.c89 and c.chance(.1):
        header, after = f"inline {header}", [f"extern {header};"]
    else:
        header = c.pick(["", "static ", "__attribute__((noinline)) static "]) + header
    for pragma, _ in file_pragmas:
        c.pragma(pragma)
    c.lines += before
    start = len(c.lines)
    with c.block(header, in_macro=from_macro):
        for pragma in pragmas:
            c.pragma(pragma)
        c.scope.access = c.scope.flags_known = "STRICT_THROUGHOUT" in c.traits
        yield callee
    if from_macro:
        macro = c.unique("DEFINE")
        c.lines[start:] = [" \\\n".join([f"#define {macro}(name)", *c.lines[start:]]),
                           f"{macro}({name})"]
    c.lines += after
    for _, pragma in file_pragmas:
        c.pragma(pragma)


def entry(c, call, throws=False):
    """It does no arithmetic, as it may be called in any mode."""
    with c.block(f"static void {c.name}(const struct input *in)"):
        shown = f"show(0, {call});"
        c.line(f"try {{ {shown} }} catch (double x) {{ show(-1, x); }}" if throws else shown)


def result_type(c):
    """Returns it, and what gets a number from it. The trace has each copy of an object."""
    if not c.cxx or not c.wants("temporaries", .4):
        return c.pick(TYPES), ""
    name, tag = c.unique("Result"), c.tag()
    c.define(f"struct {name} {{ double v; {name}(double x) : v(x) {{}} "
             f"{name}(const {name} &o) : v(o.v) {{ show_int({tag}, 1); }} "
             f"~{name}() {{ show_int({tag}, 2); }} }};")
    return name, ".v"


@contextmanager
def scalar_host(c, direction="FE_DYNAMIC", **placement):
    """A function of two floating values, a small count and a mode. It ends by showing its
    variables."""
    first, second = c.pick(TYPES), c.pick(TYPES)
    parameters = f"{first} p, {second} q, int n, int mode"
    result, part = result_type(c)
    with definition(c, result, parameters, first, **placement) as callee:
        c.declare(in_reference(f"SCOPE({direction}) ") + "unsigned seen = (unsigned)(n + mode);")
        results_at = len(c.lines)
        c.declare("double s = q, t = p;")
        c.scope.places += ["p", "q", "s", "t"]
        vars(c.scope).update(doubles=["s", "t"], integers=["n"], direction=direction,
                             jumps={"return": 0, "goto done": 0}, nesting=0)
        for _ in range(c.random.randint(0, 2)):
            DECLARATIONS.write(c)
        with c.block():
            yield
        finish(c, results_at)
    arguments = [f"{INPUTS[first]}[0]", f"{INPUTS[second]}[1]"]
    if c.wants("constants", .3):
        arguments = [f"({first})1", f"({second})3"]
    entry(c, f"{callee}({', '.join(arguments)}, in->n, in->mode){part}", "throw" in c.jumped)


def formula_host(c, direction="FE_DYNAMIC", **placement):
    """A function that only returns. Variables and calls around a formula can hide a fault."""
    kind = c.pick(TYPES)
    parameters = f"{kind} p, {kind} q, int n"
    with definition(c, c.pick([kind, *TYPES]), parameters, kind, **placement) as name:
        vars(c.scope).update(values=["p", "q"], integers=["n"], direction=direction)
        c.line(in_reference(f"SCOPE({direction}) ") + f"return {real(c)};")
    entry(c, f"{name}({INPUTS[kind]}[0], {INPUTS[kind]}[1], in->n)")


def finish(c, results_at):
    if "goto done" in c.jumped:
        c.line("done:")
    c.line(f"show_int({c.tag()}, seen);")
    for name in c.results:
        c.line(f"show({name[1:]}, {name});")
    for name in c.scope.places + c.scope.values:
        c.line(f"show({c.tag()}, {name});")
    c.line(f"return {real(c)};")
    c.lines[results_at:results_at] = [f"  {c.pick(TYPES[:5] + TYPES[-1:])} {name} = 0;"
                                      for name in c.results]
