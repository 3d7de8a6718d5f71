/* Chooses how each return statement gets out of the lambda. The result must be built at the same
 * point, by the same constructor, and with no copy or move that a program could count. */
#include "facts/operations.h"
#include "outline/closure.h"

static bool is_return(const FoNode *node) {
  return node->kind == CXCursor_ReturnStmt || fo_node_is_co_return(node);
}

bool fo_closure_may_discard(FoNode *node) {
  if (node->kind != CXCursor_IfStmt)
    return false;
  const FoToken *keyword = &node->tree->source->tokens[fo_node_first_token(node)];
  return keyword->call || !fo_token_is(keyword + 1, "(");
}

static bool is_deduced(CXType type) {
  while (type.kind == CXType_Pointer || type.kind == CXType_LValueReference ||
         type.kind == CXType_RValueReference)
    type = clang_getPointeeType(type);
  return type.kind == CXType_Auto;
}

static const char *spell(const FoNode *place, CXType type) {
  return fo_string(place->tree->arena, clang_getTypeSpelling(type));
}

/* The host's variable that the statement would move from (C++23 [expr.prim.id.unqual]). */
static const FoVariable *movable(const FoHost *host, FoNode *jump) {
  const FoVariable *variable =
      jump->size > 1 ? fo_variables_get(host->variables, fo_node_target(fo_call_strip(jump + 1)))
                     : NULL;
  if (!variable || !variable->is_automatic || variable->is_array)
    return NULL;
  CXType type = clang_getCanonicalType(variable->type);
  return type.kind == CXType_LValueReference || fo_type_is_scalar(clang_getNonReferenceType(type))
             ? NULL
             : variable;
}

/* Whether compilers build the variable in the place of the result ([class.copy.elision]). */
static bool is_built_in_place(const FoHost *host, const FoClosure *closure,
                              const FoVariable *variable) {
  if (!variable || variable->node->kind != CXCursor_VarDecl ||
      !(closure->is_deduced || fo_type_same(variable->type, closure->result)))
    return false;
  FO_FOR_SUBTREE (node, host->function->body)
    if (fo_kind_is_function(node->kind))
      node = fo_node_skip(node);
    else if (node->kind == CXCursor_ReturnStmt && movable(host, node) != variable)
      return false;
  return true;
}

static bool may_have_destructor(const FoHost *host, const FoNode *node) {
  if (!clang_isDeclaration(node->kind))
    return false;
  CXType type = fo_node_type(node);
  if (node->kind == CXCursor_UnexposedDecl)
    return !fo_type_is_trivial(clang_getNonReferenceType(type));
  return node->kind == CXCursor_VarDecl &&
         (fo_type_is_dependent(type) || fo_summaries_of_cleanup(host->summaries, node->cursor));
}

/* What the lambda has around a statement. */
typedef struct {
  bool destroys; /* Objects are destroyed when it jumps. */
  bool binds;    /* It means something else elsewhere, or may be discarded. */
} Context;

static Context context_of(const FoHost *host, const FoClosure *closure, FoNode *jump) {
  Context context = {false, false};
  for (FoNode *scope = jump->parent; fo_closure_holds(closure, scope); scope = scope->parent) {
    context.binds |= scope->kind == CXCursor_CXXTryStmt || fo_closure_may_discard(scope);
    context.destroys |= scope->kind == CXCursor_CXXForRangeStmt &&
                        fo_call_strip(fo_node_child(scope, 1))->kind == CXCursor_CallExpr;
    FO_FOR_CHILDREN (child, scope) {
      context.destroys |= child < jump && may_have_destructor(host, child);
      if (child < jump && child->kind == CXCursor_DeclStmt)
        FO_FOR_CHILDREN (declaration, child) {
          context.destroys |= may_have_destructor(host, declaration);
          context.binds |= declaration->kind == CXCursor_UsingDirective ||
                           declaration->kind == CXCursor_UsingDeclaration;
        }
    }
  }
  return context;
}

