/* Chooses how each return statement gets out of the lambda. The result must be built at the same
 * point, by the same constructor, and with no copy or move that a program could count. */
#include "facts/operations.h"
#include "outline/closure.h"

static bool is_return(const FoNode *node) {
  return node->kind == FO_RETURN_STMT || node->kind == FO_CO_RETURN_STMT;
}

bool fo_closure_may_discard(FoNode *node) {
  if (node->kind != FO_IF_STMT)
    return false;
  const FoToken *keyword = &node->tree->source->tokens[fo_node_first_token(node)];
  return keyword->call || !fo_token_is(keyword + 1, "(");
}

static bool is_deduced(const FoType *type) {
  while (!type->sugar && (type->kind == FO_TYPE_POINTER || fo_type_is_reference(type)))
    type = fo_type_inner(type);
  return type->sugar == FO_BY_AUTO;
}

/* The host's variable that the statement would move from (C++23 [expr.prim.id.unqual]). */
static const FoVariable *movable(const FoHost *host, FoNode *jump) {
  const FoVariable *variable =
      jump->size > 1 ? fo_variables_get(host->variables, fo_call_strip(jump + 1)->target) : NULL;
  if (!variable || !variable->is_automatic || variable->is_array)
    return NULL;
  const FoType *type = variable->type->canonical;
  return type->kind == FO_TYPE_LVALUE_REFERENCE || fo_type_is_scalar(fo_type_referent(type))
             ? NULL
             : variable;
}

/* Whether compilers build the variable in the place of the result ([class.copy.elision]). */
static bool is_built_in_place(const FoHost *host, const FoClosure *closure,
                              const FoVariable *variable) {
  if (!variable || variable->node->kind != FO_VAR_DECL ||
      !(closure->is_deduced || fo_type_same(variable->type, closure->result)))
    return false;
  FO_FOR_SUBTREE (node, host->function->body)
    if (fo_kind_is_function(node->kind))
      node = fo_node_skip(node);
    else if (node->kind == FO_RETURN_STMT && movable(host, node) != variable)
      return false;
  return true;
}

static bool may_have_destructor(const FoHost *host, const FoNode *node) {
  if (!fo_kind_is_declaration(node->kind))
    return false;
  const FoType *type = node->type;
  if (node->kind == FO_UNEXPOSED_DECL)
    return !fo_type_is_trivial(fo_type_referent(type));
  return node->kind == FO_VAR_DECL &&
         (fo_type_is_dependent(type) || fo_summaries_of_cleanup(host->summaries, node->decl));
}

/* What the lambda has around a statement. */
typedef struct {
  bool destroys; /* Objects are destroyed when it jumps. */
  bool binds;    /* It means something else elsewhere, or may be discarded. */
} Context;

static Context context_of(const FoHost *host, const FoClosure *closure, FoNode *jump) {
  Context context = {false, false};
  for (FoNode *scope = jump->parent; fo_closure_holds(closure, scope); scope = scope->parent) {
    context.binds |= scope->kind == FO_TRY_STMT || fo_closure_may_discard(scope);
    context.destroys |= scope->kind == FO_RANGE_FOR_STMT &&
                        fo_call_strip(fo_node_child(scope, 1))->kind == FO_CALL_EXPR;
    FO_FOR_CHILDREN (child, scope) {
      context.destroys |= child < jump && may_have_destructor(host, child);
      if (child < jump && child->kind == FO_DECL_STMT)
        FO_FOR_CHILDREN (declaration, child) {
          context.destroys |= may_have_destructor(host, declaration);
          context.binds |= declaration->kind == FO_USING_DECL || declaration->kind == FO_USING_DECL;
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
    const FoNode *target = node->target;
    const FoSummary *callee =
        node->kind == FO_CALL_EXPR ? fo_summaries_of_call(host->summaries, node) : NULL;
    if ((target && fo_closure_holds(closure, target)) || node->kind == FO_LAMBDA_EXPR ||
        fo_summaries_computes(host->summaries, node) || (callee && (callee->effects & FO_TOUCHES)))
      return false;
  }
  /* A dependent conversion may round. */
  return jump->size == 1 || !fo_type_is_dependent(closure->result) || closure->is_deduced ||
         fo_type_same(jump[1].type, closure->result) ||
         fo_operation_literal(jump + 1, &(double){0});
}

static bool always_returns(const FoNode *node) {
  if (node->kind == FO_IF_STMT) {
    FoBranches branches = fo_node_branches(node);
    return branches.no && always_returns(branches.yes) && always_returns(branches.no);
  }
  if (node->kind == FO_COMPOUND_STMT)
    return node->size > 1 && always_returns(fo_node_last_child(node));
  return node->kind == FO_RETURN_STMT || fo_node_strip(node)->kind == FO_THROW_EXPR;
}

/* Whether each instantiation of the statement either always returns a value or has no return. */
static bool returns_always_or_never(FoNode *node) {
  bool has_parts =
      node->kind == FO_COMPOUND_STMT ||
      (node->kind == FO_IF_STMT &&
       fo_token_is(&node->tree->source->tokens[fo_node_first_token(node) + 1], "constexpr"));
  FO_FOR_SUBTREE (part, node) {
    if (fo_kind_is_function(part->kind))
      part = fo_node_skip(part);
    else if (part->kind == FO_RETURN_STMT &&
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
      fo_type_is_trivial(fo_type_referent(variable->type)))
    return true;
  if (strstr(fo_type_spelling(closure->result), "decltype(auto)"))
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
  bool is_unknown =
      jump->kind != FO_RETURN_STMT ||
      (fo_type_is_dependent(closure->result) && closure->result->sugar == FO_BY_AUTO &&
       g_str_equal(fo_type_spelling(closure->result), "auto"));
  const FoType *type = (jump->size > 1 ? jump[1].type : closure->result)->bare;
  if (is_unknown && closure->stored->len == 0 && fo_type_is_scalar(type) &&
      (type->kind != FO_TYPE_POINTER || !strstr(fo_type_spelling(type), "type-parameter")))
    closure->result = type;
  else if (jump->kind != FO_RETURN_STMT)
    return closure->stored->len > 0 && fo_type_same(type, closure->result);
  if (closure->is_deduced && strstr(fo_type_spelling(closure->result), "auto"))
    return false;
  return fo_type_is_reference(closure->result) || fo_type_is_trivial(closure->result) ||
         (closure->assumes_trivial && fo_type_may_be_trivial(closure->result));
}

static bool return_by_code(const FoHost *host, FoOutline *outline, const GPtrArray *returns) {
  FoClosure *closure = outline->closure;
  bool is_void = closure->result->kind == FO_TYPE_VOID;
  bool is_cheap = fo_type_is_scalar(closure->result);
  FO_FOR_EACH (FoNode, jump, returns) {
    bool has_no_value = jump->size == 1 || (is_void && jump->kind == FO_RETURN_STMT);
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
  closure->result = fo_decl_result(host->function->node->decl);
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
  bool returns_value = first->kind == FO_RETURN_STMT && first->size > 1;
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
