/* Rounding downward is rounding upward between two negations, with the same flags and the same sign
 * of zero:
 *
 *   a * b  downward   is   -(-a * b)   upward
 *   a + b  downward   is   -(-a + -b)  upward
 *
 * A fused product stays the operand that it was, so the same products are fused. */
#include "batch/batch.h"

static bool rounds_in(const FoValue *value, FoDirection direction) {
  return value->mode && value->mode->kind == FO_VALUE_MODE && value->mode->number == direction;
}

/* Whether negated operands give the negated result. */
static bool is_odd(const FoValue *value) {
  return value->kind != FO_VALUE_SQRT && value->kind != FO_VALUE_LRINT &&
         value->kind != FO_VALUE_LIBRARY && fo_loop_is_real(value->operands[0]->type);
}

static FoValue *negate(FoCountedLoop *loop, FoValue *value) {
  if (value->kind == FO_VALUE_NEGATE)
    return value->operands[0];
  FO_FOR_EACH (FoValue, known, loop->values)
    if (known->kind == FO_VALUE_NEGATE && known->operands[0] == value &&
        known->stage == loop->at.stage && !fo_value_is_fused(value))
      return known;
  return fo_value_negate(loop, value);
}

/* Either factor can take the sign. The next iteration would wait for one that is carried. */
static unsigned cost_of_negating(const FoValue *value) {
  if (value->kind == FO_VALUE_NEGATE || value->kind == FO_VALUE_NUMBER)
    return 0;
  return value->kind == FO_VALUE_INVARIANT ||
                 (value->kind == FO_VALUE_LOAD && !value->access->store)
             ? 1
             : 2;
}

static bool is_negation(const FoValue *value) {
  return value->kind == FO_VALUE_NEGATE && !fo_value_is_fused(value);
}

/* `- -a` is `a`, `a + -b` is `a - b`, and `-a * -b` is `a * b`, in any mode. */
static void cancel_signs(FoValue *value) {
  FoValue **operands = value->operands;
  for (unsigned i = 0; i < 3 && operands[i]; i++)
    if (is_negation(operands[i]) && is_negation(operands[i]->operands[0]))
      operands[i] = operands[i]->operands[0]->operands[0];
  if (value->kind != FO_VALUE_BINARY || !is_negation(operands[1]))
    return;
  if (value->op & (FO_OP_ADD | FO_OP_SUB))
    value->op ^= FO_OP_ADD | FO_OP_SUB;
  else if (is_negation(operands[0]))
    operands[0] = operands[0]->operands[0];
  else
    return;
  operands[1] = operands[1]->operands[0];
}

static void cancel_all(FoCountedLoop *loop) {
  FO_FOR_EACH (FoValue, value, loop->values)
    cancel_signs(value);
  fo_loop_sweep(loop);
}

/* Turns the value into the negation of a new one. */
static void replace(FoCountedLoop *loop, FoValue *value, FoValue opposite) {
  opposite.name = value->name ? fo_arena_printf(loop->arena, "minus_%s", value->name) : NULL;
  *value = (FoValue){FO_VALUE_NEGATE,
                     value->type,
                     {fo_value_make(loop, opposite)},
                     .stage = value->stage,
                     .origin = value->origin,
                     .name = value->name};
}

/* `-a < -b ? -a : -b` is `-(b < a ? a : b)`, whose sign the next operation may take off again. */
static void move_sign_out(FoCountedLoop *loop, FoValue *value) {
  FoValue **pair = value->operands + (value->kind == FO_VALUE_SELECT);
  if (pair[0]->kind != FO_VALUE_NEGATE || pair[1]->kind != FO_VALUE_NEGATE)
    return;
  FoValue *first = pair[0]->operands[0];
  FoValue *second = pair[1]->operands[0];
  pair[0] = value->kind == FO_VALUE_SELECT ? first : second;
  pair[1] = value->kind == FO_VALUE_SELECT ? second : first;
  if (value->kind == FO_VALUE_SELECT)
    replace(loop, value, *value);
}

static void mirror(FoCountedLoop *loop, FoValue *value) {
  FoValue opposite = *value;
  bool takes_second = value->op == FO_OP_MUL &&
                      cost_of_negating(value->operands[1]) < cost_of_negating(value->operands[0]);
  opposite.operands[takes_second] = negate(loop, value->operands[takes_second]);
  if (value->op & (FO_OP_ADD | FO_OP_SUB))
    opposite.operands[1] = negate(loop, value->operands[1]);
  if (value->kind == FO_VALUE_FMA)
    opposite.operands[2] = negate(loop, value->operands[2]);
  replace(loop, value, opposite);
}

static bool try_direction(FoCountedLoop *loop, FoDirection from, FoDirection to) {
  loop->at.mode = NULL;
  FO_FOR_EACH (FoValue, value, loop->values)
    if (rounds_in(value, to))
      loop->at.mode = value->mode;
    else if (rounds_in(value, from) && !is_odd(value))
      return false;
  if (!loop->at.mode)
    return false;
  GPtrArray *values = loop->values;
  loop->values = fo_arena_list(loop->arena);
  FO_FOR_EACH (FoValue, value, values) {
    loop->at.mask = value->mask;
    loop->at.origin = value->origin;
    loop->at.stage = value->stage;
    if (rounds_in(value, from))
      mirror(loop, value);
    else if (value->kind == FO_VALUE_COMPARE || value->kind == FO_VALUE_SELECT)
      move_sign_out(loop, value);
    g_ptr_array_add(loop->values, value);
  }
  cancel_all(loop);
  return true;
}

void fo_batch_negate(FoCountedLoop *loop) {
  if (!try_direction(loop, FO_DOWNWARD, FO_UPWARD))
    try_direction(loop, FO_UPWARD, FO_DOWNWARD);
}

static bool is_stored_negated(const FoAccess *access) {
  const FoValue *store = access->store;
  return access->variable && store && store->kind == FO_VALUE_STORE && !store->mask &&
         is_negation(store->operands[0]);
}

/* The two negations would each delay the next iteration. */
void fo_batch_carry_signs(FoCountedLoop *loop) {
  for (unsigned i = 0; i < loop->values->len && !loop->inner.counter; i++) {
    FoValue *load = loop->values->pdata[i];
    if (load->kind != FO_VALUE_LOAD || !is_stored_negated(load->access))
      continue;
    FoValue *negated = memcpy(FO_NEW(loop->arena, FoValue), load, sizeof *load);
    FoValue **stored = &load->access->store->operands[0];
    load->access->is_negated = true;
    *stored = (*stored)->operands[0];
    *load = (FoValue){FO_VALUE_NEGATE, load->type, {negated}, .origin = load->origin};
    g_ptr_array_insert(loop->values, (int)i++, negated);
  }
  cancel_all(loop);
}
