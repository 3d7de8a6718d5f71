/* Finds in a function's text the attributes of GCC that Clang drops: `optimize`, and a `target`
 * with an option that Clang lacks. */
#include "syntax/decl.h"
#include "syntax/macro.h"

/* The macro may have had another definition here than it has last. */
static bool may_give(FoUnit *unit, const FoToken *name, const char *words) {
  g_autoptr(GHashTable) reached = g_hash_table_new(NULL, NULL);
  fo_macro_reach(unit, fo_arena_copy(unit->arena, name->text, name->length), reached);
  g_autoptr(GList) macros = g_hash_table_get_keys(reached);
  for (const GList *link = macros; link; link = link->next)
    FO_FOR_EACH (const char, word, ((const FoMacro *)link->data)->body)
      if (fo_is_one_of(word, words))
        return true;
  return fo_expansions_hold(fo_macro_expansions(unit, name), words);
}

static bool names_attribute(FoSource *source, const FoToken *token, const char *spellings) {
  if (!token->is_word || token->in_directive)
    return false;
  if (fo_token_is_one_of(token, spellings))
    return token > source->tokens && fo_token_is_one_of(token - 1, "( , ::") &&
           fo_token_is(token + 1, "(");
  return token->call && may_give(source->unit, token, spellings) &&
         (may_give(source->unit, token, "__attribute__ __attribute gnu") ||
          (token > source->tokens && fo_token_is_one_of(token - 1, "( ,") &&
           fo_token_is_one_of(token + 1, ") ,")));
}

static bool ends_heading(FoUnit *unit, const FoToken *token) {
  if (token->in_directive || token->dead)
    return false;
  return token->call && token->is_word ? fo_expansions_hold(fo_macro_expansions(unit, token), "{")
                                       : fo_token_is_one_of(token, "; { }");
}

static bool heading_hides(const FoDecl *function, const char *name, const char *spellings) {
  unsigned offset = 0;
  FoSource *source = fo_decl_locate(function, &offset);
  if (!source || source->is_system || fo_decl_attribute(function, name))
    return false;
  fo_source_scan(source);
  unsigned i = fo_source_token_at(source, offset);
  while (i > 0 && !ends_heading(source->unit, &source->tokens[i - 1]))
    i--;
  for (; i < source->token_count && !ends_heading(source->unit, &source->tokens[i]); i++)
    if (!source->tokens[i].dead && names_attribute(source, &source->tokens[i], spellings))
      return true;
  return false;
}

bool fo_decl_hides_attribute(const FoDecl *function, const char *name) {
  if (!function || !function->unit->config->gcc)
    return false;
  g_autofree char *spellings = g_strdup_printf("%s __%s__", name, name);
  const FoDecl *first = fo_decl_first(function);
  const GPtrArray *namesakes =
      g_hash_table_lookup(function->unit->prototypes, fo_decl_name(function));
  FO_FOR_EACH (FoDecl, other, namesakes)
    if (other != function && other != first && fo_decl_first(other) == first &&
        heading_hides(other, name, spellings))
      return true;
  return heading_hides(function, name, spellings) ||
         (first != function && heading_hides(first, name, spellings));
}
