/* Builds the control-flow graph from the syntax tree, in one walk. */
#include "facts/cfg.h"
#include "syntax/tree.h"

/* What a jump must do when it leaves `scope`: run a cleanup, or leave a marked statement. */
typedef struct {
  FoStep step;
  const FoNode *scope;
} Duty;

typedef struct {
  FoCfg *cfg;
  FoSummaries *summaries;
  FoArena *arena;
  FoNode *function;
  FoBlock *current;
  GHashTable *starts, *ends; /* Where jumps to a node's start and end land. */
  GArray *duties;
  bool has_operations;
} Builder;

static void build(Builder *builder, FoNode *node);

static FoBlock *new_block(Builder *builder) {
  FoBlock *block = FO_NEW(builder->arena, FoBlock);
  block->index = builder->cfg->blocks->len;
  g_ptr_array_add(builder->cfg->blocks, block);
  return block;
}

static FoBlock *block_for(Builder *builder, GHashTable *table, const FoNode *node) {
  if (!g_hash_table_contains(table, node))
    g_hash_table_insert(table, (FoNode *)node, new_block(builder));
  return g_hash_table_lookup(table, node);
}

static void add_edge(Builder *builder, FoBlock *from, FoBlock *to) {
  FoEdge *edge = FO_NEW(builder->arena, FoEdge);
  *edge = (FoEdge){to, from->edges};
  from->edges = edge;
}

/* Goes on in `block`, which is reached from `from` unless that is NULL. */
static FoBlock *start(Builder *builder, FoBlock *from, FoBlock *block) {
  if (from)
    add_edge(builder, from, block);
  block->first_step = block->end_step = builder->cfg->steps->len;
  return builder->current = block;
}

static void add_step(Builder *builder, FoStep step) {
  g_array_append_val(builder->cfg->steps, step);
  builder->current->end_step++;
}

static bool is_breakable(const FoNode *node, const FoNode *from, bool is_break) {
  if (node->kind == FO_SWITCH_STMT)
    return is_break && from == fo_node_last_child(node);
  return fo_node_is_loop(node) &&
         from == (node->kind == FO_DO_STMT ? node + 1 : fo_node_last_child(node));
}

FoNode *fo_cfg_jump_target(const FoNode *jump) {
  if (jump->kind == FO_GOTO_STMT)
    return jump->target;
  if (jump->kind != FO_BREAK_STMT && jump->kind != FO_CONTINUE_STMT)
    return NULL;
  const FoNode *from = jump;
  while (from->parent && !is_breakable(from->parent, from, jump->kind == FO_BREAK_STMT))
    from = from->parent;
  return from->parent;
}

FoNode *fo_cfg_switch(const FoNode *label) {
  while (label->kind != FO_SWITCH_STMT)
    label = label->parent;
  return (FoNode *)label;
}

/* `target` is NULL for the function's exit. */
static void jump_to(Builder *builder, FoNode *jump, const FoNode *target, FoBlock *block) {
  for (unsigned i = builder->duties->len; i-- > 0;) {
    Duty duty = g_array_index(builder->duties, Duty, i);
    if (target && fo_node_holds(duty.scope, target))
      break;
    duty.step.jump = jump;
    add_step(builder, duty.step);
  }
  add_edge(builder, builder->current, block);
  start(builder, NULL, new_block(builder));
}

static void build_children(Builder *builder, FoNode *node) {
  FO_FOR_CHILDREN (child, node)
    build(builder, child);
}

static void build_optional(Builder *builder, FoNode *node) {
  FoBlock *before = builder->current;
  start(builder, before, new_block(builder));
  build(builder, node);
  add_edge(builder, before, start(builder, builder->current, new_block(builder)));
}

/* The call whose result is the condition, and whether the condition holds when it is nonzero. */
static FoNode *tested_call(FoNode *condition, bool *when_nonzero) {
  condition = fo_node_strip(condition);
  long long value = 1;
  bool is_equal = fo_node_is_binary(condition, FO_OP_EQ);
  if (is_equal || fo_node_is_binary(condition, FO_OP_NE))
    if (fo_node_strip(condition + 1)->kind == FO_CALL_EXPR)
      fo_node_integer(fo_node_last_child(condition), &value);
  if (value != 0 && !fo_node_is_unary(condition, FO_OP_NOT))
    return condition->kind == FO_CALL_EXPR ? condition : NULL;
  *when_nonzero ^= is_equal || value != 0;
  return tested_call(condition + 1, when_nonzero);
}

