"""The generator `loops`: loops over arrays in strict code.

A plain one may be vectorised. Most features add a trait that forbids that or makes it hard. Indexes
stay between -64 and 191, which the driver's arrays allow.
"""

from .accesses import CLEAR, any_mode, changed_mode, read_flags, region
from .case import Forms, has_access, is_cxx, is_modern
from .expressions import EXPRESSIONS, cast, comparison, literal, operand, operator, real
from .fences import strict_placement
from .helpers import dynamic_call, pointer_to_function
from .hosts import INPUTS, definition, entry
from .macros import empty_macro
from .rounding import rounded_block

LOOPS, HEADERS, STEPS = Forms(), Forms(), Forms()


def beyond_n(c, text):
    """For text that may use an element outside the first n."""
    c.traits.discard("WITHIN_N")
    return text


# Headers. Each returns its text, in which `i` counts.

def declared(c, kind, rest):
    if c.c89:
        c.declare(f"{kind} i;")
    return f"for ({'' if c.c89 else kind + ' '}{rest})"


@HEADERS.add(weight=3)
def upward(c):
    return declared(c, "int", "i = 0; i < n; i++")


@HEADERS.add("shapes", weight=10)
def other_shape(c):
    if c.chance(.1):
        return declared(c, "int", beyond_n(c, "i = 0; i < 64; i++"))
    return declared(c, *c.pick([
        ("unsigned long", "i = 0; i < (unsigned long)n; ++i"), ("long", "i = 1; i <= n - 2; i++"),
        ("unsigned", "i = 0; i != (unsigned)n; i += 1"), ("int", "i = 3; n > i; i++"),
        ("unsigned char", "i = 0; i < n; i++"), ("int", "i = n - 1; i >= 0; i--"),
        ("int", "i = 0; i < n; i += 2"), ("int", "i = n; i-- > 0;"),
        ("int", "i = 0; i + 1 < n; i = i + 1"), ("int", "i = n / 2; i < n; i++"),
        ("long", "i = 0; n >= n % 3 + 1 + i; i++"), ("int", "i = n - 1; i + 1 > 0; i--"),
        ("int", "i = 0; i + 2 <= n; i += 2"),
        ("int", "i = 0; i < n; i++, k++"), ("int", "i = 0; i < (n < 40 ? n : 40); i++")]))


@HEADERS.add("shapes", weight=2)
def counter_outside(c):
    c.declare("int i = 0;")
    c.after_loop = "k += i;"
    return c.pick(["for (; i < n; i++)", "for (i = 1; i < n; ++i)", "while (++i < n)"])


@HEADERS.add("side-effects", weight=1)
def bound_with_effect(c):
    return declared(c, "int", c.pick(["i = 0; i < (k++, n); i++", "i = k++ % 2; i < n; i++"]))


@HEADERS.add("templates", when=is_cxx)
def bound_with_comma(c):
    name = c.unique("Grid")
    c.define(f"template <int R, int C> struct {name} {{ static const int size = R * C; }};")
    return declared(c, "int", beyond_n(c, f"i = 0; i < {name}<8, 8>::size; i++"))


@HEADERS.add("macros", weight=2, when=is_modern)
def header_from_macro(c):
    return c.macro("EACH", "(i, n)", "for (int i = 0; i < (n); i++)") + "(i, n)"


@HEADERS.add("configuration")
def configured_stride(c):
    return declared(c, "int", f"i = 0; i < n; i += {c.configured('STRIDE', '1', '2')}")


# Elements and other operands.

def element(c, array):
    if c.wants("configuration", .2):
        return beyond_n(c, f"{array}[i + {c.configured('LAG', '0', '1')}]")
    if c.wants("shapes", .1):
        return c.pick([f"(*({array} + i))", f"{array}[n - 1 - (int)i]"])
    if c.wants("shapes", .12):
        return beyond_n(c, c.pick([f"{array}[i + 1]", f"{array}[(int)i - 1]", f"{array}[2 * i]",
                                   f"{array}[n + i]", f"{array}[2]", f"({array} + 3)[i]"]))
    return f"{array}[i]"


def in_loop(c):
    return c.scope.in_loop


@EXPRESSIONS.add("casts", weight=4, when=in_loop)
def converted_element(c):
    value = c.pick(["other[i]", "ints[i]", "shorts[i]", "bytes[i]", "i", "n"])
    return f"({operand(c)} {operator(c)} {c.pick([value, cast(c, c.element, value)])})"


