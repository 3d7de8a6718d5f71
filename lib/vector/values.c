/* Turns a scalar expression into one over lanes. What is the same in every turn is computed once,
 * ahead of the vector loop, which is entered only if the scalar loop would compute it too. */
#include "facts/operations.h"
#include "syntax/macro.h"
#include "vector/loop.h"
#include <math.h>

static FoLanes *make(FoLoopReader *reader, FoLanes value) {
  FoLanes *copy = FO_NEW(reader->arena, FoLanes);
  *copy = value;
  return reader->loop->obstacle.rule ? NULL : copy;
}

static FoLanes *use(FoLoopReader *reader, FoLaneVariable *variable) {
  variable->is_read = true;
  return make(reader, (FoLanes){FO_LANES_VARIABLE, variable->type, !variable->is_vector,
                                .variable = variable});
}

FoLanes *fo_lanes_number(FoLoopReader *reader, double number, FoTypeKind type) {
  return make(reader, (FoLanes){FO_LANES_NUMBER, type, true, .number = number});
}

static const char *wish_for(const FoLanes *value) {
  while (value->kind == FO_LANES_SPLAT || value->kind == FO_LANES_CONVERT)
    value = value->operands[0];
  const FoNode *node = value->kind == FO_LANES_SCALAR ? fo_node_strip(value->node) : NULL;
  if (node && (node->kind == FO_NAME_EXPR || node->kind == FO_MEMBER_EXPR))
    return fo_node_name(node);
  return value->kind == FO_LANES_RAMP ? "ramp" : "fixed";
}

static bool is_same_name(const FoLanes *left, const FoLanes *right) {
  if (left->kind != right->kind || left->type != right->type)
    return false;
  if (left->kind == FO_LANES_SPLAT || left->kind == FO_LANES_CONVERT)
    return is_same_name(left->operands[0], right->operands[0]);
  const FoNode *variable = left->kind == FO_LANES_SCALAR ? fo_node_strip(left->node)->target : NULL;
  return left->kind == FO_LANES_RAMP ||
         (variable && variable == fo_node_strip(right->node)->target);
}

static FoLanes *hoist(FoLoopReader *reader, FoLanes *value) {
  if (!value)
    return NULL;
  FO_FOR_EACH (FoLaneVariable, variable, reader->loop->variables)
    if (variable->value && is_same_name(variable->value, value))
      return use(reader, variable);
  FoLaneVariable *variable = fo_loop_add_variable(reader, wish_for(value), value->type);
  variable->value = value;
  variable->is_vector = !value->is_uniform;
  return use(reader, variable);
}

/* Gives the vector a name within the turn. */
static FoLanes *keep(FoLoopReader *reader, FoLanes *value, const char *wish) {
  if (!value)
    return NULL;
  FoLaneVariable *variable = fo_loop_add_variable(reader, wish, value->type);
  fo_loop_add_step(reader, (FoLaneStep){FO_LANES_SET, .variable = variable, .value = value});
  return use(reader, variable);
}

FoLanes *fo_lanes_spread(FoLoopReader *reader, FoLanes *value) {
  if (!value || !value->is_uniform)
    return value;
  return hoist(reader, make(reader, (FoLanes){FO_LANES_SPLAT, value->type, .operands = {value}}));
}

static FoLanes *apply(FoLoopReader *reader, FoLanesKind kind, FoTypeKind type, FoLanes *operand) {
  if (!operand)
    return NULL;
  return make(reader, (FoLanes){kind, type, operand->is_uniform, .operands = {operand}});
}

FoLanes *fo_lanes_convert(FoLoopReader *reader, FoLanes *value, FoTypeKind type) {
  if (!value || value->type == type)
    return value;
  if (value->kind == FO_LANES_NUMBER && value->number == (float)value->number)
    return fo_lanes_number(reader, value->number, type);
  reader->operations++;
  return apply(reader, FO_LANES_CONVERT, type, value);
}

/* The product, perhaps negated, that Clang would fuse with a sum; or NULL. */
static FoLanes *product_in(FoLanes *value) {
  while (value->kind == FO_LANES_NEGATE)
    value = value->operands[0];
  return value->kind == FO_LANES_BINARY && *value->sign == '*' ? value : NULL;
}