static void build_branches(Builder *builder, FoNode *condition, FoNode *yes, FoNode *no) {
  bool when_nonzero = true;
  FoNode *call = condition ? tested_call(condition, &when_nonzero) : NULL;
  FoBlock *before = builder->current;
  FoBlock *after = new_block(builder);
  for (int taken = 1; taken >= 0; taken--) {
    start(builder, before, new_block(builder));
    if (!condition && taken != fo_node_negates_consteval(yes->parent))
      add_step(builder, (FoStep){FO_STEP_FAILED, yes->parent, NULL});
    if (call && taken == when_nonzero)
      add_step(builder, (FoStep){FO_STEP_FAILED, call, NULL});
    if (condition && !taken && !no && condition->parent->kind == FO_IF_STMT &&
        fo_node_is_binary(fo_node_strip(condition), FO_OP_NE))
      add_step(builder, (FoStep){FO_STEP_SKIPPED, condition->parent, NULL});
    if (taken ? yes : no)
      build(builder, taken ? yes : no);
    add_edge(builder, builder->current, after);
  }
  start(builder, NULL, after);
}

/* In C++ a statement and a variable may come before the condition. */
static void build_if(Builder *builder, FoNode *node) {
  FoBranches parts = node->kind == FO_IF_STMT
                         ? fo_node_branches(node)
                         : (FoBranches){node + 1, fo_node_child(node, 1), fo_node_child(node, 2)};
  FO_FOR_CHILDREN (child, node)
    if (child < parts.yes)
      build(builder, child);
  build_branches(builder, parts.condition, parts.yes, parts.no);
}

/* The handlers are reached from each throw. A call may throw too: the two ends of the block stand
 * for those. */
static void build_try(Builder *builder, FoNode *node) {
  FoBlock *handlers = block_for(builder, builder->ends, node);
  FoBlock *after = new_block(builder);
  add_edge(builder, builder->current, handlers);
  start(builder, builder->current, new_block(builder));
  FO_FOR_CHILDREN (child, node) {
    if (child != node + 1)
      start(builder, handlers, new_block(builder));
    build(builder, child);
    add_edge(builder, builder->current, after);
    if (child == node + 1)
      start(builder, builder->current, handlers);
  }
  start(builder, NULL, after);
}

static void build_throw(Builder *builder, FoNode *node) {
  const FoNode *block = node;
  while (block != builder->function &&
         (block->parent->kind != FO_TRY_STMT || block != block->parent + 1))
    block = block->parent;
  build_children(builder, node);
  if (block == builder->function)
    jump_to(builder, node, NULL, builder->cfg->blocks->pdata[1]);
  else
    jump_to(builder, node, block->parent, block_for(builder, builder->ends, block->parent));
}

static void build_loop(Builder *builder, FoNode *node) {
  FoLoop loop = fo_node_loop(node);
  FoBlock *end = block_for(builder, builder->ends, node);
  FoNode *literal = loop.condition ? fo_node_strip(loop.condition) : NULL;
  long long truth = loop.is_certain && !loop.condition ? 1 : -1;
  if (literal && (literal->kind == FO_INTEGER_LITERAL || literal->kind == FO_BOOL_LITERAL))
    fo_node_integer(literal, &truth);
  if (loop.init)
    build(builder, loop.init);
  FoBlock *top = start(builder, builder->current, new_block(builder));
  if (!loop.is_certain)
    FO_FOR_CHILDREN (clause, node)
      if (clause != loop.body)
        build_optional(builder, clause);
  for (int pass = 0; pass < 2; pass++) {
    if ((pass == 0) == (node->kind == FO_DO_STMT)) {
      build(builder, loop.body);
      start(builder, builder->current, block_for(builder, builder->starts, node));
      continue;
    }
    if (loop.condition)
      build(builder, loop.condition);
    if (truth <= 0)
      add_edge(builder, builder->current, end);
    start(builder, truth == 0 && pass == 1 ? NULL : builder->current, new_block(builder));
  }
  if (loop.step)
    build(builder, loop.step);
  add_edge(builder, builder->current, top);
  start(builder, NULL, end);
}

static void build_switch(Builder *builder, FoNode *node) {
  FoNode *body = fo_node_last_child(node);
  FO_FOR_CHILDREN (child, node)
    if (child != body)
      build(builder, child);
  FoBlock *dispatch = start(builder, builder->current, block_for(builder, builder->starts, node));
  start(builder, NULL, new_block(builder));
  build(builder, body);
  FoBlock *end = start(builder, builder->current, block_for(builder, builder->ends, node));
  FO_FOR_SUBTREE (part, body) {
    if (part->kind == FO_DEFAULT_STMT)
      return;
    if (part->kind == FO_SWITCH_STMT)
      part = fo_node_skip(part);
  }
  add_edge(builder, dispatch, end);
}

/* A computed goto or an `asm goto` may land on any label: all pass through one block. */
static FoBlock *any_label(Builder *builder) {
  return block_for(builder, builder->starts, builder->function);
}

