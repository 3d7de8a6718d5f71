#pragma STDC FENV_ACCESS ON

double scale(double *out, const float *a, double s, int n) {
  int i;
  double t = 0;
  for (i = 0; i < n; i++) {
    t = a[i] * s;
    out[i] = t / 2 + s * s + i;
  }
  return t;
}
