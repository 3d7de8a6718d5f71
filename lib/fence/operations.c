/* What each kind of built-in operation needs. */
#include "facts/conversions.h"
#include "fence/runs.h"
#include "fence/write.h"
#include <math.h>

static FoRole role_in(const FoNode *operation, bool is_left) {
  if (operation->op & (FO_OP_MUL | FO_OP_DIV))
    return FO_FACTOR;
  if (operation->op == FO_OP_SUB && is_left)
    return FO_MINUEND;
  return operation->op & (FO_OP_ADD | FO_OP_SUB) ? FO_FUSING_TERM : FO_TERM;
}

static bool follows_atomic(FoNode *statement) {
  const FoSource *source = statement->tree->source;
  if (!fo_node_is_placed(statement) ||
      !source->tokens[fo_node_first_token(statement) - 1].in_directive)
    return false;
  const FoDirective *before = fo_source_directive_at(source, fo_node_span(statement).begin) - 1;
  /* It may stand under `#ifdef _OPENMP`. */
  if (before->kind == FO_ENDIF && before[-1].last + 1 == before->first)
    before--;
  return before->words && g_str_has_prefix(before->words, "omp atomic");
}

/* It is the statement of the construct, or is captured: `v = x += y`, or `{ x += y; v = x; }`. */
static bool is_atomic_update(FoNode *update) {
  if (!update->tree->config->openmp)
    return false;
  FoNode *user = fo_node_user(update);
  return follows_atomic(update) ||
         ((user->kind == FO_COMPOUND_STMT || fo_node_is_binary(user, FO_OP_ASSIGN)) &&
          follows_atomic(user));
}

static bool has_same_text(FoNode *one, FoNode *other) {
  FoSpan a = fo_node_span(one);
  FoSpan b = fo_node_span(other);
  const char *text = one->tree->source->text;
  return a.end - a.begin == b.end - b.begin &&
         memcmp(text + a.begin, text + b.begin, a.end - a.begin) == 0;
}

/* In an atomic `x = x + y` or `x = y + x`, which must keep its form, that y; else NULL. */
static FoOperand *atomic_operand(FoNode *operation, FoOperand *operands) {
  FoNode *store = fo_node_user(operation);
  if (!fo_node_is_binary(store, FO_OP_ASSIGN) || !is_atomic_update(store))
    return NULL;
  for (int i = 0; i < 2; i++)
    if (has_same_text(operands[i].node, store + 1))
      return &operands[1 - i];
  return NULL;
}

/* Fences the x of `x += y`. Returns whether its value is unknown then. */
static bool hide_place(FoMarker *marker, FoNode *update, FoFence fence) {
  FoNode *place = fo_node_strip(update + 1);
  const FoLocal *local = fo_locals_named(marker, place);
  if (fo_locals_is_fresh(marker, local, fence)) {
    if (!marker->facts->config->fast_math)
      fo_locals_settle_read(marker, local);
  } else if (fo_type_is_volatile(place->type) || place->type->kind == FO_TYPE_ATOMIC ||
             (fo_node_is_unary(place, FO_OP_DEREF) && fo_node_fence(fo_fence_source(place + 1)))) {
    return fo_type_is_floating(place->type);
  } else if (fo_type_is_floating(place->type) &&
             fo_type_same(place->type, fo_node_last_child(update)->type) &&
             fo_update_can_repeat(marker, update)) {
    fo_mark(marker, update, FO_FORM_ASSIGN, fence);
  } else if (update->kind == FO_COMPOUND_ASSIGNMENT &&
             (!fo_node_has_address(place) ||
              (fo_type_is_floating(place->type) &&
               !(marker->is_instance &&
                 fo_fence_is_constant_integer(fo_node_strip(fo_node_last_child(update))))))) {
    return false;
  } else if (fo_node_has_address(place)) {
    fo_mark(marker, place, FO_FORM_POINTER, fence);
  } else {
    fo_mark_fallback(marker, fo_reason("unoptimised", update, "this operand has no address"));
  }
  return fo_type_is_floating(place->type);
}

static bool names_floating_type(FoNode *value) {
  FO_FOR_SUBTREE (part, value)
    if (fo_kind_is_expression(part->kind) && fo_conversions_written_type(part))
      return true;
  return false;
}

static void hold_update(FoMarker *marker, FoNode *update, FoFence fence) {
  FoOperand operand = {fo_node_last_child(update), role_in(update, false)};
  unsigned count = update->kind == FO_COMPOUND_ASSIGNMENT;
  bool is_atomic = is_atomic_update(update);
  fo_operands_hold(marker, update, &operand, count, fence,
                   !is_atomic && hide_place(marker, update, fence));
  fo_operands_settle(marker, is_atomic ? update : NULL);
  /* In another build, `x = F(x) * y` may compute in a wider type, and convert as it stores. */
  if (fo_notes(marker, update)->fences[FO_FORM_ASSIGN] && count &&
      names_floating_type(operand.node))
    fo_mark_result(marker, update, fence);
  fo_locals_define(marker, fo_locals_named(marker, fo_node_strip(update + 1)), update, update);
}

