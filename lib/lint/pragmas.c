/* The rules on pragmas that have no effect: misplaced-pragma, round-unused and pragma-disabled. */
#include "facts/conversions.h"
#include "facts/modes.h"
#include "lint/lint.h"
#include "syntax/macro.h"

static const char DISABLED[] = "pragma-disabled";

void fo_lint_misplaced(FoLinter *linter, const FoCode *code) {
  FO_FOR_EACH (FoDirective, pragma, fo_regions_misplaced(code))
    fo_lint_add(linter, code->item->source, "misplaced-pragma", pragma->span.begin,
                "this pragma is not at the start of a block, so GCC ignores it and Clang rejects "
                "it; move it there, or put braces around it and the code that it is for");
}

static bool takes_direction(const FoNode *node, FoDemand demand) {
  double value;
  /* In a template these may round, but `i < v.size()` and `i++` are not what the pragma is for. */
  const char *sign = fo_dependent_operator(node).sign;
  if (node->is_unevaluated || !fo_rounding_is_directed(demand.scope) ||
      (sign && fo_is_one_of(sign, "< > <= >= == != ++ --")))
    return false;
  if (node->kind == FO_FLOATING_LITERAL)
    return !fo_operation_literal(node, &value) || (float)value != value;
  return demand.own == demand.scope || fo_conversions_has_no_node(node) ||
         (node->is_constant && fo_modes_rounds(node));
}

/* The first call that runs in the dynamic mode is likely what the pragma was meant for. */
static void check_block(FoLinter *linter, FoNode *block, const FoDirective *pragma,
                        const FoDemand *demands) {
  const FoNode *root = block->tree->root;
  const FoNode *call = NULL;
  FO_FOR_SUBTREE (node, block) {
    FoDemand demand = demands[node - root];
    if (demand.scope != demands[block - root].scope)
      continue;
    if (takes_direction(node, demand))
      return;
    call = !call && node->kind == FO_CALL_EXPR && demand.own == FO_DYNAMIC ? node : call;
  }
  if (fo_lint_add(linter, block->tree->source, "round-unused", pragma->span.begin,
                  "nothing in this block takes the direction, which reaches only built-in "
                  "operators and the functions of <math.h>; write the arithmetic out, or set the "
                  "mode with fesetround") &&
      call)
    fo_lint_note(linter, call, "this call runs in the dynamic mode");
}

void fo_lint_idle_direction(FoLinter *linter, const FoCode *code) {
  const FoDemand *demands = NULL;
  FO_FOR_SUBTREE (block, code->tree->root) {
    if (block->kind != FO_COMPOUND_STMT)
      continue;
    GPtrArray *own = fo_arena_list(code->tree->arena);
    fo_pragmas_block_state(code->item->source, fo_node_name_token(block), (FoState){0}, own);
    const FoDirective *last = NULL;
    FO_FOR_EACH (FoDirective, pragma, own)
      last = strstr(pragma->words, "FENV_ROUND") ? pragma : last;
    if (!last || strstr(last->words, "FE_DYNAMIC"))
      continue;
    demands = demands ?: fo_modes_find(linter->summaries, code);
    check_block(linter, block, last, demands);
  }
}

/* The outermost arm around the directive that is off. */
static const FoDirective *dead_arm(const FoDirective *directive) {
  const FoDirective *arm = directive->arm;
  while (arm && arm->arm && arm->arm->dead)
    arm = arm->arm;
  return arm;
}

/* Such an arm takes the pragma's code with it. */
static bool holds_code(const FoSource *source, const FoDirective *arm) {
  FO_FOR_TOKENS (token, source, ((FoSpan){arm->span.end, arm->next_arm->span.begin}))
    if (!token->in_directive)
      return true;
  return false;
}

/* Whether the code after the arm's group is strict anyway, as by the pragma for another compiler.
 */
static bool is_covered(const FoLinter *linter, FoSource *source, const FoDirective *arm) {
  unsigned next = fo_source_live_token(source, arm->closer->last + 1, 1);
  FoSpan around = {arm->opener->span.begin, source->tokens[next].span.begin};
  if (fo_pragmas_strict_within(source, around))
    return true;
  const FoItem *item = fo_source_item_at(source, around.begin);
  if (!item)
    return fo_state_is_strict(fo_pragmas_file_state(linter->pragmas, source, around.end));
  FoCode *code = fo_regions_find(linter->pragmas, item);
  g_autoptr(FoTree) tree = code->tree;
  FoNode *block = tree->root;
  FO_FOR_SUBTREE (node, tree->root)
    if (node->kind == FO_COMPOUND_STMT && fo_span_holds(fo_node_span(node), around.begin))
      block = node;
  return fo_state_is_strict(fo_regions_state(code, block));
}

static bool is_strict_pragma(const FoDirective *directive) {
  FoDirective live = *directive;
  live.dead = false;
  return fo_pragma_is_floating(&live) && fo_state_is_strict(fo_pragma_apply(&live, (FoState){0}));
}

/* A macro that gives the pragma in this arm, and nothing in the one that is on. */
static bool is_emptied_macro(FoSource *source, const FoDirective *directive) {
  FoArena *arena = source->unit->arena;
  if (directive->kind != FO_DEFINE || directive->last < directive->first + 3)
    return false;
  const FoToken *name = &source->tokens[directive->first + 2];
  const FoMacro *macro =
      fo_macro_named(source->unit, fo_arena_copy(arena, name->text, name->length));
  const char *body =
      fo_arena_copy(arena, source->text + name->span.end, directive->span.end - name->span.end);
  return macro && macro->body->len == 0 &&
         g_regex_match_simple("pragma.*(FENV_ACCESS\\W+ON|FENV_ROUND)", body,
                              G_REGEX_RAW | G_REGEX_CASELESS | G_REGEX_DOTALL, 0);
}

void fo_lint_disabled(FoLinter *linter, FoSource *source) {
  FO_FOR_DIRECTIVES (directive, source, ((FoSpan){0, source->size})) {
    if (!directive->dead || !(is_strict_pragma(directive) || is_emptied_macro(source, directive)))
      continue;
    const FoDirective *arm = dead_arm(directive);
    if (arm && !holds_code(source, arm) && !is_covered(linter, source, arm) &&
        !fo_lint_is_silenced(source, arm->span.begin, DISABLED))
      fo_lint_add(linter, source, DISABLED, directive->span.begin,
                  "this pragma is in an #if arm that is off, and no other takes its place; use "
                  "'#pragma STDC FENV_ACCESS ON' with no condition, or under '#ifdef __clang__'");
  }
}
