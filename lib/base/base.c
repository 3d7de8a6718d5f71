/* The arena of base.h. */
#include "base/base.h"
#include <stdio.h>

enum { CHUNK_SIZE = 16384, ALIGNMENT = 16, FIRST_CAPACITY = 12 };

typedef struct {
  void *object;
  GDestroyNotify destroy;
} Owned;

struct FoArena {
  GArray *owned;
  char *free_space;
  size_t free_size;
};

FoArena *fo_arena_new(void) {
  FoArena *arena = g_new0(FoArena, 1);
  arena->owned = g_array_sized_new(FALSE, FALSE, sizeof(Owned), 64);
  return arena;
}

void fo_arena_free(FoArena *arena) {
  for (unsigned i = arena->owned->len; i-- > 0;) {
    Owned owned = g_array_index(arena->owned, Owned, i);
    owned.destroy(owned.object);
  }
  g_array_unref(arena->owned);
  g_free(arena);
}

void *fo_arena_own(FoArena *arena, void *object, GDestroyNotify destroy) {
  Owned owned = {object, destroy};
  if (object)
    g_array_append_val(arena->owned, owned);
  return object;
}

void *fo_arena_alloc(FoArena *arena, size_t size) {
  size = (size + ALIGNMENT) & ~(size_t)(ALIGNMENT - 1);
  if (size > CHUNK_SIZE / 4)
    return fo_arena_own(arena, g_malloc0(size), g_free);
  if (size > arena->free_size) {
    arena->free_space = fo_arena_own(arena, g_malloc(CHUNK_SIZE), g_free);
    arena->free_size = CHUNK_SIZE;
  }
  void *memory = memset(arena->free_space, 0, size);
  arena->free_space += size;
  arena->free_size -= size;
  return memory;
}

char *fo_arena_copy(FoArena *arena, const char *text, size_t length) {
  return memcpy(fo_arena_alloc(arena, length + 1), text, length);
}

char *fo_arena_vprintf(FoArena *arena, const char *format, va_list arguments) {
  if (!strchr(format, '%'))
    return fo_arena_copy(arena, format, strlen(format));
  /* Most texts are short, and vasprintf would allocate twice for each. */
  char buffer[256];
  va_list again;
  va_copy(again, arguments);
  size_t length = vsnprintf(buffer, sizeof buffer, format, arguments);
  char *text = length < sizeof buffer
                   ? fo_arena_copy(arena, buffer, length)
                   : fo_arena_own(arena, g_strdup_vprintf(format, again), g_free);
  va_end(again);
  return text;
}

char *fo_arena_printf(FoArena *arena, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  char *text = fo_arena_vprintf(arena, format, arguments);
  va_end(arguments);
  return text;
}

GPtrArray *fo_arena_list(FoArena *arena) {
  return fo_arena_own(arena, g_ptr_array_new(), (GDestroyNotify)g_ptr_array_unref);
}

GArray *fo_arena_array(FoArena *arena, size_t item_size) {
  return fo_arena_own(arena, g_array_sized_new(FALSE, TRUE, item_size, FIRST_CAPACITY),
                      (GDestroyNotify)g_array_unref);
}

static void free_string(void *string) {
  g_string_free(string, TRUE);
}

GString *fo_arena_string(FoArena *arena) {
  return fo_arena_own(arena, g_string_new(NULL), free_string);
}

GHashTable *fo_arena_table(FoArena *arena, GHashFunc hash, GEqualFunc equal) {
  return fo_arena_own(arena, g_hash_table_new(hash, equal), (GDestroyNotify)g_hash_table_unref);
}
