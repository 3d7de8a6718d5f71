/* Applies patches to the draft, and keeps the map from patched text back to the user's. */
#include "syntax/draft.h"

typedef struct {
  FoSpan span;
  const char *text;
  bool transparent;
} Change;

/* From `offset` on, the text is the user's from `origin` on, or a patch of what stood there. */
typedef struct {
  unsigned offset, origin;
  bool is_patch;
} Stretch;

typedef struct {
  FoDraftFile file;
  GArray *stretches;
} Version;

typedef struct {
  Version now, previous;
  GArray *queued, *committed;
} File;

struct FoDraft {
  FoArena *arena;
  GPtrArray *files;
  GHashTable *stuck;
  unsigned commits;
};

FoDraft *fo_draft_new(void) {
  FoArena *arena = fo_arena_new();
  FoDraft *draft = FO_NEW(arena, FoDraft);
  *draft =
      (FoDraft){arena, fo_arena_list(arena), fo_arena_table(arena, g_str_hash, g_str_equal), 0};
  return draft;
}

void fo_draft_free(FoDraft *draft) {
  fo_arena_free(draft->arena);
}

GPtrArray *fo_draft_files(const FoDraft *draft) {
  return draft->files;
}

FoDraftFile *fo_draft_find(const FoDraft *draft, const char *path) {
  FO_FOR_EACH (FoDraftFile, file, draft->files)
    if (g_str_equal(file->path, path))
      return file;
  return NULL;
}

static GBytes *own_bytes(FoDraft *draft, GBytes *bytes) {
  return fo_arena_own(draft->arena, bytes, (GDestroyNotify)g_bytes_unref);
}

FoDraftFile *fo_draft_open(FoDraft *draft, const char *path, const char *text, size_t size) {
  File *file = FO_NEW(draft->arena, File);
  GBytes *bytes =
      own_bytes(draft, g_bytes_new_static(fo_arena_copy(draft->arena, text, size), size));
  file->now.file = (FoDraftFile){fo_arena_copy(draft->arena, path, strlen(path)), bytes, bytes,
                                 fo_arena_array(draft->arena, sizeof(FoPatch))};
  file->now.stretches = g_array_set_size(fo_arena_array(draft->arena, sizeof(Stretch)), 1);
  file->queued = fo_arena_array(draft->arena, sizeof(Change));
  g_ptr_array_add(draft->files, file);
  return &file->now.file;
}

void fo_draft_patch(FoDraft *draft, FoDraftFile *file, FoSpan span, const char *text,
                    bool transparent) {
  Change change = {span, fo_arena_copy(draft->arena, text, strlen(text)), transparent};
  g_array_append_val(((File *)file)->queued, change);
}

unsigned fo_draft_origin(const FoDraftFile *file, unsigned offset) {
  const GArray *all = ((const Version *)file)->stretches;
  unsigned next = fo_lower_bound(all->data, sizeof(Stretch), all->len, offset + 1);
  Stretch stretch = g_array_index(all, Stretch, next - 1);
  return stretch.origin + (stretch.is_patch ? 0 : offset - stretch.offset);
}

/* Where an old offset lands, given the old `changes` and the `patches` that they became. */
static unsigned shifted(const GArray *changes, const GArray *patches, unsigned offset) {
  unsigned before = fo_lower_bound(changes->data, sizeof(Change), changes->len, offset);
  if (before == 0)
    return offset;
  unsigned old_end = g_array_index(changes, Change, before - 1).span.end;
  return g_array_index(patches, FoPatch, before - 1).span.end + MAX(offset, old_end) - old_end;
}

static bool is_cut(const GArray *changes, unsigned offset) {
  unsigned before = fo_lower_bound(changes->data, sizeof(Change), changes->len, offset);
  return before > 0 && g_array_index(changes, Change, before - 1).span.end > offset;
}

/* Adds the old patches to the new ones. One that a lasting change falls into lasts too. */
static void carry_patches(const GArray *old, const GArray *changes, GArray *patches) {
  g_autoptr(GArray) carried = g_array_new(FALSE, FALSE, sizeof(FoPatch));
  for (unsigned i = 0; i < old->len; i++) {
    FoPatch patch = g_array_index(old, FoPatch, i);
    if (is_cut(changes, patch.span.begin) || is_cut(changes, patch.span.end))
      continue;
    unsigned k = fo_lower_bound(changes->data, sizeof(Change), changes->len, patch.span.begin);
    for (; k < changes->len && g_array_index(changes, Change, k).span.begin < patch.span.end; k++)
      patch.transparent &= g_array_index(changes, Change, k).transparent;
    patch.span = (FoSpan){shifted(changes, patches, patch.span.begin),
                          shifted(changes, patches, patch.span.end)};
    g_array_append_val(carried, patch);
  }
  g_array_prepend_vals(patches, carried->data, carried->len);
  g_array_sort(patches, fo_spans_compare);
}

