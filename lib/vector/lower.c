/* Makes the vector form of a legal loop. What is the same in every iteration is computed once,
 * ahead of the vector loop, which is entered only if the scalar loop would compute it too. */
#include "syntax/macro.h"
#include "vector/form.h"
#include <math.h>

/* The greatest float that an int holds. */
static const double LRINT_LIMIT = 2147483520.0;

typedef struct {
  FoVectorLoop *vector;
  GHashTable *scalars, *vectors; /* A value of the typed form, to what it has become. */
  const FoValue *at;             /* Whose stage and origin new values get. */
} Lowering;

static FoValue *vector_of(Lowering *lowering, FoValue *value);

/* It reuses a value that makes no operation, if there is one like it. */
static FoValue *emit(Lowering *lowering, FoValue value, FoVariation variation) {
  bool is_shared = value.kind == FO_VALUE_LOAD || value.kind == FO_VALUE_NUMBER ||
                   (value.kind >= FO_VALUE_RAMP && value.kind <= FO_VALUE_WHERE);
  value.variation = variation;
  value.stage = variation == FO_UNIFORM ? 0 : lowering->at->stage;
  value.origin = lowering->at->origin;
  FO_FOR_EACH (FoValue, known, lowering->vector->values)
    if (is_shared && known->kind == value.kind && known->type == value.type &&
        known->variation == variation && known->stage == value.stage &&
        known->access == value.access && known->mask == value.mask &&
        known->operands[0] == value.operands[0] && known->operands[1] == value.operands[1] &&
        known->number == value.number && !signbit(known->number) == !signbit(value.number))
      return known;
  FoValue *made = memcpy(FO_NEW(lowering->vector->loop->arena, FoValue), &value, sizeof value);
  g_ptr_array_add(lowering->vector->values, made);
  return made;
}

static FoValue *splat(Lowering *lowering, FoValue *scalar) {
  return emit(lowering, (FoValue){FO_VALUE_SPLAT, scalar->type, .operands = {scalar}}, FO_UNIFORM);
}

static FoValue *splat_number(Lowering *lowering, double number, FoTypeKind type) {
  return splat(lowering,
               emit(lowering, (FoValue){FO_VALUE_NUMBER, type, .number = number}, FO_UNIFORM));
}

static bool varies(const FoValue *value) {
  FO_FOR_OPERANDS (operand, value)
    if ((*operand)->variation != FO_UNIFORM)
      return true;
  return false;
}

/* Even in strict code Clang folds `0.5 - 0.5` to +0, which is -0 when rounding downward. And GCC
 * may fold `(float)16777217`, or make an operation early if nothing holds its operands back. */
static void fence_operand(Lowering *lowering, FoValue *made) {
  while (fo_value_is_fused(made->operands[0]))
    made = made->operands[0];
  made->operands[0] = emit(
      lowering, (FoValue){FO_VALUE_FENCE, made->operands[0]->type, .operands = {made->operands[0]}},
      made->variation);
}

static bool needs_fence(const FoValue *value) {
  if (!fo_value_is_operation(value) || (value->variation == FO_SERIAL && value->mask))
    return fo_value_is_operation(value);
  return !varies(value) &&
         (value->variation != FO_UNIFORM || (value->op & (FO_OP_ADD | FO_OP_SUB)) ||
          !fo_loop_is_real(value->operands[0]->type));
}

static FoValue *scalar_of(Lowering *lowering, FoValue *value) {
  if (value->variation == FO_VARYING)
    return emit(lowering,
                (FoValue){FO_VALUE_LANE, value->type, .operands = {vector_of(lowering, value)}},
                FO_SERIAL);
  FoValue *made = g_hash_table_lookup(lowering->scalars, value);
  if (made)
    return made;
  FoValue copy = *value;
  for (unsigned i = 0; i < FO_MAX_OPERANDS && value->operands[i]; i++)
    copy.operands[i] = scalar_of(lowering, value->operands[i]);
  copy.mask = value->mask ? scalar_of(lowering, value->mask) : NULL;
  if (needs_fence(value))
    fence_operand(lowering, &copy);
  made = emit(lowering, copy, value->variation);
  g_hash_table_insert(lowering->scalars, value, made);
  return made;
}

