/* Chooses the fences for C++ calls, and for operations whose types a template leaves open.
 *
 * The macros are transparent there: a pinned scalar is a copy, a pinned object is itself with its
 * address given away, and a temporary whose copying could be observed passes through unpinned.
 * That one is pinned in the variable or the call that takes it. */
#include "plan/fences_cxx.h"
#include "analyse/objects.h"
#include "analyse/operations.h"

typedef struct {
  FoMarker *marker;
  FoCallees *callees;
  FoStrength strength;
  bool may_copy; /* The callee at hand cannot tell a copy of an object from the object. */
} Pass;

static const FoToken *token_beside(FoNode *node, int step) {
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
  const FoToken *before = token_beside(node, -1);
  const FoToken *first = &node->tree->source->tokens[fo_node_first_token(node)];
  return !fo_token_is(first, "{") && !fo_node_starts_with(bare, "co_yield co_await") &&
         !(fo_token_is(before, "(") && fo_token_is_one_of(before - 1, "decltype typeid noexcept"));
}

/* What an expression is made from, short of a fence that is written already. */
static FoNode *source_of(FoNode *value) {
  while (value->is_implicit || (value->kind == CXCursor_ParenExpr && !fo_fences_is_written(value)))
    value++;
  if (!fo_call_is_implicit(value))
    return value;
  return source_of(fo_call_constructs(value) ? value + 1 : fo_call_object(value));
}

/* What takes the expression's value. `value` becomes its child. */
static FoNode *user_of(FoNode **value) {
  FoNode *user = (*value)->parent;
  for (; user->is_implicit || user->kind == CXCursor_ParenExpr || fo_call_is_implicit(user) ||
         (user->kind == CXCursor_CXXFunctionalCastExpr && fo_call_constructs(*value));
       user = user->parent)
    *value = user;
  return user;
}

