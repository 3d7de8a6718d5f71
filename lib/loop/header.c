/* Reads how a loop counts: the variables that step in each iteration, and the bound that ends it.
 */
#include "loop/loop.h"

enum {
  MAX_NODES = 4000,
  MAX_STEP = 1024,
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

const char *fo_loop_obstacle_in(const FoNode *node) {
  if (node->tree->unit->is_cxx && fo_kind_is_expression(node->kind) &&
      fo_decl_kind(node->decl) == FO_VAR_DECL && fo_decl_is(node->decl, FO_IS_THREAD_LOCAL))
    return "it uses a thread_local, whose first use may run its initializer";
  if (fo_type_is_volatile(node->type) || node->type->kind == FO_TYPE_ATOMIC)
    return "it touches volatile or atomic data";
  if (fo_kind_is_expression(node->kind) && fo_type_is_dependent(node->type))
    return "its types depend on a template parameter";
  switch (node->kind) {
  case FO_BREAK_STMT:
  case FO_CO_RETURN_STMT:
  case FO_GOTO_STMT:
  case FO_INDIRECT_GOTO_STMT:
  case FO_THROW_EXPR:
  case FO_AWAIT_EXPR:
    return "it can exit early";
  case FO_LABEL_STMT:
  case FO_CASE_STMT:
  case FO_DEFAULT_STMT:
    return "it holds a label";
  case FO_ASM_STMT:
    return "it holds an asm statement";
  default:
    return NULL;
  }
}

unsigned fo_loop_count_writes(const FoCountedLoop *loop, const FoNode *declaration) {
  return GPOINTER_TO_UINT(g_hash_table_lookup(loop->writes, declaration));
}

bool fo_loop_can_lift(const FoCountedLoop *loop, const FoNode *declaration) {
  FO_FOR_SUBTREE (node, loop->node)
    if (node->decl && node->decl != declaration->decl &&
        g_str_equal(fo_decl_name(node->decl), fo_node_name(declaration)) &&
        (node->kind != FO_MEMBER_EXPR || node->size == 1))
      return false;
  return !loop->count.steps_first;
}

FoNode *fo_loop_written_by(FoNode *node) {
  if (node->kind == FO_VAR_DECL || node->kind == FO_PARAM_DECL)
    return node;
  if (fo_node_is_write(node))
    return fo_node_strip(node + 1)->target ?: fo_loop_local_variable(node + 1);
  FoNode *user = node->parent;
  if (user->kind == FO_MEMBER_EXPR && fo_kind_is_function(fo_decl_kind(user->decl)))
    user = user->parent;
  bool is_bound = user->kind == FO_CALL_EXPR || fo_node_is_unary(user, FO_OP_ADDRESS) ||
                  (user->kind == FO_VAR_DECL && fo_type_is_reference(user->type));
  return is_bound && node->category == FO_GLVALUE && !fo_type_is_const(node->type) &&
                 !fo_loop_container(user)
             ? fo_loop_local_variable(node)
             : NULL;
}

static const char *obstacle_at(const FoCountedLoop *loop, const FoNode *node) {
  bool is_body = !loop->is_stretch || fo_node_is_loop(loop->node->parent);
  if (node->kind == FO_RETURN_STMT && is_body && !fo_node_holds(loop->node, fo_node_function(node)))
    return "it can exit early";
  if (loop->is_stretch && (node->kind == FO_BREAK_STMT || node->kind == FO_CONTINUE_STMT))
    return is_body ? NULL : "it can exit early";
  return fo_loop_obstacle_in(node);
}

static void survey(FoCountedLoop *loop, FoNode *node, unsigned depth) {
  if (node == loop->count.parts.body && fo_loop_is_generic_lambda(node))
    return; /* Its instance is read as a helper. */
  const char *obstacle = obstacle_at(loop, node);
  if (obstacle || depth > MAX_NESTING)
    fo_loop_decline(loop, node, obstacle ? obstacle : "it nests too deeply");
  FoNode *written = fo_loop_written_by(node);
  if (written)
    g_hash_table_insert(loop->writes, written,
                        GUINT_TO_POINTER(fo_loop_count_writes(loop, written) + 1));
  FO_FOR_CHILDREN (child, node)
    if (!loop->obstacle.rule && child != loop->count.parts.init)
      survey(loop, child, depth + 1);
}

void fo_loop_survey(FoCountedLoop *loop, FoNode *statement) {
  if (fo_node_end(statement) - loop->node > MAX_NODES)
    fo_loop_decline(loop, statement, "it is too long");
  survey(loop, statement, 0);
}

/* 1 for `i++`, 2 for `i += 2` and -1 for `i = i - 1`; 0 if the node is no such step. */
static long long step_of(FoNode *update) {
  FoOperands sum = fo_loop_operands(update);
  double amount = 1;
  if (sum.op == FO_OP_ASSIGN) {
    FoNode *value = fo_node_strip(sum.right);
    if (value->kind != FO_BINARY_OPERATOR ||
        fo_node_strip(value + 1)->target != fo_node_strip(sum.left)->target)
      return 0;
    sum = fo_loop_operands(value);
  } else if (!(sum.op & FO_OPS_STEP) && update->kind != FO_COMPOUND_ASSIGNMENT) {
    return 0;
  }
  if (!(sum.op & (FO_OP_ADD | FO_OP_SUB)) ||
      (!(sum.op & FO_OPS_STEP) &&
       (!fo_type_is_integer(sum.right->type) ||
        !fo_loop_literal(fo_node_strip(sum.right), &amount) || amount < 1 || amount > MAX_STEP)))
    return 0;
  return (long long)(sum.op & FO_OP_ADD ? amount : -amount);
}

/* An iterator's operators take its address, but nothing else can if the loop declares it. */
static FoNode *counter_named(const FoCountedLoop *loop, FoNode *name) {
  const FoNode *init = loop->count.parts.init;
  if (!fo_loop_is_address(name->type) && !fo_loop_is_index(name->type->kind))
    return NULL;
  if (name->type->kind != FO_TYPE_RECORD)
    return fo_loop_private_variable(name);
  return init && init->kind == FO_DECL_STMT && name->target == init + 1 &&
                 !fo_type_is_reference(name->target->type) &&
                 (!fo_node_next(init + 1) ||
                  fo_type_same(fo_node_last_child(init)->type, name->type))
             ? name->target
             : NULL;
}

/* The loop may set the variable in `writes` places. */
static FoInduction *add_induction(FoCountedLoop *loop, FoNode *update, unsigned writes) {
  if (!step_of(update))
    return NULL;
  FoNode *name = fo_node_strip(fo_loop_operands(update).left);
  FoNode *declaration = counter_named(loop, name);
  if (!declaration)
    return fo_loop_decline(
        loop, name, "its counter is not a local int or wider integer whose address is never taken");
  if (fo_loop_count_writes(loop, declaration) > writes)
    return fo_loop_decline(loop, name, "its body changes the counter");
  FoInduction *induction = FO_NEW(loop->arena, FoInduction);
  *induction = (FoInduction){declaration, name, update, step_of(update), false, false};
  g_ptr_array_add(loop->inductions, induction);
  g_ptr_array_add(loop->relied_on, name);
  return induction;
}

static void read_step(FoCountedLoop *loop, FoNode *step) {
  step = fo_node_strip(step);
  if (fo_node_is_binary(step, FO_OP_COMMA))
    FO_FOR_CHILDREN (part, step)
      read_step(loop, part);
  else if (!add_induction(loop, step, 1))
    fo_loop_decline(loop, step, "it does not count up or down by a constant");
}

/* Whether no statement sees the variable once the update, which is in `statement`, is made. */
static bool is_last_use(const FoCountedLoop *loop, const FoNode *statement, const FoNode *update) {
  const FoNode *variable = fo_node_strip(update + 1)->target;
  for (const FoNode *node = statement; node < fo_node_end(loop->count.parts.body); node++)
    if (node->target == variable && !fo_node_holds(update, node))
      return false;
  return variable && !fo_node_holds(loop->count.parts.body, variable);
}

static bool follows_continue(const FoCountedLoop *loop, const FoNode *statement) {
  for (const FoNode *node = loop->count.parts.body; node < statement; node++)
    if (node->kind == FO_CONTINUE_STMT)
      return true;
  return false;
}

static bool is_in_address(const FoNode *step) {
  const FoNode *user = fo_node_is_implicit(step->parent) ? step->parent->parent : step->parent;
  return ((step->op & FO_OP_POST_STEP) && step->parent->op == FO_OP_DEREF) ||
         fo_loop_stepped_index(user) == step + 1;
}

/* `p++;`, `*p++` and `a[k++]` in the body count as if they stood in the third clause, unless they
 * are in a choice: `x < y ? *p++ : *q++` steps each pointer in some iterations only. */
static void read_steps_in_body(FoCountedLoop *loop, FoNode *statement) {
  if (follows_continue(loop, statement))
    return;
  if (statement->kind == FO_COMPOUND_STMT)
    FO_FOR_CHILDREN (child, statement)
      read_steps_in_body(loop, child);
  else if (statement->kind != FO_IF_STMT)
    FO_FOR_SUBTREE (node, statement) {
      bool is_step = fo_node_is_write(node) && !node->is_unevaluated &&
                     !fo_type_is_floating(node->type) &&
                     (node == fo_node_strip(statement) || is_in_address(node));
      if (is_step && is_last_use(loop, statement, node))
        add_induction(loop, node, 1);
      if (node->kind == FO_CONDITIONAL_OPERATOR)
        node = fo_node_skip(node);
    }
}

/* The i of `i + k`, where k is fixed; or NULL. The bound would not keep a narrow unsigned counter
 * from wrapping. */
static FoInduction *counter_in_sum(FoCountedLoop *loop, FoNode *sum) {
  FoTypeKind type = sum->type->kind;
  if (!fo_loop_is_index(type) || type == FO_TYPE_UINT)
    return NULL;
  FO_FOR_CHILDREN (term, sum) {
    FoInduction *counter = fo_loop_induction(loop, fo_node_strip(term)->target);
    FoNode *margin = term == sum + 1 ? fo_node_last_child(sum) : sum + 1;
    if (counter && counter->update && counter->name->type->kind == type &&
        fo_loop_is_invariant(loop, margin)) {
      g_ptr_array_add(loop->relied_on, sum);
      g_ptr_array_add(loop->relied_on, margin);
      return counter;
    }
  }
  return NULL;
}

/* The induction that one side of the condition names or steps, or NULL. */
static FoInduction *counter_in(FoCountedLoop *loop, FoCount *count, FoNode *side) {
  side = fo_node_strip(side);
  if (count == &loop->count && fo_node_is_binary(side, FO_OP_ADD)) {
    count->position = side;
    return counter_in_sum(loop, side);
  }
  /* A `do` loop that starts where a `for` loop would go on makes at least as many iterations. */
  if (count == &loop->count && loop->node->kind == FO_DO_STMT && step_of(side)) {
    FoInduction *counter = add_induction(loop, side, 1);
    count->position = counter ? counter->name : NULL;
    return counter;
  }
  count->steps_first =
      fo_node_is_unary(side, FO_OP_POST_STEP) && fo_loop_is_index(side->type->kind);
  FoInduction *counter =
      count->steps_first ? add_induction(loop, side, 1) : fo_loop_induction(loop, side->target);
  count->position = counter ? counter->name : NULL;
  return counter && counter->update ? counter : NULL;
}

static bool can_subtract(const FoNode *counter, const FoNode *bound) {
  const FoType *left = fo_node_strip(counter)->type;
  const FoType *right = fo_node_strip(bound)->type;
  if (fo_type_is_integer(left))
    return fo_loop_is_index(counter->type->kind);
  return fo_loop_is_address(right) && fo_type_same(fo_loop_element(left), fo_loop_element(right)) &&
         fo_type_size(fo_loop_element(left)) > 0;
}

static bool read_condition(FoCountedLoop *loop, FoCount *count) {
  FoNode *condition = fo_node_strip(count->parts.condition);
  FoOperands test = fo_loop_operands(condition);
  if (!(test.op & FO_OPS_COMPARISON)) {
    count->counter = counter_in(loop, count, condition);
    return count->counter && count->counter->step == -1 &&
           fo_loop_is_index(condition->type->kind) && count->position == count->counter->name;
  }
  bool is_first = (count->counter = counter_in(loop, count, test.left));
  if (!is_first && !(count->counter = counter_in(loop, count, test.right)))
    return false;
  count->bound = is_first ? test.right : test.left;
  g_ptr_array_add(loop->relied_on, count->bound);
  bool rises = is_first == (count->counter->step > 0);
  count->includes_bound = test.op == (rises ? FO_OP_LE : FO_OP_GE);
  return (count->includes_bound || test.op == (rises ? FO_OP_LT : FO_OP_GT) ||
          (test.op == FO_OP_NE && ABS(count->counter->step) == 1)) &&
         can_subtract(is_first ? test.left : test.right, count->bound) &&
         fo_loop_is_invariant(loop, count->bound);
}

static void read_clauses(FoCountedLoop *loop) {
  FoCount *count = &loop->count;
  if (!count->parts.condition) {
    fo_loop_decline(loop, loop->node, "it has no plain condition");
    return;
  }
  if (count->parts.step)
    read_step(loop, count->parts.step);
  read_steps_in_body(loop, count->parts.body);
  long long bound;
  if (!read_condition(loop, count))
    fo_loop_decline(loop, count->parts.condition,
                    "its condition does not compare the counter with a fixed bound");
  else if (count->counter->step > 0 && fo_node_integer(count->bound, &bound) && bound >= 0 &&
           bound < FO_MIN_ITERATIONS - count->includes_bound)
    fo_loop_decline(loop, count->bound, "it has too few iterations to gain");
}

/* The value that the first clause gives to the counter, if it does nothing else; or NULL. */
static FoNode *start_of(FoCountedLoop *loop, FoNode *init, FoInduction *counter) {
  if (fo_node_is_binary(init, FO_OP_ASSIGN) && init[1].target == counter->declaration) {
    bool is_local = fo_node_holds(loop->count.parts.body, counter->declaration);
    bool can_lift =
        !fo_node_initializer(counter->declaration) && fo_loop_can_lift(loop, counter->declaration);
    return fo_loop_count_writes(loop, counter->declaration) == 2U + is_local &&
                   (!is_local || can_lift)
               ? fo_node_last_child(init)
               : NULL;
  }
  if (fo_loop_count_writes(loop, counter->declaration) != 2 || init->kind != FO_DECL_STMT ||
      init + 1 != counter->declaration || fo_node_next(init + 1) ||
      !fo_loop_can_lift(loop, init + 1))
    return NULL;
  g_ptr_array_add(loop->relied_on, init + 1);
  return fo_node_initializer(init + 1);
}

void fo_loop_read_inner_header(FoCountedLoop *loop, FoNode *node) {
  FoCount *inner = &loop->inner;
  FoLoop parts = inner->parts = fo_node_loop(node);
  FoInduction *counter = parts.init && parts.condition && parts.step && !loop->count.steps_first
                             ? add_induction(loop, fo_node_strip(parts.step), 3)
                             : NULL;
  if (counter) {
    counter->is_inner = true;
    loop->inner_start = start_of(loop, parts.init, counter);
  }
  if (!counter || !loop->inner_start || ABS(counter->step) != 1 ||
      !fo_loop_is_index(counter->name->type->kind) || !read_condition(loop, inner) ||
      inner->counter != counter || !inner->bound || !fo_loop_is_invariant(loop, loop->inner_start))
    fo_loop_decline(loop, node, "it holds a loop that does not count between fixed bounds");
}

static void read_range(FoCountedLoop *loop) {
  FoNode *range = fo_node_child(loop->node, 1);
  FoSpan header = {fo_node_span(loop->node).begin, fo_node_span(range).begin};
  FO_FOR_TOKENS (token, range->tree->source, header)
    if (fo_token_is(token, ";"))
      fo_loop_decline(loop, range, "it has a statement before its range");
  if (loop->node[1].kind != FO_VAR_DECL || fo_node_next(range) != loop->count.parts.body ||
      (range->type->kind != FO_TYPE_CONSTANT_ARRAY && !fo_loop_is_container(range->type)) ||
      !fo_node_has_address(range) || !fo_loop_is_invariant(loop, range))
    fo_loop_decline(loop, range, "its range is not an array, a vector or a span that has a name");
  else if (fo_type_is_array(range->type) && fo_type_length(range->type) < FO_MIN_ITERATIONS)
    fo_loop_decline(loop, range, "it has too few iterations to gain");
  g_ptr_array_add(loop->ranges, range);
  read_steps_in_body(loop, loop->count.parts.body);
}

FoCountedLoop *fo_loop_new(const FoFacts *facts, const FoFunction *function, FoNode *node,
                           FoState state) {
  FoArena *arena = node->tree->arena;
  FoCountedLoop *loop = FO_NEW(arena, FoCountedLoop);
  *loop = (FoCountedLoop){facts,
                          function,
                          arena,
                          node,
                          node,
                          state,
                          .writes = fo_arena_table(arena, NULL, NULL),
                          .wrapping = fo_arena_array(arena, sizeof(FoTerm)),
                          .sizes = fo_arena_array(arena, sizeof(FoTerm)),
                          .assumptions = fo_arena_array(arena, sizeof(FoAssumption))};
  GPtrArray **lists[] = {&loop->inductions,       &loop->ranges,  &loop->values,
                         &loop->accesses,         &loop->objects, &loop->relied_on,
                         &loop->environment.modes};
  for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
    *lists[i] = fo_arena_list(arena);
  return loop;
}

FoCountedLoop *fo_loop_read_header(const FoFacts *facts, const FoFunction *function, FoNode *node,
                                   FoState state) {
  FoCountedLoop *loop = fo_loop_new(facts, function, node, state);
  if (fo_node_is_loop(node))
    loop->count.parts = fo_node_loop(node);
  else
    loop->count.parts.body = fo_loop_callable(node);
  fo_loop_survey(loop, node);
  if (loop->obstacle.rule)
    return loop;
  if (node->kind == FO_RANGE_FOR_STMT)
    read_range(loop);
  else if (fo_node_is_loop(node))
    read_clauses(loop);
  else
    fo_loop_read_ranges(loop);
  return loop;
}
