/* Applies edits. It keeps count of the line that the compiler will think it is on, and writes
 * #line wherever the user's text would otherwise get another number. */
#include "edit/edits_private.h"

/* A file that mixes tabs with blanks, as in the GNU style, counts on this. */
enum { TAB_STOP = 8 };

typedef struct {
  unsigned output, source;
  bool is_copy;
  FoFeature owner;
} Origin;

typedef struct {
  const FoEdits *edits;
  FoRendering out;
  bool numbers_lines;
  FoPlace place;      /* Of the current line. */
  GHashTable *unsure; /* FoDirective: after these, a compiler may have skipped some #line. */
  FoFeature owner;    /* Of the innermost edit that is being written. */
  const char *margin; /* Goes before each line that is indented. */
} Writer;

/* The text that is being copied. */
typedef struct {
  FoSource *source;
  const GArray *edits;
  FoLayer layers;
  unsigned dedent;
  bool is_quoted;
} Copy;

static void write_range(Writer *writer, Copy copy, FoSpan span, unsigned first_edit);
static void write_file(Writer *writer, FoSource *source);

static bool follows_splice(const char *text, size_t at) {
  return (at > 1 && text[at - 2] == '\\') ||
         (at > 2 && text[at - 2] == '\r' && text[at - 3] == '\\');
}

static void write_bytes(Writer *writer, const char *bytes, size_t size) {
  GString *text = writer->out.text;
  for (const char *end = bytes + size, *next; bytes < end; bytes = next) {
    const char *line_end = memchr(bytes, '\n', end - bytes);
    next = line_end ? line_end + 1 : end;
    if (*writer->margin && (*bytes == ' ' || *bytes == '\t') && text->str[text->len - 1] == '\n' &&
        !follows_splice(text->str, text->len))
      g_string_append(text, writer->margin);
    g_string_append_len(text, bytes, next - bytes);
    writer->place.line += line_end != NULL;
  }
}

static void write_literal(Writer *writer, const FoSource *source, const char *text) {
  for (const char *end; (end = strchr(text, '\n')); text = end + 1) {
    const char *line_end = fo_source_line_end(source);
    write_bytes(writer, text, end - text - (end > text && end[-1] == '\r'));
    write_bytes(writer, line_end, strlen(line_end));
  }
  write_bytes(writer, text, strlen(text));
}

/* Takes back the blanks at the end, and starts a new line if the current one holds more. Returns
 * the line's indentation. */
static char *start_line(Writer *writer, const FoSource *source) {
  GString *text = writer->out.text;
  size_t end = text->len;
  while (end > 0 && (text->str[end - 1] == ' ' || text->str[end - 1] == '\t'))
    end--;
  bool is_blank = end == 0 || strchr("\n\r", text->str[end - 1]) ||
                  (end == 3 && memcmp(text->str, "\xEF\xBB\xBF", 3) == 0);
  char *indent = g_strdup(is_blank ? text->str + end : "");
  g_string_truncate(text, end);
  if (!is_blank)
    write_literal(writer, source, "\n");
  return indent;
}

static void number_line(Writer *writer, FoSource *source, unsigned offset) {
  if (!writer->numbers_lines)
    return;
  FoPlace place = fo_source_place(source, offset);
  bool is_same_file = writer->place.path && (writer->place.path == place.path ||
                                             g_str_equal(writer->place.path, place.path));
  if (is_same_file && writer->place.line == place.line)
    return;
  g_autofree char *indent = start_line(writer, source);
  char directive[32];
  g_snprintf(directive, sizeof directive, is_same_file ? "#line %u" : "#line %u ", place.line);
  g_string_append(writer->out.text, directive);
  if (!is_same_file)
    fo_append_literal(writer->out.text, place.path);
  g_string_append(g_string_append(writer->out.text, fo_source_line_end(source)), indent);
  writer->place = place;
  for (const FoDirective *arm = fo_source_arm_at(source, offset); arm; arm = arm->arm)
    if (arm->dead || fo_directive_depends_on_compiler(source, arm))
      for (FoDirective *end = arm->next_arm; end; end = end->next_arm)
        g_hash_table_add(writer->unsure, end);
}

unsigned fo_indent_columns(const char *indent, size_t size) {
  unsigned columns = 0;
  for (size_t i = 0; i < size; i++)
    columns = indent[i] == '\t' ? (columns / TAB_STOP + 1) * TAB_STOP : columns + 1;
  return columns;
}

char *fo_indent_less(const char *indent, size_t size, unsigned dedent) {
  size_t skipped = 0;
  while (skipped < size && fo_indent_columns(indent, skipped) < dedent)
    skipped++;
  unsigned columns = MAX(fo_indent_columns(indent, size), dedent) - dedent;
  return fo_indent_columns(indent + skipped, size - skipped) == columns
             ? g_strndup(indent + skipped, size - skipped)
             : g_strnfill(columns, ' ');
}

