/* Decides whether the iterations of a loop can run side by side, and whether that pays. What only
 * the addresses can tell becomes a check at run time. */
#include "syntax/macro.h"
#include "vector/loop.h"

enum {
  MAX_OVERLAPS = 48,
  MAX_LANES = 16,
  DIVISION_WEIGHT = 4,
  MAX_WEIGHT_IN_ARMS = 8, /* Every lane pays for every arm, however rarely it is taken. */
};

typedef struct {
  FoCountedLoop *loop;
  const FoStatement *statement;
  bool has_stored, has_strict_code;
} Judge;

bool fo_loop_sets_errno(const FoCountedLoop *loop) {
  return !fo_macro_named(loop->facts->unit, "__NO_MATH_ERRNO__") || loop->facts->config->in_place;
}

unsigned fo_value_weight(const FoValue *value) {
  if (value->op == FO_OP_DIV || value->kind == FO_VALUE_SQRT)
    return DIVISION_WEIGHT;
  return value->kind == FO_VALUE_BINARY || value->kind == FO_VALUE_CONVERT ||
         value->kind == FO_VALUE_FMA;
}

static bool is_same_access(const FoAccess *left, const FoAccess *right) {
  if (!left->address.terms || !right->address.terms)
    return !left->address.terms && !right->address.terms &&
           fo_loop_is_same(left->node, right->node);
  return left->address.offset == right->address.offset &&
         fo_affine_is_parallel(&left->address, &right->address);
}

static bool always_loads(const FoValue *value, const FoAccess *access) {
  FoValue *const *operands = value->operands;
  if (value->kind == FO_VALUE_SELECT)
    return always_loads(operands[0], access) ||
           (always_loads(operands[1], access) && always_loads(operands[2], access));
  FO_FOR_OPERANDS (operand, value)
    if (always_loads(*operand, access))
      return true;
  return value->access && is_same_access(value->access, access);
}

/* Whether every iteration has used the element by the end of the statement at hand. */
static bool is_always_used(const Judge *judge, const FoAccess *access) {
  FO_FOR_EACH (FoStatement, statement, judge->loop->statements) {
    if ((statement->access && is_same_access(statement->access, access)) ||
        always_loads(statement->value, access))
      return true;
    if (statement == judge->statement)
      break;
  }
  return false;
}

static bool may_fault(const FoCountedLoop *loop, FoNode *invariant) {
  FO_FOR_SUBTREE (node, invariant)
    if (fo_node_is_binary(node, FO_OP_DIV | FO_OP_REM) ||
        g_ptr_array_find(loop->objects, node, NULL))
      return true;
  return false;
}

/* A macro for 0.5 may become `(1.0 / 3)`, which raises a flag. That is harmless only if the
 * condition computes it anyway. */
static bool may_become_operation(const FoValue *invariant, FoNode *choice) {
  FoNode *node = fo_node_strip(invariant->node);
  FO_FOR_SUBTREE (part, choice + 1)
    if (fo_loop_is_same(part, node))
      return false;
  return fo_loop_is_real(invariant->type) && fo_loop_may_change(node);
}

/* All lanes take both arms of a choice. Lowering gives the idle ones operands that raise nothing,
 * but it has no mask for another width, nor a way to keep them from memory. */
static void check_in_arm(Judge *judge, const FoValue *value, FoNode *choice) {
  FoCountedLoop *loop = judge->loop;
  if ((value->access && !is_always_used(judge, value->access)) ||
      (value->kind == FO_VALUE_INVARIANT && may_fault(loop, value->node)))
    fo_loop_decline(loop, choice, "an arm of its branch reads what other iterations do not");
  if (value->kind == FO_VALUE_INVARIANT && may_become_operation(value, choice))
    fo_loop_decline(loop, choice,
                    "a macro in an arm of its branch may raise a flag in another build");
  if (value->kind == FO_VALUE_CONVERT &&
      (value->type != FO_TYPE_DOUBLE || value->operands[0]->type != FO_TYPE_INT))
    fo_loop_decline(loop, choice, "an arm of its branch has a conversion that could raise a flag");
  loop->weight_in_arms += fo_value_weight(value);
  if (loop->weight_in_arms > MAX_WEIGHT_IN_ARMS)
    fo_loop_decline(loop, choice, "the arms of its branches cost too much to take them all");
}

static void check_value(Judge *judge, const FoValue *value, FoNode *choice) {
  FoCountedLoop *loop = judge->loop;
  FO_FOR_OPERANDS (operand, value)
    check_value(judge, *operand,
                value->kind == FO_VALUE_SELECT && operand != value->operands ? value->node
                                                                             : choice);
  if (choice && !loop->obstacle.rule)
    check_in_arm(judge, value, choice);
  if (value->temporary && !value->temporary->is_set)
    fo_loop_decline(loop, value->node,
                    fo_arena_printf(loop->arena,
                                    "'%s' is carried from one iteration to the next, and the order "
                                    "of its operations is part of the result",
                                    value->temporary->name));
  if (value->kind == FO_VALUE_SQRT && judge->has_stored && fo_loop_sets_errno(loop))
    fo_loop_decline(loop, value->node,
                    "a square root after a store may set errno; use -fno-math-errno");
  loop->weight += fo_value_weight(value);
}

