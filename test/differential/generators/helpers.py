"""Functions that strict code calls, in C and C++. They stand above its pragma."""

from .case import (TYPES, all_of, body, in_original, in_reference, is_c, is_modern,
                   lacks_direction, may_call)
from .expressions import EXPRESSIONS, converted, integer, literal, operand, operator, real
from .statements import STATEMENTS, observe


def formula(c, *names):
    """An expression for a helper's body, which uses each of the names."""
    with c.seeing(values=list(names)):
        depth, c.depth = c.depth, 1
        text = real(c)
        c.depth = depth
    for name in names:
        if name not in text.replace("(", " ").replace(")", " ").replace(",", " ").split():
            text = f"({text} {operator(c)} {name})"
    return text


def specifiers(c):
    inline = "__inline__" if c.c89 else "inline"
    return c.pick(["static", f"static {inline}", "inline" if c.cxx else f"static {inline}",
                   "__attribute__((noinline)) static",
                   f"__attribute__((always_inline)) static {inline}"])


def function(c, stem, result, parameters, statements):
    name = c.unique(stem)
    c.define(f"{specifiers(c)} {result} {name}({parameters}) {body(statements)}")
    return name


def strict_function(c, stem, result, parameters, statements):
    """One with a pragma of its own."""
    name, pragma = c.unique(stem), in_original('_Pragma("STDC FENV_ACCESS ON") ')
    c.define(f"{specifiers(c)} {result} {name}({parameters}) {{ {pragma}{body(statements)} }}")
    return name


def helper(c, kind=None):
    """One of two floating parameters."""
    kind = kind or c.pick(TYPES)
    early = f"if (y {c.pick(['==', '<'])} 0) return x; " * c.wants("branches", .5)
    return function(c, "helper", kind, f"{kind} x, {kind} y",
                    f"{early}return {formula(c, 'x', 'y')};")


def pair_type(c):
    name = c.unique("pair")
    c.define(f"typedef struct {{ double x, y; }} {name};")
    return name


@EXPRESSIONS.add("helpers", weight=8, when=may_call)
@EXPRESSIONS.add("system-headers", weight=6, when=may_call)
def by_value(c):
    return f"{helper(c)}({operand(c)}, {operand(c)})"


@EXPRESSIONS.add("helpers", weight=2, when=may_call)
def by_index(c):
    """No floating value goes in."""
    table = c.unique("table")
    c.define(f"static const double {table}[] = {{1, 3, 7, 0.5, 11}};")
    name = function(c, "entry", "double", "unsigned i",
                    f"return {table}[i % 5] / {table}[(i + 1) % 5];")
    return f"{name}((unsigned){integer(c)})"


@EXPRESSIONS.add("other-file", weight=6)
def in_another_file(c):
    """The tool cannot see it, but under -flto the compiler can."""
    name = c.unique("elsewhere")
    header = f"double {name}(double x, double y)"
    c.define(in_original(f"{header};") + in_reference(f"{header} {body('return x / y;')}"))
    c.other.append(f"{header} {{ return x / y; }}")
    return f"{name}({operand(c)}, {operand(c)})"


@STATEMENTS.add("helpers")
def by_pointer(c):
    """The two pointers may be the same."""
    name = function(c, "update", "void", "double *to, const double *from",
                    f"*to = {formula(c, '*to', '*from')}; *to {operator(c)}= *from;")
    target = c.pick(c.scope.doubles)
    c.line(f"{name}(&{target}, &{c.pick(c.scope.doubles)});")
    observe(c, target)


@STATEMENTS.add("helpers", weight=2)
def structure_by_value(c):
    pair, name = pair_type(c), c.local("v")
    turn = function(c, "turn", pair, f"{pair} s",
                    f"s.x = {formula(c, 's.x', 's.y')}; s.y /= {literal(c)}; return s;")
    c.declare(f"{pair} {name};")
    c.line(f"{name}.x = {operand(c)}, {name}.y = {operand(c)};")
    c.line(f"{name} = {turn}({c.pick([name, f'{turn}({name})'])});")
    observe(c, f"{name}.x")
    observe(c, f"{name}.y")


