/* Chooses the loops to widen: those that can be, where the text around them allows it. */
#include "syntax/macro.h"
#include "vector/vector.h"

FoLoopHost fo_loops_host(const FoFacts *facts, const FoFunction *function) {
  return (FoLoopHost){function, facts->summaries, NULL, fo_openmp_constructs(function)};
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
  return loop->parent->kind == FO_WRAPPER_STMT;
}

/* The vector loop is written from the tree, so it would miss what other directives do. */
static bool has_directives(FoNode *loop) {
  FoSource *source = loop->tree->source;
  FoSpan span = fo_source_span(source, fo_node_first_token(loop), fo_statement_last_token(loop));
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
    if (token->call && g_str_has_prefix(token->text, "FENV_FENCE"))
      return "it already has fences";
    if (names_place(loop->tree->unit, token))
      return "it uses __LINE__ or __COUNTER__";
  }
  return NULL;
}

static const char *obstacle_in_unit(FoUnit *unit) {
  if (!unit->target.has_vector_loops)
    return "vector loops are written for x86-64 and AArch64 only";
  return unit->config->fast_math ? "fast-math flags let vectors be computed in other ways" : NULL;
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
  FO_FOR_EACH (FoAttribute, attribute, fo_decl_attributes(function->node->decl))
    if (g_str_has_prefix(attribute->name, "target") &&
        g_regex_match_simple("no-|arch=|\\+no|general-regs", attribute->text, G_REGEX_RAW, 0))
      return true;
  return false;
}

/* Neither `asm` nor a vector type may stand in every kind of constant expression. */
static bool is_constexpr(const FoNode *loop) {
  for (const FoNode *node = fo_node_function(loop); node; node = fo_node_function(node))
    if (node->kind != FO_LAMBDA_EXPR && fo_decl_is(node->decl, FO_IS_CONSTEXPR))
      return true;
  return false;
}

