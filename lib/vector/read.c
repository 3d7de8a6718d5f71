/* Reads a counted loop, statement by statement, and finds the first thing that keeps it scalar. */
#include "facts/operations.h"
#include "vector/loop.h"

enum {
  MAX_NODES = 4000,
  MAX_NESTING = 100, /* Of the syntax tree. Each level may become a macro call. */
};

void *fo_loop_refuse(FoLoopReader *reader, FoNode *cause, const char *why) {
  if (!reader->loop->obstacle.rule)
    reader->loop->obstacle = fo_reason("loop-not-widened", cause, "%s", why);
  return NULL;
}

FoLaneVariable *fo_loop_add_variable(FoLoopReader *reader, const char *wish, FoTypeKind type) {
  FoLaneVariable *variable = FO_NEW(reader->arena, FoLaneVariable);
  *variable = (FoLaneVariable){.wish = wish, .type = type, .is_vector = true};
  g_ptr_array_add(reader->loop->variables, variable);
  return variable;
}

void fo_loop_add_step(FoLoopReader *reader, FoLaneStep step) {
  if (!step.value)
    return;
  FoLaneStep *copy = FO_NEW(reader->arena, FoLaneStep);
  *copy = step;
  copy->statement = reader->statement;
  g_ptr_array_add(reader->loop->steps, copy);
}

static bool is_jump(const FoNode *node) {
  return node->kind == FO_BREAK_STMT || node->kind == FO_RETURN_STMT ||
         node->kind == FO_GOTO_STMT || node->kind == FO_INDIRECT_GOTO_STMT ||
         node->kind == FO_THROW_EXPR;
}

static const char *obstacle_in(FoLoopReader *reader, const FoNode *node, bool is_branch) {
  bool has_type = fo_kind_is_expression(node->kind) || node->kind == FO_VAR_DECL;
  const FoType *type = node->type;
  if (fo_node_is_loop(node) && node != reader->loop->node)
    return "it holds another loop";
  if (is_jump(node))
    return "it can exit early";
  if (node->kind == FO_LABEL_STMT || node->kind == FO_CASE_STMT || node->kind == FO_DEFAULT_STMT)
    return "it holds a label";
  if (has_type && (fo_type_is_volatile(type) || type->kind == FO_TYPE_ATOMIC))
    return "it touches volatile or atomic data";
  if (has_type && type->kind == FO_TYPE_UNKNOWN)
    return "its types depend on a template parameter";
  if (node->kind == FO_ASM_STMT)
    return "it holds an asm statement";
  if (node->kind != FO_CALL_EXPR || node->is_unevaluated || fo_loop_container(node))
    return NULL;
  const FoSummary *callee = fo_summaries_of_call(reader->host->summaries, node);
  FoLibraryRole role = callee ? callee->role : FO_UNKNOWN_FUNCTION;
  if (role >= FO_GETS_MODE && role <= FO_DISABLES_TRAPS)
    return is_branch && role <= FO_SETS_MODE ? NULL : "it calls into the environment";
  if ((role >= FO_EXACT_MATH && role <= FO_OTHER_MATH) ||
      (callee && callee->is_system && g_str_equal(callee->name, "abs")))
    return NULL;
  return callee ? fo_arena_printf(reader->arena, "it calls '%s'", callee->name)
                : "it calls a function";
}

/* In ordinary code flags do not count, so lanes may run ahead of a branch that is then taken. */
static bool is_branch(const FoLoopReader *reader, const FoNode *node) {
  const FoNode *parent = node->parent;
  return parent->kind == FO_IF_STMT && node == fo_node_end(parent + 1) && !fo_node_next(node) &&
         !fo_state_is_strict(fo_regions_state(reader->host->function->code, parent));
}

static void survey(FoLoopReader *reader, FoNode *node, unsigned depth, bool in_branch) {
  in_branch = in_branch || (depth > 0 && is_branch(reader, node));
  const char *obstacle = obstacle_in(reader, node, in_branch);
  if (obstacle || depth > MAX_NESTING)
    fo_loop_refuse(reader, node, obstacle ? obstacle : "it nests too deeply");
  FoNode *place = fo_node_is_write(node) ? fo_node_strip(node + 1) : NULL;
  FoNode *changed = place ? place->target : node->kind == FO_VAR_DECL ? node : NULL;
  if (place && in_branch && !fo_type_is_floating(place->type) &&
      !fo_loop_private_variable(reader, place))
    fo_loop_refuse(reader, node, "its branch may change which elements it uses");
  if (changed && fo_node_holds(reader->loop->parts.body, node))
    g_hash_table_insert(reader->changed, changed, NULL);
  FO_FOR_CHILDREN (child, node)
    if (!reader->loop->obstacle.rule && child != reader->loop->parts.init)
      survey(reader, child, depth + 1, in_branch);
}

