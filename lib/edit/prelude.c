/* Defines the macros that fenced code uses, once in each file that needs them. Each has a guard,
 * since a header and its user may both have them. */
#include "edit/output.h"
#include "syntax/macro.h"

typedef struct {
  FoNeeds needs;
  const FoItem *first, *last;
} Use;

/* The constraint for a floating-point register, and the vectors that fit one. */
static const struct {
  const char *condition, *known, *constraint;
} REGISTERS[] = {
    {"defined __SSE2_MATH__", "__SSE2_MATH__", "x"},
    {"defined __aarch64__ || (defined __ARM_FP && (__ARM_FP & 8))", "__aarch64__", "w"},
    {"defined __riscv_flen && __riscv_flen >= 64", "__riscv_float_abi_double", "f"},
};

/* GCC takes whichever place the value is in. Clang would always take memory. */
static const char GCC_HIDE[] =
    "#define FENV_HIDE(v) __asm__ __volatile__(\"\" : \"+rm\" FENV_REGISTER(v))\n";
static const char CLANG_HIDE[] =
    "#define FENV_HIDE(v) \\\n"
    "  if (__builtin_classify_type(v) == 8 ? sizeof(v) == 4 || sizeof(v) == 8 \\\n"
    "      : __builtin_classify_type(v) == 19 && FENV_REGISTER[0] > 'm' && sizeof(v) >= 16) \\\n"
    "    __asm__ __volatile__(\"\" : \"+\" FENV_REGISTER(v)); \\\n"
    "  else \\\n"
    "    __asm__ __volatile__(\"\" : \"+m\"(v))\n";

/* Only Clang has the name in scope in its own initializer, where a nested fence would hide it. */
static const char QUIET[] =
    "#define FENV_COPY(v, x) _Pragma(\"clang diagnostic push\") \\\n"
    "  _Pragma(\"clang diagnostic ignored \\\"-Wshadow\\\"\") __auto_type v = (x); \\\n"
    "  _Pragma(\"clang diagnostic pop\")\n";
static const char COPY[] = "#define FENV_COPY(v, x) __auto_type v = (x);\n";

static const char *const NAMES[] = {"FENV_FENCE",    "FENV_PIN",         "FENV_PIN_OBJECT",
                                    "FENV_NOINLINE", "FENV_VECTOR_SIZE", "FENV_OPERAND",
                                    "FENV_HOLDERS",  "FENV_RINT"};

const char *fo_prelude_conflict(FoUnit *unit) {
  /* The parser defines each of them once. */
  for (size_t i = 0; (1U << i) < FO_NEEDS_VECTORS; i++)
    if (fo_macro_named(unit, NAMES[i]) && fo_macro_named(unit, NAMES[i])->earlier)
      return NAMES[i];
  return NULL;
}

void fo_prelude_note(FoEmitter *emitter, const FoItem *item, FoNeeds needs) {
  if (!needs)
    return;
  Use *use = g_hash_table_lookup(emitter->files, item->source);
  if (!use) {
    use = FO_NEW(emitter->unit->arena, Use);
    use->first = item;
    g_hash_table_insert(emitter->files, item->source, use);
  }
  use->needs |= needs;
  use->last = item;
}

static void add_by_compiler(const FoEmitter *emitter, FoText *text, const char *for_clang,
                            const char *for_gcc) {
  if (emitter->config->clang && emitter->config->gcc)
    fo_text_add(text, "#ifdef __clang__\n%s#else\n%s#endif\n", for_clang, for_gcc);
  else
    fo_text_add(text, "%s", emitter->config->clang ? for_clang : for_gcc);
}

static void add_register(const FoEmitter *emitter, FoText *text) {

  for (size_t i = 0; i < G_N_ELEMENTS(REGISTERS); i++)
    if (emitter->config->is_for_one_build && fo_macro_named(emitter->unit, REGISTERS[i].known)) {
      fo_text_add(text, "#define FENV_REGISTER \"%s\"\n", REGISTERS[i].constraint);
      return;
    }
  for (size_t i = 0; i < G_N_ELEMENTS(REGISTERS); i++)
    fo_text_add(text, "#%s %s\n#define FENV_REGISTER \"%s\"\n", i ? "elif" : "if",
                REGISTERS[i].condition, REGISTERS[i].constraint);
  fo_text_add(text, "#else\n#define FENV_REGISTER \"m\"\n#endif\n");
}

static void add_pin(const FoEmitter *emitter, FoText *text, bool for_c, bool for_cxx) {
  fo_text_add(
      text, "#ifndef FENV_PIN /* Is x, computed at this point and hidden from the optimiser. */\n");
  add_register(emitter, text);
  g_autofree char *for_clang = g_strconcat(QUIET, CLANG_HIDE, NULL);
  g_autofree char *for_gcc = g_strconcat(COPY, GCC_HIDE, NULL);
  add_by_compiler(emitter, text, for_c ? for_clang : CLANG_HIDE, for_c ? for_gcc : GCC_HIDE);
  fo_text_add(text, "%s", for_c && for_cxx ? "#ifdef __cplusplus\n" : "");
  if (for_cxx)
    fo_prelude_cxx_pins(emitter, text);
  fo_text_add(text, "%s", for_c && for_cxx ? "#else\n" : "");
  if (for_c)
    fo_text_add(
        text,
        "#define FENV_PIN(x) __extension__({ FENV_COPY(fenv_v, x) FENV_HIDE(fenv_v); fenv_v; })\n");
  fo_text_add(text, "%s#endif\n", for_c && for_cxx ? "#endif\n" : "");
}

