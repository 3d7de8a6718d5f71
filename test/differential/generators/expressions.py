"""Expressions of floating type. None assigns, so their operands may be evaluated in any order."""

from .case import (TYPES, Forms, all_of, has_access, in_original, in_reference, is_cxx, is_modern,
                   is_strict, lacks_direction, variant, wrapped)

EXPRESSIONS = Forms()

DIGITS = ["0.1", "3.0", "0.7", "2.0", "1.5", "0.5", "7.0", "1.1", "4.0", "0.3"]
ODD_LITERALS = ["1e-30f", "0.3L", "1e300", "1e-300", "3e38f", ".1F", "1.E1", "7.l", "4.9e-324",
                "16777217.0", "1.00000000000000000001L", "0.333333333333333333333333"]
HEXADECIMAL = ["0x1.8p1000", "0x1p-1074", "0x1.000002p0f", "0x1.0000000000001p0", "0x1p-3L"]
INTEGERS = ["2", "3", "4", "7", "10", "16777217", "3u", "8L"]
WIDE_INTEGERS = ["9007199254740993", "0xffffffffffffffffu", "'a'"]


def literal(c, text=None):
    suffix = c.scope.suffix if c.scope.suffix is not None else c.pick(["", "", "f"])
    return wrapped("LITERAL", text or c.pick(DIGITS) + suffix)


def integer(c):
    if c.scope.integers and c.chance(.5):
        return c.pick(c.scope.integers)
    return wrapped("INTEGER", c.pick(INTEGERS))


def variable(c):
    return c.pick(c.scope.places + c.scope.values)


def operator(c):
    return c.pick("+-**//")


def operand(c):
    """A variable or, near the root of an expression, any form."""
    if c.depth >= 2 or c.chance(.55):
        return variable(c)
    return real(c)


def real(c):
    c.depth += 1
    text = EXPRESSIONS.write(c)
    c.depth -= 1
    return text


def converted(c, kind="double"):
    """An operand for a list in braces, where C++ allows no narrowing."""
    return f"({kind}){operand(c)}" if c.cxx else operand(c)


def macro_argument(text):
    """Only parentheses hide a comma from the preprocessor; braces and angle brackets do not."""
    depth = 0
    for character in variant(text, reference=False):
        depth += {"(": 1, ")": -1}.get(character, 0)
        if character == "," and depth == 0:
            return f"({text})"
    return text


def comparison(c):
    a, b = operand(c), operand(c)
    if a == b:  # GCC folds x < x even when it does not optimise, and could not check the oracle.
        b = literal(c)
    return c.weighted((8, f"{a} {c.pick(['<', '<=', '>', '>=', '==', '!='])} {b}"),
                      (not c.c89, f"__builtin_isless({a}, {b})"), (1, f"!{a}"))


def condition(c):
    odd = f"{c.pick(c.scope.integers)} % 2"
    return c.pick([odd, odd, comparison(c), f"{odd} {c.pick(['&&', '||'])} {comparison(c)}"])


def cast(c, kind, text):
    """In any spelling that the language has."""
    if c.chance(.35):
        alias = c.unique("type")
        c.define(f"typedef {kind} {alias};")
        kind = alias
    spellings = [f"({kind}){text}", f"(({kind}){text})", f"({kind})({text})"]
    if c.cxx:
        spellings += [f"static_cast<{kind}>({text})"] * 2
        spellings += [f"{kind}({text})"] * 2 * (" " not in kind)
    return c.pick(spellings)


def to_int(c):
    """The conversion is made only where it is defined."""
    x = variable(c)
    return f"({x} > 0 && {x} < 1000 ? (int){x} : 1)"


@EXPRESSIONS.add(weight=8)
def binary(c):
    return f"({operand(c)} {operator(c)} {operand(c)})"


@EXPRESSIONS.add(weight=3)
def with_constant(c):
    return f"({operand(c)} {operator(c)} {c.pick([literal, literal, integer])(c)})"


@EXPRESSIONS.add(weight=1)
def product_and_sum(c):
    return f"({operand(c)} * {operand(c)} {c.pick('+-')} {operand(c)})"


@EXPRESSIONS.add("branches")
def choice(c):
    a = variable(c)
    b = c.pick([name for name in c.scope.places + c.scope.values if name != a] or ["2"])
    return c.pick([f"({a} < {b} ? {a} : {b})", f"({b} != 0 ? {a} / {b} : {a})",
                   f"({comparison(c)} ? {real(c)} : {operand(c)})"])


@EXPRESSIONS.add("identities", weight=8)
def identity(c):
    a, b, x = operand(c), operand(c), variable(c)
    zero, one, two = (literal(c, text) for text in ("0.0", "1.0", "2.0"))
    return c.pick([
        f"(-(-{a} * {b}))", f"(-(-{a} / {b}))", f"(-(-{a} - {b}))", f"(-({a} - {b}))",
        f"(-{a} * -{b})", f"({a} + {zero})", f"({a} - {zero})", f"({zero} - {a})", f"({a} + 0)",
        f"({a} * {zero})", f"({a} * {one})", f"({a} / -{one})", f"({a} / {two})", f"({x} - {x})",
        f"({x} / {x})", f"({x} + -{x})", f"(({x} + {b}) - {x})", f"(-({a} * -{literal(c)}))"])


