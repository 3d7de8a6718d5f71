"""A case is one function under test, with its helpers. This is the writer that all generators use.

The text holds two variants at once: the original, which the tool rewrites, and the reference, which
says the same in a way that leaves a compiler no freedom (Inputs/reference.h).
"""

import copy
import re
from contextlib import contextmanager
from dataclasses import dataclass, field

MODES = ["FE_UPWARD", "FE_DOWNWARD", "FE_TOWARDZERO", "FE_TONEAREST"]
TYPES = ["double"] * 5 + ["float"] * 3 + ["long double"]


def in_reference(text):
    return f"\1{variant(text, reference=True)}\2"


def in_original(text):
    return f"\3{variant(text, reference=False)}\4"


def wrapped(macro, text):
    """The text, which in the reference is the argument of a macro."""
    return in_reference(f"{macro}(") + text + in_reference(")")


def variant(text, reference):
    dropped = "\3[^\4]*\4" if reference else "\1[^\2]*\2"
    return re.sub(f"{dropped}|[\1-\4]", "", text)


class Forms:
    """The ways to write one kind of thing. Only a case that has its feature gets a form."""

    def __init__(self):
        self.forms = []

    def add(self, feature=None, weight=3, when=lambda c: True):
        def register(form):
            self.forms.append((form, feature, weight, when))
            return form
        return register

    def write(self, c, *arguments):
        form, feature = c.weighted(*(
            (weight, (form, feature)) for form, feature, weight, when in self.forms
            if (not feature or feature in c.features) and when(c)))
        if feature:
            c.used.add(feature)
        return form(c, *arguments)


@dataclass
class Scope:
    """What code may use, and what it must respect, at one point."""
    places: list = field(default_factory=list)  # Floating lvalues that may be assigned.
    values: list = field(default_factory=list)  # Floating values that may only be read.
    doubles: list = field(default_factory=list)  # Those places that are plain double variables.
    integers: list = field(default_factory=list)  # Small, and not negative.
    suffix: str = None  # That of most literals, in code that keeps to one type.
    access: bool = False  # FENV_ACCESS is on.
    flags_known: bool = False  # Ordinary code has not run since they were cleared.
    direction: str = "FE_DYNAMIC"  # That of FENV_ROUND.
    restores: list = field(default_factory=list)  # What undoes each change of mode; "" for a guard.
    jumps: dict = field(default_factory=dict)  # For each jump, how many of those its target has.
    calls: int = 0  # How many helpers deep this is.
    nesting: int = 0
    in_macro: bool = False
    in_loop: bool = False  # Of the generator `loops`.


class Case:
    def __init__(self, name, random, dialect, features):
        self.name, self.random, self.dialect, self.features = name, random, dialect, features
        self.cxx, self.c89 = "++" in dialect, dialect == "c89"
        self.used = set()  # The features that it came to have.
        self.traits = set()  # Of Inputs/harness.h.
        self.clang_flags = set()
        self.gcc_flags = set()  # For its program, where the tool knows that GCC will build it.
        self.shared = []  # Lines for the top of the program, which other cases may want too.
        self.support = []  # Helpers, macros and types. They stand outside every pragma.
        self.home = "main"  # The file that holds those: main, header or system.
        self.other = []  # Functions for another translation unit.
        self.lines = []
        self.results = []  # Variables that the function declares first and shows last.
        self.jumped = set()  # The kinds of jump that it has.
        self.element = self.other_element = None  # The types in a loop's arrays.
        self.function_pointer = self.after_loop = None
        self.scope = Scope()
        self.serial = self.indent = self.depth = 0
        self.may_declare = True  # C89 has declarations only at the start of a block.

    # Choices.

    def chance(self, probability):
        return self.random.random() < probability

    def pick(self, choices):
        return self.random.choice(choices)

    def weighted(self, *pairs):
        return self.random.choices([pair[1] for pair in pairs], [pair[0] for pair in pairs])[0]

    def wants(self, feature, probability=.7):
        wanted = feature in self.features and self.chance(probability)
        if wanted:
            self.used.add(feature)
        return wanted

    # Names.

    def tag(self):
        self.serial += 1
        return self.serial

    def local(self, stem):
        return f"{stem}{self.tag()}"

    def unique(self, stem):
        """A name for file scope."""
        name = f"{self.name}_{self.local(stem)}"
        return name.upper() if stem.isupper() else name

    # Text.

    def line(self, text):
        self.lines.append("  " * self.indent + text)
        self.may_declare = False

    def declare(self, text):
        if self.c89 and not self.may_declare:
            self.line("{")
            self.indent += 1  # The enclosing block() closes it.
        self.line(text)
        self.may_declare = True

    def pragma(self, text):
        operator = self.scope.in_macro or self.chance(.15)
        self.line(in_original(f'_Pragma("{text}")' if operator else f"#pragma {text}"))
        self.may_declare = True

    @contextmanager
    def block(self, header="", end="}", **changes):
        outer, indent = self.scope, self.indent
        self.line(f"{header} {{".lstrip())
        self.scope = copy.deepcopy(outer)
        vars(self.scope).update(nesting=outer.nesting + 1, **changes)
        self.indent, self.may_declare = indent + 1, True
        yield
        while self.indent > indent:
            self.indent -= 1
            self.line(end if self.indent == indent else "}")
        self.scope = outer

    @contextmanager
    def seeing(self, **names):
        """For the body of a helper or a macro, which sees only the given names."""
        outer, self.scope = self.scope, Scope(calls=self.scope.calls + 1, **names)
        yield
        self.scope = outer

    def define(self, *lines):
        self.support += lines

    def macro(self, stem, parameters, body):
        name = self.unique(stem)
        self.define(f"#define {name}{parameters} {body}")
        return name

    def configured(self, stem, first, second, parameters=""):
        """A macro whose body is the second one under -DOTHER."""
        name = self.unique(stem)
        self.define("#ifdef OTHER", f"#define {name}{parameters} {second}",
                    "#else", f"#define {name}{parameters} {first}", "#endif")
        return name

    def configured_type(self, first, second):
        name = self.unique("real")
        self.define("#ifdef OTHER", f"typedef {second} {name};",
                    "#else", f"typedef {first} {name};", "#endif")
        return name


def body(statements, direction="FE_DYNAMIC"):
    """The braces of a function. Its caller's FENV_ROUND does not reach into it."""
    return f"{{ {in_reference(f'SCOPE({direction}) ')}{statements} }}"


# Conditions for Forms.add.

def is_cxx(c):
    return c.cxx


def is_c(c):
    return not c.cxx


def is_modern(c):
    return not c.c89


def has_gnu_library(c):
    return c.dialect not in ("c89", "c99")


def has_access(c):
    return c.scope.access


def has_direction(c):
    return c.scope.direction != "FE_DYNAMIC"


def lacks_direction(c):
    return not has_direction(c)


def is_strict(c):
    return has_access(c) or has_direction(c)


def may_call(c):
    return c.scope.calls < 2


def may_nest(c):
    return c.scope.nesting < 4


def all_of(*conditions):
    return lambda c: all(condition(c) for condition in conditions)
