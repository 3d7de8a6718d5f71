/* Finds the choices that one instruction makes, where strict code would compare and then branch:
 *
 *   a < b ? a : b   is   minsd a, b
 *
 * Both give b for a NaN and for two zeros, and both signal for a NaN. */
#include "batch/batch.h"

/* The instruction may flush a subnormal operand, but arithmetic would have done so already. */
static bool is_computed(const FoValue *value) {
  if (value->kind == FO_VALUE_NEGATE)
    return is_computed(value->operands[0]);
  return value->kind == FO_VALUE_BINARY || value->kind == FO_VALUE_EXTREMUM;
}

static bool chooses_operand(const FoValue *value) {
  if (value->kind != FO_VALUE_SELECT || !fo_loop_is_real(value->type) ||
      value->type == FO_TYPE_LONG_DOUBLE)
    return false;
  const FoValue *test = value->operands[0];
  bool is_swapped = test->operands[0] != value->operands[1];
  return test->kind == FO_VALUE_COMPARE && (test->op & (FO_OP_LT | FO_OP_GT)) &&
         test->operands[is_swapped] == value->operands[1] &&
         test->operands[!is_swapped] == value->operands[2] && is_computed(value->operands[1]) &&
         is_computed(value->operands[2]);
}

static unsigned count_uses(const FoCountedLoop *loop, const FoValue *value) {
  unsigned count = 0;
  FO_FOR_EACH (FoValue, user, loop->values)
    FO_FOR_INPUTS (input, user)
      count += *input == value;
  return count;
}

bool fo_batch_find_extrema(FoCountedLoop *loop) {
  g_autoptr(GPtrArray) merged = g_ptr_array_new();
  FO_FOR_EACH (FoValue, value, loop->values) {
    FoValue *test = value->operands[0];
    if (!chooses_operand(value) || count_uses(loop, test) > 1)
      continue;
    bool is_least = (test->op == FO_OP_LT) == (test->operands[0] == value->operands[1]);
    *value = (FoValue){FO_VALUE_EXTREMUM,
                       value->type,
                       {value->operands[1], value->operands[2]},
                       is_least ? FO_OP_LT : FO_OP_GT,
                       .mask = test->mask,
                       .hides = test->hides,
                       .stage = value->stage,
                       .origin = value->origin,
                       .name = value->name};
    g_ptr_array_add(merged, test);
  }
  FO_FOR_EACH (FoValue, test, merged)
    g_ptr_array_remove(loop->values, test);
  return merged->len > 0;
}
