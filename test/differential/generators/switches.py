"""The generator `switches`: scalar code that does little but change the mode.

Short functions are called through a volatile pointer, so that no loop is in sight, and the flags of
each call are traced. Loops carry values, so that they stay scalar.
"""

from .accesses import CLEAR
from .case import MODES, Forms, body, in_original, in_reference, is_cxx, is_modern
from .expressions import literal, operator
from .fences import strict_placement
from .helpers import specifiers
from .hosts import INPUTS, definition, entry
from .loops import declared
from .shapes import test

SHAPES = Forms()
STRICT = in_original('_Pragma("STDC FENV_ACCESS ON") ')


def library_call(c, x, y):
    suffix = "f" * (c.element == "float" and not c.c89)
    extremum = f"{c.pick(['fmin', 'fmax'])}{suffix}({x}, {c.pick([2, -3])})"  # C89 has neither.
    return c.pick([f"exp{suffix}({x})", f"log{suffix}({x})", f"pow{suffix}({x}, {y})",
                   f"fabs({x})" if c.c89 else extremum])


def formula(c, values, depth=2):
    if depth == 0 or c.chance(.1):
        return c.weighted((8, c.pick(values)), (1, literal(c)))
    x, y = formula(c, values, depth - 1), formula(c, values, c.random.randrange(depth))
    root = "sqrt" + "f" * (c.element == "float" and not c.c89)
    # Each product is made twice, as the textbook's macro for a minimum has it.
    extremum = f"({x} {c.pick('<>')} {y} ? {x} : {y})" if x != y else x
    return c.weighted((12, f"({x} {operator(c)} {y})"), (1, f"(-{x})"), (1, f"{root}({x})"),
                      (1, extremum), (c.wants("casts", .3), f"({c.element})({c.other_element}){x}"),
                      (c.wants("casts", .3), f"({c.element})((long double){x} {operator(c)} {y})"),
                      (c.wants("library", .6), library_call(c, x, y)),
                      (c.wants("branches", .3), f"({test(c, values)} ? {x} : {y})"))


def least_of_products(c, values):
    name, sign = c.unique("extreme"), c.pick("<>")
    choice = c.pick([f"return x {sign} y ? x : y;", f"if (y {sign} x) return y; return x;"])
    c.define(f"{specifiers(c)} {c.element} {name}({c.element} x, {c.element} y) {body(choice)}")
    products = [f"{c.pick(values)} * {c.pick(values)}" for _ in range(3)]
    return f"{name}({name}({products[0]}, {products[1]}), {products[2]})"


def assignment(c, place, values):
    value = least_of_products(c, values) if c.wants("helpers", .3) else formula(c, values)
    text = f"{place} = {f'-{value}' if value == place else value};"
    if c.wants("branches", .3):
        text += f" if ({test(c, values)}) {place} {operator(c)}= {c.pick(values)};"
    return text


def switching(c, places, values, variables=("mode",), may_leave=False, end=""):
    """Statements that set each place in a mode of its own, and then restore the mode."""
    modes = c.weighted((6, ["FE_DOWNWARD", "FE_UPWARD"]), (1, ["FE_UPWARD"]), (1, ["FE_DOWNWARD"]),
                       (2, c.random.sample([*MODES, *variables], 3)))
    steps, inputs = [], values
    for number, place in enumerate(places):
        steps.append((modes[number % len(modes)], assignment(c, place, values)))
        values = values + [place] * c.chance(.4)
    style = c.weighted((4, "calls"), (3, "pragmas"), (2 * c.cxx, "guard"),
                       (2 * c.wants("macros"), "macros"))
    if style == "pragmas" and set(modes) <= set(MODES):
        return " ".join("{ " + in_original(f'_Pragma("STDC FENV_ROUND {mode}") ')
                        + in_reference(f"SCOPE({mode}) ") + step + " }"
                        for mode, step in steps) + f" {end}"
    if style == "guard":
        guard = c.unique("Rounding")
        c.define(f"struct {guard} {{ int saved = fegetround(); void set(int m) {{ fesetround(m); }}"
                 f" ~{guard}() {{ fesetround(saved); }} }};")
        inside = " ".join(f"g.set({mode}); {step}" for mode, step in steps)
        return f"{{ {guard} g; {inside} {end} }}"
    switch = c.macro("SET", "(m)", "fesetround(m)") if style == "macros" else "fesetround"
    needless = f"{switch}({c.pick(MODES)}); " * c.chance(.15)
    inside = " ".join(f"{needless}{switch}({mode}); {step}" for mode, step in steps)
    if c.wants("branches", .4):  # As in the sign cases of an interval's product.
        other = " ".join(f"{switch}({mode}); {assignment(c, place, inputs)}"
                         for (mode, _), place in zip(steps[::c.pick([1, -1])], places))
        inside = f"if ({test(c, inputs)}) {{ {inside} }} else {{ {other} }}"
    if may_leave and c.chance(.3):
        return f"{inside} {switch}({c.pick([*MODES, 'FE_TONEAREST', *variables])}); {end}"
    return f"{{ int saved = fegetround(); {inside} {switch}(saved); {end} }}"