static bool has_directives(const FoClosure *closure) {
  FO_FOR_DIRECTIVES (directive, closure->first->tree->source, fo_node_span(closure->first))
    if (directive->kind == FO_DEFINE)
      return true;
  return false;
}

/* Whether the statement does the same after the call as it did in the block. */
static bool can_defer(const FoHost *host, const FoClosure *closure, FoNode *jump) {
  Context context = context_of(host, closure, jump);
  if (context.binds || has_directives(closure) ||
      (context.destroys && !is_built_in_place(host, closure, movable(host, jump))))
    return false;
  FO_FOR_SUBTREE (node, jump) {
    const FoNode *target = fo_node_target(node);
    const FoSummary *callee =
        node->kind == CXCursor_CallExpr ? fo_summaries_of_call(host->summaries, node) : NULL;
    if ((target && fo_closure_holds(closure, target)) || node->kind == CXCursor_LambdaExpr ||
        fo_summaries_computes(host->summaries, node) || (callee && (callee->effects & FO_TOUCHES)))
      return false;
  }
  /* A dependent conversion may round. */
  return jump->size == 1 || !fo_type_is_dependent(closure->result) || closure->is_deduced ||
         fo_type_same(fo_node_type(jump + 1), closure->result) ||
         fo_operation_literal(jump + 1, &(double){0});
}

static bool always_returns(const FoNode *node) {
  if (node->kind == CXCursor_IfStmt) {
    FoBranches branches = fo_node_branches(node);
    return branches.no && always_returns(branches.yes) && always_returns(branches.no);
  }
  if (node->kind == CXCursor_CompoundStmt)
    return node->size > 1 && always_returns(fo_node_last_child(node));
  return node->kind == CXCursor_ReturnStmt || fo_node_strip(node)->kind == CXCursor_CXXThrowExpr;
}

/* Whether each instantiation of the statement either always returns a value or has no return. */
static bool returns_always_or_never(FoNode *node) {
  bool has_parts =
      node->kind == CXCursor_CompoundStmt ||
      (node->kind == CXCursor_IfStmt &&
       fo_token_is(&node->tree->source->tokens[fo_node_first_token(node) + 1], "constexpr"));
  FO_FOR_SUBTREE (part, node) {
    if (fo_kind_is_function(part->kind))
      part = fo_node_skip(part);
    else if (part->kind == CXCursor_ReturnStmt &&
             (part->size == 1 || fo_call_is_dependent(fo_node_strip(part + 1)) ||
              (!has_parts && !always_returns(node))))
      return false;
  }
  if (has_parts && !always_returns(node))
    FO_FOR_CHILDREN (child, node)
      if (!returns_always_or_never(child))
        return false;
  return true;
}

static bool refuse(FoOutline *outline, FoNode *jump, const char *problem) {
  outline->barrier = fo_reason("return-value", jump,
                               "%s; set a variable in the block and return after it", problem);
  return false;
}

/* Seen from a lambda, the host's variable is an lvalue like any other. */
static bool note_move(const FoHost *host, FoOutline *outline, FoNode *jump) {
  FoClosure *closure = outline->closure;
  const FoVariable *variable = movable(host, jump);
  const FoNode *start = closure->rest && jump >= closure->rest ? closure->rest : closure->first;
  if (!variable || variable->node >= start || fo_type_is_reference(closure->result) ||
      fo_type_is_trivial(clang_getNonReferenceType(variable->type)))
    return true;
  if (strstr(spell(jump, closure->result), "decltype(auto)"))
    return refuse(outline, jump, "a lambda would copy this variable, which the function moves");
  g_ptr_array_add(closure->moved, fo_call_strip(jump + 1));
  return true;
}

static bool return_directly(const FoHost *host, FoOutline *outline, const GPtrArray *returns,
                            FoReturning returning) {
  outline->closure->returning = returning;
  FO_FOR_EACH (FoNode, jump, returns)
    if (!note_move(host, outline, jump))
      return false;
  return true;
}

