"""Prints a host whose region stands above eight levels of helpers. The argument is the leaf."""

import sys

print(f"#include <fenv.h>\nstatic void level0(void) {{ {sys.argv[1]} }}")
for level in range(8):
    print(f"static void level{level + 1}(void) {{ {f'level{level}(); ' * 40}}}")
print("double host(double a) {\n  a *= 3;\n  {\n#pragma STDC FENV_ACCESS ON\n"
      "    level8();\n    a /= 7;\n  }\n  return a;\n}")