def short_function(c, result, parameters, statements):
    name = c.unique("short")
    c.define(f"{specifiers(c)} {result} {name}({parameters}, int mode) "
             f"{{ {STRICT}{body(f'(void)mode; {statements}')} }}")
    return name


def call_each(c, name, result, parameters, statement):
    """`statement` calls `f`. The mode that it leaves is that of the next call."""
    c.declare(f"{result} (*volatile f)({parameters}, int) = {name};")
    with c.block(declared(c, "int", "i = 0; i + 1 < n; i++")):
        c.line(CLEAR)
        c.line(statement)
        c.line("seen = seen * 31 + (unsigned)(fetestexcept(FE_ALL_EXCEPT) + fegetround());")


def pair_of(c):
    name = c.unique("pair")
    c.define(f"typedef struct __attribute__((may_alias)) {{ {c.element} x, y; }} {name};")
    return name


@SHAPES.add(weight=4)
def one_number(c):
    kind = c.element
    if "configuration" in c.features:
        kind = c.configured_type(c.element, "double")
    parameters = f"{kind} x, {kind} y"
    early = "if (y == 0) return x; " * c.wants("exits")
    statements = switching(c, ["r", "x"][:c.pick([1, 2])], ["x", "y"], may_leave=True,
                           end=f"return {c.pick(['r', 'r', 'r - x'])};")
    name = short_function(c, kind, parameters, f"{{ {kind} r; (void)y; {early}{statements} }}")
    call_each(c, name, kind, parameters, f"out[i] = ({c.element})f(a[i], b[i], mode);")


@SHAPES.add(weight=4)
def pairs_by_value(c):
    pair = pair_of(c)
    parameters = f"{pair} u, {pair} v"
    statements = switching(c, ["r.x", "r.y"], ["u.x", "u.y", "v.x", "v.y"], may_leave=True)
    name = short_function(c, pair, parameters,
                          f"{{ {pair} r; (void)u, (void)v; {statements} return r; }}")
    call_each(c, name, pair, parameters,
              f"*({pair} *)&out[i] = f(*(const {pair} *)&a[i], *(const {pair} *)&b[i], mode);")


@SHAPES.add("overlap", weight=10)
def pairs_by_pointer(c):
    pair = pair_of(c)
    parameters = f"{pair} *r, const {pair} *u, const {c.element} *v"
    statements = switching(c, c.pick([["r->x", "r->y"], ["r->y", "r->x", "r->y"]]),
                           ["u->x", "u->y", "*v", "v[1]"])
    name = short_function(c, "void", parameters, f"(void)u, (void)v; {statements}")
    call_each(c, name, "void", parameters,
              f"f(({pair} *)&out[i], (const {pair} *)&{c.pick(['a', 'out'])}[i], b + i, mode);")


@SHAPES.add("classes", weight=10, when=is_cxx)
@SHAPES.add("templates", weight=10, when=is_cxx)
def operators(c):
    name, is_template = c.unique("Range"), c.wants("templates")
    kind = "T" if is_template else c.element
    values = ["lo", "hi", "o.lo", "o.hi"]
    update = switching(c, ["lo", "hi"], values, variables=())
    make = switching(c, ["x", "y"], values, variables=(), end=f"return {name}(x, y);")
    c.define(f"{'template <class T> ' * is_template}class {name} {{ {kind} lo, hi; public:",
             f"{name}({kind} x, {kind} y) : lo(x), hi(y) {{}}",
             f"{kind} low() const {{ return lo; }} {kind} high() const {{ return hi; }}",
             f"{name} &operator+=(const {name} &o) "
             f"{{ {STRICT}{body(f'(void)o; {update} return *this;')} }}",
             f"{name} operator*(const {name} &o) const "
             f"{{ {STRICT}{body(f'{kind} x, y; (void)o; {make}')} }} }};")
    kind = f"{name}<{c.element}>" if is_template else name
    c.declare(f"{kind} sum(p, p);")
    with c.block("for (int i = 0; i < n; i++)"):
        c.line(c.pick(["", f"show_mode({c.tag()});"]))
        c.line(f"{kind} u(a[i], b[i]), v(p, a[i]);")
        c.line(c.pick(["u += u;", "u += v * u;", "sum += u * v;", "u = sum = sum * v;"]))
        c.line("out[i] = u.low() + sum.low(), other[i] = u.high();")
    c.line("total = sum.high();")


