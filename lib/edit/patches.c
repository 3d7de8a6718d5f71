/* Turns edits into patches of the draft. Each patch is as small as its edit, so that the text
 * around it keeps its place in the user's file, and its line number. */
#include "edit/edits_private.h"

/* Edits that touch are written as one patch. */
typedef struct {
  FoSource *source;
  FoSpan span;
  GString *text;
} Patch;

static void flush(Patch *patch) {
  FoSource *source = patch->source;
  GString *text = patch->text;
  if (text->len == 0 && patch->span.begin == patch->span.end)
    return;
  if (!source->config->in_place) {
    const char *last_line = strrchr(text->str, '\n');
    g_autofree char *number =
        g_strdup_printf("#line %u\n", fo_source_place(source, patch->span.end).line);
    if (last_line)
      g_string_insert(text, last_line + 1 - text->str, number);
    for (unsigned i = patch->span.begin; i < patch->span.end && !last_line; i++)
      if (source->text[i] == '\n')
        g_string_append_c(text, '\n');
  }
  g_string_replace(text, "\n", fo_source_line_end(source), 0);
  fo_draft_patch(source->unit->draft, fo_unit_draft_file(source), patch->span, text->str, false);
  g_string_truncate(text, 0);
}

/* Puts the pieces from `piece` on in place of `span`. Stops at the inner text, and returns it. */
static const FoPiece *put(Patch *patch, FoSpan span, const FoPiece *piece) {
  if (span.begin != patch->span.end) {
    flush(patch);
    patch->span.begin = span.begin;
  }
  patch->span.end = span.end;
  for (; piece && piece->kind == FO_LITERAL; piece = piece->next)
    g_string_append(patch->text, piece->literal);
  return piece;
}

static const FoPiece *inner_piece(const FoText *text) {
  const FoPiece *piece = text->first;
  while (piece && piece->kind != FO_INNER)
    piece = piece->next;
  return piece;
}

/* Writes the edit at `index` with those inside it, and returns the index of the next. */
static unsigned put_edit(Patch *patch, const GArray *edits, unsigned index) {
  const FoEdit *edit = &g_array_index(edits, FoEdit, index++);
  FoSpan span = edit->span;
  const FoPiece *inner = inner_piece(edit->text);
  put(patch, (FoSpan){span.begin, inner ? span.begin : span.end}, edit->text->first);
  while (index < edits->len && g_array_index(edits, FoEdit, index).span.begin < span.end)
    index = inner ? put_edit(patch, edits, index) : index + 1;
  if (inner)
    put(patch, (FoSpan){span.end, span.end}, inner->next);
  return index;
}

bool fo_edits_commit(const FoEdits *edits) {
  FO_FOR_EACH (FoSource, source, edits->unit->sources) {
    GArray *own = g_hash_table_lookup(edits->by_source, source);
    if (!own)
      continue;
    g_array_sort(own, fo_edit_compare);
    Patch patch = {source, {0, 0}, fo_arena_string(edits->unit->arena)};
    for (unsigned i = 0; i < own->len;)
      i = put_edit(&patch, own, i);
    flush(&patch);
  }
  return fo_draft_commit(edits->unit->draft);
}
