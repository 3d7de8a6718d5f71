/* What every stage uses: byte ranges, iteration, and memory that is freed all at once. */
#ifndef FO_BASE_BASE_H
#define FO_BASE_BASE_H

#include <glib.h>
#include <stdbool.h>
#include <string.h>

/* The bytes from `begin` up to, but not including, `end`. */
typedef struct {
  unsigned begin, end;
} FoSpan;

static inline bool fo_span_holds(FoSpan span, unsigned offset) {
  return span.begin <= offset && offset < span.end;
}

/* Orders spans by position, with an empty one first and then the longer before the shorter. */
static inline int fo_span_compare(FoSpan a, FoSpan b) {
  if (a.begin != b.begin)
    return a.begin < b.begin ? -1 : 1;
  /* The length less one wraps around for an empty span. */
  unsigned a_last = a.end - a.begin - 1;
  unsigned b_last = b.end - b.begin - 1;
  return (a_last < b_last) - (a_last > b_last);
}

/* Likewise, for sorting anything that starts with a span. */
static inline int fo_spans_compare(const void *left, const void *right) {
  return fo_span_compare(*(const FoSpan *)left, *(const FoSpan *)right);
}

typedef struct {
  const GPtrArray *list;
  unsigned index;
} FoIterator;

/* Runs over a GPtrArray, which may grow meanwhile and holds no NULL. `array` is evaluated once. */
#define FO_FOR_EACH(Type, item, array)                                                             \
  for (FoIterator item##_at = {(array), 0}; item##_at.list; item##_at.list = NULL)                 \
    for (Type * item; (item = fo_iterator_next(&item##_at)) != NULL;)

static inline void *fo_iterator_next(FoIterator *at) {
  return at->index < at->list->len ? at->list->pdata[at->index++] : NULL;
}

/* Whether `word` is one of the space-separated `words`. */
bool fo_words_hold(const char *words, const char *word, size_t length);

static inline bool fo_is_one_of(const char *word, const char *words) {
  return fo_words_hold(words, word, strlen(word));
}

/* Bytes that continue an identifier. */
static inline bool fo_is_word_byte(char c) {
  return g_ascii_isalnum(c) || c == '_' || c == '$' || (c & 0x80);
}

/* The next identifier or number at or after `text` that is not in a comment; NULL at `end`.
 * `quote` starts as 0, and keeps the state of string literals from call to call. */
const char *fo_next_word(const char *text, const char *end, char *quote, size_t *length);

bool fo_word_is_floating_literal(const char *word);

/* The end of the word, literal, comment, spliced line end or other single byte at `at`. */
const char *fo_token_end(const char *at, const char *end);

/* The index of the first of `count` sorted items whose `unsigned` key is at least `value`. */
static inline unsigned fo_lower_bound(const void *first_key, size_t stride, unsigned count,
                                      unsigned value) {
  unsigned low = 0;
  while (low < count) {
    unsigned middle = low + ((count - low) / 2);
    if (*(const unsigned *)((const char *)first_key + (middle * stride)) < value)
      low = middle + 1;
    else
      count = middle;
  }
  return low;
}

/* Owns memory and objects, and frees them in reverse order. */
typedef struct FoArena FoArena;

FoArena *fo_arena_new(void);
void fo_arena_free(FoArena *arena);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FoArena, fo_arena_free)

void *fo_arena_alloc(FoArena *arena, size_t size); /* Zeroed. */
void *fo_arena_own(FoArena *arena, void *object, GDestroyNotify destroy);
char *fo_arena_copy(FoArena *arena, const char *text, size_t length);
char *fo_arena_printf(FoArena *arena, const char *format, ...) G_GNUC_PRINTF(2, 3);
char *fo_arena_vprintf(FoArena *arena, const char *format, va_list arguments) G_GNUC_PRINTF(2, 0);
GPtrArray *fo_arena_list(FoArena *arena);
GArray *fo_arena_array(FoArena *arena, size_t item_size);
GString *fo_arena_string(FoArena *arena);
GHashTable *fo_arena_table(FoArena *arena, GHashFunc hash, GEqualFunc equal);

#define FO_NEW(arena, Type) ((Type *)fo_arena_alloc((arena), sizeof(Type)))

#endif