/* The truth value as a mask that is as wide as the type; with FO_TYPE_NONE, as it comes. */
static FoValue *mask_of(Lowering *lowering, FoValue *truth, FoTypeKind type) {
  bool is_uniform = truth->variation == FO_UNIFORM;
  FoValue *mask = is_uniform ? scalar_of(lowering, truth) : vector_of(lowering, truth);
  if (!is_uniform && (!type || fo_number_type(type).size == fo_number_type(mask->type).size))
    return mask;
  return emit(lowering,
              (FoValue){FO_VALUE_MASK, type ?: lowering->vector->widest, .operands = {mask}},
              mask->variation);
}

/* Idle lanes divide by one and otherwise compute on zeros, which raises nothing and gives zero
 * again. This says whether the operand does no harm there as it is. */
static bool is_quiet(const FoValue *user, unsigned index) {
  const FoValue *operand = user->operands[index];
  if (operand->kind == FO_VALUE_NUMBER)
    return user->kind == FO_VALUE_COMPARE ||
           (fabs(operand->number) > 1e-30 && isfinite(operand->number) &&
            (index == 1 ? user->op & (FO_OP_MUL | FO_OP_DIV)
                        : user->op == FO_OP_MUL && user->operands[1]->kind != FO_VALUE_NUMBER));
  while (operand->kind == FO_VALUE_NEGATE)
    operand = operand->operands[0];
  return fo_value_is_operation(operand) && operand->mask == user->mask && !fo_value_is_call(user) &&
         (index == 0 || user->op != FO_OP_DIV);
}

/* In a flat loop, each lane gets the invariant of the member that it holds. */
static FoValue *cycle_of(Lowering *lowering, const FoValue *user, unsigned index) {
  const GPtrArray *peers =
      lowering->vector->peers ? g_hash_table_lookup(lowering->vector->peers, user) : NULL;
  if (!peers || user->operands[index]->variation != FO_UNIFORM ||
      !fo_vector_peers_differ(peers, index))
    return NULL;
  FoValue cycle = {FO_VALUE_CYCLE, .type = user->operands[index]->type};
  for (unsigned i = 0; i < peers->len; i++) {
    const FoValue *peer = peers->pdata[i];
    cycle.operands[i] = scalar_of(lowering, peer->operands[index]);
    cycle.number = peer == user ? i : cycle.number;
  }
  return emit(lowering, cycle, FO_UNIFORM);
}

static FoValue *lower_operand(Lowering *lowering, const FoValue *user, unsigned index) {
  FoValue *operand = user->operands[index];
  FoValue *cycle = cycle_of(lowering, user, index);
  if (cycle)
    return cycle;
  if (fo_value_is_operation(user) && user->mask && !is_quiet(user, index)) {
    FoValue *mask = mask_of(lowering, user->mask, operand->type);
    FoValue active = {FO_VALUE_WHERE, operand->type,
                      .operands = {mask, vector_of(lowering, operand)}};
    if (index == 1 && user->op == FO_OP_DIV) {
      active.kind = FO_VALUE_SELECT;
      active.operands[2] = splat_number(lowering, 1, operand->type);
    }
    return emit(lowering, active, FO_VARYING);
  }
  if (operand->type == FO_TYPE_BOOL)
    return mask_of(lowering, operand, user->kind == FO_VALUE_SELECT ? user->type : FO_TYPE_NONE);
  bool may_stay_scalar = user->kind == FO_VALUE_BINARY &&
                         (fo_loop_is_real(user->type) ||
                          (index == 1 && (user->op & (FO_OPS_SHIFT | FO_OP_DIV | FO_OP_REM)))) &&
                         (index == 1 || user->operands[1]->variation != FO_UNIFORM);
  return operand->variation == FO_UNIFORM && may_stay_scalar ? scalar_of(lowering, operand)
                                                             : vector_of(lowering, operand);
}

/* The scalar loop must take a negative operand of sqrt, to set errno, and one of lrint that an int
 * may not hold. */
static void guard_call(Lowering *lowering, const FoValue *call) {
  const FoFacts *facts = lowering->vector->loop->facts;
  FoValue *sign = call->operands[0];
  if (call->kind == FO_VALUE_LRINT)
    sign = emit(lowering,
                (FoValue){FO_VALUE_BEYOND, sign->type,
                          .operands = {sign, splat_number(lowering, LRINT_LIMIT, sign->type)}},
                FO_VARYING);
  else if (call->kind != FO_VALUE_SQRT ||
           (fo_macro_named(facts->unit, "__NO_MATH_ERRNO__") && !facts->config->in_place))
    return;
  emit(lowering, (FoValue){FO_VALUE_EXIT, .operands = {sign}}, FO_VARYING);
}

