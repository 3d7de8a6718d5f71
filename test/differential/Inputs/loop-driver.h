/* Runs a generated loop in every mode, on every short length, on data of several kinds and with
 * its arrays overlapping in several ways. The program defines REAL and OTHER first. */

enum { LONGEST = 41, STRIDE = 3 * LONGEST, MARGIN = 16, SIZE = 3 * STRIDE + 2 * MARGIN };
enum { INEXACT_DATA, EXACT_DATA, ONE_SPECIAL, MANY_SPECIAL, DATA_KINDS };

typedef int Loop(REAL *out, const REAL *a, const REAL *b, OTHER *other, int *whole, REAL scale,
                 int n, int mode);

static REAL reals[SIZE];
static OTHER others[SIZE];
static int wholes[SIZE];
static unsigned random_state;

static unsigned next_random(unsigned bound) {
  random_state = random_state * 1664525 + 1013904223;
  return (random_state >> 8) % bound;
}

static REAL special(void) {
  static const double doubles[] = {0.0, -0.0, NAN, INFINITY, -INFINITY, DBL_MAX, DBL_MIN, -5e-324};
  static const float floats[] = {0.0, -0.0, NAN, INFINITY, -INFINITY, FLT_MAX, FLT_MIN, -1e-45f};
  int which = next_random(COUNT(floats));
  return sizeof(REAL) == sizeof(float) ? floats[which] : doubles[which];
}

/* Exact data raises few flags, so a flag from a lane that should be idle stands out. */
__attribute__((noinline)) static void fill(int kind, int n) {
  for (int i = 0; i < SIZE; i++) {
    int whole = kind == INEXACT_DATA ? (int)next_random(2001) - 1000 : 1 << next_random(3);
    reals[i] = kind == INEXACT_DATA ? whole / 37.0 : whole;
    others[i] = kind == INEXACT_DATA ? next_random(999) / 7.0 : 2;
    wholes[i] = kind == INEXACT_DATA ? whole * 100003 : whole;
    if (kind == MANY_SPECIAL && next_random(4) == 0)
      reals[i] = special();
  }
  if (kind == ONE_SPECIAL) {
    REAL *array = reals + MARGIN + STRIDE * next_random(3);
    array += next_random(n + 3);
    *array = special();
  }
}

static unsigned long long mix(unsigned long long hash, double value) {
  unsigned long long bits = 1;
  if (!isnan(value))
    memcpy(&bits, &value, sizeof bits);
  hash = (hash ^ bits) * 0x9e3779b97f4a7c15;
  return hash ^ hash >> 29;
}

__attribute__((noinline)) static unsigned long long digest(void) {
  unsigned long long hash = mix(0, global);
  for (int i = 0; i < SIZE; i++)
    hash = mix(mix(mix(hash, reals[i]), others[i]), wholes[i]);
  return hash;
}

static void exercise(const char *name, Loop *volatile loop, int may_overlap) {
  static const int modes[] = {FE_TONEAREST, FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO};
  static const int shifts[] = {STRIDE, 0, 1, -1, 2, -3, 4, 7, -8, 15};
  for (int n = 0; n <= LONGEST; n++)
    for (int kind = 0; kind < DATA_KINDS; kind++)
      for (int mode = 0; mode < COUNT(modes); mode++) {
        int shift = may_overlap && next_random(2) ? shifts[next_random(COUNT(shifts))] : STRIDE;
        REAL *a = reals + MARGIN, *b = a + 2 * STRIDE, *out = next_random(2) ? a + shift : b - shift;
        fill(kind, n);
        global = 1;
        int flags = loop(out, a, b, others + MARGIN, wholes + MARGIN,
                         input(kind == EXACT_DATA ? 0 : next_random(22)), n, modes[mode]);
        printf("%s: length %d, data %d, mode %d, shift %d: flags %#x, bits %016llx\n", name, n,
               kind, mode, shift, flags, digest());
      }
}
