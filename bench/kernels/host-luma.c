/* Converts planar pixels to brightness, then bounds the contrast of two of them from above. */
#include "../kernel.h"

double kernel(Arrays *s, int n) {
  const unsigned char *red = s->pixels, *green = red + n, *blue = green + n;
  for (int i = 0; i < n; i++)
    s->w[i] = (0.299f * red[i] + 0.587f * green[i] + 0.114f * blue[i]) / 255;
  float contrast;
  {
#pragma STDC FENV_ACCESS ON
    fesetround(FE_UPWARD);
    contrast = s->w[0] / (s->w[n - 1] + 1);
    fesetround(FE_TONEAREST);
  }
  return contrast;
}
