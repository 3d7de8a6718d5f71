/* Reads OpenMP constructs from their pragmas. The unit is parsed without OpenMP, because libclang
 * does not visit the statement of a construct. */
#include "facts/openmp.h"

static FoNode *statement_at(FoNode *root, unsigned token) {
  FO_FOR_CHILDREN (child, root) {
    if (!fo_node_is_placed(child) || fo_node_last_token(child) < token)
      continue;
    if (fo_node_first_token(child) >= token)
      return fo_node_first_token(child) == token ? child : NULL;
    return statement_at(child, token);
  }
  return NULL;
}

bool fo_openmp_says(const FoConstruct *construct, const char *words) {
  for (const char *word = construct->pragma->words; *word && *word != '(';) {
    size_t length = strcspn(word, " ");
    if (fo_words_hold(words, word, length))
      return true;
    word += length + (word[length] == ' ');
  }
  return false;
}

GPtrArray *fo_openmp_constructs(const FoFunction *function) {
  FoTree *tree = function->code->tree;
  GPtrArray *constructs = fo_arena_list(tree->arena);
  if (!tree->config->openmp)
    return constructs;
  FO_FOR_DIRECTIVES (pragma, tree->source, fo_node_span(function->body)) {
    if (pragma->kind != FO_PRAGMA || pragma->dead || !g_str_has_prefix(pragma->words, "omp "))
      continue;
    FoConstruct *construct = FO_NEW(tree->arena, FoConstruct);
    unsigned next = fo_source_live_token(tree->source, pragma->last, 1);
    *construct =
        (FoConstruct){pragma, tree->source->tokens, statement_at(function->body, next), false};
    construct->forks = fo_openmp_says(construct, "parallel teams target task taskloop") &&
                       !fo_openmp_says(construct, "cancel cancellation declare data update");
    g_ptr_array_add(constructs, construct);
  }
  return constructs;
}

const FoConstruct *fo_openmp_around(const GPtrArray *constructs, const FoNode *node) {
  const FoConstruct *innermost = NULL;
  FO_FOR_EACH (FoConstruct, construct, constructs)
    if (construct->forks && construct->statement && fo_node_holds(construct->statement, node))
      innermost = construct;
  return innermost;
}

const FoNode *fo_openmp_use_of(const FoConstruct *construct, const FoToken *name) {
  FO_FOR_SUBTREE (node, construct->statement)
    if (node->kind == FO_NAME_EXPR && fo_token_is(name, fo_node_name(node)))
      return node;
  return NULL;
}

void fo_openmp_visit_names(const FoConstruct *construct,
                           void (*visit)(const FoToken *name, const FoToken *clause, void *data),
                           void *data) {
  const FoToken *tokens = construct->tokens;
  const FoToken *clause = NULL;
  int depth = 0;
  for (unsigned i = construct->pragma->first + 1; i <= construct->pragma->last; i++) {
    if (fo_token_is(&tokens[i], "(") && depth++ == 0)
      clause = &tokens[i - 1];
    depth -= fo_token_is(&tokens[i], ")");
    bool is_modifier = fo_token_is(&tokens[i + 1], ":") && fo_token_is(&tokens[i - 1], "(");
    if (depth > 0 && tokens[i].is_word && !is_modifier &&
        !fo_token_is_one_of(&tokens[i - 1], ". ->") &&
        !fo_token_is_one_of(clause, "default proc_bind critical"))
      visit(&tokens[i], clause, data);
  }
}
