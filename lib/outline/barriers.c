/* Finds the constructs that tie a region to its host. */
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
  case FO_AWAIT_EXPR:
    return fo_reason("coroutine", node,
                     "a called function cannot suspend its caller; end the block before the "
                     "co_await or co_yield");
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
static void check_constructs(FoBoundary *boundary) {
  FoNode *node = boundary->region->node;
  FoSpan span = fo_region_inside(boundary->region);
  FO_FOR_EACH (FoConstruct, construct, boundary->host->constructs) {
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
      boundary->barrier =
          (FoReason){"openmp", construct->pragma->span.begin,
                     "this OpenMP construct cannot be split from its parts; put the "
                     "pragma in a block inside them"};
  }
}

void fo_barriers_find(FoBoundary *boundary) {
  const FoHost *host = boundary->host;
  FO_FOR_BOUNDARY (node, boundary)
    if (fo_kind_is_function(node->kind))
      node = fo_node_skip(node);
    else if (!boundary->barrier.rule)
      boundary->barrier = node_barrier(host, boundary->region->node, node);
  check_constructs(boundary);
  if (host->block_literal)
    boundary->barrier = fo_reason(
        "frame-address", host->block_literal,
        "this block literal may share the function's variables; make it in another function");
}
