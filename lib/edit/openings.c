/* Puts code at the start of a block. It must follow the floating-point pragmas (C17 7.6.1p2) and
 * local labels, come before anything that applies to the first statement, and be in every build. */
#include "edit/output.h"
#include "syntax/macro.h"

FoNode *fo_opening_statement(FoNode *block) {
  FO_FOR_CHILDREN (statement, block)
    if (!fo_token_is(&block->tree->source->tokens[fo_node_first_token(statement)], "__label__"))
      return statement;
  return NULL;
}

static const FoToken *start_of_call(const FoSource *source, const FoToken *token) {
  return token->call ? &source->tokens[fo_macro_call_outermost(token->call)->first] : token;
}

static bool may_follow(const FoDirective *directive) {
  static const char *const HINTS[] = {"omp ",      "acc ",   "clang loop", "GCC unroll",
                                      "GCC ivdep", "unroll", "nounroll"};
  for (size_t i = 0; directive->words && i < G_N_ELEMENTS(HINTS); i++)
    if (g_str_has_prefix(directive->words, HINTS[i]))
      return true;
  return fo_directive_is_conditional(directive);
}

/* A macro on a line of its own may be a floating-point pragma in another build. */
static bool macro_may_follow(FoSource *source, const FoToken *name, const FoToken *next) {
  FoMacroTraits traits = fo_macro_call_traits(source, name->call);
  if (traits & FO_MACRO_FP_WORD)
    return false;
  return fo_token_is(next, "for") ||
         (!fo_expansions_hold(fo_macro_expansions(source->unit, name), "_Pragma __pragma") &&
          fo_source_line_start(source, next[-1].span.begin) ==
              fo_source_line_start(source, next->span.begin));
}

/* So may what ends an arm that is off, unless it is a statement or the head of one. */
static bool ends_statement_or_head(const FoToken *last) {
  const FoToken *first = last;
  while (!fo_token_is_one_of(first, "; { } if else for while") && !first->in_directive)
    first--;
  return first == last || fo_token_is_one_of(first, "if for while");
}

/* The first token of what precedes `token`, if the code may come before that too; else NULL. */
static const FoToken *step_back(FoSource *source, const FoToken *token) {
  const FoToken *before = token - 1;
  if (before->in_directive) {
    const FoDirective *directive = fo_source_directive_at(source, before->span.end) - 1;
    return may_follow(directive) && !before->call ? &source->tokens[directive->first] : NULL;
  }
  if (before->dead)
    return !token->in_directive || ends_statement_or_head(before) ? before : NULL;
  if (before->call)
    return macro_may_follow(source, start_of_call(source, before), token)
               ? start_of_call(source, before)
               : NULL;
  return fo_token_is(before, "__extension__") ? before : NULL;
}

static const FoToken *find_place(FoSource *source, FoNode *block, const FoToken *first) {
  const FoDirective *arm = fo_source_arm_at(source, fo_node_span(block).begin);
  const FoToken *place = first;
  for (const FoToken *token = first; token; token = step_back(source, token)) {
    const FoDirective *directive = fo_source_directive_at(source, token->span.begin);
    if (token->in_directive
            ? directive->arm == arm && directive->kind != FO_ELSE && directive->kind != FO_ENDIF
            : fo_source_arm_at(source, token->span.begin) == arm)
      place = token;
  }
  return place;
}

void fo_opening_insert(FoOutput *output, FoNode *block, FoLayer layer, const char *code) {
  FoSource *source = output->source;
  const FoToken *first =
      start_of_call(source, &source->tokens[fo_node_first_token(fo_opening_statement(block))]);
  const FoToken *place = find_place(source, block, first);
  unsigned offset = place->span.begin;
  GString *text = g_string_append(fo_arena_string(output->arena), code);
  if (fo_token_is_one_of(place, "# %:")) {
    unsigned live = fo_source_live_token(source, first - source->tokens, 1);
    const char *indent = fo_layout_indent(output, source->tokens[live].span.begin);
    offset = fo_source_indent(source, offset).end == offset ? fo_source_line_start(source, offset)
                                                            : offset;
    g_string_replace(text, "\n", fo_arena_printf(output->arena, "\n%s", indent), 0);
    g_string_prepend(g_string_truncate(text, text->len - strlen(indent)), indent);
  } else {
    g_string_replace(text, "\n", fo_layout_gap(output, offset), 0);
  }
  fo_edit_span(output->editor, (FoSpan){offset, offset}, layer,
               fo_text_of(output->editor, "%s", text->str));
}
