/* Gives each statement a rounding mode, and puts a switch wherever control passes from one mode to
 * another: between statements, at jumps, and around the parts of an expression that differ.
 *
 * Whatever can throw, call longjmp or look at the mode runs in the dynamic one. So a direction is
 * only ever left by falling through or by a jump that is in plain sight, and needs no guard. */
#include "rounding/switches.h"
#include "facts/operations.h"
#include "syntax/tree.h"

typedef struct {
  FoNode *root;
  const FoNeed *needs;
  FoMode *modes;     /* That each statement starts in. */
  FoMode *preferred; /* See find_preferences. */
  GPtrArray *gotos;  /* All of the item's; also each `&&label`. */
  FoRoundPlan plan;
  FoRoundScope *scope;
  GPtrArray *jumps; /* Of the scope. */
} Placer;

static void place(Placer *placer, FoNode *node, FoMode mode);

static FoNeed need_of(const Placer *placer, const FoNode *node) {
  return placer->needs[node - placer->root];
}

static FoMode preference(const Placer *placer, const FoNode *node) {
  if (node && need_of(placer, node).is_apart && (!placer->scope || node != placer->scope->node))
    return FO_DYNAMIC;
  return node ? placer->preferred[node - placer->root] : FO_ANY_MODE;
}

static void add_switch(Placer *placer, FoSwitchKind kind, FoNode *node, FoMode from, FoMode to) {
  FoSwitch change = {kind, node, from, to};
  if (from && to && from != to)
    g_array_append_val(placer->scope->switches, change);
}

static void fail(Placer *placer, FoNode *node, const char *message) {
  if (!placer->plan.problem.rule)
    placer->plan.problem = fo_reason("round-unsupported", node, "%s", message);
}

static bool is_label(const FoNode *node) {
  return node->kind == FO_LABEL_STMT || node->kind == FO_CASE_STMT || node->kind == FO_DEFAULT_STMT;
}

static bool is_jump(const FoNode *node) {
  return node->kind >= FO_GOTO_STMT && node->kind <= FO_RETURN_STMT;
}

static bool is_number(const FoNode *node) {
  return fo_type_is_floating(node->type) || fo_type_is_integer(node->type);
}

static bool is_scalar(const FoNode *node) {
  return is_number(node) || node->type->kind == FO_TYPE_POINTER;
}

static bool is_substatement(const FoNode *node) {
  const FoNode *parent = node->parent;
  if (!fo_kind_is_statement(parent->kind) || parent->kind == FO_DECL_STMT)
    return false;
  if (parent->kind == FO_DO_STMT)
    return node == parent + 1;
  if (parent->kind == FO_IF_STMT) {
    FoBranches branches = fo_node_branches(parent);
    return node == branches.yes || node == branches.no;
  }
  return !fo_node_next(node) &&
         (fo_node_is_loop(parent) || is_label(parent) || parent->kind == FO_SWITCH_STMT);
}

/* Whether a variable can hold the result while the mode is switched back. */
static bool can_keep_result(const Placer *placer, const FoNode *value) {
  if (!value->tree->unit->is_cxx)
    return is_number(value) || value->type->kind == FO_TYPE_RECORD;
  while (!need_of(placer, value).own &&
         (fo_node_is_implicit(value) || value->kind == FO_PAREN_EXPR))
    value++;
  return fo_mode_is_directed(need_of(placer, value).own) && is_number(value) &&
         fo_operation_of(value) != FO_COMPOUND && fo_operation_of(value) != FO_INCREMENT;
}

/* The one part of an expression or declaration that all its needs come from, if the node does no
 * more than pass that part's value on. */
static const FoNode *carried_part(const Placer *placer, const FoNode *node) {
  const FoNode *last = fo_node_last_child(node);
  FO_FOR_CHILDREN (child, (FoNode *)node)
    if (child != last && need_of(placer, child).all)
      return NULL;
  bool carries = fo_node_is_implicit(node) || node->kind == FO_PAREN_EXPR ||
                 node->kind == FO_VAR_DECL || node->kind == FO_C_CAST_EXPR ||
                 node->kind == FO_STATIC_CAST_EXPR || node->kind == FO_FUNCTIONAL_CAST_EXPR ||
                 fo_node_is_binary(node, FO_OP_ASSIGN) || fo_node_is_unary(node, FO_OP_MINUS);
  return node->kind == FO_DECL_STMT || (carries && is_number(node)) ? last : NULL;
}

