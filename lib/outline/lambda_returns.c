/* Chooses how each return statement gets out of the lambda. The result must be built at the same
 * point, by the same constructor, and with no copy or move that a program could count. */
#include "facts/operations.h"
#include "outline/boundary.h"

enum { MAX_SIZE_IN_REGISTERS = 16 };

/* What the lambda has around a statement. */
typedef struct {
  bool destroys; /* Objects are destroyed when it jumps. */
  bool lends;    /* A pointer may lead to one of its variables. */
  bool binds;    /* It means something else elsewhere, or may be discarded. */
} Context;

typedef struct {
  FoNode *jump;
  Context context;
} Return;

bool fo_lambda_may_discard(FoNode *node) {
  if (node->kind != FO_IF_STMT)
    return false;
  const FoToken *keyword = &node->tree->source->tokens[fo_node_first_token(node)];
  return keyword->call || !fo_token_is(keyword + 1, "(");
}

static bool is_deduced(const FoType *type) {
  while (!type->sugar && (type->kind == FO_TYPE_POINTER || fo_type_is_reference(type)))
    type = fo_type_inner(type);
  /* In C++11, libclang shows no `auto` for a lambda in a template. */
  return type->sugar == FO_BY_AUTO || (type->kind == FO_TYPE_UNKNOWN && !type->sugar);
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

static bool is_in_registers(const FoType *type) {
  return fo_type_is_trivial(type) && fo_type_size(type) <= MAX_SIZE_IN_REGISTERS;
}

/* Whether compilers build the variable in the place of the result ([class.copy.elision]). */
static bool is_built_in_place(const FoBoundary *boundary, const FoVariable *variable) {
  return variable && variable->node == boundary->host->only_result &&
         variable->node->kind == FO_VAR_DECL && !is_in_registers(variable->type) &&
         (boundary->lambda->is_deduced || fo_type_same(variable->type, boundary->result));
}

/* A reference may keep it alive, also from inside an aggregate ([class.temporary]). */
static bool makes_temporary(FoNode *expression) {
  FO_FOR_SUBTREE (node, expression)
    if ((node->kind == FO_CALL_EXPR || node->kind == FO_INIT_LIST_EXPR) &&
        node->category != FO_GLVALUE && !fo_type_is_trivial(node->type))
      return true;
  return false;
}

/* In another configuration, a class that now holds no data may be a lock or a timer. */
static bool may_have_destructor(const FoHost *host, FoNode *node) {
  const FoType *type = fo_type_referent(node->type);
  if (node->kind == FO_UNEXPOSED_DECL)
    return !fo_type_is_trivial(type);
  if (node->kind != FO_VAR_DECL)
    return false;
  return fo_type_is_dependent(node->type) || fo_summaries_of_cleanup(host->summaries, node->decl) ||
         (!fo_type_is_numbers(node->type) && node->type->kind != FO_TYPE_POINTER &&
          (makes_temporary(node) || (host->config->in_place && type->kind == FO_TYPE_RECORD &&
                                     fo_type_fields(type)->len == 0)));
}

/* Adds what the node declares for the rest of its scope. */
static void declare(const FoHost *host, FoNode *node, Context *context) {
  if (node->kind == FO_DECL_STMT || node->kind == FO_LABEL_STMT || node->kind == FO_CASE_STMT ||
      node->kind == FO_DEFAULT_STMT)
    FO_FOR_CHILDREN (child, node)
      declare(host, child, context);
  context->destroys |=
      may_have_destructor(host, node) ||
      fo_macro_varies(host->source, &host->source->tokens[fo_node_first_token(node)], NULL);
  context->lends |=
      node->kind == FO_VAR_DECL && (fo_variable_uses(node) & (FO_ESCAPES | FO_IS_CAPTURED));
  context->binds |= node->kind == FO_USING_DECL;
}

/* Appends a Return for each statement at or below `node`. */
static void find_returns(const FoHost *host, FoNode *node, Context context, GPtrArray *returns) {
  if (node->kind == FO_RETURN_STMT || node->kind == FO_CO_RETURN_STMT) {
    Return *statement = FO_NEW(host->arena, Return);
    *statement = (Return){node, context};
    g_ptr_array_add(returns, statement);
  }
  if (fo_kind_is_function(node->kind))
    return;
  context.binds |= node->kind == FO_TRY_STMT || fo_lambda_may_discard(node);
  context.destroys |= node->kind == FO_RANGE_FOR_STMT && makes_temporary(fo_node_child(node, 1));
  FO_FOR_CHILDREN (child, node) {
    find_returns(host, child, context, returns);
    declare(host, child, &context);
  }
}

static bool defines_macros(const FoBoundary *boundary) {
  FO_FOR_EACH (FoDirective, setting, boundary->host->settings)
    if (setting->kind == FO_DEFINE &&
        fo_span_holds(fo_node_span(boundary->first), setting->span.begin))
      return true;
  return false;
}

/* Whether the part of a return statement may reach an object that the statement does not name. */
static bool may_follow_pointer(const FoBoundary *boundary, const FoNode *node) {
  if (node->kind == FO_CALL_EXPR)
    return !fo_call_constructs(node);
  return (node->kind == FO_NAME_EXPR || node->kind == FO_MEMBER_EXPR) &&
         !fo_type_is_numbers(node->type) && !fo_type_same(node->type, boundary->result) &&
         !fo_decl_is(node->decl, FO_IS_SYSTEM);
}

/* Whether the statement does the same after the call as it did in the block. */
static bool can_defer(const FoBoundary *boundary, const Return *statement) {
  const FoHost *host = boundary->host;
  FoNode *jump = statement->jump;
  if (statement->context.binds || defines_macros(boundary) ||
      (statement->context.destroys && !is_built_in_place(boundary, movable(host, jump))))
    return false;
  FO_FOR_SUBTREE (node, jump) {
    const FoSummary *callee =
        node->kind == FO_CALL_EXPR ? fo_summaries_of_call(host->summaries, node) : NULL;
    if ((node->target && fo_boundary_holds(boundary, node->target)) ||
        node->kind == FO_LAMBDA_EXPR || fo_summaries_computes(host->summaries, node) ||
        (callee && (callee->effects & FO_TOUCHES)) ||
        (statement->context.lends && may_follow_pointer(boundary, node)))
      return false;
  }
  /* A dependent conversion may round. */
  return jump->size == 1 ||
         !(fo_type_is_dependent(boundary->result) ||
           (fo_type_is_floating(boundary->result) && fo_type_is_dependent(jump[1].type))) ||
         boundary->lambda->is_deduced || fo_type_same(jump[1].type, boundary->result) ||
         fo_operation_literal(jump + 1, &(double){0});
}

static bool leaves_function(const FoNode *node) {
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
              (!has_parts && !fo_statement_ends_in(node, leaves_function))))
      return false;
  }
  if (has_parts && !fo_statement_ends_in(node, leaves_function))
    FO_FOR_CHILDREN (child, node)
      if (!returns_always_or_never(child))
        return false;
  return true;
}

