// The compiler's warnings and the debug information name the original file and line.
// RUN: %fenv-outline --force %s -o %t.c
// RUN: %clang -Wall -g -S -emit-llvm %t.c -o %t.ll 2>&1 | FileCheck %s
// RUN: %gcc -Wall -S %t.c -o %t.s 2>&1 | FileCheck %s
// RUN: FileCheck %s --check-prefix=DEBUG < %t.ll

double third(double x) {
  {
#pragma STDC FENV_ACCESS ON
    int inside;
    // CHECK-DAG: text-original-places.c:[[@LINE-1]]:{{.*}} unused variable {{.*}}inside
    x /= 3;
    // DEBUG: constrained.fdiv{{.*}} !dbg ![[PLACE:[0-9]+]]
    // DEBUG: ![[PLACE]] = !DILocation(line: [[@LINE-2]],
  }
  int after;
  // CHECK-DAG: text-original-places.c:[[@LINE-1]]:{{.*}} unused variable {{.*}}after
  return x;
}
