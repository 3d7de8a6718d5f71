"""Macros that hold arithmetic, and macros and typedefs that differ in a second configuration."""

from .case import has_direction, is_cxx, may_call
from .expressions import EXPRESSIONS, literal, macro_argument, operand, operator, real, variable
from .statements import STATEMENTS, place


def argument(c, form=operand):
    return macro_argument(form(c))


@EXPRESSIONS.add("macros", weight=6, when=may_call)
def function_like(c):
    with c.seeing(values=["(x)", "(y)"], suffix=c.scope.suffix, direction=c.scope.direction):
        name = c.macro("MIX", "(x, y)", f"((x) {operator(c)} {operand(c)} {operator(c)} (y))")
    return f"{name}({argument(c)}, {argument(c)})"


@EXPRESSIONS.add("macros")
def operator_as_argument(c):
    name = c.macro("APPLY", "(x, op, y)", "(x op y)")
    return f"{name}({argument(c)}, {operator(c)}, {argument(c)})"


@EXPRESSIONS.add("macros", weight=2, when=lambda c: c.scope.calls == 0)
def object_like(c):
    """It uses the function's variables, and may be only a part of an expression."""
    if c.chance(.5):
        return c.macro("RATIO", "", f"({variable(c)} / {variable(c)})")
    return f"({operand(c)} * {c.macro('TAIL', '', f'{variable(c)} + {literal(c)}')})"


@EXPRESSIONS.add("macros", weight=2)
def passed_through(c):
    variadic = not c.c89 and c.chance(.5)
    name = c.macro("SAME", *(("(...)", "__VA_ARGS__") if variadic else ("(x)", "x")))
    return f"{name}({real(c) if variadic else argument(c, real)})"


@EXPRESSIONS.add("templates", when=is_cxx)
def comma_in_template_arguments(c):
    name = c.unique("Ratio")
    c.define(f"template <int N, int D> struct {name} {{ static const int sum = N + D; }};")
    return f"({operand(c)} {operator(c)} {name}<1, 2>::sum)"


@STATEMENTS.add("macros")
def statement_macro(c):
    name = c.macro("UPDATE", "(x, op, y)", "do { (x) op##= (y); } while (0)")
    c.line(f"{name}({place(c)}, {operator(c)}, {argument(c, real)});")


@EXPRESSIONS.add("configuration", weight=4)
def configured_constant(c):
    first, second = c.pick([(literal(c), literal(c)), ("2", "3"), ("4.0", literal(c, "0.1")),
                            (literal(c, "0.1"), "0.5"), ("1", literal(c, "0.7f"))])
    if has_direction(c) and first == "1":
        second = "7"  # In place, the output refuses to build if an integer has become a fraction.
    return f"({operand(c)} {operator(c)} {c.configured('STEP', first, second)})"


@EXPRESSIONS.add("configuration")
def configured_wrapper(c):
    second = c.pick(["((v) > 2 ? 2 : (v))", "((v) / 3)", f"counted({c.tag()}, v)"])
    return f"{c.configured('OUT', '(v)', second, '(v)')}({argument(c, real)})"


@EXPRESSIONS.add("configuration", weight=2)
def configured_cast(c):
    return f"(({c.configured_type(*c.random.sample(['float', 'double'], 2))}){operand(c)})"


@STATEMENTS.add("configuration", when=lambda c: not c.scope.in_macro)
def directive_in_expression(c):
    target, test = place(c), c.pick(["#ifndef OTHER", "#ifdef OTHER", "#if 1"])
    if has_direction(c):
        test = "#if 1"  # In place, the tool refuses an arm that is off.
    c.line(f"{target} = {variable(c)} / 3")
    c.lines += [test, f"    + {variable(c)} * 7", "#endif"]
    c.line(f"    - {variable(c)};")


def empty_macro(c, value):
    """A statement that does something only in the second configuration."""
    return f"{c.configured('TRACE', '', f'counted({c.tag()}, v)', '(v)')}({value});"


@STATEMENTS.add("configuration")
def traced_if_configured(c):
    """The tool cannot fence what only another configuration computes, so this rounds nothing."""
    doubles = [name for name in ("s", "t") if name in c.scope.places]
    c.line(empty_macro(c, c.pick(doubles or ["2.0"])))
