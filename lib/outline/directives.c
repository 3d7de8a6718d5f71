/* Checks that the preprocessor will read a region's text the same way at its new place, and looks
 * at the text that this parse did not see: #if arms that are off, and dropped macro arguments. */
#include "outline/boundary.h"

static const char *const STACK_PRAGMAS[][2] = {
    {"pack (", "#pack"}, {"GCC diagnostic ", "#diagnostic"}, {"clang diagnostic ", "#diagnostic"}};

const char *fo_directive_stack(FoSource *source, const FoDirective *directive, int *depth) {
  FoArena *arena = source->unit->arena;
  *depth = 0;
  if (directive->dead || (directive->kind != FO_DEFINE && directive->kind != FO_PRAGMA))
    return NULL;
  if (directive->kind == FO_DEFINE) {
    const FoToken *name = &source->tokens[directive->first + 2];
    return fo_arena_copy(arena, name->text, name->length);
  }
  const char *words = directive->words;
  if (g_str_has_prefix(words, "push_macro (") || g_str_has_prefix(words, "pop_macro (")) {
    const char *name = words + strcspn(words, "\"");
    name += strspn(name, "\" ");
    *depth = words[1] == 'u' ? 1 : -1;
    return fo_arena_copy(arena, name, strcspn(name, "\" "));
  }
  for (size_t i = 0; i < G_N_ELEMENTS(STACK_PRAGMAS); i++)
    if (g_str_has_prefix(words, STACK_PRAGMAS[i][0])) {
      const char *action = words + strlen(STACK_PRAGMAS[i][0]);
      action += strspn(action, " ");
      *depth = g_str_has_prefix(action, "push") - g_str_has_prefix(action, "pop");
      return STACK_PRAGMAS[i][1];
    }
  return NULL;
}

bool fo_directive_straddles(const FoDirective *directive, FoSpan span) {
  return fo_directive_is_conditional(directive) &&
         (!fo_span_holds(span, directive->opener->span.begin) ||
          !fo_span_holds(span, directive->closer->span.begin));
}

/* Whether a word that the parse did not see would lose its meaning in the new function. */
static bool word_goes_stale(const FoBoundary *boundary, const FoToken *word, FoUse use) {
  const FoHost *host = boundary->host;
  if (fo_token_is_one_of(word, "break continue goto co_return co_await co_yield"))
    return true;
  if (fo_token_is(word, "return"))
    return host->is_cxx || boundary->returning != FO_RETURNS_RESULT;
  if (host->is_cxx && fo_token_is(word, "__func__"))
    return true;
  const FoNode *declaration = fo_variables_look_up(host->variables, boundary->first, word);
  const FoCapture *capture = g_hash_table_lookup(boundary->named, declaration);
  if (capture && (capture->passing == FO_BY_VALUE || capture->value))
    return use & FO_UPDATES;
  if (!capture || host->is_cxx)
    return declaration && !host->is_cxx;
  return capture->passing == FO_AS_ARRAY ? !(use & FO_DECAYS) : capture->passing != FO_IN_OUT;
}

static bool would_go_stale(const FoBoundary *boundary, const FoToken *token) {
  bool may_change =
      fo_token_is_one_of(token - 1, "& ++ --") || fo_token_is(token + 1, ".") ||
      (fo_token_is_one_of(token + 1, FO_CHANGING_OPERATORS) && !fo_token_is(token + 1, "&")) ||
      fo_macro_varies(boundary->host->source, token, FO_CHANGING_OPERATORS);
  FoUse use = (may_change ? FO_UPDATES : 0) | (fo_token_is(token + 1, "[") ? FO_DECAYS : 0);
  return token->is_word && !token->in_directive && !fo_token_is_one_of(token - 1, ". ->") &&
         word_goes_stale(boundary, token, use);
}

