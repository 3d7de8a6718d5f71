"""Whole loops of the shapes that real code has, for the generator `loops`."""

from .case import body, in_original, is_cxx, is_modern
from .expressions import literal, operand, operator, real
from .helpers import function
from .loops import LOOPS, STEPS, beyond_n, declared, enter_body, steps, upward

MAY_ALIAS = "__attribute__((may_alias))"  # Arrays may overlap by half a structure.


def plain(c, values, depth=2):
    """An expression that keeps to the operations that vectors have."""
    if depth == 0 or c.chance(.15):
        return c.weighted((5, c.pick(values)), (1, literal(c)))
    x, y = plain(c, values, depth - 1), plain(c, values, depth - 1)
    names = ["fabs", "sqrt"] + ["floor", "ceil", "trunc", "rint", "nearbyint"] * (not c.c89)
    return c.weighted((8, f"({x} {operator(c)} {y})"), (1, f"(-{x})"),
                      (2, f"({test(c, values)} ? {x} : {y})"),
                      (1, f"{c.pick(names)}{'' if c.c89 else c.scope.suffix or ''}({x})"))


def test(c, values):
    def one():
        first, second = c.random.sample([*dict.fromkeys(values), literal(c)], 2)
        return f"{first} {c.pick(['<', '<=', '>', '>=', '==', '!='])} {second}"
    return c.weighted((5, one()), (1, f"!({one()})"),
                      (2, f"({one()} {c.pick(['&&', '||'])} {one()})"))


def plain_header(c, count="n"):
    return declared(c, *c.pick([("int", f"i = 0; i < {count}; i++")] * 2 + [
        ("int", f"i = {count} - 1; i >= 0; i--"),
        ("unsigned", f"i = 0; i < (unsigned)({count}); ++i")]))


def group_count(c, size):
    """As many groups as the arrays hold, since a vector loop needs some dozens."""
    return beyond_n(c, f"(n < {192 // size} ? n : {192 // size})")


@LOOPS.add("branches", weight=20)
def masked(c):
    """Some elements are read or stored in some iterations only."""
    values = ["a[i]", "a[i]", "b[i]", "out[i]", "p"]

    def condition():
        return c.weighted((6, test(c, values)), (1, "ints[i] > 3"), (1, "n % 2"),
                          (1, "other[i] < 2"))

    def statement(depth):
        if depth == 0 or c.chance(.3):
            target = c.pick(["out[i]", "out[i]", "out[i]", "other[i]"])
            return f"{target} {c.pick(['', '', operator(c)])}= {plain(c, values, 1)};"
        first, second = statement(depth - 1), statement(depth - 1)
        return c.pick([f"if ({condition()}) {{ {first} }}", f"{first} {second}",
                       f"if ({condition()}) {{ {first} continue; }} {second}",
                       f"if ({condition()}) {{ {first} }} else {{ {second} }}"])
    with c.block(plain_header(c)):
        c.line(statement(2))


@LOOPS.add("reductions", weight=12)
def carried_in_order(c):
    sign = c.pick(["<", ">", "<=", ">="])
    with c.block(plain_header(c)):
        c.declare(f"{c.element} t = {plain(c, ['a[i]', 'b[i]', 'p'])};")
        c.line(c.pick([f"if (t {sign} total) total = t;", f"total = total {sign} t ? total : t;",
                       f"if (t {sign} total) {{ total = t; k = (int)i; }}", f"k += t {sign} p;",
                       f"if (t {sign} b[i]) k++;", "total += t / a[i];",
                       "if (t > 0) total -= t / b[i];", f"if (t {sign} 2) total = t;",
                       f"if (t {sign} p) continue; k++;"]))
        c.line(c.pick(["", "out[i] = t;"]))


