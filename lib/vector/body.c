/* Reads the body of a loop into typed statements and values. It knows the forms that are listed
 * here and declines all others. Once there is an obstacle, the functions that give a value give
 * NULL. */
#include "vector/loop.h"
#include <math.h>

typedef struct {
  FoCountedLoop *loop;
  FoNode *statement;       /* The one at hand. */
  GHashTable *temporaries; /* Declaration to FoTemporary. */
} Reader;

static FoValue *read_value(Reader *reader, FoNode *node);

static FoValue *make(Reader *reader, FoValue value) {
  if (reader->loop->obstacle.rule)
    return NULL;
  /* The functions are made on vectors even if their operands are uniform. */
  if (value.kind == FO_VALUE_NEGATE || value.kind == FO_VALUE_CONVERT ||
      value.kind == FO_VALUE_BINARY)
    value.is_uniform = value.operands[0]->is_uniform && !(value.op & FO_OPS_COMPARISON) &&
                       (!value.operands[1] || value.operands[1]->is_uniform);
  return memcpy(FO_NEW(reader->loop->arena, FoValue), &value, sizeof value);
}

static FoValue *number(Reader *reader, double value, FoTypeKind type) {
  return make(reader, (FoValue){FO_VALUE_NUMBER, type, true, .number = value});
}

static FoValue *convert(Reader *reader, FoValue *value, FoTypeKind type) {
  if (!value || value->type == type)
    return value;
  if (value->kind == FO_VALUE_NUMBER && fo_loop_is_real(type))
    return number(reader, value->number, type);
  return make(reader, (FoValue){FO_VALUE_CONVERT, type, .operands = {value}});
}

/* A literal that every type holds exactly, and that reads well when it is written out. */
static bool is_number(FoNode *node, double *value) {
  return !node->tree->source->tokens[fo_node_last_token(node)].is_word &&
         fo_loop_literal(node, value) && fabs(*value) < 1e15 &&
         *value * 1024 == trunc(*value * 1024) && *value == (float)*value;
}

static FoTemporary *temporary_for(Reader *reader, FoNode *declaration, FoNode *name) {
  FoCountedLoop *loop = reader->loop;
  FoTemporary *temporary = g_hash_table_lookup(reader->temporaries, declaration);
  if (temporary)
    return temporary;
  temporary = FO_NEW(loop->arena, FoTemporary);
  *temporary = (FoTemporary){fo_node_name(declaration), declaration->type->kind,
                             .home = fo_node_holds(loop->parts.body, declaration) ? NULL : name};
  g_hash_table_insert(reader->temporaries, declaration, temporary);
  g_ptr_array_add(loop->temporaries, temporary);
  g_ptr_array_add(loop->relied_on, temporary->home ? name : declaration);
  return temporary;
}

static FoValue *read_place(Reader *reader, FoNode *place) {
  FoValue value = {FO_VALUE_TEMPORARY, place->type->kind, .node = place};
  if (fo_loop_private_variable(place) && fo_loop_is_real(value.type)) {
    value.temporary = temporary_for(reader, place->target, place);
    value.temporary->is_read = true;
  } else {
    value.kind = FO_VALUE_LOAD;
    value.access = fo_loop_read_access(reader->loop, place, false);
    if (!value.access)
      fo_loop_decline(reader->loop, place, "it does not read consecutive elements");
  }
  return make(reader, value);
}

/* An integer that is about to be converted. Processors convert vectors of int alone. */
static FoValue *read_integer(Reader *reader, FoNode *node) {
  FoTypeKind type = node->type->kind;
  FoNode *place = fo_node_strip(node);
  FoAffine index;
  if (type == FO_TYPE_INT && fo_loop_read_affine(reader->loop, node, &index) &&
      ABS(index.stride) == 1)
    return make(reader,
                (FoValue){FO_VALUE_INDEX, type, .node = node, .number = (double)index.stride});
  if (!fo_loop_is_small(place->type->kind) || (type != place->type->kind && type != FO_TYPE_INT) ||
      !fo_node_has_address(place) || place->kind == FO_NAME_EXPR)
    return fo_loop_decline(reader->loop, node, "this integer has no exact vector conversion");
  return convert(reader, read_place(reader, place), FO_TYPE_INT);
}

