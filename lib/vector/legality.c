/* Decides whether the iterations of a loop can run side by side, and whether that pays. */
#include "vector/form.h"

enum {
  DIVISION_WEIGHT = 4,
  MAX_CONDITION_DEPTH = 12,
  MAX_WEIGHT_IN_ARMS = 8, /* Every lane pays for every arm, however rarely it is taken. */
  SCATTERED_WEIGHT = 2,   /* What repays an access that is made a lane at a time. */
  SERIAL_FACTOR = 4,      /* Likewise for an operation. */
  MAX_SPARSE_STRIDE = 16, /* In bytes. */
};

static const char NO_CONVERSION[] = "this integer has no exact vector conversion";

/* Weights are about the cycles that the operations take. */
typedef struct {
  unsigned always, in_arms, serial;
  unsigned scattered, grouped, other; /* Loads and stores. */
  const FoValue *carried;             /* The first load of what an earlier iteration has set. */
  unsigned group_sizes;               /* A bit for each. */
  bool has_result, has_index;
} Tally;

static unsigned weight_of(const FoValue *value) {
  if ((value->op == FO_OP_DIV && fo_value_is_operation(value)) || value->kind == FO_VALUE_SQRT)
    return DIVISION_WEIGHT;
  return fo_value_is_operation(value) || value->kind == FO_VALUE_SIGNBIT ||
         value->kind == FO_VALUE_COPYSIGN ||
         (value->kind == FO_VALUE_CONVERT && fo_loop_is_real(value->type));
}

/* An operation is made before the loop only if each iteration makes it, in one environment. */
static FoVariation least_variation(const FoCountedLoop *loop, const FoValue *value) {
  const FoAccess *access = value->access;
  if (access && !fo_access_moves(access) && value->kind == FO_VALUE_LOAD)
    return access->store ? FO_SERIAL : FO_UNIFORM;
  if (access && !fo_access_moves(access) && value->kind == FO_VALUE_STORE)
    return value->mask || access->is_loaded ? FO_SERIAL : FO_VARYING;
  return access || value->mask || fo_value_is_call(value) || fo_value_is_statement(value) ||
         value->kind == FO_VALUE_INDEX || value->kind == FO_VALUE_RUNNING ||
         fo_value_moves_bits(value) ||
         (fo_value_is_operation(value) && fo_loop_uses_environment(loop));
}

/* A product that may be fused is made where its sum is. */
static void find_variations(FoVectorLoop *vector) {
  GPtrArray *values = vector->loop->values;
  FO_FOR_EACH (FoValue, value, values) {
    value->variation = least_variation(vector->loop, value);
    FO_FOR_INPUTS (input, value)
      value->variation = MAX(value->variation, (*input)->variation);
  }
  for (unsigned i = values->len; i-- > 0;) {
    FoValue *value = values->pdata[i];
    if (value->variation == FO_SERIAL)
      value->stage = vector->batch.stages - 1;
    FO_FOR_OPERANDS (operand, value)
      if (fo_value_is_fused(*operand)) {
        (*operand)->variation = value->variation;
        (*operand)->stage = value->stage;
      }
  }
}

static void decline_carried(FoCountedLoop *loop, const FoValue *carried) {
  const FoNode *variable = carried->access->variable;
  fo_loop_decline(loop, carried->access->anchor.node,
                  fo_arena_printf(loop->arena,
                                  "'%s' is carried from one iteration to the next, and the order "
                                  "of its operations is part of the result",
                                  fo_node_name(variable)));
}

static bool can_be_serial(const FoVectorLoop *vector, const FoValue *value) {
  if (value->access)
    return !fo_access_moves(value->access) && value->access->store->kind == FO_VALUE_STORE;
  if (fo_value_is_operation(value) &&
      (vector->loop->environment.tested || (value->mode && vector->batch.modes[0])))
    return false;
  return !fo_value_is_call(value) && !fo_value_is_statement(value) && !fo_value_moves_bits(value) &&
         value->kind != FO_VALUE_RUNNING;
}

static void check_type(FoCountedLoop *loop, const FoValue *user, FoTypeKind type) {
  FoNumberType number = fo_number_type(type);
  if (type && user->variation != FO_UNIFORM &&
      !(user->variation == FO_SERIAL ? number.scalar : number.vector))
    fo_loop_decline(loop, user->origin, NO_CONVERSION);
}

/* Bits are moved in the loop, even those of an invariant. */
static bool is_fixed(const FoValue *value) {
  if (!fo_value_moves_bits(value) && value->kind != FO_VALUE_COMPARE)
    return value->variation == FO_UNIFORM;
  FO_FOR_OPERANDS (operand, value)
    if (!is_fixed(*operand))
      return false;
  return true;
}

static bool has_fixed_part(const FoValue *mask, unsigned depth) {
  if (is_fixed(mask) || depth > MAX_CONDITION_DEPTH)
    return true;
  FO_FOR_OPERANDS (operand, mask)
    if ((*operand)->type == FO_TYPE_BOOL && has_fixed_part(*operand, depth + 1))
      return true;
  return false;
}

