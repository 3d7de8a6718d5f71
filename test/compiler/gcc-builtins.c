// GCC's own built-in functions for the control register are accesses.
// REQUIRES: aarch64-cross
// RUN: for option in '--launch aarch64-linux-gnu-gcc -frounding-math' '--strict=used --launch aarch64-linux-gnu-gcc'; do \
// RUN:   fenv-outline $option -O2 -static %s -o %t 2>&1 | count 0 && qemu-aarch64 %t || exit; done
__attribute__((noinline)) int differ(double a, double b) {
  unsigned word = __builtin_aarch64_get_fpcr();
  __builtin_aarch64_set_fpcr(word | 2 << 22);
  double low = a / b;
  __builtin_aarch64_set_fpcr(word | 1 << 22);
  double high = a / b;
  __builtin_aarch64_set_fpcr(word);
  return low < high;
}

int main(int count, char **words) { return !words || !differ(count, 3); }