/* Finds the type of the variable that keeps the value, where the host's heading does not give it.
 */
static bool find_stored_type(FoOutline *outline, FoNode *jump) {
  FoClosure *closure = outline->closure;
  bool is_unknown = jump->kind != CXCursor_ReturnStmt ||
                    (fo_type_is_dependent(closure->result) && closure->result.kind == CXType_Auto &&
                     g_str_equal(spell(jump, closure->result), "auto"));
  CXType type = fo_type_bare(jump->size > 1 ? fo_node_type(jump + 1) : closure->result);
  if (is_unknown && closure->stored->len == 0 && fo_type_is_scalar(type) &&
      (type.kind != CXType_Pointer || !strstr(spell(jump, type), "type-parameter")))
    closure->result = type;
  else if (jump->kind != CXCursor_ReturnStmt)
    return closure->stored->len > 0 && fo_type_same(type, closure->result);
  if (closure->is_deduced && strstr(spell(jump, closure->result), "auto"))
    return false;
  return fo_type_is_reference(closure->result) || fo_type_is_trivial(closure->result) ||
         (closure->assumes_trivial && fo_type_may_be_trivial(closure->result));
}

static bool return_by_code(const FoHost *host, FoOutline *outline, const GPtrArray *returns) {
  FoClosure *closure = outline->closure;
  bool is_void = fo_type_bare(closure->result).kind == CXType_Void;
  bool is_cheap = fo_type_is_scalar(closure->result);
  FO_FOR_EACH (FoNode, jump, returns) {
    bool has_no_value = jump->size == 1 || (is_void && jump->kind == CXCursor_ReturnStmt);
    bool is_doubtful = closure->is_deduced && fo_type_is_dependent(closure->result) &&
                       context_of(host, closure, jump).binds;
    if (has_no_value && !is_doubtful)
      continue;
    if (!is_cheap && can_defer(host, closure, jump))
      g_ptr_array_add(closure->deferred, jump);
    else if (!is_doubtful && find_stored_type(outline, jump))
      g_ptr_array_add(closure->stored, jump);
    else
      return refuse(outline, jump,
                    "the block may also end without returning, so this result would have to be "
                    "copied on its way out");
  }
  return true;
}

bool fo_closure_find_returns(FoHost *host, FoOutline *outline) {
  FoClosure *closure = outline->closure;
  closure->result = clang_getCursorResultType(fo_function_declaration(host->function->node));
  closure->is_deduced = is_deduced(closure->result);
  GPtrArray *returns = fo_arena_list(closure->first->tree->arena);
  FO_FOR_CLOSURE(node, closure)
  if (fo_kind_is_function(node->kind))
    node = fo_node_skip(node);
  else if (is_return(node))
    g_ptr_array_add(returns, node);
  if (returns->len == 0)
    return true;
  FoNode *first = returns->pdata[0];
  if (closure->takes_tail)
    return return_directly(host, outline, returns, FO_RETURNS_RESULT);
  /* A variable that is built in the place of the result must be returned by the host itself. */
  bool keeps_variable = movable(host, first) && !fo_type_is_trivial(closure->result);
  FO_FOR_EACH (FoNode, jump, returns)
    keeps_variable = keeps_variable && movable(host, jump) && can_defer(host, closure, jump);
  bool returns_value = first->kind == CXCursor_ReturnStmt && first->size > 1;
  if (returns_value && outline->only_returns && !keeps_variable)
    return return_directly(host, outline, returns, FO_RETURNS_RESULT);
  if (return_by_code(host, outline, returns))
    return true;
  if (!returns_value || outline->exits->len > 1 || !closure->is_deduced ||
      !fo_type_is_dependent(closure->result) || !returns_always_or_never(closure->first))
    return false;
  outline->barrier = (FoReason){0};
  g_ptr_array_set_size(closure->deferred, 0);
  g_ptr_array_set_size(closure->stored, 0);
  return return_directly(host, outline, returns, FO_RETURNS_IF_ANY);
}
