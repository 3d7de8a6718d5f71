/* Sees to it that a compiler knows too little about an operation's operands to fold it, to apply an
 * identity, or to start it early. */
#include "fence/runs.h"
#include "fence/write.h"
#include "syntax/macro.h"
#include <math.h>

bool fo_operands_is_real(const FoType *type) {
  return fo_type_is_floating(type) && !fo_type_is_vector(type) && type->kind != FO_TYPE_ATOMIC;
}

const FoType *fo_operands_converted_type(const FoNode *cast) {
  const FoNode *operand = fo_node_last_child(cast);
  bool is_part = fo_node_is_implicit(operand) && fo_type_same(operand->type, cast->type);
  return operand[is_part].type;
}

bool fo_operands_converts_integer(const FoNode *node) {
  return fo_node_is_cast(node) && node->size > 1 &&
         fo_type_is_integer(fo_operands_converted_type(node));
}

bool fo_operands_is_constant(const FoMarker *marker, FoNode *operand, double *value) {
  bool in_place = marker->facts->config->in_place;
  FoNode *source = fo_fence_source(operand);
  if (fo_node_fence(source) || !fo_node_is_placed(source))
    return false;
  if (fo_operation_literal(operand, value)) {
    *value = fo_fence_may_change(source) ? NAN : *value;
    return true;
  }
  if (fo_node_is_implicit(source) && fo_operation_of(source) == FO_EXACT_CONVERSION)
    source = fo_fence_source(source + 1);
  bool is_integer = fo_type_is_integer(source->type);
  if (in_place || (!is_integer && (marker->is_instance || !fo_type_is_const(source->type))) ||
      source->has_side_effects || fo_locals_named(marker, source) ||
      source->size > FO_MAX_CONSTANT_SIZE)
    return false;
  FO_FOR_SUBTREE (part, source)
    if (part->target && !fo_node_holds(marker->code, part->target))
      return false;
  FoFolded folded = fo_node_fold(source);
  *value = (double)folded.value;
  return folded.kind && fo_type_is_floating(operand->type);
}

/* Whether knowing the operand allows no more than an exact simplification. `x - 0` and `x * 1`
 * would become x, and `a - x * -c` would become `a + x * c`. LLVM does the reverse as well. */
static bool is_harmless(const FoMarker *marker, const FoNode *operation, FoOperand operand,
                        double value, FoFence fence) {
  const FoFacts *facts = marker->facts;
  if (!isfinite(value) || operation->type->kind == FO_TYPE_COMPLEX)
    return false;
  if (fo_operation_of(operation) == FO_COMPARISON)
    return true;
  if (value == 0 || facts->config->fast_math)
    return false;
  if (operand.role != FO_FACTOR)
    return true;
  /* GCC negates any constant vector, to make a sum of a difference. */
  if (fo_type_is_vector(operation->type) && operation->kind != FO_CALL_EXPR)
    return false;
  bool is_ordinary_llvm =
      facts->config->clang && (fence > FO_FENCE || !facts->unit->target.clang_is_strict);
  bool is_dividend = operation->op == FO_OP_DIV && operand.node == operation + 1;
  return (operation->kind == FO_CALL_EXPR || !is_ordinary_llvm) &&
         (fabs(value) != 1 || is_dividend) &&
         (value > 0 || (operation->kind == FO_BINARY_OPERATOR &&
                        fo_node_is_binary(fo_node_user(operation), FO_OP_ADD)));
}

/* Only a constant goes into a vector's lanes whatever its type, or from int to float unremarked. */
static bool is_converted_constant(const FoMarker *marker, FoNode *operand, FoNode *source) {
  bool changes_kind = fo_type_is_vector(operand->type)
                          ? !fo_type_is_vector(source->type)
                          : fo_type_is_floating(operand->type) && fo_type_is_integer(source->type);
  return changes_kind && fo_node_is_implicit(operand) && fo_operation_of(operand) &&
         !marker->is_instance &&
         (!fo_node_fence(source) || fo_operation_of(operand) == FO_CONVERSION) &&
         (!source->has_side_effects || source->kind == FO_SIZEOF_EXPR) && fo_node_fold(source).kind;
}

