/* Reads how a loop counts: the variables that step in each iteration, and the bound that ends it.
 */
#include "vector/loop.h"

enum {
  MAX_NODES = 4000,
  MAX_NESTING = 100, /* Of the syntax tree. Each level may become a macro call. */
};

void *fo_loop_decline(FoCountedLoop *loop, FoNode *cause, const char *why) {
  if (!loop->obstacle.rule)
    loop->obstacle = fo_reason("loop-not-widened", cause, "%s", why);
  return NULL;
}

FoInduction *fo_loop_induction(const FoCountedLoop *loop, const FoNode *declaration) {
  FO_FOR_EACH (FoInduction, induction, loop->inductions)
    if (induction->declaration == declaration)
      return induction;
  return NULL;
}

/* In ordinary code flags do not count, so lanes may run ahead of a branch that is then taken. */
bool fo_loop_is_branch(const FoCountedLoop *loop, const FoNode *node) {
  const FoNode *parent = node->parent;
  return parent->kind == FO_IF_STMT && node == fo_node_end(parent + 1) && !fo_node_next(node) &&
         !fo_state_is_strict(fo_regions_state(loop->function->code, parent));
}

/* A name alone does not tell: a namespace or the program may have its own `sqrt`. In C, a name with
 * external linkage is the library's, whoever declares it (C17 7.1.3). */
static bool is_library(const FoDecl *function) {
  if (fo_decl_kind(function) != FO_FUNCTION_DECL)
    return false;
  const FoDecl *definition = fo_decl_definition(function);
  if (fo_decl_is(definition ? definition : fo_decl_first(function), FO_IS_SYSTEM)) {
    const FoDecl *scope = fo_decl_parent(function);
    return fo_decl_kind(scope) != FO_NAMESPACE_DECL ||
           fo_is_one_of(fo_decl_name(scope), "std __1 __ndk1 __math");
  }
  return !definition &&
         (g_str_has_prefix(fo_decl_name(function), "__builtin_") || !function->unit->is_cxx);
}

bool fo_loop_callee(const FoNode *call, FoValueKind *kind) {
  FoLibraryTraits traits = is_library(call->decl) ? fo_library_traits(fo_decl_name(call->decl)) : 0;
  *kind = FO_VALUE_ABS;
  if (traits & (FO_VECTOR_SQRT | FO_VECTOR_FMA))
    *kind = traits & FO_VECTOR_SQRT ? FO_VALUE_SQRT : FO_VALUE_FMA;
  return (traits & (FO_VECTOR_ABS | FO_VECTOR_SQRT | FO_VECTOR_FMA)) &&
         fo_call_argument_count(call) == (*kind == FO_VALUE_FMA ? 3 : 1);
}

bool fo_loop_calls_math(const FoNode *call) {
  FoLibraryRole role = is_library(call->decl) ? fo_library_role(fo_decl_name(call->decl)) : 0;
  return role == FO_EXACT_MATH || fo_role_computes(role);
}

static const char *obstacle_in_call(FoCountedLoop *loop, const FoNode *call, bool in_branch) {
  FoValueKind kind;
  if (call->is_unevaluated || fo_loop_container(call) || fo_loop_callee(call, &kind))
    return NULL;
  if (!call->decl)
    return "it calls a function through a pointer";
  const FoSummary *callee = fo_summaries_get(loop->facts->summaries, call->decl);
  if (in_branch && (callee->role == FO_GETS_MODE || callee->role == FO_SETS_MODE))
    return NULL;
  if (callee->role == FO_GETS_MODE || fo_role_uses_environment(callee->role))
    return "it calls into the environment";
  if (fo_loop_calls_math(call))
    return in_branch ? NULL
                     : fo_arena_printf(loop->arena, "'%s' has no exact vector form", callee->name);
  return fo_arena_printf(loop->arena, "it calls '%s'", callee->name);
}

static const char *obstacle_in(FoCountedLoop *loop, const FoNode *node, bool in_branch) {
  if (fo_node_is_loop(node) && node != loop->node)
    return "it holds another loop";
  if (fo_type_is_volatile(node->type) || node->type->kind == FO_TYPE_ATOMIC)
    return "it touches volatile or atomic data";
  if (node->type->kind == FO_TYPE_UNKNOWN)
    return "its types depend on a template parameter";
  switch (node->kind) {
  case FO_BREAK_STMT:
  case FO_RETURN_STMT:
  case FO_CO_RETURN_STMT:
  case FO_GOTO_STMT:
  case FO_INDIRECT_GOTO_STMT:
  case FO_THROW_EXPR:
  case FO_AWAIT_EXPR:
    return "it can exit early";
  case FO_CONTINUE_STMT:
    return "it skips a part of some iterations";
  case FO_LABEL_STMT:
  case FO_CASE_STMT:
  case FO_DEFAULT_STMT:
    return "it holds a label";
  case FO_ASM_STMT:
    return "it holds an asm statement";
  case FO_CALL_EXPR:
    return obstacle_in_call(loop, node, in_branch);
  default:
    return NULL;
  }
}

