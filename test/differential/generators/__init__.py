"""Seeded generators of C and C++ programs that each have one right output.

A program is a list of cases. Each case has its own random numbers and its own names, so it is the
same function whichever others are left out. It draws a few features, and uses those often.
"""

import platform
from dataclasses import dataclass, field
from random import Random

# Importing a module adds its forms.
from . import callables, classes, effects, intervals, macros, shapes  # noqa: F401
from . import fences, loops, precision, regions, rounding, switches
from .case import Case
from .hosts import choose_home

DIALECTS = ["gnu17", "c++17", "c99", "c++20", "c89", "gnu17", "c++11"]

FEATURES = {
    "accesses": "changes of mode and uses of the flags, in branches, loops and expressions",
    "ambient": "hosts that use the environment outside their regions",
    "branches": "if, switch, ?: and inner loops",
    "captures": "arrays, aliases, local types, VLAs, register, static and unset variables",
    "casts": "casts of every spelling, and conversions to and from integers",
    "categories": "assignments as lvalues, overloads, sizeof and _Generic",
    "classes": "members, operators, conversions, constructors, virtual and CRTP bases",
    "complex": "complex sums and CMPLX",
    "configuration": "constants, strides, sizes, typedefs and empty macros that -DOTHER changes",
    "constants": "constant operands and arguments",
    "contraction-off": "FP_CONTRACT OFF",
    "directions": "loops under FENV_ROUND",
    "exits": "return, break, continue, goto and throw",
    "extended-types": "__float128 and _Float16 literals",
    "function-pointers": "calls through pointers that change",
    "guards": "destructors and cleanup functions that restore the mode",
    "helpers": "functions above the pragma that take values, pointers, indexes and structures",
    "hot-regions": "a small region in a loop",
    "identities": "-(-a * b), x + 0, x - x and their kin",
    "initializers": "constant and designated ones, in aggregates and static variables",
    "intervals": "helpers and loops that switch the mode for each bound",
    "intrinsics": "SSE2 intrinsics",
    "lambdas": "lambdas as helpers and as hosts",
    "library": "<math.h> functions and FLT_ROUNDS",
    "library-names": "the program's own functions and members named sqrt and the like",
    "literals": "literals of every standard type and spelling",
    "macros": "arithmetic, statements, exits, pragmas and whole functions from macros",
    "openmp": "<omp.h>",
    "other-file": "helpers in another translation unit",
    "overlap": "arrays that overlap",
    "places": "vector lanes, packed members, bit-fields, volatile and constexpr members",
    "reductions": "sums, counts, extrema, products of matrices and recurrences",
    "references": "references that alias, convert or are returned",
    "shapes": "strides, offsets, other counters, pointers, nests and spans",
    "side-effects": "a[k++] /= 3, total += walk(n), commas and counted calls",
    "signalling": "signalling NaNs",
    "standard-library": "std::pair, initializer lists and algorithms",
    "strict-callees": "callees with a pragma of their own",
    "structures": "arrays of structures, and interleaved data",
    "system-headers": "helpers and macros in a system header",
    "templates": "function templates, and commas in template arguments",
    "temporaries": "compound literals, and objects whose copies and lifetimes show",
    "traps": "a caller that enables a trap",
    "unused": "results that nothing reads",
}

CXX_ONLY = {"classes", "lambdas", "references", "standard-library", "templates"}
X86_ONLY = {"extended-types", "intrinsics"}
C_ONLY = {"complex", "extended-types"}
LOOPS_ONLY = {"directions", "hot-regions", "overlap", "reductions", "shapes", "structures"}
REGIONS_ONLY = {"ambient", "traps"}
SCALARS_ONLY = {"captures", "categories", "complex", "initializers", "places", "signalling",
                "strict-callees"}
COMMON = set(FEATURES) - LOOPS_ONLY - REGIONS_ONLY - SCALARS_ONLY - {"contraction-off"}


NO_FMA = ["-mno-fma"] * (platform.machine() == "x86_64")


@dataclass
class Generator:
    write: object
    features: set  # Those that it has forms for.
    rules: list  # The tool must report these, or the programs test nothing.
    size: int = 24  # How many cases a program has.
    dialects: set = frozenset(DIALECTS)
    # For each compiler. GCC 12's vectoriser fuses some products despite -ffp-contract=off.
    flags: dict = field(default_factory=lambda: {"clang": [], "gcc": NO_FMA})
    needs_v3: bool = False
    in_place: bool = True  # A function that -i cannot fence is not optimised, and so not fused.


GENERATORS = {
    "regions": Generator(regions.write, COMMON | SCALARS_ONLY | REGIONS_ONLY,
                         ["outlined", "fenced-in-line"]),
    "fences": Generator(fences.write, COMMON | SCALARS_ONLY, ["whole-function", "fenced"]),
    "loops": Generator(loops.write, COMMON | LOOPS_ONLY, ["loop-widened"]),
    "rounding": Generator(rounding.write, COMMON | SCALARS_ONLY, ["round-lowered"]),
    "contraction": Generator(
        precision.write_contraction, {"contraction-off", "macros"}, [], size=8,
        dialects=set(DIALECTS) - {"c89"}, needs_v3=True, in_place=False,
        flags={"clang": ["-mfma", "-ffp-contract=on"], "gcc": ["-mfma", "-ffp-contract=fast"]}),
    "excess": Generator(precision.write_excess, {"macros"}, [], size=8,
                        dialects={"c99"}, needs_v3=True, in_place=False,
                        flags={"gcc": ["-mfpmath=387"]}),
    "switches": Generator(
        switches.write, {"accesses", "branches", "casts", "classes", "configuration", "exits",
                         "helpers", "library", "macros", "overlap", "shapes", "templates"},
        ["corrected", "merged", "moved out", "dropped", "cleared"]),
}


def generate(generator, seed, dialect, features, number):
    """One case of a program."""
    random = Random(f"{generator} {seed} {number}")
    usable = sorted((features & GENERATORS[generator].features)
                    - (C_ONLY if "++" in dialect else CXX_ONLY))
    drawn = random.sample(usable, min(len(usable), random.randint(1, 5)))
    case = Case(f"case{number}", random, dialect, set(drawn))
    choose_home(case)
    GENERATORS[generator].write(case)
    return case