/* Whether one of the siblings makes an operation, or has a fence, before it meets a branch of its
 * own, which the compiler might decide from what it knows. */
static bool surely_computes(const FoNode *from, const FoNode *to) {
  for (const FoNode *arm = from; arm < to; arm = fo_node_end(arm)) {
    const FoNode *end = fo_node_end(arm);
    for (const FoNode *node = arm; node < end; node++) {
      if (fo_operation_is_real(fo_operation_of(node)) ||
          (fo_node_fence(node) && !node->is_unevaluated))
        return true;
      if (node->kind == FO_IF_STMT || node->kind == FO_CONDITIONAL_OPERATOR ||
          fo_node_is_binary(node, FO_OP_AND | FO_OP_OR))
        end = MIN(end, fo_node_end(node + 1));
      else if (fo_node_is_loop(node) || node->kind == FO_SWITCH_STMT ||
               node->kind == FO_LAMBDA_EXPR)
        break;
    }
  }
  return false;
}

/* Then the arms of `F(a) < b ? a : b` are not hidden, and a compiler may know them to be equal. */
static bool compares_copy(const FoMarker *marker, FoNode *comparison) {
  FO_FOR_CHILDREN (operand, comparison) {
    const FoNode *source = fo_fence_source(operand);
    if (fo_notes(marker, source)->fences[FO_FORM_WRAP] || fo_node_fence(source))
      return true;
  }
  return false;
}

/* As in `a < b ? a : b`. A compiler may know any other two arms to be equal, and drop the test. */
static bool chooses_operand(FoNode *comparison, FoNode *choice) {
  const FoNode *first = fo_node_strip(fo_node_child(choice, 1));
  const FoNode *second = fo_node_strip(fo_node_last_child(choice));
  FO_FOR_CHILDREN (operand, comparison) {
    const FoNode *variable = fo_node_strip(operand)->target;
    if (variable && (first->target == variable) != (second->target == variable))
      return true;
  }
  return false;
}

/* A comparison cannot be dropped or delayed if it decides whether a fence is reached. */
static void settle_condition(FoMarker *marker, FoNode *comparison, FoFence fence) {
  FoNode *value = fo_fence_condition(comparison);
  FoNode *user = fo_node_user(value);
  bool chooses = user->kind == FO_CONDITIONAL_OPERATOR && fo_node_holds(user + 1, value);
  bool decides =
      chooses || fo_node_is_binary(user, FO_OP_AND | FO_OP_OR) ||
      ((user->kind == FO_IF_STMT || fo_node_is_loop(user)) && !fo_node_is_discarded(value));
  if (decides && surely_computes(fo_node_end(value), fo_node_end(user))) {
    fo_operands_settle(marker, comparison);
  } else if (chooses && chooses_operand(comparison, user) && !compares_copy(marker, comparison) &&
             (user->type->kind == FO_TYPE_FLOAT || user->type->kind == FO_TYPE_DOUBLE) &&
             (user->category == FO_PRVALUE || fo_fence_is_read(user))) {
    fo_operands_settle(marker, comparison);
    fo_mark(marker, user, FO_FORM_WRAP, fence);
  }
}

/* Widening is exact, but raises a flag for a signalling NaN. */
static bool is_widening(const FoMarker *marker, FoNode *node) {
  double value;
  return fo_operands_is_real(node->type) && fo_operands_is_real(fo_operands_converted_type(node)) &&
         !fo_operation_literal(node, &value) && !fo_operands_is_constant(marker, node, &value);
}

static bool holds_fence(FoNode *value) {
  FO_FOR_SUBTREE (part, value)
    if (fo_node_fence(part))
      return true;
  return false;
}

static FoFence strongest_inside(const FoMarker *marker, FoNode *operation) {
  FoFence fence = FO_NO_FENCE;
  FO_FOR_SUBTREE (part, operation) {
    const FoNotes *notes = fo_notes(marker, part);
    FoFence around = MAX(notes->fences[FO_FORM_WRAP], notes->fences[FO_FORM_UNFOLD]);
    fence = MAX(fence, MAX(notes->held_by, MIN(around, FO_FENCE_ALWAYS)));
  }
  return fence;
}

/* Such a value draws no -Wconversion, but would once it is hidden. So it gets a cast. */
static bool is_seen_to_fit(FoNode *conversion) {
  FoNode *value = fo_node_yielded(conversion);
  if (holds_fence(conversion))
    return false;
  if (value->kind == FO_CALL_EXPR)
    return (fo_decl_is(value->decl, FO_IS_CONSTEXPR) ||
            g_str_equal(fo_node_name(value), "operator()")) &&
           fo_operands_is_real(value->type);
  if (fo_type_is_integer(value->type))
    return fo_node_is_bit_field(value) || value->kind == FO_BINARY_OPERATOR ||
           value->kind == FO_CONDITIONAL_OPERATOR ||
           fo_node_is_unary(value, FO_OP_MINUS | FO_OP_NOT);
  return fo_operands_is_real(conversion[1].type) && conversion->size <= FO_MAX_CONSTANT_SIZE &&
         !conversion->has_side_effects && fo_node_fold(conversion + 1).kind;
}

