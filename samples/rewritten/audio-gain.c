/* Mixes two 16-bit channels into floats, with a gain that comes from a peak meter.
 *
 * A silent block has a peak of zero, and a nearly silent one overflows the gain. The flags show
 * both, and the region leaves the function early when they do. */
#include <fenv.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include "fenv-runtime.h"

enum { FRAMES = 2048, BLOCKS = 50000 };

static int16_t left[FRAMES], right[FRAMES];
static float mixed[FRAMES];

enum { mix_fenv_1_end, mix_fenv_1_return };

struct mix_fenv_1_result {
  int fenv_exit;
  bool fenv_value;
  float gain;
};

static FENV_ATTRIBUTE(noinline) struct mix_fenv_1_result mix_fenv_1(float peak, float target) {
#if defined __clang__ || !defined __GNUC__
#pragma STDC FENV_ACCESS ON
#endif
  float gain;
  FENV_CLEAR_FLAGS(FE_OVERFLOW | FE_DIVBYZERO);
  gain = FENV_FENCE(FENV_FENCE(target) / FENV_FENCE(peak));
  if (fetestexcept(FE_OVERFLOW | FE_DIVBYZERO))
    return (struct mix_fenv_1_result){mix_fenv_1_return, false, gain};
  return (struct mix_fenv_1_result){.fenv_exit = mix_fenv_1_end, .gain = gain};
}

/* Returns false, and writes nothing, if no finite gain brings the peak up to the target. */
bool mix(float *out, const int16_t *a, const int16_t *b, int frames, float peak, float target) {
  float gain;
  struct mix_fenv_1_result fenv_result = mix_fenv_1(peak, target);
  gain = fenv_result.gain;
  if (fenv_result.fenv_exit == mix_fenv_1_return)
    return fenv_result.fenv_value;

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
