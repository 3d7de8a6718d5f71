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
def definition(c, result, parameters, file_pragmas=(), dependent=None):
    """Writes a function of some kind around the block. Yields what calls it. If it is a template,
    the type `dependent` becomes its parameter."""
    name = callee = f"{c.name}_work"
    before, after = [], []
    header = f"{result} {name}({parameters})"
    from_macro = c.wants("macros", .3)
    if from_macro:
        header = f"static {result} name({parameters})"
    elif c.cxx and dependent and c.wants("templates", .5):
        header = f"template <class T> {header}".replace(f"({dependent} ", "(T ")
    elif c.cxx and c.wants("classes", .4):
        before, after = [f"struct {c.name}_host {{"], ["};"]
        callee = f"{c.name}_host().{name}"
    elif c.cxx and not file_pragmas and c.wants("lambdas", .4):
        header, after = f"static const auto {name} = []({parameters}) -> {result}", [";"]
    else:
        header = c.pick(["", "static ", "__attribute__((noinline)) static "]) + header
    for pragma, _ in file_pragmas:
        c.pragma(pragma)
    c.lines += before
    start = len(c.lines)
    with c.block(header, in_macro=from_macro):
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


@contextmanager
def scalar_host(c, file_pragmas=(), pragmas=(), direction="FE_DYNAMIC", templates=True):
    """A function of two floating values, a small count and a mode. It ends by showing its
    variables. Each of `file_pragmas` is a pragma and the one that ends it."""
    first, second = c.pick(TYPES), c.pick(TYPES)
    parameters = f"{first} p, {second} q, int n, int mode"
    with definition(c, c.pick(TYPES), parameters, file_pragmas, templates and first) as callee:
        for pragma in pragmas:
            c.pragma(pragma)
        c.declare(in_reference(f"SCOPE({direction}) ") + "unsigned seen = (unsigned)(n + mode);")
        results_at = len(c.lines)
        c.declare("double s = q, t = p;")
        vars(c.scope).update(
            places=["p", "q", "s", "t"], doubles=["s", "t"], integers=["n"], direction=direction,
            access="STRICT_THROUGHOUT" in c.traits, flags_known="STRICT_THROUGHOUT" in c.traits,
            jumps={"return": 0, "goto done": 0}, nesting=0)
        for _ in range(c.random.randint(0, 2)):
            DECLARATIONS.write(c)
        with c.block():
            yield
        finish(c, results_at)
    arguments = [f"{INPUTS[first]}[0]", f"{INPUTS[second]}[1]"]
    if c.wants("constants", .3):
        arguments = [f"({first})1", f"({second})3"]
    entry(c, f"{callee}({', '.join(arguments)}, in->n, in->mode)", "throw" in c.jumped)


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