/* Copies old text to `text`, with the stretches that describe it. */
static void carry_text(const Version *old, FoSpan span, GString *text, GArray *stretches) {
  const GArray *all = old->stretches;
  unsigned i = fo_lower_bound(all->data, sizeof(Stretch), all->len, span.begin + 1) - 1;
  for (; i < all->len && g_array_index(all, Stretch, i).offset <= span.end; i++) {
    Stretch stretch = g_array_index(all, Stretch, i);
    unsigned from = MAX(stretch.offset, span.begin);
    stretch.origin = fo_draft_origin(&old->file, from);
    stretch.offset = text->len + from - span.begin;
    g_array_append_val(stretches, stretch);
  }
  const char *bytes = g_bytes_get_data(old->file.text, NULL);
  g_string_append_len(text, bytes + span.begin, span.end - span.begin);
}

static void apply(FoDraft *draft, File *file) {
  const Version *old = &file->previous;
  const char *bytes = g_bytes_get_data(old->file.text, NULL);
  GArray *patches = fo_arena_array(draft->arena, sizeof(FoPatch));
  GArray *stretches = fo_arena_array(draft->arena, sizeof(Stretch));
  GString *text = g_string_new(NULL);
  unsigned done = 0;
  g_array_sort(file->committed, fo_spans_compare);
  for (unsigned i = 0; i < file->committed->len; i++) {
    Change change = g_array_index(file->committed, Change, i);
    FoSpan span = change.span;
    g_assert(done <= span.begin);
    carry_text(old, (FoSpan){done, span.begin}, text, stretches);
    FoSpan origin = {fo_draft_origin(&old->file, span.begin),
                     fo_draft_origin(&old->file, span.end)};
    Stretch stretch = {text->len, origin.begin, true};
    FoPatch patch = {{text->len, text->len + strlen(change.text)},
                     fo_arena_copy(draft->arena, bytes + span.begin, span.end - span.begin),
                     origin,
                     change.transparent,
                     draft->commits};
    g_array_append_val(stretches, stretch);
    g_array_append_val(patches, patch);
    g_string_append(text, change.text);
    done = span.end;
  }
  carry_text(old, (FoSpan){done, g_bytes_get_size(old->file.text)}, text, stretches);
  carry_patches(old->file.patches, file->committed, patches);
  file->now.file.text = own_bytes(draft, g_string_free_to_bytes(text));
  file->now.file.patches = patches;
  file->now.stretches = stretches;
}

unsigned fo_draft_last_commit(const FoDraft *draft) {
  return draft->commits;
}

bool fo_draft_commit(FoDraft *draft) {
  bool any = false;
  draft->commits++;
  FO_FOR_EACH (File, file, draft->files) {
    file->committed = NULL;
    if (file->queued->len == 0)
      continue;
    file->previous = file->now;
    file->committed = file->queued;
    file->queued = fo_arena_array(draft->arena, sizeof(Change));
    apply(draft, file);
    any = true;
  }
  return any;
}

bool fo_draft_undo(FoDraft *draft) {
  bool any = false;
  FO_FOR_EACH (File, file, draft->files) {
    if (!file->committed)
      continue;
    file->now = file->previous;
    for (unsigned i = 0; i < file->committed->len; i++)
      fo_draft_mark_stuck(draft, &file->now.file,
                          g_array_index(file->committed, Change, i).span.begin);
    file->committed = NULL;
    any = true;
  }
  return any;
}

static char *place_key(const FoDraftFile *file, unsigned offset) {
  return g_strdup_printf("%u %s", fo_draft_origin(file, offset), file->path);
}

void fo_draft_mark_stuck(FoDraft *draft, const FoDraftFile *file, unsigned offset) {
  g_hash_table_add(draft->stuck, fo_arena_own(draft->arena, place_key(file, offset), g_free));
}

bool fo_draft_is_stuck(const FoDraft *draft, const FoDraftFile *file, unsigned offset) {
  g_autofree char *key = place_key(file, offset);
  return g_hash_table_contains(draft->stuck, key);
}