# Statements of a body.

@STEPS.add(weight=6)
def store(c):
    c.line(f"{element(c, 'out')} {c.pick(['', '', operator(c)])}= {real(c)};")


@STEPS.add(weight=1)
def temporary(c):
    name = c.local("t")
    c.declare(f"{c.pick(['const ', ''])}{c.element} {name} = {real(c)};")
    c.scope.values.append(name)
    c.line(f"out[i] = {name} {operator(c)} {operand(c)};")


@STEPS.add("casts")
def converting_store(c):
    kind, array = c.pick([("int", "ints"), ("short", "shorts"), ("unsigned char", "bytes")])
    tame = f"(tame_{c.element}s[i] * {literal(c, '1.5f')})"
    c.line(c.pick([f"other[i] = {real(c)};", f"other[i] {operator(c)}= {real(c)};",
                   f"{array}[i] = {cast(c, kind, tame)};", f"{array}[i] = {tame};"]))


@STEPS.add("reductions", weight=8)
def carried(c):
    c.line(c.pick([f"total {operator(c)}= {real(c)};", f"total += {real(c)};", f"p = {real(c)};",
                   f"out[0] += {real(c)};", f"if (i) out[i] = out[i - 1] / {operand(c)};",
                   f"k += {comparison(c)};", f"if ({comparison(c)}) k++;"]))


@STEPS.add("reductions", weight=1)
def recurrence(c):
    c.line(beyond_n(c, f"out[i + 1] = out[i] {operator(c)} {operand(c)};"))


@STEPS.add("branches", weight=5)
def guarded(c):
    c.line(c.pick([f"if (b[i] != 0) out[i] = {operand(c)} / b[i];",
                   f"if ({comparison(c)}) out[i] = {real(c)}; else out[i] = {operand(c)};",
                   f"if ({comparison(c)}) out[i] {operator(c)}= {real(c)};",
                   f"if (n % 2) out[i] = {real(c)};",
                   f"if ((int)i + 1 < n && {comparison(c)}) out[i] = a[i + 1];"]))


@STEPS.add("branches", weight=6)
def chosen(c):
    """Both arms set the same place, from elements that the condition has read."""
    def arm():
        values = ["a[i]", "b[i]", "-a[i]", "p", literal(c)]
        first, second, third = (c.pick(values) for _ in range(3))
        return c.pick([first, f"{first} {operator(c)} {second}",
                       f"{first} * {second} {operator(c)} {third}",
                       f"({first} > {second} ? {third} {operator(c)} p : {second})"])
    test = f"a[i] {c.pick(['<', '>=', '==', '!='])} b[i]"
    c.line(c.pick([f"out[i] = {test} ? {arm()} : {arm()};",
                   f"if ({test}) out[i] {operator(c)}= {arm()}; else out[i] = {arm()};",
                   f"{{ {c.element} t = p; if ({test}) t = {arm()}; out[i] = t; }}"]))


@STEPS.add("exits", weight=6)
def early_exit(c):
    leave = "".join(c.scope.restores[:1]) + f" return {real(c)};"
    c.line(c.pick(["if (a[i] > 12) break;", "if (a[i] < 2) continue;",
                   f"if (b[i] > 12) {{ {leave} }}"]))
    store(c)


@STEPS.add("side-effects", weight=4)
def stepping(c):
    c.line(c.pick([f"out[k++ % (i + 1)] {operator(c)}= {real(c)};", "out[i]++;",
                   f"out[i] = a[k++ % (i + 1)] {operator(c)} b[i];",
                   f"out[i] = other[i] = {real(c)};"]))


@STEPS.add("unused", weight=5)
def dead_store(c):
    c.line(f"out[i] = {real(c)};")
    c.line("out[i] = a[i];")


@STEPS.add("configuration")
def traced(c):
    store(c)
    c.line(empty_macro(c, "out[i]"))


@STEPS.add("configuration")
def configured_operand(c):
    c.line(f"out[i] = out[i] * d + {operand(c)};")


@STEPS.add("function-pointers", weight=8)
def through_pointer(c):
    c.line(f"out[i] = {dynamic_call(c.function_pointer, operand(c))};")