@EXPRESSIONS.add("temporaries", weight=6, when=all_of(is_c, is_modern, may_call))
def compound_literal(c):
    """It lives to the end of the enclosing block (C17 6.5.2.5p5)."""
    pair = pair_type(c)
    items = f"{{{converted(c)}, {converted(c)}}}"
    by_address = function(c, "norm", "double", f"const {pair} *s",
                          f"return {formula(c, 's->x', 's->y')};")
    if c.chance(.7):
        return f"{by_address}(&({pair}){items})"
    return f"({by_address}(&({pair}){items}) * (double[]){items}[1])"


@STATEMENTS.add("temporaries", when=all_of(is_c, is_modern))
def kept_compound_literal(c):
    name = c.local("v")
    same = function(c, "scaled", "double *", "double *x", f"x[0] /= {literal(c)}; return x;")
    c.declare(f"double *{name} = {same}((double[]){{{real(c)}, {real(c)}}});")
    observe(c, f"{name}[0] {operator(c)} {name}[1]")


@EXPRESSIONS.add("intrinsics", weight=6, when=lacks_direction)
def intrinsic(c):
    """These are inline functions in a system header."""
    c.shared.append("#include <emmintrin.h>")
    first, second = (f"_mm_set_pd({operand(c)}, {operand(c)})" for _ in range(2))
    return f"_mm_cvtsd_f64(_mm_{c.pick(['add', 'mul', 'div'])}_pd({first}, {second}))"


def dynamic_call(callee, argument):
    """A call of a library function that FENV_ROUND does not reach."""
    return (in_reference("DYNAMIC_CALL(") + callee + in_original("(") + in_reference(", ")
            + argument + ")")


@EXPRESSIONS.add("function-pointers", weight=2)
def parenthesised_name(c):
    return dynamic_call("(sqrt)", operand(c))


def own_root(c):
    return function(c, "root", "double", "double x", f"return x / {literal(c)};")


def pointer_to_function(c):
    """Declares one that starts as a library function and may not stay so. Returns its name."""
    name = c.local("op")
    c.declare(f"double (*{name})(double) = {c.pick(['sqrt', 'fabs'])};")
    c.line(f"if (n % 2) {name} = {c.pick([own_root, lambda c: 'fabs'])(c)};")
    return name


@STATEMENTS.add("function-pointers", weight=5)
def through_pointer(c):
    name = pointer_to_function(c)
    observe(c, dynamic_call(c.pick([name, f"(*{name})"]), operand(c)))


@EXPRESSIONS.add("library-names", weight=4)
def member_with_library_name(c):
    name, member = c.unique("table"), c.pick(["sqrt", "fabs", "rint"])
    root = own_root(c)
    c.define(f"static const struct {name}_type {{ double (*{member})(double); }} "
             f"{name} = {{{root}}};")
    return f"{name}.{member}({operand(c)})"


@EXPRESSIONS.add("library-names", weight=6, when=lambda c: c.c89)
def function_with_later_library_name(c):
    """C89 leaves these names to the program. LLVM must be told not to make calls of them itself."""
    c.clang_flags.add("-fno-builtin-sqrtf")
    c.shared.append("static float sqrtf(float x) " + body("return x / 3;"))
    return f"sqrtf({operand(c)})"


@EXPRESSIONS.add("library-names", weight=6, when=lambda c: c.cxx)
def function_in_namespace(c):
    space, name = c.unique("space"), c.pick(["sqrt", "fabs", "fesetround"])
    c.define(f"namespace {space} {{ inline double {name}(double x) {body('return x / 3;')} }}")
    return f"{space}::{name}({operand(c)})"
