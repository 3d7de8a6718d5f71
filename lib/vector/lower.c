/* Makes the vector form of a legal loop. What is the same in every iteration is computed once,
 * ahead of the vector loop, which is entered only if the scalar loop would compute it too. */
#include "vector/loop.h"

typedef struct {
  const FoCountedLoop *loop;
  FoVectorForm form;
  FoNode *statement; /* The one at hand. */
  FoValue *mask;     /* In an arm of a choice, the lanes that take it; else NULL. */
  bool hides_next;   /* Of the invariants and numbers. */
} Lowering;

static FoValue *lower(Lowering *lowering, const FoValue *scalar);

static FoValue *make(Lowering *lowering, FoValue value) {
  return memcpy(FO_NEW(lowering->loop->arena, FoValue), &value, sizeof value);
}

static FoValue *use(Lowering *lowering, FoTemporary *temporary) {
  bool is_scalar = temporary->value && temporary->value->is_uniform;
  return make(lowering,
              (FoValue){FO_VALUE_TEMPORARY, temporary->type, is_scalar, .temporary = temporary});
}

static FoTemporary *add_temporary(Lowering *lowering, const char *name, FoTypeKind type) {
  FoTemporary *temporary = FO_NEW(lowering->loop->arena, FoTemporary);
  *temporary = (FoTemporary){name, type, .is_read = true};
  g_ptr_array_add(lowering->form.temporaries, temporary);
  return temporary;
}

static void add_statement(Lowering *lowering, FoStatement statement) {
  statement.node = lowering->statement;
  g_ptr_array_add(lowering->form.statements,
                  memcpy(FO_NEW(lowering->loop->arena, FoStatement), &statement, sizeof statement));
}

static const char *name_for(const FoValue *value) {
  while (value->kind == FO_VALUE_SPLAT || value->kind == FO_VALUE_CONVERT)
    value = value->operands[0];
  const FoNode *node = value->kind == FO_VALUE_INVARIANT ? fo_node_strip(value->node) : NULL;
  if (node && (node->kind == FO_NAME_EXPR || node->kind == FO_MEMBER_EXPR))
    return fo_node_name(node);
  return value->kind == FO_VALUE_RAMP ? "ramp" : "value";
}

static bool is_same(const FoValue *left, const FoValue *right) {
  if (left->kind != right->kind || left->type != right->type || left->is_hidden != right->is_hidden)
    return false;
  if (left->kind == FO_VALUE_SPLAT || left->kind == FO_VALUE_CONVERT)
    return is_same(left->operands[0], right->operands[0]);
  return left->kind == FO_VALUE_RAMP ||
         (left->kind == FO_VALUE_INVARIANT && fo_loop_is_same(left->node, right->node));
}

/* Gives the value a name before the loop. */
static FoValue *hoist(Lowering *lowering, FoValue *value) {
  FO_FOR_EACH (FoTemporary, temporary, lowering->form.temporaries)
    if (temporary->value && is_same(temporary->value, value))
      return use(lowering, temporary);
  FoTemporary *temporary = add_temporary(lowering, name_for(value), value->type);
  temporary->value = value;
  return use(lowering, temporary);
}

/* Gives the vector a name within the iteration, unless it has one. */
static FoValue *keep(Lowering *lowering, FoValue *value, const char *name) {
  if (value->kind == FO_VALUE_TEMPORARY)
    return value;
  FoTemporary *temporary = add_temporary(lowering, name, value->type);
  add_statement(lowering, (FoStatement){.value = value, .temporary = temporary});
  return use(lowering, temporary);
}

/* The value as a vector, even if it is uniform. */
static FoValue *spread(Lowering *lowering, FoValue *value) {
  if (!value->is_uniform)
    return value;
  return hoist(lowering,
               make(lowering, (FoValue){FO_VALUE_SPLAT, value->type, .operands = {value}}));
}

/* An operand of a vector operation. GCC may know it only if it has no identity to apply: it would
 * drop the product in `x * 1`, and turn `y - x * -2` into `y + x * 2`. */
