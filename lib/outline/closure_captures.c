/* Chooses how a lambda gets each variable. By reference is always right, but the variable's address
 * then escapes, and the host's loops must load it again after each store. So the lambda gets a copy
 * wherever nothing else can reach the variable. */
#include "facts/operations.h"
#include "outline/closure.h"
#include "syntax/macro.h"

enum { MAX_COPIED_SIZE = 64 };

struct FoLocals {
  GHashTable *in_loops; /* FoVariable: a loop uses it outside the regions. */
  GHashTable *unseen; /* Words that the tree does not account for, as in an #if arm that is off. */
};

/* What happens to a variable on the paths from the region's start that do not assign it. */
typedef struct {
  const FoNode *declaration;
  bool needs_value;
} Paths;

static bool is_in_loop(const FoNode *node) {
  while (node && !fo_node_is_loop(node))
    node = node->parent;
  return node != NULL;
}

static void find_unseen(FoLocals *locals, FoNode *function) {
  FoSource *source = function->tree->source;
  g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
  FO_FOR_SUBTREE (node, function)
    if (node->kind == FO_NAME_EXPR || node->kind == FO_MEMBER_EXPR ||
        fo_kind_is_declaration(node->kind) || fo_kind_is_reference(node->kind))
      g_hash_table_add(seen, &source->tokens[fo_node_name_token(node)]);
  FO_FOR_TOKENS (token, source, fo_node_span(fo_node_body(function)))
    if (token->is_word && !g_hash_table_contains(seen, token) &&
        !fo_token_is_one_of(token - 1, ". -> ::"))
      g_hash_table_add(locals->unseen,
                       fo_arena_copy(function->tree->arena, token->text, token->length));
}

static const FoLocals *locals_of(FoHost *host) {
  if (host->locals)
    return host->locals;
  FoNode *function = host->function->node;
  FoArena *arena = function->tree->arena;
  FoLocals *locals = host->locals = FO_NEW(arena, FoLocals);
  *locals =
      (FoLocals){fo_arena_table(arena, NULL, NULL), fo_arena_table(arena, g_str_hash, g_str_equal)};
  FO_FOR_SUBTREE (node, function) {
    FoVariable *variable = fo_variables_get(host->variables, node->target);
    if (!variable || node->kind != FO_NAME_EXPR)
      continue;
    if (!fo_regions_at(host->function, node) && is_in_loop(node))
      g_hash_table_add(locals->in_loops, variable);
  }
  find_unseen(locals, function);
  return locals;
}

static void find_names(FoHost *host, FoOutline *outline) {
  FoArena *arena = outline->region->node->tree->arena;
  g_autoptr(GHashTable) captures = g_hash_table_new(NULL, NULL);
  FO_FOR_CLOSURE(node, outline->closure) {
    FoVariable *variable = fo_variables_get(host->variables, node->target);
    if (!variable || !variable->is_automatic || variable->node >= outline->closure->first)
      continue;
    FoCapture *capture = g_hash_table_lookup(captures, variable);
    if (!capture) {
      capture = FO_NEW(arena, FoCapture);
      *capture = (FoCapture){.variable = variable, .names = fo_arena_list(arena)};
      g_hash_table_insert(captures, variable, capture);
      g_ptr_array_add(outline->captures, capture);
    }
    bool is_plain = node->kind == FO_NAME_EXPR && !node->is_constant &&
                    fo_node_function(node) == host->function->node;
    capture->uses |= is_plain ? fo_use_of(node) : FO_MEASURES;
    g_ptr_array_add(capture->names, node);
  }
}

/* Such a variable is used without being captured, and Clang warns if it is captured by name. */
static bool may_be_constant(const FoVariable *variable) {
  FoNode *value = variable->node->kind == FO_VAR_DECL ? fo_node_initializer(variable->node) : NULL;
  if (!value || !fo_type_is_const(variable->type))
    return false;
  if (value->is_constant || fo_node_integer(value, &(long long){0}))
    return true;
  if (fo_type_is_floating(variable->type) || variable->type->kind == FO_TYPE_POINTER)
    return false;
  FO_FOR_SUBTREE (node, value)
    if (!node->is_unevaluated && node->target &&
        (node->target->kind == FO_PARAM_DECL || node->kind == FO_NAME_EXPR) &&
        node->target->kind != FO_VALUE_TEMPLATE_PARAM_DECL && !fo_type_is_const(node->type))
      return false;
  return true;
}

static bool is_in_try(const FoNode *node, const FoNode *declaration) {
  for (; !fo_node_holds(node, declaration); node = node->parent)
    if (node->kind == FO_TRY_STMT)
      return true;
  return false;
}