/* A scalar operand of a vector operation. A compiler may know it only if that is harmless. */
static FoLanes *as_operand(FoLoopReader *reader, FoLanes *value) {
  bool is_harmless =
      value->kind == FO_LANES_NUMBER && value->number != 0 && fabs(value->number) != 1;
  return value->is_uniform && !is_harmless ? hoist(reader, value) : value;
}

/* An operand of a vector sum. It is fused if and only if the scalar one is. */
static FoLanes *as_term(FoLoopReader *reader, FoLanes *value) {
  FoLanes *product = product_in(value);
  if (product && product->number != 0)
    return keep(reader, value, "quotient");
  if (!product || !value->is_uniform)
    return as_operand(reader, value);
  product->operands[0] = fo_lanes_spread(reader, product->operands[0]);
  product->operands[1] = as_operand(reader, product->operands[1]);
  for (FoLanes *part = value; part != product; part = part->operands[0])
    part->is_uniform = false;
  product->is_uniform = false;
  return value;
}

bool fo_lanes_has_reciprocal(double divisor) {
  int exponent;
  return fabs(frexp(divisor, &exponent)) == 0.5 && abs(exponent) < 64 && fabs(divisor) != 1;
}

FoLanes *fo_lanes_binary(FoLoopReader *reader, const char *sign, FoLanes *left, FoLanes *right) {
  if (!left || !right)
    return NULL;
  FoLanes value = {FO_LANES_BINARY, left->type, left->is_uniform && right->is_uniform,
                   .sign = sign};
  if (*sign == '/' && !left->is_uniform && right->kind == FO_LANES_NUMBER &&
      fo_lanes_has_reciprocal(right->number)) {
    value.sign = "*";
    value.number = right->number;
    right = fo_lanes_number(reader, 1 / right->number, right->type);
  }
  FoLanes *(*prepare)(FoLoopReader *, FoLanes *) = strchr("+-", *sign) ? as_term : as_operand;
  value.operands[0] = value.is_uniform ? left : prepare(reader, left);
  value.operands[1] = value.is_uniform || !right ? right : prepare(reader, right);
  reader->operations++;
  return make(reader, value);
}

const char *fo_lanes_sign(const FoNode *operation) {
  static const struct {
    FoOperator op;
    const char *sign;
  } SIGNS[] = {{FO_OP_MUL, "*"}, {FO_OP_DIV, "/"}, {FO_OP_ADD, "+"}, {FO_OP_SUB, "-"},
               {FO_OP_LT, "<"},  {FO_OP_GT, ">"},  {FO_OP_LE, "<="}, {FO_OP_GE, ">="},
               {FO_OP_EQ, "=="}, {FO_OP_NE, "!="}};
  for (size_t i = 0; i < G_N_ELEMENTS(SIGNS); i++)
    if (operation->op & SIGNS[i].op)
      return SIGNS[i].sign;
  return NULL;
}

/* The scalar loop must take any negative operand, to set errno. */
static FoLanes *guard_errno(FoLoopReader *reader, FoNode *call, FoLanes *operand) {
  if (fo_macro_named(call->tree->unit, "__NO_MATH_ERRNO__") && !call->tree->config->in_place)
    return operand;
  FO_FOR_EACH (FoLaneStep, step, reader->loop->steps)
    if (step->kind == FO_LANES_STORE)
      return fo_loop_refuse(reader, call,
                            "a square root after a store may set errno; use -fno-math-errno");
  operand = keep(reader, operand, "square");
  fo_loop_add_step(reader, (FoLaneStep){FO_LANES_LEAVE, .value = operand});
  return operand;
}

