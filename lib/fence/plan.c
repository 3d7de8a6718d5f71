/* Chooses where fences go.
 *
 * A fence is ordered with calls and other fences, and hides its value. So an operation cannot be
 * folded, merged, moved, fused or dropped once its operands come out of fences and its result goes
 * into one. The fence on a result serves the next operation too, and most literals need none.
 * A call to ordinary code is pinned the same way, under every compiler. */
#include "facts/operations.h"
#include "fence/plan_cxx.h"
#include "syntax/macro.h"
#include "syntax/tree.h"
#include <math.h>

/* Clang refuses more than 256 nested brackets, and a pin has three. */
enum { MAX_NESTING = 64 };

typedef struct FoMarker {
  const FoFacts *facts;
  const FoPlan *plan;
  FoFencing *fencing;
  FoNode *root;
  FoFence *fences;     /* One for each node under the root. */
  FoStrength strength; /* That the operations at hand need. */
  FoStrength limit;    /* The strongest that is given. */
  bool is_minor;
} Marker;

/* The strength of the fence macro that `node` is a call of. */
static FoStrength written_fence(FoNode *node) {
  if (node->kind != FO_PAREN_EXPR)
    return FO_NO_FENCE;
  const FoToken *name = &node->tree->source->tokens[fo_node_name_token(node)];
  if (fo_token_is(name, "FENV_FENCE"))
    return FO_FENCE;
  return fo_token_is_one_of(name, "FENV_PIN FENV_PIN_OBJECT FENV_OPERAND FENV_PLACE FENV_VALUE")
             ? FO_PIN
             : FO_NO_FENCE;
}

static bool is_fenced(const Marker *marker, FoNode *node, FoStrength strength) {
  strength = marker->facts->config->clang ? MIN(strength, FO_PIN) : FO_FENCE;
  for (FoNode *inner = node; inner->kind == FO_PAREN_EXPR; inner++)
    if (written_fence(inner) >= strength)
      return true;
  /* An implicit conversion has a fence only if it has been written out. */
  for (FoNode *outer = node->parent;
       outer->kind == FO_PAREN_EXPR ||
       (fo_node_is_implicit(outer) && !fo_operation_is_real(fo_operation_of(outer)));
       outer = outer->parent)
    if (written_fence(outer) >= strength)
      return true;
  return false;
}

static void mark(Marker *marker, FoNode *node, FoStrength strength, FoForm form) {
  FoFence *fence = &marker->fences[node - marker->root];
  if (strength == FO_PIN_OBJECT && marker->limit < strength)
    return;
  if (node->tree->unit->is_cxx && form < FO_FORM_AFTER && !fo_fences_can_wrap(node))
    return;
  strength = MIN(strength, marker->limit);
  if (form != FO_FORM_ASSIGN && form != FO_FORM_POINTER && is_fenced(marker, node, strength))
    return;
  bool is_minor = marker->is_minor && (fence->is_minor || !fence->strength);
  *fence = (FoFence){node, MAX(strength, fence->strength), MAX(form, fence->form), is_minor};
}

static bool is_contracted(const Marker *marker, const FoNode *product) {
  const FoNode *user = product->parent;
  while (user->kind == FO_PAREN_EXPR || fo_node_is_unary(user, FO_OP_MINUS) ||
         (fo_node_is_implicit(user) && !fo_operation_of(user)))
    user = user->parent;
  bool adds = user->op & (FO_OP_ADD | FO_OP_SUB);
  return fo_node_is_binary(product, FO_OP_MUL) && user->kind != FO_UNARY_OPERATOR && adds &&
         fo_operation_of(user) && fo_regions_state(marker->plan->function->code, product).contracts;
}

/* What a value is converted from, without parentheses and implicit conversions. */
static FoNode *source_of(FoNode *value) {
  while (fo_node_is_implicit(value) || (value->kind == FO_PAREN_EXPR && !written_fence(value)))
    value++;
  return value;
}

