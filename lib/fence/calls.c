/* Fences calls. A function of the library or an intrinsic is one more operation in a run. A strict
 * function has its own fences. What is left is ordinary code that could not be made strict: all
 * that goes into it is hidden, and what comes out is fenced, so it stays where it is called. */
#include "facts/conversions.h"
#include "facts/implicit.h"
#include "facts/variables.h"
#include "fence/marks.h"
#include "syntax/macro.h"

enum { MAX_OPERANDS = 8 };

static const FoToken *token_before(FoNode *node) {
  FoSource *source = node->tree->source;
  return &source->tokens[fo_source_live_token(source, fo_node_first_token(node) - 1, -1)];
}

bool fo_calls_can_wrap(FoNode *node) {
  FoNode *bare = fo_node_strip(node);
  if (!fo_node_is_placed(node) || !fo_kind_is_expression(bare->kind) ||
      bare->type->kind == FO_TYPE_OVERLOADS ||
      (bare->kind == FO_NAME_EXPR && fo_node_has_child(bare, FO_OVERLOADS_REF)) ||
      bare->kind == FO_PACK_EXPANSION_EXPR || bare->kind == FO_LAMBDA_EXPR ||
      bare->kind == FO_STRING_LITERAL || bare->kind == FO_THROW_EXPR ||
      bare->kind == FO_INIT_LIST_EXPR)
    return false;
  if (!node->tree->unit->is_cxx)
    return true;
  const FoToken *before = token_before(node);
  return !fo_node_starts_with(bare, "{ co_yield") &&
         !(fo_token_is(before, "(") && fo_token_is_one_of(before - 1, "decltype typeid noexcept"));
}

/* The operand of a call or cast that only changes its value category; else NULL. */
static FoNode *forwarded(FoNode *node) {
  if (node->kind == FO_PACK_EXPANSION_EXPR)
    return node + 1;
  if (node->kind == FO_STATIC_CAST_EXPR && fo_node_is_placed(node))
    return fo_token_is(token_before(fo_node_last_child(node)) - 2, "&&") ? fo_node_last_child(node)
                                                                         : NULL;
  if (node->kind != FO_CALL_EXPR || fo_call_argument_count(node) != 1)
    return NULL;
  const char *name = fo_call_is_dependent(node) ? fo_call_dependent_name(node) : fo_node_name(node);
  return fo_is_one_of(name, "move forward") ? fo_node_last_child(node) : NULL;
}

/* A constant needs no definition, and no capture, as long as no reference is bound to it. */
static bool may_be_named_constant(const FoNode *node) {
  if (node->kind != FO_NAME_EXPR && node->kind != FO_MEMBER_EXPR)
    return false;
  if (!node->decl || node->decl->kind == FO_VALUE_TEMPLATE_PARAM_DECL)
    return node->kind == FO_NAME_EXPR;
  return node->decl->kind == FO_VAR_DECL && fo_type_is_const(node->type) &&
         (!node->target || fo_node_function(node->target) != fo_node_function(node));
}

/* In `p->f()`, a call of `operator->` has no text of its own. */
static bool is_arrow(const FoNode *call) {
  return call->kind == FO_CALL_EXPR && g_str_equal(fo_node_name(call), "operator->") &&
         !fo_call_object(call);
}

static FoNode *without_arrows(FoNode *object) {
  FoNode *call = fo_node_strip(object);
  return is_arrow(call) ? without_arrows(fo_call_argument(call, 0)) : object;
}

static void shield_children(FoMarker *marker, FoNode *node) {
  FO_FOR_CHILDREN (child, node) {
    FoNode *bare = fo_node_strip(child);
    if (bare->kind == FO_MEMBER_EXPR && fo_kind_is_function(fo_decl_kind(bare->decl)))
      shield_children(marker, bare);
    else if (fo_kind_is_expression(child->kind) && !child->is_unevaluated && !child->is_constant)
      fo_calls_shield(marker, without_arrows(child), false);
  }
}

static void shield_value(FoMarker *marker, FoNode *value) {
  if (fo_notes(marker, value)->held_by)
    fo_mark_result(marker, value, FO_FENCE_ALWAYS);
  else if (fo_type_is_floating(value->type) || fo_type_is_integer(value->type) ||
           fo_type_is_array(value->type) || value->type->kind == FO_TYPE_POINTER)
    fo_mark(marker, value, FO_FORM_WRAP, FO_FENCE_ALWAYS);
}