/* Whether another definition of the macro that the token names would go stale. */
static bool macro_goes_stale(const FoBoundary *boundary, const FoToken *name) {
  const FoExpansions *expansions = fo_macro_expansions(boundary->host->source->unit, name);
  FoUse use = fo_expansions_hold(expansions, FO_CHANGING_OPERATORS) ? FO_UPDATES : 0;
  /* In `RETRY { ... break; }`, the break may belong to a loop that the macro now leaves out. */
  const FoMacro *macro = fo_macro_called(boundary->host->source->unit, name->call);
  if (macro && macro->body->len == 0 && fo_expansions_hold(expansions, "for while switch") &&
      fo_token_is(&boundary->host->source->tokens[name->call->last + 1], "{") &&
      boundary->exits->len > 0)
    return true;
  GHashTableIter words;
  g_hash_table_iter_init(&words, expansions->words);
  for (void *word; expansions->vary && g_hash_table_iter_next(&words, &word, NULL);)
    if (word_goes_stale(boundary, &(FoToken){.text = word, .length = strlen(word)}, use))
      return true;
  return false;
}

static bool arm_goes_stale(const FoBoundary *boundary, const FoDirective *arm, FoSpan span) {
  FO_FOR_TOKENS (token, boundary->host->source, fo_arm_span(arm))
    if (would_go_stale(boundary, token))
      return true;
  return fo_directive_straddles(arm, span);
}

static void check_directive(FoBoundary *boundary, FoDirective *directive, FoSpan span) {
  const FoHost *host = boundary->host;
  unsigned offset = directive->span.begin;
  if (directive->kind == FO_INCLUDE && !directive->dead && !host->is_cxx)
    FO_FOR_EACH (FoInclude, include, host->source->includes)
      if (include->enters && fo_span_holds(directive->span, include->offset))
        fo_boundary_refuse(
            boundary, "directive", offset,
            "this file cannot be copied into the block; include it before the function");
  /* A function's braces are new, but a lambda's are the block's own. */
  if (fo_directive_straddles(directive, span) &&
      (host->config->in_place ||
       (host->is_cxx && fo_directive_depends_on_compiler(host->source, directive))))
    fo_boundary_refuse(boundary, "unseen-code", offset,
                       "this #if group crosses the block's brace, so an edit in place would break "
                       "its other arms; write the output with -o");
  if (!fo_arm_is_unseen(host->source, directive) || !arm_goes_stale(boundary, directive, span))
    return;
  if (fo_arm_may_be_on(host->source, directive))
    fo_boundary_refuse(boundary, "unseen-code", offset,
                       "this #if arm is off in this parse, and uses the function's variables or "
                       "jumps; move it out of the block");
  g_ptr_array_add(boundary->stale_arms, directive);
}

/* A macro may use a name that it now drops, as assert does under NDEBUG, or change one that it now
 * only reads. */
static void check_macros(FoBoundary *boundary, FoSpan span) {
  FoHost *host = boundary->host;
  FO_FOR_TOKENS (token, host->source, span) {
    if (!token->call)
      continue;
    const FoCapture *capture = g_hash_table_lookup(
        boundary->named, fo_variables_look_up(host->variables, boundary->first, token));
    bool is_dropped = token->argument >= 0 && !g_hash_table_contains(host->seen, token);
    if (is_dropped && would_go_stale(boundary, token))
      fo_boundary_refuse(
          boundary, "unseen-code", token->span.begin,
          "a macro drops this name in this parse, but may use it under other flags; rewrite in "
          "place with the flags that keep it, or write the output with -o");
    if (token == &host->source->tokens[token->call->first]
            ? macro_goes_stale(boundary, token)
            : capture && capture->passing == FO_BY_VALUE &&
                  fo_macro_varies(host->source, token, FO_CHANGING_OPERATORS))
      fo_boundary_refuse(boundary, "unseen-code", token->span.begin,
                         "another definition of this macro may use the function's variables or "
                         "jump; write the output with -o");
  }
}

