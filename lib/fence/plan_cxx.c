/* Chooses the pins for C++ calls, their arguments and their results.
 *
 * The macros are transparent there: a pinned scalar is a copy, a pinned object is itself with its
 * address given away, and a temporary whose copying could be observed passes through unpinned.
 * That one is pinned in the variable or the call that takes it. */
#include "fence/plan_cxx.h"
#include "facts/operations.h"
#include "syntax/cxx.h"

const FoToken *fo_cxx_token_beside(FoNode *node, int step) {
  FoSource *source = node->tree->source;
  unsigned edge = step < 0 ? fo_node_first_token(node) : fo_node_last_token(node);
  return &source->tokens[fo_source_live_token(source, edge + step, step)];
}

bool fo_fences_can_wrap(FoNode *node) {
  FoNode *bare = fo_node_strip(node);
  if (!fo_node_is_placed(node) || !clang_isExpression(bare->kind) ||
      fo_type_bare(fo_node_type(bare)).kind == CXType_Overload ||
      bare->kind == CXCursor_PackExpansionExpr || bare->kind == CXCursor_LambdaExpr ||
      bare->kind == CXCursor_StringLiteral || bare->kind == CXCursor_CXXThrowExpr)
    return false;
  const FoToken *before = fo_cxx_token_beside(node, -1);
  const FoToken *first = &node->tree->source->tokens[fo_node_first_token(node)];
  return !fo_token_is(first, "{") && !fo_node_starts_with(bare, "co_yield co_await") &&
         !(fo_token_is(before, "(") && fo_token_is_one_of(before - 1, "decltype typeid noexcept"));
}

FoNode *fo_cxx_source(FoNode *value) {
  while (value->is_implicit || (value->kind == CXCursor_ParenExpr && !fo_fences_is_written(value)))
    value++;
  if (!fo_call_is_implicit(value))
    return value;
  return fo_cxx_source(fo_call_constructs(value) ? value + 1 : fo_call_object(value));
}

FoNode *fo_cxx_user(FoNode **value) {
  FoNode *user = (*value)->parent;
  for (; user->is_implicit || user->kind == CXCursor_ParenExpr || fo_call_is_implicit(user) ||
         (user->kind == CXCursor_CXXFunctionalCastExpr && fo_call_constructs(*value));
       user = user->parent)
    *value = user;
  return user;
}

bool fo_cxx_is_named_constant(const FoNode *node) {
  if (node->kind != CXCursor_DeclRefExpr && node->kind != CXCursor_MemberRefExpr)
    return false;
  CXCursor declaration = clang_getCursorReferenced(node->cursor);
  const FoNode *local = fo_node_target(node);
  if (node->kind == CXCursor_DeclRefExpr && clang_Cursor_isNull(declaration))
    return true;
  return declaration.kind == CXCursor_VarDecl &&
         clang_isConstQualifiedType(clang_getCanonicalType(clang_getCursorType(declaration))) &&
         (local ? fo_node_function(local) != fo_node_function(node)
                : clang_getCursorSemanticParent(declaration).kind != CXCursor_Namespace &&
                      clang_getCursorSemanticParent(declaration).kind != CXCursor_TranslationUnit);
}

FoNode *fo_cxx_forwarded(FoNode *node) {
  if (node->kind == CXCursor_CXXStaticCastExpr)
    return fo_token_is_one_of(fo_cxx_token_beside(fo_node_last_child(node), -1) - 2, "&&")
               ? fo_node_last_child(node)
               : NULL;
  if (node->kind != CXCursor_CallExpr || clang_Cursor_getNumArguments(node->cursor) != 1)
    return NULL;
  const char *name = fo_call_is_dependent(node)
                         ? fo_call_dependent_name(node->tree->unit, node->cursor)
                         : fo_node_name(node);
  return fo_is_one_of(name, "move forward") ? fo_node_last_child(node) : NULL;
}

static bool is_list(FoNode *node) {
  return node->kind == CXCursor_InitListExpr ||
         (fo_call_constructs(node) && fo_node_starts_with(node, "{"));
}

