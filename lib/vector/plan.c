/* Chooses the loops to widen: those that can be, where the text around them allows it. */
#include "syntax/macro.h"
#include "vector/vector.h"

FoLoopHost fo_loops_host(const FoPlanner *planner, const FoFunction *function) {
  return (FoLoopHost){function, planner->summaries, NULL, fo_openmp_constructs(function)};
}

unsigned fo_loops_last_token(FoNode *statement) {
  const FoNode *inner = statement;
  while (inner->kind != CXCursor_DoStmt &&
         (fo_node_is_loop(inner) || inner->kind == CXCursor_IfStmt ||
          inner->kind == CXCursor_SwitchStmt || inner->kind == CXCursor_UnexposedStmt))
    inner = inner->size > 1 ? fo_node_last_child(inner) : inner->parent->tree->root;
  unsigned last = fo_node_last_token(statement);
  bool is_whole = inner->kind == CXCursor_CompoundStmt || inner->kind == CXCursor_NullStmt;
  return is_whole ? last : fo_source_live_token(statement->tree->source, last + 1, 1);
}

/* The directive that the token belongs to. */
static const FoDirective *directive_of(const FoSource *source, unsigned token) {
  return fo_source_directive_at(source, source->tokens[token].span.end) - 1;
}

/* The scalar loop that an earlier rewrite left after its vector loop. */
static bool is_remainder(FoNode *loop) {
  const FoSource *source = loop->tree->source;
  for (unsigned token = fo_node_first_token(loop) - 1; source->tokens[token].in_directive;) {
    const FoDirective *directive = directive_of(source, token);
    if (directive->kind == FO_ENDIF)
      return fo_token_is(&source->tokens[directive->opener->first + 2], "FENV_VECTOR_SIZE") &&
             !fo_node_loop(loop).init;
    token = directive->first - 1;
  }
  return false;
}

/* Whether a pragma or an attribute needs the loop to follow it. */
static bool has_own_pragma(FoNode *loop) {
  const FoSource *source = loop->tree->source;
  for (unsigned token = fo_node_first_token(loop) - 1; source->tokens[token].in_directive;) {
    const FoDirective *directive = directive_of(source, token);
    if (directive->kind == FO_PRAGMA && !fo_pragma_is_floating(directive))
      return true;
    token = directive->first - 1;
  }
  return loop->parent->kind == CXCursor_UnexposedStmt;
}

/* The vector loop is written from the tree, so it would miss what other directives do. */
static bool has_directives(FoNode *loop) {
  FoSource *source = loop->tree->source;
  FoSpan span = fo_source_span(source, fo_node_first_token(loop), fo_loops_last_token(loop));
  FO_FOR_DIRECTIVES (directive, source, span) {
    bool is_empty_arm = directive->kind <= FO_ELSE && directive->closer->span.end < span.end &&
                        (directive + 1)->first == directive->last + 1;
    bool ends_arm = directive->kind == FO_ENDIF && directive->opener->span.begin > span.begin &&
                    (directive - 1)->last + 1 == directive->first;
    FoState state =
        fo_pragma_is_floating(directive) ? fo_pragma_apply(directive, (FoState){0}) : (FoState){0};
    bool is_guarded = !directive->arm || directive->arm->span.begin < span.begin ||
                      (directive + 1)->first == directive->last + 1;
    if (!is_empty_arm && !ends_arm && directive->kind != FO_LINE &&
        (!fo_state_is_strict(state) || state.round || !is_guarded))
      return true;
  }
  return false;
}

static bool names_place(FoUnit *unit, const FoToken *token) {
  static const char NAMES[] = "__LINE__ __COUNTER__";
  if (!token->call || !token->is_word)
    return false;
  g_autofree char *name = g_strndup(token->text, token->length);
  g_autoptr(GHashTable) reached = g_hash_table_new(NULL, NULL);
  fo_macro_reach(unit, name, reached);
  GHashTableIter iterator;
  g_hash_table_iter_init(&iterator, reached);
  for (void *macro; g_hash_table_iter_next(&iterator, &macro, NULL);)
    FO_FOR_EACH (const char, word, ((FoMacro *)macro)->body)
      if (fo_is_one_of(word, NAMES))
        return true;
  return fo_is_one_of(name, NAMES);
}

