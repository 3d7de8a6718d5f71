/* Keeps a caller's arithmetic out of a strict function that uses the environment. Once the function
 * is inlined, GCC could sink that arithmetic past the function's first access. */
#include "fence/marks.h"
#include "syntax/macro.h"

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

/* The token after `(...)` or `std::floating_point<T>`. */
static const FoToken *skip_constraint(const FoToken *token) {
  if (fo_token_is(token, "(")) {
    for (int depth = 0;
         token->length > 0 && (depth += fo_token_is(token, "(") - fo_token_is(token, ")")) > 0;)
      token++;
    return token + 1;
  }
  for (token += fo_token_is(token, "::"); fo_token_is(token + 1, "::");)
    token += 2;
  return fo_token_is(token + 1, "<") ? skip_brackets(token + 1) : token + 1;
}

const FoToken *fo_frames_attribute_place(FoNode *function) {
  const FoToken *tokens = function->tree->source->tokens;
  /* Clang and GCC agree on the place in a lambda only if nothing else follows its parameters. */
  if (function->kind == FO_LAMBDA_EXPR) {
    const FoToken *brace = &tokens[fo_node_first_token(fo_node_body(function))];
    return !brace->call && fo_token_is(brace - 1, ")") &&
                   !fo_function_says(function,
                                     "mutable constexpr consteval static noexcept -> requires")
               ? brace
               : NULL;
  }
  const FoToken *token = &tokens[fo_node_first_token(function)];
  while (!token->call && fo_token_is_one_of(token, "template ["))
    token = skip_brackets(token + fo_token_is(token, "template"));
  const FoToken *name = &tokens[fo_node_name_token(function)];
  for (; token < name && fo_token_is_one_of(token, "requires && ||");
       token = skip_constraint(token + 1)) {
  }
  if (token->call && (&tokens[token->call->last] >= name ||
                      fo_expansions_hold(fo_macro_expansions(function->tree->unit, token),
                                         "template requires [ extern { }")))
    return NULL;
  return token->in_directive || token > name || fo_token_is_one_of(token, "requires [") ? NULL
                                                                                        : token;
}

/* A build that leaves out the `static` of `#if ... static #endif` must keep the attribute. */
static const FoToken *skip_arms(FoNode *function, const FoToken *place) {
  const FoSource *source = function->tree->source;
  const FoToken *name = &source->tokens[fo_node_name_token(function)];
  const FoDirective *outer = fo_source_arm_at(source, name->span.begin);
  for (const FoToken *token = place; token <= name; token++)
    if (!token->in_directive && fo_source_arm_at(source, token->span.begin) == outer)
      return token;
  return place;
}

/* GCC warns of `noinline` after a declaration as inline; in C, on any inline function. */
static bool may_be_noinline(const FoOutput *output, FoNode *function) {
  bool may_be_c = !function->tree->unit->is_cxx ||
                  (fo_source_is_shared(output->source) && !fo_decl_parent(function->decl) &&
                   function->kind == FO_FUNCTION_DECL);
  bool says_inline = function->tree->unit->is_cxx
                         ? fo_function_says(function, "inline __inline __inline__")
                         : fo_decl_is(function->decl, FO_IS_INLINE);
  bool was_declared = fo_decl_first(function->decl) != function->decl;
  return !fo_decl_attribute(function->decl, "always_inline") && !(says_inline && may_be_c) &&
         !(was_declared && (says_inline || fo_decl_is(function->decl, FO_IS_INLINE)));
}

/* In place, a parameter that an #if adds may be absent from another build. */
static bool is_always_declared(const FoOutput *output, FoNode *parameter) {
  const FoSource *source = output->source;
  FoSpan body = fo_node_span(output->function->body);
  const FoDirective *arm = fo_source_arm_at(source, body.begin);
  if (!output->config->in_place || fo_source_arm_at(source, fo_node_span(parameter).end - 1) == arm)
    return true;
  FO_FOR_TOKENS (token, source, body)
    if (fo_token_is(token, fo_node_name(parameter)) && !fo_token_is_one_of(token - 1, ". ->") &&
        fo_source_arm_at(source, token->span.begin) == arm)
      return true;
  return false;
}

static bool has_entry_fences(const FoToken *first) {
  return fo_token_is(first + 1, "void")
             ? fo_token_is_one_of(first + 3, "FENV_FENCE FENV_FENCE_OBJECT")
             : fo_token_is(first + 1, "fenv_entry");
}

