/* The rule env-outside-pragma, for a function with accesses or exposed arithmetic that no pragma
 * covers. One pragma mends a function, so it gets one finding: the worst that can happen to it. */
#include "facts/suspects.h"
#include "lint/lint.h"
#include "rounding/evaluate.h"
#include <math.h>

/* Larger expressions are not folded, so that the time stays linear. */
enum { MAX_FOLDED_NODES = 64 };

static const char *const RISKS[] = {"can run in a changed mode", "can run with a trap on",
                                    "can run before a test of the flags"};
static const char *const ACCESSES[] = {"changes the mode", "enables the trap", "tests the flags"};

typedef struct {
  const FoPoint *point;
  const char *fault; /* What a compiler is known to do with it; or NULL. */
} Worst;

static const char *noun_of(FoArena *arena, const FoNode *node) {
  FoOperation operation = fo_operation_of(node);
  if (node->kind == FO_CALL_EXPR && *fo_node_name(node))
    return fo_arena_printf(arena, "'%s' call", fo_node_name(node));
  if (operation == FO_COMPARISON || operation == FO_CONVERSION)
    return operation == FO_COMPARISON ? "comparison" : "conversion";
  return node->op & FO_OP_DIV   ? "division"
         : node->op & FO_OP_MUL ? "multiplication"
         : node->op & FO_OP_SUB ? "subtraction"
         : node->op & FO_OP_ADD ? "addition"
                                : "operation";
}

static unsigned line_of(FoSource *source, const FoPoint *point) {
  return fo_source_place(source, point->span.begin).line;
}

/* The points, with the function's own operations and stores among them. Those have no cause, and a
 * store is placed at its end. */
static GArray *with_other_steps(const FoFunction *function, const GArray *points) {
  GArray *steps = fo_arena_array(function->code->tree->arena, sizeof(FoPoint));
  g_array_append_vals(steps, points->data, points->len);
  FO_FOR_SUBTREE (node, function->node) {
    FoPoint step = {.kind = FO_POINT_OPERATION, .node = node};
    if (!(fo_node_is_write(node) || fo_operation_of(node) == FO_ARITHMETIC) ||
        !fo_node_locate(node, &step.span))
      continue;
    step.span.begin = fo_node_is_write(node) ? step.span.end : step.span.begin;
    g_array_append_val(steps, step);
  }
  g_array_sort(steps, fo_spans_compare);
  return steps;
}

/* Whether the operation reads a variable that has been stored to since `offset`. */
static bool has_new_operand(const FoNode *operation, GHashTable *stores, unsigned offset) {
  FO_FOR_SUBTREE (node, (FoNode *)operation)
    if (node->kind == FO_NAME_EXPR &&
        GPOINTER_TO_UINT(g_hash_table_lookup(stores, fo_node_name(node))) > offset)
      return true;
  return false;
}

/* The same operation on both sides of an access. */
static Worst find_merge(FoLinter *linter, const FoFunction *function, const GArray *points) {
  FoSource *source = function->code->item->source;
  g_autoptr(GHashTable) earlier = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr(GHashTable) stores = g_hash_table_new(g_str_hash, g_str_equal);
  const GArray *steps = with_other_steps(function, points);
  const FoPoint *access = NULL;
  for (unsigned i = 0; i < steps->len; i++) {
    const FoPoint *point = &g_array_index(steps, FoPoint, i);
    access = point->kind == FO_POINT_ACCESS ? point : access;
    if (!point->cause && fo_node_is_write(point->node))
      g_hash_table_insert(stores, (char *)fo_node_name(fo_node_strip(point->node + 1)),
                          GUINT_TO_POINTER(point->span.end));
    char *text =
        point->kind == FO_POINT_OPERATION ? fo_suspects_merge_key(source, point->node) : NULL;
    const FoPoint *twin = text ? g_hash_table_lookup(earlier, text) : NULL;
    if (text && !(twin && twin->span.begin == point->span.begin))
      g_hash_table_insert(earlier, text, (FoPoint *)point);
    else
      g_free(text);
    if (twin && access > twin && twin->span.begin < point->span.begin &&
        (twin->cause || point->cause) && !has_new_operand(point->node, stores, twin->span.begin)) {
      FoArena *arena = linter->unit->arena;
      unsigned first = line_of(source, twin);
      unsigned second = line_of(source, point);
      const char *lines =
          first == second ? "this line" : fo_arena_printf(arena, "lines %u and %u", first, second);
      return (Worst){twin->cause ? twin : point,
                     fo_arena_printf(arena, "the %ss on %s may be merged",
                                     noun_of(arena, point->node), lines)};
    }
  }
  return (Worst){0};
}

static bool is_exact(const FoLinter *linter, const FoNode *constant) {
  FoEvaluation evaluation = {linter->facts, FO_DOWNWARD, .depth = 0};
  FoWide value;
  return fo_evaluate(&evaluation, constant, &value) && !evaluation.has_rounded && isfinite(value);
}

static const char *fault_of(const FoLinter *linter, const FoPoint *point) {
  const FoNode *node = point->node;
  FoRisk risk = point->cause->risk;
  if (risk == FO_TESTED_FLAGS && fo_node_is_discarded(node) && !fo_node_is_write(node))
    return "may be dropped, with its flags";
  if (node->size <= MAX_FOLDED_NODES && risk != FO_ENABLED_TRAP && fo_node_fold(node).kind &&
      !is_exact(linter, node))
    return "may be done during compilation, in the default environment";
  if (risk == FO_CHANGED_MODE && fo_node_is_binary(node, FO_OPS_ARITHMETIC) &&
      fo_node_is_unary(fo_node_strip(node + 1), FO_OP_MINUS) &&
      fo_node_is_unary(fo_node_user(node), FO_OP_MINUS))
    return "may lose its two negations, and so round the other way";
  return NULL;
}