static unsigned count_writes(const FoCountedLoop *loop, const FoNode *declaration) {
  return GPOINTER_TO_UINT(g_hash_table_lookup(loop->writes, declaration));
}

/* Counts the writes, and looks for what no vector loop can hold, to name the plainest cause. */
static void survey(FoCountedLoop *loop, FoNode *node, unsigned depth, bool in_branch) {
  in_branch = in_branch || (depth > 0 && fo_loop_is_branch(loop, node));
  const char *obstacle = obstacle_in(loop, node, in_branch);
  if (obstacle || depth > MAX_NESTING)
    fo_loop_decline(loop, node, obstacle ? obstacle : "it nests too deeply");
  FoNode *place = fo_node_is_write(node) ? fo_node_strip(node + 1) : NULL;
  if (place && in_branch && !fo_type_is_floating(place->type) && !fo_loop_private_variable(place))
    fo_loop_decline(loop, node, "its branch may change which elements it uses");
  FoNode *written = place ? place->target : NULL;
  if (node->kind == FO_VAR_DECL)
    written = node;
  if (written)
    g_hash_table_insert(loop->writes, written, GUINT_TO_POINTER(count_writes(loop, written) + 1));
  FO_FOR_CHILDREN (child, node)
    if (!loop->obstacle.rule && child != loop->parts.init)
      survey(loop, child, depth + 1, in_branch);
}

/* 1 for `i++`, `i += 1` and `i = i + 1`, and -1 for their opposites; else 0. */
static long long step_of(FoNode *update) {
  FoNode *sum = update;
  double amount = 1;
  if (update->op == FO_OP_ASSIGN) {
    sum = fo_node_strip(fo_node_last_child(update));
    if (sum->kind != FO_BINARY_OPERATOR ||
        fo_node_strip(sum + 1)->target != fo_node_strip(update + 1)->target)
      return 0;
  }
  FoNode *right = fo_node_strip(fo_node_last_child(sum));
  if (!(sum->op & (FO_OP_ADD | FO_OP_SUB)) ||
      (!fo_node_is_increment(sum) &&
       (!fo_type_is_integer(right->type) || !fo_loop_literal(right, &amount) || amount != 1)))
    return 0;
  return sum->op & FO_OP_ADD ? 1 : -1;
}

static FoInduction *add_induction(FoCountedLoop *loop, FoNode *update) {
  if (!fo_node_is_write(update) || !step_of(update))
    return NULL;
  FoNode *name = fo_node_strip(update + 1);
  FoNode *declaration = fo_loop_private_variable(name);
  bool is_pointer = name->type->kind == FO_TYPE_POINTER || fo_type_is_array(name->type);
  if (!declaration || (!is_pointer && !fo_loop_is_index(name->type->kind)))
    return fo_loop_decline(
        loop, name, "its counter is not a local int or wider integer whose address is never taken");
  if (count_writes(loop, declaration) > 1)
    return fo_loop_decline(loop, name, "its body changes the counter");
  FoInduction *induction = FO_NEW(loop->arena, FoInduction);
  *induction = (FoInduction){declaration, update, step_of(update)};
  g_ptr_array_add(loop->inductions, induction);
  g_ptr_array_add(loop->relied_on, name);
  return induction;
}

static void read_step(FoCountedLoop *loop, FoNode *step) {
  step = fo_node_strip(step);
  if (fo_node_is_binary(step, FO_OP_COMMA))
    FO_FOR_CHILDREN (part, step)
      read_step(loop, part);
  else if (!add_induction(loop, step))
    fo_loop_decline(loop, step, "it does not count up or down by one");
}

/* Whether no statement sees the variable once the update, which is in `statement`, is made. */
static bool is_last_use(const FoCountedLoop *loop, const FoNode *statement, const FoNode *update) {
  const FoNode *variable = fo_node_strip(update + 1)->target;
  for (const FoNode *node = statement; node < fo_node_end(loop->node); node++)
    if (node->target == variable && !fo_node_holds(update, node))
      return false;
  return variable && !fo_node_holds(loop->parts.body, variable);
}

/* `p++;` and `*p++` in the body count as if they stood in the third clause, unless they are in a
 * choice: `x < y ? *p++ : *q++` steps each pointer in some iterations only. */