/* The first clause of a `for` runs once, so it gives way if a switch can go around its values. */
static bool gives_way(const FoNode *clause) {
  if (clause->parent->kind != FO_FOR_STMT || clause != fo_node_loop(clause->parent).init)
    return false;
  if (clause->kind == FO_DECL_STMT)
    FO_FOR_CHILDREN (variable, (FoNode *)clause)
      if (!is_scalar(variable))
        return false;
  return true;
}

/* A branch that may not be taken has no say, except in a loop that needs no other mode. */
static FoMode statement_preference(const Placer *placer, const FoNode *node) {
  FoMode all = need_of(placer, node).all;
  if (fo_node_is_loop(node) && (all & (all - 1)) == 0)
    return all;
  if (node->kind == FO_RETURN_STMT && all)
    return can_keep_result(placer, node + 1) ? preference(placer, node + 1) : FO_DYNAMIC;
  bool branches = node->kind == FO_IF_STMT || node->kind == FO_SWITCH_STMT;
  FO_FOR_CHILDREN (child, (FoNode *)node) {
    if (branches && is_substatement(child))
      break;
    if (preference(placer, child) && !gives_way(child))
      return preference(placer, child);
  }
  return FO_ANY_MODE;
}

/* The mode that each node is best started in. */
static void find_preferences(Placer *placer) {
  for (unsigned i = placer->root->size; i-- > 0;) {
    const FoNode *node = placer->root + i;
    FoNeed need = placer->needs[i];
    FoMode *mode = &placer->preferred[i];
    if (need.stays_dynamic || node->kind == FO_INDIRECT_GOTO_STMT)
      *mode = FO_DYNAMIC;
    else if (need.own)
      *mode = need.own;
    else if (fo_kind_is_statement(node->kind) && node->kind != FO_DECL_STMT)
      *mode = statement_preference(placer, node);
    else if ((need.all & (need.all - 1)) == 0)
      *mode = need.all;
    else
      *mode = preference(placer, carried_part(placer, node)) ?: FO_DYNAMIC;
  }
}

static FoMode mode_at(const Placer *placer, const FoNode *target) {
  return target && fo_node_holds(placer->scope->node, target) ? placer->modes[target - placer->root]
                                                              : FO_DYNAMIC;
}

/* The mode that a label must be reached in, if not all jumps to it can switch. */
static FoMode required_mode(const Placer *placer, const FoNode *label) {
  if (label->kind != FO_LABEL_STMT)
    return mode_at(placer, fo_cfg_switch(label));
  if (need_of(placer, placer->scope->node).stays_dynamic)
    return FO_DYNAMIC;
  FO_FOR_EACH (FoNode, jump, placer->gotos)
    if (jump->kind == FO_GOTO_STMT
            ? !fo_node_holds(placer->scope->node, jump) && fo_cfg_jump_target(jump) == label
            : jump->size > 1 && g_str_equal(fo_node_name(jump + 1), fo_node_name(label)))
      return FO_DYNAMIC;
  return FO_ANY_MODE;
}

/* Nothing may come between `[[fallthrough]];` and its label, so it switches for the label. */
static const FoNode *label_fallen_into(const FoNode *statement) {
  if (statement->kind != FO_WRAPPER_STMT || fo_node_skip(statement)->kind != FO_NULL_STMT)
    return NULL;
  const FoNode *next = fo_node_end(statement);
  bool is_case = next < fo_node_end(statement->tree->root) &&
                 (next->kind == FO_CASE_STMT || next->kind == FO_DEFAULT_STMT);
  return is_case ? next : NULL;
}

static FoMode wanted_mode(const Placer *placer, const FoNode *statement, FoMode current) {
  statement = label_fallen_into(statement) ?: statement;
  FoMode required = is_label(statement) ? required_mode(placer, statement) : FO_ANY_MODE;
  return required ?: preference(placer, statement) ?: current;
}

