"""Declarations, which regions then capture, and lvalues that have no ordinary address."""

from .case import TYPES, Forms, in_original, in_reference, is_c, is_cxx, is_modern, wrapped
from .expressions import converted, literal, operator, real, variable
from .helpers import helper
from .statements import STATEMENTS, observe, observe_int

DECLARATIONS = Forms()


@STATEMENTS.add(weight=1)
def declaration(c):
    """What it declares is shown at once, so that no variable is unused."""
    known = c.scope.places + c.scope.values
    DECLARATIONS.write(c)
    for name in c.scope.places + c.scope.values:
        if name not in known:
            observe(c, name)


@DECLARATIONS.add(weight=2)
def scalar(c):
    name, kind = c.local("v"), c.pick(TYPES)
    c.declare(f"{kind} {name} = {real(c)};")
    c.scope.places.append(name)
    c.scope.doubles += [name] * (kind == "double")


@DECLARATIONS.add("captures")
def qualified(c):
    name = c.local("v")
    qualifier = "const" if c.cxx else c.pick(["const", "register"])
    c.declare(f"{qualifier} {c.pick(TYPES)} {name} = {variable(c)} {operator(c)} {variable(c)};")
    (c.scope.values if qualifier == "const" else c.scope.places).append(name)


@DECLARATIONS.add("captures")
def static(c):
    name = c.unique("kept")
    c.pick([c.declare, c.define])(f"static {c.pick(TYPES)} {name} = 1.5;")
    c.line(f"if (n > 2) {name} = {variable(c)};")
    c.scope.places.append(name)


@DECLARATIONS.add("captures")
def aliased(c):
    name, kind = c.local("v"), c.pick(TYPES)
    c.declare(f"{kind} {name} = {real(c)}, *{name}_at = &{name};")
    c.scope.places += [name, f"(*{name}_at)"]


@DECLARATIONS.add("references", weight=5, when=is_cxx)
def reference(c):
    name, target = c.local("v"), c.pick(c.scope.doubles)
    if c.chance(.6):
        c.declare(f"double &{name} = {target};")
        c.scope.places.append(name)
    else:
        c.declare(f"const double &{name} = {c.pick([target, '+' + real(c)])};")
        c.scope.values.append(name)


def initializer(c, kind):
    """In C89 a list in braces holds only constants."""
    return f"{literal(c)} / {literal(c)}" if c.c89 else converted(c, kind)


@DECLARATIONS.add("captures")
def array(c):
    name, kind = c.local("v"), c.pick(TYPES)
    c.declare(f"{kind} {name}[3] = {{{initializer(c, kind)}, 2, 3}};")
    c.scope.places += [f"{name}[0]", f"{name}[sizeof {name} / sizeof *{name} - 1]"]


@DECLARATIONS.add("captures")
def local_type(c):
    name, kind = c.local("v"), c.pick(TYPES)
    tag = c.pick(["", f"{name}_tag "])
    c.declare(f"struct {tag}{{ {kind} x, y; }} {name} = {{{initializer(c, kind)}, 3}};")
    c.scope.places += [f"{name}.x", f"{name}.y"]


@DECLARATIONS.add("captures", weight=2)
def local_names(c):
    name = c.local("v")
    c.declare(f"typedef {c.pick(TYPES)} {name}_t; enum {{ {name}_size = 3 }};")
    c.declare(f"{name}_t {name} = {real(c)};")
    c.scope.places.append(name)
    c.scope.values.append(f"(({name}_t){wrapped('INTEGER', name + '_size')})")


@DECLARATIONS.add("captures", weight=2, when=lambda c: is_c(c) and is_modern(c))
def variable_length_array(c):
    name = c.local("v")
    c.declare(f"{c.pick(TYPES)} {name}[n + 2][n + 1], (*{name}_row)[n + 1] = {name} + 1;")
    c.line(f"{name}[0][0] = {real(c)}, {name}[1][n] = {real(c)};")
    c.scope.places += [f"{name}[0][0]", f"{name}_row[0][n]"]


@DECLARATIONS.add("initializers", weight=8)
def constant_aggregate(c):
    """An automatic one is computed at run time (C17 F.8.5)."""
    name = c.local("v")
    first, second = (f"{literal(c)} {operator(c)} {literal(c)}" for _ in range(2))
    c.declare(f"double {name}[2] = {{{first}, {second}}};")
    c.scope.places += [f"{name}[0]", f"{name}[n % 2]"]


