/* Reads what a host's regions have in common, and then the boundary of each. */
#include "outline/boundary.h"

static void add_jump(FoHost *host, FoNode *jump, FoNode *label) {
  if (!g_hash_table_contains(host->entered, label))
    g_hash_table_insert(host->entered, label, fo_arena_list(host->arena));
  g_ptr_array_add(g_hash_table_lookup(host->entered, label), jump);
}

static void read_nodes(FoHost *host) {
  const FoNode *loop = NULL; /* The last outermost one. */
  FO_FOR_SUBTREE (node, host->function->node) {
    bool is_in_loop = loop && fo_node_holds(loop, node);
    if (!is_in_loop && fo_node_is_loop(node))
      loop = node;
    if (node->kind == FO_CALL_EXPR)
      host->calls_setjmp |= fo_summaries_role(host->summaries, node) == FO_RETURNS_TWICE;
    else if (node->kind == FO_BLOCK_EXPR)
      host->block_literal = node;
    else if (node->kind == FO_LABEL_REF)
      add_jump(host, node->parent, node->target);
    else if (node->kind == FO_NAME_EXPR && is_in_loop && !fo_regions_at(host->function, node))
      g_hash_table_add(host->in_loops, node->target);
  }
}

static void find_only_result(FoHost *host) {
  bool is_first = true;
  FO_FOR_SUBTREE (node, host->function->body)
    if (fo_kind_is_function(node->kind)) {
      node = fo_node_skip(node);
    } else if (node->kind == FO_RETURN_STMT) {
      FoNode *named = node->size > 1 ? fo_call_strip(node + 1)->target : NULL;
      host->only_result = is_first || named == host->only_result ? named : NULL;
      is_first = false;
    }
}

/* In C++ a word may also stand in a part of a template that libclang skips. */
static FoUse unseen_use(FoHost *host, const FoToken *token) {
  bool is_seen = g_hash_table_contains(host->seen, token);
  if (fo_macro_varies(host->source, token, "&") || (host->is_cxx && !is_seen))
    return FO_ESCAPES;
  if (fo_macro_varies(host->source, token, FO_CHANGING_OPERATORS))
    return FO_ASSIGNS;
  const FoDirective *arm = token->dead ? fo_source_arm_at(host->source, token->span.begin) : NULL;
  bool may_be_on = arm && (host->config->in_place || fo_arm_may_be_on(host->source, arm));
  if (is_seen || !(may_be_on || (token->call && host->config->in_place)))
    return 0;
  const FoToken *before = token - 1 - fo_token_is(token - 1, "(");
  return fo_token_is(before, "&") ? FO_ESCAPES : FO_ASSIGNS;
}

static void find_unseen(FoHost *host) {
  if (host->is_cxx || host->config->in_place)
    FO_FOR_SUBTREE (node, host->function->node)
      if (!host->is_cxx || node->kind == FO_NAME_EXPR || node->kind == FO_MEMBER_EXPR ||
          !fo_kind_is_expression(node->kind))
        g_hash_table_add(host->seen, &host->source->tokens[fo_node_name_token(node)]);
  FO_FOR_TOKENS (token, host->source, fo_node_span(host->function->body)) {
    FoUse use = token->is_word ? unseen_use(host, token) : 0;
    if (!use || fo_token_is_one_of(token - 1, ". -> ::"))
      continue;
    char *word = fo_arena_copy(host->arena, token->text, token->length);
    FoUnseen *unseen = g_hash_table_lookup(host->unseen, word);
    if (!unseen) {
      unseen = FO_NEW(host->arena, FoUnseen);
      unseen->span.begin = token->span.begin;
      g_hash_table_insert(host->unseen, word, unseen);
    }
    unseen->span.end = token->span.end;
    unseen->uses |= use;
  }
}

FoHost *fo_host_new(const FoFacts *facts, FoFunction *function, const GPtrArray *regions) {
  FoTree *tree = function->code->tree;
  FoArena *arena = tree->arena;
  FoHost *host = FO_NEW(arena, FoHost);
  *host = (FoHost){.function = function,
                   .summaries = facts->summaries,
                   .config = facts->config,
                   .source = tree->source,
                   .arena = arena,
                   .is_cxx = facts->unit->is_cxx,
                   .cfg = fo_cfg_of(facts->summaries, function, regions),
                   .constructs = fo_openmp_constructs(function),
                   .settings = fo_arena_list(arena),
                   .entered = fo_arena_table(arena, NULL, NULL),
                   .in_loops = fo_arena_table(arena, NULL, NULL),
                   .declarators = fo_arena_table(arena, NULL, NULL),
                   .seen = fo_arena_table(arena, NULL, NULL),
                   .unseen = fo_arena_table(arena, g_str_hash, g_str_equal)};
  host->variables = fo_variables_new(function, host->cfg);
  read_nodes(host);
  if (host->is_cxx)
    find_only_result(host);
  find_unseen(host);
  FO_FOR_DIRECTIVES (directive, tree->source, fo_node_span(function->node))
    if (fo_directive_stack(tree->source, directive, &(int){0}))
      g_ptr_array_add(host->settings, directive);
  return host;
}

FoSpan fo_region_inside(const FoRegion *region) {
  FoNode *node = region->node;
  const FoToken *tokens = node->tree->source->tokens;
  if (node->kind != FO_COMPOUND_STMT)
    return fo_node_span(node);
  return (FoSpan){tokens[fo_node_first_token(node)].span.end,
                  tokens[fo_node_last_token(node)].span.begin};
}

void fo_boundary_refuse(FoBoundary *boundary, const char *rule, unsigned offset,
                        const char *message) {
  if (!boundary->barrier.rule)
    boundary->barrier = (FoReason){rule, offset, message};
}

FoBoundary *fo_boundary_new(FoHost *host, FoRegion *region) {
  FoArena *arena = host->arena;
  FoBoundary *boundary = FO_NEW(arena, FoBoundary);
  *boundary = (FoBoundary){.host = host,
                           .region = region,
                           .first = region->node,
                           .end = fo_node_end(region->node),
                           .exits = fo_arena_list(arena),
                           .result = fo_decl_result(host->function->node->decl),
                           .captures = fo_arena_list(arena),
                           .named = fo_arena_table(arena, NULL, NULL),
                           .function_names = fo_arena_list(arena),
                           .stale_arms = fo_arena_list(arena),
                           .declarations = fo_arena_list(arena),
                           .alignments = fo_arena_list(arena),
                           .lambda = host->is_cxx ? FO_NEW(arena, FoLambda) : NULL};
  if (host->is_cxx)
    *boundary->lambda = (FoLambda){.deferred = fo_arena_table(arena, NULL, NULL),
                                   .moved = fo_arena_list(arena),
                                   .aliases = fo_arena_list(arena),
                                   .statics = fo_arena_list(arena),
                                   .call_sites = fo_arena_array(arena, sizeof(FoCallSite))};
  return boundary;
}

FoBoundary *fo_boundary_read(FoHost *host, FoRegion *region) {
  FoBoundary *boundary = fo_boundary_new(host, region);
  fo_barriers_find(boundary);
  fo_exits_find(boundary);
  if (host->is_cxx && !boundary->barrier.rule)
    boundary = fo_lambda_settle(boundary);
  if (boundary->barrier.rule)
    return boundary;
  fo_captures_find(boundary);
  fo_passing_choose(boundary);
  if (host->is_cxx)
    fo_lambda_find_names(boundary);
  fo_directives_check(boundary);
  return boundary;
}
