/* Gives strict code a private copy of a helper that ordinary code calls too. The ordinary callers
 * keep their speed, and no linker can put another definition in the copy's place. */
#include "facts/variables.h"
#include "strict/helpers.h"
#include "syntax/macro.h"

/* Whether a second instance of the static variable would pass for the first. */
static bool is_plain_table(FoNode *variable) {
  if (!fo_type_is_const(variable->type) || (fo_variable_uses(variable) & (FO_UPDATES | FO_ESCAPES)))
    return false;
  if (!variable->tree->unit->is_cxx || fo_decl_is(variable->decl, FO_IS_CONSTEXPR))
    return true;
  /* C++ may initialize it on the first call. */
  FO_FOR_SUBTREE (part, variable)
    if (part->kind == FO_CALL_EXPR || (part->kind == FO_NAME_EXPR && !fo_node_fold(part).kind))
      return false;
  return true;
}

static bool is_told_caller(FoNode *call) {
  for (int i = 0; i < fo_call_argument_count(call); i++) {
    const FoDecl *parameter = fo_call_defaulted(call, i);
    const char *value = parameter ? fo_decl_default_argument(parameter) : NULL;
    if (value && (strstr(value, "current(") || strstr(value, "__builtin_FUNCTION")))
      return true;
  }
  return g_str_equal(fo_node_name(call), "current");
}

/* A copy has its own name, static variables and assembler labels. Its local types are new too, and
 * with them the static variables of each template that they are given to. */
static bool has_identity(const FoTree *tree) {
  const FoNode *body = fo_node_body(tree->root);
  FO_FOR_SUBTREE (node, tree->root)
    if (node->kind == FO_FUNCTION_NAME_EXPR || node->kind == FO_ASM_STMT ||
        node->kind == FO_LAMBDA_EXPR ||
        (fo_kind_is_tag(node->kind) && (tree->unit->is_cxx || node < body)) ||
        (node->kind == FO_CALL_EXPR && tree->unit->is_cxx && is_told_caller(node)) ||
        (node->kind == FO_VAR_DECL && fo_decl_is(node->decl, FO_HAS_STATIC_STORAGE) &&
         !fo_decl_is(node->decl, FO_SAYS_EXTERN) && !is_plain_table(node)))
      return true;
  return false;
}

static const char PLAIN_ATTRIBUTES[] = "noinline always_inline unused maybe_unused nodiscard "
                                       "warn_unused_result target hot cold nonnull";

/* Whether the linker or the loader may choose another definition. `#pragma weak` leaves an
 * attribute that is not written. */
bool fo_strict_may_be_replaced(const FoSummary *function) {
  const FoDecl *definition = function->definition;
  FoUnit *unit = definition->unit;
  if (!fo_decl_is(definition, FO_HAS_EXTERNAL_LINKAGE) || fo_decl_is(definition, FO_IS_INLINE))
    return false;
  const GPtrArray *declarations = g_hash_table_lookup(unit->prototypes, function->name);
  for (unsigned i = 0; declarations && i < declarations->len; i++)
    if (fo_decl_attribute(declarations->pdata[i], "weak"))
      return true;
  return (fo_macro_named(unit, "__PIC__") && !fo_macro_named(unit, "__PIE__")) ||
         (fo_decl_is(definition, FO_HAS_ATTRIBUTES) && fo_decl_attributes(definition)->len == 0 &&
          fo_decl_attributes(function->decl)->len == 0);
}

/* A copy in the user's own source would not follow later changes to the function. */
bool fo_copies_can_make(const FoBody *body, const FoSummary *function) {
  const FoDecl *definition = function->definition;
  if (body->source->config->in_place || !body->item || body->item->decl != definition ||
      definition->kind != FO_FUNCTION_DECL || g_str_has_prefix(function->name, "operator") ||
      fo_decl_is(definition, FO_IS_INSTANCE) || fo_decl_is(definition, FO_SAYS_EXTERN) ||
      !fo_decl_has_only_attributes(definition, PLAIN_ATTRIBUTES) ||
      !fo_decl_has_only_attributes(function->decl, PLAIN_ATTRIBUTES) ||
      fo_strict_may_be_replaced(function))
    return false;
  g_autoptr(FoTree) tree = fo_tree_new(definition, body->source);
  const FoToken *tokens = body->source->tokens;
  const FoToken *first = &tokens[fo_node_first_token(tree->root)];
  FO_FOR_DIRECTIVES (directive, body->source, body->item->span)
    if (!fo_directive_is_conditional(directive) || directive->opener->span.begin < body->span.begin)
      return false;
  const FoToken *name = &tokens[fo_node_name_token(tree->root)];
  /* The copy of an old-style definition would have no prototype to convert its arguments. */
  bool is_old_style =
      fo_token_is(&tokens[fo_source_token_at(body->source, body->span.begin) - 1], ";");
  FO_FOR_TOKENS (token, body->source, body->span)
    if (fo_token_is(token, "__builtin_FUNCTION"))
      return false;
  return !is_old_style && !fo_expand_has_counters(body->source, body->item->span) &&
         !has_identity(tree) && !name->call && !fo_token_is(name - 1, "::") &&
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
  /* A macro may also take the address of a bare name, or call another overload by it. */
  if (token->call && !fo_token_is(token + 1, "("))
    return false;
  /* An inline definition may name nothing that is static (C17 6.7.4p3). */
  const FoDecl *caller = name->tree->root->decl;
  if (!source->unit->is_cxx && fo_decl_is(caller, FO_IS_INLINE) &&
      fo_decl_is(caller, FO_HAS_EXTERNAL_LINKAGE))
    return false;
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
          scope == fo_decl_parent(caller));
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
