/* Declares, before a lambda, what it uses in the place of the host's own names. */
#include "outline/write.h"

static const char *derive_name(FoOutput *output, const char *name) {
  return fo_name_local(output, fo_arena_printf(output->arena, "fenv_%s", name));
}

/* A name that no other declaration of this rewrite has in the function. */
static const char *number_name(FoOutput *output, const char *stem) {
  return fo_name_local(output, fo_arena_printf(output->arena, "fenv_%s_%u", stem, ++output->count));
}

static void rename_uses(FoOutput *output, const GPtrArray *uses, const char *name) {
  FO_FOR_EACH (FoNode, use, uses)
    fo_edit_token(output->editor, output->tree, fo_node_name_token(use), FO_LAYER_NAME,
                  fo_text_of(output->editor, "%s", name));
}

/* A variable of dependent type is copied only in the instantiations where it is a scalar. */
static void copy_variable(const FoSite *site, const FoCapture *capture) {
  FoOutput *output = site->output;
  const char *name = capture->variable->name;
  const char *copy = derive_name(output, fo_arena_printf(output->arena, "%s_copy", name));
  bool is_dependent = fo_passing_has_open_type(site->boundary->host, capture->variable);
  bool is_returned =
      capture->passing != FO_BY_VALUE && site->boundary->returning == FO_RETURNS_CODE;
  if (is_dependent)
    fo_runtime_use(output, "FENV_LAMBDA_COPY");
  if (is_dependent)
    fo_site_add(site, site->before,
                "typename ::fenv_outline::stand_in<decltype(%s)>::type %s = %s;", name, copy, name);
  else if (capture->passing == FO_OUT)
    fo_site_add(site, site->before, "decltype(%s) %s{};", name, copy);
  else
    fo_site_add(site, site->before, "auto %s = %s;", copy, name);
  if (is_returned && is_dependent)
    fo_site_add(site, site->after, "::fenv_outline::stand_in<decltype(%s)>::back(%s, %s);", name,
                name, copy);
  else if (is_returned)
    fo_site_add(site, site->after, "%s = %s;", name, copy);
  rename_uses(output, capture->names, copy);
}

/* `union { ... };` gets a name, which every use of its members then goes through. */
static void name_union(FoOutput *output, FoNode *definition) {
  FoEditor *editor = output->editor;
  const char *name = number_name(output, "union");
  fo_edit_node(editor, definition, FO_LAYER_NAME,
               fo_text_wrap(editor, "", fo_arena_printf(output->arena, " %s", name)));
  FO_FOR_SUBTREE (node, definition->parent->parent) {
    if (node->kind != FO_NAME_EXPR || *fo_node_name(node) ||
        !fo_type_same(node->type, definition->type))
      continue;
    fo_edit_node(editor, node->parent, FO_LAYER_NAME,
                 fo_text_wrap(editor, fo_arena_printf(output->arena, "%s.", name), ""));
  }
}

/* `auto [a, b] = x;` becomes `auto whole = x; auto &[a, b] = whole;`. */
static const char *name_whole(FoOutput *output, FoNode *declaration) {
  const char *name = g_hash_table_lookup(output->hoisted, declaration);
  if (name)
    return name;
  name = number_name(output, "whole");
  g_hash_table_insert(output->hoisted, declaration, (char *)name);
  FoEditor *editor = output->editor;
  unsigned open = fo_node_name_token(declaration);
  unsigned close = open;
  while (close < output->source->token_count && !fo_token_is(&output->source->tokens[close], "]"))
    close++;
  if (output->source->tokens[open].call)
    fo_editor_expand(editor, output->source->tokens[open].call);
  FoSpan names = fo_source_span(output->source, open, close);
  fo_edit_span(editor, names, FO_LAYER_NAME, fo_text_of(editor, " %s", name));
  fo_edit_node(editor, declaration->parent, FO_LAYER_JUMP,
               fo_text_wrap(editor, "",
                            fo_arena_printf(output->arena, " [[maybe_unused]] auto &%s = %s;",
                                            fo_layout_text(output, names), name)));
  return name;
}

static void pass_alias(const FoSite *site, const FoAlias *alias) {
  FoOutput *output = site->output;
  const char *name = fo_node_name(alias->declaration);
  if (alias->declaration->kind == FO_UNION_DECL) {
    if (g_hash_table_add(output->hoisted, alias->declaration))
      name_union(output, alias->declaration);
  } else if (alias->member) {
    rename_uses(output, alias->names,
                fo_arena_printf(output->arena, "%s.%s",
                                name_whole(output, alias->declaration->parent), alias->member));
  } else {
    const char *other = derive_name(output, fo_arena_printf(output->arena, "%s_ref", name));
    fo_site_add(site, site->before, "auto &%s %s = %s;", other,
                fo_name_one_attribute(output, "unused"), name);
    rename_uses(output, alias->names, other);
  }
}