static void build_label(Builder *builder, FoNode *node) {
  FoBlock *block = start(builder, builder->current, block_for(builder, builder->starts, node));
  add_edge(builder,
           node->kind == FO_LABEL_STMT ? any_label(builder)
                                       : block_for(builder, builder->starts, fo_cfg_switch(node)),
           block);
  build(builder, fo_node_last_child(node));
}

static void build_jump(Builder *builder, FoNode *node) {
  FoNode *target = fo_cfg_jump_target(node);
  GHashTable *table = node->kind == FO_BREAK_STMT ? builder->ends : builder->starts;
  build_children(builder, node);
  if (node->kind == FO_RETURN_STMT)
    add_step(builder, (FoStep){FO_STEP_DONE, node, NULL});
  if (target)
    jump_to(builder, node, target, block_for(builder, table, target));
  else if (node->kind == FO_INDIRECT_GOTO_STMT)
    jump_to(builder, node, builder->function, any_label(builder));
  else
    jump_to(builder, node, NULL, builder->cfg->blocks->pdata[1]);
}

static void build_variable(Builder *builder, FoNode *node) {
  build_children(builder, node);
  add_step(builder, (FoStep){FO_STEP_DONE, node, NULL});
  if (fo_summaries_of_cleanup(builder->summaries, node->decl)) {
    FoNode *scope = node->parent->kind == FO_DECL_STMT ? node->parent->parent : node->parent;
    Duty duty = {{FO_STEP_CLEANUP, node, NULL}, scope};
    g_array_append_val(builder->duties, duty);
  }
}

static void build_call(Builder *builder, FoNode *node) {
  build_children(builder, node);
  add_step(builder, (FoStep){FO_STEP_DONE, node, NULL});
  if (fo_decl_is(node->decl, FO_NEVER_RETURNS))
    start(builder, NULL, new_block(builder));
}

static void build_binary(Builder *builder, FoNode *node) {
  FoNode *right = fo_node_last_child(node);
  if (node->op == FO_OP_AND || node->op == FO_OP_OR) {
    build(builder, node + 1);
    build_optional(builder, right);
  } else if (fo_node_is_write(node)) {
    build(builder, right);
    build(builder, node + 1);
    add_step(builder, (FoStep){FO_STEP_DONE, node, NULL});
  } else {
    build_children(builder, node);
  }
}

static void build_kind(Builder *builder, FoNode *node) {
  switch (node->kind) {
  case FO_IF_STMT:
  case FO_CONDITIONAL_OPERATOR:
    build_if(builder, node);
    break;
  case FO_SWITCH_STMT:
    build_switch(builder, node);
    break;
  case FO_LABEL_STMT:
  case FO_CASE_STMT:
  case FO_DEFAULT_STMT:
    build_label(builder, node);
    break;
  case FO_GOTO_STMT:
  case FO_INDIRECT_GOTO_STMT:
  case FO_BREAK_STMT:
  case FO_CONTINUE_STMT:
  case FO_RETURN_STMT:
  case FO_CO_RETURN_STMT:
    build_jump(builder, node);
    break;
  case FO_TRY_STMT:
    build_try(builder, node);
    break;
  case FO_THROW_EXPR:
    build_throw(builder, node);
    break;

  case FO_VAR_DECL:
    build_variable(builder, node);
    break;
  case FO_CALL_EXPR:
    build_call(builder, node);
    break;
  case FO_BINARY_OPERATOR:
  case FO_COMPOUND_ASSIGNMENT:
    build_binary(builder, node);
    break;
  case FO_ASM_STMT:
    build_children(builder, node);
    add_step(builder, (FoStep){FO_STEP_DONE, node, NULL});
    if (node->tree->has_asm_goto)
      add_edge(builder, builder->current, any_label(builder));
    start(builder, builder->current, new_block(builder));
    break;
  case FO_NAME_EXPR:
    add_step(builder, (FoStep){FO_STEP_DONE, node, NULL});
    break;
  default:
    build_children(builder, node);
  }
}

/* Of these, only some children are evaluated, and the tree does not say which. */
static bool selects(const FoNode *node) {
  return node->kind == FO_GENERIC_EXPR || node->kind == FO_LAMBDA_EXPR ||
         (node->kind == FO_UNEXPOSED_EXPR && fo_node_child(node, 1) &&
          node[1].kind != FO_MEMBER_REF);
}