static void count_access(FoVectorLoop *vector, Tally *tally, const FoValue *value) {
  FoShape shape = fo_vector_shape(vector, value);
  const FoAnchor *anchor = &value->access->anchor;
  long long length = anchor->node->kind == FO_SUBSCRIPT_EXPR && !value->access->address.is_inner &&
                             shape == FO_CONSECUTIVE
                         ? fo_type_length(fo_node_strip(anchor->node + 1)->type)
                         : 0;
  if (length > 1 && length < FO_MIN_ITERATIONS)
    fo_loop_decline(vector->loop, anchor->node, "this array has too few elements to gain");
  /* As in `if (weights) x *= weights[i]`. Even the address of such an element is undefined. */
  if (value->mask && !value->access->is_always_used && has_fixed_part(value->mask, 0))
    fo_loop_decline(vector->loop, anchor->node, "an array that only some calls use may be null");
  tally->scattered += shape == FO_SCATTERED;
  tally->other += shape != FO_REPEATED && (shape != FO_GROUPED || value->type != vector->widest);
  if (shape == FO_GROUPED) {
    tally->grouped++;
    tally->group_sizes |= 1U << fo_vector_group_size(vector, value->access);
    bool has_gaps = fo_vector_has_gaps(vector, value->access);
    vector->batch.leaves_last |= has_gaps;
    /* Clang's scalar loop, which has no fences, is as quick as the shuffles for wide gaps. */
    tally->scattered += has_gaps && value->access->address.stride > MAX_SPARSE_STRIDE &&
                        !vector->loop->facts->config->gcc;
  }
  vector->needs_width |= shape == FO_MASKED || shape == FO_SCATTERED;
}

static void check_value(FoVectorLoop *vector, Tally *tally, const FoValue *value) {
  FoCountedLoop *loop = vector->loop;
  check_type(loop, value, value->type);
  FO_FOR_OPERANDS (operand, value)
    check_type(loop, value, (*operand)->type);
  /* Compilers convert to unsigned lanes by way of operations that raise other flags. */
  if (value->type == FO_TYPE_UINT && fo_value_is_operation(value) && value->variation == FO_VARYING)
    fo_loop_decline(loop, value->origin, NO_CONVERSION);
  if (value->access && fo_access_moves(value->access))
    count_access(vector, tally, value);
  tally->has_result |= fo_value_sets_access(value);
  vector->needs_width |= value->kind == FO_VALUE_SIGNBIT;
  tally->has_index |= value->kind == FO_VALUE_INDEX;
  if (value->variation != FO_SERIAL) {
    *(value->mask ? &tally->in_arms : &tally->always) += weight_of(value);
    return;
  }
  tally->serial += weight_of(value);
  if (!tally->carried && value->access)
    tally->carried = value;
  if (!can_be_serial(vector, value) && tally->carried)
    decline_carried(loop, tally->carried);
}

/* A comparison with the old value in every lane then raises what the first iteration's would. */
static bool keeps_extremum(const FoCountedLoop *loop) {
  FO_FOR_EACH (FoValue, value, loop->values) {
    if (value->variation != FO_SERIAL)
      continue;
    if ((value->kind == FO_VALUE_STORE) != (value->mask != NULL) ||
        (fo_value_is_operation(value) && value->kind != FO_VALUE_COMPARE) ||
        !fo_number_type(value->type).vector)
      return false;
    FO_FOR_OPERANDS (operand, value)
      if (!fo_number_type((*operand)->type).vector ||
          (value->kind == FO_VALUE_COMPARE && (*operand)->variation == FO_SERIAL &&
           (*operand)->kind != FO_VALUE_LOAD))
        return false;
  }
  return true;
}

static void check_gain(FoVectorLoop *vector, Tally tally) {
  FoCountedLoop *loop = vector->loop;
  unsigned weight = tally.always + tally.in_arms;
  if (tally.carried && !vector->keeps_extremum && weight < SERIAL_FACTOR * MAX(tally.serial, 1U))
    decline_carried(loop, tally.carried);
  if (weight < SCATTERED_WEIGHT * tally.scattered)
    fo_loop_decline(loop, loop->node, "it does too little with elements that are not consecutive");
  if (tally.in_arms > MAX_WEIGHT_IN_ARMS + tally.always)
    fo_loop_decline(loop, loop->node, "the arms of its branches cost too much to take them all");
  vector->needs_width |=
      tally.in_arms > 0 || tally.carried || vector->carried || weight < tally.grouped;
}

void fo_vector_check_legality(FoVectorLoop *vector) {
  FoCountedLoop *loop = vector->loop;
  Tally tally = {0};
  find_variations(vector);
  fo_vector_find_streams(vector);
  fo_vector_find_peers(vector);
  vector->batch.leaves_last |= loop->node->kind == FO_DO_STMT;
  vector->widest = FO_TYPE_FLOAT;
  FO_FOR_EACH (FoValue, value, loop->values)
    FO_FOR_OPERANDS (operand, value)
      if (value->variation != FO_UNIFORM &&
          (value->type == FO_TYPE_DOUBLE || (*operand)->type == FO_TYPE_DOUBLE))
        vector->widest = FO_TYPE_DOUBLE;
  FO_FOR_EACH (FoValue, value, loop->values)
    check_value(vector, &tally, value);
  vector->weight = tally.always + tally.in_arms + tally.serial;
  vector->keeps_extremum = tally.carried && keeps_extremum(loop);
  vector->shuffles_lanes = !tally.other && !tally.has_index && !tally.carried &&
                           (tally.group_sizes == 1U << 2 ||
                            (tally.group_sizes == 1U << 4 && vector->widest == FO_TYPE_FLOAT));
  if (vector->weight == 0)
    fo_loop_decline(loop, loop->node, "it makes no floating-point operation");
  if (!tally.has_result)
    fo_loop_decline(loop, loop->node, "it stores no elements");
  /* Nothing costs as much as the calls that go. */
  if (fo_loop_uses_environment(loop))
    vector->needs_width = false;
  else
    check_gain(vector, tally);
}