/* A constant needs no definition, and no capture, as long as no reference is bound to it. */
static bool is_named_constant(const FoNode *node) {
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

/* The operand of a call or cast that only changes its value category; else NULL. */
static FoNode *forwarded(FoNode *node) {
  if (node->kind == CXCursor_CXXStaticCastExpr)
    return fo_token_is_one_of(token_beside(fo_node_last_child(node), -1) - 2, "&&")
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

/* `T(0.25)` is exact in every floating type. */
static bool is_exact_literal(const FoNode *node) {
  double value;
  return fo_operation_literal(node, &value) && (double)(float)value == value;
}

static bool is_exact_construction(const FoNode *node) {
  if (node->kind != CXCursor_CallExpr || clang_Cursor_getNumArguments(node->cursor) >= 0)
    return false;
  FO_FOR_CHILDREN (argument, (FoNode *)node)
    if (clang_isExpression(argument->kind) && !is_exact_literal(argument))
      return false;
  return true;
}

/* Whether the expression's own rules give it a pin. */
static bool pins_itself(const Pass *pass, const FoNode *node) {
  if (fo_dependent_may_compute(node))
    return !is_exact_construction(node);
  return node->kind == CXCursor_CallExpr && fo_callees_computes(pass->callees, node);
}

/* Pins what is passed to ordinary code, and leaves it as the callee would have got it. */
static void mark_passed(const Pass *pass, FoNode *argument) {
  FoNode *source = source_of(argument);
  CXType type = fo_type_bare(fo_node_type(source));
  if (forwarded(source) || source->kind == CXCursor_PackExpansionExpr) {
    mark_passed(pass, fo_node_last_child(source));
  } else if (is_list(source)) {
    FO_FOR_CHILDREN (element, source)
      if (clang_isExpression(element->kind))
        mark_passed(pass, element);
  } else if (fo_type_is_floating(type) &&
             (fo_operation_literal(source, &(double){0}) || is_named_constant(source) ||
              fo_operation_is_real(fo_operation_of(source)))) {
    if (!fo_operation_is_real(fo_operation_of(source)))
      fo_fences_mark(pass->marker, source, FO_PIN, FO_FORM_VALUE);
  } else if (fo_type_is_floating(type) && pass->may_copy) {
    fo_fences_mark(pass->marker, source, FO_PIN, FO_FORM_VALUE);
  } else if (type.kind == CXType_Record || type.kind == CXType_Pointer) {
    if (!is_named_constant(source) && !pins_itself(pass, source))
      fo_fences_mark(pass->marker, source, type.kind == CXType_Record ? FO_PIN : FO_PIN_OBJECT,
                     pass->may_copy && type.kind == CXType_Record ? FO_FORM_COPY : FO_FORM_VALUE);
  } else if (fo_type_is_dependent(type) || fo_type_is_floating(type) || fo_type_is_array(type)) {
    if (!is_named_constant(source) && !fo_operation_is_bit_field(source) &&
        !(pins_itself(pass, source) && !fo_dependent_operator(source).sign))
      fo_fences_mark(pass->marker, source, FO_PIN_OBJECT, FO_FORM_VALUE);
  }
}

/* Pins a variable after its declaration. False if no statement can go there. */
static bool mark_variable(const Pass *pass, FoNode *variable) {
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

static void mark_result(const Pass *pass, FoNode *node, FoStrength strength) {
  CXType type = fo_type_bare(fo_node_type(node));
  bool is_dependent = fo_type_is_dependent(type);
  FoNode *value = node;
  FoNode *user = user_of(&value);
  if (!is_dependent && type.kind != CXType_Record) {
    if (type.kind != CXType_Void)
      fo_fences_mark(pass->marker, node, strength, FO_FORM_VALUE);
    return;
  }
  bool constructs = fo_call_constructs(node);
  bool is_trivial = !is_dependent && fo_type_is_trivial(type);
  if ((constructs || !is_trivial) && mark_variable(pass, user))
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
static bool gives_value(const FoCallee *callee) {
  return !fo_type_is_reference(clang_getCursorResultType(callee->cursor));
}

/* Whether an argument is the result of ordinary code, and could get no pin of its own. */
static bool takes_unpinned(const Pass *pass, const FoNode *call) {
  for (int i = 0; i < clang_Cursor_getNumArguments(call->cursor); i++) {
    FoNode *argument = fo_call_argument(call, i);
    argument = argument ? fo_call_strip(argument) : NULL;
    if (argument && pins_itself(pass, argument) && !fo_type_is_trivial(fo_node_type(argument)))
      return true;
  }
  FoNode *object = fo_call_object(call);
  object = object ? fo_call_strip(object) : NULL;
  return object && pins_itself(pass, object) && !fo_type_is_trivial(fo_node_type(object));
}

/* Whether the function only reads its arguments, and gives numbers that cannot refer to them. */
static bool is_blind_to_copies(const FoCallee *callee) {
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

/* In `x += y` the pin on y is enough to start from, and x is pinned afterwards, so that it can stay
 * in registers. False if the update is not of that kind. */
static bool mark_update(const Pass *pass, FoNode *update, FoNode *place) {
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

static void mark_arguments(const Pass *pass, FoNode *call, const FoCallee *callee) {
  if (fo_call_object(call))
    mark_passed(pass, fo_call_object(call));
  for (int i = 0; i < clang_Cursor_getNumArguments(call->cursor); i++) {
    FoNode *argument = fo_call_argument(call, i);
    if (!argument || (i == 0 && fo_is_one_of(callee->name, "operator+= operator-= operator*=") &&
                      !fo_call_object(call) && mark_update(pass, call, argument)))
      continue;
    FoNode *source = source_of(argument);
    bool is_value = is_by_value(callee->cursor, call, i);
    if (fo_type_is_integer(fo_node_type(source)) && callee->has_body && callee->role &&
        fo_type_is_floating(fo_node_type(call)))
      fo_fences_mark(pass->marker, source, pass->strength, FO_FORM_VALUE); /* std::sqrt(2) */
    else if (is_value && fo_type_bare(fo_node_type(source)).kind != CXType_Record)
      fo_fences_mark_argument(pass->marker, argument, callee, pass->strength);
    else
      mark_passed(pass, argument);
  }
}

static void mark_call(const Pass *pass, FoNode *call) {
  const FoCallee *callee = fo_callees_of_call(pass->callees, call);
  if (!callee || fo_node_starts_with(call, "co_yield co_await") ||
      g_str_has_prefix(callee->name, "operator\"\""))
    return;
  if (!(callee->effects & FO_COMPUTES)) {
    if (gives_value(callee) && !fo_call_is_implicit(call) && takes_unpinned(pass, call))
      mark_result(pass, call, FO_PIN);
    return;
  }
  bool is_builtin = callee->role && callee->role != FO_TARGET_MATH && !callee->has_body;
  FoStrength strength = is_builtin ? pass->strength : FO_PIN;
  int count = clang_Cursor_getNumArguments(call->cursor);
  if (fo_fences_is_expanded_wrongly(pass->marker, callee) && count == 1 &&
      fo_type_is_floating(fo_node_type(call)) && fo_type_is_scalar(fo_node_type(call)) &&
      !g_str_has_prefix(callee->name, "__") && !fo_fences_is_written(source_of(call + 1)))
    fo_fences_mark(pass->marker, source_of(call + 1), pass->strength, FO_FORM_FUNCTION);
  else if (count == 0 && callee->cursor.kind == CXCursor_FunctionDecl && !callee->is_system &&
           fo_callees_is_unique(pass->callees, callee))
    fo_fences_mark(pass->marker, source_of(call + 1), strength, FO_FORM_VALUE);
  mark_arguments(&(Pass){pass->marker, pass->callees, strength, is_blind_to_copies(callee)}, call,
                 callee);
  if (gives_value(callee))
    mark_result(pass, call, strength);
}

static bool is_plain_integer(FoNode *node) {
  return fo_type_is_integer(fo_node_type(source_of(node)));
}

static bool is_address(FoNode *node) {
  CXType type = fo_type_bare(fo_node_type(source_of(node)));
  return type.kind == CXType_Pointer || fo_type_is_array(type);
}

/* Knowing that an operand is 0 or 1 lets a compiler drop the operation. */
static bool is_harmless(const FoNode *operand) {
  double value;
  return operand->kind == CXCursor_IntegerLiteral && fo_operation_literal(operand, &value) &&
         value > 1 && !operand->tree->unit->parser->fast_math;
}

static void mark_operand(const Pass *pass, FoNode *operand, FoStrength strength) {
  FoNode *source = source_of(operand);
  CXType type = fo_node_type(source);
  if (forwarded(source))
    mark_passed(pass, source);
  else if (is_named_constant(source) && !fo_type_is_scalar(type))
    fo_fences_mark(pass->marker, source, FO_FENCE, FO_FORM_VALUE);
  else if (is_harmless(source) || (fo_dependent_may_compute(source) && pins_itself(pass, source)))
    return;
  else if (fo_type_is_scalar(type) && strength == FO_PIN)
    fo_fences_mark(pass->marker, source, pass->strength, FO_FORM_VALUE);
  else
    fo_fences_mark(pass->marker, source, strength, pass->may_copy ? FO_FORM_COPY : FO_FORM_OPERAND);
}

/* The value may be converted on its way into the variable. */
static void mark_assignment(const Pass *pass, FoNode *node, FoDependent operation) {
  FoNode *value = fo_node_strip(operation.right);
  CXType from = fo_node_type(value);
  bool is_copy =
      !fo_dependent_may_compute(value) &&
      ((from.kind != CXType_Dependent && fo_type_same(from, fo_node_type(operation.left))) ||
       !(fo_type_is_dependent(from) || fo_type_is_floating(from)));
  if (is_copy || is_address(operation.left) || !fo_operation_is_discarded(node))
    return;
  mark_operand(pass, operation.right, FO_PIN);
  fo_fences_mark(pass->marker, node, FO_PIN, FO_FORM_COPY);
}

/* Whether the operation is over with its statement, so that no expression template can outlive a
 * copy of an operand. An operator may also look whether its operands are one object. */
static bool is_consumed(FoNode *node, FoDependent operation) {
  if (g_str_equal(fo_node_name(fo_node_skip(operation.left)),
                  fo_node_name(fo_node_skip(operation.right))) ||
      (g_str_equal(operation.sign, "*") && !fo_type_is_scalar(fo_node_type(operation.left)) &&
       !fo_type_is_scalar(fo_node_type(operation.right))))
    return false;
  FoNode *user = user_of(&node);
  while (fo_dependent_operator(user).right &&
         fo_is_one_of(fo_dependent_operator(user).sign, "+ - * /")) {
    node = user;
    user = user_of(&node);
  }
  return fo_dependent_operator(user).right == node &&
         fo_is_one_of(fo_dependent_operator(user).sign, "= += -= *= /=");
}

static void mark_operator(const Pass *pass, FoNode *node, FoDependent operation) {
  if (is_address(operation.left) || (operation.right && is_address(operation.right)))
    return;
  bool steps = fo_is_one_of(operation.sign, "++ --") && node->parent->kind != CXCursor_ForStmt &&
               !fo_dependent_operator(node->parent).sign;
  if (fo_is_one_of(operation.sign, "+= -= *= /=") && mark_update(pass, node, operation.left)) {
    FoNode *source = source_of(operation.right);
    if (is_harmless(source))
      fo_fences_mark(pass->marker, source, FO_PIN, FO_FORM_VALUE);
    mark_operand(pass, operation.right, FO_PIN);
  } else if (fo_is_one_of(operation.sign, "+= -= *= /=") || steps) {
    fo_fences_mark(pass->marker, source_of(operation.left), FO_PIN, FO_FORM_PLACE);
    if (operation.right)
      mark_operand(pass, operation.right, FO_PIN);
  } else if (g_str_equal(operation.sign, "=")) {
    mark_assignment(pass, node, operation);
  } else if (fo_dependent_may_compute(node)) {
    const Pass inner = {pass->marker, pass->callees, pass->strength, is_consumed(node, operation)};
    mark_operand(&inner, operation.left, FO_PIN);
    mark_operand(&inner, operation.right, FO_PIN);
    mark_result(pass, node, FO_PIN);
  } else if (fo_is_one_of(operation.sign, "< > <= >=") &&
             (!is_plain_integer(operation.left) || operation.left->size == 1) &&
             node->parent->kind != CXCursor_ForStmt) {
    mark_operand(pass, operation.left, FO_FENCE);
    mark_operand(pass, operation.right, FO_FENCE);
    fo_fences_mark(pass->marker, node, FO_FENCE, FO_FORM_VALUE);
  }
}

/* `T(x)` has no callee among its children. */
static void mark_dependent_call(const Pass *pass, FoNode *call) {
  bool constructs = clang_Cursor_getNumArguments(call->cursor) < 0;
  const FoCallee rint = {.name = "rint", .role = FO_INTEGER_MATH};
  if (!constructs && call[1].kind == CXCursor_DeclRefExpr &&
      !fo_token_is(&call->tree->source->tokens[fo_node_first_token(call)], "FENV_RINT") &&
      fo_node_starts_with(call, "std rint") &&
      g_str_equal(fo_call_dependent_name(call->tree->unit, call->cursor), rint.name) &&
      !g_hash_table_contains(call->tree->unit->prototypes, rint.name) &&
      fo_fences_is_expanded_wrongly(pass->marker, &rint))
    fo_fences_mark(pass->marker, call + 1, FO_FENCE, FO_FORM_FUNCTION);
  if (!constructs && fo_call_object(call))
    mark_passed(pass, fo_call_object(call));
  FO_FOR_CHILDREN (argument, call) {
    if (!clang_isExpression(argument->kind) || (!constructs && argument == call + 1) ||
        (constructs && is_exact_literal(argument)))
      continue;
    if (constructs && is_plain_integer(argument) && fo_node_target(fo_node_strip(argument)))
      fo_fences_mark(pass->marker, source_of(argument), pass->strength, FO_FORM_VALUE);
    else
      mark_passed(pass, argument);
  }
  if (!is_exact_construction(call) && !fo_operation_is_discarded(call))
    mark_result(pass, call, FO_PIN);
}

static bool mark_dependent_cast(const Pass *pass, FoNode *cast) {
  FoNode *operand = fo_node_last_child(cast);
  CXType to = fo_node_type(cast);
  if (!operand || !clang_isExpression(operand->kind) ||
      (!fo_type_is_dependent(to) && !fo_type_is_dependent(fo_node_type(operand))))
    return false;
  bool is_to_reference = fo_token_is_one_of(token_beside(operand, -1) - 1, "& &&") ||
                         fo_token_is_one_of(token_beside(operand, -1) - 2, "& &&");
  if (!is_to_reference && !is_exact_literal(operand) && !is_address(operand) &&
      (fo_type_is_dependent(to) || fo_type_is_floating(to) || fo_type_is_integer(to))) {
    mark_operand(pass, operand, FO_PIN);
    mark_result(pass, cast, pass->strength);
  }
  return true;
}

/* The steps of a fold have no text, but they lie between its operands and its result. */
static void mark_fold(const Pass *pass, FoNode *fold) {
  FO_FOR_CHILDREN (operand, fold)
    if (fo_node_is_placed(operand) && ((fo_token_is_one_of(token_beside(operand, 1), "+ - * /") &&
                                        fo_token_is(token_beside(operand, 1) + 1, "...")) ||
                                       (fo_token_is_one_of(token_beside(operand, -1), "+ - * /") &&
                                        fo_token_is(token_beside(operand, -1) - 1, "...")))) {
      mark_operand(pass, operand, FO_PIN);
      fo_fences_mark(pass->marker, fold, FO_PIN, FO_FORM_OPERAND);
    }
}

/* The initializer may be converted to the variable's type. */
static void mark_dependent_variable(const Pass *pass, FoNode *variable) {
  FoNode *value = fo_node_initializer(variable);
  CXType to = fo_node_type(variable);
  if (!value || value->is_constant || to.kind == CXType_Auto || fo_type_is_reference(to) ||
      (!fo_type_is_dependent(to) && !fo_type_is_floating(to)))
    return;
  CXType from = fo_node_type(fo_node_strip(value));
  bool converts =
      fo_type_is_dependent(from) || (fo_type_is_dependent(to) && fo_type_is_floating(from));
  bool is_list = from.kind == CXType_Invalid || fo_node_strip(value)->kind == CXCursor_InitListExpr;
  if (is_list && fo_type_is_dependent(to) && value->size > 1) {
    FO_FOR_CHILDREN (element, fo_node_strip(value))
      if (!is_exact_literal(element) && !is_plain_integer(element))
        mark_passed(pass, element);
    mark_variable(pass, variable);
  } else if (converts && !fo_type_same(from, to) && !is_exact_literal(value) &&
             mark_variable(pass, variable)) {
    mark_operand(pass, value, FO_PIN);
  }
}

/* Whether an earlier rewrite wrote the node, to take a returned value out of its lambda. */
static bool passes_result(FoNode *node) {
  const FoToken *first = &node->tree->source->tokens[fo_node_first_token(node)];
  return first->length >= strlen("fenv_value") && g_str_has_prefix(first->text, "fenv_value");
}

bool fo_fences_mark_cxx(FoMarker *marker, FoCallees *callees, FoNode *node, FoStrength strength) {
  const Pass pass = {marker, callees, strength, false};
  if (node->is_unevaluated || node->is_constant)
    return true;
  FoDependent operation = fo_dependent_operator(node);
  if ((operation.sign || node->kind == CXCursor_CallExpr) && passes_result(node))
    return true;
  if (operation.sign) {
    mark_operator(&pass, node, operation);
    return true;
  }
  switch (node->kind) {
  case CXCursor_CallExpr:
    if (fo_dependent_may_compute(node))
      mark_dependent_call(&pass, node);
    else if (!fo_call_is_dependent(node))
      mark_call(&pass, node);
    return true;
  case CXCursor_CStyleCastExpr:
  case CXCursor_CXXStaticCastExpr:
  case CXCursor_CXXFunctionalCastExpr:
    return mark_dependent_cast(&pass, node);
  case CXCursor_VarDecl:
    mark_dependent_variable(&pass, node);
    return true;
  case CXCursor_UnexposedExpr:
    if (!node->is_implicit && fo_node_type(node).kind == CXType_Dependent)
      mark_fold(&pass, node);
    return false;
  default:
    return false;
  }
}