static bool is_one(const FoNode *node) {
  double value;
  return fo_operation_literal(node, &value) && value == 1 &&
         fo_type_is_integer(fo_node_strip(node)->type);
}

/* The name that the step adds one to, or NULL. */
static FoNode *stepped(FoNode *step) {
  step = fo_node_strip(step);
  if (fo_node_is_unary(step, FO_OP_ADD))
    return fo_node_strip(step + 1);
  if (!fo_node_is_write(step) || step->kind == FO_UNARY_OPERATOR)
    return NULL;
  FoNode *name = fo_node_strip(step + 1);
  FoNode *value = fo_node_strip(fo_node_last_child(step));
  if (step->op == FO_OP_ADD)
    return is_one(value) ? name : NULL;
  bool adds_one = step->op == FO_OP_ASSIGN && fo_node_is_binary(value, FO_OP_ADD) &&
                  fo_node_strip(value + 1)->target == name->target &&
                  is_one(fo_node_last_child(value));
  return adds_one ? name : NULL;
}

/* A narrower one may wrap around within the loop. */
static bool is_index_type(FoTypeKind type) {
  return (type >= FO_TYPE_INT && type <= FO_TYPE_LONGLONG) ||
         (type >= FO_TYPE_UINT && type <= FO_TYPE_ULONGLONG);
}

static bool read_condition(FoLoopReader *reader, FoNode *condition) {
  FoVectorLoop *loop = reader->loop;
  if (condition->kind != FO_BINARY_OPERATOR)
    return false;
  FoNode *left = condition + 1;
  FoNode *right = fo_node_last_child(condition);
  bool is_first = fo_node_strip(left)->target == reader->counter;
  loop->counter = is_first ? left : right;
  loop->bound = is_first ? right : left;
  loop->includes_bound = condition->op == (is_first ? FO_OP_LE : FO_OP_GE);
  bool ends_below = condition->op == (is_first ? FO_OP_LT : FO_OP_GT) || condition->op == FO_OP_NE;
  return (ends_below || loop->includes_bound) && is_index_type(left->type->kind) &&
         fo_node_strip(loop->counter)->target == reader->counter;
}

static void read_header(FoLoopReader *reader) {
  FoVectorLoop *loop = reader->loop;
  FoNode *name = loop->parts.step && loop->parts.condition ? stepped(loop->parts.step) : NULL;
  long long bound;
  reader->counter = name ? fo_loop_private_variable(reader, name) : NULL;
  if (!name)
    fo_loop_refuse(reader, loop->node, "it is not a 'for' loop that counts up by one");
  else if (!reader->counter || !is_index_type(reader->counter->type->kind))
    fo_loop_refuse(reader, name,
                   "its counter is not a local int or wider integer whose address is never taken");
  else if (g_hash_table_contains(reader->changed, reader->counter))
    fo_loop_refuse(reader, name, "its body changes the counter");
  else if (!read_condition(reader, fo_node_strip(loop->parts.condition)) ||
           !fo_loop_is_invariant(reader, loop->bound))
    fo_loop_refuse(reader, loop->parts.condition,
                   "its condition does not compare the counter with a fixed bound");
  else if (fo_node_integer(loop->bound, &bound) && bound >= 0 &&
           bound < FO_MIN_TURNS - loop->includes_bound)
    fo_loop_refuse(reader, loop->bound, "it has too few turns to gain");
}

static void set_variable(FoLoopReader *reader, FoNode *declaration, FoNode *name, FoLanes *value) {
  FoLaneVariable *variable = g_hash_table_lookup(reader->changed, declaration);
  value = fo_lanes_spread(reader, value);
  if (!variable) {
    variable = fo_loop_add_variable(reader, fo_node_name(declaration), declaration->type->kind);
    variable->home = fo_node_holds(reader->loop->parts.body, declaration) ? NULL : name;
    g_hash_table_insert(reader->changed, declaration, variable);
  }
  fo_loop_add_step(reader, (FoLaneStep){FO_LANES_SET, .variable = variable, .value = value});
}