static FoValue *read_binary(Reader *reader, FoNode *node) {
  FoValue value = {FO_VALUE_BINARY, node[1].type->kind, .op = node->op};
  value.operands[0] = read_value(reader, node + 1);
  value.operands[1] = read_value(reader, fo_node_last_child(node));
  if (fo_node_last_child(node)->type->kind != value.type)
    fo_loop_decline(reader->loop, node, "this expression has no vector form");
  return make(reader, value);
}

static FoValue *read_comparison(Reader *reader, FoNode *condition) {
  FoNode *node = fo_node_strip(condition);
  if (fo_operation_of(node) != FO_COMPARISON || node->op == FO_OP_THREE_WAY)
    return fo_loop_decline(reader->loop, node,
                           "this condition is not one comparison of floats or doubles");
  return read_binary(reader, node);
}

static FoValue *choose(Reader *reader, FoNode *node, FoValue *test, FoValue *yes, FoValue *no) {
  if (test && yes && no && (yes->type != test->type || no->type != test->type))
    fo_loop_decline(reader->loop, node,
                    "it chooses between values of another type than it compares");
  return make(reader, (FoValue){FO_VALUE_SELECT, test ? test->type : FO_TYPE_NONE, .node = node,
                                .operands = {test, yes, no}});
}

static FoValue *read_choice(Reader *reader, FoNode *node) {
  FoValue *test = read_comparison(reader, node + 1);
  FoValue *yes = read_value(reader, fo_node_child(node, 1));
  return choose(reader, node, test, yes, read_value(reader, fo_node_last_child(node)));
}

/* The overloads of C++ convert their arguments to the type of the result. */
static FoValue *read_call(Reader *reader, FoNode *call, FoValueKind kind) {
  FoValue value = {kind, call->type->kind, .node = call};
  for (int i = 0; i < fo_call_argument_count(call); i++)
    value.operands[i] = convert(reader, read_value(reader, fo_call_argument(call, i)), value.type);
  return make(reader, value);
}

/* The operand of a cast, or NULL. */
static FoNode *pass_cast(Reader *reader, FoNode *node) {
  FoNode *operand = fo_loop_cast_operand(node);
  if (operand && !fo_node_is_implicit(node) && node->kind != FO_PAREN_EXPR)
    g_ptr_array_add(reader->loop->relied_on, node);
  return operand;
}

static FoValue *read_real(Reader *reader, FoNode *node) {
  FoTypeKind type = node->type->kind;
  FoValueKind kind;
  if (pass_cast(reader, node) || fo_node_is_unary(node, FO_OP_PLUS))
    return convert(reader, read_value(reader, fo_node_last_child(node)), type);
  if (fo_node_is_unary(node, FO_OP_MINUS))
    return make(reader,
                (FoValue){FO_VALUE_NEGATE, type, .operands = {read_value(reader, node + 1)}});
  if (fo_operation_of(node) == FO_ARITHMETIC)
    return read_binary(reader, node);
  if (node->kind == FO_CONDITIONAL_OPERATOR)
    return read_choice(reader, node);
  if (node->kind == FO_CALL_EXPR && fo_loop_callee(node, &kind))
    return read_call(reader, node, kind);
  if (node->category == FO_GLVALUE)
    return read_place(reader, node);
  return fo_loop_decline(reader->loop, node, "this expression has no vector form");
}

static FoValue *read_value(Reader *reader, FoNode *node) {
  FoCountedLoop *loop = reader->loop;
  FoTypeKind type = node->type->kind;
  double value;
  if (loop->obstacle.rule)
    return NULL;
  if (!fo_loop_is_real(type) && !fo_type_is_integer(node->type))
    return fo_loop_decline(loop, node, "it computes in a type other than float and double");
  if (is_number(node, &value))
    return number(reader, value, type);
  if (node->kind == FO_PAREN_EXPR || (fo_node_is_implicit(node) && node[1].type->kind == type))
    return read_value(reader, node + 1);
  if (!fo_loop_is_invariant(loop, node))
    return fo_loop_is_real(type) ? read_real(reader, node) : read_integer(reader, node);
  g_ptr_array_add(loop->relied_on, node);
  return make(reader, (FoValue){FO_VALUE_INVARIANT, type, true, .node = node});
}

static void add_statement(Reader *reader, FoStatement statement) {
  statement.node = reader->statement;
  if (!reader->loop->obstacle.rule)
    g_ptr_array_add(reader->loop->statements,
                    memcpy(FO_NEW(reader->loop->arena, FoStatement), &statement, sizeof statement));
}

