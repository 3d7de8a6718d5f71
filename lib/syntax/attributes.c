/* Finds in a function's text the attributes of GCC that Clang drops: `optimize`, and a `target`
 * with an option that Clang lacks. */
#include "syntax/decl.h"
#include "syntax/macro.h"

static bool names_attribute(FoSource *source, const FoToken *token, const char *spellings) {
  if (!token->is_word || token->in_directive)
    return false;
  if (fo_token_is_one_of(token, spellings))
    return token > source->tokens && fo_token_is_one_of(token - 1, "( , ::") &&
           fo_token_is(token + 1, "(");
  const FoExpansions *expansions = token->call ? fo_macro_expansions(source->unit, token) : NULL;
  return expansions && fo_expansions_hold(expansions, spellings) &&
         (fo_expansions_hold(expansions, "__attribute__ __attribute gnu") ||
          (token > source->tokens && fo_token_is_one_of(token - 1, "( ,") &&
           fo_token_is_one_of(token + 1, ") ,")));
}

static bool ends_heading(const FoToken *token) {
  return !token->in_directive && !token->dead && fo_token_is_one_of(token, "; { }");
}

static bool heading_hides(const FoDecl *function, const char *name, const char *spellings) {
  unsigned offset = 0;
  FoSource *source = fo_decl_locate(function, &offset);
  if (!source || source->is_system || fo_decl_attribute(function, name))
    return false;
  fo_source_scan(source);
  unsigned i = fo_source_token_at(source, offset);
  while (i > 0 && !ends_heading(&source->tokens[i - 1]))
    i--;
  for (; i < source->token_count && !ends_heading(&source->tokens[i]); i++)
    if (!source->tokens[i].dead && names_attribute(source, &source->tokens[i], spellings))
      return true;
  return false;
}

bool fo_decl_hides_attribute(const FoDecl *function, const char *name) {
  if (!function || !function->unit->config->gcc)
    return false;
  g_autofree char *spellings = g_strdup_printf("%s __%s__", name, name);
  return heading_hides(function, name, spellings) ||
         (fo_decl_first(function) != function &&
          heading_hides(fo_decl_first(function), name, spellings));
}