bool fo_operations_was_constant(const FoMarker *marker, FoNode *node) {
  if (!fo_node_is_implicit(node) || marker->is_instance || !node->tree->source->draft ||
      node->tree->source->draft->patches->len == 0 ||
      (node->type->kind != FO_TYPE_BOOL && fo_operation_of(node) != FO_CONVERSION) ||
      node->size > FO_MAX_CONSTANT_SIZE || fo_operation_of(fo_node_strip(node)) != FO_ARITHMETIC ||
      holds_fence(node))
    return false;
  FO_FOR_SUBTREE (part, node)
    if (part->decl || part->has_side_effects)
      return false;
  return true;
}

/* GCC makes neither conversion, at any level, and programs count on a signalling NaN coming
 * through. */
bool fo_operations_is_round_trip(const FoMarker *marker, FoNode *conversion) {
  FoNode *call =
      conversion->parent->kind == FO_CALL_EXPR && fo_node_strip(conversion)->kind != FO_CALL_EXPR
          ? conversion->parent
          : fo_node_last_child(conversion);
  const FoSummary *callee =
      call->kind == FO_CALL_EXPR ? fo_summaries_of_call(marker->facts->summaries, call) : NULL;
  if (!callee || !g_str_equal(callee->family, "fabs") || !fo_node_is_cast(call->parent) ||
      marker->facts->config->in_place)
    return false;
  const FoNode *widening = fo_node_last_child(call);
  return fo_node_is_implicit(widening) && fo_operation_of(widening) == FO_EXACT_CONVERSION &&
         fo_operands_is_real(widening[1].type) &&
         fo_type_same(widening[1].type, call->parent->type);
}

void fo_operations_hold(FoMarker *marker, FoNode *node, FoOperation operation) {
  if (fo_node_is_cast(node) && fo_operations_is_round_trip(marker, node))
    return;
  FoFence fence = fo_marker_fence_at(marker, node);
  FoOperand operands[] = {{node + 1, role_in(node, true)},
                          {fo_node_last_child(node), role_in(node, false)}};
  bool is_atomic = operation == FO_ARITHMETIC ? atomic_operand(node, operands) != NULL
                                              : fo_node_is_write(node) && is_atomic_update(node);
  if (!fo_node_is_cast(node) && operation != FO_COMPARISON && marker->facts->config->clang &&
      !is_atomic && fo_folding_needs_fences(marker, node))
    fence = FO_FENCE_ALWAYS;
  if (operation == FO_COMPOUND || operation == FO_INCREMENT) {
    hold_update(marker, node, fence);
  } else if (is_atomic) {
    fo_operands_hold(marker, node, atomic_operand(node, operands), 1, fence, false);
    fo_operands_settle(marker, node);
  } else if (operation == FO_ARITHMETIC) {
    fo_operands_hold(marker, node, operands, 2, fence, false);
    /* With its operands hidden, it is as strict as any other. */
    fo_notes(marker, node)->held_by = fo_marker_fence_at(marker, node);
  } else if (operation == FO_COMPARISON) {
    fo_operands_hold(marker, node, operands, 2, fence, false);
    settle_condition(marker, node, fence);
    if (fo_places_is_shut_in(marker->facts, node))
      fo_mark_loose_test(marker, node);
    if (fo_operation_orders(node))
      FO_FOR_CHILDREN (operand, node)
        fo_mark_ordered(marker, operand);
  } else if (operation != FO_EXACT_CONVERSION || is_widening(marker, node) ||
             fo_fence_may_convert(node)) {
    fo_operands_hold(marker, node, &(FoOperand){operands[1].node, FO_FACTOR}, 1, fence, false);
    if (fo_fence_makes_complex(node) ||
        ((operation == FO_CONVERSION || fo_fence_may_convert(node)) && fo_node_is_implicit(node) &&
         !marker->is_instance && is_seen_to_fit(node)))
      fo_mark_result(marker, node, strongest_inside(marker, node));
  }
}

/* The other definition may have a branch, so its result is not left to the next operation. */
void fo_operations_hold_macro(FoMarker *marker, FoNode *call) {
  FoFence fence = fo_marker_fence_at(marker, call);
  fo_operands_hide(marker, (FoOperand){call + 1, FO_FACTOR}, fence, false);
  fo_mark(marker, call, FO_FORM_WRAP, fence);
}

void fo_operations_hold_hidden_conversion(FoMarker *marker, FoNode *value) {
  if (!fo_operands_is_real(value->type) || fo_node_fence(value) ||
      (fo_node_is_implicit(value) && fo_node_fence(value + 1)) ||
      !fo_conversions_has_no_node(value))
    return;
  FoDestination destination = fo_conversions_destination(value);
  if (!destination.type || destination.is_reference || fo_type_is_dependent(destination.type))
    return;
  FoFence fence = fo_marker_fence_at(marker, value);
  fo_operands_hide(marker, (FoOperand){value, FO_FACTOR}, fence, true);
  fo_mark(marker, value, FO_FORM_CAST,
          MAX(fence, (FoFence)fo_notes(marker, fo_fence_source(value))->held_by));
}