/* Why a copy would not do, or NULL. */
static const char *needs_reference(FoHost *host, const FoOutline *outline,
                                   const FoCapture *capture) {
  const FoVariable *variable = capture->variable;
  const FoType *type = variable->type->canonical;
  bool is_small_aggregate =
      type->kind == FO_TYPE_RECORD && fo_type_is_pod(type) && fo_type_size(type) <= MAX_COPIED_SIZE;
  bool is_written = capture->uses & (FO_ASSIGNS | FO_UPDATES);
  if (fo_type_is_reference(type))
    return "a reference";
  if (g_str_has_suffix(fo_type_spelling(variable->type), "..."))
    return "a pack";
  if (!fo_type_is_scalar(type) && !fo_type_is_dependent(type) &&
      (!is_small_aggregate || is_written || !fo_type_is_trivial(type) ||
       (variable->node->kind == FO_VAR_DECL &&
        (!fo_node_initializer(variable->node) || fo_node_initializer(variable->node)->size == 1))))
    return "an object";
  if (fo_type_is_volatile(type))
    return "volatile";
  if (variable->uses & (FO_ESCAPES | FO_IS_CAPTURED))
    return "its address may be taken";
  if ((capture->uses & FO_MEASURES) || may_be_constant(variable))
    return "its declaration matters";
  if (g_hash_table_contains(locals_of(host)->unseen, variable->name))
    return "code that is not seen may use it";
  if (host->constructs->len > 0 || fo_decl_is(variable->node->decl, FO_HAS_ATTRIBUTES))
    return "threads or a cleanup may share it";
  if (is_written && (host->calls_setjmp || is_in_try(outline->closure->first, variable->node)))
    return "a handler may read it";
  return NULL;
}

static bool follow(const FoStep *step, void *data) {
  Paths *paths = data;
  bool is_use = step->kind == FO_STEP_DONE && step->node->target == paths->declaration;
  paths->needs_value |= is_use ? fo_use_of(step->node) != FO_ASSIGNS : step->kind > FO_STEP_ENTER;
  return !is_use;
}

/* A capture by name must be used in every instantiation, or Clang warns. */
static bool may_vanish(const FoClosure *closure) {
  FO_FOR_CLOSURE(node, closure)
  if (fo_closure_may_discard(node) || node->kind == FO_PACK_EXPANSION_EXPR ||
      (node->kind == FO_UNEXPOSED_EXPR && fo_type_is_dependent(node->type)))
    return true;
  return false;
}

/* Under other flags, a macro in text that is edited in place may use a name that it now does not.
 */
static bool may_hide_names(FoNode *block) {
  FoSource *source = block->tree->source;
  if (source->config->in_place)
    FO_FOR_TOKENS (token, source, fo_node_span(block)) {
      const FoMacro *macro = token->call ? fo_macro_called(source->unit, token->call) : NULL;
      if (macro && !macro->is_system && (macro->is_function_like || macro->body->len == 0))
        return true;
    }
  return false;
}

static bool can_rename(const FoCapture *capture) {
  FO_FOR_EACH (FoNode, name, capture->names)
    if (fo_token_obstacle(name->tree->source, fo_node_name_token(name)) ||
        fo_token_copies(name->tree, fo_node_name_token(name)) > 1)
      return false;
  return true;
}

static FoPassing choose(FoHost *host, FoOutline *outline, FoCapture *capture, bool can_list) {
  FoClosure *closure = outline->closure;
  const FoVariable *variable = capture->variable;
  capture->why = needs_reference(host, outline, capture);
  if (capture->why)
    return FO_BY_REFERENCE;
  bool is_set = fo_variables_setting(host->variables, variable, closure->first) == FO_SET;
  bool is_dependent = fo_type_is_dependent(variable->type);
  if (capture->uses == FO_READS && is_set && !is_dependent && can_list)
    return FO_BY_VALUE;
  capture->why = "no loop of the function uses it";
  if (!g_hash_table_contains(locals_of(host)->in_loops, variable))
    return FO_BY_REFERENCE;
  capture->why = "a copy could not take its place";
  if (!can_rename(capture) || may_hide_names(closure->first) || closure->takes_tail ||
      closure->returning == FO_RETURNS_IF_ANY ||
      (is_dependent && closure->returning == FO_RETURNS_RESULT &&
       (closure->is_deduced || closure->moved->len > 0)))
    return FO_BY_REFERENCE;
  Paths paths = {variable->node, is_dependent};
  if (!is_set)
    fo_cfg_search(host->cfg, closure->first, follow, &paths);
  capture->why = "it may have no value yet";
  if (!is_set && paths.needs_value)
    return FO_BY_REFERENCE;
  g_ptr_array_add(closure->copies, capture);
  if (!is_set)
    return FO_OUT;
  return capture->uses == FO_READS || closure->returning == FO_RETURNS_RESULT ? FO_BY_VALUE
                                                                              : FO_IN_OUT;
}

/* A return statement that the host carries out is no use by the lambda. */
static bool is_deferred(const FoClosure *closure, const FoCapture *capture) {
  FO_FOR_EACH (FoNode, name, capture->names) {
    bool is_found = false;
    FO_FOR_EACH (FoNode, jump, closure->deferred)
      is_found |= fo_node_holds(jump, name);
    if (!is_found)
      return false;
  }
  return true;
}

void fo_closure_find_captures(FoHost *host, FoOutline *outline) {
  find_names(host, outline);
  bool can_list = !may_vanish(outline->closure);
  FO_FOR_EACH (FoCapture, capture, outline->captures)
    capture->passing = is_deferred(outline->closure, capture)
                           ? FO_PRIVATE
                           : choose(host, outline, capture, can_list);
}
