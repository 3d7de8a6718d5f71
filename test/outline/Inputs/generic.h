/* Included once for each REAL and NAME. */
static REAL NAME(REAL a, REAL b) {
  FREED();
  {
#pragma STDC FENV_ACCESS ON
    fesetround(FE_UPWARD);
    a /= b;
    fesetround(FE_TONEAREST);
  }
  return a;
}
#undef REAL
#undef NAME
