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
         fo_loop_is_real(value->operands[0]->type);
}

static FoValue *negate(FoCountedLoop *loop, FoValue *value) {
  return value->kind == FO_VALUE_NEGATE ? value->operands[0] : fo_value_negate(loop, value);
}

static void mirror(FoCountedLoop *loop, FoValue *value) {
  FoValue opposite = *value;
  loop->at.mask = value->mask;
  loop->at.origin = value->origin;
  loop->at.stage = value->stage;
  opposite.name = NULL;
  opposite.operands[0] = negate(loop, value->operands[0]);
  if (value->op & (FO_OP_ADD | FO_OP_SUB))
    opposite.operands[1] = negate(loop, value->operands[1]);
  if (value->kind == FO_VALUE_FMA)
    opposite.operands[2] = negate(loop, value->operands[2]);
  *value = (FoValue){FO_VALUE_NEGATE,
                     value->type,
                     {fo_value_make(loop, opposite)},
                     .stage = value->stage,
                     .origin = value->origin,
                     .name = value->name};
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
    if (rounds_in(value, from))
      mirror(loop, value);
    g_ptr_array_add(loop->values, value);
  }
  fo_loop_sweep(loop);
  return true;
}

void fo_batch_negate(FoCountedLoop *loop) {
  if (!try_direction(loop, FO_DOWNWARD, FO_UPWARD))
    try_direction(loop, FO_UPWARD, FO_DOWNWARD);
}
