// The flag -include reads the header, so the output has no #include to put its new text in.
// RUN: %fenv-outline --force %s -o %t.c -- -include %S/../Inputs/upper.h 2>&1 \
// RUN:   | FileCheck %s
// RUN: cmp %s %t.c
// CHECK: upper.h:{{.*}} warning: left as it is: the flag -include {{.*}} [header]

double upper_third(double x) {
  return upper(x, 3);
}