static FoVectorLoop *analyse(const FoFacts *facts, FoLoopHost *host, FoNode *node) {
  FoVectorLoop *loop = fo_loop_analyse(host, node);
  if (loop->obstacle.rule)
    return loop;
  const char *obstacle = obstacle_in_unit(facts->unit);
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

bool fo_loops_would_widen(const FoFacts *facts, FoLoopHost *host, FoNode *loop) {
  return !analyse(facts, host, loop)->obstacle.rule;
}

/* Whether only the loop's start leads into it, and nothing in it can enable a trap. */
static bool is_quiet(const FoFacts *facts, FoNode *loop, const FoNode *known) {
  FO_FOR_SUBTREE (node, loop) {
    const FoSummary *callee =
        node->kind == FO_CALL_EXPR ? fo_summaries_of_call(facts->summaries, node) : NULL;
    bool is_math = callee && callee->role >= FO_EXACT_MATH && callee->role <= FO_OTHER_MATH;
    bool runs_code = (node->kind == FO_CALL_EXPR && !is_math && !fo_loop_container(node)) ||
                     node->kind == FO_ASM_STMT || node->kind == FO_NEW_EXPR ||
                     node->kind == FO_DELETE_EXPR || node->kind == FO_RANGE_FOR_STMT ||
                     (node->kind == FO_VAR_DECL &&
                      (fo_decl_is(node->decl, FO_HAS_ATTRIBUTES) || !fo_type_is_pod(node->type)));
    if (runs_code || node->kind == FO_LABEL_STMT || node->kind == FO_CASE_STMT ||
        node->kind == FO_DEFAULT_STMT)
      return false;
    if (node == known)
      node = fo_node_skip(node);
  }
  return true;
}

/* Reading the control register takes as long as a short loop, so a nest of loops reads it once. */
static FoNode *find_nest(const FoFacts *facts, const FoNode *root, FoNode *loop,
                         GHashTable *verdicts) {
  FoNode *nest = loop;
  for (FoNode *outer = loop->parent;
       !fo_kind_is_function(outer->kind) && fo_node_holds(root, outer); outer = outer->parent) {
    if (outer->kind != FO_FOR_STMT && outer->kind != FO_WHILE_STMT)
      continue;
    const FoToken *tokens = outer->tree->source->tokens;
    if (!g_hash_table_contains(verdicts, outer)) {
      bool is_plain = !tokens[fo_node_first_token(outer)].call &&
                      !tokens[fo_statement_last_token(outer)].call &&
                      fo_token_is_one_of(&tokens[fo_statement_last_token(outer)], "; }") &&
                      !has_own_pragma(outer) && !has_directives(outer);
      g_hash_table_insert(verdicts, outer,
                          is_plain && is_quiet(facts, outer, nest == loop ? NULL : nest) ? outer
                                                                                         : NULL);
    }
    if (!g_hash_table_lookup(verdicts, outer))
      break;
    nest = outer;
  }
  return nest;
}

typedef struct {
  const FoFacts *facts;
  const FoPlan *plan;
  GPtrArray *loops;
  FoLoopHost host;
  GHashTable *verdicts; /* Each loop that may start a nest, to itself if it can. */
} Chooser;

static void plan_loop(Chooser *chooser, const FoNode *root, FoNode *node) {
  const FoCode *code = chooser->plan->function->code;
  FoLoopPlan *loop = FO_NEW(node->tree->arena, FoLoopPlan);
  *loop = (FoLoopPlan){.node = node, .reason = chooser->plan->vetoes->of[FO_FEATURE_LOOPS]};
  g_ptr_array_add(chooser->loops, loop);
  if (is_remainder(node))
    loop->reason = fo_reason("loop-not-widened", node, "it follows its own vector loop");
  if (loop->reason.rule)
    return;
  FoVectorLoop *vector = analyse(chooser->facts, &chooser->host, node);
  loop->reason = vector->obstacle;
  if (loop->reason.rule) {
    loop->exacts = fo_exact_find(chooser->facts, code, node);
  } else {
    loop->vector = vector;
    loop->nest = find_nest(chooser->facts, root, node, chooser->verdicts);
  }
}

static void plan_code(Chooser *chooser, FoNode *root) {
  const FoCode *code = chooser->plan->function->code;
  FO_FOR_SUBTREE (node, root) {
    long long condition = 1;
    if (node->kind == FO_DO_STMT)
      fo_node_integer(fo_node_last_child(node), &condition);
    if (fo_node_is_loop(node) && condition && !node->is_unevaluated && fo_node_is_placed(node) &&
        (fo_node_is_loop(root) || fo_state_is_strict(fo_regions_state(code, node))))
      plan_loop(chooser, root, node);
  }
}

GPtrArray *fo_vector_plan(const FoFacts *facts, const FoPlan *plan) {
  GPtrArray *loops = fo_arena_list(plan->function->code->tree->arena);
  if (!plan->function->is_strict && plan->regions->len == 0)
    return loops;
  g_autoptr(GHashTable) verdicts = g_hash_table_new(NULL, NULL);
  Chooser chooser = {facts, plan, loops, fo_loops_host(facts, plan->function), verdicts};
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
  return loops;
}

static void explain_loop(const FoOutput *output, const FoLoopPlan *loop, GPtrArray *diagnostics) {
  FoSource *source = output->source;
  unsigned offset = fo_node_span(loop->node).begin;
  unsigned count = loop->vector   ? loop->vector->overlaps->len
                   : loop->exacts ? loop->exacts->len
                                  : 0;
  const char *plural = count == 1 ? "" : "s";
  if (loop->vector) {
    fo_explain_at(diagnostics, FO_REMARK, "loop-widened", source, offset,
                  "loop widened to SIMD, with %u overlap check%s%s", count, plural,
                  loop->vector->branches->len ? ", until its branch is taken" : "");
    return;
  }
  fo_explain_at(diagnostics, FO_REMARK, "loop-not-widened", source, offset,
                "loop not widened: %s%s", loop->reason.message,
                count ? fo_arena_printf(output->arena, "; %u constant%s simplified", count, plural)
                      : "");
  if (fo_source_line_start(source, loop->reason.offset) != fo_source_line_start(source, offset))
    fo_explain_at(diagnostics, FO_NOTE, "loop-not-widened", source, loop->reason.offset,
                  "the cause is here");
}

void fo_vector_explain(const FoOutput *output, const GPtrArray *loops, GPtrArray *diagnostics) {
  FO_FOR_EACH (FoLoopPlan, loop, loops)
    explain_loop(output, loop, diagnostics);
}
