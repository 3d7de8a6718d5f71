"""What only C++ can call: members, operators, conversions, templates and lambdas."""

from .case import TYPES, all_of, body, is_cxx, lacks_direction, may_call
from .expressions import EXPRESSIONS, converted, integer, literal, operand, operator, real
from .helpers import formula, function
from .statements import STATEMENTS, observe, observe_int

may_call_cxx = all_of(is_cxx, lacks_direction, may_call)


def structure(c, stem, *members):
    """Defines a class, which its members call `Self`. Returns its name."""
    name = c.unique(stem)
    c.define(f"struct {name} {{", *(f"  {m}".replace("Self", name) for m in members), "};")
    return name


def returning(c, *names):
    return body(f"return {formula(c, *names)};")


@EXPRESSIONS.add("classes", when=may_call_cxx)
def member(c):
    signature, call = c.pick([("double ratio()", "{}.ratio()"), ("double operator()()", "{}()"),
                              ("explicit operator double()", "static_cast<double>({})"),
                              ("operator float()", "(1.0f * {})")])
    name = structure(c, "Pair", "double x, y;", f"{signature} const {returning(c, 'x', 'y')}")
    value = f"({name}{{{converted(c)}, {converted(c)}}})"
    if "ratio" in signature and c.chance(.3):
        return f"({value}.*&{name}::ratio)()"
    return call.format(value)


@EXPRESSIONS.add("classes", when=may_call_cxx)
def overloaded_operator(c):
    sign, passed = operator(c), c.pick(["Self ", "const Self &"])
    name = structure(c, "Number", "double v;", f"friend Self operator{sign}({passed}a, {passed}b) "
                     + body(f"return Self{{(double){formula(c, 'a.v', 'b.v')}}};"))
    return f"({name}{{{converted(c)}}} {sign} {name}{{{converted(c)}}}).v"


@EXPRESSIONS.add("classes", weight=2, when=all_of(may_call_cxx, lacks_direction))
def constructor(c):
    name = structure(c, "Narrow", "float v;", "Self(double x, double y) : v(x / y) {}")
    return f"({name}({operand(c)}, {operand(c)}).v)"


@STATEMENTS.add("classes", weight=4, when=is_cxx)
def derived_through_base(c):
    """A copy of the base alone cannot stand in for the object."""
    base, derived, name = c.unique("Base"), c.unique("Derived"), c.local("v")
    if c.chance(.6):
        head, parent, own = f"template <class D> struct {base}", f"{base}<{derived}>", ""
        part = "static_cast<const D &>(*this).part()"
    else:
        head, parent, part = f"struct {base}", base, "part()"
        own = "virtual double part() const { return 1; } "
    c.define(f"{head} {{ double scale; {own}double whole() const "
             f"{body(f'return scale {operator(c)} {part};')} }};",
             f"struct {derived} : {parent} {{ double side; double part() const "
             f"{returning(c, 'side')} }};")
    c.declare(f"{derived} {name};")
    c.line(f"{name}.scale = {operand(c)}, {name}.side = {operand(c)};")
    c.declare(f"const {parent} &{name}_base = {name};")
    observe(c, f"{name}_base.whole()")


@STATEMENTS.add("classes", weight=2, when=is_cxx)
def mutating_member(c):
    sign, name = operator(c), c.local("v")
    kind = structure(c, "Sum", "double v;", f"Self &operator{sign}=(const Self &o) "
                     + body(f"v {sign}= o.v; v /= {literal(c)}; v += o.v; return *this;"))
    c.declare(f"{kind} {name}{{{converted(c)}}};")
    c.line(f"({name} {sign}= {kind}{{{converted(c)}}}) {sign}= {name};")
    observe(c, f"{name}.v")


@EXPRESSIONS.add("templates", weight=5, when=may_call_cxx)
def function_template(c):
    name = c.unique("generic")
    c.define(f"template <class T, int N> T {name}(T x, T y) "
             + body(f"T t; t = {formula(c, 'x', 'y')}; return t / N;"))
    return f"{name}<{c.pick(TYPES)}, 3>({operand(c)}, {operand(c)})"


@EXPRESSIONS.add("references", when=may_call_cxx)
def converting_reference(c):
    name = function(c, "nearest", "float", "const long &x", "return x;")
    return f"{name}({integer(c)} + 16777217)"


@STATEMENTS.add("references", weight=5, when=is_cxx)
def aliasing_references(c):
    """The helper can tell a copy: by its address, or by seeing its own store."""
    name = function(c, "update", "double", "double &to, const double &from",
                    f"to {operator(c)}= {literal(c)}; return &to == &from ? from : to / from;")
    observe(c, f"{name}({c.pick(c.scope.doubles)}, {c.pick(c.scope.doubles)})")


@STATEMENTS.add("references", when=is_cxx)
def returned_reference(c):
    name = function(c, "larger", "double &", "double &x, double &y", "return x / 3 < y ? y : x;")
    target = c.pick(c.scope.doubles)
    c.line(f"{name}({target}, {c.pick(c.scope.doubles)}) {operator(c)}= {literal(c)};")
    observe(c, target)


