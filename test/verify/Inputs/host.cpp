template <class T> T solve(T a, T b) {
  auto before = [](T x) { return x * x; };
  b = before(b) + a;
  {
#pragma STDC FENV_ACCESS ON
    a = a / b;
  }
  auto after = [](T x) { return x - x / 3; };
  return after(a);
}

long double solve(long double a) {
#pragma STDC FENV_ACCESS ON
  return a * a;
}

double use(double a, float b) {
  return solve(a, a) + solve(b, b);
}