/* As in `sqrtf(0.5)`, which draws no warning until the constant is hidden. */
static bool narrows_constant(const FoMarker *marker, const FoNode *source) {
  return fo_node_is_implicit(source) && !marker->is_instance &&
         fo_operation_of(source) == FO_EXACT_CONVERSION && fo_operands_is_real(source->type) &&
         fo_operands_is_real(source[1].type) &&
         fo_type_precision(source->type) < fo_type_precision(source[1].type);
}

/* The pointer's declaration, if the node is `*p`. */
static const FoNode *pointer_of(const FoNode *node) {
  return fo_node_is_unary(node, FO_OP_DEREF) && fo_node_strip(node + 1)->kind == FO_NAME_EXPR
             ? fo_node_strip(node + 1)->target
             : NULL;
}

/* A function with several results often reads one back: `*hi = a * b; *lo = fma(a, b, -*hi);`. */
static bool was_just_stored(const FoMarker *marker, const FoNode *source, FoFence fence) {
  return marker->store && pointer_of(source) &&
         pointer_of(source) == pointer_of(marker->store + 1) &&
         fo_notes(marker, marker->store)->stored_by >= fence;
}

void fo_operands_note_write(FoMarker *marker, FoNode *write) {
  const FoNode *value = fo_fence_source(fo_node_last_child(write));
  bool is_fenced = fo_node_is_binary(write, FO_OP_ASSIGN) && fo_type_is_floating(value->type) &&
                   !fo_node_is_cast(value) && !fo_node_is_write(value);
  /* An earlier rewrite may have put `x = FENV_FENCE(x);` between a store and its use. */
  if (!fo_node_fence(value) || !fo_locals_named(marker, write + 1))
    marker->store = is_fenced ? write : NULL;
  fo_notes(marker, write)->stored_by = MAX(fo_notes(marker, value)->held_by, fo_node_fence(value));
}

/* A program that has no <fenv.h> may not link the library that has fegetround. */
bool fo_operands_is_flt_rounds(const FoMarker *marker, FoNode *node) {
  while (fo_node_is_implicit(node))
    node++;
  return fo_type_is_integer(node->type) && fo_node_is_placed(node) &&
         fo_node_first_token(node) == fo_node_last_token(node) &&
         fo_token_is_one_of(&node->tree->source->tokens[fo_node_first_token(node)],
                            "FLT_ROUNDS FENV_FLT_ROUNDS") &&
         fo_macro_named(marker->facts->unit, "FE_UPWARD");
}

/* The value under conversions that have no text here: implicit ones, and those of <tgmath.h>. */
static FoNode *without_unwritten(FoNode *value) {
  while (fo_node_is_implicit(value))
    value++;
  if (!fo_node_is_cast(value) || !fo_node_is_placed(value) ||
      !fo_places_is_system_call(value, fo_node_obstacle(value)))
    return value;
  FoNode *operand = without_unwritten(fo_fence_source(fo_node_last_child(value)));
  return fo_node_is_placed(operand) && !fo_node_obstacle(operand) ? operand : value;
}

