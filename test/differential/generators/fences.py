"""The generator `fences`: functions that are strict throughout, and are called in every mode."""

from .accesses import any_mode, strict_statements
from .hosts import formula_host, scalar_host
from .statements import statements

ACCESS = ("STDC FENV_ACCESS ON", "STDC FENV_ACCESS OFF")


def strict_placement(c):
    """The arguments with which a host is strict throughout."""
    c.traits.add("STRICT_THROUGHOUT")
    return c.pick([{"file_pragmas": [ACCESS]}, {"pragmas": ACCESS[:1]}])


def write(c):
    if c.chance(.15):
        formula_host(c, **strict_placement(c))
        return
    with scalar_host(c, **strict_placement(c)):
        statements(c, 0, 1)
        with c.block():
            c.weighted((3, strict_statements), (1, statements))(c)
        if c.chance(.15):
            c.line(f"fesetround({any_mode(c)});")  # Its caller gets that mode.