static void read_steps_in_body(FoCountedLoop *loop, FoNode *statement) {
  if (statement->kind == FO_COMPOUND_STMT)
    FO_FOR_CHILDREN (child, statement)
      read_steps_in_body(loop, child);
  else if (statement->kind != FO_IF_STMT)
    FO_FOR_SUBTREE (node, statement) {
      bool is_step = fo_node_is_write(node) && !node->is_unevaluated &&
                     !fo_type_is_floating(node->type) &&
                     (node == fo_node_strip(statement) ||
                      ((node->op & FO_OP_POST_STEP) && node->parent->op == FO_OP_DEREF));
      if (is_step && is_last_use(loop, statement, node))
        add_induction(loop, node);
      if (node->kind == FO_CONDITIONAL_OPERATOR)
        node = fo_node_skip(node);
    }
}

/* The induction that one side of the condition names or steps, or NULL. */
static FoInduction *counter_in(FoCountedLoop *loop, FoNode *side) {
  side = fo_node_strip(side);
  loop->steps_first = fo_node_is_unary(side, FO_OP_POST_STEP) && fo_loop_is_index(side->type->kind);
  return loop->steps_first ? add_induction(loop, side) : fo_loop_induction(loop, side->target);
}

static bool can_subtract(const FoNode *counter, const FoNode *bound) {
  const FoType *left = fo_node_strip(counter)->type;
  if (fo_type_is_integer(left))
    return fo_loop_is_index(counter->type->kind);
  return fo_type_same(fo_type_inner(left), fo_type_inner(fo_node_strip(bound)->type)) &&
         fo_type_size(fo_type_inner(left)) > 0;
}

static bool read_condition(FoCountedLoop *loop, FoNode *condition) {
  if (!fo_node_is_binary(condition, FO_OPS_COMPARISON)) {
    loop->counter = counter_in(loop, condition);
    return loop->counter && loop->counter->step < 0 && fo_loop_is_index(condition->type->kind);
  }
  FoNode *left = condition + 1;
  FoNode *right = fo_node_last_child(condition);
  bool is_first = (loop->counter = counter_in(loop, left));
  if (!is_first && !(loop->counter = counter_in(loop, right)))
    return false;
  loop->bound = is_first ? right : left;
  g_ptr_array_add(loop->relied_on, loop->bound);
  bool rises = is_first == (loop->counter->step > 0);
  loop->includes_bound = condition->op == (rises ? FO_OP_LE : FO_OP_GE);
  return (loop->includes_bound || (condition->op & (FO_OP_NE | (rises ? FO_OP_LT : FO_OP_GT)))) &&
         can_subtract(is_first ? left : right, loop->bound) &&
         fo_loop_is_invariant(loop, loop->bound);
}

static void read_clauses(FoCountedLoop *loop) {
  if (!loop->parts.condition || loop->node->kind == FO_DO_STMT) {
    fo_loop_decline(loop, loop->node, "it is not a 'for' or 'while' loop with a plain condition");
    return;
  }
  if (loop->parts.step)
    read_step(loop, loop->parts.step);
  read_steps_in_body(loop, loop->parts.body);
  long long bound;
  if (!read_condition(loop, fo_node_strip(loop->parts.condition)))
    fo_loop_decline(loop, loop->parts.condition,
                    "its condition does not compare the counter with a fixed bound");
  else if (loop->counter->step > 0 && fo_node_integer(loop->bound, &bound) && bound >= 0 &&
           bound < FO_MIN_ITERATIONS - loop->includes_bound)
    fo_loop_decline(loop, loop->bound, "it has too few iterations to gain");
}

FoCountedLoop *fo_loop_read_header(const FoFacts *facts, const FoFunction *function, FoNode *node) {
  FoArena *arena = node->tree->arena;
  FoCountedLoop *loop = FO_NEW(arena, FoCountedLoop);
  *loop = (FoCountedLoop){facts,
                          function,
                          arena,
                          node,
                          fo_node_loop(node),
                          .writes = fo_arena_table(arena, NULL, NULL),
                          .wrapping = fo_arena_array(arena, sizeof(FoTerm)),
                          .assumptions = fo_arena_array(arena, sizeof(FoAssumption))};
  GPtrArray **lists[] = {&loop->inductions, &loop->statements, &loop->temporaries, &loop->accesses,
                         &loop->objects,    &loop->relied_on,  &loop->overlaps};
  for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
    *lists[i] = fo_arena_list(arena);
  if (node->size > MAX_NODES)
    fo_loop_decline(loop, node, "it is too long");
  survey(loop, node, 0, false);
  if (!loop->obstacle.rule)
    read_clauses(loop);
  return loop;
}