bool fo_cxx_is_exact_literal(const FoNode *node) {
  double value;
  return fo_operation_literal(node, &value) && (double)(float)value == value;
}

bool fo_cxx_is_exact_construction(const FoNode *node) {
  if (node->kind != CXCursor_CallExpr || clang_Cursor_getNumArguments(node->cursor) >= 0)
    return false;
  FO_FOR_CHILDREN (argument, (FoNode *)node)
    if (clang_isExpression(argument->kind) && !fo_cxx_is_exact_literal(argument))
      return false;
  return true;
}

bool fo_cxx_pins_itself(const FoCxxPass *pass, const FoNode *node) {
  if (fo_dependent_may_compute(node))
    return !fo_cxx_is_exact_construction(node);
  return node->kind == CXCursor_CallExpr && fo_summaries_computes(pass->summaries, node);
}

void fo_cxx_mark_passed(const FoCxxPass *pass, FoNode *argument) {
  FoNode *source = fo_cxx_source(argument);
  CXType type = fo_type_bare(fo_node_type(source));
  if (fo_cxx_forwarded(source) || source->kind == CXCursor_PackExpansionExpr) {
    fo_cxx_mark_passed(pass, fo_node_last_child(source));
  } else if (is_list(source)) {
    FO_FOR_CHILDREN (element, source)
      if (clang_isExpression(element->kind))
        fo_cxx_mark_passed(pass, element);
  } else if (fo_type_is_floating(type) &&
             fo_operation_is_real(fo_operation_of(fo_node_strip(source)))) {
    return; /* A strict operation's result is ordered already. */
  } else if (fo_type_is_floating(type) &&
             (pass->may_copy || fo_operation_literal(source, &(double){0}) ||
              fo_cxx_is_named_constant(source))) {
    fo_fences_mark(pass->marker, source, FO_PIN, FO_FORM_VALUE);
  } else if (type.kind == CXType_Record || type.kind == CXType_Pointer) {
    if (!fo_cxx_is_named_constant(source) && !fo_cxx_pins_itself(pass, source))
      fo_fences_mark(pass->marker, source, type.kind == CXType_Record ? FO_PIN : FO_PIN_OBJECT,
                     pass->may_copy && type.kind == CXType_Record ? FO_FORM_COPY : FO_FORM_VALUE);
  } else if (fo_type_is_dependent(type) || fo_type_is_floating(type) || fo_type_is_array(type)) {
    if (!fo_cxx_is_named_constant(source) && !fo_operation_is_bit_field(source) &&
        !(fo_cxx_pins_itself(pass, source) && !fo_dependent_operator(source).sign))
      fo_fences_mark(pass->marker, source, FO_PIN_OBJECT, FO_FORM_VALUE);
  }
}

bool fo_cxx_mark_variable(const FoCxxPass *pass, FoNode *variable) {
  FoNode *statement = variable->parent;
  if (variable->kind != CXCursor_VarDecl || !statement || statement->kind != CXCursor_DeclStmt ||
      statement->parent->kind != CXCursor_CompoundStmt ||
      clang_Cursor_hasVarDeclGlobalStorage(variable->cursor) == 1)
    return false;
  for (FoNode *next = fo_node_next(statement);
       next && next->kind == CXCursor_CXXStaticCastExpr && fo_fences_is_written(next + 1);
       next = fo_node_next(next))
    if (fo_node_target(fo_node_strip(next + 1)) == variable)
      return true;
  fo_fences_mark(pass->marker, variable, FO_PIN, FO_FORM_AFTER);
  return true;
}

static bool is_assignment(const FoNode *node) {
  const char *sign = fo_dependent_operator(node).sign;
  return sign ? g_str_equal(sign, "=")
              : node->kind == CXCursor_CallExpr && g_str_equal(fo_node_name(node), "operator=");
}

/* A dependent call may give an rvalue reference, which a pin would turn into a copy. */
static bool keeps_reference(const FoNode *user) {
  if (user->kind == CXCursor_VarDecl)
    return fo_type_is_reference(fo_node_type(user));
  if (user->kind != CXCursor_ReturnStmt)
    return false;
  CXType type = clang_getCursorResultType(fo_function_declaration(fo_node_function(user)));
  return fo_type_is_reference(type) ||
         strstr(fo_string(user->tree->arena, clang_getTypeSpelling(type)), "decltype");
}

