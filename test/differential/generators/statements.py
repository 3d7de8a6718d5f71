"""Assignments, control flow and exits."""

from .case import Forms, is_cxx, may_nest, wrapped
from .expressions import comparison, condition, integer, macro_argument, operator, real, to_int

STATEMENTS = Forms()


def statements(c, least=1, most=2):
    for _ in range(c.random.randint(least, most)):
        STATEMENTS.write(c)


def place(c):
    return c.pick(c.scope.places)


def observe(c, value):
    """Puts a value in the trace. Mostly that waits until the function ends, as a call here would
    keep the compiler from moving anything."""
    if c.chance(.25):
        c.line(f"show({c.tag()}, {value});")
    else:
        name = c.local("r")
        c.results.append(name)
        c.line(f"{name} = {value};")


def observe_int(c, value):
    c.line(f"seen = seen * 67 + (unsigned)({value});")


def counting(c, bound):
    """The header of a loop, and its counter."""
    i = c.local("i")
    if c.c89:
        c.declare(f"int {i};")
    return f"for ({'' if c.c89 else 'int '}{i} = 0; {i} < {bound}; {i}++)", i


def jumps_to_here(c, *jumps):
    return {**c.scope.jumps, **{jump: len(c.scope.restores) for jump in jumps}}


@STATEMENTS.add(weight=5)
def result(c):
    observe(c, real(c))


@STATEMENTS.add(weight=3)
def assignment(c):
    target = place(c)
    c.line(c.weighted((4, f"{target} = {real(c)};"), (4, f"{target} {operator(c)}= {real(c)};"),
                      (1, f"{target} {operator(c)}= {integer(c)};")))
    observe(c, target)


@STATEMENTS.add("casts", weight=2)
def integer_result(c):
    name = c.local("k")
    c.declare(f"int {name} = {to_int(c)};")
    c.line(f"{name} {operator(c)}= {wrapped('LITERAL', '1.1f')};")
    observe_int(c, name)


@STATEMENTS.add("unused", weight=6)
def unused_result(c):
    name, value = c.local("unused"), c.pick([real, real, comparison])(c)
    if c.chance(.4):
        c.line(f"(void){wrapped('KEEP', f'({value})')};")
        return
    c.declare(f"double {name} = {value};")
    c.line(c.pick([f"(void){name};", f"if (n == 3) show({c.tag()}, {name});"]))


@STATEMENTS.add("branches", weight=4, when=may_nest)
@STATEMENTS.add(weight=.5, when=may_nest)
def branch(c):
    with c.block(f"if ({condition(c)})"):
        statements(c)
    if c.chance(.4):
        with c.block("else"):
            statements(c)


@STATEMENTS.add("branches", weight=2, when=may_nest)
@STATEMENTS.add(weight=.5, when=may_nest)
def loop(c, inside=statements):
    header, i = counting(c, c.pick(["n", "2", "3"]))
    with c.block(header, jumps=jumps_to_here(c, "break", "continue")):
        c.scope.integers.append(i)
        inside(c)


@STATEMENTS.add("branches", weight=1, when=may_nest)
def switch(c, inside=statements):
    with c.block(f"switch ({c.pick(c.scope.integers)} % 3)", jumps=jumps_to_here(c, "break")):
        with c.block("case 0:"):
            inside(c)
        c.line("break;")
        with c.block("default:"):
            statements(c)


def restore_for(c, jump):
    """What gives the target of a jump the mode that it runs in."""
    return "".join(c.scope.restores[c.scope.jumps[jump]:][:1])


@STATEMENTS.add("exits", weight=7)
def leave(c):
    jump = c.pick(sorted(c.scope.jumps))
    restore = restore_for(c, jump)
    c.jumped.add(jump)
    if jump == "return":
        jump = f"return {c.pick([real, real, integer])(c)}"
    if c.wants("macros"):
        name = c.macro("LEAVE_IF", "(test)", f"if (test) {{ {restore} {jump}; }}")
        c.line(f"{name}({macro_argument(condition(c))})")
    else:
        c.line(f"if ({condition(c)}) {{ {restore} {jump}; }}")


@STATEMENTS.add("exits", weight=1, when=is_cxx)
def throw(c):
    """The entry catches it."""
    c.jumped.add("throw")
    c.line(f"if ({condition(c)}) {{ {restore_for(c, 'return')} throw (double){real(c)}; }}")
