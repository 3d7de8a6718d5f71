/* Chooses the loops to vectorise: those that can be, where the text around them allows it. */
#include "syntax/macro.h"
#include "vector/write.h"

enum { MAX_INSTANCES = 4 };

/* The directive just before the token, or NULL. */
static const FoDirective *directive_before(const FoSource *source, unsigned token) {
  if (token == 0 || !source->tokens[token - 1].in_directive)
    return NULL;
  return fo_source_directive_at(source, source->tokens[token - 1].span.end) - 1;
}

#define FOR_DIRECTIVES_BEFORE(directive, node)                                                     \
  for (const FoDirective *directive =                                                              \
           directive_before((node)->tree->source, fo_node_first_token(node));                      \
       directive; directive = directive_before((node)->tree->source, directive->first))

bool fo_vector_follows(FoNode *statement, const char *macro) {
  FOR_DIRECTIVES_BEFORE (directive, statement)
    if (directive->kind == FO_ENDIF)
      return fo_token_is(&statement->tree->source->tokens[directive->opener->first + 2], macro);
  return false;
}

/* The scalar loop that an earlier rewrite left after its vector loop or its fast path. */
static bool is_remainder(FoNode *loop) {
  return (fo_vector_follows(loop, "FENV_VECTOR_SIZE") ||
          fo_vector_follows(loop, "FENV_FAST_PATHS")) &&
         (loop->kind != FO_FOR_STMT || !fo_node_loop(loop).init);
}

/* An empty macro stays so, unless it has another definition or the source is rewritten in place. */
static bool follows_pragma_macro(FoNode *loop) {
  FoSource *source = loop->tree->source;
  const FoMacroCall *call = fo_macro_prefix(source, fo_node_first_token(loop));
  return call && (source->config->in_place ||
                  fo_expansions_hold(
                      fo_macro_expansions(source->unit, &source->tokens[call->first]), "_Pragma"));
}

/* Such a pragma may be OpenMP's, and take in the inner loops with `collapse`. */
static bool may_be_collapsed(FoNode *loop) {
  for (FoNode *outer = loop->parent; outer && loop->tree->config->in_place; outer = outer->parent)
    if (outer->kind == FO_FOR_STMT && follows_pragma_macro(outer))
      return true;
  return false;
}

/* Whether a pragma or an attribute needs the loop to follow it. */
static bool has_own_pragma(FoNode *loop) {
  FOR_DIRECTIVES_BEFORE (directive, loop)
    if (directive->kind == FO_PRAGMA && !fo_pragma_is_floating(directive))
      return true;
  return loop->parent->kind == FO_WRAPPER_STMT || follows_pragma_macro(loop);
}

/* Whether it only asks for speed, and suits the loop that takes the remaining iterations. */
static bool is_hint(const FoConfig *config, const FoDirective *directive) {
  return directive->kind == FO_PRAGMA && !directive->is_operator &&
         (g_regex_match_simple("^(GCC ivdep|GCC unroll|unroll|clang loop)\\b(?!.*(disable|full))",
                               directive->words, G_REGEX_RAW, 0) ||
          (!config->openmp && g_str_has_prefix(directive->words, "omp simd")));
}

const FoDirective *fo_vector_first_hint(FoNode *loop) {
  const FoDirective *first = NULL;
  if (!fo_node_is_loop(loop) || loop->tree->config->in_place || follows_pragma_macro(loop))
    return NULL;
  bool is_next = true;
  FOR_DIRECTIVES_BEFORE (directive, loop) {
    is_next = is_next && is_hint(loop->tree->config, directive);
    if (is_next)
      first = directive;
    else if (directive->kind == FO_PRAGMA && !fo_pragma_is_floating(directive))
      return NULL;
  }
  return first;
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
  return fo_decl_hides_attribute(function->node->decl, "target");
}

/* Neither `asm` nor a vector type may stand in every kind of constant expression. */
static bool is_constexpr(const FoNode *loop) {
  for (const FoNode *node = fo_node_function(loop); node; node = fo_node_function(node))
    if (node->kind != FO_LAMBDA_EXPR && fo_decl_is(node->decl, FO_IS_CONSTEXPR))
      return true;
  return false;
}

const char *fo_vector_obstacle_around(const FoLoopHost *host, FoNode *loop, FoNode *last) {
  if (loop->tree->config->fast_math)
    return "fast-math flags let vectors be computed in other ways";
  if (fo_regions_state(host->function->code, loop).round)
    return "it is under FENV_ROUND";
  if (changes_target(host->function))
    return "its function is compiled for another target than the file";
  if (is_constexpr(loop))
    return "its function is constexpr";
  if (fo_openmp_around(host->constructs, loop))
    return "it is in an OpenMP construct";
  if ((has_own_pragma(loop) && !(host->moves_hints && fo_vector_first_hint(loop))) ||
      may_be_collapsed(loop))
    return "a pragma or an attribute applies to it";
  return fo_loop_has_directives(loop, last) ? "it holds a preprocessor directive" : NULL;
}

