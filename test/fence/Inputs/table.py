"""Writes a program that checks each function of the tool's table against the library itself.

usage: table.py LIBRARY.C <PREPROCESSED-MATH-H

Each is called in every mode, once on constants and once on the same values as in the mode before.
It must give the bits and the flags that a call through a volatile pointer gives.
"""

import re
import sys
from pathlib import Path

ROW = re.compile(r'\{FO_(?:HARDWARE|INTEGER|OTHER)_MATH,[^"]*((?:"[^"]*"\s*)+)\}')
PROTOTYPE = re.compile(r"extern (double|long int|int) (\w+) \(((?:(?:, )?double \w+)+)\)")
MODES = ["FE_DOWNWARD", "FE_UPWARD", "FE_TOWARDZERO", "FE_TONEAREST"]

rows = ROW.findall(Path(sys.argv[1]).read_text())
listed = {name for row in rows for name in re.findall(r"\w+", row)}
functions = {name: (result, parameters.count("double"))
             for result, name, parameters in PROTOTYPE.findall(sys.stdin.read()) if name in listed}
assert len(functions) >= 50, "the table or <math.h> is not read as it should be"

print('#include "test.h"\n#include <math.h>\n#include <string.h>\n#pragma STDC FENV_ACCESS ON')
for name, (result, count) in functions.items():
    print(f"static void check_{name}(double x, double y, double z) {{")
    print(f"  __typeof__({name}) *volatile library = {name};\n  {result} got, due;\n  int flags;")
    for mode in MODES:
        for arguments in (["x", "y", "z"], ["0.7", "1.9", "0.1"]):
            passed = ", ".join(arguments[:count])
            print(f"  fesetround({mode}), feclearexcept(FE_ALL_EXCEPT);\n"
                  f"  got = {name}({passed}), flags = fetestexcept(FE_ALL_EXCEPT);\n"
                  f"  feclearexcept(FE_ALL_EXCEPT), due = library({passed});\n"
                  "  EXPECT(flags == fetestexcept(FE_ALL_EXCEPT));\n"
                  "  EXPECT(!memcmp(&got, &due, sizeof got));")
    print("  (void)y, (void)z;\n}")
print("int main(void) {", *(f"  check_{name}(opaque(0.3), 1.7, 0.1);" for name in functions), "}",
      sep="\n")