@LOOPS.add("helpers", weight=16, when=is_modern)
def through_helpers(c):
    kind = c.unique("pair")
    c.define(f"typedef struct {MAY_ALIAS} {{ {c.element} x, y; }} {kind};")
    members = ["u.x", "u.y", "v->x", "v->y"]
    inner = function(c, "inner", c.element, f"{c.element} x, {c.element} y",
                     f"if ({test(c, 'xy')}) return {plain(c, 'xy', 1)}; return {plain(c, 'xy')};")
    outer = function(c, "outer", kind, f"{kind} u, const {kind} *v",
                     f"u.x = {inner}({plain(c, members, 1)}, {c.pick(members)}); "
                     + c.pick(["", f"if ({test(c, members)}) return u; "])
                     + f"u.y {operator(c)}= {plain(c, members, 1)}; return u;")
    c.declare(f"{kind} *to = ({kind} *)out; const {kind} *from = (const {kind} *)a;")
    with c.block(plain_header(c, "n / 2")):
        c.line(c.pick([f"to[i] = {outer}(from[i], &to[i]);", f"to[i] = {outer}(from[i], from + i);",
                       f"out[i] = {outer}(from[i], from).y;", f"out[i] = {inner}(a[i], p);"]))


@LOOPS.add("library", weight=8, when=is_modern)
def samples(c):
    """lrint of what a long cannot hold raises a flag, and gives the same in every build."""
    with c.block(plain_header(c)):
        c.declare(f"long v = lrint{c.scope.suffix}({plain(c, ['a[i]', 'p'], 1)} * 9000);")
        c.line(c.pick(["shorts[i] = (short)(v > 32767 ? 32767 : v < -32768 ? -32768 : v);",
                       "ints[i] = (int)v;", "if (v >= 0 && v < 256) bytes[i] = (unsigned char)v;"]))


@LOOPS.add("shapes", weight=2)
def stepping_pointers(c):
    c.declare(f"{c.element} *to = out; const {c.element} *from = a; int left = n;")
    c.line(c.pick([
        f"while (to != out + left) *to++ = *from++ {operator(c)} p;",
        f"for (k = 0; from < a + n; from++) to[k++] = *from {operator(c)} p;",
        f"for (left--; from < a + n; from++) to[left--] {operator(c)}= *from;",
        f"while (left--) *to++ = *from++ {operator(c)} {literal(c)};",
        f"for (; to < out + left; to++, from++) *to {operator(c)}= *from;",
        f"for (to += n; left > 0; left--) *--to = from[left - 1] {operator(c)} p;",
        f"if (n) do *to = *from++ {operator(c)} {literal(c)}; while (++to < out + left);"]))


@LOOPS.add("shapes", weight=1)
def nest(c):
    c.declare("int row;")
    with c.block("for (row = 0; row < 2; row++)"):
        c.scope.values.append("b[row]")
        with c.block(upward(c)):
            enter_body(c)
            c.line(beyond_n(c, f"out[row * n + i] = a[row * n + i] {operator(c)} {operand(c)};"))


@LOOPS.add("shapes", weight=2)
def span(c):
    """The pointer and the bound are read from memory."""
    kind = c.unique("span")
    members = (f"{c.element} *begin() const {{ return at; }} "
               f"{c.element} *end() const {{ return at + size; }} "
               f"{c.element} &operator[](int i) const {{ return at[i]; }} ") * c.cxx
    c.define(f"struct {kind} {{ {c.element} *at; int size; {members}}};")
    c.declare(f"struct {kind} all, *span = &all;")
    c.line("all.at = out, all.size = n;")
    if c.cxx and c.chance(.5):
        c.line(c.pick([f"for (auto &x : *span) x {operator(c)}= {real(c)};",
                       f"for (auto it = all.begin(); it != span->end(); ++it) *it /= {real(c)};"]))
        return
    with c.block(declared(c, "int", "i = 0; i < span->size; i++")):
        enter_body(c)
        c.line(f"{c.pick(['span->at[i]'] + ['all[i]'] * c.cxx)} = {real(c)};")