/* Arithmetic says more than an access, and most if the access is in the same function. */
static int rank(const FoPoint *point) {
  if (!point || point->kind == FO_POINT_CALL)
    return 0;
  return point->cause ? 2 + !point->cause->next : 1;
}

static Worst find_worst(FoLinter *linter, const FoFunction *function, const GArray *points) {
  FoArena *arena = linter->unit->arena;
  Worst worst = find_merge(linter, function, points);
  for (unsigned i = 0; i < points->len && !worst.fault; i++) {
    const FoPoint *point = &g_array_index(points, FoPoint, i);
    const char *fault = point->kind == FO_POINT_OPERATION ? fault_of(linter, point) : NULL;
    if (fault)
      worst =
          (Worst){point, fo_arena_printf(arena, "this %s %s", noun_of(arena, point->node), fault)};
    else if (rank(point) > rank(worst.point))
      worst.point = point;
  }
  return worst;
}

static bool is_silenced(const FoNode *node) {
  FoSpan span;
  FoSource *source = fo_exposure_locate(node, &span);
  return source && fo_lint_is_silenced(source, span.begin, FO_OUTSIDE_RULE);
}

/* Whether a function with accesses, and no exposed arithmetic, is worth a finding. It is if other
 * arithmetic could move across them; or if it makes one itself, for callers that are out of sight.
 */
static bool has_stake(const FoLinter *linter, const FoFunction *function, const GArray *points) {
  FoSummaries *summaries = linter->summaries;
  FoDecl *decl = function->node->decl;
  bool is_for_others = decl->kind == FO_FUNCTION_DECL && fo_summaries_is_root(decl) &&
                       fo_summaries_get(summaries, decl)->callers->len == 0;
  int computing = 0;
  FO_FOR_SUBTREE (node, function->node)
    computing += !fo_regions_at(function, node) && fo_summaries_computes(summaries, node);
  for (unsigned i = 0; i < points->len; i++) {
    const FoPoint *point = &g_array_index(points, FoPoint, i);
    if (point->kind != FO_POINT_ACCESS)
      continue;
    const FoNode *node = point->node;
    if (is_for_others && (node->kind == FO_ASM_STMT ||
                          (node->kind == FO_CALL_EXPR && fo_summaries_role(summaries, node))))
      return true;
    computing -= !fo_call_is_dependent(node) && fo_summaries_computes(summaries, node);
  }
  return computing > 0;
}

static const char *quote(FoArena *arena, const FoNode *node) {
  if (node->kind == FO_ASM_STMT)
    return "this asm";
  const char *name = fo_call_is_dependent(node) ? fo_call_dependent_name(node) : fo_node_name(node);
  return *name ? fo_arena_printf(arena, "'%s'", name) : "this call";
}

static void add_notes(FoLinter *linter, const FoCause *cause) {
  FoArena *arena = linter->unit->arena;
  enum { MAX_STEPS = 8 };
  for (int step = 0; cause->next && step < MAX_STEPS; cause = cause->next, step++)
    fo_lint_note(linter, cause->node,
                 cause->node->parent || cause->node->kind == FO_CONSTRUCTOR_DECL
                     ? "reached from '%s' here"
                     : "other files may call '%s', and then anything in this one",
                 fo_node_name(cause->node->tree->root));
  fo_lint_note(linter, cause->last->node, "%s %s", quote(arena, cause->last->node),
               ACCESSES[cause->risk]);
}

bool fo_lint_exposure(FoLinter *linter, const FoFunction *function) {
  FoArena *arena = linter->unit->arena;
  FoSource *source = function->code->item->source;
  GArray *points = fo_exposure_uncovered(linter->interpreter, function);
  unsigned kept = 0;
  for (unsigned i = 0; i < points->len; i++) {
    FoPoint point = g_array_index(points, FoPoint, i);
    if (!is_silenced(point.cause ? point.cause->last->node : point.node))
      g_array_index(points, FoPoint, kept++) = point;
  }
  Worst worst = find_worst(linter, function, g_array_set_size(points, kept));
  const FoPoint *point = worst.point;
  if (!point || (!point->cause && !has_stake(linter, function, points)))
    return false;
  const char *what =
      worst.fault ? worst.fault
      : point->cause
          ? fo_arena_printf(arena, "this %s %s, but is not strict", noun_of(arena, point->node),
                            RISKS[point->cause->risk])
          : fo_arena_printf(arena,
                            "%s changes or tests the floating-point environment outside any "
                            "pragma's scope",
                            quote(arena, point->node));
  FoFinding *finding = fo_lint_add(
      linter, source, FO_OUTSIDE_RULE, point->span.begin,
      "%s; put '#pragma STDC FENV_ACCESS ON' %s '%s'", what,
      fo_kind_is_function(function->node->kind) ? "at the top of" : "in a lambda that initializes",
      function->name);
  if (!finding)
    return false;
  finding->urgency = worst.fault    ? FO_KNOWN_FAULT
                     : point->cause ? FO_PLAIN_FINDING
                                    : FO_MERE_ACCESS;
  if (point->cause)
    add_notes(linter, point->cause);
  return true;
}