static const char *obstacle_in_text(const FoLoopHost *host, FoNode *loop) {
  FO_FOR_EACH (FoConstruct, construct, host->constructs)
    if (construct->statement && fo_node_holds(construct->statement, loop))
      return "it is in an OpenMP construct";
  if (has_own_pragma(loop))
    return "a pragma or an attribute applies to it";
  if (has_directives(loop))
    return "it holds a preprocessor directive";
  FO_FOR_TOKENS (token, loop->tree->source, fo_node_span(loop)) {
    if (token->call && fo_token_is_one_of(token, "FENV_FENCE FENV_PIN FENV_PIN_OBJECT"))
      return "it already has fences";
    if (names_place(loop->tree->unit, token))
      return "it uses __LINE__ or __COUNTER__";
  }
  return NULL;
}

static const char *obstacle_in_unit(FoUnit *unit) {
  if (!fo_macro_named(unit, "__x86_64__") && !fo_macro_named(unit, "__aarch64__"))
    return "vector loops are written for x86-64 and AArch64 only";
  return unit->parser->fast_math ? "fast-math flags let vectors be computed in other ways" : NULL;
}

/* The width is chosen once for the file, but these may narrow the registers of one function. */
static bool changes_target(const FoFunction *function) {
  FoSource *source = function->code->item->source;
  /* Only these take a wider target back. Looking for the words first keeps the time linear. */
  bool may_narrow = fo_unit_count_word(source->unit, "pop_options") > 0 ||
                    fo_unit_count_word(source->unit, "reset_options") > 0;
  FO_FOR_DIRECTIVES (pragma, source, ((FoSpan){0, may_narrow ? function->code->item->span.end : 0}))
    if (pragma->words && g_str_has_prefix(pragma->words, "GCC target"))
      return true;
  const char *text =
      clang_Cursor_hasAttrs(function->node->cursor)
          ? fo_cursor_print(function->node->tree->arena, function->node->cursor, false)
          : "";
  return strstr(text, "target") && (strstr(text, "no-") || strstr(text, "arch=") ||
                                    strstr(text, "+no") || strstr(text, "general-regs"));
}

/* Neither `asm` nor a vector type may stand in every kind of constant expression. */
static bool is_constexpr(const FoNode *loop) {
  for (const FoNode *node = fo_node_function(loop); node; node = fo_node_function(node)) {
    const char *text = node->tree->unit->is_cxx && node->kind != CXCursor_LambdaExpr
                           ? fo_cursor_print(node->tree->arena, node->cursor, false)
                           : "";
    if (strstr(text, "constexpr ") || strstr(text, "consteval "))
      return true;
  }
  return false;
}

static FoVectorLoop *analyse(const FoPlanner *planner, FoLoopHost *host, FoNode *node) {
  FoVectorLoop *loop = fo_loop_analyse(host, node);
  if (loop->obstacle.rule)
    return loop;
  const char *obstacle = obstacle_in_unit(planner->unit);
  if (!obstacle && fo_regions_state(host->function->code, node).round)
    obstacle = "it is under FENV_ROUND";
  if (!obstacle && changes_target(host->function))
    obstacle = "its function is compiled for another target than the file";
  if (!obstacle && is_constexpr(node))
    obstacle = "its function is constexpr";
  if (!obstacle)
    obstacle = obstacle_in_text(host, node);
  if (obstacle)
    loop->obstacle = fo_reason("loop-not-widened", node, "%s", obstacle);
  return loop;
}

bool fo_loops_would_widen(const FoPlanner *planner, FoLoopHost *host, FoNode *loop) {
  return !analyse(planner, host, loop)->obstacle.rule;
}

/* Whether only the loop's start leads into it, and nothing in it can enable a trap. */
static bool is_quiet(const FoPlanner *planner, FoNode *loop, const FoNode *known) {
  FO_FOR_SUBTREE (node, loop) {
    const FoSummary *callee =
        node->kind == CXCursor_CallExpr ? fo_summaries_of_call(planner->summaries, node) : NULL;
    bool is_math = callee && callee->role >= FO_EXACT_MATH && callee->role <= FO_OTHER_MATH;
    bool runs_code =
        (node->kind == CXCursor_CallExpr && !is_math && !fo_loop_container(node)) ||
        node->kind == CXCursor_GCCAsmStmt || node->kind == CXCursor_CXXNewExpr ||
        node->kind == CXCursor_CXXDeleteExpr || node->kind == CXCursor_CXXForRangeStmt ||
        (node->kind == CXCursor_VarDecl &&
         (clang_Cursor_hasAttrs(node->cursor) || !clang_isPODType(fo_node_type(node))));
    if (runs_code || node->kind == CXCursor_LabelStmt || node->kind == CXCursor_CaseStmt ||
        node->kind == CXCursor_DefaultStmt)
      return false;
    if (node == known)
      node = fo_node_skip(node);
  }
  return true;
}