@LOOPS.add("structures", weight=12)
def array_of_structures(c):
    """A loop may skip some members, which it must then neither compute on nor write."""
    kind, members = c.unique("point"), list("xyzw"[:c.pick([2, 2, 3, 4])])
    c.define(f"typedef struct {MAY_ALIAS} {{ {c.element} {', '.join(members)}; }} {kind};")
    c.declare(f"{kind} *to = ({kind} *)out; const {kind} *from = (const {kind} *)a;")
    with c.block(declared(c, "int", f"i = 0; i < n / {len(members)}; i++")):
        source = c.pick(["from[i]", "from[i]", "copy"])
        if source == "copy":
            c.declare(f"{kind} copy = from[i];")
        c.scope.values += [f"{source}.{member}" for member in members] + ["b[i]", "to[i].x"]
        for member in c.random.sample(members, c.random.randint(1, len(members))):
            c.line(f"to[i].{member} = {source}.{c.pick(members)} {operator(c)} "
                   f"{c.pick([operand(c), plain(c, c.scope.values)])};")


@LOOPS.add("structures")
def interleaved(c):
    with c.block(declared(c, "int", "i = 0; i < n / 2; i++")):
        c.scope.values += ["a[2 * i]", "a[2 * i + 1]", "b[i]"]
        for target in c.pick([["2 * i", "2 * i + 1"], ["i"], ["2 * i + 1"]]):
            c.line(f"out[{target}] = {c.pick([real(c), plain(c, c.scope.values)])};")


@LOOPS.add("structures", weight=12)
def alike_members(c):
    """One formula serves each member, or all but one."""
    size = c.pick([2, 3, 3, 4, 4, 5])
    formula = plain(c, [f"a[{size} * i + J]", f"out[{size} * i + J]", "b[J]", "p"])
    statement = f"out[{size} * i + J] {c.pick(['', operator(c)])}= {formula};"
    with c.block(plain_header(c, group_count(c, size))):
        if not c.c89 and c.chance(.5):
            c.line(f"for (int j = 0; j < {size}; j++) {statement.replace('J', 'j')}")
            return
        for member in range(size):
            c.line(statement.replace("J", str(c.weighted((12, member), (1, 0)))))


@LOOPS.add("reductions", weight=12)
def unrolled_sums(c):
    """Each member has a sum of its own, or now and then its neighbour's."""
    size = c.pick([2, 4, 4, 4, 8])
    in_array = c.chance(.5)
    sums = [f"sums[{j}]" if in_array else f"sum{j}" for j in range(size)]
    c.declare(f"{c.element} {f'sums[{size}]' if in_array else ', '.join(sums)};")
    c.line(" ".join(f"{name} = p;" for name in sums))
    term = plain(c, [f"a[{size} * i + J]", f"b[{size} * i + J]", "p"], c.pick([1, 1, 2]))
    statement = c.pick([f"SUM {operator(c)}= {term};", f"SUM = SUM * p + {term};"])
    store = f"out[{size} * i + J] = SUM;"
    statement = c.pick([statement, statement, f"{store} {statement}", f"{statement} {store}"])
    with c.block(plain_header(c, group_count(c, size))):
        for j in range(size):
            c.line(statement.replace("J", str(j)).replace("SUM", sums[j - c.chance(.03)]))
    c.line(" ".join(f"other[{j}] = ({c.other_element}){name}, total += {name};"
                    for j, name in enumerate(sums)))


@LOOPS.add("structures", weight=12)
def groups(c):
    """Groups are read with or without gaps, or backward, and stored whole."""
    array = c.pick(["a", "a", "other", "ints", "shorts", "bytes"])
    read, stored = c.pick([1, 2, 3, 4]), c.pick([1, 1, 2, 3, 4])
    count = group_count(c, max(read, stored))
    place = "i" if read > 1 else f"({count} - 1 - (int)i)"
    members = c.random.sample(range(read), c.random.randint(1, read))
    with c.block(plain_header(c, count)):
        values = [f"({c.element}){array}[{read} * {place} + {member}]" for member in members]
        for member in range(stored):
            c.line(f"out[{stored} * i + {member}] = "
                   f"{' + '.join(values)} {operator(c)} {plain(c, values + ['p'], 1)};")