static bool is_zero(const FoValue *value) {
  return value->kind == FO_VALUE_NUMBER && value->number == 0 && !signbit(value->number);
}

/* A choice of a value or zero takes one instruction. NULL if it is another value. */
static FoValue *lower_value_or_zero(Lowering *lowering, const FoValue *value) {
  FoValue *const *operands = value->operands;
  if (value->kind != FO_VALUE_SELECT || lowering->vector->peers ||
      is_zero(operands[1]) == is_zero(operands[2]) || !fo_loop_is_real(value->type))
    return NULL;
  FoValue *mask = mask_of(lowering, operands[0], value->type);
  if (is_zero(operands[1]))
    mask = emit(lowering, (FoValue){FO_VALUE_NOT, mask->type, .operands = {mask}}, FO_VARYING);
  FoValue *other = vector_of(lowering, operands[is_zero(operands[1]) ? 2 : 1]);
  return emit(lowering, (FoValue){FO_VALUE_WHERE, value->type, {mask, other}, .name = value->name},
              FO_VARYING);
}

static FoValue *apply(Lowering *lowering, FoValueKind kind, FoTypeKind type, FoValue *operand) {
  return emit(lowering, (FoValue){kind, type, .operands = {operand}}, FO_VARYING);
}

static FoValue *lower_conversion(Lowering *lowering, FoValue conversion) {
  FoValue **operand = conversion.operands;
  /* GCC 12 would make bytes of ints one at a time. */
  if (fo_number_type(conversion.type).size == 1)
    *operand = apply(lowering, FO_VALUE_CONVERT, FO_TYPE_SHORT, *operand);
  FoValue *made = emit(lowering, conversion, FO_VARYING);
  if (!fo_loop_is_real(made->type) || (*operand)->type != FO_TYPE_UINT)
    return made;
  /* Unsigned lanes are converted by way of a sum, which gives -0 for zero if it rounds downward. */
  return apply(lowering, FO_VALUE_ABS, made->type,
               apply(lowering, FO_VALUE_FENCE, made->type, made));
}

static FoValue *lower_vector(Lowering *lowering, FoValue *value) {
  FoValue *masked = lower_value_or_zero(lowering, value);
  if (masked)
    return masked;
  FoValue copy = *value;
  for (unsigned i = 0; i < FO_MAX_OPERANDS && value->operands[i]; i++)
    copy.operands[i] = lower_operand(lowering, value, i);
  copy.mask = value->access && value->mask ? mask_of(lowering, value->mask, value->type) : NULL;
  if (value->type == FO_TYPE_BOOL)
    copy.type = copy.operands[0]->type;
  if (value->op & (FO_OP_AND | FO_OP_OR))
    copy.operands[1] = mask_of(lowering, value->operands[1], copy.type);
  if (value->kind == FO_VALUE_INDEX)
    copy.operands[0] = emit(lowering, (FoValue){FO_VALUE_RAMP, .type = value->type}, FO_UNIFORM);
  if (value->kind == FO_VALUE_STORE && fo_vector_shape(lowering->vector, value) == FO_GROUPED) {
    if (value->access->leader != value->access)
      return NULL;
    for (int i = 1; i < fo_vector_group_size(lowering->vector, value->access); i++)
      copy.operands[i] = vector_of(
          lowering, fo_vector_member(lowering->vector, value->access, i)->store->operands[0]);
  }
  copy.variation = FO_VARYING;
  if (needs_fence(value))
    fence_operand(lowering, &copy);
  guard_call(lowering, &copy);
  return value->kind == FO_VALUE_CONVERT ? lower_conversion(lowering, copy)
                                         : emit(lowering, copy, FO_VARYING);
}

static void start_running(Lowering *lowering) {
  FoVectorLoop *vector = lowering->vector;
  vector->running = fo_arena_list(vector->loop->arena);
  for (unsigned i = 0; vector->carried && i < vector->carried->len; i += FO_CARRIED_LANES) {
    FoValue start = {.kind = FO_VALUE_CYCLE};
    for (unsigned lane = 0; lane < FO_CARRIED_LANES; lane++) {
      FoAccess *access = vector->carried->pdata[i + lane];
      lowering->at = access->store;
      start.type = access->type;
      start.operands[lane] =
          emit(lowering, (FoValue){FO_VALUE_LOAD, access->type, .access = access}, FO_UNIFORM);
    }
    FoValue running = {
        FO_VALUE_RUNNING, start.type, {emit(lowering, start, FO_UNIFORM)}, .name = "running"};
    g_ptr_array_add(vector->running, emit(lowering, running, FO_UNIFORM));
  }
}

