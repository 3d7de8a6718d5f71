/* The checks, on functions and operations that are already paired. */
#include "comparison.h"

#include <string.h>

typedef struct {
  const FoComparison *comparison;
  GPtrArray *diagnostics;
  GHashTable *said; /* A template's instances, and a macro's operations, share one report. */
} Checker;

static const struct {
  const char *name, *words;
} OPERATIONS[] = {
    {"fadd", "addition"},     {"fsub", "subtraction"},     {"fmul", "multiplication"},
    {"fdiv", "division"},     {"fmuladd", "multiply-add"}, {"frem", "remainder"},
    {"fcmp", "comparison"},   {"fpext", "conversion"},     {"fptrunc", "conversion"},
    {"sitofp", "conversion"}, {"uitofp", "conversion"},    {"fptosi", "conversion"},
    {"fptoui", "conversion"},
};

static const char *words_for(const char *name) {
  for (size_t i = 0; i < G_N_ELEMENTS(OPERATIONS); i++)
    if (g_str_equal(name, OPERATIONS[i].name))
      return OPERATIONS[i].words;
  return name;
}

static char *describe(const FoIrOperation *operation) {
  return g_strdup_printf("%s (%s)", words_for(operation->name), operation->types);
}

/* A place in output without #line has no name that the user knows, so the file stands for it. */
G_GNUC_PRINTF(5, 6)
static void say(Checker *checker, FoSeverity severity, const char *rule, const FoIrPlace *place,
                const char *format, ...) {
  const FoClang *clang = checker->comparison->clang;
  FoIrPlace shown = {.path = clang->request->path};
  if (place && place->file && !g_str_equal(place->file, clang->output))
    shown = *place;
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *message = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  char *key = g_strdup_printf("%s:%u:%u:%s", shown.path, shown.line, shown.column, message);
  if (!g_hash_table_add(checker->said, key))
    return;
  FoDiagnostic *added =
      fo_diagnostics_add(checker->diagnostics, severity, rule, shown.path, "%s", message);
  added->line = shown.line;
  added->column = shown.column;
}

static void check_attributes(Checker *checker, const FoIrFunction *function) {
  const FoComparison *comparison = checker->comparison;
  g_autofree char *label = fo_function_label(function);
  if (!function->strictfp && !comparison->for_gcc && comparison->clang->honours_pragma)
    say(checker, FO_ERROR, "verify-attributes", &function->place,
        "outlined function '%s' is not strictfp; it must open with its region's pragmas", label);
  if (!function->noinline)
    say(checker, FO_ERROR, "verify-attributes", &function->place,
        "outlined function '%s' is not noinline, so it can be merged into its caller", label);
}

static void check_host(Checker *checker, const FoIrFunction *function) {
  const FoIrFunction *original = fo_pair_source_of(checker->comparison, function);
  if (!original || !original->is_freed || function->constrained == 0 ||
      checker->comparison->clang->always_strict)
    return;
  g_autofree char *label = fo_function_label(original);
  say(checker, FO_ERROR, "verify-host-strict", &original->place,
      "host '%s' should be free, but still has %u constrained operation%s", label,
      function->constrained, function->constrained == 1 ? "" : "s");
}

/* What the runtime computes, as for FENV_FENCE_AS, lies between its own fences. */
static bool is_in_runtime(const FoIrFunction *function) {
  return g_regex_match_simple("^_ZNK?12fenv_outline", function->symbol, 0, 0);
}

static void check_strict_operation(Checker *checker, const FoIrOperation *original) {
  const FoIrOperation *partner = original->partner;
  if (partner && (partner->guarded || is_in_runtime(partner->function) ||
                  g_strcmp0(partner->mode, original->mode) == 0))
    return;
  g_autofree char *what = describe(original);
  if (!partner)
    say(checker, FO_ERROR, "verify-operation-lost", &original->place,
        "this strict %s is missing from the output", what);
  else if (checker->comparison->for_gcc)
    say(checker, FO_WARNING, "verify-skipped", &original->place,
        "no fences show around this %s, so nothing confirms that GCC keeps it in place", what);
  else if (partner->mode)
    say(checker, FO_ERROR, "verify-operation-lost", &original->place,
        "this %s was '%s', but is '%s' in the output", what, original->mode, partner->mode);
  else
    say(checker, FO_ERROR, "verify-operation-lost", &original->place,
        "this strict %s is ordinary in the output, and is not between fences", what);
}

