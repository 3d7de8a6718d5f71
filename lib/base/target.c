/* What the compilers do with the pragmas on each target, and how it keeps its environment. */
#include "base/target.h"

typedef enum {
  CLANG_IS_STRICT = 1, /* Clang 19 and later have constrained floating point. */
  VECTOR_LOOPS = 2,
  NO_ENVIRONMENT = 4,
} Traits;

static const struct {
  const char *macro, *name;
  Traits traits;
  const char *unit_macro;     /* Without it, there is no floating-point unit. */
  const char *control_writes; /* Instructions, between commas. */
} TARGETS[] = {
    {"__x86_64__", "x86-64", CLANG_IS_STRICT | VECTOR_LOOPS, NULL, "ldmxcsr,fldcw,fldenv"},
    {"__i386__", "x86", CLANG_IS_STRICT, NULL, ""},
    {"__aarch64__", "AArch64", CLANG_IS_STRICT | VECTOR_LOOPS, NULL, "msr fpcr,msr\\tfpcr"},
    {"__riscv", "RISC-V without the F extension", CLANG_IS_STRICT, "__riscv_flen",
     "fsrm,fscsr,csrw frm"},
    {"__powerpc__", "PowerPC", CLANG_IS_STRICT, NULL, "mtfsf,mtfsb"},
    {"__s390__", "SystemZ", CLANG_IS_STRICT, NULL, "sfpc"},
    {"__arm__", "Arm without a floating-point unit", 0, "__ARM_FP", "vmsr"},
    {"__wasm__", "WebAssembly", NO_ENVIRONMENT, NULL, ""},
    {"__AVR__", "AVR", NO_ENVIRONMENT, NULL, ""},
    {"__MSP430__", "MSP430", NO_ENVIRONMENT, NULL, ""},
    {"__bpf__", "BPF", NO_ENVIRONMENT, NULL, ""},
    {"__NVPTX__", "NVPTX", NO_ENVIRONMENT, NULL, ""},
};

FoTarget fo_target_of(GHashTable *macros) {
  for (size_t i = 0; i < G_N_ELEMENTS(TARGETS); i++) {
    if (!g_hash_table_contains(macros, TARGETS[i].macro))
      continue;
    bool lacks_unit =
        TARGETS[i].unit_macro && !g_hash_table_contains(macros, TARGETS[i].unit_macro);
    return (FoTarget){TARGETS[i].traits & CLANG_IS_STRICT, TARGETS[i].traits & VECTOR_LOOPS,
                      lacks_unit || (TARGETS[i].traits & NO_ENVIRONMENT) ? TARGETS[i].name : NULL};
  }
  return (FoTarget){0};
}

char *fo_target_strict_condition(void) {
  GString *condition = g_string_new("defined __clang__ && (");
  for (size_t i = 0; i < G_N_ELEMENTS(TARGETS); i++)
    if (TARGETS[i].traits & CLANG_IS_STRICT)
      g_string_append_printf(condition, "%s%sdefined %s", i ? " || " : "", i == 3 ? "\\\n    " : "",
                             TARGETS[i].macro);
  return g_string_free(g_string_append_c(condition, ')'), FALSE);
}

bool fo_target_asm_writes_control(const char *text) {
  for (size_t i = 0; *text && i < G_N_ELEMENTS(TARGETS); i++) {
    g_auto(GStrv) instructions = g_strsplit(TARGETS[i].control_writes, ",", 0);
    for (char **instruction = instructions; *instruction; instruction++)
      if (strcasestr(text, *instruction))
        return true;
  }
  return false;
}