/* What a vector of a flat loop continues: the last one before it that held the same members. */
static FoValue *carried_into(Lowering *lowering, unsigned index) {
  const GPtrArray *running = lowering->vector->running;
  if (index < running->len)
    return running->pdata[index];
  const FoAccess *earlier = lowering->vector->carried->pdata[index - running->len];
  return vector_of(lowering, earlier->store->operands[0]);
}

/* It comes last, as a store may take the old value. */
static void update_running(Lowering *lowering) {
  const FoVectorLoop *vector = lowering->vector;
  for (unsigned i = 0; i < vector->running->len; i++) {
    FoValue *next = carried_into(lowering, vector->carried->len + i);
    emit(lowering, (FoValue){FO_VALUE_UPDATE, .operands = {vector->running->pdata[i], next}},
         FO_VARYING);
  }
}

/* A load is made again in each stage that uses it. */
static FoValue *vector_of(Lowering *lowering, FoValue *value) {
  unsigned member;
  if (lowering->vector->carried &&
      g_ptr_array_find(lowering->vector->carried, value->access, &member))
    return value->kind == FO_VALUE_LOAD ? carried_into(lowering, member) : NULL;
  if (value->variation == FO_UNIFORM)
    return splat(lowering, scalar_of(lowering, value));
  if (value->kind == FO_VALUE_LOAD && !value->mask)
    return lower_vector(lowering, value);
  if (!g_hash_table_contains(lowering->vectors, value))
    g_hash_table_insert(lowering->vectors, value, lower_vector(lowering, value));
  return g_hash_table_lookup(lowering->vectors, value);
}

/* Each lane is compared with what the variable held before any of them. */
static void add_change(Lowering *lowering, const FoValue *store) {
  FoValue **changes = &lowering->vector->changes;
  FoValue *mask = mask_of(lowering, store->mask, *changes ? (*changes)->type : FO_TYPE_NONE);
  *changes =
      *changes
          ? emit(lowering, (FoValue){FO_VALUE_BINARY, mask->type, {*changes, mask}, .op = FO_OP_OR},
                 FO_VARYING)
          : mask;
}

static bool implies(const FoValue *mask, const FoValue *truth) {
  return mask == truth ||
         (mask && mask->op == FO_OP_AND &&
          (implies(mask->operands[0], truth) || implies(mask->operands[1], truth)));
}

/* A branch that is rarely taken would otherwise cost every vector its arm. */
static FoValue *find_needed(const FoVectorLoop *vector) {
  GPtrArray *values = vector->loop->values;
  FoValue *needed = ((FoValue *)values->pdata[values->len - 1])->mask;
  bool is_after = false;
  FO_FOR_EACH (FoValue, value, values) {
    if (value->variation == FO_SERIAL ||
        (is_after && (fo_value_is_operation(value) || fo_value_is_statement(value)) &&
         !implies(value->mask, needed)))
      return NULL;
    is_after |= value == needed;
  }
  return needed && needed->variation == FO_VARYING && vector->batch.stages == 1 ? needed : NULL;
}

void fo_vector_lower(FoVectorLoop *vector) {
  g_autoptr(GHashTable) scalars = g_hash_table_new(NULL, NULL);
  g_autoptr(GHashTable) vectors = g_hash_table_new(NULL, NULL);
  Lowering lowering = {vector, scalars, vectors, NULL};
  vector->values = fo_arena_list(vector->loop->arena);
  vector->needed = find_needed(vector);
  start_running(&lowering);
  FO_FOR_EACH (FoValue, value, vector->loop->values) {
    lowering.at = value;
    if (value->kind <= FO_VALUE_LOAD && !value->mask)
      continue;
    (value->variation == FO_VARYING ? vector_of : scalar_of)(&lowering, value);
    if (value == vector->needed)
      emit(&lowering, (FoValue){FO_VALUE_SKIP, .operands = {vector_of(&lowering, value)}},
           FO_VARYING);
    if (vector->keeps_extremum && value->kind == FO_VALUE_STORE && value->variation == FO_SERIAL)
      add_change(&lowering, value);
  }
  update_running(&lowering);
}