static FoValue *as_operand(Lowering *lowering, FoValue *value) {
  bool is_harmless = value->kind == FO_VALUE_NUMBER && !value->is_hidden && value->number > 0 &&
                     value->number != 1;
  return value->is_uniform && !is_harmless ? hoist(lowering, value) : value;
}

/* The product, perhaps negated, that a compiler would fuse with a sum; or NULL. */
static FoValue *product_in(const FoValue *value) {
  while (value->kind == FO_VALUE_NEGATE)
    value = value->operands[0];
  return value->kind == FO_VALUE_BINARY && value->op == FO_OP_MUL ? (FoValue *)value : NULL;
}

/* An operand of a vector sum. It is fused if and only if the scalar one is. */
static FoValue *lower_term(Lowering *lowering, const FoValue *scalar) {
  FoValue *value = lower(lowering, scalar);
  FoValue *product = product_in(value);
  if (product && !product_in(scalar))
    return keep(lowering, value, "quotient");
  if (!product || !value->is_uniform)
    return as_operand(lowering, value);
  product->operands[0] = spread(lowering, product->operands[0]);
  product->operands[1] = as_operand(lowering, product->operands[1]);
  for (FoValue *part = value; part != product; part = part->operands[0])
    part->is_uniform = false;
  product->is_uniform = false;
  return value;
}

static bool has_arithmetic(const FoValue *value) {
  FO_FOR_OPERANDS (operand, value)
    if (has_arithmetic(*operand))
      return true;
  return value->kind != FO_VALUE_CONVERT && fo_value_weight(value) > 0;
}

/* Zero in the idle lanes. */
static FoValue *where_active(Lowering *lowering, FoValue *value) {
  if (!lowering->mask)
    return value;
  return make(lowering, (FoValue){FO_VALUE_WHERE, value->type,
                                  .operands = {lowering->mask, spread(lowering, value)}});
}

/* An operand in an arm of a choice, or NULL if it needs no mask. Idle lanes divide by one and
 * otherwise compute on zeros, which raises nothing and gives zero again. */
static FoValue *lower_masked(Lowering *lowering, const FoValue *user, unsigned index) {
  const FoValue *scalar = user->operands[index];
  const FoValue *unsigned_part = scalar;
  while (unsigned_part->kind == FO_VALUE_NEGATE)
    unsigned_part = unsigned_part->operands[0];
  if (index == 1 && (user->op & (FO_OP_MUL | FO_OP_DIV)) && scalar->kind == FO_VALUE_NUMBER &&
      scalar->number != 0)
    return NULL;
  if (index == 0 || user->op != FO_OP_DIV)
    return unsigned_part->kind == FO_VALUE_BINARY ? NULL
                                                  : where_active(lowering, lower(lowering, scalar));
  FoValue *one = make(lowering, (FoValue){FO_VALUE_NUMBER, user->type, true, .number = 1});
  FoValue *divisor = spread(lowering, lower(lowering, scalar));
  return make(lowering, (FoValue){FO_VALUE_SELECT, user->type,
                                  .operands = {lowering->mask, divisor, spread(lowering, one)}});
}

static void lower_choice(Lowering *lowering, FoValue *value) {
  FoValue **operands = value->operands;
  FoValue *outer = lowering->mask;
  operands[0] = keep(lowering, lower(lowering, operands[0]), "test");
  FoValue *opposite =
      make(lowering, (FoValue){FO_VALUE_NOT, value->type, .operands = {operands[0]}});
  for (unsigned i = 1; i < 3; i++) {
    if (has_arithmetic(operands[i]))
      lowering->mask =
          keep(lowering, where_active(lowering, i == 1 ? operands[0] : opposite), "active");
    operands[i] = spread(lowering, lower(lowering, operands[i]));
    lowering->mask = outer;
  }
}

