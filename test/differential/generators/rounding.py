"""The generator `rounding`: FENV_ROUND at every placement, with and without FENV_ACCESS."""

from .accesses import changed_mode
from .case import MODES, has_direction, in_reference, may_nest
from .fences import strict_placement
from .hosts import formula_host, scalar_host
from .statements import STATEMENTS, loop, observe_int, statements, switch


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
    c.weighted((4, rounded_block), (2, lambda c: loop(c, rounded_block)),
               (1, lambda c: switch(c, rounded_block)))(c)
    statements(c, 0, 1)
