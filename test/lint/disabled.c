// A pragma that is switched off, with nothing in its place.
// RUN: %exits 1 fenv-outline --lint %s 2>&1 | FileCheck %s --implicit-check-not=warning:
// RUN: %exits 1 fenv-outline --lint --compiler %gcc %s 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not=warning:
double only_microsoft(double a) {
#ifdef _MSC_VER
  // CHECK: :[[@LINE+1]]:1: warning: this pragma is in an #if arm that is off{{.*}}[pragma-disabled]
#pragma fenv_access(on)
#endif
  return a / 3;
}

#ifdef HAVE_PRAGMA
// CHECK: :[[@LINE+1]]:1: warning: {{.*}}[pragma-disabled]
#define STRICT _Pragma("STDC FENV_ACCESS ON")
#else
#define STRICT
#endif

double for_clang(double a) {
#ifdef __clang__
#pragma STDC FENV_ACCESS ON
#endif
  return a / 3;
}

double for_each(double a) {
#ifndef _MSC_VER
#pragma STDC FENV_ACCESS ON
#endif
#ifdef _MSC_VER
#pragma fenv_access(on)
#endif
  return a / 3;
}

#ifdef ANOTHER_TARGET
double gone_with_its_code(double a) {
#pragma STDC FENV_ACCESS ON
  return a / 3;
}
#endif

#ifdef _MSC_VER
#pragma fenv_access(on)
#else
#pragma STDC FENV_ACCESS ON
#endif