/* A copy of strict code, such as a vector loop, must be strict too. Its original is still there, so
 * nothing looks lost. */
static void check_added_operation(Checker *checker, const FoIrOperation *operation) {
  if (operation->partner || operation->mode || operation->guarded || checker->comparison->for_gcc ||
      !checker->comparison->clang->honours_pragma || is_in_runtime(operation->function))
    return;
  g_autofree char *what = describe(operation);
  g_autofree char *label = fo_function_label(operation->function);
  say(checker, FO_ERROR, "verify-operation-lost", &operation->place,
      "'%s' has an ordinary %s that the original lacks; a copy of strict code must be strict",
      label, what);
}

static bool is_conversion(const FoIrStep *step) {
  return g_str_equal(words_for(step->name), "conversion");
}

/* How many of the steps are like the given one. A value that is converted twice may be converted
 * once, ahead of the loop; an extremum is compared again; and an inner loop may be unrolled. */
static unsigned count_like(const GArray *steps, const FoIrStep *step, bool with_conditional,
                           bool is_most) {
  unsigned count = 0;
  for (unsigned i = 0; i < steps->len; i++) {
    const FoIrStep *other = &g_array_index(steps, FoIrStep, i);
    if (other->types == step->types && (with_conditional || !other->is_conditional) &&
        g_str_equal(words_for(other->name), words_for(step->name)))
      count += is_most && other->repeats ? G_MAXUINT16 : 1;
  }
  return is_conversion(step) || g_str_equal(step->name, "fcmp") ? MIN(count, 1U) : count;
}

/* Where fences for GCC stand, Clang fuses other products than GCC would. So a multiply-add counts
 * as its two parts, of which the second may have been a subtraction. */
static GArray *unfuse(const GArray *steps) {
  GArray *parts = g_array_new(FALSE, FALSE, sizeof(FoIrStep));
  for (unsigned i = 0; i < steps->len; i++) {
    FoIrStep step = g_array_index(steps, FoIrStep, i);
    FoIrStep product = step;
    product.name = "fmul";
    if (g_str_equal(step.name, "fmuladd"))
      g_array_append_val(parts, product);
    if (fo_is_one_of(step.name, "fmuladd fadd fsub"))
      step.name = "addition or subtraction";
    g_array_append_val(parts, step);
  }
  return parts;
}

/* The vector loop may leave out what the scalar loop does in a branch, and the conversion of a
 * constant that a helper is given. */
static void check_loop_pair(Checker *checker, FoIrLoopPair pair) {
  for (unsigned i = 0; i < pair.vector->len; i++) {
    const FoIrOperation *operation = g_array_index(pair.vector, FoIrStep, i).operation;
    if (operation && operation->partner && strchr(operation->types, '<'))
      return; /* The original has this loop. */
  }
  bool for_gcc = checker->comparison->for_gcc;
  g_autoptr(GArray) vector = for_gcc ? unfuse(pair.vector) : g_array_ref(pair.vector);
  g_autoptr(GArray) scalar = for_gcc ? unfuse(pair.scalar) : g_array_ref(pair.scalar);
  for (unsigned i = 0; i < vector->len + scalar->len; i++) {
    bool is_vector = i < vector->len;
    const FoIrStep *step = is_vector ? &g_array_index(vector, FoIrStep, i)
                                     : &g_array_index(scalar, FoIrStep, i - vector->len);
    unsigned made = count_like(vector, step, true, false);
    if (is_vector ? made > count_like(scalar, step, true, true)
                  : made < count_like(scalar, step, false, false) && !is_conversion(step))
      say(checker, FO_ERROR, "verify-vector-loop", &step->place,
          is_vector ? "the vector loop has a surplus %s (%s)"
                    : "the vector loop lacks this %s (%s)",
          words_for(step->name), step->types);
  }
}

/* How an operation is known again after optimisation. In an outlined function it keeps its place.
 * One that is inlined into strict code is made anew, and keeps only its kind. */
static char *trace_of(const FoIrOperation *operation, bool inlined) {
  const FoIrPlace *place = &operation->place;
  if (inlined)
    return g_strjoin("/", operation->name, operation->types, operation->mode, NULL);
  return g_strdup_printf("%s:%u:%u", place->file ? place->file : "", place->line, place->column);
}