/* `samples[i] = (short)x`. Under Annex F a value out of range raises a flag (C17 F.4). */
static FoValue *read_truncation(Reader *reader, FoNode *assignment, FoTypeKind type) {
  FoNode *node = fo_node_last_child(assignment);
  while (node->type->kind == type && pass_cast(reader, node))
    node = fo_node_last_child(node);
  if (!fo_node_is_binary(assignment, FO_OP_ASSIGN) || !fo_loop_is_small(type) ||
      !fo_loop_is_real(node->type->kind))
    return fo_loop_decline(reader->loop, assignment,
                           "it sets something that is not a float or a double");
  return convert(reader, convert(reader, read_value(reader, node), FO_TYPE_INT), type);
}

/* C17 6.5.16.2: the operation is made in the wider of the two types. */
static FoValue *read_update(Reader *reader, FoNode *node, FoNode *place) {
  FoTypeKind type = place->type->kind;
  FoValue *old = read_value(reader, place);
  FoValue *change = fo_node_is_increment(node) ? number(reader, 1, type)
                                               : read_value(reader, fo_node_last_child(node));
  FoTypeKind common = change && change->type == FO_TYPE_DOUBLE ? FO_TYPE_DOUBLE : type;
  return make(reader, (FoValue){FO_VALUE_BINARY, common, .op = node->op & FO_OPS_ARITHMETIC,
                                .operands = {convert(reader, old, common),
                                             convert(reader, change, common)}});
}

static void check_contraction(FoCountedLoop *loop, FoNode *node) {
  const FoCode *code = loop->function->code;
  if (fo_regions_state(code, node).contracts != fo_regions_state(code, loop->node).contracts)
    fo_loop_decline(loop, node, "its parts are contracted in different ways");
}

static FoValue *read_assigned(Reader *reader, FoNode *node, FoNode **place);

/* `if (c) x = a; else x = b;` is `x = c ? a : b`. Only a variable may go without the `else`, as an
 * element would be stored where the scalar loop does not store it. */
static FoValue *read_arms(Reader *reader, FoNode *node, FoNode **place) {
  FoBranches arms = fo_node_branches(node);
  if (arms.condition != node + 1)
    return fo_loop_decline(reader->loop, node, "its branch does not start with its condition");
  FoValue *test = read_comparison(reader, arms.condition);
  FoValue *yes = read_assigned(reader, arms.yes, place);
  if (!yes || (!arms.no && !fo_loop_private_variable(*place)))
    return fo_loop_decline(reader->loop, node, "it stores an element in some iterations only");
  return choose(reader, node, test, yes,
                arms.no ? read_assigned(reader, arms.no, place) : read_value(reader, *place));
}

/* The value that the statement gives to `*place`, which it sets if that is NULL. */
static FoValue *read_assigned(Reader *reader, FoNode *node, FoNode **place) {
  while (node->kind == FO_COMPOUND_STMT && node->size > 1 && !fo_node_next(node + 1))
    node++;
  node = fo_node_strip(node);
  check_contraction(reader->loop, node);
  if (node->kind == FO_IF_STMT)
    return read_arms(reader, node, place);
  if (!fo_node_is_write(node) || (*place && !fo_loop_is_same(*place, fo_node_strip(node + 1))))
    return fo_loop_decline(reader->loop, node,
                           "the arms of its branch are not one assignment each, to the same place");
  *place = fo_node_strip(node + 1);
  FoTypeKind type = (*place)->type->kind;
  if (!fo_loop_is_real(type))
    return read_truncation(reader, node, type);
  return convert(reader,
                 fo_node_is_binary(node, FO_OP_ASSIGN)
                     ? read_value(reader, fo_node_last_child(node))
                     : read_update(reader, node, *place),
                 type);
}

static void read_assignment(Reader *reader, FoNode *node) {
  FoNode *place = NULL;
  FoStatement statement = {.value = read_assigned(reader, node, &place)};
  if (!statement.value || !place)
    return;
  if (fo_loop_is_real(place->type->kind) && fo_loop_private_variable(place))
    statement.temporary = temporary_for(reader, place->target, place);
  else if (!(statement.access = fo_loop_read_access(reader->loop, place, true)))
    fo_loop_decline(reader->loop, place, "it does not store to consecutive elements");
  add_statement(reader, statement);
}