void fo_cxx_mark_result(const FoCxxPass *pass, FoNode *node, FoStrength strength) {
  CXType type = fo_type_bare(fo_node_type(node));
  bool is_dependent = fo_type_is_dependent(type);
  FoNode *value = node;
  FoNode *user = fo_cxx_user(&value);
  if (!is_dependent && type.kind != CXType_Record) {
    if (type.kind != CXType_Void)
      fo_fences_mark(pass->marker, node, strength, FO_FORM_VALUE);
    return;
  }
  bool constructs = fo_call_constructs(node);
  bool is_trivial = !is_dependent && fo_type_is_trivial(type);
  if ((constructs || !is_trivial) && fo_cxx_mark_variable(pass, user))
    return;
  if (!is_dependent && !is_trivial && is_assignment(user))
    fo_fences_mark(pass->marker, user, FO_PIN, FO_FORM_VALUE);
  if (constructs && node->parent->kind == CXCursor_CXXFunctionalCastExpr)
    node = node->parent;
  else if (constructs && (fo_call_is_implicit(node) || clang_isDeclaration(user->kind) ||
                          user->kind == CXCursor_CXXNewExpr))
    return;
  if (is_trivial)
    fo_fences_mark(pass->marker, node, FO_PIN, FO_FORM_VALUE);
  else if (is_dependent && !fo_call_is_dependent(node))
    fo_fences_mark(pass->marker, node, FO_PIN, FO_FORM_OPERAND);
  else if (is_dependent && !keeps_reference(user))
    fo_fences_mark(pass->marker, node, FO_PIN_OBJECT, FO_FORM_VALUE);
}

static bool is_by_value(CXCursor function, const FoNode *call, unsigned index) {
  int parameter = (int)index + clang_Cursor_getNumArguments(function) -
                  clang_Cursor_getNumArguments(call->cursor);
  if (clang_Cursor_isVariadic(function))
    return true;
  CXType type = clang_getArgType(clang_getCursorType(function), MAX(parameter, 0));
  return parameter >= 0 && (fo_type_is_scalar(type) || fo_type_is_vector(type));
}

/* A call that gives a reference gives no new value. */
static bool gives_value(const FoSummary *callee) {
  return !fo_type_is_reference(clang_getCursorResultType(callee->cursor));
}

/* Whether an argument is the result of ordinary code, and could get no pin of its own. */
static bool takes_unpinned(const FoCxxPass *pass, const FoNode *call) {
  for (int i = 0; i < clang_Cursor_getNumArguments(call->cursor); i++) {
    FoNode *argument = fo_call_argument(call, i);
    argument = argument ? fo_call_strip(argument) : NULL;
    if (argument && fo_cxx_pins_itself(pass, argument) &&
        !fo_type_is_trivial(fo_node_type(argument)))
      return true;
  }
  FoNode *object = fo_call_object(call);
  object = object ? fo_call_strip(object) : NULL;
  return object && fo_cxx_pins_itself(pass, object) && !fo_type_is_trivial(fo_node_type(object));
}

/* Whether the function only reads its arguments, and gives numbers that cannot refer to them. */
static bool is_blind_to_copies(const FoSummary *callee) {
  CXCursor function = callee->cursor;
  if ((callee->effects & FO_TAKES_ADDRESSES) ||
      !fo_type_is_numbers(clang_getCursorResultType(function)) ||
      (function.kind != CXCursor_FunctionDecl && !clang_CXXMethod_isConst(function) &&
       !clang_CXXMethod_isStatic(function)))
    return false;
  for (int i = 0; i < clang_Cursor_getNumArguments(function); i++) {
    CXType type = clang_getCanonicalType(clang_getArgType(clang_getCursorType(function), i));
    if (!fo_type_is_numbers(clang_getNonReferenceType(type)) ||
        (fo_type_is_reference(type) && !clang_isConstQualifiedType(clang_getPointeeType(type))))
      return false;
  }
  /* A copy is an rvalue, and could choose an overload that is meant for those. */
  return function.kind == CXCursor_FunctionDecl ||
         (fo_type_is_numbers(clang_getCursorType(clang_getCursorSemanticParent(function))) &&
          clang_Type_getCXXRefQualifier(clang_getCursorType(function)) == CXRefQualifier_None);
}

