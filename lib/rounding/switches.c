/* Gives each statement a rounding mode, and puts a switch wherever control passes from one mode to
 * another: between statements, at jumps, and around the parts of an expression that differ.
 *
 * Whatever can throw, call longjmp or look at the mode runs in the dynamic one. So a direction is
 * only ever left by falling through or by a jump that is in plain sight, and needs no guard. */
#include "rounding/switches.h"
#include "facts/conversions.h"
#include "syntax/macro.h"

typedef struct {
  FoNode *root;
  const FoDemand *demands;
  FoRounding *modes;     /* That each statement starts in. */
  FoRounding *preferred; /* See find_preferences. */
  GPtrArray *gotos;      /* All of the item's; also each `&&label`. */
  FoRoundPlan plan;
  FoRoundScope *scope;
  GPtrArray *jumps; /* Of the scope. */
} Placer;

static void place(Placer *placer, FoNode *node, FoRounding mode);

static FoDemand demand_of(const Placer *placer, const FoNode *node) {
  return placer->demands[node - placer->root];
}

static FoRounding preference(const Placer *placer, const FoNode *node) {
  if (node && demand_of(placer, node).is_apart && (!placer->scope || node != placer->scope->node))
    return FO_DYNAMIC;
  return node ? placer->preferred[node - placer->root] : FO_ANY_MODE;
}

