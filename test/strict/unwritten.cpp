// Arithmetic that runs with no call in the text is not merged across a change of the mode.
// RUN: fenv-outline --launch %gxx -O2 -frounding-math %s -o %t 2>&1 | count 0
// RUN: %t
// RUN: cp %s %t.cpp && %exits 1 fenv-outline --lint -i %t.cpp && fenv-outline --launch %gxx -O2 %t.cpp -o %t && %t
#include "test.h"

static double one = 1, last;
static double defaulted(double x = one / 3) { return x; }
struct Member {
  double weight = 3, inverse = 1 / weight;
};
struct Closing {
  ~Closing() { last = one / 3; }
};
struct Range {
  int index;
  double operator*() const { return one / 3; }
  void operator++() { index++; }
  bool operator!=(Range other) const { return index != other.index; }
  Range begin() const { return {0}; }
  Range end() const { return {1}; }
};

#define DIFFERS(...) double results[2]; \
  { __VA_ARGS__; } results[0] = last; fesetround(FE_UPWARD); \
  { __VA_ARGS__; } results[1] = last; fesetround(FE_TONEAREST); \
  EXPECT(results[0] < results[1])

static void by_default() { DIFFERS(last = defaulted()); }
static void by_member() { DIFFERS(last = Member().inverse); }
static void by_destructor() { DIFFERS(Closing closing); }
static void by_iterator() { DIFFERS(for (double x : Range()) last = x); }

int main(int count, char **) {
  if (count > 1)
    one = 2;
  by_default(), by_member(), by_destructor(), by_iterator();
}