static FoLanes *of_call(FoLoopReader *reader, FoNode *call) {
  static const struct {
    const char *names;
    FoLanesKind kind;
    unsigned count;
  } FUNCTIONS[] = {
      {"abs fabs fabsf __builtin_fabs __builtin_fabsf", FO_LANES_ABS, 1},
      {"sqrt sqrtf __builtin_sqrt __builtin_sqrtf", FO_LANES_SQRT, 1},
      {"fma fmaf __builtin_fma __builtin_fmaf", FO_LANES_FMA, 3},
  };
  const FoSummary *callee = fo_summaries_of_call(reader->host->summaries, call);
  for (size_t i = 0; i < G_N_ELEMENTS(FUNCTIONS); i++) {
    if (!fo_is_one_of(callee->name, FUNCTIONS[i].names) ||
        (callee->has_body && !callee->is_system) ||
        fo_call_argument_count(call) != (int)FUNCTIONS[i].count)
      continue;
    FoLanes value = {.kind = FUNCTIONS[i].kind, .type = call->type->kind};
    for (unsigned k = 0; k < FUNCTIONS[i].count; k++)
      value.operands[k] = fo_lanes_spread(
          reader,
          fo_lanes_convert(reader, fo_lanes_of(reader, fo_call_argument(call, k)), value.type));
    if (value.kind == FO_LANES_SQRT)
      value.operands[0] = guard_errno(reader, call, value.operands[0]);
    reader->operations += value.kind != FO_LANES_ABS;
    return make(reader, value);
  }
  return fo_loop_refuse(
      reader, call, fo_arena_printf(reader->arena, "'%s' has no exact vector form", callee->name));
}

static FoLanes *of_place(FoLoopReader *reader, FoNode *node) {
  FoNode *declaration = node->target;
  FoLaneVariable *variable = g_hash_table_lookup(reader->changed, declaration);
  if (variable)
    return use(reader, variable);
  if (declaration)
    return fo_loop_refuse(reader, node,
                          fo_arena_printf(reader->arena,
                                          "'%s' is carried from turn to turn, and the order of "
                                          "its operations is part of the result",
                                          fo_node_name(node)));
  if (!fo_loop_add_stream(reader, node, false))
    return fo_loop_refuse(reader, node, "it does not read consecutive elements");
  return make(reader, (FoLanes){FO_LANES_LOAD, node->type->kind, .node = node});
}

FoLanes *fo_lanes_compare(FoLoopReader *reader, FoNode *comparison) {
  FoNode *node = fo_node_strip(comparison);
  if (fo_operation_of(node) != FO_COMPARISON || !fo_lanes_sign(node))
    return fo_loop_refuse(reader, node,
                          "this condition is not one comparison of floats or doubles");
  FoLanes *left = fo_lanes_spread(reader, fo_lanes_of(reader, node + 1));
  return fo_lanes_binary(reader, fo_lanes_sign(node), left,
                         fo_lanes_of(reader, fo_node_last_child(node)));
}

/* Whether the last stream has been used before in the same turn. */
static bool repeats_stream(const GPtrArray *streams) {
  const FoStream *last = streams->pdata[streams->len - 1];
  FO_FOR_EACH (FoStream, stream, streams)
    if (stream != last && stream->offset == last->offset && g_str_equal(stream->key, last->key))
      return true;
  return false;
}

/* All lanes take both arms, so an arm may make no operation and read nothing new. */
static FoLanes *of_arm(FoLoopReader *reader, FoNode *arm) {
  FoVectorLoop *loop = reader->loop;
  unsigned operations = reader->operations;
  unsigned objects = reader->objects->len;
  unsigned streams = loop->streams->len;
  FoLanes *value = fo_lanes_of(reader, arm);
  bool divides = false;
  FO_FOR_SUBTREE (node, arm)
    divides |= fo_node_is_binary(node, FO_OP_DIV) || fo_node_is_binary(node, FO_OP_REM);
  if (divides || reader->operations != operations || reader->objects->len != objects ||
      (loop->streams->len != streams && !repeats_stream(loop->streams)))
    return fo_loop_refuse(reader, arm, "it has a branch, and an idle lane could raise a flag");
  return fo_lanes_spread(reader, value);
}

static FoLanes *of_choice(FoLoopReader *reader, FoNode *node) {
  FoLanes value = {FO_LANES_SELECT, node->type->kind,
                   .operands = {fo_lanes_compare(reader, node + 1)}};
  if (value.operands[0] && value.operands[0]->type != value.type)
    return fo_loop_refuse(reader, node,
                          "it chooses between values of another type than it compares");
  for (unsigned i = 1; i < 3; i++)
    value.operands[i] = of_arm(reader, fo_node_child(node, i));
  return make(reader, value);
}