static void place_block(Placer *placer, FoNode *block, FoMode outside) {
  FoMode mode = outside;
  bool is_reached = true;
  FO_FOR_CHILDREN (child, block) {
    bool yields = block->parent->kind == FO_STATEMENT_EXPR && !fo_node_next(child);
    for (FoNode *statement = child;; statement = fo_node_last_child(statement)) {
      FoMode wanted =
          yields && !is_label(statement) ? outside : wanted_mode(placer, statement, mode);
      if (is_reached)
        add_switch(placer, FO_SWITCH_BEFORE, statement, mode, wanted);
      placer->modes[statement - placer->root] = mode = wanted;
      is_reached = !is_jump(statement);
      if (!is_label(statement)) {
        place(placer, statement, mode);
        break;
      }
    }
  }
  if (is_reached)
    add_switch(placer, FO_SWITCH_AT_END, block, mode, outside);
}

/* A statement that is not one of a block's. */
static void place_alone(Placer *placer, FoNode *statement, FoMode outside) {
  FoMode mode =
      statement->kind == FO_COMPOUND_STMT ? outside : wanted_mode(placer, statement, outside);
  add_switch(placer, is_jump(statement) ? FO_SWITCH_JUMP : FO_SWITCH_AROUND, statement, outside,
             mode);
  place(placer, statement, mode);
}

/* A statement expression ends the life of the temporaries in it. */
static bool may_point_to_temporary(const FoNode *value) {
  FO_FOR_SUBTREE (part, (FoNode *)value)
    if (part->kind == FO_COMPOUND_LITERAL ||
        (part->kind == FO_CALL_EXPR && part->type->kind == FO_TYPE_RECORD &&
         !fo_is_one_of(fo_node_name(part), "operator[] operator* at front back")))
      return true;
  return false;
}

static void switch_expression(Placer *placer, FoNode *node, FoMode from, FoMode to) {
  bool is_updated = node == node->parent + 1 && (fo_operation_of(node->parent) == FO_COMPOUND ||
                                                 fo_operation_of(node->parent) == FO_INCREMENT);
  FoSwitchKind kind = is_updated ? FO_SWITCH_ADDRESS : FO_SWITCH_VALUE;
  if (fo_node_is_discarded(node) || node->type->kind == FO_TYPE_VOID)
    kind = FO_SWITCH_EFFECT;
  else if (((is_updated || !is_number(node)) && may_point_to_temporary(node)) ||
           (node->tree->unit->is_cxx && !is_scalar(node)))
    fail(placer, node,
         "this operand needs the dynamic mode and makes a temporary object; give it a variable in "
         "a statement of its own");
  add_switch(placer, kind, node, from, to);
}

/* A direction starts at the operation that needs it. The dynamic mode starts as far out as it can,
 * which is at an operand, so that no reference or object has to pass through the switch. */
static FoMode expression_mode(const Placer *placer, const FoNode *node, FoMode outside) {
  FoNeed need = need_of(placer, node);
  if (need.own)
    return need.own;
  bool is_list = node->kind == FO_INIT_LIST_EXPR;
  return outside != FO_DYNAMIC && preference(placer, node) == FO_DYNAMIC && !is_list ? FO_DYNAMIC
                                                                                     : outside;
}

/* A conversion that only an instance shows is right if all around it has the direction. */
static void check_template(Placer *placer, FoNode *node, FoMode mode, GPtrArray *numbers) {
  FoNeed need = need_of(placer, node);
  bool is_misplaced = fo_round_may_compute(node) && mode != need.scope;
  if (need.scope != FO_DYNAMIC && (is_misplaced || !fo_round_find_parameter(node, need, numbers)))
    fail(placer, node,
         "this depends on a template parameter in a way that hides which operations take the "
         "direction; give its value to a variable outside the pragma's scope");
}