static void shield_object(FoMarker *marker, FoNode *object, bool may_copy) {
  bool is_temporary = object->category == FO_PRVALUE || fo_call_constructs(object) ||
                      object->kind == FO_FUNCTIONAL_CAST_EXPR;
  bool is_xvalue = object->kind == FO_CALL_EXPR && fo_decl_kind(object->decl) != FO_NO_KIND &&
                   fo_decl_result(object->decl)->kind == FO_TYPE_RVALUE_REFERENCE;
  bool is_lvalue = !is_xvalue && (fo_node_has_address(object) || fo_node_is_write(object));
  if (!fo_calls_can_wrap(object) || (is_temporary ? !fo_type_is_trivial(object->type) : !is_lvalue))
    shield_children(marker, object);
  else if (may_copy && !is_temporary)
    fo_mark(marker, object, FO_FORM_WRAP,
            object->type->kind == FO_TYPE_RECORD ? FO_FENCE_COPY : FO_FENCE_ALWAYS);
  else
    fo_mark(marker, object, FO_FORM_WRAP, FO_FENCE_OBJECT);
}

/* In place no cast can be written for a template's parameter, so the integer itself is hidden,
 * unless its conversion would then draw a warning. */
static void shield_constant(FoMarker *marker, FoNode *argument, FoNode *integer) {
  fo_mark(marker, argument, FO_FORM_CAST, FO_FENCE_ALWAYS);
  if (marker->facts->config->in_place && argument->tree->unit->is_cxx &&
      8 * fo_type_size(integer->type) <= fo_type_precision(argument->type))
    fo_mark(marker, integer, FO_FORM_WRAP, FO_FENCE_ALWAYS);
}

void fo_calls_shield(FoMarker *marker, FoNode *argument, bool may_copy) {
  FoNode *source = fo_fence_source(argument);
  const FoType *type = source->type;
  bool is_null = argument->type->kind == FO_TYPE_POINTER && fo_type_is_integer(type);
  fo_mark_hidden_conversion(marker, argument, FO_FENCE_ALWAYS);
  if (!fo_node_is_placed(source) || fo_node_fence(source) > FO_FENCE || is_null ||
      fo_type_is_function(type) || source->kind == FO_LAMBDA_EXPR)
    return;
  if (fo_node_fence(source))
    source = fo_fence_source(source + 1);
  /* In `T{1}`, only a constant may narrow. */
  if (fo_node_user(source)->kind == FO_INIT_LIST_EXPR &&
      fo_node_user(source)->type->kind <= FO_TYPE_VOID && fo_initializer_may_be_constant(source) &&
      source->kind != FO_INIT_LIST_EXPR && !source->target)
    return;
  if (fo_type_is_floating(argument->type) && fo_fence_is_constant_integer(source) &&
      !marker->is_instance)
    shield_constant(marker, argument, source);
  else if (forwarded(source))
    fo_calls_shield(marker, forwarded(source), false);
  else if (fo_call_is_implicit(source) && fo_call_constructs(source))
    fo_calls_shield(marker, source + 1,
                    fo_type_same(type, source[1].type) && fo_type_is_trivial(type));
  else if (fo_type_is_dependent(type) && source->kind != FO_INIT_LIST_EXPR)
    fo_mark(marker, source, FO_FORM_WRAP,
            may_be_named_constant(source) || fo_node_is_bit_field(source) ? FO_FENCE
                                                                          : FO_FENCE_OBJECT);
  else if (type->kind == FO_TYPE_RECORD && !source->tree->unit->is_cxx)
    fo_mark(marker, source, FO_FORM_WRAP, FO_FENCE_OBJECT);
  else if (type->kind != FO_TYPE_RECORD && source->kind != FO_INIT_LIST_EXPR &&
           (source->category == FO_PRVALUE || fo_fence_is_read(source) ||
            (fo_node_is_cast(source) && fo_operation_of(source)) ||
            may_be_named_constant(source)) &&
           !(fo_type_is_array(type) && !fo_fence_is_read(source)))
    shield_value(marker, source);
  else
    shield_object(marker, source, may_copy);
}