/* The hosts' own operations that the output has in new functions, by their traces. A helper
 * that a region calls is not new, and neither is a host that its region calls. */
static GHashTable *find_displaced(const FoIr *after) {
  GHashTable *displaced = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  for (unsigned i = 0; i < after->operations->len; i++) {
    const FoIrOperation *operation = after->operations->pdata[i];
    if (operation->function->is_new && operation->partner && operation->partner->belongs_to_host)
      g_hash_table_insert(displaced, trace_of(operation, !operation->function->is_outlined),
                          operation->partner);
  }
  return displaced;
}

static const FoIrOperation *find_trace(GHashTable *displaced, const FoIrOperation *operation) {
  g_autofree char *in_place = trace_of(operation, false);
  g_autofree char *inlined = trace_of(operation, true);
  const FoIrOperation *original = g_hash_table_lookup(displaced, in_place);
  return original ? original : g_hash_table_lookup(displaced, inlined);
}

static void check_optimised(Checker *checker) {
  const FoComparison *comparison = checker->comparison;
  g_autoptr(GHashTable) displaced = find_displaced(comparison->after);
  for (unsigned i = 0; i < comparison->after_optimised->operations->len; i++) {
    const FoIrOperation *operation = comparison->after_optimised->operations->pdata[i];
    const FoIrFunction *function =
        g_hash_table_lookup(comparison->after->by_symbol, operation->function->symbol);
    const FoIrOperation *original = find_trace(displaced, operation);
    if (!function || !function->is_outlined || !original)
      continue;
    g_autofree char *what = describe(original);
    g_autofree char *label = fo_function_label(function);
    say(checker, FO_ERROR, "verify-ordinary-moved", &original->place,
        "this ordinary %s lies outside every region, but ends up in outlined function '%s'", what,
        label);
  }
}

static void say_what_is_skipped(Checker *checker) {
  const FoComparison *comparison = checker->comparison;
  const FoClang *clang = comparison->clang;
  if (clang->stands_in)
    say(checker, FO_REMARK, "verify-skipped", NULL,
        "'%s' gives no IR that LLVM " FO_CLANG_VERSION " can read, so '%s' stands in for it",
        clang->request->compiler->program, clang->program);
  if (comparison->for_gcc)
    say(checker, FO_REMARK, "verify-skipped", NULL,
        "GCC has no LLVM IR, so this is Clang's view of the output: it cannot check that GCC keeps "
        "operations in order, rounds in the dynamic mode or raises the flags, nor code that only "
        "GCC "
        "compiles, and the table does not show GCC's vector loops");
  if (!clang->honours_pragma)
    say(checker, FO_REMARK, "verify-skipped", NULL,
        "Clang ignores the pragma on this target, so the original has no strict operation to look "
        "for; strictness and fences are not checked");
  if (clang->always_strict)
    say(checker, FO_REMARK, "verify-skipped", NULL,
        "the flags make every function strict, so no host can be freed and none is checked");
  for (unsigned i = 0; i < comparison->unseen_regions->len; i++) {
    const FoOutlined *region = comparison->unseen_regions->pdata[i];
    FoIrPlace place = {region->path, region->path, region->first_line, 0};
    say(checker, FO_REMARK, "verify-skipped", &place,
        "this file emits no code for '%s', so its region is not checked", region->host);
  }
}

void fo_check_comparison(const FoComparison *comparison, GPtrArray *diagnostics) {
  g_autoptr(GHashTable) said = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  Checker checker = {comparison, diagnostics, said};
  say_what_is_skipped(&checker);
  for (unsigned i = 0; i < comparison->after->functions->len; i++) {
    const FoIrFunction *function = comparison->after->functions->pdata[i];
    if (function->is_outlined)
      check_attributes(&checker, function);
    else
      check_host(&checker, function);
  }
  for (unsigned i = 0; i < comparison->before->operations->len; i++) {
    const FoIrOperation *original = comparison->before->operations->pdata[i];
    if (original->mode)
      check_strict_operation(&checker, original);
  }
  for (unsigned i = 0; i < comparison->after->operations->len; i++)
    check_added_operation(&checker, comparison->after->operations->pdata[i]);
  for (unsigned i = 0; i < comparison->after->loop_pairs->len; i++)
    check_loop_pair(&checker, g_array_index(comparison->after->loop_pairs, FoIrLoopPair, i));
  check_optimised(&checker);
}