/* An integer that is about to be converted. Processors convert vectors of int alone. */
static FoLanes *of_integer(FoLoopReader *reader, FoNode *node) {
  FoTypeKind type = node->type->kind;
  FoNode *place = fo_node_strip(node);
  FoTypeKind element = place->type->kind;
  if (type == FO_TYPE_INT && fo_loop_advances(reader, node)) {
    FoLanes *ramp = hoist(reader, make(reader, (FoLanes){.kind = FO_LANES_RAMP, .type = type}));
    return make(reader, (FoLanes){FO_LANES_COUNT, type, .node = node, .operands = {ramp}});
  }
  if (!fo_lanes_is_small(element) || (type != element && type != FO_TYPE_INT) ||
      !fo_loop_add_stream(reader, place, false))
    return fo_loop_refuse(reader, node, "this integer has no exact vector conversion");
  FoLanes *load = make(reader, (FoLanes){FO_LANES_LOAD, element, .node = place});
  return element != FO_TYPE_INT ? apply(reader, FO_LANES_CONVERT, FO_TYPE_INT, load) : load;
}

/* A number keeps its name if a macro gives it, as the macro may change. */
static bool is_number(FoNode *node, double *number) {
  const FoNode *literal = fo_node_is_unary(node, FO_OP_MINUS) ? node + 1 : node;
  const FoToken *token = &node->tree->source->tokens[fo_node_name_token(literal)];
  return (literal->kind == FO_INTEGER_LITERAL || literal->kind == FO_FLOATING_LITERAL) &&
         !token->is_word && fo_operation_literal(node, number) && fabs(*number) < 1e15 &&
         *number * 1024 == trunc(*number * 1024);
}

FoLanes *fo_lanes_of(FoLoopReader *reader, FoNode *node) {
  FoTypeKind type = node->type->kind;
  FoNode *last = fo_node_last_child(node);
  double number;
  if (reader->loop->obstacle.rule)
    return NULL;
  if (!fo_lanes_is_real(type) && !fo_type_is_integer(node->type))
    return fo_loop_refuse(reader, node, "it computes in a type other than float and double");
  if (is_number(node, &number) && number == (float)number)
    return fo_lanes_number(reader, number, type);
  if (node->kind == FO_PAREN_EXPR || (fo_node_is_implicit(node) && last->type->kind == type))
    return fo_lanes_of(reader, last);
  if (fo_loop_is_invariant(reader, node))
    return make(reader, (FoLanes){FO_LANES_SCALAR, type, true, .node = node});
  if (!fo_lanes_is_real(type))
    return of_integer(reader, node);
  if (fo_node_is_implicit(node) || node->kind == FO_C_CAST_EXPR ||
      node->kind == FO_STATIC_CAST_EXPR || node->kind == FO_FUNCTIONAL_CAST_EXPR ||
      fo_node_is_unary(node, FO_OP_PLUS))
    return fo_lanes_convert(reader, fo_lanes_of(reader, last), type);
  if (fo_node_is_unary(node, FO_OP_MINUS))
    return apply(reader, FO_LANES_NEGATE, type, fo_lanes_of(reader, last));
  if (fo_operation_of(node) == FO_ARITHMETIC) {
    FoLanes *left = fo_lanes_of(reader, node + 1);
    return fo_lanes_binary(reader, fo_lanes_sign(node), left, fo_lanes_of(reader, last));
  }
  if (node->kind == FO_CONDITIONAL_OPERATOR)
    return of_choice(reader, node);
  if (node->kind == FO_CALL_EXPR && !fo_loop_container(node))
    return of_call(reader, node);
  if (node->kind == FO_CALL_EXPR || node->kind == FO_NAME_EXPR || node->kind == FO_SUBSCRIPT_EXPR ||
      node->kind == FO_MEMBER_EXPR || fo_node_is_unary(node, FO_OP_DEREF))
    return of_place(reader, node);
  return fo_loop_refuse(reader, node, "this expression has no vector form");
}