/* `node` is `written`, or its counterpart in an instance. */
static FoVectorLoop *analyse(const FoFacts *facts, const FoLoopHost *host, FoNode *written,
                             FoNode *node) {
  FoCountedLoop *loop = fo_loop_read_header(facts, host->function, node,
                                            fo_regions_state(host->function->code, written));
  FoVectorLoop *vector = FO_NEW(loop->arena, FoVectorLoop);
  *vector = (FoVectorLoop){loop, .overlaps = fo_arena_list(loop->arena)};
  if (!loop->obstacle.rule)
    fo_loop_read_body(loop);
  if (!loop->obstacle.rule)
    vector->batch = fo_batch_plan(loop);
  if (!loop->obstacle.rule)
    fo_vector_check_legality(vector);
  if (!loop->obstacle.rule)
    fo_vector_check_overlaps(vector);
  if (!loop->obstacle.rule)
    fo_loop_find_assumptions(loop);
  if (!facts->unit->target.has_vector_loops)
    fo_loop_decline(loop, written, "vector loops are written for x86-64 and AArch64 only");
  const char *obstacle =
      loop->obstacle.rule ? NULL : fo_vector_obstacle_around(host, written, written);
  if (obstacle)
    fo_loop_decline(loop, written, obstacle);
  return vector;
}

FoLoopHost fo_vector_host(const FoFunction *function) {
  return (FoLoopHost){function, fo_openmp_constructs(function), false};
}

bool fo_vector_would_vectorise(const FoFacts *facts, const FoLoopHost *host, FoNode *loop) {
  return !analyse(facts, host, loop, loop)->loop->obstacle.rule;
}