static void add_store(FoLoopReader *reader, FoNode *place, FoLanes *value) {
  if (fo_loop_add_stream(reader, place, true))
    fo_loop_add_step(reader, (FoLaneStep){FO_LANES_STORE, .place = place,
                                          .value = fo_lanes_spread(reader, value)});
  else
    fo_loop_refuse(reader, place, "it does not store to consecutive elements");
}

/* `samples[i] = (short)x`. Under Annex F a value out of range raises a flag (C17 F.4). */
static void read_truncation(FoLoopReader *reader, FoNode *node, FoNode *place) {
  FoTypeKind type = place->type->kind;
  FoNode *value = fo_node_last_child(node);
  while (value->type->kind == type && !fo_operation_of(value) &&
         (value->kind == FO_PAREN_EXPR || value->kind == FO_C_CAST_EXPR ||
          value->kind == FO_STATIC_CAST_EXPR || value->kind == FO_FUNCTIONAL_CAST_EXPR))
    value = fo_node_last_child(value);
  if (!fo_node_is_binary(node, FO_OP_ASSIGN) || !fo_lanes_is_small(type) ||
      value->type->kind != type || fo_operation_of(value) != FO_CONVERSION) {
    fo_loop_refuse(reader, node, "it sets something that is not a float or a double");
    return;
  }
  FoLanes *lanes = fo_lanes_spread(reader, fo_lanes_of(reader, fo_node_last_child(value)));
  add_store(reader, place,
            fo_lanes_convert(reader, fo_lanes_convert(reader, lanes, FO_TYPE_INT), type));
}

static void read_assignment(FoLoopReader *reader, FoNode *node) {
  FoNode *place = fo_node_strip(node + 1);
  FoTypeKind type = place->type->kind;
  if (!fo_lanes_is_real(type)) {
    read_truncation(reader, node, place);
    return;
  }
  FoLanes *old = fo_node_is_binary(node, FO_OP_ASSIGN) ? NULL : fo_lanes_of(reader, place);
  FoLanes *value = fo_node_is_increment(node) ? fo_lanes_number(reader, 1, type)
                                              : fo_lanes_of(reader, fo_node_last_child(node));
  if (old && value) {
    /* C17 6.5.16.2: the operation is made in the wider of the two types. */
    FoTypeKind common = value->type == FO_TYPE_DOUBLE ? FO_TYPE_DOUBLE : type;
    value = fo_lanes_binary(reader, fo_lanes_sign(node), fo_lanes_convert(reader, old, common),
                            fo_lanes_convert(reader, value, common));
  }
  value = fo_lanes_convert(reader, value, type);
  FoNode *variable = fo_loop_private_variable(reader, place);
  if (variable)
    set_variable(reader, variable, place, value);
  else
    add_store(reader, place, value);
}

/* An index is declared ahead of the vector loop, where it must not hide another name. */
static bool can_lift(const FoLoopReader *reader, FoNode *declaration) {
  const char *name = fo_node_name(declaration);
  FO_FOR_SUBTREE (node, reader->loop->node) {
    bool is_other = node->kind == FO_NAME_EXPR  ? node->target != declaration
                    : node->kind == FO_VAR_DECL ? node != declaration
                                                : node->kind == FO_MEMBER_EXPR && node->size == 1;
    if ((is_other && g_str_equal(fo_node_name(node), name)) ||
        (fo_node_is_write(node) && fo_node_strip(node + 1)->target == declaration))
      return false;
  }
  return true;
}

static void read_index(FoLoopReader *reader, FoNode *declaration, FoNode *value) {
  FoIndex *index = FO_NEW(reader->arena, FoIndex);
  *index = (FoIndex){declaration, !fo_loop_is_invariant(reader, value)};
  if (!can_lift(reader, declaration) || (index->advances && !fo_loop_advances(reader, value)))
    fo_loop_refuse(reader, declaration, "this integer does not simply follow the counter");
  g_ptr_array_add(reader->loop->indices, index);
  g_hash_table_insert(reader->indices, declaration, index);
}

