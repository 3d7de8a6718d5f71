// A region that writes a control register and does not restore it must keep its host strict.
// RUN: check() { fenv-outline --force --compiler %clang %s -o %t.c -- "$@" 2>&1 | \
// RUN:   grep -c mode-outlives-region; }
// RUN: check --target=x86_64 -mfxsr -ffreestanding | grep -x 3
// RUN: check --target=aarch64 | grep -x 3
// RUN: check --target=riscv64 -march=rv64gc | grep -x 6
// RUN: check --target=riscv64 -march=rv64i_zfinx | grep -x 6
// RUN: check --target=powerpc64le | grep -x 3
// RUN: check --target=loongarch64 | grep -x 2

#define HOST(name, write)                                                                          \
  double name(double x, unsigned long bits) {                                                      \
    x *= 3;                                                                                        \
    { _Pragma("STDC FENV_ACCESS ON") write; x /= 3; }                                              \
    return x * 5;                                                                                  \
  }

#if defined __x86_64__
#include <immintrin.h>
HOST(state, _fxrstor((void *)bits))
HOST(a, __asm__ volatile("VLDMXCSR\t%0" : : "m"(bits)))
HOST(toward_zero, __builtin_set_flt_rounds(0))
HOST(restored, __builtin_set_flt_rounds(2); x /= 7; __builtin_set_flt_rounds(1))
#elif defined __aarch64__
HOST(a, __builtin_arm_wsr64("fpcr", bits))
HOST(b, __asm__ volatile("msr   \t FPCR, %0" : : "r"(bits)))
HOST(c, __asm__ volatile("msr " " s3_3_c4_c4_0, %0" : : "r"(bits)))
#elif defined __riscv
HOST(a, __asm__ volatile("fssr %0" : : "r"(bits)))
HOST(b, __asm__ volatile("csrw\tfcsr, %0" : : "r"(bits)))
HOST(c, __asm__ volatile("csrwi  frm, 3"))
HOST(d, __asm__ volatile("csrrw zero,frm,%0" : : "r"(bits)))
HOST(e, __asm__ volatile("csrrw %0, 0x002, %0" : "+r"(bits)))
HOST(f, __asm__ volatile("csrw %0, %1" : : "i"(2), "r"(bits)))
HOST(unrelated, __asm__ volatile("csrw mscratch, %0" : : "r"(bits)))
#elif defined __powerpc__
HOST(a, __builtin_ppc_mtfsb0(0))
HOST(b, __builtin_ppc_mtfsf(0, bits))
HOST(c, __builtin_ppc_mtfsfi(7, 2))
#elif defined __loongarch__
HOST(a, __builtin_loongarch_movgr2fcsr(0, bits))
HOST(b, __asm__ volatile("movgr2fcsr $fcsr0, %0" : : "r"(bits)))
#endif
