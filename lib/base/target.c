/* What the compilers do with the pragmas on the unit's target. */
#include "facts/plan.h"
#include "syntax/macro.h"

/* Where Clang 19 and later have constrained floating point. */
static const char *const STRICT_TARGETS[] = {"__x86_64__", "__i386__",    "__aarch64__",
                                             "__riscv",    "__powerpc__", "__s390__"};

/* A target that defines the first macro but not the second has no environment. */
static const char *const NO_ENVIRONMENT[][3] = {
    {"__wasm__", "", "WebAssembly"},
    {"__AVR__", "", "AVR"},
    {"__MSP430__", "", "MSP430"},
    {"__bpf__", "", "BPF"},
    {"__NVPTX__", "", "NVPTX"},
    {"__arm__", "__ARM_FP", "Arm without a floating-point unit"},
    {"__riscv", "__riscv_flen", "RISC-V without the F extension"},
};

FoTarget fo_target_of(FoUnit *unit) {
  const FoCompiler *compiler = unit->parser->request->compiler;
  FoTarget target = {.gcc = !compiler || compiler->kind == FO_COMPILER_GCC,
                     .clang = !compiler || compiler->kind == FO_COMPILER_CLANG};
  for (size_t i = 0; i < G_N_ELEMENTS(STRICT_TARGETS); i++)
    target.clang_is_strict |= fo_macro_named(unit, STRICT_TARGETS[i]) != NULL;
  for (size_t i = 0; i < G_N_ELEMENTS(NO_ENVIRONMENT); i++)
    if (fo_macro_named(unit, NO_ENVIRONMENT[i][0]) && !fo_macro_named(unit, NO_ENVIRONMENT[i][1]))
      target.no_environment = NO_ENVIRONMENT[i][2];
  return target;
}

char *fo_target_strict_condition(void) {
  GString *condition = g_string_new("defined __clang__ && (");
  for (size_t i = 0; i < G_N_ELEMENTS(STRICT_TARGETS); i++)
    g_string_append_printf(condition, "%s%sdefined %s", i ? " || " : "", i == 3 ? "\\\n    " : "",
                           STRICT_TARGETS[i]);
  return g_string_free(g_string_append_c(condition, ')'), FALSE);
}
