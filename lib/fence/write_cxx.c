/* Writes the fences that have a shape of their own in C++. */
#include "fence/fence.h"
#include "syntax/macro.h"

void fo_emit_fence_after(FoOutput *output, FoNode *variable, const char *macro) {
  FoNode *statement = variable->parent;
  fo_edit_any_use(output->editor, fo_node_span(statement), FO_LAYER_FENCE,
                  fo_text_wrap(output->editor, "",
                               fo_arena_printf(output->arena, " static_cast<void>(%s(%s));", macro,
                                               fo_node_name(variable))));
}

/* The operator itself may give nothing back. */
void fo_emit_fence_update(FoOutput *output, FoNode *update, const char *macro) {
  if (!fo_editor_reach(output->editor, update + 1))
    return;
  FoText *text = fo_text_wrap(
      output->editor, fo_arena_printf(output->arena, "%s((static_cast<void>(", macro), "), ");
  fo_text_quote(text, fo_node_span(update + 1), FO_LAYER_NAME);
  fo_text_add(text, "))");
  fo_edit_any_use(output->editor, fo_node_span(update), FO_LAYER_FENCE, text);
}

/* The overloads for other types than double call the same built-ins, so they are passed over. */
void fo_emit_fence_function(FoOutput *output, FoNode *name, const char *macro) {
  const FoNode *call = name->parent;
  while (call->kind != FO_CALL_EXPR)
    call = call->parent;
  if (fo_call_is_dependent(call)) {
    output->needs |= FO_NEEDS_RINT;
    fo_edit_node(output->editor, name, FO_LAYER_FENCE, fo_text_of(output->editor, "FENV_RINT"));
    return;
  }
  const FoType *result = call->type->bare;
  const char *function = fo_node_name(call);
  const char *suffix = "";
  if (result->kind == FO_TYPE_FLOAT && !g_str_has_suffix(function, "f"))
    suffix = "f";
  else if (result->kind == FO_TYPE_LONG_DOUBLE &&
           (!g_str_has_suffix(function, "l") || g_str_equal(function, "ceil")))
    suffix = "l";
  /* The name for double may be overloaded. Clang keeps the call strict only if there is no cast,
   * and takes a built-in only in a fence that does nothing. */
  const char *pointer = fo_arena_printf(output->arena, "::%s%s", function, suffix);
  if (result->kind == FO_TYPE_DOUBLE && output->emitter->unit->target.clang_is_strict &&
      !output->config->in_place)
    pointer = fo_arena_printf(output->arena, "__builtin_%s", function);
  else if (result->kind == FO_TYPE_DOUBLE)
    pointer = fo_arena_printf(output->arena, "static_cast<double (*)(double)>(%s)", pointer);
  fo_edit_node(output->editor, name, FO_LAYER_FENCE,
               fo_text_of(output->editor, "%s(%s)", macro, pointer));
}

/* The token after `template <...>` or `[[...]]`. */
static const FoToken *skip_brackets(const FoToken *token) {
  int depth = 0;
  int parentheses = 0;
  do {
    parentheses += fo_token_is(token, "(") - fo_token_is(token, ")");
    if (parentheses == 0)
      depth += fo_token_is_one_of(token, "< [") - fo_token_is_one_of(token, "> ]") -
               (2 * fo_token_is(token, ">>"));
    token++;
  } while (depth > 0 && token->length > 0);
  return token;
}

const FoToken *fo_emit_attribute_place(FoOutput *output) {
  const FoFunction *function = output->function;
  FoNode *node = function->node;
  const FoToken *tokens = output->source->tokens;
  /* Clang and GCC agree on the place in a lambda only if nothing else follows its parameters. */
  if (node->kind == FO_LAMBDA_EXPR) {
    const FoToken *brace = &tokens[fo_node_first_token(function->body)];
    return !brace->call && fo_token_is(brace - 1, ")") &&
                   !fo_function_says(node,
                                     "mutable constexpr consteval static noexcept -> requires")
               ? brace
               : NULL;
  }
  /* GCC warns if the attribute follows a declaration as inline; in C, of any inline function. */
  bool may_be_c = output->config->in_place && g_str_has_suffix(output->source->path, ".h") &&
                  fo_decl_kind(fo_decl_parent(node->decl)) != FO_NAMESPACE_DECL &&
                  node->kind == FO_FUNCTION_DECL;
  if (fo_decl_attribute(node->decl, "always_inline") || fo_decl_attribute(node->decl, "noinline") ||
      (fo_function_says(node, "inline __inline __inline__") &&
       (may_be_c || !(fo_decl_first(node->decl) == node->decl))))
    return NULL;
  const FoToken *token = &tokens[fo_node_first_token(node)];
  while (!token->call && fo_token_is_one_of(token, "template ["))
    token = skip_brackets(token + fo_token_is(token, "template"));
  return token->call || token->in_directive || fo_token_is(token, "requires") ||
                 token > &tokens[fo_node_name_token(node)]
             ? NULL
             : token;
}
