/* Times several builds of one kernel against each other, taking turns on the same memory.
 * usage: driver ROUNDS LIBRARY...
 * Prints a line with a hash of each build's results, then a line of nanoseconds for each round. */
#include "kernel.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { CALLS_PER_BATCH = 50, BATCHES = 8 };

typedef double Kernel(Arrays *, int);

static _Alignas(64) struct {
  Arrays arrays;
  double result;
} state;

static Kernel *load(const char *path) {
  void *library = dlopen(path, RTLD_NOW);
  Kernel *function = library ? (Kernel *)dlsym(library, "kernel") : NULL;
  if (!function) {
    fprintf(stderr, "driver: %s\n", dlerror());
    exit(2);
  }
  return function;
}

static void fill(void) {
  memset(&state, 0, sizeof state);
  Arrays *arrays = &state.arrays;
  srand48(1);
  for (int i = 0; i < CAPACITY; i++) {
    arrays->u[i] = (float)(arrays->a[i] = 0.5 + drand48());
    arrays->v[i] = (float)(arrays->b[i] = 0.5 + drand48());
  }
  for (size_t i = 0; i < sizeof arrays->pixels; i++)
    arrays->pixels[i] = (unsigned char)lrand48();
}

static unsigned long long hash_results(Kernel *function) {
  fill();
  state.result = function(&state.arrays, LENGTH);
  unsigned long long hash = 0;
  for (size_t i = 0; i < sizeof state; i++)
    hash = hash * 1000003 + ((const unsigned char *)&state)[i];
  return hash;
}

static double nanoseconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return 1e9 * (double)now.tv_sec + (double)now.tv_nsec;
}

/* The best of a few short batches is one that nothing interrupted. */
static double time_per_call(Kernel *function) {
  double best = INFINITY;
  for (int batch = 0; batch < BATCHES; batch++) {
    double start = nanoseconds();
    for (int call = 0; call < CALLS_PER_BATCH; call++)
      function(&state.arrays, LENGTH);
    best = fmin(best, nanoseconds() - start);
  }
  return best / CALLS_PER_BATCH;
}

int main(int argc, char **argv) {
  if (argc < 3) {
    fputs("usage: driver ROUNDS LIBRARY...\n", stderr);
    return 2;
  }
  int rounds = (int)strtol(argv[1], NULL, 10), count = argc - 2;
  Kernel *builds[count];
  for (int i = 0; i < count; i++) {
    builds[i] = load(argv[i + 2]);
    printf("%llx%c", hash_results(builds[i]), i + 1 < count ? ' ' : '\n');
  }
  for (int round = 0; round < rounds; round++)
    for (int i = 0; i < count; i++)
      printf("%.2f%c", time_per_call(builds[i]), i + 1 < count ? ' ' : '\n');
}
