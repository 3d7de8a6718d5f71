/* Mixes two 16-bit channels into floats, with a gain that comes from a peak meter.
 *
 * A silent block has a peak of zero, and a nearly silent one overflows the gain. The flags show
 * both, and the region leaves the function early when they do. */
#include <fenv.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

enum { FRAMES = 2048, BLOCKS = 50000 };

static int16_t left[FRAMES], right[FRAMES];
static float mixed[FRAMES];

/* Returns false, and writes nothing, if no finite gain brings the peak up to the target. */
bool mix(float *out, const int16_t *a, const int16_t *b, int frames, float peak, float target) {
  float gain;
  {
#pragma STDC FENV_ACCESS ON
    feclearexcept(FE_OVERFLOW | FE_DIVBYZERO);
    gain = target / peak;
    if (fetestexcept(FE_OVERFLOW | FE_DIVBYZERO))
      return false;
  }

  for (int i = 0; i < frames; i++) {
    float level = (0.6f * a[i] + 0.4f * b[i]) * gain;
    out[i] = level > 1 ? 1 : level < -1 ? -1 : level;
  }
  return true;
}

int main(void) {
  static const float peaks[] = {12000, 30000, 0, 9000, 1e-42f, 21000, 16000};
  for (int i = 0; i < FRAMES; i++) {
    left[i] = (int16_t)(i * 331 % 24001 - 12000);
    right[i] = (int16_t)(i * 719 % 18001 - 9000);
  }

  int skipped = 0;
  double energy = 0;
  for (int block = 0; block < BLOCKS; block++) {
    if (mix(mixed, left, right, FRAMES, peaks[block % 7], 0.9f))
      energy += (double)mixed[block % FRAMES] * mixed[block % FRAMES];
    else
      skipped++;
  }
  printf("%d of %d blocks were too quiet to amplify\n", skipped, BLOCKS);
  printf("sampled energy: %.6f\n", energy);
}
