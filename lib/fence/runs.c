/* Fences the values that enter and leave each run of operations.
 *
 * A run is straight code with no call of unknown effect in it, so the environment is fixed, and a
 * compiler may schedule, merge and fuse its operations as it likes. It cannot fold them or start
 * them early, since each operand is a harmless constant or comes out of a fence in the run. It
 * cannot drop or delay them, since each result goes into a fence in the run. Either may be by way
 * of other operations, and of local variables that nothing else reads:
 *
 *     t = a * b;                 t = FENV_FENCE(a) * FENV_FENCE(b);
 *     *p = t + 0.5;              *p = FENV_FENCE(t + 0.5);
 *
 * A branch ends a run too: code after it may be speculated, or folded with what the test shows. */
#include "facts/barriers.h"
#include "facts/conversions.h"
#include "facts/variables.h"
#include "fence/marks.h"
#include "syntax/macro.h"
#include <math.h>

/* In nodes. Folding takes time in proportion. */
enum { MAX_CONSTANT_SIZE = 32 };

typedef struct FoLocal {
  unsigned run;     /* Of its last write. */
  FoFence held_by;  /* The fence that hides the value then written, if one does. */
  FoNode *producer; /* The operation that gave it, or NULL. */
  FoNode *last_write, *last_use;
  GPtrArray *survivors; /* The producers whose value it still had when their run ended. */
  FoNode *read_until;   /* A value that is written before here may be read in a later run. */
} Local;

static void end_run(FoMarker *marker) {
  marker->run++;
  marker->store = NULL;
}

static Local *local_of(const FoMarker *marker, const FoNode *name) {
  return name->kind == FO_NAME_EXPR && name->target && fo_node_holds(marker->root, name->target)
             ? fo_notes(marker, name->target)->local
             : NULL;
}

static bool is_fresh(const FoMarker *marker, const Local *local, FoFence fence) {
  return local && local->run == marker->run && local->held_by >= fence;
}

static void assign(FoMarker *marker, Local *local, FoNode *write, FoFence held_by,
                   FoNode *producer) {
  if (!local->survivors)
    local->survivors = fo_arena_list(marker->root->tree->arena);
  if (local->producer && local->run == marker->run)
    g_ptr_array_set_size(local->survivors, (int)local->survivors->len - 1);
  if (producer)
    g_ptr_array_add(local->survivors, producer);
  *local = (Local){marker->run,     held_by,          producer,         write,
                   local->last_use, local->survivors, local->read_until};
}

/* A read counts as a leak until an operation takes it, or a fence that is already written. */
static void note_read(FoMarker *marker, FoNode *name) {
  Local *local = local_of(marker, name);
  if (!local || fo_use_of(name) == FO_ASSIGNS)
    return;
  if (local->run == marker->run) {
    FoNotes *notes = local->producer ? fo_notes(marker, local->producer) : NULL;
    if (notes && notes->held_by == FO_FENCE && fo_node_fence(name->parent) == FO_FENCE)
      notes->is_owed = false;
    else if (notes)
      notes->leaks++;
    return;
  }
  FoNode *until = marker->has_label ? fo_node_end(marker->root) : name;
  for (FoNode *outer = marker->loop; outer && outer > name->target; outer = outer->parent)
    until = fo_node_is_loop(outer) ? MAX(until, fo_node_end(outer)) : until;
  local->read_until = MAX(local->read_until, until);
}

static bool is_real(const FoType *type) {
  return fo_type_is_floating(type) && !fo_type_is_vector(type) && type->kind != FO_TYPE_ATOMIC;
}

/* In C++ a cast leaves its work to an implicit conversion under it. */
static const FoType *converted_type(const FoNode *cast) {
  const FoNode *operand = fo_node_last_child(cast);
  bool is_part = fo_node_is_implicit(operand) && fo_type_same(operand->type, cast->type);
  return operand[is_part].type;
}

static bool converts_integer(const FoNode *node) {
  return fo_node_is_cast(node) && node->size > 1 && fo_type_is_integer(converted_type(node));
}