void fo_calls_shield_converted(FoMarker *marker, FoNode *argument) {
  fo_calls_shield(marker, argument, false);
  FoNode *source = marker->is_instance ? fo_node_strip(argument) : fo_fence_source(argument);
  while (forwarded(source))
    source = fo_fence_source(forwarded(source));
  bool is_object = fo_notes(marker, source)->fences[FO_FORM_WRAP] == FO_FENCE_OBJECT;
  bool is_number = !fo_type_is_dependent(source->type) && !may_be_named_constant(source) &&
                   (source->category == FO_PRVALUE || fo_node_has_address(source));
  if (marker->facts->config->gcc && fo_conversions_is_number(source->type) &&
      (is_object || is_number) && !fo_fence_holds_directive(source) &&
      fo_node_user(source)->kind != FO_INIT_LIST_EXPR && fo_node_fence(source) <= FO_FENCE)
    fo_mark(marker, source, FO_FORM_WRAP, FO_FENCE_ARGUMENT);
}

/* A temporary whose copying could be observed is fenced in whatever takes it. */
static void shield_result(FoMarker *marker, FoNode *call) {
  const FoType *type = call->type;
  bool is_record = type->kind == FO_TYPE_RECORD || fo_call_constructs(call); /* Or an array. */
  FoNode *user = fo_node_user(call);
  if (!(is_record || is_arrow(call)) || !call->tree->unit->is_cxx) {
    if (type->kind != FO_TYPE_VOID && (call->category == FO_PRVALUE || fo_fence_is_read(call)))
      fo_mark(marker, call, FO_FORM_WRAP, is_record ? FO_FENCE_OBJECT : FO_FENCE_ALWAYS);
    return;
  }
  bool has_no_text = is_arrow(call);
  has_no_text |= (fo_call_constructs(call) || fo_call_is_elided(call)) &&
                 (fo_call_is_implicit(call) || !fo_kind_is_expression(user->kind) ||
                  user->kind == FO_NEW_EXPR || user->kind == FO_FUNCTIONAL_CAST_EXPR);
  if (call->category == FO_GLVALUE)
    return;
  if (!has_no_text && fo_type_is_trivial(type) && fo_calls_can_wrap(call))
    fo_mark(marker, call, FO_FORM_WRAP, FO_FENCE_OBJECT);
  else if (user->kind == FO_CALL_EXPR && user->category == FO_GLVALUE &&
           g_str_equal(fo_node_name(user), "operator="))
    fo_mark(marker, user, FO_FORM_WRAP, FO_FENCE_OBJECT);
  else if (user->kind == FO_CALL_EXPR || user->kind == FO_FUNCTIONAL_CAST_EXPR)
    shield_result(marker, user);
  else if (user->kind == FO_MEMBER_EXPR)
    shield_result(marker,
                  fo_kind_is_function(fo_decl_kind(user->decl)) ? fo_node_user(user) : user);
  else
    fo_mark_variable(marker, user, FO_FENCE_OBJECT);
}

static bool is_in_std(const FoSummary *callee) {
  return callee->is_system && fo_decl_is_in_std(callee->decl);
}

/* These are known not to look at the address of an operand, which can so stay in registers. */
static bool is_blind_to_copies(const FoSummary *callee, FoNode *call, const FoNode *argument) {
  if (!is_in_std(callee) || (!fo_type_is_const(argument->type) && argument->category))
    return false;
  if (argument->type->kind == FO_TYPE_RECORD)
    return g_str_equal(fo_decl_name(fo_type_declaration(argument->type->bare)), "complex") &&
           (call->category == FO_PRVALUE || g_str_has_prefix(callee->name, "operator")) &&
           fo_type_is_const(argument->type);
  return fo_type_is_const(argument->type) &&
         (fo_is_one_of(callee->name, "min max clamp") ? fo_fence_is_read(call)
                                                      : g_str_has_prefix(callee->name, "operator"));
}

bool fo_calls_lacks_order(const FoFacts *facts, FoNode *call) {
  const FoSummary *callee = fo_summaries_of_call(facts->summaries, call);
  int count = fo_call_argument_count(call);
  const FoNode *first = fo_call_argument(call, 0);
  if (!callee || callee->decl->kind != FO_FUNCTION_DECL || !is_in_std(callee) || !first ||
      first->kind == FO_INIT_LIST_EXPR)
    return false;
  if (fo_is_one_of(callee->name, "min max minmax"))
    return count == (strstr(fo_type_spelling(first->type), "initializer_list<") ? 1 : 2);
  return fo_is_one_of(callee->name, "min_element max_element minmax_element")
             ? count == 2
             : count == 3 && g_str_equal(callee->name, "clamp");
}