static bool refuse(FoBoundary *boundary, FoNode *jump, const char *problem) {
  boundary->barrier = fo_reason("return-value", jump,
                                "%s; set a variable in the block and return after it", problem);
  return false;
}

/* A variable that is declared before `start` is an lvalue like any other for the lambda. */
static bool note_move(FoBoundary *boundary, FoNode *jump, const FoNode *start) {
  const FoVariable *variable = movable(boundary->host, jump);
  if (!variable || variable->node >= start || fo_type_is_reference(boundary->result) ||
      fo_type_is_trivial(fo_type_referent(variable->type)))
    return true;
  if (strstr(fo_type_spelling(boundary->result), "decltype(auto)"))
    return refuse(boundary, jump, "a lambda would copy this variable, which the function moves");
  g_ptr_array_add(boundary->lambda->moved, fo_call_strip(jump + 1));
  return true;
}

void fo_lambda_find_throws(FoBoundary *boundary) {
  const FoNode *rest = boundary->lambda->rest;
  FO_FOR_BOUNDARY (node, boundary) {
    const FoVariable *variable = node->kind == FO_THROW_EXPR ? movable(boundary->host, node) : NULL;
    if (fo_kind_is_function(node->kind) || fo_boundary_defers(boundary, node))
      node = fo_node_skip(node);
    else if (variable && variable->node < (rest && node >= rest ? rest : boundary->first) &&
             !fo_type_is_trivial(fo_type_referent(variable->type)) &&
             !fo_passing_is_in_try(node, variable->node))
      g_ptr_array_add(boundary->lambda->moved, fo_call_strip(node + 1));
  }
}

static bool return_directly(FoBoundary *boundary, const GPtrArray *returns, FoReturning returning) {
  const FoNode *rest = boundary->lambda->rest;
  boundary->returning = returning;
  FO_FOR_EACH (Return, statement, returns)
    if (!note_move(boundary, statement->jump,
                   rest && statement->jump >= rest ? rest : boundary->first))
      return false;
  return true;
}

/* Finds the type of the variable that keeps the value, where the host's heading does not give it.
 */
static bool find_stored_type(FoBoundary *boundary, FoNode *jump) {
  bool is_deduced = boundary->lambda->is_deduced;
  bool is_unknown = jump->kind != FO_RETURN_STMT || boundary->result->kind == FO_TYPE_UNKNOWN ||
                    (is_deduced && g_str_equal(fo_type_spelling(boundary->result), "auto"));
  const FoType *type = (jump->size > 1 ? jump[1].type : boundary->result)->bare;
  if (boundary->host->config->in_place && (is_deduced || is_unknown))
    return false;
  if (is_unknown && !boundary->stores_value && fo_type_is_scalar(type) &&
      (type->kind != FO_TYPE_POINTER || !strstr(fo_type_spelling(type), "type-parameter")))
    boundary->result = type;
  else if (jump->kind != FO_RETURN_STMT)
    return boundary->stores_value && fo_type_same(type, boundary->result);
  return !is_deduced || (boundary->result->kind != FO_TYPE_UNKNOWN &&
                         !strstr(fo_type_spelling(boundary->result), "auto"));
}

