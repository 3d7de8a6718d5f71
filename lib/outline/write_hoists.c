/* Moves local declarations to file scope, under new names where the old ones are taken. */
#include "outline/write.h"

static bool has_name_at_file_scope(const FoNode *node) {
  if (fo_kind_is_tag(node->kind))
    return !fo_decl_is(node->decl, FO_IS_ANONYMOUS_MEMBER) &&
           (node->kind != FO_ENUM_DECL || !fo_decl_is(node->decl, FO_IS_UNNAMED) ||
            fo_node_next(node));
  return node->kind == FO_ENUM_CONSTANT_DECL || node->kind == FO_TYPEDEF_DECL ||
         node->kind == FO_VAR_DECL;
}

static bool is_spelled(const FoOutput *output, const FoNode *tag) {
  return !fo_token_is_one_of(&output->source->tokens[fo_node_name_token(tag)], "struct union enum");
}

static void name_declarations(FoOutput *output, FoNode *hoist) {
  FO_FOR_SUBTREE (node, hoist) {
    if (!has_name_at_file_scope(node))
      continue;
    /* A tag that is declared again keeps the name that it has been given. */
    const FoNode *first =
        fo_kind_is_tag(node->kind) ? fo_tree_find(output->tree, fo_decl_first(node->decl)) : NULL;
    const char *name = g_hash_table_lookup(output->hoisted, first);
    if (!name)
      name = fo_kind_is_tag(node->kind) && !is_spelled(output, node)
                 ? fo_name_global(output, fo_arena_printf(output->arena, "%s_fenv_type",
                                                          output->function->name))
                 : fo_name_hoisted(output, node);
    g_hash_table_insert(output->hoisted, node, (char *)name);
    if (first)
      g_hash_table_insert(output->hoisted, (FoNode *)first, (char *)name);
    if (fo_kind_is_tag(node->kind) && !is_spelled(output, node))
      fo_emit_tag_name(output->editor, node, name);
  }
}

static void rename_uses(FoOutput *output) {
  FO_FOR_SUBTREE (node, output->tree->root) {
    const FoNode *declaration = fo_kind_is_declaration(node->kind) ? node : node->target;
    const char *name = g_hash_table_lookup(output->hoisted, declaration);
    if (name && !g_str_equal(name, fo_node_name(declaration)) &&
        (!fo_kind_is_tag(node->kind) || is_spelled(output, node)))
      fo_edit_token(output->editor, output->tree, fo_node_name_token(node), FO_LAYER_NAME,
                    fo_text_of(output->editor, "%s", name));
  }
}

/* A hoisted declaration may ask for the type of a variable that stays behind. */
static void replace_variables(FoOutput *output, const FoHost *host, FoNode *hoist) {
  FO_FOR_SUBTREE (node, hoist) {
    const FoNode *variable = node->kind == FO_NAME_EXPR ? node->target : NULL;
    if (!variable || !variable->parent || g_hash_table_contains(output->hoisted, variable))
      continue;
    const char *pointer = fo_write_declaration(
        output, host, variable, variable->kind == FO_PARAM_DECL ? FO_AS_PARAMETER : FO_AS_DECLARED,
        "*", NULL);
    fo_edit_token(output->editor, output->tree, fo_node_name_token(node), FO_LAYER_NAME,
                  fo_text_of(output->editor, "(*(%s)0)", pointer));
  }
}

/* Attributes after a tag's closing brace belong to the type, but lie outside its extent. */
static FoSpan definition_span(FoOutput *output, FoNode *tag) {
  const FoToken *tokens = output->source->tokens;
  unsigned last = fo_node_last_token(tag);
  FO_FOR_CHILDREN (child, tag) {
    unsigned token = fo_kind_is_attribute(child->kind) ? fo_node_name_token(child) : 0;
    while (token > last && token < output->source->token_count)
      last = tokens[last + 1].call ? fo_macro_call_outermost(tokens[last + 1].call)->last
                                   : fo_source_closing(output->source, last + 2);
  }
  return fo_source_span(output->source, fo_node_first_token(tag), last);
}

static void move(FoOutput *output, const FoHost *host, FoNode *hoist, FoText *before) {
  FoEditor *editor = output->editor;
  FoNode *statement = hoist->parent->kind == FO_DECL_STMT && !fo_node_child(hoist->parent, 1)
                          ? hoist->parent
                          : hoist;
  if (!fo_editor_reach(editor, statement))
    return;
  bool is_statement = statement->kind == FO_DECL_STMT;
  FoSpan span = is_statement ? fo_node_span(statement) : definition_span(output, hoist);
  FoSpan indent = fo_source_indent(output->source, span.begin);
  fo_editor_fix_counters(editor, output->tree->root, span);
  fo_write_enter(output, host, before, span);
  fo_text_copy(before, span, FO_ALL_LAYERS & ~FO_LAYER_MOVE, indent.end - indent.begin);
  fo_text_add(before, "%s\n", is_statement ? "" : ";");
  fo_write_leave(output, host, before, span);
  const char *name = g_hash_table_lookup(output->hoisted, hoist);
  if (is_statement)
    fo_edit_span(editor, fo_source_whole_lines(output->source, span), FO_LAYER_MOVE,
                 fo_text_of(editor, "%s", statement->parent->kind == FO_COMPOUND_STMT ? "" : ";"));
  else
    fo_edit_span(editor, span, FO_LAYER_MOVE,
                 fo_text_of(editor, "%s %s", fo_tag_keyword(hoist->kind), name));
}

void fo_write_hoists(FoOutput *output, const FoHost *host, const GPtrArray *hoists,
                     FoText *before) {
  if (hoists->len == 0)
    return;
  FO_FOR_EACH (FoNode, hoist, hoists)
    name_declarations(output, hoist);
  rename_uses(output);
  FO_FOR_EACH (FoNode, hoist, hoists) {
    replace_variables(output, host, hoist);
    move(output, host, hoist, before);
  }
  fo_text_add(before, "\n");
}