/* The operation whose fenced result the expression is, if any. */
static FoOperation producer(const FoNode *value) {
  value = fo_node_strip(value);
  if (fo_node_is_binary(value, FO_OP_ASSIGN) && !fo_node_is_implicit(fo_node_last_child(value)))
    return producer(fo_node_last_child(value));
  FoOperation operation = fo_operation_of(value);
  return operation == FO_COMPARISON || !fo_operation_is_real(operation) ? FO_NO_OPERATION
                                                                        : operation;
}

/* <tgmath.h> puts a cast around each argument. */
static FoNode *as_written(FoNode *operand) {
  FoNode *source = source_of(operand);
  return source->kind == FO_C_CAST_EXPR && !producer(source) && fo_node_obstacle(source)
             ? as_written(fo_node_last_child(source))
             : operand;
}

static void mark_operand(Marker *marker, FoNode *operand, FoStrength strength) {
  operand = as_written(operand);
  FoNode *source = source_of(operand);
  const FoType *type = source->type->canonical;
  bool has_own_fence = producer(source);
  bool is_volatile = fo_type_is_volatile(type) || type->kind == FO_TYPE_ATOMIC;
  if (is_volatile ||
      (has_own_fence && (marker->strength >= strength || is_contracted(marker, source))))
    return;
  /* A compiler computes with small integers as integers; and a bit-field has no type to copy. */
  double value;
  bool needs_cast = fo_type_is_integer(type) && fo_node_is_implicit(operand) &&
                    fo_operation_of(operand) == FO_EXACT_CONVERSION &&
                    (fo_type_precision(type) < 32 || fo_node_is_bit_field(source) ||
                     fo_operation_literal(source, &value));
  /* A scalar beside a vector must have the type of its elements once it is no constant. */
  needs_cast |= fo_type_is_vector(operand->type) && !fo_type_is_vector(type) &&
                fo_operation_literal(source, &value);
  if (needs_cast && !is_fenced(marker, source, strength))
    mark(marker, operand, strength, FO_FORM_CAST);
  else
    mark(marker, source, strength, FO_FORM_VALUE);
}

/* Whether knowing the operand lets a compiler do no more than an exact simplification. */
static bool is_harmless(const FoNode *operation, const FoNode *operand) {
  double value;
  int exponent;
  if (!fo_operation_literal(operand, &value) || !isfinite(value) ||
      operation->type->kind == FO_TYPE_COMPLEX)
    return false;
  if (fo_operation_of(operation) == FO_COMPARISON)
    return true;
  bool divides = operation->op == FO_OP_DIV;
  bool scales = divides || operation->op == FO_OP_MUL;
  if (divides && operand != operation + 1 && fabs(frexp(value, &exponent)) != 0.5)
    return false;
  return value != 0 && (fabs(value) != 1 || !scales || (divides && operand == operation + 1));
}

static void mark_binary(Marker *marker, FoNode *node) {
  FoNode *left = node + 1;
  FoNode *right = fo_node_last_child(node);
  bool skips_right = is_harmless(node, right);
  /* Under Clang the product must stay in the open, for it is fused as the strict one is. */
  mark(marker, node, is_contracted(marker, node) ? FO_FENCE : marker->strength, FO_FORM_VALUE);
  if (skips_right || !is_harmless(node, left))
    mark_operand(marker, left, marker->strength);
  if (!skips_right)
    mark_operand(marker, right, marker->strength);
}

static bool is_opaque_place(FoNode *place) {
  return fo_node_is_unary(place, FO_OP_DEREF) && written_fence(source_of(place + 1));
}