/* An index is declared ahead of the vector loop, where it must not hide another name. */
static bool can_lift(const FoCountedLoop *loop, FoNode *declaration) {
  FO_FOR_SUBTREE (node, loop->node)
    if (node->decl && node->decl != declaration->decl &&
        g_str_equal(fo_decl_name(node->decl), fo_node_name(declaration)) &&
        (node->kind != FO_MEMBER_EXPR || node->size == 1))
      return false;
  return !loop->steps_first &&
         GPOINTER_TO_UINT(g_hash_table_lookup(loop->writes, declaration)) == 1;
}

static void read_index(FoCountedLoop *loop, FoNode *declaration, FoNode *value) {
  FoAffine affine;
  if (!fo_loop_read_affine(loop, value, &affine) || ABS(affine.stride) > 1 ||
      !can_lift(loop, declaration)) {
    fo_loop_decline(loop, declaration, "this integer does not simply follow the counter");
    return;
  }
  FoInduction *index = FO_NEW(loop->arena, FoInduction);
  *index = (FoInduction){declaration, NULL, affine.stride};
  g_ptr_array_add(loop->inductions, index);
  g_ptr_array_add(loop->relied_on, declaration);
}

static void read_declaration(Reader *reader, FoNode *node) {
  FoCountedLoop *loop = reader->loop;
  FoTypeKind type = node->type->kind;
  bool is_plain = node->kind == FO_VAR_DECL && !fo_decl_is(node->decl, FO_HAS_ATTRIBUTES) &&
                  fo_variable_is_private(node);
  FoNode *value = is_plain ? fo_node_initializer(node) : NULL;
  if (value && value->is_constant) {
    fo_loop_decline(loop, node, "it declares a constexpr variable; move that before the loop");
  } else if (value && fo_loop_is_index(type)) {
    read_index(loop, node, value);
  } else if (!is_plain || !fo_loop_is_real(type)) {
    fo_loop_decline(loop, node, "it declares something other than a float, a double or an index");
  } else if (value) {
    FoValue *first = convert(reader, read_value(reader, value), type);
    add_statement(reader,
                  (FoStatement){.value = first, .temporary = temporary_for(reader, node, NULL)});
  }
}

static bool holds_region(const FoCountedLoop *loop, FoNode *statement) {
  FO_FOR_SUBTREE (node, statement)
    if (fo_regions_at(loop->function, node))
      return true;
  return false;
}

/* A region is taken to stand on a path that is rare, so that one is left to the scalar loop. */
static bool is_rare_branch(const FoCountedLoop *loop, FoNode *node) {
  return node->kind == FO_IF_STMT && fo_loop_is_branch(loop, fo_node_last_child(node)) &&
         holds_region(loop, fo_node_last_child(node));
}

static void read_rare_branch(Reader *reader, FoNode *node) {
  add_statement(reader, (FoStatement){.value = read_comparison(reader, node + 1)});
  reader->loop->has_branch = true;
}

static bool is_induction_update(const FoCountedLoop *loop, const FoNode *node) {
  return fo_node_is_write(node) && fo_loop_induction(loop, fo_node_strip(node + 1)->target);
}

static void read_statement(Reader *reader, FoNode *node) {
  FoCountedLoop *loop = reader->loop;
  FoNode *expression = fo_node_strip(node);
  reader->statement = node;
  check_contraction(loop, node);
  if (loop->obstacle.rule || node->kind == FO_NULL_STMT || is_induction_update(loop, expression))
    return;
  if (node->kind == FO_COMPOUND_STMT || fo_node_is_binary(expression, FO_OP_COMMA))
    FO_FOR_CHILDREN (child, expression)
      read_statement(reader, child);
  else if (node->kind == FO_DECL_STMT)
    FO_FOR_CHILDREN (child, node)
      read_declaration(reader, child);
  else if (is_rare_branch(loop, node))
    read_rare_branch(reader, node);
  else if (node->kind == FO_IF_STMT || fo_node_is_write(expression))
    read_assignment(reader, expression);
  else
    fo_loop_decline(loop, node, "it has a statement that is not an assignment");
}

void fo_loop_read_body(FoCountedLoop *loop) {
  g_autoptr(GHashTable) temporaries = g_hash_table_new(NULL, NULL);
  read_statement(&(Reader){loop, NULL, temporaries}, loop->parts.body);
}