/* A template cannot name the parameter's type, so the conversion counts as part of the callee. */
static bool is_converted_unnamed(const FoMarker *marker, FoNode *argument) {
  return marker->is_instance && marker->facts->config->gcc && fo_node_is_implicit(argument) &&
         fo_operation_of(fo_fence_source(argument)) == FO_CONVERSION;
}

static void shield_call(FoMarker *marker, FoNode *call, const FoSummary *callee) {
  FoNode *name = call->size > 1 ? fo_fence_source(call + 1) : call;
  int count = fo_call_argument_count(call);
  bool is_member = callee->decl->kind == FO_METHOD_DECL || callee->decl->kind == FO_CONVERSION_DECL;
  if (fo_call_object(call))
    fo_calls_shield(marker, without_arrows(fo_call_object(call)), false);
  else if (is_member && name->kind == FO_MEMBER_EXPR && name->decl == call->decl &&
           !fo_decl_is(callee->decl, FO_IS_STATIC_METHOD))
    fo_mark(marker, name, FO_FORM_THIS, FO_FENCE_ALWAYS);
  else if (count == 0 && name->kind == FO_NAME_EXPR &&
           fo_summaries_is_unique(marker->facts->summaries, callee))
    fo_mark(marker, name, FO_FORM_WRAP, FO_FENCE_ALWAYS);
  for (int i = 0; i < count; i++) {
    FoNode *argument = fo_call_argument(call, i);
    long long value;
    if (argument && is_converted_unnamed(marker, argument))
      fo_calls_shield_converted(marker, argument);
    /* An integer constant may have to stay one, for an `asm` in the callee. */
    else if (argument && (!fo_type_is_integer(argument->type) || (callee->effects & FO_CONVERTS) ||
                          !fo_node_integer(argument, &value)))
      fo_calls_shield(marker, argument, is_blind_to_copies(callee, call, argument));
  }
  shield_result(marker, call);
  /* Clang's ordinary code compares quietly, and so does GCC's where it chooses a pointer. GCC
   * also drops a comparison that decides nothing. */
  if ((marker->facts->config->clang || !fo_is_one_of(callee->name, "min max clamp") ||
       fo_node_is_discarded(call)) &&
      !marker->facts->config->fast_math && fo_calls_lacks_order(marker->facts, call) &&
      !g_hash_table_contains(marker->other_calls, fo_marker_key(call)))
    fo_mark(marker, call, FO_FORM_ORDERED, FO_FENCE_ALWAYS);
}

static bool is_intrinsic(const FoSummary *callee) {
  const FoType *type = fo_decl_type(callee->decl);
  const FoType *first = fo_type_is_function(type) ? fo_type_parameter(type, 0) : NULL;
  return callee->role == FO_TARGET_MATH ||
         (callee->is_system && callee->decl->kind == FO_FUNCTION_DECL &&
          !(callee->effects & FO_TOUCHES) && !fo_decl_parent(callee->decl) && first &&
          (fo_type_is_vector(first) || fo_type_is_vector(fo_type_inner(type))));
}

/* Whether GCC's own code for the function may be right only in the default mode. */
static bool is_expanded_wrongly(const FoMarker *marker, FoNode *call, const FoSummary *callee) {
  const FoConfig *config = marker->facts->config;
  FoUnit *unit = marker->facts->unit;
  bool lacks_instruction =
      fo_macro_named(unit, "__SSE2__") && (!fo_macro_named(unit, "__SSE4_1__") || config->in_place);
  return callee->role == FO_INTEGER_MATH && config->gcc && fo_type_is_floating(call->type) &&
         (config->fast_math ||
          (lacks_instruction && (fo_library_traits(callee->name) & FO_NEEDS_SSE4)));
}

/* FENV_LIBRARY names the function once more, and in C++ repeats the operand in a decltype. */
static const char *why_not_by_library(FoNode *call) {
  FO_FOR_SUBTREE (part, call)
    if (call->tree->unit->is_cxx &&
        (part->kind == FO_LAMBDA_EXPR || part->kind == FO_STATEMENT_EXPR ||
         part->kind == FO_AWAIT_EXPR))
      return "this function's operand holds statements; give it a variable";
  FoSource *source = call->tree->source;
  return fo_macro_varies(source, &source->tokens[fo_node_first_token(call)], NULL)
             ? "another build may call another function here; write the output with -o"
             : NULL;
}