static void mark_update(Marker *marker, FoNode *node) {
  FoNode *place = fo_node_strip(node + 1);
  FoSource *source = node->tree->source;
  FoSpan span = fo_node_span(node + 1);
  bool keeps_old_value = fo_node_is_unary(node, FO_OP_POST_STEP) && !fo_node_is_discarded(node);
  bool is_atomic = place->type->kind == FO_TYPE_ATOMIC;
  bool can_repeat =
      !place->has_side_effects && !memchr(source->text + span.begin, '\n', span.end - span.begin);
  const FoDirective *before = source->tokens[fo_node_first_token(node) - 1].in_directive
                                  ? fo_source_directive_at(source, fo_node_span(node).begin) - 1
                                  : NULL;
  bool is_atomic_construct =
      before && before->words && g_str_has_prefix(before->words, "omp atomic");
  if (node->kind == FO_COMPOUND_ASSIGNMENT && !is_harmless(node, fo_node_last_child(node)))
    mark_operand(marker, fo_node_last_child(node), marker->strength);
  if (is_atomic || is_atomic_construct || is_opaque_place(place))
    return;
  if (can_repeat && !keeps_old_value) {
    mark(marker, node, marker->strength, FO_FORM_ASSIGN);
    return;
  }
  mark(marker, node, marker->strength, FO_FORM_VALUE);
  const FoNode *variable = place->target;
  bool has_address =
      !fo_node_is_bit_field(place) && !(variable && fo_decl_is(variable->decl, FO_SAYS_REGISTER));
  if (has_address)
    mark(marker, place, marker->strength, FO_FORM_POINTER);
}

static bool is_operand(const FoNode *conversion) {
  const FoNode *user = conversion->parent;
  while (fo_node_is_implicit(user))
    user = user->parent;
  FoOperation operation = fo_operation_of(user);
  return operation == FO_ARITHMETIC || operation == FO_COMPARISON || operation == FO_COMPOUND;
}

static void mark_conversion(Marker *marker, FoNode *node) {
  if (fo_node_is_implicit(node) && is_operand(node))
    return; /* It happens between the fences of the operation. */
  mark(marker, node, marker->strength, fo_node_is_implicit(node) ? FO_FORM_CAST : FO_FORM_VALUE);
  mark_operand(marker, fo_node_last_child(node), marker->strength);
}

static FoStrength strength_for(const FoType *type, FoStrength strength) {
  type = type->bare;
  bool is_object =
      type->kind == FO_TYPE_RECORD || (type->kind == FO_TYPE_COMPLEX && strength == FO_PIN);
  return is_object ? FO_PIN_OBJECT : strength;
}

static void mark_argument(Marker *marker, FoNode *argument, const FoSummary *callee,
                          FoStrength strength) {
  const FoType *type = argument->type->bare;
  FoNode *source = source_of(argument);
  long long constant;
  if (fo_type_is_floating(type)) {
    /* A strict operation's result is ordered already. */
    if (fo_operation_of(argument) != FO_CONVERSION && !producer(source))
      mark_operand(marker, argument, strength_for(type, strength));
  } else if (fo_type_is_integer(type) || fo_type_is_vector(type)) {
    /* An intrinsic may need its constant to stay one. */
    if (((callee->effects & FO_CONVERTS) || callee->is_system) &&
        (!callee->is_system || !fo_node_integer(argument, &constant)) &&
        fo_operation_of(argument) != FO_CONVERSION)
      mark(marker, source, strength, FO_FORM_VALUE);
  } else if (!callee->role && source->kind != FO_STRING_LITERAL &&
             !fo_type_is_integer(source->type) && !fo_type_is_function(source->type) &&
             source->type->kind != FO_TYPE_NULLPTR) {
    mark(marker, source, strength_for(type, strength), FO_FORM_VALUE);
  }
}

/* GCC's own code for these functions is right only in the default mode. */
static bool is_expanded_wrongly(const Marker *marker, const FoSummary *callee) {
  FoUnit *unit = marker->facts->unit;
  bool lacks_instruction = fo_macro_named(unit, "__SSE2__") &&
                           (!fo_macro_named(unit, "__SSE4_1__") || unit->config->in_place);
  return callee->role == FO_INTEGER_MATH &&
         (unit->config->fast_math || (lacks_instruction && strstr(callee->name, "rint")));
}

/* LLVM turns a library sqrt into an ordinary one if it can see that errno will not be set, and
 * drops one whose result is unused. */
static bool is_relaxed_by_clang(const Marker *marker, const FoSummary *callee) {
  FoUnit *unit = marker->facts->unit;
  bool sets_errno = !fo_macro_named(unit, "__NO_MATH_ERRNO__") || unit->config->in_place;
  return callee->role == FO_HARDWARE_MATH && strstr(callee->name, "sqrt") && sets_errno &&
         marker->facts->config->clang;
}