/* A macro puts the host's name in the place of __func__, even in assert. It would do so in the
 * user's own lambdas too, so with those each use is edited. */
static void pass_function_name(const FoSite *site, const char *builtin, const char *wish) {
  FoOutput *output = site->output;
  g_autofree char *word = g_strndup(builtin, strcspn(builtin, "("));
  const char *name = fo_name_local(output, wish);
  bool is_used = false;
  FO_FOR_EACH (FoNode, use, site->boundary->function_names) {
    if (!fo_node_starts_with(use, word))
      continue;
    is_used = true;
    if (site->boundary->lambda->has_inner_names)
      fo_edit_node(output->editor, use, FO_LAYER_NAME, fo_text_of(output->editor, "%s", name));
  }
  if (!is_used)
    return;
  fo_site_add(site, site->before, "const auto &%s %s = %s;", name,
              fo_name_one_attribute(output, "unused"),
              g_str_equal(builtin, "__PRETTY_FUNCTION__")
                  ? fo_runtime_spell(output, "FENV_SIGNATURE", builtin)
                  : builtin);
  if (!site->boundary->lambda->has_inner_names) {
    g_ptr_array_add(site->macros, (char *)builtin);
    g_ptr_array_add(site->macros, (char *)name);
  }
}

/* The host takes the place of the call, on a line with the same number, and the lambda passes it.
 */
static void pass_call_site(const FoSite *site, FoCallSite caller) {
  FoOutput *output = site->output;
  FoEditor *editor = output->editor;
  bool is_default = caller.parameter;
  const FoType *type =
      is_default ? fo_type_referent(fo_decl_type(caller.parameter)) : caller.call->type;
  const char *name = number_name(output, "caller");
  if (!fo_editor_reach(editor, caller.call))
    return;
  const FoToken *last = &output->source->tokens[fo_node_last_token(caller.call)];
  if (last->call) {
    fo_editor_expand(editor, last->call);
    return;
  }
  fo_site_add(site, site->before, "%s", "");
  fo_text_locate(site->before, fo_node_span(caller.call).begin);
  if (type->kind == FO_TYPE_RECORD &&
      strstr(fo_lambda_spell(output, type->bare), "source_location"))
    fo_text_add(site->before, "const auto %s = %s::current();", name,
                fo_lambda_spell(output, type->bare));
  else
    fo_text_add(site->before, "const char *const %s = __builtin_FUNCTION();", name);
  if (is_default)
    fo_edit_span(editor, last->span, FO_LAYER_NAME,
                 fo_text_of(editor, "%s%s%c", fo_token_is_one_of(last - 1, "( {") ? "" : ", ", name,
                            last->text[0]));
  else
    fo_edit_node(editor, caller.call, FO_LAYER_NAME, fo_text_of(editor, "%s", name));
}

static void move_static(const FoSite *site, FoNode *statement) {
  FoOutput *output = site->output;
  FoSpan span = fo_node_span(statement);
  fo_site_add(site, site->before, "%s", fo_layout_text(output, span));
  fo_edit_span(output->editor, fo_source_whole_lines(output->source, span), FO_LAYER_JUMP,
               fo_text_of(output->editor, "%s", ""));
}

void fo_lambda_pass_names(const FoSite *site) {
  const FoLambda *lambda = site->boundary->lambda;
  FO_FOR_EACH (FoNode, statement, lambda->statics)
    move_static(site, statement);
  FO_FOR_EACH (FoCapture, capture, site->boundary->captures)
    if (capture->is_renamed)
      copy_variable(site, capture);
    else if (capture->is_constant && capture->uses == FO_MEASURES && site->output->config->gcc &&
             !fo_type_is_scalar(capture->variable->type))
      /* GCC calls an object unused if only a lambda's template arguments name it. */
      fo_site_add(site, site->before, "static_cast<void>(%s);", capture->variable->name);
  FO_FOR_EACH (FoNode, name, lambda->moved)
    fo_edit_node(site->output->editor, name, FO_LAYER_JUMP,
                 fo_text_wrap(site->output->editor,
                              fo_arena_printf(site->output->arena, "static_cast<decltype(%s) &&>(",
                                              fo_node_name(name)),
                              ")"));
  FO_FOR_EACH (FoAlias, alias, lambda->aliases)
    pass_alias(site, alias);
  pass_function_name(site, "__func__", "fenv_func");
  pass_function_name(site, "__FUNCTION__", "fenv_function");
  pass_function_name(site, "__PRETTY_FUNCTION__", "fenv_signature");
  pass_function_name(site, "__builtin_FUNCTION()", "fenv_name");
  for (unsigned i = 0; i < lambda->call_sites->len; i++)
    pass_call_site(site, g_array_index(lambda->call_sites, FoCallSite, i));
}