static void lower_binary(Lowering *lowering, FoValue *value) {
  FoValue **operands = value->operands;
  if (value->op == FO_OP_DIV && operands[1]->kind == FO_VALUE_NUMBER &&
      fo_exact_has_reciprocal(operands[1]->number)) {
    value->op = FO_OP_MUL;
    operands[1] = make(lowering, *operands[1]);
    operands[1]->number = 1 / operands[1]->number;
  }
  for (unsigned i = 0; i < 2; i++) {
    FoValue *masked = lowering->mask ? lower_masked(lowering, value, i) : NULL;
    if (masked)
      operands[i] = masked;
    else if (value->op & (FO_OP_ADD | FO_OP_SUB))
      operands[i] = lower_term(lowering, operands[i]);
    else if (i == 0 && (value->op & FO_OPS_COMPARISON))
      operands[i] = spread(lowering, lower(lowering, operands[i]));
    else
      operands[i] = as_operand(lowering, lower(lowering, operands[i]));
  }
}

/* The macros for instructions declare a variable, so they must not nest. */
static void name_operands(Lowering *lowering, FoValue *value) {
  static const char *const FMA_NAMES[] = {"factor", "factor", "addend"};
  FoValue **operands = value->operands;
  if (value->kind == FO_VALUE_SQRT)
    operands[0] = keep(lowering, operands[0], "square");
  for (unsigned i = 0; value->kind == FO_VALUE_FMA && i < 3; i++)
    if (operands[i]->kind != FO_VALUE_LOAD)
      operands[i] = keep(lowering, operands[i], FMA_NAMES[i]);
  /* The scalar loop must take any negative operand, to set errno. */
  if (value->kind == FO_VALUE_SQRT && fo_loop_sets_errno(lowering->loop))
    add_statement(lowering, (FoStatement){.value = operands[0]});
}

static bool varies(const FoValue *value) {
  FO_FOR_OPERANDS (operand, value)
    if (varies(*operand))
      return true;
  return !value->operands[0] && !value->is_uniform;
}

static FoValue *lower(Lowering *lowering, const FoValue *scalar) {
  FoValue *value = make(lowering, *scalar);
  /* Even in strict code Clang folds `0.5 - 0.5` to +0, which is -0 when rounding downward. */
  if ((scalar->op & (FO_OP_ADD | FO_OP_SUB)) && !varies(scalar)) {
    lowering->hides_next = true;
  } else if (!scalar->operands[0]) {
    value->is_hidden = lowering->hides_next;
    lowering->hides_next = false;
  }
  if (lowering->mask && has_arithmetic(scalar))
    value->is_uniform = false;
  if (value->kind == FO_VALUE_SELECT) {
    lower_choice(lowering, value);
  } else if (value->kind == FO_VALUE_INDEX) {
    value->operands[0] =
        hoist(lowering, make(lowering, (FoValue){FO_VALUE_RAMP, .type = value->type}));
  } else if (value->kind == FO_VALUE_BINARY && !value->is_uniform) {
    lower_binary(lowering, value);
  } else {
    for (unsigned i = 0; i < 3 && value->operands[i]; i++) {
      value->operands[i] = lower(lowering, value->operands[i]);
      if (!value->is_uniform)
        value->operands[i] = spread(lowering, value->operands[i]);
      if (value->kind == FO_VALUE_SQRT || value->kind == FO_VALUE_FMA)
        value->operands[i] = where_active(lowering, value->operands[i]);
    }
    name_operands(lowering, value);
  }
  return value;
}

FoVectorForm fo_loop_lower(const FoCountedLoop *loop) {
  Lowering lowering = {
      loop, {fo_arena_list(loop->arena), fo_arena_list(loop->arena)}, NULL, NULL, false};
  g_ptr_array_extend(lowering.form.temporaries, loop->temporaries, NULL, NULL);
  FO_FOR_EACH (FoStatement, scalar, loop->statements) {
    FoStatement statement = *scalar;
    lowering.statement = scalar->node;
    statement.value = spread(&lowering, lower(&lowering, scalar->value));
    add_statement(&lowering, statement);
  }
  return lowering.form;
}