static void place(Placer *placer, FoNode *node, FoMode mode) {
  if (need_of(placer, node).is_apart && node != placer->scope->node)
    return;
  check_template(placer, node, mode, placer->scope->numbers);
  if (fo_kind_is_expression(node->kind)) {
    FoMode outside = mode;
    mode = expression_mode(placer, node, outside);
    if (mode != outside)
      switch_expression(placer, node, outside, mode);
  }
  placer->modes[node - placer->root] = mode;
  if (is_jump(node))
    g_ptr_array_add(placer->jumps, node);
  if (node->kind == FO_COMPOUND_STMT) {
    place_block(placer, node, mode);
    return;
  }
  FO_FOR_CHILDREN (child, node)
    if (is_substatement(child) && !need_of(placer, child).is_apart)
      place_alone(placer, child, mode);
    else
      place(placer, child, mode);
}

static void place_jump(Placer *placer, FoNode *jump) {
  const FoNode *around = jump->parent;
  while (is_label(around))
    around = around->parent;
  FoSwitchKind kind = around->kind == FO_COMPOUND_STMT ? FO_SWITCH_BEFORE : FO_SWITCH_JUMP;
  if (jump->kind == FO_RETURN_STMT && need_of(placer, jump).all)
    kind = FO_SWITCH_RETURN;
  add_switch(placer, kind, jump, mode_at(placer, jump), mode_at(placer, fo_cfg_jump_target(jump)));
}

/* `do { ... } while (0)` is no loop. */
/* A loop around directed blocks takes their direction if the rest of it cannot tell. */
static bool starts_scope(const Placer *placer, const FoNode *node) {
  FoNeed need = need_of(placer, node);
  if (need.all <= FO_DYNAMIC)
    return false;
  if (need.scope != FO_DYNAMIC)
    return node->kind == FO_COMPOUND_STMT || (need.is_apart && node->kind != FO_TRY_STMT);
  /* A loop's hints, as from `#pragma unroll`, make an unexposed statement around it. */
  bool is_loop = fo_node_repeats(node) || (node->kind == FO_WRAPPER_STMT && node->size > 1 &&
                                           fo_node_repeats(fo_node_last_child(node)));
  return is_loop && !need.has_undirected &&
         fo_mode_is_directed(placer->preferred[node - placer->root]);
}

static void find_scopes(Placer *placer, FoNode *node, unsigned depth, bool is_covered) {
  is_covered &= !need_of(placer, node).is_apart && !fo_kind_is_function(node->kind);
  is_covered |= node->kind == FO_LAMBDA_EXPR && placer->modes[node - placer->root];
  if (!is_covered && starts_scope(placer, node)) {
    FoArena *arena = node->tree->arena;
    placer->scope = FO_NEW(arena, FoRoundScope);
    *placer->scope = (FoRoundScope){node, need_of(placer, node).forks, depth++,
                                    fo_arena_array(arena, sizeof(FoSwitch)), fo_arena_list(arena)};
    placer->jumps = fo_arena_list(arena);
    g_ptr_array_add(placer->plan.scopes, placer->scope);
    place_alone(placer, node, FO_DYNAMIC);
    FO_FOR_EACH (FoNode, jump, placer->jumps)
      place_jump(placer, jump);
    is_covered = true;
  }
  if (!is_covered && need_of(placer, node).scope != FO_DYNAMIC && node->kind == FO_CALL_EXPR)
    check_template(placer, node, need_of(placer, node).own, NULL);
  if (!is_covered && fo_mode_is_directed(need_of(placer, node).own))
    fail(placer, node,
         "this operation takes the direction but is not in a function's body, so no switch can "
         "precede it; move it into a function");
  FO_FOR_CHILDREN (child, node)
    find_scopes(placer, child, depth, is_covered);
}

FoRoundPlan fo_round_plan(const FoCode *code, const FoNeed *needs) {
  FoArena *arena = code->tree->arena;
  FoNode *root = code->tree->root;
  Placer placer = {root,
                   needs,
                   fo_arena_alloc(arena, root->size * sizeof(FoMode)),
                   fo_arena_alloc(arena, root->size * sizeof(FoMode)),
                   fo_arena_list(arena),
                   .plan = {.scopes = fo_arena_list(arena)}};
  FO_FOR_SUBTREE (node, root)
    if (node->kind == FO_GOTO_STMT || node->kind == FO_LABEL_ADDRESS_EXPR)
      g_ptr_array_add(placer.gotos, node);
  find_preferences(&placer);
  find_scopes(&placer, root, 0, false);
  return placer.plan;
}