/* The optimiser may find out where a pointer leads, and then inline the function. */
static bool may_call_arithmetic(const FoNode *call) {
  const FoType *pointer = call[call->size > 1].type->bare;
  const FoType *function = pointer->kind == FO_TYPE_POINTER ? fo_type_inner(pointer) : pointer;
  bool has_data = !fo_type_is_integer(call->type);
  for (int i = 0; fo_type_is_function(function) && fo_type_parameter(function, i); i++)
    has_data |= !fo_type_is_integer(fo_type_parameter(function, i));
  return fo_type_is_function(function) && has_data && fo_node_is_implicit(call + 1);
}

static void mark_call(Marker *marker, FoNode *call) {
  const FoSummary *callee = fo_summaries_of_call(marker->facts->summaries, call);
  if (!callee && may_call_arithmetic(call))
    mark(marker, source_of(call + 1), FO_PIN, FO_FORM_VALUE);
  if (!callee || !(callee->effects & FO_COMPUTES))
    return;
  FoStrength strength = callee->role && callee->role != FO_TARGET_MATH && !callee->has_body
                            ? marker->strength
                            : FO_PIN;
  FoNode *argument = fo_call_argument(call, 0);
  FoNode *name = source_of(call + 1);
  bool has_address = name->kind == FO_NAME_EXPR && !g_str_has_prefix(callee->name, "__");
  if (has_address && (is_expanded_wrongly(marker, callee) || (!argument && !callee->is_system)))
    mark(marker, name, strength, FO_FORM_VALUE);
  if (argument && is_relaxed_by_clang(marker, callee)) {
    strength = FO_PIN;
    argument = as_written(argument);
    if (fo_operation_of(argument) == FO_CONVERSION && fo_node_is_implicit(argument))
      mark(marker, argument, strength, FO_FORM_CAST);
    else if (producer(argument))
      mark(marker, source_of(argument), strength, FO_FORM_VALUE);
    else
      mark_operand(marker, argument, strength);
    argument = NULL;
  }
  for (; argument; argument = fo_node_next(argument))
    mark_argument(marker, argument, callee, strength);
  if (call->type->kind != FO_TYPE_VOID)
    mark(marker, call, strength_for(call->type, strength), FO_FORM_VALUE);
}

void fo_fences_mark(Marker *marker, FoNode *node, FoStrength strength, FoForm form) {
  if (form == FO_FORM_AFTER)
    marker->fences[node - marker->root] =
        (FoFence){node, MIN(strength, marker->limit), form, false};
  else
    mark(marker, node, strength, form);
}

void fo_fences_mark_argument(Marker *marker, FoNode *argument, const FoSummary *callee,
                             FoStrength strength) {
  mark_argument(marker, argument, callee, strength);
}

bool fo_fences_is_expanded_wrongly(const Marker *marker, const FoSummary *callee) {
  return is_expanded_wrongly(marker, callee);
}

bool fo_fences_is_written(FoNode *node) {
  return written_fence(node);
}

/* Clang folds 0.0 / 0.0 in an automatic aggregate, and the flag is lost (C17 F.8.5). It also folds
 * 1.0 - 1.0 to +0, which is wrong when rounding downward. */
static bool is_folded_by_clang(const FoNode *node) {
  double left;
  double right;
  bool subtracts = node->op == FO_OP_SUB;
  if ((subtracts || node->op == FO_OP_ADD) && fo_operation_literal(node + 1, &left) &&
      fo_operation_literal(fo_node_last_child(node), &right) &&
      left == (subtracts ? right : -right))
    return true;
  const FoNode *user = node->parent;
  while (fo_kind_is_expression(user->kind) && user->kind != FO_INIT_LIST_EXPR)
    user = user->parent;
  return user->kind == FO_INIT_LIST_EXPR && !isfinite(fo_node_fold(node).value);
}