/* Whether the program cannot tell that the result passes through a variable. That a dependent one
 * is trivial is seen when the output is compiled, which is too late for an edit in place. */
static bool can_store(FoBoundary *boundary) {
  const FoHost *host = boundary->host;
  const FoType *type = boundary->result;
  if (fo_type_is_reference(type) || fo_type_is_trivial(type))
    return true;
  if (!boundary->lambda->is_last_resort)
    return false;
  boundary->lambda->moves_value =
      fo_type_moves_unseen(type) && !fo_decl_is(host->function->node->decl, FO_IS_CONSTEXPR);
  return boundary->lambda->moves_value || (!host->config->in_place && fo_type_may_be_trivial(type));
}

bool fo_return_has_value(const FoBoundary *boundary, const FoNode *jump) {
  if (jump->size == 1 || (jump->kind != FO_RETURN_STMT && jump->kind != FO_CO_RETURN_STMT))
    return false;
  /* A list in braces that has no type yet is shown as void. */
  return jump->kind == FO_CO_RETURN_STMT ||
         (boundary->result->kind != FO_TYPE_VOID &&
          (jump[1].type->kind != FO_TYPE_VOID || jump[1].kind == FO_INIT_LIST_EXPR));
}

/* Each deferred return becomes an exit of its own, after the others. */
static void split_exits(FoBoundary *boundary) {
  FoArena *arena = boundary->host->arena;
  GPtrArray *exits = fo_arena_list(arena);
  GPtrArray *deferred = fo_arena_list(arena);
  FO_FOR_EACH (FoExit, exit, boundary->exits) {
    const GPtrArray *jumps = exit->jumps;
    exit->jumps = fo_arena_list(arena);
    FO_FOR_EACH (FoNode, jump, jumps) {
      FoExit *own = exit;
      if (fo_boundary_defers(boundary, jump)) {
        own = FO_NEW(arena, FoExit);
        *own = (FoExit){jump->kind, NULL, fo_arena_list(arena), true};
        g_ptr_array_add(deferred, own);
      }
      g_ptr_array_add(own->jumps, jump);
    }
    if (exit->jumps->len > 0)
      g_ptr_array_add(exits, exit);
  }
  g_ptr_array_extend(exits, deferred, NULL, NULL);
  boundary->exits = exits;
}

static bool return_by_code(FoBoundary *boundary, const GPtrArray *returns) {
  bool is_cheap = fo_type_is_scalar(boundary->result);
  boundary->returning = FO_RETURNS_CODE;
  FO_FOR_EACH (Return, statement, returns) {
    FoNode *jump = statement->jump;
    bool is_doubtful = boundary->lambda->is_deduced && fo_type_is_dependent(boundary->result) &&
                       statement->context.binds;
    if (!fo_return_has_value(boundary, jump) && !is_doubtful)
      continue;
    if (!is_cheap && can_defer(boundary, statement))
      g_hash_table_add(boundary->lambda->deferred, jump);
    else if (!is_doubtful && find_stored_type(boundary, jump) && can_store(boundary) &&
             note_move(boundary, jump, boundary->end))
      boundary->stores_value = true;
    else
      return refuse(boundary, jump,
                    "the block may also end without returning, so this result would have to be "
                    "copied on its way out");
  }
  split_exits(boundary);
  return true;
}

bool fo_lambda_find_returns(FoBoundary *boundary) {
  FoLambda *lambda = boundary->lambda;
  lambda->is_deduced = is_deduced(boundary->result);
  boundary->stores_value = false;
  GPtrArray *returns = fo_arena_list(boundary->host->arena);
  for (FoNode *statement = boundary->first; statement < boundary->end; statement += statement->size)
    find_returns(boundary->host, statement, (Context){0}, returns);
  if (returns->len == 0 || lambda->takes_tail)
    return return_directly(boundary, returns, boundary->returning);
  /* A variable that is built in the place of the result must be returned by the host itself. */
  bool keeps_variable = true;
  FO_FOR_EACH (Return, statement, returns)
    keeps_variable = keeps_variable && movable(boundary->host, statement->jump) &&
                     (statement->context.destroys || !fo_type_is_trivial(boundary->result)) &&
                     can_defer(boundary, statement);
  const FoNode *first = ((Return *)returns->pdata[0])->jump;
  bool returns_value = first->kind == FO_RETURN_STMT && first->size > 1;
  if (returns_value && boundary->returning == FO_RETURNS_RESULT && !keeps_variable)
    return return_directly(boundary, returns, FO_RETURNS_RESULT);
  if (return_by_code(boundary, returns))
    return true;
  if (!returns_value || boundary->exits->len > 1 || !lambda->is_deduced ||
      !fo_type_is_dependent(boundary->result) || !returns_always_or_never(boundary->first))
    return false;
  boundary->barrier = (FoReason){0};
  boundary->stores_value = false;
  g_hash_table_remove_all(lambda->deferred);
  g_ptr_array_set_size(lambda->moved, 0);
  return return_directly(boundary, returns, FO_RETURNS_IF_ANY);
}