static void check_statement(Judge *judge, const FoStatement *statement) {
  FoCountedLoop *loop = judge->loop;
  judge->statement = statement;
  check_value(judge, statement->value, NULL);
  judge->has_strict_code |=
      fo_state_is_strict(fo_regions_state(loop->function->code, statement->node));
  if (statement->temporary) {
    statement->temporary->is_set = true;
  } else if (statement->access) {
    judge->has_stored = true;
  } else if (judge->has_stored || judge->has_strict_code) {
    fo_loop_decline(loop, statement->node, "its branch comes after work that cannot be done over");
  }
}

static void check_strides(FoCountedLoop *loop) {
  FO_FOR_EACH (FoAccess, access, loop->accesses) {
    long long stride = access->address.stride;
    long long length = fo_type_length(fo_node_strip(access->node + 1)->type);
    if (ABS(stride) != 1)
      fo_loop_decline(loop, access->node,
                      access->is_store ? "it does not store to consecutive elements"
                                       : "it does not read consecutive elements");
    else if (stride == -loop->direction)
      fo_loop_decline(loop, access->node, "it walks its arrays in opposite directions");
    else if (length > 1 && length < FO_MIN_ITERATIONS)
      fo_loop_decline(loop, access->node, "this array has too few elements to gain");
    loop->direction = stride;
  }
  for (unsigned i = 0; i < loop->wrapping->len; i++)
    if (ABS(g_array_index(loop->wrapping, FoTerm, i).factor) > 1)
      fo_loop_decline(loop, loop->node, "a part of a subscript may wrap around");
}

static void add_overlap(FoCountedLoop *loop, FoOverlap overlap) {
  FO_FOR_EACH (FoOverlap, known, loop->overlaps)
    if ((known->kind == overlap.kind ||
         (known->kind == FO_FORWARDS && overlap.kind == FO_KEEPS_ORDER)) &&
        is_same_access(known->first, overlap.first) &&
        is_same_access(known->second, overlap.second))
      return;
  g_ptr_array_add(loop->overlaps, memcpy(FO_NEW(loop->arena, FoOverlap), &overlap, sizeof overlap));
  if (loop->overlaps->len > MAX_OVERLAPS)
    fo_loop_decline(loop, loop->node, "too many of its arrays may overlap");
}

/* `second` must not come, within one vector, to an element before `first` does. */
static void keep_behind(FoCountedLoop *loop, FoOverlap overlap, const char *why) {
  const FoAffine *first = &overlap.first->address;
  const FoAffine *second = &overlap.second->address;
  long long distance = (second->offset - first->offset) * loop->direction;
  if (!fo_affine_is_parallel(first, second) || distance >= MAX_LANES)
    add_overlap(loop, overlap);
  else if (distance > 0)
    fo_loop_decline(loop, overlap.first->node, why);
}

/* The vector loop makes the first access in all lanes before the second in any. A load that takes
 * its lanes from two recent stores is right, but waits until both have reached the cache. */
static void compare_accesses(FoCountedLoop *loop, const FoAccess *first, const FoAccess *second) {
  if (fo_type_size(first->node->type) != fo_type_size(second->node->type)) {
    add_overlap(loop, (FoOverlap){FO_DISJOINT, first, second});
    return;
  }
  keep_behind(loop, (FoOverlap){first->is_store ? FO_KEEPS_ORDER : FO_FORWARDS, first, second},
              "one iteration depends on an element of another");
  if (!second->is_store)
    keep_behind(loop, (FoOverlap){FO_FORWARDS, second, first},
                "its loads would straddle the stores just before them");
}

static void check_dependences(FoCountedLoop *loop) {
  for (unsigned i = 0; i < loop->accesses->len && !loop->obstacle.rule; i++) {
    const FoAccess *access = loop->accesses->pdata[i];
    for (unsigned k = 0; k < i; k++) {
      const FoAccess *earlier = loop->accesses->pdata[k];
      if (access->is_store || earlier->is_store)
        compare_accesses(loop, earlier, access);
    }
    for (unsigned k = 0; access->is_store && k < loop->objects->len; k++) {
      FoAccess *object = FO_NEW(loop->arena, FoAccess);
      object->node = loop->objects->pdata[k];
      add_overlap(loop, (FoOverlap){FO_MISSES, access, object});
    }
  }
}

void fo_loop_check_legality(FoCountedLoop *loop) {
  Judge judge = {.loop = loop};
  FO_FOR_EACH (FoStatement, statement, loop->statements)
    check_statement(&judge, statement);
  if (loop->weight == 0)
    fo_loop_decline(loop, loop->node, "it makes no floating-point operation");
  if (!judge.has_stored)
    fo_loop_decline(loop, loop->node, "it stores no elements");
  check_strides(loop);
  check_dependences(loop);
}
