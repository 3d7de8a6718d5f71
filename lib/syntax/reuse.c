/* Spares a parse when the draft has only gained pragmas. Those are read from tokens and leave the
 * tree as it is, so the new unit keeps Clang's old one, and offsets are shifted as they cross. */
#include "syntax/libclang.h"

typedef struct {
  unsigned parsed; /* Where it stands in the text that Clang parsed. */
  FoSpan span;
} Insertion;

/* No node ends at a brace that opens, or at the start of a line. So an offset of Clang's at the
 * insertion belongs after it. */
static bool only_inserts_pragmas(const GRegex *pragmas, const char *text, const FoPatch *patch) {
  FoSpan span = patch->span;
  return !*patch->before && span.begin > 0 && strchr("{\n", text[span.begin - 1]) &&
         g_regex_match_full(pragmas, text + span.begin, span.end - span.begin, 0, 0, NULL, NULL);
}

/* Whether the text is the one that was parsed, but for such insertions. */
static bool has_only_gained(const FoUnit *unit, const FoDraftFile *file, const GRegex *pragmas) {
  size_t size = 0;
  const char *text = g_bytes_get_data(file->text, &size);
  g_autoptr(GString) rest = g_string_new(NULL);
  unsigned done = 0;
  for (unsigned i = 0; i < file->patches->len; i++) {
    const FoPatch *patch = &g_array_index(file->patches, FoPatch, i);
    if (patch->commit <= unit->parsed_commit)
      continue;
    /* Code may not compile under the pragma, so a parse or the compiler must see it. */
    if (!unit->parser->request->is_compiled_next || patch->span.begin < done ||
        !only_inserts_pragmas(pragmas, text, patch))
      return false;
    g_string_append_len(rest, text + done, patch->span.begin - done);
    done = patch->span.end;
  }
  g_string_append_len(rest, text + done, (gssize)(size - done));
  g_autoptr(GBytes) without = g_bytes_new_static(rest->str, rest->len);
  return g_bytes_equal(without, g_hash_table_lookup(unit->parser->parsed, file) ?: file->original);
}

bool fo_unit_is_reusable(const FoUnit *unit) {
  g_autoptr(GRegex) pragmas = g_regex_new("^(\\r?\\n|#line \\d+|#pragma STDC FENV_ACCESS ON|"
                                          "#pragma float_control\\(precise, on\\))+$",
                                          G_REGEX_RAW, 0, NULL);
  FO_FOR_EACH (FoDraftFile, file, fo_draft_files(unit->draft))
    if (!has_only_gained(unit, file, pragmas))
      return false;
  return !unit->is_skimmed;
}

void fo_source_find_insertions(FoSource *source) {
  source->insertions = fo_arena_array(source->unit->arena, sizeof(Insertion));
  unsigned inserted = 0;
  for (unsigned i = 0; source->draft && i < source->draft->patches->len; i++) {
    const FoPatch *patch = &g_array_index(source->draft->patches, FoPatch, i);
    if (patch->commit <= source->unit->parsed_commit)
      continue;
    g_array_append_val(source->insertions,
                       ((Insertion){patch->span.begin - inserted, patch->span}));
    inserted += patch->span.end - patch->span.begin;
    source->unit->has_insertions = true;
  }
}

FoSpan fo_source_insertion(const FoSource *source, unsigned index) {
  return index < source->insertions->len ? g_array_index(source->insertions, Insertion, index).span
                                         : (FoSpan){G_MAXUINT, G_MAXUINT};
}

unsigned fo_source_shift(const FoSource *source, unsigned parsed) {
  const Insertion *all = (const Insertion *)source->insertions->data;
  unsigned count = fo_lower_bound(all, sizeof *all, source->insertions->len, parsed + 1);
  return count ? all[count - 1].span.end + (parsed - all[count - 1].parsed) : parsed;
}

CXSourceLocation fo_source_location(const FoSource *source, unsigned offset) {
  const Insertion *all = (const Insertion *)source->insertions->data;
  unsigned count =
      all ? fo_lower_bound(&all->span.begin, sizeof *all, source->insertions->len, offset) : 0;
  if (count) {
    Insertion last = all[count - 1];
    offset = last.parsed + (MAX(offset, last.span.end) - last.span.end);
  }
  return clang_getLocationForOffset(source->unit->tu, source->file, offset);
}
