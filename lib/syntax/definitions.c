/* What a macro may stand for in any configuration that the user's files show. Source that is edited
 * in place is compiled with the definitions in #if arms that are now off, too. */
#include "syntax/macro.h"

/* The tokens of a definition, from the macro's name on. */
typedef struct {
  const FoToken *name, *end;
} Definition;

static char *word_of(const FoUnit *unit, const FoToken *token) {
  return fo_arena_copy(unit->arena, token->text, token->length);
}

static int nesting_of(const FoToken *token) {
  return fo_token_is_one_of(token, "( [ {") - fo_token_is_one_of(token, ") ] }");
}

/* Whether a binary operator stands outside all brackets, as in `1 + 2`. */
static bool is_open(const Definition *definition) {
  int depth = 0;
  for (const FoToken *token = definition->name + 2; token + 1 < definition->end; token++) {
    depth += nesting_of(token - 1);
    if (depth == 0 && fo_token_is_one_of(token, "+ - * / % ? << >> & | ^ < > <= >= == != && ||"))
      return true;
  }
  return false;
}

static void index_source(FoUnit *unit, FoSource *source) {
  fo_source_scan(source);
  FO_FOR_DIRECTIVES (directive, source, ((FoSpan){0, source->size})) {
    const FoToken *keyword = &source->tokens[directive->first + 1];
    if (directive->kind != FO_DEFINE || !directive->dead || !fo_token_is(keyword, "define"))
      continue;
    Definition *definition = FO_NEW(unit->arena, Definition);
    *definition = (Definition){keyword + 1, &source->tokens[directive->last + 1]};
    char *name = word_of(unit, definition->name);
    unit->has_open_macro |= is_open(definition);
    if (!g_hash_table_contains(unit->dead_macros, name))
      g_hash_table_insert(unit->dead_macros, name, fo_arena_list(unit->arena));
    g_ptr_array_add(g_hash_table_lookup(unit->dead_macros, name), definition);
  }
}

static void add_word(FoUnit *unit, FoExpansions *expansions, char *word);

static void add_dead_words(FoUnit *unit, FoExpansions *expansions, const Definition *definition) {
  g_autoptr(GHashTable) parameters = g_hash_table_new(g_str_hash, g_str_equal);
  const FoToken *token = definition->name + 1;
  if (fo_token_is(token, "(") && token->span.begin == definition->name->span.end)
    for (; token < definition->end && !fo_token_is(token - 1, ")"); token++)
      g_hash_table_add(parameters, token->is_word ? word_of(unit, token) : "");
  for (; token < definition->end; token++)
    if (!g_hash_table_contains(parameters, word_of(unit, token)))
      add_word(unit, expansions, word_of(unit, token));
  expansions->vary = true;
  expansions->regroup |= is_open(definition);
}

static void add_word(FoUnit *unit, FoExpansions *expansions, char *word) {
  if (!g_hash_table_add(expansions->words, word))
    return;
  const FoMacro *macro = fo_macro_named(unit, word);
  if (macro)
    FO_FOR_EACH (char, part, macro->body)
      if (!g_ptr_array_find_with_equal_func(macro->parameters, part, g_str_equal, NULL))
        add_word(unit, expansions, part);
  const GPtrArray *others = g_hash_table_lookup(unit->dead_macros, word);
  for (unsigned i = 0; others && i < others->len && !(macro && macro->is_system); i++)
    add_dead_words(unit, expansions, others->pdata[i]);
}

static void index_unit(FoUnit *unit) {
  if (unit->dead_macros)
    return;
  unit->dead_macros = fo_arena_table(unit->arena, g_str_hash, g_str_equal);
  unit->expansions = fo_arena_table(unit->arena, g_str_hash, g_str_equal);
  FO_FOR_EACH (FoSource, source, unit->sources)
    if (!source->is_system && source->text)
      index_source(unit, source);
}

const FoExpansions *fo_macro_expansions(FoUnit *unit, const FoToken *name) {
  index_unit(unit);
  char *word = word_of(unit, name);
  FoExpansions *expansions = g_hash_table_lookup(unit->expansions, word);
  if (!expansions) {
    expansions = FO_NEW(unit->arena, FoExpansions);
    expansions->words = fo_arena_table(unit->arena, g_str_hash, g_str_equal);
    add_word(unit, expansions, word);
    g_hash_table_insert(unit->expansions, word, expansions);
  }
  return expansions;
}

bool fo_expansions_hold(const FoExpansions *expansions, const char *words) {
  g_auto(GStrv) list = g_strsplit(words, " ", 0);
  for (char **word = list; *word; word++)
    if (g_hash_table_contains(expansions->words, *word))
      return true;
  return false;
}

bool fo_macro_sets_options(FoUnit *unit, const FoToken *name) {
  const FoExpansions *expansions = fo_macro_expansions(unit, name);
  if (!fo_expansions_hold(expansions, "_Pragma") ||
      fo_expansions_hold(expansions, "__attribute__ [ static inline extern"))
    return false;
  GHashTableIter iterator;
  g_hash_table_iter_init(&iterator, expansions->words);
  for (void *word; g_hash_table_iter_next(&iterator, &word, NULL);)
    if (g_regex_match_simple("_options|GCC (target|optimize)|clang attribute|^(target|optimize)$",
                             word, G_REGEX_RAW, 0))
      return true;
  return false;
}

const FoMacroCall *fo_macro_prefix(FoSource *source, unsigned token) {
  unsigned before = fo_source_live_token(source, token - 1, -1);
  const FoMacroCall *call = source->tokens[before].call;
  const FoMacro *macro = call && call->last == before ? fo_macro_called(source->unit, call) : NULL;
  if (!macro || macro->body->len == 0)
    return macro ? call : NULL;
  const FoExpansions *expansions = fo_macro_expansions(source->unit, &source->tokens[call->first]);
  return fo_expansions_hold(expansions, "_Pragma") &&
                 !fo_expansions_hold(expansions, "; { } for if else while do")
             ? call
             : NULL;
}

bool fo_macro_varies(FoSource *source, const FoToken *token, const char *words) {
  for (const FoMacroCall *call = token->call; call && source->config->in_place;
       call = call->parent) {
    const FoExpansions *expansions =
        fo_macro_expansions(source->unit, &source->tokens[call->first]);
    if (expansions->vary && (!words || fo_expansions_hold(expansions, words)))
      return true;
  }
  return false;
}

bool fo_macro_may_regroup(FoSource *source, unsigned first, unsigned last) {
  index_unit(source->unit);
  int depth = 0;
  for (unsigned i = first; source->unit->has_open_macro && i <= last; i++) {
    const FoToken *token = &source->tokens[i];
    if (depth == 0 && token->call && token->call->first == i &&
        fo_macro_expansions(source->unit, token)->regroup)
      return true;
    depth += nesting_of(token);
  }
  return false;
}
