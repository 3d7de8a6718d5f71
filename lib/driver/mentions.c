/* Reads code as a set of words, with the words of its macros. */
#include "driver/mentions.h"
#include "facts/library.h"
#include "syntax/macro.h"

/* Takes `word`, and adds it with all that it may expand to. */
static void add_word(FoUnit *unit, GHashTable *words, char *word) {
  const FoMacro *macro = fo_macro_named(unit, word);
  if (g_hash_table_add(words, word) && macro)
    FO_FOR_EACH (const char, part, macro->body)
      add_word(unit, words, g_strdup(part));
}

static void add_text(FoUnit *unit, GHashTable *words, const char *text, FoSpan span) {
  char quote = 0;
  size_t length = 0;
  for (const char *word = text + span.begin;
       (word = fo_next_word(word + length, text + span.end, &quote, &length));)
    add_word(unit, words, g_strndup(word, length));
}

/* The names of the macros that the draft has written out stand only in the user's text. */
void fo_words_add_item(GHashTable *words, const FoItem *item) {
  const FoSource *source = item->source;
  add_text(source->unit, words, source->text, item->span);
  if (source->draft && source->draft->patches->len > 0)
    add_text(source->unit, words, g_bytes_get_data(source->draft->original, NULL),
             (FoSpan){fo_source_origin(source, item->span.begin),
                      fo_source_origin(source, item->span.end)});
}

FoMentions fo_mentions_new(FoArena *arena) {
  return (FoMentions){fo_arena_table(arena, NULL, NULL),
                      fo_arena_own(arena,
                                   g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                                   (GDestroyNotify)g_hash_table_unref),
                      false};
}

void fo_mentions_add(FoMentions *mentions, FoItem *item) {
  if (!g_hash_table_add(mentions->items, item))
    return;
  fo_words_add_item(mentions->words, item);
  mentions->has_classes = mentions->has_classes || fo_decl_may_use_classes(item->decl);
}

void fo_mentions_close(FoMentions *mentions, const FoUnit *unit) {
  for (unsigned count = 0; count != g_hash_table_size(mentions->items);) {
    count = g_hash_table_size(mentions->items);
    FO_FOR_EACH (FoSource, source, unit->sources)
      for (unsigned i = source->items->len; i-- > 0;) {
        FoItem *item = source->items->pdata[i];
        const char *name = fo_decl_name(item->decl);
        if (g_hash_table_contains(mentions->words, name) ||
            (mentions->has_classes && g_str_has_prefix(name, "operator")))
          fo_mentions_add(mentions, item);
      }
  }
}

FoMentions fo_mentions_of_pragmas(const FoFacts *facts) {
  FoMentions mentions = fo_mentions_new(facts->unit->arena);
  FO_FOR_EACH (FoSource, source, facts->unit->sources)
    FO_FOR_EACH (FoItem, item, source->items)
      if (fo_pragmas_concern(facts->pragmas, item))
        fo_mentions_add(&mentions, item);
  return mentions;
}

bool fo_span_may_hold_function(const FoSource *source, FoSpan span) {
  FO_FOR_TOKENS (token, source, span)
    if (!token->in_directive && token > source->tokens && fo_token_is(token, "{") &&
        fo_token_is_one_of(token - 1, ") ; const noexcept override try"))
      return true;
  return false;
}

bool fo_word_is_arithmetic(const char *word) {
  return fo_is_one_of(word, "+ - * / += -= *= /=") || fo_role_computes(fo_library_role(word));
}

bool fo_words_any(GHashTable *words, bool (*test)(const char *)) {
  GHashTableIter iterator;
  g_hash_table_iter_init(&iterator, words);
  for (void *word; g_hash_table_iter_next(&iterator, &word, NULL);)
    if (test(word))
      return true;
  return false;
}

GHashTable *fo_words_in(const FoSource *source, FoSpan span, bool in_directive) {
  GHashTable *words = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  FO_FOR_TOKENS (token, source, span)
    if (token->in_directive == in_directive)
      add_word(source->unit, words, g_strndup(token->text, token->length));
  return words;
}

bool fo_span_may_compute(const FoSource *source, FoSpan span) {
  g_autoptr(GHashTable) words = fo_words_in(source, span, false);
  return fo_words_any(words, fo_word_is_arithmetic);
}
