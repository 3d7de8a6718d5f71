// A fence that -i writes must not regroup or repeat what a macro stands for in another build.
// RUN: cp %s %t.c && fenv-outline -i %t.c 2>&1 | FileCheck %s
// RUN: %gcc -O2 %t.c -DOTHER -lm -o %t && %t
// RUN: %clang -O2 %t.c -DOTHER -lm -o %t && %t
#ifdef OTHER
#define OFFSET 1 + 2
#define ELEMENT (*p++)
#define GAIN (1.0 + 1)
#else
#define OFFSET 1
#define ELEMENT (*p)
#define GAIN 2.0
#endif
#pragma STDC FENV_ACCESS ON

// CHECK: cannot fence 'regroups'{{.*}}lacks parentheses
static double regroups(double x) { return x - x * OFFSET * x; }

// CHECK: cannot fence 'steps'{{.*}}side effect
static double steps(double x) {
  double t[3] = {1, 2, 3}, *p = t;
  ELEMENT += x;
  return t[0] + t[1] * 10 + (double)(p - t) * 100;
}

// CHECK-NOT: cannot fence
static double stays(double x) { return x * GAIN; }

int main(void) { return regroups(5) != 10 || steps(3) != 124 || stays(3) != 6; }