@LOOPS.add("casts", weight=12)
def integer_lanes(c):
    whole = c.pick(["ints[i]", "shorts[i]", "bytes[i]", "(unsigned)ints[i]", "(unsigned)i"])
    value = c.pick([whole, f"({whole} >> {c.pick([0, 3, 31])})", f"((unsigned){whole} << 30)",
                    f"({whole} {c.pick('/%')} {c.pick([1, 2, 7])})", "__builtin_abs(shorts[i])"])
    with c.block(plain_header(c)):
        c.line(c.pick([f"out[i] = ({c.element}){value} {operator(c)} p;",
                       f"out[i] = a[i] > 2 ? ({c.element}){value} : 0;",
                       f"k += !a[i]; out[i] = ({c.element}){value};"]))


@LOOPS.add("reductions", weight=12)
def integer_reduction(c):
    values = ["a[i]", "b[i]", "p"]
    term = c.pick(["shorts[i]", "bytes[i] / 3", f"({test(c, values)} ? 6 : -3)"])
    update = c.pick([f"k {c.pick('+|&^')}= {term};", f"seen {c.pick('+|&^')}= (unsigned)({term});"])
    with c.block(plain_header(c)):
        c.line(c.pick([update, f"if ({test(c, values)}) {update}"]))
        c.line(f"out[i] = {c.weighted((5, plain(c, values)), (1, f'({c.element})k'))};")


@LOOPS.add("library", weight=12, when=is_modern)
def classified(c):
    """The sign of a NaN that an operation gives may differ, so only those of elements are read."""
    scope = "std::" * c.cxx
    if c.cxx:
        c.shared.append("#include <cmath>")
    value = plain(c, ["a[i]", "b[i]", "p"], 1)
    asked = c.pick([f"{scope}{c.pick(['isnan', 'isinf', 'isfinite'])}(a[i] {operator(c)} b[i])",
                    f"{scope}signbit(a[i])"])
    with c.block(plain_header(c)):
        c.line(c.pick([f"out[i] = {asked} ? p : {value};", f"if (!{asked}) out[i] = {value};",
                       f"if ({asked}) k++;",
                       f"out[i] = copysign{c.scope.suffix}({value}, {c.pick(['b[i]', 'p'])});"]))


@LOOPS.add("standard-library", weight=12, when=is_modern)
def complex_numbers(c):
    if c.cxx:
        c.shared.append("#include <complex>")
        kind = make = f"std::complex<{c.element}>"
        part, other_part, conjugate = "{}.real()", "std::imag({})", "std::conj"
    else:
        kind, make, conjugate = (f"_Complex {c.element}", "__builtin_complex",
                                 f"__builtin_conj{c.scope.suffix}")
        part, other_part = (f"__builtin_{name}{c.scope.suffix}({{}})"
                            for name in ("creal", "cimag"))

    def value(depth):
        if depth == 0:
            return c.pick(["from[i]", "from[i]", "to[i]", "z"] + [f"{kind}(a[i])"] * c.cxx)
        x, y = value(depth - 1), value(depth - 1)
        number = c.pick(["p", "p", "a[i]", part.format(y), other_part.format(y)])
        return c.pick([f"({x} {c.pick('+-')} {y})", f"({x} {c.pick('+-*/')} {number})",
                       f"({number} {c.pick('+-*')} {x})", f"(-{x})", f"{conjugate}({x})"])
    c.declare(f"{kind} to[96], from[96], z = {make}(p, -p);")
    c.line(f"for (int i = 0; i < n; i++) to[i] = {make}(b[i], p), from[i] = {make}(a[i], b[i]);")
    with c.block(plain_header(c)):
        c.line(c.pick([f"to[i] {c.pick(['', '+', '-'])}= {value(c.pick([1, 2]))};",
                       f"to[i] {c.pick(['', *'+-*/'])}= {other_part.format(value(1))};"]))
    c.line(f"for (int i = 0; i < n; i++) out[i] = {part.format('to[i]')}, "
           f"other[i] = {other_part.format('to[i]')};")
    c.line("(void)z, (void)from;")


