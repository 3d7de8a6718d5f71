/* Runs the analyses of a region, and finds the constructs that tie it to its host. */
#include "outline/boundary.h"

static const struct {
  FoLibraryRole role;
  const char *rule, *problem;
} FRAME_CALLS[] = {
    {FO_ALLOCATES_STACK, "alloca",
     "would free its memory when the new function returns; allocate it before the block"},
    {FO_RETURNS_TWICE, "setjmp",
     "would save a frame that ends with the block; call it before the block"},
    {FO_READS_FRAME, "frame-address",
     "would see the new function's frame; call it before the block"},
    {FO_STARTS_ARGUMENTS, "va-start",
     "works only in the variadic function itself; call it before the block"},
};

static void add_jump(FoHost *host, FoNode *jump, FoNode *label) {
  GPtrArray *jumps = g_hash_table_lookup(host->entered, label);
  if (!jumps) {
    jumps = fo_arena_list(jump->tree->arena);
    g_hash_table_insert(host->entered, label, jumps);
  }
  g_ptr_array_add(jumps, jump);
}

FoHost *fo_host_new(FoFunction *function, FoSummaries *summaries, const GPtrArray *regions,
                    bool may_be_gcc) {
  FoTree *tree = function->code->tree;
  FoHost *host = FO_NEW(tree->arena, FoHost);
  *host = (FoHost){.function = function,
                   .summaries = summaries,
                   .cfg = fo_cfg_of(summaries, function, regions),
                   .may_be_gcc = may_be_gcc,
                   .constructs = fo_openmp_constructs(function),
                   .settings = fo_arena_list(tree->arena),
                   .entered = fo_arena_table(tree->arena, NULL, NULL)};
  host->variables = fo_variables_new(function, host->cfg);
  FO_FOR_SUBTREE (node, function->body) {
    if (node->kind == FO_CALL_EXPR)
      host->calls_setjmp |= fo_summaries_role(summaries, node) == FO_RETURNS_TWICE;
    else if (node->kind == FO_BLOCK_EXPR)
      host->closure = node;
    else if (node->kind == FO_LABEL_REF)
      add_jump(host, node->parent, node->target);
  }
  FO_FOR_DIRECTIVES (directive, tree->source, fo_node_span(function->node))
    if (fo_directive_stack(tree->source, directive, &(int){0}))
      g_ptr_array_add(host->settings, directive);
  return host;
}

FoSpan fo_outline_span(const FoRegion *region) {
  FoNode *node = region->node;
  const FoToken *tokens = node->tree->source->tokens;
  if (node->kind != FO_COMPOUND_STMT)
    return fo_node_span(node);
  return (FoSpan){tokens[fo_node_first_token(node)].span.end,
                  tokens[fo_node_last_token(node)].span.begin};
}

static FoReason label_barrier(const FoHost *host, const FoNode *region, FoNode *label) {
  const GPtrArray *jumps = g_hash_table_lookup(host->entered, label);
  for (unsigned i = 0; jumps && i < jumps->len; i++)
    if (!fo_node_holds(region, jumps->pdata[i]))
      return fo_reason("second-entry", label,
                       "code outside the block jumps to its label '%s'; split the block there",
                       fo_node_name(label));
  return (FoReason){0};
}

static FoReason node_barrier(const FoHost *host, const FoNode *region, FoNode *node) {
  if (node->tree->has_asm_goto && (node->kind == FO_ASM_STMT || node->kind == FO_LABEL_STMT))
    return fo_reason(
        "label-address", node,
        "'asm goto' cannot jump between functions; keep it and its labels out of the block");
  switch (node->kind) {
  case FO_LABEL_STMT:
    return label_barrier(host, region, node);
  case FO_CASE_STMT:
  case FO_DEFAULT_STMT:
    if (fo_node_holds(region, fo_cfg_switch(node)))
      break;
    return fo_reason(
        "second-entry", node,
        "this label belongs to a switch outside the block; give each case its own block");
  case FO_INDIRECT_GOTO_STMT:
  case FO_LABEL_ADDRESS_EXPR:
    return fo_reason("label-address", node,
                     "a label's address cannot cross functions; make the jump after the block");
  case FO_CALL_EXPR:
    for (size_t i = 0; i < G_N_ELEMENTS(FRAME_CALLS); i++)
      if (fo_summaries_role(host->summaries, node) == FRAME_CALLS[i].role)
        return fo_reason(FRAME_CALLS[i].rule, node, "'%s' %s", fo_node_name(node),
                         FRAME_CALLS[i].problem);
    break;
  case FO_RETURN_STMT:
    if (node->parent->kind != FO_WRAPPER_STMT || node->size == 1 || node[1].kind != FO_CALL_EXPR)
      break;
    return fo_reason("frame-address", node,
                     "a forced tail call must replace the host's frame; make it after the block");
  default:
    break;
  }
  return (FoReason){0};
}

/* The parts of these constructs must stay in one function. */
static void check_constructs(const FoHost *host, FoOutline *outline) {
  FoNode *node = outline->region->node;
  FoSpan span = fo_outline_span(outline->region);
  FO_FOR_EACH (FoConstruct, construct, host->constructs) {
    const char *words = construct->pragma->words;
    bool binds_block =
        construct->statement == node && (strstr(words, " sections") || strstr(words, " atomic"));
    bool binds_outward =
        fo_span_holds(span, construct->pragma->span.begin) &&
        (g_str_has_prefix(words, "omp scan") || g_str_has_prefix(words, "omp cancel"));
    bool collapses = construct->statement && fo_node_holds(construct->statement, node) &&
                     strstr(words, "collapse") && fo_node_last_child(node) &&
                     node[1].kind == FO_FOR_STMT && node[1].size + 1 == node->size;
    if (binds_block || binds_outward || collapses)
      outline->barrier = (FoReason){"openmp", construct->pragma->span.begin,
                                    "this OpenMP construct cannot be split from its parts; put the "
                                    "pragma in a block inside them"};
  }
}

void fo_barriers_find(FoHost *host, FoOutline *outline) {
  FoNode *region = outline->region->node;
  FO_FOR_SUBTREE (node, region) {
    if (fo_kind_is_function(node->kind))
      node = fo_node_skip(node);
    else if (!outline->barrier.rule)
      outline->barrier = node_barrier(host, region, node);
  }
  check_constructs(host, outline);
  if (host->closure)
    outline->barrier = fo_reason(
        "frame-address", host->closure,
        "this block literal may share the function's variables; make it in another function");
}

FoOutline *fo_outline_analyse(FoHost *host, FoRegion *region) {
  static void (*const PARTS[])(FoHost *, FoOutline *) = {fo_barriers_find, fo_exits_find,
                                                         fo_captures_find, fo_directives_check};
  FoArena *arena = region->node->tree->arena;
  FoOutline *outline = FO_NEW(arena, FoOutline);
  *outline = (FoOutline){.region = region,
                         .exits = fo_arena_list(arena),
                         .captures = fo_arena_list(arena),
                         .declarations = fo_arena_list(arena),
                         .function_names = fo_arena_list(arena),
                         .alignments = fo_arena_list(arena),
                         .stale_arms = fo_arena_list(arena)};
  for (size_t i = 0; i < G_N_ELEMENTS(PARTS) && !outline->barrier.rule; i++)
    PARTS[i](host, outline);
  return outline;
}