static bool keeps_old_value(const FoNode *update) {
  return fo_node_is_unary(update, FO_OP_POST_STEP) && !fo_node_is_discarded(update);
}

/* Whether all that the use can do to the variable shows in the tree. */
static bool is_plain_use(const FoMarker *marker, const FoNode *use, bool has_lambda) {
  if (marker->has_barriers && use->parent->kind == FO_ASM_STMT && !has_lambda)
    return true;
  if (use->kind != FO_NAME_EXPR || (fo_use_of(use) & (FO_ESCAPES | FO_DECAYS)) ||
      (has_lambda && fo_node_function(use) != fo_node_function(use->target)) ||
      use->parent->kind == FO_LAMBDA_EXPR)
    return false;
  const FoNode *user = fo_node_user(use);
  return !(fo_use_of(use) & (FO_ASSIGNS | FO_UPDATES)) ||
         (fo_node_is_write(user) && !keeps_old_value(user));
}

/* Only the code's own variables are followed, since outlining may put others behind a pointer. */
static void find_locals(FoMarker *marker, FoNode *code) {
  bool has_lambda = false;
  FO_FOR_SUBTREE (node, code) {
    marker->has_label |= node->kind == FO_LABEL_STMT;
    has_lambda |= node->kind == FO_LAMBDA_EXPR || node->kind == FO_BLOCK_EXPR;
    if ((node->kind == FO_VAR_DECL || node->kind == FO_PARAM_DECL) &&
        fo_type_is_floating(node->type) && node->type->kind != FO_TYPE_ATOMIC &&
        !fo_type_is_volatile(node->type) && !fo_decl_is(node->decl, FO_HAS_STATIC_STORAGE) &&
        !(marker->is_instance && node->type->sugar))
      fo_notes(marker, node)->local = FO_NEW(code->tree->arena, Local);
    Local **local = node->target && fo_node_holds(code, node->target)
                        ? &fo_notes(marker, node->target)->local
                        : NULL;
    if (local && *local && is_plain_use(marker, node, has_lambda))
      (*local)->last_use = node;
    else if (local)
      *local = NULL;
  }
}

/* A constant in a macro or a table may change after the source has been rewritten in place. */
static bool is_constant(const FoMarker *marker, FoNode *operand, double *value) {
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
      source->has_side_effects || local_of(marker, source) || source->size > MAX_CONSTANT_SIZE)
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
  bool is_ordinary_llvm =
      facts->config->clang && (fence > FO_FENCE || !facts->unit->target.clang_is_strict);
  bool is_dividend = operation->op == FO_OP_DIV && operand.node == operation + 1;
  return (operation->kind == FO_CALL_EXPR || !is_ordinary_llvm) &&
         (fabs(value) != 1 || is_dividend) &&
         (value > 0 || (operation->kind == FO_BINARY_OPERATOR &&
                        fo_node_is_binary(fo_node_user(operation), FO_OP_ADD)));
}

static bool is_last_read(const FoMarker *marker, FoNode *name, const Local *local) {
  FoNode *statement = marker->statement;
  if (local->last_use == name && marker->loop < name->target)
    return true;
  if (!fo_node_is_binary(statement, FO_OP_ASSIGN) || statement[1].target != name->target)
    return false;
  FO_FOR_SUBTREE (other, fo_node_last_child(statement))
    if (other != name && other->target == name->target)
      return false;
  return true;
}