/* LLVM has strict forms of the simplest functions only. It keeps the others in order only if they
 * may set errno; but then it makes sqrt an ordinary operation where it can see that it will not. */
static bool is_strict_under_clang(const FoMarker *marker, const FoSummary *callee) {
  const FoFacts *facts = marker->facts;
  bool may_set_errno = !fo_macro_named(facts->unit, "__NO_MATH_ERRNO__");
  if (callee->has_body || callee->role == FO_TARGET_MATH)
    return false;
  if (callee->role == FO_OTHER_MATH)
    return may_set_errno && !facts->config->in_place &&
           !fo_is_one_of(callee->family, "cbrt powi") && !fo_decl_attribute(callee->decl, "const");
  return !g_str_equal(callee->family, "sqrt") || (!may_set_errno && !facts->config->in_place);
}

static void hold_library_call(FoMarker *marker, FoNode *call, const FoSummary *callee) {
  FoOperand operands[MAX_OPERANDS];
  unsigned count = 0;
  bool is_fma = g_str_equal(callee->family, "fma");
  for (int i = 0; i < fo_call_argument_count(call) && count < MAX_OPERANDS; i++) {
    FoNode *argument = fo_call_argument(call, i);
    long long value;
    if (!argument)
      continue;
    /* An intrinsic may need its constant to stay one, and ldexp's is harmless. */
    if (argument->type->kind == FO_TYPE_POINTER && callee->role == FO_OTHER_MATH)
      fo_calls_shield(marker, argument, false);
    else if (!fo_type_is_integer(argument->type)
                 ? fo_type_is_floating(argument->type) || fo_type_is_vector(argument->type) ||
                       argument->type->kind == FO_TYPE_SCALABLE
                 : (callee->has_body && callee->role) ||
                       (is_intrinsic(callee) && !fo_node_integer(argument, &value)))
      operands[count++] = (FoOperand){argument, is_fma ? FO_TERM : FO_FACTOR};
  }
  FoFence fence = is_strict_under_clang(marker, callee) || !marker->facts->config->clang
                      ? fo_marker_fence_at(marker, call)
                      : FO_FENCE_ALWAYS;
  fo_runs_hold(marker, call, operands, count, fence);
  fo_notes(marker, call)->is_owed =
      call->type->kind != FO_TYPE_VOID && !fo_type_is_dependent(call->type);
  fo_notes(marker, call)->family = callee->family;
  if (!is_expanded_wrongly(marker, call, callee))
    return;
  if (why_not_by_library(call))
    fo_mark_fallback(marker, fo_reason("unoptimised", call, "%s", why_not_by_library(call)));
  else
    fo_mark(marker, call, FO_FORM_LIBRARY, FO_FENCE);
}

static bool has_data(const FoType *function) {
  bool has =
      !fo_type_is_integer(fo_type_inner(function)) && fo_type_inner(function)->kind != FO_TYPE_VOID;
  const FoType *parameter;
  for (unsigned i = 0; (parameter = fo_type_parameter(function, i)); i++)
    has |= !fo_type_is_integer(parameter);
  return has;
}

static bool has_numbers(const FoNode *call) {
  bool has = fo_type_is_floating(call->type) ||
             fo_type_is_numbers(call->type) > fo_type_is_scalar(call->type);
  FO_FOR_CHILDREN (argument, (FoNode *)call)
    has |=
        fo_type_is_floating(argument->type) || (argument->type->kind == FO_TYPE_POINTER &&
                                                fo_type_is_floating(fo_type_inner(argument->type)));
  return has;
}

static bool is_operation(const FoSummary *callee, const FoNode *call) {
  bool has_objects = call->type->kind == FO_TYPE_RECORD;
  FO_FOR_CHILDREN (argument, (FoNode *)call)
    has_objects |= argument->type->kind == FO_TYPE_RECORD;
  return !has_objects && (fo_role_computes(callee->role) || is_intrinsic(callee));
}

/* The linker may see a body that the unit does not, and the optimiser an overrider. A function that
 * is declared free of side effects may be moved, whatever is in it. */
