"""The generator `rounding`: FENV_ROUND at every placement, with and without FENV_ACCESS."""

from .accesses import changed_mode
from .case import MODES, TYPES, body, has_direction, in_original, in_reference, may_nest
from .expressions import condition, literal, operand, operator, real
from .fences import strict_placement
from .hosts import formula_host, scalar_host
from .statements import (STATEMENTS, loop, observe, observe_int, place, restore_for, statements,
                         switch)


def some_statements(c):
    statements(c, 1, 3)


def rounded_block(c, inside=some_statements, directions=MODES):
    direction = c.pick(directions)
    with c.block(direction=direction):
        c.pragma(f"STDC FENV_ROUND {direction}")
        c.declare(in_reference(f"SCOPE({direction})"))
        inside(c)


@STATEMENTS.add(weight=1, when=lambda c: has_direction(c) and may_nest(c))
def nested_direction(c):
    rounded_block(c, directions=MODES + ["FE_DYNAMIC"] * 2)


@STATEMENTS.add(weight=1, when=has_direction)
def dynamic_mode(c):
    """Neither fegetround nor a callee sees the direction."""
    if c.chance(.5):
        observe_int(c, "fegetround()")
    else:
        c.line(in_reference("{ SCOPE(FE_DYNAMIC) ") + f"show_mode({c.tag()});" + in_reference(" }"))


def update(c):
    return f"{place(c)} {operator(c)}= {real(c)};"


def update_or_return(c, may_return):
    if not may_return or restore_for(c, "return"):
        return update(c)
    c.jumped.add("return")
    return f"return {real(c)};"


@STATEMENTS.add(weight=2, when=has_direction)
def bare_branches(c):
    """No branch has braces, and the later ones may all return."""
    returns = "return" in c.scope.jumps and c.chance(.6)
    branches = [(f"if (n != {c.random.randint(1, 3)})", update(c)),
                (f"else if ({condition(c)})", update_or_return(c, returns)),
                ("else", update_or_return(c, returns and c.chance(.7)))]
    has_lines = c.chance(.5)
    for head, statement in branches:
        for line in [head, f"  {statement}"] if has_lines else [f"{head} {statement}"]:
            c.line(line)
    observe(c, place(c))


@STATEMENTS.add(weight=1, when=has_direction)
def statements_on_labels(c):
    c.line("switch (n % 3) {")
    c.line(f"case 0: {update(c)} break;")
    c.line(f"default: {update(c)}")
    c.line("}")
    observe(c, place(c))


def bounds(c):
    """Blocks of one statement, side by side."""
    for _ in range(2):
        rounded_block(c, lambda c: c.line(update(c)))
    observe(c, place(c))


def converting_template(c):
    """Its instances convert numbers on their way to members, which see the dynamic mode."""
    box, name, direction = c.unique("Box"), c.unique("convert"), c.pick(MODES[:3])
    keep = body(f"show_mode({c.tag()}); v = x;")
    c.define(f"template <class U> struct {box} {{ U v; {box}(U x) {keep} "
             f"void set(const U &x) {keep} U operator*(U x) const {body('return v * x;')} }};")

    def number():
        return c.pick(["x", "y", "(n * 16777217)", literal(c), f"x {operator(c)} y",
                       f"y {operator(c)} {literal(c)}"])
    steps = [f"b.set({number()});", f"t = b * ({number()});", f"t = {box}<T>({number()}).v;",
             f"t {operator(c)}= {number()};", f"{{ {box}<T> other = {number()}; t += other.v; }}",
             f"{{ const T &bound = {number()}; t -= bound; }}", f"b.v = {number()};",
             "{ T all[] = {t, b.v}; for (const float &each : all) t += each; }"]
    inside = " ".join(c.random.sample(steps, 3))
    pragma = in_original(f'_Pragma("STDC FENV_ROUND {direction}") ')
    text = f"{box}<T> b({number()}); T t = {number()}; {inside} return t + b.v + x * y * n;"
    c.define(f"template <class T> T {name}(double x, T y, int n) "
             f"{{ {pragma}{body(text, direction)} }}")
    observe(c, f"{name}<{c.pick(TYPES[4:])}>({operand(c)}, {operand(c)}, n)")


def write(c):
    options = {"pragmas": [], "file_pragmas": [], **(strict_placement(c) if c.chance(.5) else {})}
    whole = c.chance(.3)
    if whole:
        options["direction"] = c.pick(MODES[:3])
        pragma = f"STDC FENV_ROUND {options['direction']}"
        if c.chance(.5):
            options["pragmas"] = [*options["pragmas"], pragma]
        else:
            options["file_pragmas"] = [*options["file_pragmas"],
                                       (pragma, "STDC FENV_ROUND FE_DYNAMIC")]
    if whole and c.chance(.3):
        formula_host(c, **options)
        return
    with scalar_host(c, **options):
        if c.scope.access and c.chance(.5):
            with changed_mode(c):
                contents(c, whole)
        else:
            contents(c, whole)


def contents(c, whole):
    if whole:
        statements(c, 2, 3)
        return
    statements(c, 0, 1)
    c.weighted((4, rounded_block), (1, bounds), (2, lambda c: loop(c, rounded_block)),
               (1, lambda c: switch(c, rounded_block)))(c)
    statements(c, 0, 1)
    if c.cxx and c.home == "main" and c.wants("templates"):
        converting_template(c)