@EXPRESSIONS.add("constants", weight=6)
def constant_operands(c):
    same = literal(c)
    # In ordinary code GCC makes -n of 0.0 - n, even when it does not optimise.
    is_ordinary = not (c.scope.access or c.scope.calls) and c.scope.direction == "FE_DYNAMIC"
    return c.pick([f"({literal(c)} {operator(c)} {literal(c)})",
                   f"({same} {'+' if is_ordinary else '-'} {same})",
                   f"({integer(c)} / {literal(c)})", f"({literal(c)} / {literal(c, '0.0')})",
                   f"({literal(c, '1e300')} * {literal(c, '1e30')})", f"((float){literal(c)})"])


@EXPRESSIONS.add("constants", weight=4)
def constant_argument(c):
    return literal(c)


@EXPRESSIONS.add("literals", weight=6)
def odd_literal(c):
    has_hexadecimal = c.dialect not in ("c89", "c++11")
    text = literal(c, c.pick(ODD_LITERALS + HEXADECIMAL * has_hexadecimal))
    return f"({operand(c)} {operator(c)} {c.pick(['', '-'])}{text})"


@EXPRESSIONS.add("literals", weight=1, when=is_modern)
def wide_integer(c):
    return f"({operand(c)} {operator(c)} {wrapped('INTEGER', c.pick(WIDE_INTEGERS))})"


@EXPRESSIONS.add("extended-types", when=lambda c: c.dialect == "gnu17")
def extended_literal(c):
    """These are exact, so no direction changes them. Nothing is narrowed to _Float16."""
    return c.pick([f"((double)({operand(c)} {operator(c)} {c.pick(['3.0q', '0x1.8p-70Q'])}))",
                   f"({operand(c)} {operator(c)} {c.pick(['3.0f16', '0.75F16'])})"])


@EXPRESSIONS.add("casts", weight=4)
def floating_cast(c):
    return cast(c, c.pick(TYPES), operand(c))


@EXPRESSIONS.add("casts", weight=4)
def quotient_of_integers(c):
    kind = c.pick(TYPES[:-1])
    return f"({operand(c)} * ({cast(c, kind, integer(c))} / {cast(c, kind, integer(c))}))"


@EXPRESSIONS.add("casts", weight=5)
def cast_literal(c):
    kind = c.pick(["int", "int", "unsigned", "short", "long", "float", "double"])
    divisor = cast(c, kind, c.pick(["2", "4", "3", "8.0"]))
    return f"({operand(c)} {c.pick(['/', operator(c)])} {divisor})"


@EXPRESSIONS.add("casts", weight=1)
def through_integer(c):
    wide = c.pick(["unsigned long", "long", "unsigned"])
    large = f"({cast(c, wide, to_int(c))} * 0x1fffff - 0x1fffff)"
    return cast(c, c.pick(TYPES), c.pick([large, f"(0ul - {to_int(c)} / 2)"]))


@EXPRESSIONS.add("side-effects", weight=4)
def counted(c):
    return f"counted({c.tag()}, {operand(c)})"


@EXPRESSIONS.add("library")
def exact_function(c):
    """IEEE 754 fixes these results, so ordinary code may fold them."""
    suffix = "" if c.c89 else c.scope.suffix or ""
    return c.pick([f"fabs{suffix}({operand(c)})", f"sqrt{suffix}({operand(c)})",
                   f"sqrt{suffix}(fabs{suffix}({operand(c)}))"])


@EXPRESSIONS.add("library", weight=6, when=all_of(is_strict, is_modern))
def rounded_function(c):
    name = c.pick(["rint", "nearbyint", "floor", "ceil", "trunc", "sqrt", "exp", "cbrt", "fma"])
    suffix = c.scope.suffix if c.scope.suffix is not None else c.pick(["", "", "f"])
    prefix = c.pick(["", "", "", "__builtin_"]) if lacks_direction(c) else ""
    arguments = ", ".join(operand(c) for _ in range(3 if name == "fma" else 1))
    return f"{in_original(prefix)}{name}{suffix}({arguments})"


@EXPRESSIONS.add("library", weight=1, when=all_of(has_access, lacks_direction))
def flt_rounds(c):
    c.shared.append("#include <float.h>")
    return f"({operand(c)} + {in_reference('CURRENT_')}FLT_ROUNDS)"


@EXPRESSIONS.add("lambdas", weight=5, when=is_cxx)
def lambda_called_at_once(c):
    scope = in_reference(f"SCOPE({c.scope.direction}) ")
    name = c.local("x")
    return (f"[&]({c.pick(TYPES)} {name}) {{ {scope}return {name} {operator(c)} {literal(c)}; }}"
            f"({operand(c)})")