/* Reading the control register takes as long as a short loop, so a nest of loops reads it once. */
static FoNode *find_nest(const FoPlanner *planner, const FoNode *root, FoNode *loop,
                         GHashTable *verdicts) {
  FoNode *nest = loop;
  for (FoNode *outer = loop->parent;
       !fo_kind_is_function(outer->kind) && fo_node_holds(root, outer); outer = outer->parent) {
    if (outer->kind != CXCursor_ForStmt && outer->kind != CXCursor_WhileStmt)
      continue;
    const FoToken *tokens = outer->tree->source->tokens;
    if (!g_hash_table_contains(verdicts, outer)) {
      bool is_plain = !tokens[fo_node_first_token(outer)].call &&
                      !tokens[fo_loops_last_token(outer)].call &&
                      fo_token_is_one_of(&tokens[fo_loops_last_token(outer)], "; }") &&
                      !has_own_pragma(outer) && !has_directives(outer);
      g_hash_table_insert(verdicts, outer,
                          is_plain && is_quiet(planner, outer, nest == loop ? NULL : nest) ? outer
                                                                                           : NULL);
    }
    if (!g_hash_table_lookup(verdicts, outer))
      break;
    nest = outer;
  }
  return nest;
}

typedef struct {
  const FoPlanner *planner;
  const FoVetoes *vetoes;
  FoPlan *plan;
  FoLoopHost host;
  GHashTable *verdicts; /* Each loop that may start a nest, to itself if it can. */
} Chooser;

static void plan_loop(Chooser *chooser, const FoNode *root, FoNode *node) {
  const FoCode *code = chooser->plan->function->code;
  FoLoopPlan *loop = FO_NEW(node->tree->arena, FoLoopPlan);
  *loop = (FoLoopPlan){.node = node, .reason = chooser->vetoes->of[FO_FEATURE_LOOPS]};
  g_ptr_array_add(chooser->plan->loops, loop);
  if (is_remainder(node))
    loop->reason = fo_reason("loop-not-widened", node, "it follows its own vector loop");
  if (loop->reason.rule)
    return;
  FoVectorLoop *vector = analyse(chooser->planner, &chooser->host, node);
  loop->reason = vector->obstacle;
  if (loop->reason.rule) {
    loop->exacts = fo_exact_find(chooser->planner, code, node);
  } else {
    loop->vector = vector;
    loop->nest = find_nest(chooser->planner, root, node, chooser->verdicts);
  }
}

static void plan_code(Chooser *chooser, FoNode *root) {
  const FoCode *code = chooser->plan->function->code;
  FO_FOR_SUBTREE (node, root) {
    long long condition = 1;
    if (node->kind == CXCursor_DoStmt)
      fo_node_integer(fo_node_last_child(node), &condition);
    if (fo_node_is_loop(node) && condition && !node->is_unevaluated && fo_node_is_placed(node) &&
        (fo_node_is_loop(root) || fo_state_is_strict(fo_regions_state(code, node))))
      plan_loop(chooser, root, node);
  }
}

void fo_loops_plan(const FoPlanner *planner, FoPlan *plan, const FoVetoes *vetoes) {
  if (!plan->function->is_strict && plan->regions->len == 0)
    return;
  g_autoptr(GHashTable) verdicts = g_hash_table_new(NULL, NULL);
  Chooser chooser = {planner, vetoes, plan, fo_loops_host(planner, plan->function), verdicts};
  const FoRegion *previous = NULL;
  if (plan->function->is_strict)
    plan_code(&chooser, plan->function->body);
  FO_FOR_EACH (FoRegionPlan, region, plan->regions) {
    FoNode *node = region->region->node;
    /* A loop around a region is strict only once it has moved. */
    if (region->region != previous && region->action != FO_FENCE_IN_LINE &&
        (region->action == FO_OUTLINE || !fo_node_is_loop(node)))
      plan_code(&chooser, node);
    previous = region->region;
  }
}
