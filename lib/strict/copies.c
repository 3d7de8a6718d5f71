/* Gives strict code a private copy of a helper that ordinary code calls too. The ordinary callers
 * keep their speed, and no linker can put another definition in the copy's place. */
#include "strict/helpers.h"
#include "syntax/macro.h"

static bool has_own_state(const FoTree *tree) {
  FO_FOR_SUBTREE (node, tree->root)
    if (node->kind == FO_FUNCTION_NAME_EXPR ||
        (node->kind == FO_VAR_DECL && fo_decl_is(node->decl, FO_SAYS_STATIC) &&
         (!fo_type_is_const(node->type) || tree->unit->is_cxx > fo_type_is_pod(node->type))))
      return true;
  return false;
}

static bool has_plain_attributes(const FoDecl *decl) {
  FO_FOR_EACH (FoAttribute, attribute, fo_decl_attributes(decl))
    if (!fo_is_one_of(attribute->name, "noinline always_inline unused maybe_unused nodiscard "
                                       "warn_unused_result target hot cold nonnull"))
      return false;
  return true;
}

/* A copy in the user's own source would not follow later changes to the function. */
bool fo_copies_can_make(const FoBody *body, const FoSummary *function) {
  const FoDecl *definition = function->definition;
  if (body->source->config->in_place || !body->item || body->item->decl != definition ||
      definition->kind != FO_FUNCTION_DECL || g_str_has_prefix(function->name, "operator") ||
      fo_decl_is(definition, FO_IS_INSTANCE) || fo_decl_is(definition, FO_SAYS_EXTERN) ||
      !has_plain_attributes(definition) || !has_plain_attributes(function->decl))
    return false;
  g_autoptr(FoTree) tree = fo_tree_new(definition, body->source);
  const FoToken *tokens = body->source->tokens;
  const FoToken *first = &tokens[fo_node_first_token(tree->root)];
  FO_FOR_DIRECTIVES (directive, body->source, body->item->span)
    if (!fo_directive_is_conditional(directive) || directive->opener->span.begin < body->span.begin)
      return false;
  const FoToken *name = &tokens[fo_node_name_token(tree->root)];
  return !has_own_state(tree) && !name->call && !fo_token_is(name - 1, "::") &&
         !fo_function_says(tree->root, "friend") &&
         (first == tokens || first[-1].in_directive || fo_token_is_one_of(first - 1, "; { }"));
}

/* The copy stands right after the definition, in the same namespace. */
bool fo_copies_can_take(FoNode *name, const FoBody *body, const FoSummary *callee) {
  FoNode *call = fo_node_user(name);
  FoSource *source = name->tree->source;
  if (call->kind != FO_CALL_EXPR || !fo_node_holds(call + 1, name) || !fo_node_is_placed(name))
    return false;
  /* An earlier rewrite has settled on fences around this call. */
  if (fo_node_fence(call->parent))
    return false;
  const FoToken *token = &source->tokens[fo_node_name_token(name)];
  for (const FoMacroCall *macro = token->call; macro; macro = macro->parent)
    if (fo_macro_call_traits(source, macro) & FO_MACRO_QUOTES)
      return false;
  for (int i = 0; callee->decl != callee->definition && i < fo_call_argument_count(call); i++)
    if (fo_call_defaulted(call, i))
      return false;
  const FoDecl *scope = fo_decl_parent(callee->definition);
  return fo_token_is(token, callee->name) && !(token->call && token->argument < 0) &&
         (source == body->source ? token->span.begin > body->span.begin
                                 : callee->decl == callee->definition) &&
         (!scope || fo_token_is(token - 1, "::") || fo_decl_is(scope, FO_IS_UNNAMED) ||
          scope == fo_decl_parent(name->tree->root->decl));
}

static void append_source(GString *text, const FoSource *source, FoSpan span) {
  for (unsigned i = span.begin; i < span.end; i++)
    if (source->text[i] != '\r' || source->text[i + 1] != '\n')
      g_string_append_c(text, source->text[i]);
}

void fo_copies_write(FoEditor *editor, const FoBody *body, FoTree *tree, const GArray *renamings) {
  FoSource *source = body->source;
  const FoDecl *definition = tree->root->decl;
  FoSpan whole = fo_node_span(tree->root);
  FoSpan name = source->tokens[fo_node_name_token(tree->root)].span;
  /* An inline function of C++ may call the copy, which must then be one function everywhere. */
  bool is_private = fo_decl_is(definition, FO_SAYS_STATIC) ||
                    (tree->unit->is_cxx && fo_decl_is(definition, FO_IS_INLINE));
  GString *text = fo_arena_string(tree->arena);
  g_string_printf(text, "\n/* A strict copy, for strict code to call. */\n#line %u\n%s",
                  fo_source_place(source, whole.begin).line, is_private ? "" : "static ");
  append_source(text, source, (FoSpan){whole.begin, name.begin});
  g_string_append(text, body->copy);
  append_source(text, source, (FoSpan){name.end, body->span.begin + 1});
  g_string_append_printf(text, "\n%s#line %u\n", fo_strict_pragma(source, false),
                         fo_source_place(source, body->span.begin).line);
  unsigned done = body->span.begin + 1;
  for (unsigned i = 0; i < renamings->len; i++) {
    FoRenaming renaming = g_array_index(renamings, FoRenaming, i);
    append_source(text, source, (FoSpan){done, renaming.span.begin});
    g_string_append(text, renaming.copy);
    done = renaming.span.end;
  }
  append_source(text, source, (FoSpan){done, whole.end});
  fo_edit_span(editor, (FoSpan){whole.end, whole.end}, FO_LAYER_MOVE,
               fo_text_of(editor, "%s\n", text->str));
}