bool fo_cxx_mark_update(const FoCxxPass *pass, FoNode *update, FoNode *place) {
  if (place->kind != CXCursor_DeclRefExpr || !fo_node_target(place) ||
      !fo_operation_is_discarded(update) || update->tree->unit->parser->fast_math ||
      clang_isVolatileQualifiedType(fo_node_type(place)))
    return false;
  FoNode *cast = update->parent;
  while (cast->is_implicit)
    cast = cast->parent;
  if (cast->kind != CXCursor_CXXStaticCastExpr)
    fo_fences_mark(pass->marker, update, FO_PIN, FO_FORM_UPDATE);
  return true;
}

static void mark_arguments(const FoCxxPass *pass, FoNode *call, const FoSummary *callee) {
  if (fo_call_object(call))
    fo_cxx_mark_passed(pass, fo_call_object(call));
  for (int i = 0; i < clang_Cursor_getNumArguments(call->cursor); i++) {
    FoNode *argument = fo_call_argument(call, i);
    if (!argument || (i == 0 && fo_is_one_of(callee->name, "operator+= operator-= operator*=") &&
                      !fo_call_object(call) && fo_cxx_mark_update(pass, call, argument)))
      continue;
    FoNode *source = fo_cxx_source(argument);
    bool is_value = is_by_value(callee->cursor, call, i);
    if (fo_type_is_integer(fo_node_type(source)) && callee->has_body && callee->role &&
        fo_type_is_floating(fo_node_type(call)))
      fo_fences_mark(pass->marker, source, pass->strength, FO_FORM_VALUE); /* std::sqrt(2) */
    else if (is_value && fo_type_bare(fo_node_type(source)).kind != CXType_Record)
      fo_fences_mark_argument(pass->marker, argument, callee, pass->strength);
    else
      fo_cxx_mark_passed(pass, argument);
  }
}

void fo_cxx_mark_call(const FoCxxPass *pass, FoNode *call) {
  const FoSummary *callee = fo_summaries_of_call(pass->summaries, call);
  if (!callee || fo_node_starts_with(call, "co_yield co_await") ||
      g_str_has_prefix(callee->name, "operator\"\""))
    return;
  if (!(callee->effects & FO_COMPUTES)) {
    if (gives_value(callee) && !fo_call_is_implicit(call) && takes_unpinned(pass, call))
      fo_cxx_mark_result(pass, call, FO_PIN);
    return;
  }
  bool is_builtin = callee->role && callee->role != FO_TARGET_MATH && !callee->has_body;
  FoStrength strength = is_builtin ? pass->strength : FO_PIN;
  int count = clang_Cursor_getNumArguments(call->cursor);
  if (fo_fences_is_expanded_wrongly(pass->marker, callee) && count == 1 &&
      fo_type_is_floating(fo_node_type(call)) && fo_type_is_scalar(fo_node_type(call)) &&
      !g_str_has_prefix(callee->name, "__") && !fo_fences_is_written(fo_cxx_source(call + 1)))
    fo_fences_mark(pass->marker, fo_cxx_source(call + 1), pass->strength, FO_FORM_FUNCTION);
  else if (count == 0 && callee->cursor.kind == CXCursor_FunctionDecl && !callee->is_system &&
           fo_summaries_is_unique(pass->summaries, callee))
    fo_fences_mark(pass->marker, fo_cxx_source(call + 1), strength, FO_FORM_VALUE);
  mark_arguments(&(FoCxxPass){pass->marker, pass->summaries, strength, is_blind_to_copies(callee)},
                 call, callee);
  if (gives_value(callee))
    fo_cxx_mark_result(pass, call, strength);
}