/* A pin in memory would stall each load that is wider than the store before it. */
static void add_pin_object(FoText *text) {
  fo_text_add(text,
              "#ifndef FENV_PIN_OBJECT /* Likewise for a structure, word by word. */\n"
              "#define FENV_PIN_OBJECT(x) __extension__({ FENV_COPY(fenv_v, x) \\\n"
              "  double fenv_w[sizeof fenv_v / sizeof(double) + 1] = {0}; unsigned fenv_i; \\\n"
              "  __builtin_memcpy(fenv_w, &fenv_v, sizeof fenv_v); _Pragma(\"GCC unroll 8\") \\\n"
              "  for (fenv_i = 0; fenv_i * sizeof(double) < sizeof fenv_v; fenv_i++) \\\n"
              "    { FENV_HIDE(fenv_w[fenv_i]); } \\\n"
              "  __builtin_memcpy((void *)&fenv_v, fenv_w, sizeof fenv_v); fenv_v; })\n"
              "#endif\n");
}

/* Defines `name` as `strict` where the compiler implements the pragmas, and else as `other`. */
static void add_unless_strict(const FoEmitter *emitter, FoText *text, const char *name,
                              const char *comment, const char *strict, const char *other) {
  g_autofree char *condition = fo_target_strict_condition();
  fo_text_add(text, "#ifndef %s /* %s */\n", name, comment);
  if (emitter->config->clang && emitter->config->gcc)
    fo_text_add(text, "#if %s\n#define %s%s\n#else\n#define %s%s\n#endif\n", condition, name,
                strict, name, other);
  else
    fo_text_add(text, "#define %s%s\n", name, other);
  fo_text_add(text, "#endif\n");
}

/* What an earlier rewrite has defined before `offset`. */
static FoNeeds already_defined(FoSource *source, unsigned offset) {
  FoNeeds defined = 0;
  FO_FOR_DIRECTIVES (directive, source, ((FoSpan){0, offset}))
    for (size_t i = 0; directive->kind == FO_DEFINE && i < G_N_ELEMENTS(NAMES); i++)
      defined |= fo_token_is(&source->tokens[directive->first + 2], NAMES[i]) << i;
  return defined;
}

void fo_prelude_emit(FoEmitter *emitter, FoSource *source) {
  const Use *use = g_hash_table_lookup(emitter->files, source);
  if (!use)
    return;
  unsigned offset = fo_layout_before(use->first, true);
  for (const FoDirective *arm = fo_source_arm_at(source, offset);
       arm && arm->next_arm->span.begin < use->last->span.end; arm = arm->arm)
    offset = fo_source_line_start(source, arm->opener->span.begin);
  FoNeeds needs =
      use->needs |
      (use->needs & (FO_NEEDS_FENCE | FO_NEEDS_PIN_OBJECT | FO_NEEDS_OPERAND) ? FO_NEEDS_PIN : 0);
  needs &= ~(already_defined(source, offset) | FO_NEEDS_OPERAND) | FO_NEEDS_VECTORS;
  if (!needs)
    return;
  FoEditor editor = fo_editor_new(emitter->edits, source);
  FoText *text = fo_text_new(&editor);
  fo_text_fresh_line(text);
  fo_text_add(text, "/* Added by fenv-outline, to keep operations in order with the floating-point "
                    "environment. */\n");
  /* A header that is edited in place may be included from either language. */
  bool is_shared = emitter->config->in_place && g_str_has_suffix(source->path, ".h");
  bool for_c = is_shared || !emitter->unit->is_cxx;
  if (needs & FO_NEEDS_PIN)
    add_pin(emitter, text, for_c, is_shared || emitter->unit->is_cxx);
  if (needs & FO_NEEDS_RINT)
    fo_prelude_cxx_rint(text);
  if ((needs & FO_NEEDS_PIN_OBJECT) && for_c)
    add_pin_object(text);
  if (needs & FO_NEEDS_FENCE)
    add_unless_strict(emitter, text, "FENV_FENCE", "A pin, where the compiler ignores FENV_ACCESS.",
                      "(x) __extension__(x)", "(x) FENV_PIN(x)");
  if (needs & FO_NEEDS_NOINLINE)
    add_unless_strict(emitter, text, "FENV_NOINLINE",
                      "Keeps a caller's arithmetic out of the function.", "",
                      " __attribute__((__noinline__))");
  if (needs & FO_NEEDS_VECTORS)
    fo_loops_prelude(emitter, text);
  fo_text_add(text, "\n");
  fo_edit_span(&editor, (FoSpan){offset, offset}, FO_LAYER_MOVE, text);
  fo_editor_finish(&editor);
}