static void read_declaration(FoLoopReader *reader, FoNode *node) {
  bool is_plain = node->kind == FO_VAR_DECL && !fo_decl_is(node->decl, FO_HAS_ATTRIBUTES) &&
                  !fo_decl_is(node->decl, FO_HAS_STATIC_STORAGE);
  FoNode *value = is_plain ? fo_node_initializer(node) : NULL;
  if (value && is_index_type(node->type->kind))
    read_index(reader, node, value);
  else if (!is_plain || !fo_lanes_is_real(node->type->kind))
    fo_loop_refuse(reader, node, "it declares something other than a float, a double or an index");
  else if (value && value->is_constant)
    fo_loop_refuse(reader, node, "it declares a constexpr variable; move that before the loop");
  else if (value)
    set_variable(reader, node, NULL,
                 fo_lanes_convert(reader, fo_lanes_of(reader, value), node->type->kind));
}

/* Nothing may have been done that the scalar loop could not do over. */
static bool can_start_over(const FoLoopReader *reader) {
  FO_FOR_EACH (FoLaneStep, step, reader->loop->steps)
    if (step->kind == FO_LANES_STORE ||
        fo_state_is_strict(fo_regions_state(reader->host->function->code, step->statement)))
      return false;
  return true;
}

static bool holds_region(const FoLoopReader *reader, FoNode *statement) {
  FO_FOR_SUBTREE (node, statement)
    if (fo_regions_at(reader->host->function, node))
      return true;
  return false;
}

static void read_branch(FoLoopReader *reader, FoNode *node) {
  FoNode *branch = fo_node_last_child(node);
  if (!is_branch(reader, branch) || !can_start_over(reader) || !holds_region(reader, branch)) {
    fo_loop_refuse(reader, node, "it has a branch, and an idle lane could raise a flag");
    return;
  }
  fo_loop_add_step(reader,
                   (FoLaneStep){FO_LANES_LEAVE, .value = fo_lanes_compare(reader, node + 1)});
  g_ptr_array_add(reader->loop->branches, branch);
}

static void read_statement(FoLoopReader *reader, FoNode *node) {
  const FoCode *code = reader->host->function->code;
  FoNode *expression = fo_node_strip(node);
  reader->statement = node;
  if (fo_regions_state(code, node).contracts !=
      fo_regions_state(code, reader->loop->node).contracts)
    fo_loop_refuse(reader, node, "its parts are contracted in different ways");
  if (reader->loop->obstacle.rule || node->kind == FO_NULL_STMT)
    return;
  if (node->kind == FO_COMPOUND_STMT || fo_node_is_binary(expression, FO_OP_COMMA)) {
    FO_FOR_CHILDREN (child, expression)
      read_statement(reader, child);
  } else if (node->kind == FO_DECL_STMT) {
    FO_FOR_CHILDREN (child, node)
      read_declaration(reader, child);
  } else if (node->kind == FO_IF_STMT) {
    read_branch(reader, node);
  } else if (fo_node_is_write(expression)) {
    read_assignment(reader, expression);
  } else {
    fo_loop_refuse(reader, node, "it has a statement that is not an assignment");
  }
}

static void check_gain(FoLoopReader *reader) {
  FoVectorLoop *loop = reader->loop;
  bool stores = false;
  FO_FOR_EACH (FoStream, stream, loop->streams)
    stores |= stream->is_store;
  if (reader->operations == 0)
    fo_loop_refuse(reader, loop->node, "it makes no floating-point operation");
  if (!stores)
    fo_loop_refuse(reader, loop->node, "it stores no elements");
}

FoVectorLoop *fo_loop_analyse(FoLoopHost *host, FoNode *node) {
  FoArena *arena = node->tree->arena;
  FoVectorLoop *loop = FO_NEW(arena, FoVectorLoop);
  g_autoptr(GHashTable) changed = g_hash_table_new(NULL, NULL);
  g_autoptr(GHashTable) indices = g_hash_table_new(NULL, NULL);
  g_autoptr(GPtrArray) objects = g_ptr_array_new();
  FoLoopReader reader = {
      host, loop, arena, .changed = changed, .indices = indices, .objects = objects};
  *loop = (FoVectorLoop){.node = node, .parts = fo_node_loop(node)};
  GPtrArray **lists[] = {&loop->indices, &loop->variables, &loop->steps,
                         &loop->streams, &loop->overlaps,  &loop->branches};
  for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
    *lists[i] = fo_arena_list(arena);
  if (node->size > MAX_NODES)
    fo_loop_refuse(&reader, node, "it is too long");
  survey(&reader, node, 0, false);
  if (!loop->obstacle.rule)
    read_header(&reader);
  read_statement(&reader, loop->parts.body);
  check_gain(&reader);
  if (!loop->obstacle.rule)
    fo_loop_find_overlaps(&reader);
  return loop;
}