static void write_dedented(Writer *writer, Copy copy, FoSpan span) {
  const char *text = copy.source->text;
  while (span.begin < span.end) {
    unsigned at = span.begin;
    if (copy.dedent && at > 0 && text[at - 1] == '\n' && !follows_splice(text, at)) {
      span.begin += MIN(strspn(text + at, " \t"), span.end - at);
      g_autofree char *indent = fo_indent_less(text + at, span.begin - at, copy.dedent);
      write_bytes(writer, indent, strlen(indent));
    }
    const char *line_end =
        copy.dedent ? memchr(text + span.begin, '\n', span.end - span.begin) : NULL;
    unsigned end = line_end ? line_end + 1 - text : span.end;
    write_bytes(writer, text + span.begin, end - span.begin);
    span.begin = end;
  }
}

/* Text with no edit in it. A macro call that was written out for nothing comes back. */
static void write_unpatched(Writer *writer, Copy copy, FoSpan span) {
  const GArray *patches = copy.source->draft ? copy.source->draft->patches : NULL;
  unsigned i =
      patches ? fo_lower_bound(patches->data, sizeof(FoPatch), patches->len, span.begin) : 0;
  for (; patches && i < patches->len && g_array_index(patches, FoPatch, i).span.begin <= span.end;
       i++) {
    FoPatch patch = g_array_index(patches, FoPatch, i);
    if (!patch.transparent || patch.span.begin < span.begin || patch.span.end > span.end)
      continue;
    write_dedented(writer, copy, (FoSpan){span.begin, patch.span.begin});
    write_bytes(writer, patch.before, strlen(patch.before));
    span.begin = patch.span.end;
  }
  write_dedented(writer, copy, span);
}

static void note_origin(Writer *writer, unsigned offset, bool is_copy) {
  Origin origin = {writer->out.text->len, offset, is_copy, writer->owner};
  g_array_append_val(writer->out.origins, origin);
}

static void write_numbered(Writer *writer, Copy copy, FoSpan span) {
  const char *text = copy.source->text;
  unsigned start = span.begin;
  while (start < span.end && g_ascii_isspace(text[start]))
    start++;
  if (start == span.end || copy.is_quoted) {
    write_unpatched(writer, copy, span);
    return;
  }
  /* A patch may start with a blank, so the line is numbered before its blanks are written. */
  while (start > span.begin && text[start - 1] != '\n')
    start--;
  write_unpatched(writer, copy, (FoSpan){span.begin, start});
  number_line(writer, copy.source, start);
  note_origin(writer, start, true);
  write_unpatched(writer, copy, (FoSpan){start, span.end});
  if (writer->numbers_lines)
    writer->place = fo_source_place(copy.source, span.end);
}

static void write_source(Writer *writer, Copy copy, FoSpan span) {
  if (g_hash_table_size(writer->unsure) > 0)
    FO_FOR_DIRECTIVES (directive, copy.source, span) {
      if (directive->span.end > span.end || !g_hash_table_remove(writer->unsure, directive))
        continue;
      write_numbered(writer, copy, (FoSpan){span.begin, directive->span.end});
      writer->place.path = NULL;
      span.begin = directive->span.end;
    }
  write_numbered(writer, copy, span);
}

static unsigned first_edit_in(const GArray *edits, FoSpan span) {
  unsigned i = fo_lower_bound(edits->data, sizeof(FoEdit), edits->len, span.begin);
  while (i < edits->len && g_array_index(edits, FoEdit, i).span.end == span.begin)
    i++;
  return i;
}

bool fo_span_may_be_indented(const FoSource *source, FoSpan span) {
  FO_FOR_TOKENS (token, source, span)
    if (memchr(source->text + token->span.begin, '\n', token->span.end - token->span.begin))
      return false;
  return true;
}

static void add_margin(Writer *writer, const FoSource *source, const FoEdit *edit) {
  if (edit->text->margin && fo_span_may_be_indented(source, edit->span))
    writer->margin =
        fo_arena_printf(source->unit->arena, "%s%s", writer->margin, edit->text->margin);
}