static void add_switch(Placer *placer, FoSwitchKind kind, FoNode *node, FoRounding from,
                       FoRounding to) {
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

/* One from a macro may be missing in another build. */
static bool is_written_jump(const FoNode *node) {
  return is_jump(node) && !node->tree->source->tokens[fo_node_first_token((FoNode *)node)].call;
}

static bool never_completes(FoNode *statement) {
  if (is_jump(statement))
    return true;
  if (statement->kind != FO_IF_STMT || !fo_node_is_placed(statement) ||
      !fo_statement_ends_in(statement, is_written_jump))
    return false;
  FO_FOR_DIRECTIVES (directive, statement->tree->source, fo_node_span(statement))
    return false;
  return true;
}

static bool is_number(const FoNode *node) {
  return fo_conversions_is_number(node->type);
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

static bool is_update(const FoNode *node) {
  const char *sign = fo_dependent_operator(node).sign;
  return fo_node_is_write(node) || (sign && fo_is_one_of(sign, "= += -= *= /= ++ --"));
}

/* In a template, no conversion shows that an operand is read. */
static bool reads(const FoNode *user, const FoNode *operand) {
  FoDependent operation = fo_dependent_operator(user);
  if (operation.right)
    return is_update(user) ? operand == operation.right : !g_str_equal(operation.sign, ",");
  return fo_node_is_cast(user) &&
         (user->category == FO_PRVALUE ||
          (!fo_node_is_implicit(user) && fo_conversions_is_dependent(user)));
}

/* Whether the expression stands for an object, and is not merely read. In a template, the use that
 * is made of a call's result has to tell. */
static bool is_lvalue(const FoNode *node) {
  const FoNode *operand = node;
  while (operand->parent->kind == FO_PAREN_EXPR)
    operand = operand->parent;
  const FoNode *user = operand->parent;
  if (!fo_conversions_is_dependent(node))
    return node->category == FO_GLVALUE && !(is_scalar(node) && reads(user, operand));
  if (user->kind == FO_MEMBER_EXPR && is_lvalue(user)) /* `at(i).x = y`, but not `at(i)->x = y` */
    return fo_token_is(&node->tree->source->tokens[fo_node_last_token((FoNode *)operand) + 1], ".");
  if (is_update(node))
    return !(node->op & FO_OP_POST_STEP);
  return (is_update(user) && fo_dependent_operator(user).left == operand) ||
         fo_node_is_unary(user, FO_OP_ADDRESS);
}

/* Whether a variable can hold the result while the mode is switched back. */
static bool can_keep_result(const Placer *placer, const FoNode *value) {
  if (!value->tree->unit->is_cxx)
    return is_number(value) || value->type->kind == FO_TYPE_RECORD;
  while (!demand_of(placer, value).own &&
         (fo_node_is_implicit(value) || value->kind == FO_PAREN_EXPR))
    value++;
  return fo_rounding_is_directed(demand_of(placer, value).own) && is_number(value) &&
         !is_lvalue(value) && !demand_of(placer, value).stays_dynamic;
}

/* The one part of an expression or declaration that all its needs come from, if the node does no
 * more than pass that part's value on. */
static const FoNode *carried_part(const Placer *placer, const FoNode *node) {
  const FoNode *last = fo_node_last_child(node);
  FO_FOR_CHILDREN (child, (FoNode *)node)
    if (child != last && demand_of(placer, child).all)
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
static FoRounding statement_preference(const Placer *placer, const FoNode *node) {
  FoRounding all = demand_of(placer, node).all;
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
    FoDemand demand = placer->demands[i];
    FoRounding *mode = &placer->preferred[i];
    if (demand.stays_dynamic || node->kind == FO_INDIRECT_GOTO_STMT)
      *mode = FO_DYNAMIC;
    else if (demand.own)
      *mode = demand.own;
    else if (fo_kind_is_statement(node->kind) && node->kind != FO_DECL_STMT)
      *mode = statement_preference(placer, node);
    else if ((demand.all & (demand.all - 1)) == 0)
      *mode = demand.all;
    else
      *mode = preference(placer, carried_part(placer, node)) ?: FO_DYNAMIC;
  }
}

static FoRounding mode_at(const Placer *placer, const FoNode *target) {
  return target && fo_node_holds(placer->scope->node, target) ? placer->modes[target - placer->root]
                                                              : FO_DYNAMIC;
}

/* The mode that a label must be reached in, if not all jumps to it can switch. */
static FoRounding required_mode(const Placer *placer, const FoNode *label) {
  if (label->kind != FO_LABEL_STMT)
    return mode_at(placer, fo_cfg_switch(label));
  if (demand_of(placer, placer->scope->node).stays_dynamic)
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

static FoRounding wanted_mode(const Placer *placer, const FoNode *statement, FoRounding current) {
  statement = label_fallen_into(statement) ?: statement;
  FoRounding required = is_label(statement) ? required_mode(placer, statement) : FO_ANY_MODE;
  return required ?: preference(placer, statement) ?: current;
}

static void place_block(Placer *placer, FoNode *block, FoRounding outside) {
  FoRounding mode = outside;
  bool is_reached = true;
  FO_FOR_CHILDREN (child, block) {
    bool yields = block->parent->kind == FO_STATEMENT_EXPR && !fo_node_next(child);
    for (FoNode *statement = child;; statement = fo_node_last_child(statement)) {
      FoRounding wanted =
          yields && !is_label(statement) ? outside : wanted_mode(placer, statement, mode);
      if (is_reached)
        add_switch(placer, FO_SWITCH_BEFORE, statement, mode, wanted);
      placer->modes[statement - placer->root] = mode = wanted;
      is_reached = !never_completes(statement);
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
static void place_alone(Placer *placer, FoNode *statement, FoRounding outside) {
  FoRounding mode =
      statement->kind == FO_COMPOUND_STMT ? outside : wanted_mode(placer, statement, outside);
  add_switch(placer, never_completes(statement) ? FO_SWITCH_JUMP : FO_SWITCH_AROUND, statement,
             outside, mode);
  place(placer, statement, mode);
}

/* A compound literal lasts as long as its block (C17 6.5.2.5), and a temporary as long as its full
 * expression. A number that is bound to a reference is one too, and may come back from the call. */
static bool makes_object(const FoNode *value) {
  FO_FOR_SUBTREE (part, (FoNode *)value) {
    bool is_made = part->kind == FO_CALL_EXPR || part->kind == FO_INIT_LIST_EXPR ||
                   fo_conversions_hides_constructor(part);
    if (part->kind == FO_THROW_EXPR) {
      part = fo_node_skip(part);
      continue;
    }
    if (part->is_unevaluated || fo_conversions_is_dependent(part))
      continue;
    if (part->kind == FO_COMPOUND_LITERAL ||
        (is_made && part->type->kind == FO_TYPE_RECORD && part->category != FO_GLVALUE))
      return true;
    if (fo_node_is_implicit(part) && part->category == FO_UNKNOWN_CATEGORY && part != value &&
        part[1].category == FO_PRVALUE && (!is_number(value) || is_lvalue(value)))
      return true;
  }
  return false;
}

/* Whether a variable for the value can be declared at the start of the scope. */
static bool has_plain_type(const FoNode *value) {
  const FoType *type = value->type;
  if (fo_type_is_dependent(type))
    return is_number(value) && fo_round_has_lasting_name(value);
  return is_scalar(value) && type->kind != FO_TYPE_ENUM &&
         !strpbrk(fo_type_spelling(type->bare), "([");
}

static FoSwitchKind expression_kind(const FoNode *node) {
  if (fo_node_is_discarded(node) || node->type->kind == FO_TYPE_VOID)
    return FO_SWITCH_EFFECT;
  if (is_lvalue(node))
    return FO_SWITCH_ADDRESS;
  return makes_object(node) && has_plain_type(node) ? FO_SWITCH_KEPT : FO_SWITCH_VALUE;
}

static void switch_expression(Placer *placer, FoNode *node, FoRounding from, FoRounding to) {
  FoSwitchKind kind = expression_kind(node);
  bool is_in_block = kind == FO_SWITCH_VALUE || kind == FO_SWITCH_ADDRESS;
  /* A number cannot point to a temporary, so only a destructor could tell that it ends early. */
  bool may_end_early = kind == FO_SWITCH_VALUE && node->tree->unit->is_cxx && is_number(node) &&
                       !demand_of(placer, node).stays_dynamic;
  if ((is_in_block && makes_object(node) && !may_end_early) ||
      (kind == FO_SWITCH_VALUE && node->tree->unit->is_cxx && !is_scalar(node)))
    fail(placer, node,
         "this operand needs another mode than the rest of its expression, and makes a temporary "
         "object; give it a variable in a statement of its own");
  add_switch(placer, kind, node, from, to);
}

/* A direction starts at the operation that needs it. The dynamic mode starts as far out as it can,
 * so that no reference or object has to pass through the switch; but not around an lvalue, which
 * may have no address: in `f()->packed /= 3` it goes around `f()`. */
static FoRounding expression_mode(const Placer *placer, const FoNode *node, FoRounding outside) {
  FoDemand demand = demand_of(placer, node);
  /* One switch serves all the arms, and those that are not chosen then draw no warnings. */
  if (node->kind == FO_GENERIC_EXPR && fo_rounding_is_directed(preference(placer, node)) &&
      is_number(node) && !is_lvalue(node))
    return preference(placer, node);
  if (demand.own || outside == FO_DYNAMIC)
    return demand.own ?: outside;
  /* A designator, or the parentheses of an initializer, are no expression either. */
  bool has_value =
      node->kind != FO_INIT_LIST_EXPR && node->kind != FO_UNEXPOSED_EXPR && !is_lvalue(node);
  return has_value && preference(placer, node) == FO_DYNAMIC ? FO_DYNAMIC : outside;
}

static void place(Placer *placer, FoNode *node, FoRounding mode) {
  if (demand_of(placer, node).is_apart && node != placer->scope->node)
    return;
  if (demand_of(placer, node).scope != FO_DYNAMIC)
    fo_round_find_numbers(node, demand_of(placer, node), placer->scope->numbers);
  if (fo_kind_is_expression(node->kind)) {
    FoRounding outside = mode;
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
    if (is_substatement(child) && !demand_of(placer, child).is_apart)
      place_alone(placer, child, mode);
    else
      place(placer, child, mode);
}

static void place_jump(Placer *placer, FoNode *jump) {
  const FoNode *around = jump->parent;
  while (is_label(around))
    around = around->parent;
  FoSwitchKind kind = around->kind == FO_COMPOUND_STMT ? FO_SWITCH_BEFORE : FO_SWITCH_JUMP;
  if (jump->kind == FO_RETURN_STMT && demand_of(placer, jump).all)
    kind = FO_SWITCH_RETURN;
  add_switch(placer, kind, jump, mode_at(placer, jump), mode_at(placer, fo_cfg_jump_target(jump)));
}

bool fo_round_is_directed_block(const FoNode *node, const FoDemand *demands) {
  FoDemand demand = demands[node - node->tree->root];
  return (node->kind == FO_COMPOUND_STMT || (node->kind == FO_DO_STMT && !fo_node_repeats(node))) &&
         demand.all > FO_DYNAMIC && !demand.has_undirected && !demand.stays_dynamic;
}

/* Whether the block holds several directed blocks and nothing else. They share one saved mode. */
static bool is_run(const FoNode *node, const FoDemand *demands) {
  if (node->kind != FO_COMPOUND_STMT || node->parent->kind == FO_STATEMENT_EXPR)
    return false;
  FO_FOR_CHILDREN (child, (FoNode *)node)
    if (!fo_round_is_directed_block(child, demands))
      return false;
  return fo_node_next(node + 1) != NULL;
}

/* A loop around directed blocks takes their direction if the rest of it cannot tell. */
static bool starts_scope(const Placer *placer, const FoNode *node) {
  FoDemand demand = demand_of(placer, node);
  if (demand.all <= FO_DYNAMIC)
    return false;
  if (demand.scope != FO_DYNAMIC)
    return node->kind == FO_COMPOUND_STMT ||
           (demand.is_apart && node->kind != FO_TRY_STMT && !fo_kind_is_tag(node->kind));
  if (is_run(node, placer->demands))
    return true;
  /* A loop's hints, as from `#pragma unroll`, make an unexposed statement around it. */
  bool is_loop = fo_node_repeats(node) || (node->kind == FO_WRAPPER_STMT && node->size > 1 &&
                                           fo_node_repeats(fo_node_last_child(node)));
  return is_loop && !demand.has_undirected &&
         fo_rounding_is_directed(placer->preferred[node - placer->root]);
}

/* A lambda is constexpr if it can be, and a constexpr function may call it only then. */
static bool is_constexpr(Placer *placer, FoNode *node) {
  const FoNode *function = fo_node_function(node);
  while (function &&
         !(function->kind == FO_LAMBDA_EXPR ? fo_function_says((FoNode *)function, "constexpr")
                                            : fo_decl_is(function->decl, FO_IS_CONSTEXPR)))
    function = fo_node_function(function);
  if (function && !fo_macro_named(node->tree->unit, "__cpp_generic_lambdas"))
    fail(placer, node, "a constexpr function cannot hold a switch before C++14; declare it inline");
  return function != NULL;
}

static void find_scopes(Placer *placer, FoNode *node, unsigned depth, bool is_covered) {
  is_covered &= !demand_of(placer, node).is_apart && !fo_kind_is_function(node->kind);
  is_covered |= node->kind == FO_LAMBDA_EXPR && placer->modes[node - placer->root];
  if (!is_covered && starts_scope(placer, node)) {
    FoArena *arena = node->tree->arena;
    placer->scope = FO_NEW(arena, FoRoundScope);
    *placer->scope = (FoRoundScope){.node = node,
                                    .forks = demand_of(placer, node).follows_openmp,
                                    .is_constexpr = is_constexpr(placer, node),
                                    .depth = depth++,
                                    .switches = fo_arena_array(arena, sizeof(FoSwitch)),
                                    .numbers = fo_arena_list(arena)};
    placer->jumps = fo_arena_list(arena);
    g_ptr_array_add(placer->plan.scopes, placer->scope);
    place_alone(placer, node, FO_DYNAMIC);
    FO_FOR_EACH (FoNode, jump, placer->jumps)
      place_jump(placer, jump);
    is_covered = true;
  }
  if (!is_covered && fo_rounding_is_directed(demand_of(placer, node).own))
    fail(placer, node,
         "this operation takes the direction but is not in a function's body, so no switch can "
         "precede it; move it into a function");
  FO_FOR_CHILDREN (child, node)
    find_scopes(placer, child, depth, is_covered);
}

FoRoundPlan fo_round_plan(const FoCode *code, const FoDemand *demands) {
  FoArena *arena = code->tree->arena;
  FoNode *root = code->tree->root;
  Placer placer = {root,
                   demands,
                   fo_arena_alloc(arena, root->size * sizeof(FoRounding)),
                   fo_arena_alloc(arena, root->size * sizeof(FoRounding)),
                   fo_arena_list(arena),
                   .plan = {.scopes = fo_arena_list(arena)}};
  FO_FOR_SUBTREE (node, root)
    if (node->kind == FO_GOTO_STMT || node->kind == FO_LABEL_ADDRESS_EXPR)
      g_ptr_array_add(placer.gotos, node);
  find_preferences(&placer);
  find_scopes(&placer, root, 0, false);
  return placer.plan;
}