/* A fence on a copy would cost a move if the variable lives on. */
static bool can_fence_in_place(const FoMarker *marker, FoNode *name, const Local *local) {
  FoNode *statement = marker->statement;
  if (!local || !statement || marker->is_instance || !marker->plan->function->is_strict ||
      marker->statement_run != marker->run || local->last_write >= statement ||
      is_last_read(marker, name, local) || fo_type_is_const(name->type) ||
      (statement->kind == FO_DECL_STMT &&
       (marker->facts->config->declarations_first || fo_unit_is_c89(name->tree->unit))) ||
      fo_decl_is(fo_node_function(name)->decl, FO_IS_CONSTEXPR) || !fo_node_is_placed(statement))
    return false;
  const FoSource *source = name->tree->source;
  FoSpan span = fo_node_span(statement);
  const FoToken *first = &source->tokens[fo_node_first_token(statement)];
  const FoDirective *next = fo_source_directive_at(source, span.begin);
  return !first->call && !source->tokens[fo_node_first_token(name)].call &&
         next->span.begin > fo_node_span(name).begin && !fo_token_is(first - 1, "__extension__") &&
         (!first[-1].in_directive || next[-1].kind != FO_PRAGMA || fo_pragma_is_floating(next - 1));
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

static void note_write(FoMarker *marker, FoNode *write) {
  const FoNode *value = fo_fence_source(fo_node_last_child(write));
  bool is_fenced = fo_node_is_binary(write, FO_OP_ASSIGN) && fo_type_is_floating(value->type) &&
                   !fo_node_is_cast(value) && !fo_node_is_write(value);
  marker->store = is_fenced ? write : NULL;
  fo_notes(marker, write)->stored_by = MAX(fo_notes(marker, value)->held_by, fo_node_fence(value));
}

/* It becomes a call of fegetround. A program that has no <fenv.h> may not link that. */
static bool is_flt_rounds(const FoMarker *marker, FoNode *node) {
  while (fo_node_is_implicit(node))
    node++;
  return fo_type_is_integer(node->type) && fo_node_is_placed(node) &&
         fo_node_first_token(node) == fo_node_last_token(node) &&
         fo_token_is_one_of(&node->tree->source->tokens[fo_node_first_token(node)],
                            "FLT_ROUNDS FENV_FLT_ROUNDS") &&
         fo_macro_named(marker->facts->unit, "FE_UPWARD");
}

static void hide_leaf(FoMarker *marker, FoNode *operand, FoNode *source, FoFence fence) {
  Local *local = local_of(marker, source);
  if (is_flt_rounds(marker, source) || fo_fence_is_passed_on(source, fence) ||
      was_just_stored(marker, source, fence))
    return;
  if (can_fence_in_place(marker, source, local)) {
    fo_mark(marker, source, FO_FORM_BEFORE, fence);
    assign(marker, local, NULL, fence, NULL);
  } else if (is_converted_constant(marker, operand, source) ||
             (fo_node_is_bit_field(source) && fo_operation_of(operand) == FO_EXACT_CONVERSION &&
              fo_node_is_implicit(operand) && !marker->is_instance)) {
    fo_mark(marker, operand, FO_FORM_CAST, fence);
  } else if (marker->is_instance && fence == FO_FENCE &&
             fo_node_is_binary(fo_node_user(operand), FO_OPS_ARITHMETIC) &&
             fo_fence_is_constant_integer(source)) {
    fo_mark(marker, source, FO_FORM_AS, fence);
  } else {
    while (fo_node_is_implicit(source))
      source++;
    if (!fo_type_is_volatile(source->type) && source->type->kind != FO_TYPE_ATOMIC)
      fo_mark(marker, source, FO_FORM_WRAP, fence);
  }
}

/* A template may put a weaker fence between two operations of its instance. */
static void settle(FoMarker *marker, FoNode *producer) {
  if (producer && !(marker->is_instance && fo_notes(marker, producer)->held_by > FO_FENCE))
    fo_notes(marker, producer)->is_owed = false;
}

static void settle_read(FoMarker *marker, const Local *local) {
  settle(marker, local->producer);
  if (local->producer)
    fo_notes(marker, local->producer)->leaks--;
}

/* Makes the operand unknown to the compiler. Returns false if it still knows bounds for it, as it
 * does for what was an integer: then `1 + tiny * x` may be folded. */
static bool hide(FoMarker *marker, FoOperand operand, FoFence fence, bool settles) {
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
  const Local *local = local_of(marker, source);
  bool was_integer = fo_type_is_integer(source->type) || converts_integer(source);
  bool stays_implicit = fo_node_is_implicit(source) &&
                        !is_converted_constant(marker, source, fo_fence_source(source + 1));
  if (held_by >= fence && !fo_node_is_write(source) && (!was_integer || stays_implicit))
    settle(marker, settles || fo_node_is_implicit(source) ? source : NULL);
  else if (held_by)
    fo_mark_result(marker, source, MAX(fence, held_by));
  else if (is_fresh(marker, local, fence) && settles)
    settle_read(marker, local);
  else if (!is_fresh(marker, local, fence))
    hide_leaf(marker, operand.node, source, fence);
  return !was_integer || (!stays_implicit && fo_type_is_floating(source->type));
}

static bool is_hidden(const FoMarker *marker, FoNode *operand, FoFence fence) {
  const FoNode *source = fo_fence_source(operand);
  return fo_type_is_floating(source->type) && !fo_node_is_cast(source) &&
         (fo_node_fence(source) >= fence || fo_notes(marker, source)->held_by >= fence ||
          is_fresh(marker, local_of(marker, source), fence));
}

/* Fast-math would also reassociate one operation with the next. A comparison has no identities, so
 * one operand is enough, and `a < b ? a : b` can stay one instruction. */
static void hold(FoMarker *marker, FoNode *operation, const FoOperand *operands, unsigned count,
                 FoFence fence, bool is_unknown) {
  bool settles = !marker->facts->config->fast_math || fo_node_is_cast(operation);
  bool compares = fo_operation_of(operation) == FO_COMPARISON && settles;
  const FoOperand *constant = NULL;
  for (unsigned i = 0; compares && i < count; i++)
    is_unknown |= is_hidden(marker, operands[i].node, fence);
  for (unsigned i = 0; i < count; i++) {
    double value;
    if (is_constant(marker, operands[i].node, &value) &&
        is_harmless(marker, operation, operands[i], value, fence))
      constant = constant ? constant : &operands[i];
    else if (!compares || !is_unknown || is_hidden(marker, operands[i].node, fence) ||
             fo_node_is_implicit(fo_fence_source(operands[i].node)))
      is_unknown |= hide(marker, operands[i], fence, settles);
  }
  if (constant && !is_unknown)
    hide(marker, *constant, fence, false);
  fo_notes(marker, operation)->held_by = fence;
  fo_notes(marker, operation)->is_owed = true;
}

void fo_runs_hold(FoMarker *marker, FoNode *operation, const FoOperand *operands, unsigned count,
                  FoFence fence) {
  hold(marker, operation, operands, count, fence, false);
}

static FoRole role_in(const FoNode *operation, bool is_left) {
  if (operation->op & (FO_OP_MUL | FO_OP_DIV))
    return FO_FACTOR;
  if (operation->op == FO_OP_SUB && is_left)
    return FO_MINUEND;
  return operation->op & (FO_OP_ADD | FO_OP_SUB) ? FO_FUSING_TERM : FO_TERM;
}

static void define(FoMarker *marker, Local *local, FoNode *write, FoNode *value) {
  if (!local)
    return;
  FoNode *source = value ? fo_fence_source(value) : NULL;
  const Local *other = source ? local_of(marker, source) : NULL;
  if (is_fresh(marker, other, FO_FENCE))
    assign(marker, local, write, other->held_by, NULL);
  else if (source && (source == write || !fo_node_is_write(source)) &&
           fo_type_is_floating(source->type) && !converts_integer(source))
    assign(marker, local, write, MAX(fo_notes(marker, source)->held_by, fo_node_fence(source)),
           fo_notes(marker, source)->held_by ? source : NULL);
  else
    assign(marker, local, write, FO_NO_FENCE, NULL);
  /* The value of an assignment may be used on the spot too. */
  if (local->producer && write->kind != FO_VAR_DECL && !fo_node_is_discarded(write))
    fo_notes(marker, local->producer)->leaks++;
}

static bool is_atomic_update(FoNode *update) {
  const FoSource *source = update->tree->source;
  const FoDirective *before = source->tokens[fo_node_first_token(update) - 1].in_directive
                                  ? fo_source_directive_at(source, fo_node_span(update).begin) - 1
                                  : NULL;
  return before && before->words && g_str_has_prefix(before->words, "omp atomic");
}

/* Fences the x of `x += y`. Returns whether its value is unknown then. */
static bool hide_place(FoMarker *marker, FoNode *update, FoFence fence) {
  FoNode *place = fo_node_strip(update + 1);
  const Local *local = local_of(marker, place);
  if (is_fresh(marker, local, fence)) {
    if (!marker->facts->config->fast_math)
      settle_read(marker, local);
  } else if (fo_type_is_volatile(place->type) || place->type->kind == FO_TYPE_ATOMIC ||
             (fo_node_is_unary(place, FO_OP_DEREF) && fo_node_fence(fo_fence_source(place + 1)))) {
    return fo_type_is_floating(place->type);
  } else if (fo_type_is_floating(place->type) &&
             fo_type_same(place->type, fo_node_last_child(update)->type) &&
             fo_update_can_repeat(marker, update)) {
    fo_mark(marker, update, FO_FORM_ASSIGN, fence);
  } else if (update->kind == FO_COMPOUND_ASSIGNMENT &&
             (fo_type_is_floating(place->type) || !fo_node_has_address(place))) {
    return false;
  } else if (fo_node_has_address(place)) {
    fo_mark(marker, place, FO_FORM_POINTER, fence);
  } else {
    fo_mark_fallback(marker, fo_reason("unoptimised", update, "this operand has no address"));
  }
  return fo_type_is_floating(place->type);
}

static void hold_update(FoMarker *marker, FoNode *update, FoFence fence) {
  FoOperand operand = {fo_node_last_child(update), role_in(update, false)};
  unsigned count = update->kind == FO_COMPOUND_ASSIGNMENT;
  bool is_atomic = is_atomic_update(update);
  hold(marker, update, &operand, count, fence, !is_atomic && hide_place(marker, update, fence));
  settle(marker, is_atomic ? update : NULL);
  define(marker, local_of(marker, fo_node_strip(update + 1)), update, update);
}

static bool holds_operation(const FoNode *from, const FoNode *to) {
  for (; from < to; from++)
    if (fo_operation_is_real(fo_operation_of(from)))
      return true;
  return false;
}

/* A comparison cannot be dropped or delayed if it decides whether a fence is reached. */
static void settle_condition(FoMarker *marker, FoNode *comparison, FoFence fence) {
  FoNode *value = comparison;
  FoNode *user = fo_node_user(value);
  while (fo_node_is_unary(user, FO_OP_NOT) ||
         (fo_node_is_binary(user, FO_OP_AND | FO_OP_OR) &&
          !holds_operation(fo_node_end(value), fo_node_end(user))) ||
         (user->kind == FO_CALL_EXPR && g_str_equal(fo_node_name(user), "__builtin_expect"))) {
    value = user;
    user = fo_node_user(value);
  }
  bool chooses = user->kind == FO_CONDITIONAL_OPERATOR && fo_node_holds(user + 1, value);
  bool decides =
      chooses || fo_node_is_binary(user, FO_OP_AND | FO_OP_OR) ||
      ((user->kind == FO_IF_STMT || fo_node_is_loop(user)) && !fo_node_is_discarded(value));
  if (decides && holds_operation(fo_node_end(value), fo_node_end(user))) {
    settle(marker, comparison);
  } else if (chooses && fo_type_is_floating(user->type) &&
             (user->category == FO_PRVALUE || fo_fence_is_read(user))) {
    settle(marker, comparison);
    fo_mark(marker, user, FO_FORM_WRAP, fence);
  }
}

/* Clang folds 0.0 / 0.0 in an automatic aggregate, and the flag is lost (C17 F.8.5). It also folds
 * 1.0 - 1.0 to +0, which is wrong when rounding downward; and `x - x`, once it has learnt x. */
static bool is_folded_by_clang(const FoNode *node) {
  const FoNode *left = fo_node_strip(node + 1);
  const FoNode *right = fo_node_strip(fo_node_last_child(node));
  double a;
  double b;
  if ((node->op & (FO_OP_ADD | FO_OP_SUB)) && fo_fence_known_value(left, &a) &&
      fo_fence_known_value(right, &b))
    return a == (node->op == FO_OP_SUB ? b : -b);
  if (node->op == FO_OP_SUB && left->kind == FO_NAME_EXPR && right->kind == FO_NAME_EXPR &&
      left->decl == right->decl)
    return true;
  if (!fo_operation_literal(left, &a) && !fo_type_is_const(left->type))
    return false;
  const FoNode *user = node->parent;
  while (fo_kind_is_expression(user->kind) && user->kind != FO_INIT_LIST_EXPR)
    user = user->parent;
  return user->kind == FO_INIT_LIST_EXPR && !isfinite(fo_node_fold(node).value);
}

/* Widening is exact, but raises a flag for a signalling NaN. */
static bool is_widening(const FoMarker *marker, FoNode *node) {
  double value;
  return is_real(node->type) && is_real(converted_type(node)) &&
         !fo_operation_literal(node, &value) && !is_constant(marker, node, &value);
}

static bool holds_fence(FoNode *value) {
  FO_FOR_SUBTREE (part, value)
    if (fo_node_fence(part))
      return true;
  return false;
}

static FoFence strongest_inside(const FoMarker *marker, FoNode *operation) {
  FoFence fence = FO_NO_FENCE;
  FO_FOR_SUBTREE (part, operation)
    fence = MAX(fence, fo_notes(marker, part)->held_by);
  return fence;
}

/* Such a value draws no -Wconversion, but would once it is hidden. So it gets a cast. */
static bool is_seen_to_fit(FoNode *conversion) {
  FoNode *value = fo_node_strip(conversion);
  if (holds_fence(conversion))
    return false;
  if (fo_type_is_integer(value->type))
    return fo_node_is_bit_field(value) ||

           value->kind == FO_BINARY_OPERATOR || value->kind == FO_CONDITIONAL_OPERATOR ||
           fo_node_is_unary(value, FO_OP_MINUS | FO_OP_NOT);
  return is_real(conversion[1].type) && conversion->size <= MAX_CONSTANT_SIZE &&
         !conversion->has_side_effects && fo_node_fold(conversion + 1).kind;
}

/* Likewise for `!(1.0 / 3)`. */
static bool tests_constant(const FoMarker *marker, FoNode *node) {
  if (!fo_node_is_implicit(node) || node->type->kind != FO_TYPE_BOOL || marker->is_instance ||
      node->size > MAX_CONSTANT_SIZE || fo_operation_of(fo_node_strip(node)) != FO_ARITHMETIC ||
      holds_fence(node))
    return false;
  FO_FOR_SUBTREE (part, node)
    if (part->decl || part->has_side_effects)
      return false;
  return true;
}

/* Whether it is one of the two conversions in `(float)fabs(narrow)`. GCC makes neither, at any
 * level, and programs count on a signalling NaN coming through. */
static bool is_round_trip(const FoMarker *marker, FoNode *conversion) {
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
         is_real(widening[1].type) && fo_type_same(widening[1].type, call->parent->type);
}

static void hold_operation(FoMarker *marker, FoNode *node, FoOperation operation) {
  if (fo_node_is_cast(node) && is_round_trip(marker, node))
    return;
  FoFence fence = fo_marker_fence_at(marker, node);
  FoOperand operands[] = {{node + 1, role_in(node, true)},
                          {fo_node_last_child(node), role_in(node, false)}};
  if (operation == FO_COMPOUND || operation == FO_INCREMENT) {
    hold_update(marker, node, fence);
  } else if (operation == FO_ARITHMETIC) {
    bool is_folded = marker->facts->config->clang && is_folded_by_clang(node);
    hold(marker, node, operands, 2, is_folded ? FO_FENCE_ALWAYS : fence, false);
  } else if (operation == FO_COMPARISON) {
    hold(marker, node, operands, 2, fence, false);
    settle_condition(marker, node, fence);
  } else if (operation != FO_EXACT_CONVERSION || is_widening(marker, node) ||
             fo_fence_may_convert(node)) {
    hold(marker, node, &(FoOperand){operands[1].node, FO_FACTOR}, 1, fence, false);
    if (operation == FO_CONVERSION && fo_node_is_implicit(node) && !marker->is_instance &&
        is_seen_to_fit(node))
      fo_mark_result(marker, node, strongest_inside(marker, node));
  }
}

/* The other definition may have a branch, so its result is not left to the next operation. */
static void hold_macro(FoMarker *marker, FoNode *call) {
  FoFence fence = fo_marker_fence_at(marker, call);
  hide(marker, (FoOperand){call + 1, FO_FACTOR}, fence, false);
  fo_mark(marker, call, FO_FORM_WRAP, fence);
}

/* The tree has no node for the conversion in `{.narrow = x}`, or for one in another build. */
static void hold_hidden_conversion(FoMarker *marker, FoNode *value) {
  if (!is_real(value->type) || fo_node_fence(value) ||
      (fo_node_is_implicit(value) && fo_node_fence(value + 1)) ||
      !fo_conversions_has_no_node(value))
    return;
  FoDestination destination = fo_conversions_destination(value);
  if (!destination.type || destination.is_reference || fo_type_is_dependent(destination.type))
    return;
  FoFence fence = fo_marker_fence_at(marker, value);
  hide(marker, (FoOperand){value, FO_FACTOR}, fence, true);
  fo_mark(marker, value, FO_FORM_CAST, fence);
}

/* Whether each of its children runs once, and control goes on to the next. */
static bool is_straight(const FoNode *node) {
  switch (node->kind) {
  case FO_BINARY_OPERATOR:
    return !(node->op & (FO_OP_AND | FO_OP_OR));
  case FO_CONDITIONAL_OPERATOR:
  case FO_GENERIC_EXPR:
  case FO_LAMBDA_EXPR:
  case FO_BLOCK_EXPR:
  case FO_UNEXPOSED_EXPR:
  case FO_NEW_EXPR:
  case FO_DELETE_EXPR:
  case FO_THROW_EXPR:
  case FO_AWAIT_EXPR:
  case FO_PACK_EXPANSION_EXPR:
    return false;
  case FO_VAR_DECL:
    return fo_type_is_scalar(node->type) && !fo_decl_is(node->decl, FO_HAS_STATIC_STORAGE);
  case FO_COMPOUND_STMT:
  case FO_DECL_STMT:
  case FO_NULL_STMT:
    return true;
  default:
    return !fo_kind_is_statement(node->kind) && !fo_kind_is_declaration(node->kind);
  }
}

/* Whether its first child at least runs, straight after what went before. */
static bool starts_straight(const FoNode *node) {
  return is_straight(node) || node->kind == FO_IF_STMT || node->kind == FO_RETURN_STMT ||
         node->kind == FO_CONDITIONAL_OPERATOR || node->kind == FO_BINARY_OPERATOR ||
         (node->kind == FO_VAR_DECL && !fo_decl_is(node->decl, FO_HAS_STATIC_STORAGE));
}

/* The program's own `asm volatile("" : "+x"(v))` does what `v = FENV_FENCE_ALWAYS(v)` would. */
static void pass_barrier(FoMarker *marker, FoNode *statement) {
  Local *local = local_of(marker, statement + 1);
  if (local->run == marker->run)
    settle(marker, local->producer);
  else
    note_read(marker, statement + 1);
  assign(marker, local, statement, FO_FENCE_ALWAYS, NULL);
}

static void visit(FoMarker *marker, FoNode *node);

/* The destructor of a temporary runs at the end of its statement, and has no node. */
static void visit_child(FoMarker *marker, FoNode *child) {
  unsigned run = marker->run;
  FoKind around = child->parent->kind;
  if (around == FO_COMPOUND_STMT) {
    marker->statement = child;
    marker->statement_run = run;
  }
  visit(marker, child);
  if (!is_straight(child->parent) || (child->tree->unit->is_cxx && marker->run != run &&
                                      (around == FO_COMPOUND_STMT || around == FO_DECL_STMT)))
    end_run(marker);
}

/* An ordinary lambda has its own plan, and a capture has no text besides its name. */
static bool is_passed_over(const FoMarker *marker, const FoNode *node) {
  if (node->kind == FO_LAMBDA_EXPR && node != marker->code && !marker->is_instance)
    return !fo_state_is_strict(fo_regions_state(marker->plan->function->code, node));
  return node->parent && node->parent->kind == FO_LAMBDA_EXPR &&
         fo_node_strip(node)->kind == FO_NAME_EXPR;
}

static void visit(FoMarker *marker, FoNode *node) {
  if (is_passed_over(marker, node))
    return;
  if (marker->has_barriers && node->kind == FO_ASM_STMT && local_of(marker, node + 1)) {
    pass_barrier(marker, node);
    return;
  }
  if (!starts_straight(node))
    end_run(marker);
  FoNode *loop = marker->loop;
  marker->loop = fo_node_is_loop(node) ? node : loop;
  FO_FOR_CHILDREN (child, node)
    visit_child(marker, child);
  marker->loop = loop;
  if (node->is_unevaluated || node->is_constant)
    return;
  bool has_text = fo_kind_is_expression(node->kind) && fo_node_is_placed(node);
  bool ends_run = node->kind == FO_COMPOUND_STMT;
  if (node->tree->unit->is_cxx && fo_templates_mark(marker, node))
    ends_run = true;
  else if (node->kind == FO_CALL_EXPR)
    ends_run = !has_text || fo_calls_mark(marker, node);
  else if (has_text && (fo_operation_of(node) || fo_fence_may_convert(node)))
    hold_operation(marker, node, fo_operation_of(node));
  else if (has_text && tests_constant(marker, node))
    fo_mark(marker, node, FO_FORM_CAST, FO_FENCE_ALWAYS);
  else if (fo_fence_may_compute(node))
    hold_macro(marker, node);
  else if (node->kind == FO_NAME_EXPR)
    note_read(marker, node);
  else if (node->kind == FO_VAR_DECL && node->type->kind == FO_TYPE_RECORD)
    fo_calls_mark_defaults(marker, node);
  else if (node->kind == FO_VAR_DECL)
    define(marker, fo_notes(marker, node)->local, node, fo_node_initializer(node));
  else if (fo_node_is_binary(node, FO_OP_ASSIGN))
    define(marker, local_of(marker, fo_node_strip(node + 1)), node, fo_node_last_child(node));
  if (fo_node_is_write(node))
    note_write(marker, node);
  else if (node->kind == FO_CALL_EXPR && !fo_notes(marker, node)->held_by)
    marker->store = NULL;
  if ((node->kind == FO_INTEGER_LITERAL || node->kind == FO_PAREN_EXPR) &&
      marker->facts->config->gcc && is_flt_rounds(marker, node))
    fo_mark(marker, node, FO_FORM_ROUNDS, FO_FENCE);
  if (has_text && !marker->is_instance)
    hold_hidden_conversion(marker, node);
  if (ends_run)
    end_run(marker);
}

/* Another thread may read a variable of an OpenMP construct, or run one statement alone. */
void fo_runs_mark(FoMarker *marker, FoNode *code) {
  marker->code = code;
  marker->statement = marker->loop = NULL;
  marker->has_barriers = !code->tree->config->in_place && fo_barriers_are_all_asm(code->tree);
  if (fo_openmp_constructs(marker->plan->function)->len == 0)
    find_locals(marker, code);
  end_run(marker);
  visit(marker, code);
  FO_FOR_SUBTREE (node, code) {
    const Local *local = fo_notes(marker, node)->local;
    if (local && local->survivors)
      FO_FOR_EACH (FoNode, producer, local->survivors)
        fo_notes(marker, producer)->leaks += producer < local->read_until;
  }
  FO_FOR_SUBTREE (node, code) {
    FoNotes *notes = fo_notes(marker, node);
    if (notes->is_owed || notes->leaks > 0)
      fo_mark_result(marker, node, notes->held_by);
  }
}