static void write_piece(Writer *writer, Copy copy, unsigned index, const FoPiece *piece) {
  const FoEdit *edit = &g_array_index(copy.edits, FoEdit, index);
  const char *margin = writer->margin;
  if (piece->kind == FO_INNER || (piece->kind == FO_COPY && piece->layers == FO_ALL_LAYERS))
    add_margin(writer, copy.source, edit);
  switch (piece->kind) {
  case FO_LITERAL:
    note_origin(writer, edit->span.begin, false);
    write_literal(writer, copy.source, piece->literal);
    break;
  case FO_INNER:
    write_range(writer, copy, edit->span, index + 1);
    break;
  case FO_COPY:
  case FO_QUOTE:
    copy.layers = piece->layers & (copy.layers | ~(FO_LAYER_FENCE | FO_LAYER_LOOP));
    copy.dedent += piece->dedent;
    copy.is_quoted |= piece->kind == FO_QUOTE;
    write_range(writer, copy, piece->span, first_edit_in(copy.edits, piece->span));
    break;
  case FO_LOCATE:
    number_line(writer, copy.source, piece->span.begin);
    break;
  case FO_FRESH_LINE:
    g_free(start_line(writer, copy.source));
    break;
  case FO_FILE:
    write_file(writer, piece->file);
    break;
  }
  writer->margin = margin;
}

static void write_range(Writer *writer, Copy copy, FoSpan span, unsigned first_edit) {
  const FoEdit *edits = (FoEdit *)copy.edits->data;
  unsigned done = span.begin;
  bool is_file = span.end == copy.source->size;
  for (unsigned i = first_edit; i < copy.edits->len && edits[i].span.begin < span.end + is_file;
       i++) {
    const FoEdit *edit = &edits[i];
    if (!(edit->layer & copy.layers) || edit->span.begin < done || edit->span.end > span.end)
      continue;
    write_source(writer, copy, (FoSpan){done, edit->span.begin});
    /* A replacement that opens a line takes the number of that line. */
    if (edit->layer & (FO_LAYER_FENCE | FO_LAYER_NAME) && !copy.is_quoted)
      number_line(writer, copy.source, edit->span.begin);
    FoFeature outer = writer->owner;
    writer->owner = edit->owner;
    for (const FoPiece *piece = edit->text->first; piece; piece = piece->next)
      write_piece(writer, copy, i, piece);
    writer->owner = outer;
    done = edit->span.end;
    if (done > edit->span.begin)
      i = fo_lower_bound(edits, sizeof(FoEdit), copy.edits->len, done) - 1;
  }
  write_source(writer, copy, (FoSpan){done, span.end});
}

static void write_file(Writer *writer, FoSource *source) {
  GArray *edits = g_hash_table_lookup(writer->edits->by_source, source);
  if (!edits)
    edits = fo_arena_array(source->unit->arena, sizeof(FoEdit));
  g_array_sort(edits, fo_edit_compare);
  write_range(writer, (Copy){source, edits, FO_ALL_LAYERS, 0, false},
              (FoSpan){fo_source_start(source), source->size}, 0);
}

bool fo_edits_change(const FoEdits *edits, const FoSource *source) {
  const GArray *patches = source->draft ? source->draft->patches : NULL;
  for (unsigned i = 0; patches && i < patches->len; i++)
    if (!g_array_index(patches, FoPatch, i).transparent)
      return true;
  return g_hash_table_contains(edits->by_source, source);
}

FoSpan fo_edits_extent(const FoEdits *edits, const FoSource *source) {
  FoSpan extent = {source->size, 0};
  const GArray *own = g_hash_table_lookup(edits->by_source, source);
  const GArray *patches = source->draft ? source->draft->patches : NULL;
  for (unsigned i = 0; own && i < own->len; i++) {
    FoSpan span = g_array_index(own, FoEdit, i).span;
    extent = (FoSpan){MIN(extent.begin, span.begin), MAX(extent.end, span.end)};
  }
  for (unsigned i = 0; patches && i < patches->len; i++) {
    FoSpan span = g_array_index(patches, FoPatch, i).span;
    extent = (FoSpan){MIN(extent.begin, span.begin), MAX(extent.end, span.end)};
  }
  return extent;
}

FoRendering fo_edits_render(const FoEdits *edits, FoSource *source) {
  FoUnit *unit = source->unit;
  Writer writer = {edits,
                   {fo_arena_string(unit->arena), fo_arena_array(unit->arena, sizeof(Origin))},
                   !unit->config->in_place && fo_edits_change(edits, source),
                   {NULL, 0},
                   fo_arena_table(unit->arena, NULL, NULL),
                   FO_FEATURE_COUNT,
                   ""};
  note_origin(&writer, 0, true);
  write_bytes(&writer, source->text, fo_source_start(source));
  write_file(&writer, source);
  return writer.out;
}

FoOrigin fo_rendering_origin(FoRendering rendering, unsigned offset) {
  const GArray *all = rendering.origins;
  Origin origin = g_array_index(
      all, Origin, fo_lower_bound(all->data, sizeof(Origin), all->len, offset + 1) - 1);
  return (FoOrigin){origin.source + (origin.is_copy ? offset - origin.output : 0), origin.owner};
}