bool fo_calls_is_loose(const FoFacts *facts, const FoNode *call) {
  const FoSummary *callee = fo_summaries_of_call(facts->summaries, call);
  if (!callee || is_operation(callee, call))
    return false;
  const FoDecl *decl = callee->decl;
  bool is_unseen =
      fo_decl_is(decl, FO_IS_VIRTUAL) ||
      (facts->config->link_time && !callee->has_body && !callee->role && !callee->traits);
  bool is_movable =
      callee->is_strict && (fo_decl_attribute(decl, "const") || fo_decl_attribute(decl, "pure"));
  return (callee->effects & FO_COMPUTES) || fo_implicit_converts(call) ||
         ((is_unseen || is_movable) && has_numbers(call));
}

/* The optimiser may find out where a pointer leads, and then inline the function. */
static void hide_callee(FoMarker *marker, FoNode *call) {
  FoNode *callee = fo_fence_source(call + 1);
  const FoType *function =
      call[1].type->kind == FO_TYPE_POINTER ? fo_type_inner(call[1].type) : call[1].type;
  if (fo_node_is_binary(callee, FO_OP_MEMBER_POINTER))
    fo_mark(marker, fo_fence_source(fo_node_last_child(callee)), FO_FORM_WRAP, FO_FENCE_ALWAYS);
  else if ((fo_node_is_implicit(call + 1) || call[1].type->kind == FO_TYPE_POINTER) &&
           fo_type_is_function(function) && has_data(function) &&
           !fo_type_is_volatile(callee->type))
    fo_mark(marker, callee, FO_FORM_WRAP, FO_FENCE_ALWAYS);
}

void fo_calls_mark_defaults(FoMarker *marker, FoNode *variable) {
  if (!variable->tree->unit->is_cxx)
    return;
  FO_FOR_EACH (FoDecl, field, fo_decl_written_fields(fo_type_declaration(variable->type->bare))) {
    g_autoptr(FoTree) tree = fo_tree_new(field, NULL);
    FO_FOR_SUBTREE (node, tree->root)
      if (fo_summaries_computes(marker->facts->summaries, node))
        fo_mark_variable(marker, variable, FO_FENCE_CLASS);
  }
}

/* A call that is surely made has its arguments computed first. */
static void settle_arguments(FoMarker *marker, FoNode *call) {
  FO_FOR_CHILDREN (argument, call) {
    FoNotes *notes = fo_notes(marker, fo_fence_source(argument));
    notes->is_owed &= notes->held_by > FO_FENCE || argument->has_side_effects ||
                      fo_type_is_integer(argument->type);
  }
}

bool fo_calls_converts_unnamed(const FoMarker *marker, FoNode *call) {
  const FoSummary *callee = fo_summaries_of_call(marker->facts->summaries, call);
  if (callee && callee->has_body && !callee->role)
    FO_FOR_CHILDREN (argument, call)
      if (is_converted_unnamed(marker, argument))
        return true;
  return false;
}

bool fo_calls_mark(FoMarker *marker, FoNode *call) {
  const FoSummary *callee = fo_summaries_of_call(marker->facts->summaries, call);
  if (!callee) {
    if (call->size > 1)
      hide_callee(marker, call);
    return true;
  }
  /* GCC tests these with comparisons, which signal in a loop that it vectorises. */
  bool compares = callee->role == FO_EXACT_MATH &&
                  fo_is_one_of(callee->family, "isinf isinf_sign isfinite isnormal fpclassify");
  if (is_operation(callee, call) && (callee->effects & FO_COMPUTES))
    hold_library_call(marker, call, callee);
  else if (compares && fo_type_is_floating(fo_node_last_child(call)->type))
    fo_mark(marker, fo_node_strip(fo_node_last_child(call)), FO_FORM_WRAP, FO_FENCE);
  else if ((fo_calls_is_loose(marker->facts, call) || fo_calls_converts_unnamed(marker, call)) &&
           !fo_node_starts_with(call, "co_yield co_await") &&
           !g_str_has_prefix(callee->name, "operator\"\""))
    shield_call(marker, call, callee);

  else if (callee->is_system && !callee->has_body &&
           fo_type_is_variadic(fo_decl_type(callee->decl)) && !callee->role)
    settle_arguments(marker, call);
  return !is_operation(callee, call) && callee->role != FO_EXACT_MATH && !callee->is_barrier &&
         (callee->role || !(callee->traits & FO_IGNORES_MODE));
}