/* Whether only the loop's start leads into it, and nothing in it can enable a trap. */
static bool is_quiet(FoNode *loop, const FoNode *known) {
  FO_FOR_SUBTREE (node, loop) {
    bool runs_code =
        (node->kind == FO_CALL_EXPR && !fo_loop_calls_math(node) && !fo_loop_container(node)) ||
        node->kind == FO_ASM_STMT || node->kind == FO_NEW_EXPR || node->kind == FO_DELETE_EXPR ||
        node->kind == FO_RANGE_FOR_STMT ||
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
static FoNode *find_nest(const FoNode *root, FoNode *loop, GHashTable *verdicts) {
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
                      !has_own_pragma(outer) && !fo_loop_has_directives(outer, outer);
      g_hash_table_insert(verdicts, outer,
                          is_plain && is_quiet(outer, nest == loop ? NULL : nest) ? outer : NULL);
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
  GPtrArray *instances; /* FoTree: those of the template that can be told apart; or NULL. */
} Chooser;

bool fo_vector_is_dependent(FoNode *code) {
  FO_FOR_SUBTREE (node, code)
    if (fo_kind_is_expression(node->kind) && fo_type_is_dependent(node->type))
      return true;
  return false;
}

GPtrArray *fo_vector_instances(const FoFacts *facts, const FoCode *code) {
  GPtrArray *instances = fo_arena_list(code->tree->arena);
  /* Each source would write its own instances into the one header. */
  if (facts->config->in_place && code->item->source != facts->unit->main)
    return instances;
  FO_FOR_EACH (FoDecl, instance, fo_summaries_instances(facts->summaries, code->item))
    if (instances->len < MAX_INSTANCES && fo_decl_instance_test(code->item->decl, instance) &&
        g_str_equal(fo_decl_name(instance), fo_decl_name(code->item->decl)))
      g_ptr_array_add(instances, fo_tree_new_in(code->tree->arena, instance, code->item->source));
  return instances;
}

static bool is_candidate(FoNode *node) {
  return (fo_node_repeats(node) || fo_loop_is_algorithm(node)) && !node->is_unevaluated &&
         fo_node_is_placed(node);
}

static void add_vector(Chooser *chooser, FoLoopPlan *loop, FoNode *node, const char *instance) {
  FoVectorLoop *vector = analyse(chooser->facts, &chooser->host, loop->node, node);
  vector->instance = instance;
  loop->reason = vector->loop->obstacle;
  if (!loop->reason.rule)
    g_ptr_array_add(loop->vectors, vector);
}

/* A loop in a template gets a vector loop for each instance that this file makes of it. */
static void plan_instances(Chooser *chooser, FoLoopPlan *loop) {
  const FoDecl *pattern = chooser->plan->function->code->item->decl;
  loop->reason =
      fo_reason("loop-not-widened", loop->node, "its types depend on a template parameter");
  if (loop->node->tree->source->tokens[fo_node_first_token(loop->node)].call)
    return;
  if (!chooser->instances)
    chooser->instances = fo_vector_instances(chooser->facts, chooser->plan->function->code);
  FO_FOR_EACH (FoTree, tree, chooser->instances)
    FO_FOR_SUBTREE (node, tree->root)
      if (is_candidate(node) && fo_node_first_token(node) == fo_node_first_token(loop->node))
        add_vector(chooser, loop, node, fo_decl_instance_test(pattern, tree->root->decl));
}

/* Returns whether the loops inside it are settled too. */
static bool plan_loop(Chooser *chooser, const FoNode *root, FoNode *node) {
  FoArena *arena = node->tree->arena;
  FoLoopPlan *loop = FO_NEW(arena, FoLoopPlan);
  *loop = (FoLoopPlan){node, fo_arena_list(arena),
                       .reason = chooser->plan->vetoes->of[FO_FEATURE_LOOPS]};
  g_ptr_array_add(chooser->loops, loop);
  if (is_remainder(node))
    loop->reason = fo_reason("loop-not-widened", node, "it follows its own vector loop");
  if (loop->reason.rule)
    return is_remainder(node);
  if (fo_node_is_loop(node) ? fo_vector_is_dependent(node)
                            : fo_call_is_dependent(fo_node_strip(node)))
    plan_instances(chooser, loop);
  else
    add_vector(chooser, loop, node, NULL);
  if (loop->vectors->len == 0) {
    loop->exacts = fo_node_is_loop(node)
                       ? fo_exact_find(chooser->facts, chooser->plan->function->code, node)
                       : NULL;
    return false;
  }
  const FoVectorLoop *vector = loop->vectors->pdata[0];
  loop->nest = vector->loop->inner.counter ? node : find_nest(root, node, chooser->verdicts);
  return true;
}

static void plan_code(Chooser *chooser, FoNode *root) {
  const FoCode *code = chooser->plan->function->code;
  chooser->host.moves_hints = !fo_node_is_loop(root);
  FO_FOR_SUBTREE (node, root)
    if (is_candidate(node) &&
        (fo_node_is_loop(root) || fo_state_is_strict(fo_regions_state(code, node))) &&
        plan_loop(chooser, root, node))
      node = fo_node_skip(node);
}

bool fo_vector_is_gcc_coroutine(const FoFunction *function) {
  FoTree *tree = function->code->tree;
  return tree->unit->is_cxx && tree->config->gcc && fo_node_holds_coroutine(function->body);
}

GPtrArray *fo_vector_plan(const FoFacts *facts, const FoPlan *plan) {
  GPtrArray *loops = fo_arena_list(plan->function->code->tree->arena);
  if (!plan->function->is_strict && plan->regions->len == 0)
    return loops;
  g_autoptr(GHashTable) verdicts = g_hash_table_new(NULL, NULL);
  Chooser chooser = {facts, plan, loops, fo_vector_host(plan->function), verdicts, NULL};
  const FoRegion *previous = NULL;
  bool is_coroutine = fo_vector_is_gcc_coroutine(plan->function);
  if (plan->function->is_strict && !is_coroutine)
    plan_code(&chooser, plan->function->body);
  FO_FOR_EACH (FoRegionPlan, region, plan->regions) {
    FoNode *node = region->region->node;
    /* A loop around a region is strict only once it has moved. */
    if (region->region != previous && region->action != FO_FENCE_IN_LINE &&
        (region->action == FO_OUTLINE || (!fo_node_is_loop(node) && !is_coroutine)))
      plan_code(&chooser, node);
    previous = region->region;
  }
  return loops;
}

static void explain_loop(const FoOutput *output, const FoLoopPlan *loop, GPtrArray *diagnostics) {
  FoSource *source = output->source;
  unsigned offset = fo_node_span(loop->node).begin;
  const FoVectorLoop *vector = loop->vectors->len > 0 ? loop->vectors->pdata[0] : NULL;
  unsigned count = vector ? vector->overlaps->len : loop->exacts ? loop->exacts->len : 0;
  const char *plural = count == 1 ? "" : "s";
  if (vector) {
    fo_explain_at(diagnostics, FO_REMARK, "loop-widened", source, offset,
                  "loop vectorised, with %u overlap check%s%s", count, plural,
                  vector->loop->has_branch ? ", until its branch is taken"
                  : fo_loop_uses_environment(vector->loop)
                      ? ", and its calls into the environment moved out"
                      : "");
    return;
  }
  fo_explain_at(diagnostics, FO_REMARK, "loop-not-widened", source, offset,
                "loop not vectorised: %s%s", loop->reason.message,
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