@STEPS.add("accesses", weight=5, when=lambda c: c.scope.restores)
def both_bounds(c):
    value = real(c)
    for array, mode in (("out", "FE_DOWNWARD"), ("other", any_mode(c))):
        c.line(f"fesetround({mode});")
        c.line(f"{array}[i] = {value};")


@STEPS.add("accesses", weight=5, when=has_access)
def flags_of_each(c):
    flag = c.pick(["FE_OVERFLOW", "FE_INEXACT", "FE_DIVBYZERO | FE_INVALID"])
    c.line(f"feclearexcept({flag});")
    store(c)
    c.line(f"if (fetestexcept({flag})) {c.pick(['k++;', 'out[i] = 0;', 'break;'])}")


# Loops.

def enter_body(c):
    c.scope.in_loop = True
    c.scope.values += [element(c, array) for array in ("a", "a", "b", "b", "out")]


def steps(c):
    for _ in range(c.pick([1, 1, 1, 2, 3])):
        STEPS.write(c)


@LOOPS.add(weight=8)
def indexed_loop(c, inside=steps):
    c.after_loop = None
    with c.block(HEADERS.write(c)):
        enter_body(c)
        inside(c)
    if c.after_loop:
        c.line(c.after_loop)


@LOOPS.add("directions", weight=16)
def rounded_loop(c):
    rounded_block(c, indexed_loop)


def loops(c):
    for _ in range(c.pick([1, 1, 1, 2])):
        with c.block():
            LOOPS.write(c)


def strict_loops(c):
    c.line(CLEAR)
    with changed_mode(c):
        loops(c)
    read_flags(c)


def region_in_loop(c):
    def inside(c):
        if c.wants("directions"):
            rounded_block(c, store)
        elif c.chance(.5):
            with changed_mode(c):
                store(c)
        else:
            store(c)

    def step(c):
        c.declare(f"{c.element} plain = a[i] + b[i];")
        c.scope.values.append("plain")
        with c.block(c.pick(["", "if (plain > 3)"])):
            region(c, inside)
        c.line("other[i] = plain;")
    indexed_loop(c, step)


def only_a_loop(c):
    """Variables and calls around a loop can hide a fault."""
    header = upward(c)
    enter_body(c)
    c.line(header)
    c.indent += 1
    store(c)
    c.indent -= 1


def loops_and_trace(c):
    c.declare(f"{c.element} total = p; int k = 0; unsigned seen = (unsigned)mode;")
    if "configuration" in c.features:
        c.declare(f"{c.configured_type(c.element, c.other_element)} d = p;")
        c.line("(void)d;")
    if "function-pointers" in c.features:
        c.function_pointer = pointer_to_function(c)
        c.line(f"(void){c.function_pointer};")
    with c.block():
        if c.scope.access:
            c.pick([strict_loops, loops])(c)
        elif c.wants("hot-regions", .9):
            region_in_loop(c)
        else:
            region(c, strict_loops)
    c.line("(void)a, (void)b, (void)other;")
    c.line(f"show({c.tag()}, p), show_int({c.tag()}, k), show_int({c.tag()}, seen);")
    c.line("return total;")


def write(c):
    c.element, c.other_element = c.pick([("double", "float"), ("float", "double")])
    c.traits |= {"USES_ARRAYS", "WITHIN_N"}
    restrict = c.pick(["", "__restrict "])
    if c.wants("overlap", .9):
        c.traits.add("MAY_OVERLAP")
        restrict = ""
    placement = strict_placement(c) if c.chance(.55) else {}
    bare = placement and c.chance(.35)
    parameters = (f"{c.element} *{restrict}out, const {c.element} *a, const {c.element} *b, "
                  f"{c.other_element} *other, {c.element} p, int n, int mode")
    dependent = "directions" not in c.features and c.element
    with definition(c, "void" if bare else "double", parameters, dependent, **placement) as name:
        vars(c.scope).update(values=["p"], integers=["n"], suffix="f" * (c.element == "float"))
        (only_a_loop if bare else loops_and_trace)(c)
    arrays = ", ".join(f"{c.element}s + in->{start}" for start in ("out", "a", "b"))
    arrays += f", {c.other_element}s + in->out"
    call = f"{name}({arrays}, {INPUTS[c.element]}[0], in->n, in->mode)"
    entry(c, f"({call}, 0)" if bare else call)
