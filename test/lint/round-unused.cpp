// A FENV_ROUND block in which nothing takes the direction.
// RUN: %exits 1 fenv-outline --lint %s 2>&1 | FileCheck %s --implicit-check-not=warning:
struct Complex { double real, imaginary; };
Complex operator*(Complex, Complex);
extern "C" double other(double);

Complex product(Complex a, Complex b) {
  // CHECK: :[[@LINE+1]]:1: warning: nothing in this block takes the direction{{.*}}[round-unused]
#pragma STDC FENV_ROUND FE_UPWARD
  // CHECK: :[[@LINE+1]]:10: note: this call runs in the dynamic mode
  return a * b;
}

double overruled(double x) {
  // CHECK: :[[@LINE+1]]:1: warning: nothing in this block
#pragma STDC FENV_ROUND FE_UPWARD
  {
#pragma STDC FENV_ROUND FE_DOWNWARD
    return other(x / 3) < 0.5;
  }
}

double literal() {
#pragma STDC FENV_ROUND FE_UPWARD
  return other(0.1);
}

template <class T> T converted(double x) {
#pragma STDC FENV_ROUND FE_UPWARD
  return x;
}

template <class List> void only_counts(List &list) {
  // CHECK: :[[@LINE+1]]:1: warning: nothing in this block
#pragma STDC FENV_ROUND FE_UPWARD
  for (unsigned i = 0; i < list.size(); i++)
    list.touch();
}

double silenced(double x) {
#pragma STDC FENV_ROUND FE_UPWARD // fenv-outline: ignore round-unused
  return other(x);
}