/* The settings up to the region's end are made before the host, then taken back. */
static void check_settings(FoBoundary *boundary, FoSpan span) {
  const FoHost *host = boundary->host;
  FoSpan whole = fo_node_span(host->function->node);
  g_autoptr(GHashTable) depths = g_hash_table_new(g_str_hash, g_str_equal);
  FO_FOR_EACH (FoDirective, setting, host->settings) {
    if (setting->span.begin >= span.end)
      break;
    int depth;
    const char *stack = fo_directive_stack(host->source, setting, &depth);
    depth += GPOINTER_TO_INT(g_hash_table_lookup(depths, stack));
    g_hash_table_insert(depths, (char *)stack, GINT_TO_POINTER(depth));
    if (depth < 0)
      fo_boundary_refuse(
          boundary, "directive", setting->span.begin,
          "this pops a setting from before the function, which cannot be pushed again; move it "
          "after the function");
    if (host->config->in_place && setting->arm && setting->arm->span.begin > whole.begin)
      fo_boundary_refuse(
          boundary, "unseen-code", setting->span.begin,
          "this setting depends on an #if, so an edit in place would break the other arms; move "
          "it before the function, or write the output with -o");
  }
  const FoDirective *arm = fo_source_arm_at(host->source, whole.begin);
  if (host->config->in_place && arm && arm->next_arm->span.begin < whole.end)
    fo_boundary_refuse(
        boundary, "unseen-code", arm->span.begin,
        "the function's heading depends on this #if, so an edit in place would break the other "
        "arms; write the output with -o");
}

void fo_directives_check(FoBoundary *boundary) {
  const FoHost *host = boundary->host;
  FoSpan span = fo_region_inside(boundary->region);
  if (host->is_cxx && boundary->lambda->takes_tail)
    span = (FoSpan){fo_node_span(boundary->first).begin, fo_node_span(host->function->body).end};
  FO_FOR_DIRECTIVES (directive, host->source, span)
    check_directive(boundary, directive, span);
  if (!host->is_cxx)
    check_settings(boundary, span);
  if (host->config->in_place)
    check_macros(boundary, span);
}

bool fo_in_place_is_conditional(const FoBoundary *boundary, FoNode *declaration) {
  const FoHost *host = boundary->host;
  const FoDirective *arm = fo_source_arm_at(host->source, fo_node_span(declaration).begin);
  return host->config->in_place && arm &&
         arm->next_arm->span.begin < fo_node_span(boundary->first).begin;
}

void fo_in_place_refuse(FoBoundary *boundary, FoNode *cause) {
  fo_boundary_refuse(boundary, "unseen-code", fo_node_span(cause).begin,
                     "an edit in place would have to write out what this means in the present "
                     "configuration; use a typedef for it, or write the output with -o");
}

const FoDeclarator *fo_in_place_declarator(FoBoundary *boundary, FoNode *declaration,
                                           bool drops_bound) {
  const FoHost *host = boundary->host;
  /* A host that a macro gives is written out first. */
  if (!host->config->in_place ||
      host->source->tokens[fo_node_first_token(host->function->body)].call)
    return NULL;
  FoDeclarator *text = fo_declarator_read(declaration, drops_bound);
  FO_FOR_EACH (FoNode, name, text->names)
    if (!name->target && fo_variables_declare(host->variables, fo_decl_name(name->decl))) {
      text->is_literal = false; /* Its type would be written without the hidden typedef. */
      text->is_faithful &= !fo_variables_look_up(host->variables, boundary->first,
                                                 &host->source->tokens[fo_node_name_token(name)]);
    }
  /* A macro in it may be defined anew before the region. */
  FoSpan between = {fo_node_span(declaration).begin, fo_node_span(boundary->first).begin};
  FO_FOR_EACH (FoDirective, setting, host->settings)
    text->is_faithful &= !fo_span_holds(between, setting->span.begin);
  if (!(text->is_literal || text->is_faithful) || fo_in_place_is_conditional(boundary, declaration))
    fo_in_place_refuse(boundary, declaration);
  if (text->is_literal)
    return NULL;
  g_hash_table_insert(host->declarators, declaration, text);
  return text;
}
