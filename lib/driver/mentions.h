/* What code may do and call, as far as its words tell. It serves where there is no tree. */
#ifndef FO_DRIVER_MENTIONS_H
#define FO_DRIVER_MENTIONS_H

#include "driver/driver.h"

/* Items, with those that they may call; and all their words. */
typedef struct {
  GHashTable *items, *words;
  bool has_classes; /* They may call an operator, which no name shows. */
} FoMentions;

FoMentions fo_mentions_new(FoArena *arena);
FoMentions fo_mentions_of_pragmas(const FoFacts *facts);
void fo_mentions_add(FoMentions *mentions, FoItem *item);

/* Adds the items that those in it name, and so on. */
void fo_mentions_close(FoMentions *mentions, const FoUnit *unit);

/* Adds the item's words, and those of its macros, to a set that owns them. */
void fo_words_add_item(GHashTable *words, const FoItem *item);

/* A new set of the words in `span`, in or outside directives, and of those of its macros. */
GHashTable *fo_words_in(const FoSource *source, FoSpan span, bool in_directive);
bool fo_words_any(GHashTable *words, bool (*test)(const char *));

bool fo_word_is_arithmetic(const char *word);
bool fo_span_may_compute(const FoSource *source, FoSpan span);
bool fo_span_may_hold_function(const FoSource *source, FoSpan span);

static inline bool fo_item_is_function(const FoItem *item) {
  return fo_kind_is_function(item->decl->kind) && fo_decl_is(item->decl, FO_IS_DEFINITION);
}

#endif
