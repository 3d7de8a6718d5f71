/* Finds what means something else inside a lambda: names that cannot be captured, the function's
 * own name, and the symbols of static variables. */
#include "facts/operations.h"
#include "outline/boundary.h"

/* The bit-field that a structured binding names, or NULL. */
static const char *bound_bit_field(const FoNode *binding) {
  unsigned index = 0;
  FO_FOR_CHILDREN (other, binding->parent)
    index += other < binding && other->kind == FO_UNEXPOSED_DECL;
  const GPtrArray *fields = fo_type_fields(fo_type_referent(binding->parent->type));
  const FoDecl *field = index < fields->len ? fields->pdata[index] : NULL;
  return fo_decl_is(field, FO_IS_BIT_FIELD) && fo_type_same(fo_decl_type(field), binding->type)
             ? fo_decl_name(field)
             : NULL;
}

static FoAlias *add_alias(FoBoundary *boundary, GHashTable *aliases, FoNode *declaration,
                          FoNode *name) {
  FoAlias *alias = g_hash_table_lookup(aliases, declaration);
  if (!alias) {
    alias = FO_NEW(name->tree->arena, FoAlias);
    *alias = (FoAlias){declaration, fo_arena_list(name->tree->arena), NULL};
    g_hash_table_insert(aliases, declaration, alias);
    g_ptr_array_add(boundary->lambda->aliases, alias);
  }
  g_ptr_array_add(alias->names, name);
  return alias;
}

/* A lambda can capture a structured binding only since C++20, and a bit-field only by copy. */
static void note_binding(FoBoundary *boundary, GHashTable *aliases, FoNode *name) {
  FoNode *binding = name->target;
  FoUnit *unit = name->tree->unit;
  if (!binding || binding->kind != FO_UNEXPOSED_DECL || binding >= boundary->first ||
      name->is_unevaluated || name->is_constant)
    return;
  const char *member = bound_bit_field(binding);
  if (!member && fo_unit_cxx_year(unit) >= 2020 && !unit->config->openmp && !unit->config->in_place)
    return;
  add_alias(boundary, aliases, binding, name)->member = member;
  const FoNode *statement = binding->parent->parent;
  if (member && (statement->kind != FO_DECL_STMT || statement->parent->kind != FO_COMPOUND_STMT))
    boundary->barrier = fo_reason("capture", name,
                                  "no lambda can capture '%s', which is bound to a bit-field; use "
                                  "the member by its own name",
                                  fo_node_name(name));
}

/* The object of an anonymous union has no name ([expr.prim.lambda.capture]). */
static void note_union(FoBoundary *boundary, GHashTable *aliases, FoNode *name) {
  FoNode *definition = fo_tree_find(name->tree, fo_type_declaration(name->type));
  if (definition && definition < boundary->first && definition->kind == FO_UNION_DECL &&
      !*fo_node_name(name))
    add_alias(boundary, aliases, definition, name);
}

static bool records_caller(const FoDecl *parameter) {
  const char *text = fo_decl_default_argument(parameter);
  return text && (strstr(text, "__builtin_FUNCTION") || strstr(text, "current()"));
}

static void refuse_call(FoBoundary *boundary, FoNode *call) {
  boundary->barrier = fo_reason("caller-name", call,
                                "a default argument of this call would name the lambda as its "
                                "caller; pass that argument explicitly");
}

/* It is not known which function a dependent call will choose, or with which defaults. */
static void check_candidates(FoBoundary *boundary, FoNode *call, const GPtrArray *functions) {
  FO_FOR_EACH (FoDecl, function, functions)
    FO_FOR_EACH (FoDecl, parameter, fo_decl_parameters(fo_decl_first(function)))
      if (records_caller(parameter))
        refuse_call(boundary, call);
}

static void note_call(FoBoundary *boundary, FoNode *call) {
  FoDecl *owner = fo_decl_parent(call->decl);
  FoCallSite site = {call, NULL};
  if (g_str_equal(fo_node_name(call), "current") &&
      g_str_equal(fo_decl_name(owner), "source_location")) {
    g_array_append_val(boundary->lambda->call_sites, site);
    return;
  }
  bool follows_default = false;
  for (int i = 0; i < fo_call_argument_count(call); i++) {
    site.parameter = fo_call_defaulted(call, i);
    if (!site.parameter)
      continue;
    if (records_caller(site.parameter)) {
      const char *text = fo_decl_default_argument(site.parameter);
      const FoToken *last = &call->tree->source->tokens[fo_node_last_token(call)];
      bool is_plain =
          g_str_equal(text, "__builtin_FUNCTION()") ||
          (g_str_has_suffix(text, "::current()") &&
           strstr(fo_type_spelling(fo_decl_type(site.parameter)->canonical), "source_location"));
      if (follows_default || !is_plain || fo_call_is_implicit(call) ||
          !fo_token_is_one_of(last, ") }"))
        refuse_call(boundary, call);
      g_array_append_val(boundary->lambda->call_sites, site);
    }
    follows_default = true;
  }
}

static unsigned count_words(const FoNode *function, const char *name) {
  unsigned count = 0;
  FO_FOR_TOKENS (token, function->tree->source, fo_node_span((FoNode *)function))
    count += fo_token_is(token, name);
  return count;
}

/* A static variable of an inline function is one object for the whole program, and its symbol
 * names the function around it. It can move if nothing else in the host has its name. */
static bool should_move(const FoHost *host, FoNode *statement) {
  FoNode *variable = statement + 1;
  FoNode *function = host->function->node;
  if (variable->kind != FO_VAR_DECL || fo_node_next(variable) ||
      !fo_decl_is(variable->decl, FO_SAYS_STATIC) ||
      function->tree->source == function->tree->unit->main ||
      statement->parent->kind != FO_COMPOUND_STMT || fo_node_obstacle(statement) ||
      !fo_type_is_scalar(variable->type))
    return false;
  const FoNode *value = fo_node_initializer(variable);
  if (variable->size != 1 + (value ? value->size : 0) ||
      (value && !fo_operation_literal(value, &(double){0})))
    return false;
  unsigned uses = 1;
  FO_FOR_SUBTREE (node, statement->parent)
    uses += node->target == variable;
  return uses == count_words(function, fo_node_name(variable));
}

void fo_lambda_find_names(FoBoundary *boundary) {
  const FoHost *host = boundary->host;
  g_autoptr(GHashTable) aliases = g_hash_table_new(NULL, NULL);
  FO_FOR_BOUNDARY (node, boundary) {
    bool matters =
        node->kind == FO_CALL_EXPR || node->kind == FO_DECL_STMT || node->kind == FO_OVERLOADS_REF;
    if (fo_boundary_defers(boundary, node)) {
      node = fo_node_skip(node);
    } else if (node->kind == FO_NAME_EXPR) {
      note_binding(boundary, aliases, node);
      note_union(boundary, aliases, node);
    } else if (!matters || fo_node_function(node) != host->function->node) {
      continue;
    } else if (fo_call_is_dependent(node)) {
      check_candidates(boundary, node, fo_summaries_candidates(host->summaries, node));
    } else if (node->kind == FO_CALL_EXPR) {
      note_call(boundary, node);
    } else if (node->kind == FO_OVERLOADS_REF) {
      check_candidates(boundary, node->parent, fo_node_overloads(node));
    } else if (should_move(host, node)) {
      g_ptr_array_add(boundary->lambda->statics, node);
    }
  }
}