/* True if nothing more is to be done with the node, which may have moved past a subtree. */
static bool mark_cxx(Marker *marker, FoNode **node, FoStrength strength) {
  FoNode *at = *node;
  /* An ordinary lambda has its own plan, and a capture has no text besides its name. */
  if (at != marker->root &&
      ((fo_kind_is_function(at->kind) && marker->limit == FO_FENCE) ||
       (at->parent->kind == FO_LAMBDA_EXPR && fo_kind_is_expression(at->kind)))) {
    *node = fo_node_skip(at);
    return true;
  }
  marker->strength = strength;
  marker->is_minor = false;
  return fo_fences_mark_cxx(marker, marker->facts->summaries, at, strength);
}

static void mark_code(Marker *marker, FoNode *code, FoStrength strength,
                      const GPtrArray *constructs) {
  FO_FOR_SUBTREE (node, code) {
    if (node->tree->unit->is_cxx && mark_cxx(marker, &node, strength))
      continue;
    FoOperation operation = fo_operation_of(node);
    bool is_call = node->kind == FO_CALL_EXPR && !node->is_unevaluated && !node->is_constant;
    if (!is_call && !fo_operation_is_real(operation))
      continue;
    /* Clang compiles the statement of an OpenMP construct as an ordinary function. */
    const FoConstruct *construct = fo_openmp_around(constructs, node);
    bool is_dropped =
        construct && fo_node_holds(code, construct->statement) && construct->statement != code;
    marker->strength =
        is_dropped || (operation == FO_ARITHMETIC && is_folded_by_clang(node)) ? FO_PIN : strength;
    marker->is_minor = operation == FO_COMPARISON;
    if (is_call)
      mark_call(marker, node);
    else if (operation == FO_CONVERSION)
      mark_conversion(marker, node);
    else if (operation == FO_COMPOUND || operation == FO_INCREMENT)
      mark_update(marker, node);
    else
      mark_binary(marker, node);
  }
}

static bool is_plain_scalar(const FoNode *node) {
  FoTypeKind kind = node->type->kind;
  return kind == FO_TYPE_FLOAT || kind == FO_TYPE_DOUBLE ||
         (kind >= FO_TYPE_CHAR && kind <= FO_TYPE_LONGLONG) || kind == FO_TYPE_UCHAR ||
         kind == FO_TYPE_USHORT;
}

/* Clang's ordinary code compares without signalling, converts unsigned integers in ways that
 * depend on the mode, and moves the sign of a product that it subtracts. */
bool fo_fences_suffice(const FoFacts *facts, const FoRegion *region) {
  FoState state = fo_regions_state(region->host->code, region->node);
  if (facts->config->fast_math || facts->unit->is_cxx || state.round ||
      fo_interpreter_finds_access(facts->interpreter, region->node))
    return false;
  FO_FOR_SUBTREE (node, region->node) {
    FoOperation operation = fo_operation_of(node);
    const FoSummary *callee =
        node->kind == FO_CALL_EXPR ? fo_summaries_of_call(facts->summaries, node) : NULL;
    bool subtracts = node->op == FO_OP_SUB;
    if (callee && callee->role != FO_EXACT_MATH && !fo_is_one_of(callee->name, "sqrt sqrtf"))
      return false;
    if (operation == FO_COMPARISON ||
        (operation && (!is_plain_scalar(node) || !is_plain_scalar(fo_node_last_child(node)))))
      return false;
    if (state.contracts && ((operation && operation <= FO_COMPOUND && subtracts) ||
                            fo_node_is_unary(node, FO_OP_MINUS)))
      FO_FOR_CHILDREN (operand, node)
        if (fo_node_is_binary(fo_node_strip(operand), FO_OP_MUL))
          return false;
  }
  return true;
}

/* Under fast-math GCC uses approximate reciprocals for vectors of float, and short formulas for
 * complex numbers. Fences around the operation do not stop that. */
