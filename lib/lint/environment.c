/* The rules on uses of the environment: env-outside-pragma and mode-not-restored. */
#include "lint/lint.h"

static const char OUTSIDE[] = "env-outside-pragma";

/* A part of the name of every function, header and instruction that uses the environment. */
static const char *const STEMS[] = {"fenv",  "feset",  "except(", "csr",      "fpcr",
                                    "fpscr", "round(", "rounds",  "_control", "fldcw",
                                    "fsrm",  "mtfs",   "sfpc",    "setrnd",   "setflm"};

bool fo_lint_may_use_environment(const FoUnit *unit) {
  FO_FOR_EACH (FoSource, source, unit->sources) {
    /* Of the system's headers, those that declare such functions are known by their names. */
    bool is_system = source->is_system;
    if (is_system && (strstr(source->path, "fenv") || strstr(source->path, "intrin") ||
                      strstr(source->path, "fpu_control")))
      return true;
    for (size_t i = 0; !is_system && i < G_N_ELEMENTS(STEMS); i++)
      if (memmem(source->text, source->size, STEMS[i], strlen(STEMS[i])))
        return true;
  }
  return false;
}

/* A function that only sets or tests the environment for its callers has nothing that could be
 * moved. It is they that need the pragma. */
static bool is_helper(const FoLinter *linter, const FoFunction *function) {
  FoDecl *cursor = function->node->decl;
  if (function->regions->len > 0)
    return false;
  return fo_decl_kind(cursor) != FO_FUNCTION_DECL || fo_decl_is(cursor, FO_IS_INLINE) ||
         fo_decl_is(cursor, FO_HAS_INTERNAL_LINKAGE) ||
         fo_summaries_get(linter->summaries, cursor)->callers->len > 0;
}

static unsigned offset_of(FoNode *node) {
  return node->kind == FO_VAR_DECL ? node->tree->source->tokens[fo_node_name_token(node)].span.begin
                                   : fo_node_span(node).begin;
}

static void report_leak(FoLinter *linter, const FoFunction *function, const FoHazard *hazard) {
  bool is_end = hazard->node == hazard->region->node;
  fo_lint_add(linter, hazard->node->tree->source, "mode-not-restored",
              is_end ? fo_node_span(hazard->node).end - 1 : offset_of(hazard->node),
              "%s with the mode changed, and the rest of '%s' is compiled for the default mode; "
              "restore the mode first, or move the pragma to the top of the function",
              is_end ? "the block can end" : "this leaves the block", function->name);
}

static bool report_use(FoLinter *linter, const FoFunction *function, const FoHazard *hazard) {
  FoSource *source = hazard->node->tree->source;
  const char *what =
      hazard->what ? fo_arena_printf(linter->unit->arena, "'%s'", hazard->what) : "this call";
  if (hazard->kind == FO_FLAGS_UNCLEARED)
    return fo_lint_add(linter, source, OUTSIDE, offset_of(hazard->node),
                       "%s tests flags that arithmetic outside the pragma's scope may have raised; "
                       "clear them in the block, or put the pragma at the top of '%s'",
                       what, function->name);
  return fo_lint_add(linter, source, OUTSIDE, offset_of(hazard->node),
                     "%s changes or tests the floating-point environment outside any pragma's "
                     "scope; put '#pragma STDC FENV_ACCESS ON' at the top of '%s'",
                     what, function->name);
}

/* The analysis takes a region as a whole, though a block in it may turn the pragma off. */
static void check_switched_off(FoLinter *linter, const FoFunction *function) {
  FO_FOR_SUBTREE (node, function->body)
    if (node->kind == FO_CALL_EXPR && !node->is_unevaluated &&
        fo_role_uses_environment(fo_summaries_role(linter->summaries, node)) &&
        (function->is_strict || fo_regions_at(function, node)) &&
        !fo_state_is_strict(fo_regions_state(function->code, node)))
      fo_lint_add(linter, node->tree->source, OUTSIDE, offset_of(node),
                  "'%s' changes or tests the floating-point environment where the pragma is "
                  "turned off; move the call out of this block",
                  fo_node_name(node));
}

/* The rewrite is wary of any destructor that touches the environment, even under its own pragma. */
static bool is_covered_destructor(const FoLinter *linter, const FoHazard *hazard) {
  const FoSummary *cleanup = hazard->node->kind == FO_VAR_DECL
                                 ? fo_summaries_of_cleanup(linter->summaries, hazard->node->decl)
                                 : NULL;
  return cleanup && cleanup->decl->kind == FO_DESTRUCTOR_DECL && !(cleanup->effects & FO_LOOSE);
}

bool fo_lint_environment(FoLinter *linter, const FoFunction *function) {
  check_switched_off(linter, function);
  if (function->is_strict)
    return false;
  const GArray *hazards = fo_interpreter_hazards(linter->interpreter, function);
  bool computes = hazards->len > 0 && fo_interpreter_host_computes(linter->summaries, function);
  bool needs_pragma = false;
  for (unsigned i = 0; i < hazards->len; i++) {
    const FoHazard *hazard = &g_array_index(hazards, FoHazard, i);
    if (hazard->kind == FO_MODE_LEAKS)
      report_leak(linter, function, hazard);
    else if ((hazard->kind == FO_FLAGS_UNCLEARED && computes) ||
             (hazard->kind == FO_USED_OUTSIDE && !is_covered_destructor(linter, hazard) &&
              (computes || !is_helper(linter, function))))
      needs_pragma |= report_use(linter, function, hazard);
  }
  return needs_pragma;
}