@STATEMENTS.add("temporaries", weight=6, when=is_cxx)
def counted_object(c):
    """The trace has each copy and destruction."""
    tag = c.tag()
    kind = structure(c, "Noisy", "double v;", "explicit Self(double x) : v(x) {}",
                     f"Self(const Self &o) : v(o.v) {{ show_int({tag}, 1); }}",
                     f"~Self() {{ show({tag}, v); v = 0; }}",
                     "const double &get() const { return v; }")
    half = function(c, "part", "double", f"const {kind} &x", f"return x.v / {literal(c)};")
    made, name = f"{kind}({real(c)})", c.local("v")
    c.declare(f"const {kind} &{name} = {kind}(({real(c)}));")
    observe(c, c.pick([f"{made}.get() {operator(c)} {half}({name})",
                       f"{half}({made}) {operator(c)} {name}.get()"]))


@STATEMENTS.add("lambdas", weight=5, when=is_cxx)
def named_lambda(c):
    name, x, target = c.local("f"), c.local("x"), c.pick(c.scope.doubles)
    capture, mutable = c.pick([("&", ""), ("=", " mutable")])
    update = f"{target} {operator(c)}= {x}; return {target} / {literal(c)};"
    c.declare(f"auto {name} = [{capture}](double {x}){mutable} {body(update, c.scope.direction)};")
    for _ in range(2):
        observe(c, f"{name}({operand(c)})")


@STATEMENTS.add("categories", weight=6, when=is_cxx)
def assignment_as_lvalue(c):
    (x, y), name = c.random.sample(c.scope.doubles, 2), c.local("v")
    if c.chance(.5):
        x = f"{name}_row[n % 2]"
        row = structure(c, "Row", "double at[2];", "double &operator[](int i) { return at[i]; }")
        c.declare(f"{row} {name}_row{{{{1, 3}}}};")
    lvalue = c.weighted((4, f"({x} {operator(c)}= {real(c)})"), (1, f"({x} = {real(c)})"),
                        (1, f"++{x}"), (1, f"({y} < {literal(c)} ? {x} : {y})"),
                        (1, f"({y} /= 3, {x})"))
    c.declare(f"double &{name} = {lvalue};")
    c.line(f"{name} /= 3;")
    observe(c, x)


@STATEMENTS.add("categories", when=is_cxx)
def overload_by_category(c):
    name, x = c.unique("category"), c.pick(c.scope.doubles)
    c.define(*(f"inline int {name}({kind}) {{ return {i}; }}" for i, kind in enumerate(
        ["double &", "const double &", "double &&", "float &&", "long double &&"])))
    observe_int(c, f"{name}({c.pick([x, f'{x} /= 3', f'{x} / 3', f'{x}++', f'(float){x} * 2'])})")


@EXPRESSIONS.add("standard-library", when=may_call_cxx)
def converting_pair(c):
    c.shared.append("#include <utility>")
    return f"(std::pair<float, int>({converted(c)} / 10, 1).first)"


@EXPRESSIONS.add("standard-library", when=may_call_cxx)
def initializer_list(c):
    c.shared.append("#include <initializer_list>")
    name = function(c, "sum", "double", "std::initializer_list<double> all",
                    "double sum = 0; for (double x : all) sum += x; return sum;")
    return f"{name}({{{converted(c)}, {converted(c)}}})"


@STATEMENTS.add("templates", weight=3, when=is_cxx)
def converting_range(c):
    name, x = c.local("v"), c.local("x")
    c.declare(f"const double {name}[] = {{{converted(c)}, {converted(c)}}};")
    with c.block(f"for ({c.pick(['float ', 'const float ', 'long double '])}{x} : {name})"):
        observe(c, x)


@EXPRESSIONS.add("templates", weight=3, when=may_call_cxx)
def converting_return(c):
    """Before C++17, -i cannot fence the conversion of a returned variable."""
    name = c.unique("convert")
    value = c.pick(["x / 3", "x / 3" if c.dialect == "c++11" else "x"])
    c.define(f"template <class T, class U> T {name}(U x) " + body(f"return {value};"))
    return f"{name}<{c.pick(TYPES)}>({operand(c)})"


@EXPRESSIONS.add("templates", weight=2, when=may_call_cxx)
def updating_template(c):
    name = c.unique("scaled")
    c.define(f"template <class T> T {name}(T x) "
             + body(f"x {operator(c)}= {c.pick('137')}; return x ? x : x + 1;"))
    return f"{name}({operand(c)})"


@STATEMENTS.add("classes", weight=2, when=all_of(may_call_cxx, lambda c: c.dialect != "c++11"))
def default_initializer(c):
    name, count = c.local("v"), c.pick(["", "[2]"])
    kind = structure(c, "Defaults", f"double x = {c.pick(['0.1', '3', '-0.7'])};",
                     f"double y = {c.pick(['x / 3', '-(-x * 0.1)', 'x + 1e-30'])};")
    c.declare(f"{kind} *{name} = new {kind}{count};")
    observe(c, f"{name}->y")
    c.line(f"delete{'[]' * bool(count)} {name};")