static void hide_leaf(FoMarker *marker, FoNode *operand, FoNode *source, FoFence fence) {
  FoLocal *local = fo_locals_named(marker, source);
  if (fo_operands_is_flt_rounds(marker, source) || fo_fence_is_passed_on(source, fence) ||
      was_just_stored(marker, source, fence))
    return;
  if (fo_locals_can_fence_in_place(marker, source, local)) {
    fo_mark(marker, source, FO_FORM_BEFORE, fence);
    fo_locals_assign(marker, local, NULL, fence, NULL);
  } else if (is_converted_constant(marker, operand, source) ||
             (fo_node_is_bit_field(source) && fo_operation_of(operand) == FO_EXACT_CONVERSION &&
              fo_node_is_implicit(operand) && !marker->is_instance)) {
    fo_mark(marker, operand, FO_FORM_CAST, fence);
  } else if (fo_node_is_implicit(source) && fo_operation_of(source) == FO_CONVERSION &&
             !marker->is_instance && fo_operations_is_round_trip(marker, source)) {
    fo_mark(marker, source, FO_FORM_CAST, fence);
  } else if (marker->is_instance && fence == FO_FENCE &&
             (fo_node_user(operand)->op & FO_OPS_ARITHMETIC) &&
             fo_fence_is_constant_integer(source)) {
    fo_mark(marker, source, FO_FORM_AS, fence);
  } else {
    if (narrows_constant(marker, source))
      fo_mark(marker, source, FO_FORM_CAST, fence);
    source = without_unwritten(source);
    if (!fo_type_is_volatile(source->type) && source->type->kind != FO_TYPE_ATOMIC)
      fo_mark(marker, source, FO_FORM_WRAP, fence);
  }
}

/* A template may put a weaker fence between two operations of its instance. */
void fo_operands_settle(FoMarker *marker, FoNode *producer) {
  if (producer && !(marker->is_instance && fo_notes(marker, producer)->held_by > FO_FENCE))
    fo_notes(marker, producer)->is_owed = false;
}

bool fo_operands_hide(FoMarker *marker, FoOperand operand, FoFence fence, bool settles) {
  FoNode *source = fo_fence_source(operand.node);
  double value;
  if (operand.role != FO_FACTOR && operand.role != FO_MINUEND &&
      fo_node_is_unary(source, FO_OP_MINUS) && fo_type_is_floating(source->type) &&
      !fo_operation_literal(source, &value)) {
    source = fo_fence_source(source + 1);
    settles &= operand.role == FO_FUSING_TERM && fo_notes(marker, source)->held_by;
  }
  fo_mark_hidden_conversion(marker, operand.node, fence);
  FoFence held_by = fo_notes(marker, source)->held_by;
  /* In place, the user may be a conversion that only another build makes. */
  settles &= !marker->facts->config->in_place || held_by <= fence ||
             fo_fence_written(fo_node_user(source)) >= held_by ||
             fo_node_is_binary(fo_node_user(source), FO_OPS_ARITHMETIC | FO_OPS_COMPARISON);
  const FoLocal *local = fo_locals_named(marker, source);
  bool was_integer = fo_type_is_integer(source->type) || fo_operands_converts_integer(source);
  bool stays_implicit = fo_node_is_implicit(source) &&
                        !is_converted_constant(marker, source, fo_fence_source(source + 1));
  if (held_by >= fence && !fo_node_is_write(source) && (!was_integer || stays_implicit))
    fo_operands_settle(marker, settles || fo_node_is_implicit(source) ? source : NULL);
  else if (held_by)
    fo_mark_result(marker, source, MAX(fence, held_by));
  else if (fo_locals_is_fresh(marker, local, fence) && settles)
    fo_locals_settle_read(marker, local);
  else if (!fo_locals_is_fresh(marker, local, fence))
    hide_leaf(marker, operand.node, source, fence);
  return !was_integer || (!stays_implicit && fo_type_is_floating(source->type));
}

static bool is_hidden(const FoMarker *marker, FoNode *operand, FoFence fence) {
  const FoNode *source = fo_fence_source(operand);
  return fo_type_is_floating(source->type) && !fo_node_is_cast(source) &&
         (fo_node_fence(source) >= fence || fo_notes(marker, source)->held_by >= fence ||
          fo_locals_is_fresh(marker, fo_locals_named(marker, source), fence));
}

static bool is_held_conversion(const FoMarker *marker, const FoNode *source, FoFence fence) {
  return fo_node_is_implicit(source) ||
         (fo_notes(marker, source)->held_by >= fence && !fo_operands_converts_integer(source));
}