static void build(Builder *builder, FoNode *node) {
  if (node->is_unevaluated)
    return;
  unsigned duties = builder->duties->len;
  bool is_marked =
      fo_kind_is_statement(node->kind) && g_hash_table_contains(builder->cfg->entries, node);
  if (is_marked) {
    g_hash_table_insert(builder->cfg->entries, node,
                        start(builder, builder->current, new_block(builder)));
    add_step(builder, (FoStep){FO_STEP_ENTER, node, NULL});
    Duty duty = {{FO_STEP_JUMP_OUT, node, NULL}, node};
    g_array_append_val(builder->duties, duty);
  }
  if (fo_node_is_loop(node)) {
    build_loop(builder, node);
  } else if (selects(node)) {
    FO_FOR_CHILDREN (child, node)
      if (node->kind != FO_LAMBDA_EXPR || fo_node_next(child))
        build_optional(builder, child);
  } else if (!fo_kind_is_function(node->kind)) {
    build_kind(builder, node);
  }
  if (builder->has_operations && node->kind != FO_CALL_EXPR &&
      (node->kind == FO_INIT_LIST_EXPR || node->kind == FO_RANGE_FOR_STMT ||
       fo_summaries_computes(builder->summaries, node)))
    add_step(builder, (FoStep){FO_STEP_OPERATION, node, NULL});
  while (builder->duties->len > duties) {
    Duty duty = g_array_index(builder->duties, Duty, builder->duties->len - 1);
    if (duty.scope != node)
      break;
    duty.step.kind = duty.step.kind == FO_STEP_JUMP_OUT ? FO_STEP_END : duty.step.kind;
    add_step(builder, duty.step);
    g_array_set_size(builder->duties, builder->duties->len - 1);
  }
}

static FoCfg *build_function(FoSummaries *summaries, FoNode *function, const GPtrArray *marked,
                             bool has_operations) {
  FoArena *arena = function->tree->arena;
  FoCfg *cfg = FO_NEW(arena, FoCfg);
  *cfg = (FoCfg){fo_arena_array(arena, sizeof(FoStep)), fo_arena_list(arena),
                 fo_arena_table(arena, NULL, NULL), 0};
  for (unsigned i = 0; marked && i < marked->len; i++)
    g_hash_table_insert(cfg->entries, marked->pdata[i], NULL);
  Builder builder = {cfg,
                     summaries,
                     arena,
                     function,
                     NULL,
                     fo_arena_table(arena, NULL, NULL),
                     fo_arena_table(arena, NULL, NULL),
                     fo_arena_array(arena, sizeof(Duty)),
                     has_operations};
  start(&builder, NULL, new_block(&builder));
  FoBlock *exit = new_block(&builder);
  /* A constructor's initializers come before its body. */
  FO_FOR_CHILDREN (child, function) {
    bool initialises = fo_kind_is_expression(child->kind) && function->kind != FO_LAMBDA_EXPR;
    if (fo_kind_is_statement(child->kind) || initialises)
      build(&builder, child);
    if (initialises && child[-1].kind == FO_MEMBER_REF)
      add_step(&builder, (FoStep){FO_STEP_DONE, child - 1, NULL});
  }
  add_edge(&builder, builder.current, exit);
  return cfg;
}

FoCfg *fo_cfg_new(FoSummaries *summaries, FoNode *function, const GPtrArray *marked) {
  return build_function(summaries, function, marked, false);
}

FoCfg *fo_cfg_with_operations(FoSummaries *summaries, FoNode *function) {
  return build_function(summaries, function, NULL, true);
}

FoCfg *fo_cfg_of(FoSummaries *summaries, const FoFunction *function, const GPtrArray *regions) {
  g_autoptr(GPtrArray) marked = g_ptr_array_sized_new(regions->len);
  bool is_built = function->cfg != NULL;
  FO_FOR_EACH (FoRegion, region, regions) {
    g_ptr_array_add(marked, region->node);
    is_built = is_built && g_hash_table_contains(function->cfg->entries, region->node);
  }
  if (!is_built || g_hash_table_size(function->cfg->entries) != regions->len)
    ((FoFunction *)function)->cfg = fo_cfg_new(summaries, function->node, marked);
  return function->cfg;
}

static bool search_block(const FoCfg *cfg, const FoBlock *block, const FoNode *statement,
                         bool (*visit)(const FoStep *, void *), void *data) {
  FO_FOR_STEPS (step, cfg, block)
    if (!visit(step, data) ||
        (step->node == statement && (step->kind == FO_STEP_JUMP_OUT || step->kind == FO_STEP_END)))
      return false;
  return true;
}

void fo_cfg_search(FoCfg *cfg, const FoNode *statement, bool (*visit)(const FoStep *, void *),
                   void *data) {
  g_autoptr(GPtrArray) blocks = g_ptr_array_new();
  if (g_hash_table_lookup(cfg->entries, statement))
    g_ptr_array_add(blocks, g_hash_table_lookup(cfg->entries, statement));
  cfg->visits++;
  FO_FOR_EACH (FoBlock, block, blocks) {
    if (!search_block(cfg, block, statement, visit, data))
      continue;
    for (const FoEdge *edge = block->edges; edge; edge = edge->next)
      if (edge->to->visit != cfg->visits) {
        edge->to->visit = cfg->visits;
        g_ptr_array_add(blocks, edge->to);
      }
  }
}