@DECLARATIONS.add("initializers", weight=4, when=lambda c: is_c(c) and is_modern(c))
def designated(c):
    """Each value is converted, though libclang shows no conversion there."""
    name = c.local("v")
    c.declare(f"struct {{ float x, y[2]; }} {name} = "
              f"{{.x = {variable(c)}, .y = {{[1] = {real(c)}}}}};")
    c.scope.places += [f"{name}.x", f"{name}.y[1]"]


@DECLARATIONS.add("initializers", weight=4)
def constant_static(c):
    name, kind = c.local("v"), c.pick(TYPES)
    value = c.pick([f"{literal(c)} {operator(c)} {literal(c)}", f"-{literal(c, '0.3')}"])
    c.declare(f"{in_original('static ')}const {kind} {name} = "
              f"{in_reference(f'TRANSLATED({kind}, ')}{value}{in_reference(')')};")
    c.scope.values.append(name)


@DECLARATIONS.add("places")
def packed_member(c):
    name, tag = c.local("v"), c.unique("packed")
    c.define(f"struct __attribute__((packed)) {tag} {{ char tag; double value; }};")
    c.declare(f"struct {tag} {name}[2] = {{{{1, 0.75}}, {{2, 7}}}};")
    c.scope.places += [f"{name}[0].value", f"({name} + n % 2)->value"]


@DECLARATIONS.add("places")
def vector_lane(c):
    name, vector, kind = c.local("v"), c.unique("vector"), c.pick(["float", "double"])
    c.define(f"typedef {kind} {vector} __attribute__((vector_size(16)));")
    c.declare(f"{vector} {name} = {{3, 7{', 5, 9' * (kind == 'float')}}};")
    c.line(f"{name}[0] = {real(c)};")
    c.line(f"{name} {operator(c)}= {name} + 1;")
    c.scope.places += [f"{name}[0]", f"{name}[n % 2]"]


@STATEMENTS.add("places", weight=2, when=is_cxx)
def constexpr_member(c):
    """Before C++17 it has no definition, so whatever takes its address does not link."""
    name = c.unique("Limits")
    c.define(f"struct {name} {{ static constexpr double step = 0.375; }};")
    observe(c, c.pick([f"{real(c)} {operator(c)} {name}::step",
                       f"{helper(c)}({name}::step, {variable(c)})"]))


@STATEMENTS.add("places", weight=2)
def bit_field(c):
    name = c.local("v")
    c.declare(f"struct {{ unsigned low : 5, high : 9; }} {name} = {{3, 100}};")
    c.line(f"{name}.high {c.pick('*/+')}= {wrapped('LITERAL', '1.7')};")
    observe(c, f"{real(c)} / {name}.low")
    observe_int(c, f"{name}.high")


@STATEMENTS.add("places", weight=2)
def adjacent_stores(c):
    """GCC may pack these into an instruction with idle lanes."""
    name, x = c.unique("extent"), variable(c)
    c.define(f"float {name}[4] = {{0, 0, 3, 7}};")
    for i in range(2):
        c.line(f"{name}[{i}] = (float){x} / {name}[{i + 2}];")
    observe(c, f"{name}[n % 2]")


@STATEMENTS.add("places", weight=1)
def volatile(c):
    name = c.local("v")
    c.declare(f"volatile {c.pick(TYPES)} {name} = {real(c)};")
    c.line(f"{name} = {name} {operator(c)} {real(c)};")
    observe(c, name)


@DECLARATIONS.add("configuration", weight=4)
def configured_matrix(c):
    name, size = c.local("v"), c.configured("SIZE", "2", "3")
    kind = c.configured_type(*c.random.sample(["float", "double"], 2))
    c.declare(f"{kind} {name}[{size}][{size}] = {{{{1, 2}}, {{3, 7}}}};")
    c.scope.places += [f"{name}[1][1]", f"{name}[{size} - 1][0]"]
    c.scope.values.append(f"((double){wrapped('INTEGER', 'sizeof ' + name)})")


for feature in ("captures", "initializers", "places"):
    STATEMENTS.add(feature, weight=2)(declaration)