@SHAPES.add(weight=2)
def among_other_work(c):
    """Runs of operations lead up to the stretch, and go on after it."""
    kind, helper = c.element, c.unique("rounded")
    c.define(f"{specifiers(c)} {kind} {helper}({kind} x, {kind} y) {{ {STRICT}"
             + body(f"{kind} r; (void)x, (void)y; {switching(c, ['r'], ['x', 'y'], ())} return r;")
             + " }")
    with c.block(declared(c, "int", "i = 0; i < n; i++")):
        c.declare(f"{kind} t = a[i] / b[i], u, v;")
        c.line(c.pick([f"u = {helper}(t * p, b[i]); v = {helper}(u, t) + p;",
                       switching(c, ["u", "v"], ["t", "p", "a[i]"])]))
        c.line(f"out[i] = u * v / {c.pick(['t', 'p'])}, (void)t;")
        c.line(f"show({c.tag()}, t * p);")


@SHAPES.add(weight=6)
def recurrence(c):
    """Each iteration needs the one before."""
    places = c.pick([["total", "p"], ["out[i + 1]", "total"], ["out[0]", "out[1]"],
                     ["out[bytes[i] % 8]", "total"], ["out[i + 1]", "out[i]", "p"]])
    values = [*places, "out[i]", "a[i]", "b[i]"]
    c.declare("int i = 0;")
    header, end = c.pick([("for (; i < n; i++)", "}"), ("for (i = n - 1; i >= 0; i--)", "}"),
                          ("while (++i < n && total < p + p)", "}"),
                          ("while (++i < n && !(total > 99))", "}"), ("do", "} while (++i < n);")])
    with c.block(header, end):
        c.line(switching(c, places, values, may_leave=True))
        if c.wants("exits"):
            c.line(f"if ({test(c, values)}) {c.pick(['break', 'continue'])};")
            c.line(c.pick(["k++;", "other[i] = 1;"]))
    c.line("k += i;")


@SHAPES.add(weight=2)
def flags_of_each(c):
    flag = c.pick(["FE_OVERFLOW", "FE_UNDERFLOW | FE_INVALID", "FE_DIVBYZERO"])
    with c.block(declared(c, "int", "i = 0; i < n; i++")):
        c.line(c.pick(["", "if (i % 3) "]) + f"feclearexcept({flag});")
        c.line(f"out[i + 1] = {formula(c, ['out[i]', 'a[i]', 'b[i]'])};")
        c.line("seen = seen * 31 + (unsigned)fetestexcept(FE_ALL_EXCEPT);")
        c.line(f"fesetround({c.pick([*MODES, 'mode'])}); fesetround({c.pick(MODES)});")
        c.line(f"show_mode({c.tag()});")


@SHAPES.add("shapes", weight=6, when=is_modern)
def over_a_range(c):
    c.declare(f"{c.element} terms[9] = {{a[0], b[0], a[1], b[1], a[2], b[2], a[3], b[3], p}};")
    header, term = (("for (auto &term : terms)", "term") if c.cxx else
                    (f"for ({c.element} *at = terms; at != terms + n % 9; ++at)", "*at"))
    with c.block(header):
        c.line(switching(c, ["total", term], ["total", term, "p"], may_leave=True))
    c.line("p = terms[1];")


def write(c):
    c.element, c.other_element = c.pick([("double", "float")] * 2 + [("float", "double")])
    c.traits |= {"USES_ARRAYS", "MAY_OVERLAP"}
    parameters = (f"{c.element} *out, const {c.element} *a, const {c.element} *b, "
                  f"{c.other_element} *other, {c.element} p, int n, int mode")
    with definition(c, "double", parameters, **strict_placement(c)) as name:
        c.scope.suffix = "f" * (c.element == "float")
        c.declare(f"{c.element} total = p; int k = 0; unsigned seen = (unsigned)mode;")
        with c.block():
            SHAPES.write(c)
        c.line("(void)out, (void)a, (void)b, (void)other, (void)n;")
        c.line(f"show({c.tag()}, p), show_int({c.tag()}, k), show_int({c.tag()}, seen);")
        c.line("return total;")
    arrays = ", ".join(f"{c.element}s + in->{start}" for start in ("out", "a", "b"))
    entry(c, f"{name}({arrays}, {c.other_element}s + in->out, {INPUTS[c.element]}[0], in->n, "
             "in->mode)")