@LOOPS.add("reductions")
def independent_sums(c):
    """A matrix product, or a filter."""
    count, terms, term = c.pick([
        ("n / 2", "2", "a[j] * b[j * (n / 2) + i]"), ("n - 4", "5", "a[i + j] * b[j]"),
        ("n / 3", "3", "a[i * 3 + j] / b[j]"),
        ("n - 12", "n % 13", plain(c, ["a[i + j]", "b[j]", "b[i]", "sum"]))])
    with c.block(declared(c, "int", f"i = 0; i < {count}; i++")):
        c.declare(f"{c.element} sum = {c.pick(['0', 'p', 'out[i]'])}; int j;")
        c.line(f"for (j = 0; j < {terms}; j++) sum += {term};")
        c.line("out[i] = sum;")


@STEPS.add("reductions", weight=4)
def extremum(c):
    name, sign = c.local("t"), c.pick(["<", ">", "<=", ">="])
    c.declare(f"{c.element} {name} = {c.pick([real, operand])(c)};")
    c.line(c.pick([f"if ({name} {sign} total) total = {name};",
                   f"total = total {sign} {name} ? total : {name};"]))


@STEPS.add("library", when=is_modern)
def clipped_sample(c):
    """Only what is in range is converted. A NaN becomes the lower limit."""
    clip = function(c, "clip", c.element, f"{c.element} x",
                    "if (x > 32767) return 32767; return x > -32768 ? x : -32768;")
    convert = c.pick([f"lrint{c.scope.suffix}", f"rint{c.scope.suffix}", ""])
    c.line(f"shorts[i] = (short){convert}({clip}({operand(c)} * 9000));")


@LOOPS.add("standard-library", weight=8, when=is_cxx)
def algorithm(c):
    c.shared.append("#include <algorithm>")
    kind = c.element
    c.scope.values.append("x")
    value = c.pick([real(c), plain(c, ["x", "p"])])
    value = c.pick([value, f"std::{c.pick(['min', 'max'])}<{kind}>({value}, {literal(c)})"])
    c.line(c.pick([
        f"std::transform(a, a + n, out, [=]({kind} x) {body(f'return {value};')});",
        f"std::for_each(out, out + n, [&]({kind} &x) {body(f'x = {value};')});"]))


@LOOPS.add("shapes", weight=8)
def do_loop(c):
    start, step, condition = c.pick([
        ("0", "", "++i < n"), ("0", "", "i++ < n - 1"), ("0", "i++;", "i < n"),
        ("0", "", "(i += 2) < n"), ("n - 1", "", "i--"), ("n - 1", "", "--i >= 0"),
        ("n - 1", "", "i-- > 0"), ("0", "", "++i != n"), ("n - 1", "i--;", "i > 0")])
    c.declare(f"int i = {start};")
    with c.block("if (n > 0)"), c.block("do", f"}} while ({condition});"):
        enter_body(c)
        c.line(f"out[i] = {plain(c, ['a[i]', 'b[i]', 'p'])};")
        if c.chance(.3) and not step:
            steps(c)
        c.line(step)
    c.line("k += i;")


@LOOPS.add("shapes", weight=6, when=lambda c: is_modern(c) and not c.scope.in_macro)
def hinted_loop(c):
    with c.block(c.pick(["", "if (n != 7)"])):
        c.line(in_original(f"#pragma GCC unroll {c.pick([1, 2, 4])}"))
        with c.block(plain_header(c)):
            enter_body(c)
            steps(c)


@LOOPS.add("casts", weight=8)
def wide_index(c):
    kind = c.pick(["long", "unsigned long"])
    index = c.pick(["i", "(i + 1)", "(3 * i)", "(n - i)", "(i - 40)", "(i + 2147483600)",
                    "(i + 16777200)", "(i + 4294967290u)"])
    with c.block(declared(c, kind, f"i = 0; i < ({kind})n; i++")):
        c.line(f"out[i] = {plain(c, ['a[i]', 'p'], 1)} {operator(c)} ({c.element}){index};")
