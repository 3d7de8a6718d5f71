"""Loops whose body is a lambda or a function object, for the generator `loops`."""

from .case import body, is_cxx
from .helpers import function
from .loops import LOOPS
from .shapes import plain, plain_header


def captures(c, *names):
    listed = ", ".join(c.pick(["", "&"]) + name for name in names)
    return c.pick(["=", "&", listed, f"=, &{names[0]}", f"&, {names[0]}"])


def disturb(c):
    """After a lambda has captured `scale`, the name may come to have another value or meaning."""
    c.line(c.weighted((6, ""), (1, "scale = b[0];"), (1, f"{{ {c.element} &r = scale; r = 3; }}")))
    return c.weighted((6, ""), (1, f"for (const {c.element} scale : {{a[0]}}) if (scale != 77)"))


def start(c):
    c.shared += ["#include <algorithm>", "#include <initializer_list>"]
    c.traits.discard("WITHIN_N")
    c.declare(f"{c.element} scale = p;")


@LOOPS.add("lambdas", weight=14, when=is_cxx)
def indexed_lambda(c):
    start(c)
    index = c.pick(["int", "long", "auto"] if c.dialect != "c++11" else ["int", "long"])
    value = f"scale * {plain(c, ['a[j]', 'a[j + 1]', 'b[j]', 'b[2]', 'scale'])} + a[j] / b[j]"
    stores = c.chance(.4)
    statements = f"out[j] = {value};" if stores else f"return {value};"
    names = ["scale", "a", "b"] + ["out"] * stores
    c.declare(f"auto at = [{captures(c, *names)}]({index} j) {body(statements)};")
    with c.block(disturb(c)), c.block(plain_header(c)):
        c.line("at(i);" if stores else "out[i] = at(i);")
        c.line(c.weighted((6, ""), (1, "scale = a[i];")))


def function_object(c, value):
    name, kind = c.unique("Step"), c.element
    change = c.weighted((5, ""), (1, "scale = x; "))
    c.define(f"struct {name} {{ {kind} scale;",
             f"  {kind} operator()({kind} x) {body(f'{change}return {value};')}",
             "  int operator()(int) const { return 1; } };")
    made = c.pick(["scale", "a[0]", "out[1]", "scale / 3", f"({kind})n", f"({kind})k++"])
    if c.chance(.5):
        return f"{name}{{{made}}}"
    c.declare(f"{name} step = {{{made}}};")
    return "step"


@LOOPS.add("standard-library", weight=14, when=is_cxx)
def algorithm_with_callable(c):
    start(c)
    kind = c.element
    value = f"x / scale + {plain(c, ['x', 'x', 'scale'])}"
    parameter = c.pick([kind, f"const {kind} &", c.other_element] +
                       ["auto", "const auto &"] * (c.dialect != "c++11"))
    written = f"[{captures(c, 'scale')}]({parameter} x) {body(f'return {value};')}"
    way = c.pick(["inline", "named", "named", "object", "function"])
    if way == "named":
        c.declare(f"auto step = {written};")
    elif way == "object":
        written = function_object(c, value)
    elif way == "function":
        written = function(c, "step", kind, f"{kind} x", f"return x / 3 + {plain(c, ['x'])};")
    with c.block(disturb(c)):
        c.line(f"std::transform(a, a + n, out, {'step' if way == 'named' else written});")
    c.line("total += scale;")