/* No cast can be written for one that <tgmath.h> converts, so another operand is better hidden. */
static bool stays_integer(FoNode *operand) {
  return !fo_node_is_implicit(operand) &&
         fo_type_is_integer(without_unwritten(fo_fence_source(operand))->type);
}

static bool is_same_value(const FoMarker *marker, FoNode *left, FoNode *right, FoFence fence) {
  const FoLocal *one = fo_locals_named(marker, left);
  const FoLocal *other = fo_locals_named(marker, right);
  return fo_locals_is_fresh(marker, one, fence) && fo_locals_is_fresh(marker, other, fence) &&
         one->value == other->value;
}

/* Whether `sum` adds a constant to the value, or subtracts one. */
static bool is_offset_from(const FoMarker *marker, FoNode *sum, FoNode *value, FoFence fence) {
  double constant;
  if (!fo_node_is_binary(sum, FO_OP_ADD | FO_OP_SUB))
    return false;
  FoNode *terms[] = {sum + 1, fo_node_last_child(sum)};
  for (unsigned i = 0; i < 2; i++)
    if (is_same_value(marker, fo_fence_source(terms[i]), value, fence) &&
        fo_operands_is_constant(marker, terms[1 - i], &constant))
      return true;
  return false;
}

/* GCC knows that `x < x` and `x + 1 < x` are false, and would lose their flags. */
static void tell_apart(FoMarker *marker, const FoOperand *operands, FoFence fence) {
  FoNode *left = fo_fence_source(operands[0].node);
  FoNode *right = fo_fence_source(operands[1].node);
  while (fo_node_is_unary(left, FO_OP_MINUS) && fo_node_is_unary(right, FO_OP_MINUS)) {
    left = fo_fence_source(left + 1);
    right = fo_fence_source(right + 1);
  }
  if (is_same_value(marker, left, right, fence) || is_offset_from(marker, left, right, fence))
    fo_mark(marker, right, FO_FORM_WRAP, fence);
  else if (is_offset_from(marker, right, left, fence))
    fo_mark(marker, left, FO_FORM_WRAP, fence);
}

/* Fast-math would also reassociate one operation with the next. A comparison has no identities, so
 * one operand is enough, and `a < b ? a : b` can stay one instruction. */
void fo_operands_hold(FoMarker *marker, FoNode *operation, const FoOperand *operands,
                      unsigned count, FoFence fence, bool is_unknown) {
  bool settles = !marker->facts->config->fast_math || fo_node_is_cast(operation);
  bool compares = fo_operation_of(operation) == FO_COMPARISON && settles;
  const FoOperand *constant = NULL;
  for (unsigned i = 0; compares && i < count; i++)
    is_unknown |= is_hidden(marker, operands[i].node, fence);
  for (unsigned i = 0; i < count; i++) {
    double value;
    if (fo_operands_is_constant(marker, operands[i].node, &value) &&
        is_harmless(marker, operation, operands[i], value, fence))
      constant = constant && !stays_integer(constant->node) ? constant : &operands[i];
    else if (!compares || !is_unknown || is_hidden(marker, operands[i].node, fence) ||
             is_held_conversion(marker, fo_fence_source(operands[i].node), fence))
      is_unknown |= fo_operands_hide(marker, operands[i], fence, settles);
  }
  if (compares && count == 2 && fo_operation_orders(operation))
    tell_apart(marker, operands, fence);
  if (constant && !is_unknown)
    fo_operands_hide(marker, *constant, fence, false);
  fo_notes(marker, operation)->held_by = fence;
  fo_notes(marker, operation)->is_owed = true;
}

void fo_runs_hold(FoMarker *marker, FoNode *operation, const FoOperand *operands, unsigned count,
                  FoFence fence) {
  fo_operands_hold(marker, operation, operands, count, fence, false);
}
