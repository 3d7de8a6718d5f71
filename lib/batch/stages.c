/* Divides an iteration into stages, and says what must be done about the mode and the flags before
 * and after them. */
#include "batch/batch.h"

/* Each value that outlasts its stage takes a kilobyte of the stack. */
enum { MAX_SPLIT_VALUES = 256, NO_STAGE = FO_MAX_STAGES };

static bool is_ready(const FoValue *value) {
  FO_FOR_INPUTS (input, value)
    if ((*input)->stage == NO_STAGE)
      return false;
  return true;
}

/* Each stage takes the first operation that is left, and all in the same mode that can follow. */
static void split_by_mode(FoCountedLoop *loop, FoBatch *batch) {
  FO_FOR_EACH (FoValue, value, loop->values)
    value->stage = NO_STAGE;
  bool is_done = false;
  for (batch->stages = 0; !is_done && batch->stages < FO_MAX_STAGES - 1; batch->stages++) {
    FoValue **mode = &batch->modes[batch->stages];
    is_done = true;
    FO_FOR_EACH (FoValue, value, loop->values) {
      if (value->stage == NO_STAGE && is_ready(value) &&
          (!value->mode || !*mode || value->mode == *mode)) {
        value->stage = batch->stages;
        *mode = value->mode ?: *mode;
      }
      is_done &= value->stage != NO_STAGE;
    }
  }
  if (!is_done || loop->inner.counter || loop->values->len > MAX_SPLIT_VALUES)
    fo_loop_decline(loop, loop->node, "its operations cannot be grouped by their modes");
}

bool fo_batch_carry_mode(FoCountedLoop *loop) {
  bool is_needed = false;
  FO_FOR_EACH (FoValue, value, loop->values) {
    is_needed |= value == loop->entry || value->mode == loop->entry;
    if (value->mode == loop->entry)
      value->mode = loop->environment.final;
  }
  return is_needed;
}

/* Beside doubles, floats may fill only half of a register, and an instruction takes all of it. */
static bool mixes_types(const FoCountedLoop *loop) {
  bool has_float = false;
  bool has_double = false;
  FO_FOR_EACH (FoValue, value, loop->values) {
    has_float |= value->type == FO_TYPE_FLOAT;
    has_double |= value->type == FO_TYPE_DOUBLE;
  }
  return has_float && has_double;
}

static void plan_modes(FoCountedLoop *loop, FoBatch *batch) {
  bool is_mixed = false;
  /* A branch that is left to the scalar loop may depend on that mode too. */
  batch->needs_entry_mode = fo_batch_carry_mode(loop) || loop->environment.final == loop->entry ||
                            loop->environment.tested;
  fo_batch_negate(loop);
  fo_batch_carry_signs(loop);
  batch->has_extrema = !mixes_types(loop) && fo_batch_find_extrema(loop);
  FO_FOR_EACH (FoValue, value, loop->values) {
    is_mixed |= value->mode && batch->mode && value->mode != batch->mode;
    batch->mode = value->mode ?: batch->mode;
  }
  if (is_mixed)
    split_by_mode(loop, batch);
  if (is_mixed || batch->mode == loop->entry)
    batch->mode = NULL;
}

static void plan_flags(FoCountedLoop *loop, FoBatch *batch) {
  FoLoopEnvironment environment = loop->environment;
  const FoValue *first = NULL;
  FO_FOR_EACH (FoValue, value, loop->values)
    if (fo_value_is_operation(value)) {
      first = first ?: value;
      if (value->hides != first->hides || (environment.holds && environment.cleared))
        fo_loop_decline(loop, value->origin, "it hides the flags of only some of its operations");
    }
  batch->hidden = first ? first->hides : 0;
  batch->leaves_last = environment.cleared & ~environment.tested;
  if (environment.tested && loop->values->len > MAX_SPLIT_VALUES)
    fo_loop_decline(loop, loop->node, "it is too long");
}

FoBatch fo_batch_plan(FoCountedLoop *loop) {
  FoBatch batch = {.stages = loop->inner.counter ? FO_AFTER_INNER + 1 : 1};
  if (loop->has_branch && fo_loop_uses_environment(loop))
    fo_loop_decline(loop, loop->node, "it calls into the environment");
  if (loop->environment.modes->len > 0 || g_ptr_array_find(loop->values, loop->entry, NULL))
    plan_modes(loop, &batch);
  plan_flags(loop, &batch);
  batch.stages += batch.stages > 1 || loop->environment.tested;
  FO_FOR_EACH (FoValue, value, loop->values)
    if (fo_value_sets_access(value))
      value->stage = batch.stages - 1;
  return batch;
}
