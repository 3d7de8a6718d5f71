// For each kernel, prints a digest of its results and its best time in ns for one unit of work.
#include "number.h"
#include <algorithm>
#include <cstdio>
#include <cstring>
#include <ctime>
#include <random>
#include <vector>

enum { SIDE = 32, COUNT = SIDE * SIDE, TERMS = 12, TRIES = 100 };

static double now() {
  timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return 1e9 * time.tv_sec + time.tv_nsec;
}

template <class Work> static double best_time(Work work, int units) {
  double best = 1e300;
  for (int i = 0; i < TRIES; i++) {
    double start = now();
    work();
    best = std::min(best, now() - start);
  }
  return best / units;
}

static void report(const char *name, double time, const std::vector<Number> &results) {
  unsigned long long digest = 0;
  for (const Number &result : results)
    for (double bound : {lower(result), upper(result)}) {
      unsigned long long bits = 0;
      if (bound != 0)
        std::memcpy(&bits, &bound, sizeof bits);
      digest = (digest ^ bits ^ digest >> 29) * 0x100000001b3;
    }
  std::printf("%s:%llx:%g\n", name, digest, time);
}

int main() {
  std::mt19937_64 engine;
  auto random = [&] { return static_cast<long>(engine()) * 0x1p-63; };
  std::vector<Number> x, y, out(COUNT, Number{0, 0});
  std::vector<Triangle> triangles;
  std::vector<int> signs(COUNT);
  for (int i = 0; i < COUNT; i++) {
    double a = random(), b = random();
    x.push_back(Number{a, a + 1e-9});
    y.push_back(Number{b, b + 1e-9});
    triangles.push_back({a, b, random(), random(), random(), random()});
  }
  double time = best_time([&] { out[0] = dot(&x[0], &y[0], COUNT); }, COUNT);
  report("Dot product", time, out);
  time = best_time([&] { horner(&out[0], &x[0], COUNT, &y[0], TERMS); }, COUNT * (TERMS - 1));
  report("Horner's rule", time, out);
  time = best_time([&] { horner(&out[0], &x[0], 1, &y[0], COUNT); }, COUNT - 1);
  report("Horner's rule, at one point", time, out);
  time = best_time([&] { multiply(&out[0], &x[0], &y[0], SIDE); }, COUNT * SIDE);
  report("Matrix product", time, out);
  time = best_time([&] { orient(&signs[0], &triangles[0], COUNT); }, COUNT);
  std::transform(signs.begin(), signs.end(), out.begin(),
                 [](double sign) { return Number{sign, sign}; });
  report("Orientation test", time, out);
}
