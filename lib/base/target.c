/* What the compilers do with the pragmas on each target, and how it keeps its environment. */
#include "base/target.h"

typedef enum { VECTOR_LOOPS = 1, NO_ENVIRONMENT = 2 } Traits;

/* Any spacing in an instruction, as a string literal spells it. */
#define GAP "(\\s|\\\\[tn])+"

static const struct {
  const char *macro, *name;
  int strict_since; /* The first Clang that is trusted with the pragmas; 0 for none. */
  Traits traits;
  const char *lax_macro;      /* With it, no Clang implements them. */
  const char *unit_macros[2]; /* With neither, there is no floating-point unit. */
  const char *control_writes; /* A pattern for the instructions that write the controls. */
} TARGETS[] = {
    {"__x86_64__", "x86-64", 13, VECTOR_LOOPS,
     .control_writes = "ldmxcsr|fldcw|fldenv|fn?init\\b|[fx]rstor"},
    {"__i386__", "x86", .strict_since = 13},
    {"__aarch64__", "AArch64", 16, VECTOR_LOOPS, .control_writes = "msr" GAP "(fpcr|s3_3_c4_c4_0)"},
    {"__riscv", "RISC-V with neither F nor Zfinx", 17,
     .unit_macros = {"__riscv_flen", "__riscv_zfinx"},
     .control_writes = "fsrm|fscsr|fssr|csrr?[wsc]i?" GAP "([^,;\"]*,(" GAP ")?)?"
                       "(frm|fcsr|(0x)?0*[23])\\b|"
                       /* An operand may name the register. */
                       "csr[wsc]i?" GAP "%|csrr[wsc]i?" GAP "[^,;\"]*,(" GAP ")?%"},
    {"__powerpc__", "PowerPC", 13, .lax_macro = "__SPE__",
     .control_writes = "mtfsf|mtfsb|mffscrn|mffsce|mtspefscr|mtspr" GAP "512"},
    {"__s390__", "SystemZ", 13, .control_writes = "sfpc|lfpc|srnm|sfasr|lfas"},
    {"__arm__", "Arm without a floating-point unit", .unit_macros = {"__ARM_FP"},
     .control_writes = "vmsr|fmxr|mcr" GAP "p10"},
    {"__loongarch__", "LoongArch", .control_writes = "movgr2fcsr"},
    {"__mips__", "MIPS", .control_writes = "ctc1|ctcmsa"},
    {"__wasm__", "WebAssembly", .traits = NO_ENVIRONMENT},
    {"__AVR__", "AVR", .traits = NO_ENVIRONMENT},
    {"__MSP430__", "MSP430", .traits = NO_ENVIRONMENT},
    {"__bpf__", "BPF", .traits = NO_ENVIRONMENT},
    {"__NVPTX__", "NVPTX", .traits = NO_ENVIRONMENT},
};

static bool is_defined(GHashTable *macros, const char *name) {
  return name && g_hash_table_contains(macros, name);
}

FoTarget fo_target_of(GHashTable *macros, int clang_major) {
  for (size_t i = 0; i < G_N_ELEMENTS(TARGETS); i++) {
    if (!is_defined(macros, TARGETS[i].macro))
      continue;
    const char *const *unit = TARGETS[i].unit_macros;
    bool lacks_unit = unit[0] && !is_defined(macros, unit[0]) && !is_defined(macros, unit[1]);
    bool is_strict = TARGETS[i].strict_since && clang_major >= TARGETS[i].strict_since &&
                     !is_defined(macros, TARGETS[i].lax_macro);
    return (FoTarget){is_strict, TARGETS[i].traits & VECTOR_LOOPS,
                      lacks_unit || (TARGETS[i].traits & NO_ENVIRONMENT) ? TARGETS[i].name : NULL,
                      is_strict && clang_major < 19};
  }
  return (FoTarget){0};
}

char *fo_target_strict_condition(void) {
  GString *condition = g_string_new("defined __clang__ && __clang_major__ >= ( \\\n   ");
  for (size_t i = 0, count = 0; i < G_N_ELEMENTS(TARGETS); i++) {
    if (!TARGETS[i].strict_since)
      continue;
    g_string_append_printf(condition, " defined %s", TARGETS[i].macro);
    if (TARGETS[i].lax_macro)
      g_string_append_printf(condition, " && !defined %s", TARGETS[i].lax_macro);
    g_string_append_printf(condition, " ? %d :%s", TARGETS[i].strict_since,
                           ++count % 2 == 0 ? " \\\n   " : "");
  }
  return g_string_free(g_string_append(condition, " 9999)"), FALSE);
}

static bool matches(const char *pattern, const char *text) {
  return g_regex_match_simple(pattern, text, G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

bool fo_target_asm_writes_control(const char *text) {
  for (size_t i = 0; *text && i < G_N_ELEMENTS(TARGETS); i++)
    if (TARGETS[i].control_writes && matches(TARGETS[i].control_writes, text))
      return true;
  return false;
}

/* The instructions that write a register with bits for traps. */
static const struct {
  const char *pattern;
  FoTrapBits bits;
} TRAP_WRITES[] = {
    {"fldcw|fldenv", {.masking = 0x3f}},
    {"ldmxcsr", {.masking = 0x1f80}},
    {"msr" GAP "(fpcr|s3_3_c4_c4_0)|vmsr|fmxr", {.enabling = 0x9f00}},
    {"mtfsf", {.enabling = 0xf8}},
    {"[sl]fpc", {.enabling = 0xf8000000}},
    {"movgr2fcsr", {.enabling = 0x1f}},
    {"ctc1", {.enabling = 0xf80}},
};

FoTrapBits fo_target_asm_trap_bits(const char *text) {
  FoTrapBits bits = {0, 0};
  for (size_t i = 0; i < G_N_ELEMENTS(TRAP_WRITES); i++)
    if (matches(TRAP_WRITES[i].pattern, text)) {
      bits.masking |= TRAP_WRITES[i].bits.masking;
      bits.enabling |= TRAP_WRITES[i].bits.enabling;
    }
  return bits;
}