static bool may_open_with_declaration(FoNode *body, FoNode *first) {
  FoSpan opening = {fo_node_span(body).begin, fo_node_span(first).begin};
  FO_FOR_DIRECTIVES (directive, body->tree->source, opening)
    if (fo_directive_is_conditional(directive))
      return true;
  return first->kind == FO_DECL_STMT;
}

/* The next best thing: all that the caller passes, or points to, has been computed on entry. */
static void fence_parameters(FoOutput *output) {
  const FoFunction *function = output->function;
  FoNode *body = function->body;
  FoNode *first = body->kind == FO_COMPOUND_STMT ? fo_opening_statement(body) : NULL;
  if (!first || !fo_editor_reach(output->editor, first) ||
      has_entry_fences(&output->source->tokens[fo_node_first_token(first)]))
    return;
  bool declares = (fo_unit_is_c89(output->tree->unit) || output->config->declarations_first) &&
                  may_open_with_declaration(body, first);
  GString *fences = fo_arena_string(output->arena);
  FO_FOR_CHILDREN (parameter, function->node)
    if (parameter->kind == FO_PARAM_DECL && !fo_type_is_integer(parameter->type) &&
        *fo_node_name(parameter) && !strstr(fo_type_spelling(parameter->type), "...") &&
        is_always_declared(output, parameter))
      g_string_append_printf(
          fences, "(void)%s(%s)%s",
          fo_fence_macro(output, fo_type_is_floating(parameter->type) ? FO_FENCE : FO_FENCE_OBJECT),
          fo_node_name(parameter), declares ? ", " : ";\n");
  if (fences->len > 0)
    fo_opening_insert(output, body, FO_LAYER_FENCE,
                      declares
                          ? fo_arena_printf(output->arena, "int fenv_entry %s = (%s0);\n",
                                            fo_name_one_attribute(output, "unused"), fences->str)
                          : fences->str);
}

/* To its caller such a function is like fesetround itself, inlined or not. A guard, too, leaves the
 * mode changed, so nothing of its caller's could be kept out of that. */
static bool only_accesses(FoNode *function, const FoFencing *fencing) {
  if (function->kind == FO_CONSTRUCTOR_DECL || function->kind == FO_DESTRUCTOR_DECL)
    return fencing->fences->len == 0;
  FO_FOR_SUBTREE (node, function) {
    const FoSummary *callee =
        node->kind == FO_CALL_EXPR ? fo_summaries_of_call(fencing->facts->summaries, node) : NULL;
    bool is_access = callee && (callee->effects & (FO_TOUCHES | FO_HAS_ARITHMETIC)) == FO_TOUCHES;
    if ((node->kind == FO_CALL_EXPR && !is_access) || fo_type_is_floating(node->type) ||
        node->type->kind == FO_TYPE_RECORD || fo_type_is_dependent(node->type))
      return false;
  }
  return true;
}

static void prevent_tail_call(FoOutput *output, FoSummaries *summaries) {
  FoNode *body = output->function->body;
  const FoToken *tokens = output->source->tokens;
  if (body->kind == FO_COMPOUND_STMT && !tokens[fo_node_first_token(body)].call &&
      !tokens[fo_node_last_token(body)].call &&
      !tokens[fo_node_last_token(body) - 1].in_directive &&
      fo_decl_result(output->function->node->decl)->kind == FO_TYPE_VOID)
    fo_tail_prevent(output, body, fo_tail_ending(summaries, body));
}

void fo_frames_write(FoOutput *output, const FoFencing *fencing) {
  FoNode *function = output->function->node;
  const FoToken *first = &output->source->tokens[fo_node_first_token(function)];
  if (only_accesses(function, fencing) ||
      fo_function_says(function, "FENV_NOINLINE noinline __noinline__") ||
      fo_decl_attribute(function->decl, "noinline") ||
      (first > output->source->tokens && fo_token_is(first - 1, "FENV_NOINLINE")))
    return;
  const FoToken *place =
      may_be_noinline(output, function) ? fo_frames_attribute_place(function) : NULL;
  if (!place) {
    fence_parameters(output);
    return;
  }
  if (function->kind != FO_LAMBDA_EXPR && output->config->in_place)
    place = skip_arms(function, place);
  fo_edit_span(output->editor, (FoSpan){place->span.begin, place->span.begin}, FO_LAYER_FENCE,
               fo_text_of(output->editor, "%s ", fo_runtime_use(output, "FENV_NOINLINE")));
  if (function->kind != FO_LAMBDA_EXPR)
    prevent_tail_call(output, fencing->facts->summaries);
}