static FoReason find_approximation(const FoFacts *facts, FoNode *code) {
  if (facts->config->fast_math && facts->config->gcc)
    FO_FOR_SUBTREE (node, code) {
      FoOperation operation = fo_operation_of(node);
      if (operation != FO_ARITHMETIC && operation != FO_COMPOUND)
        continue;
      const FoType *type = node->type->bare;
      bool divides = node->op == FO_OP_DIV;
      if (divides && (type->kind == FO_TYPE_COMPLEX ||
                      (fo_type_is_vector(type) && fo_type_precision(type) < 53)))
        return fo_reason("unoptimised", node, "fast-math lets GCC approximate this division");
    }
  return (FoReason){0};
}

static void fence_code(Marker *marker, FoNode *code, FoStrength strength,
                       const GPtrArray *constructs) {
  mark_code(marker, code, strength, constructs);
  if (!marker->fencing->fallback.rule)
    marker->fencing->fallback = find_approximation(marker->facts, code);
}

/* The host's own arithmetic is held in place only for a compiler that would not hold it. */
static void mark_ordinary(Marker *marker) {
  marker->limit = FO_FENCE;
  mark_code(marker, marker->root, FO_FENCE, fo_arena_list(marker->root->tree->arena));
}

static void collect(Marker *marker, bool needs_fences) {
  FoFencing *fencing = marker->fencing;
  unsigned *nesting =
      fo_arena_alloc(marker->root->tree->arena, marker->root->size * sizeof *nesting);
  for (unsigned i = 1; i < marker->root->size; i++) {
    FoFence fence = marker->fences[i];
    bool is_kept =
        fence.strength > (needs_fences ? FO_NO_FENCE : FO_FENCE) && fo_node_is_placed(fence.node);
    nesting[i] = nesting[marker->root[i].parent - marker->root] + is_kept;
    if (nesting[i] > MAX_NESTING) {
      fencing->fallback = fo_reason("unoptimised", fence.node,
                                    "this expression nests more than %d operations", MAX_NESTING);
      g_array_set_size(fencing->fences, 0);
      return;
    }
    if (is_kept)
      g_array_append_val(fencing->fences, fence);
  }
}

FoFencing *fo_fence_plan(const FoFacts *facts, const FoPlan *plan) {
  FoFunction *function = plan->function;
  FoNode *root = function->node;
  FoFencing *fencing = FO_NEW(root->tree->arena, FoFencing);
  fencing->fences = fo_arena_array(root->tree->arena, sizeof(FoFence));
  if (!function->is_strict && plan->regions->len == 0)
    return fencing;
  bool needs_fences = facts->config->gcc || !facts->unit->target.clang_is_strict;
  Marker marker = {facts,
                   plan,
                   fencing,
                   root,
                   fo_arena_alloc(root->tree->arena, root->size * sizeof(FoFence)),
                   FO_FENCE,
                   FO_PIN_OBJECT,
                   false};
  const GPtrArray *constructs = fo_openmp_constructs(function);
  bool is_member = root->kind == FO_FIELD_DECL;
  /* Ordinary arithmetic could move into a block that stays, while its mode is in force. */
  bool is_whole = function->is_strict || plan->has_hazard;
  FO_FOR_EACH (FoRegionPlan, region, plan->regions) {
    bool is_dropped =
        region->action == FO_FENCE_IN_LINE ||
        (region->action == FO_LEAVE && fo_openmp_around(constructs, region->region->node));
    fence_code(&marker, region->region->node, is_dropped ? FO_PIN : FO_FENCE, constructs);
    is_whole |= region->action == FO_LEAVE && !plan->is_settled &&
                fo_interpreter_finds_access(facts->interpreter, region->region->node);
  }
  if (function->is_strict)
    fence_code(&marker, root, is_member ? FO_PIN : FO_FENCE, constructs);
  else if (is_whole && needs_fences)
    mark_ordinary(&marker);
  fencing->needs_own_frame = is_whole && needs_fences && !is_member &&
                             !g_str_equal(function->name, "main") &&
                             (fo_summaries_get(facts->summaries, root->decl)->effects & FO_TOUCHES);
  if (plan->vetoes->of[FO_FEATURE_FENCES].rule) {
    fencing->fallback = plan->vetoes->of[FO_FEATURE_FENCES];
    fencing->needs_own_frame = false;
  } else {
    collect(&marker, needs_fences);
  }
  return fencing;
}
