/* Lines of a source file: where they start, and what the compiler and the user call them. */
#include "syntax/libclang.h"

/* From `offset` on, lines are numbered from `place`. */
typedef struct {
  unsigned offset, line_index;
  FoPlace place;
} Mark;

static GArray *find_line_starts(FoArena *arena, const char *text, unsigned size) {
  GArray *starts = g_array_set_size(fo_arena_array(arena, sizeof(unsigned)), 1);
  for (unsigned next = 1; next <= size; next++) {
    char c = text[next - 1];
    if (c == '\n' || (c == '\r' && (next == size || text[next] != '\n')))
      g_array_append_val(starts, next);
  }
  return starts;
}

static GArray *line_starts(FoSource *source) {
  if (!source->line_starts)
    source->line_starts = find_line_starts(source->unit->arena, source->text, source->size);
  return source->line_starts;
}

static unsigned line_index(const GArray *starts, unsigned offset) {
  return fo_lower_bound(starts->data, sizeof(unsigned), starts->len, offset + 1) - 1;
}

unsigned fo_source_line_start(FoSource *source, unsigned offset) {
  GArray *starts = line_starts(source);
  return MAX(g_array_index(starts, unsigned, line_index(starts, offset)), fo_source_start(source));
}

static void add_mark(FoSource *source, unsigned index) {
  Mark mark = {g_array_index(line_starts(source), unsigned, index), index, {source->path, 1}};
  if (index > 0) {
    CXString path;
    clang_getPresumedLocation(fo_source_location(source, mark.offset), &path, &mark.place.line,
                              NULL);
    mark.place.path = fo_string(source->unit->arena, path);
  }
  g_array_append_val(source->line_marks, mark);
}

FoPlace fo_source_place(FoSource *source, unsigned offset) {
  GArray *starts = line_starts(source);
  if (!source->line_marks) {
    fo_source_scan(source);
    source->line_marks = fo_arena_array(source->unit->arena, sizeof(Mark));
    add_mark(source, 0);
    FO_FOR_DIRECTIVES (directive, source, ((FoSpan){0, source->size}))
      if (directive->kind == FO_LINE && !directive->dead && directive->span.end < source->size)
        add_mark(source, line_index(starts, directive->span.end) + 1);
  }
  GArray *marks = source->line_marks;
  unsigned next = fo_lower_bound(marks->data, sizeof(Mark), marks->len, offset + 1);
  Mark mark = g_array_index(marks, Mark, next - 1);
  return (FoPlace){mark.place.path, mark.place.line + line_index(starts, offset) - mark.line_index};
}

static unsigned skip_blanks(const FoSource *source, unsigned offset) {
  while (offset < source->size && (source->text[offset] == ' ' || source->text[offset] == '\t'))
    offset++;
  return offset;
}

FoSpan fo_source_indent(FoSource *source, unsigned offset) {
  unsigned start = fo_source_line_start(source, offset);
  return (FoSpan){start, skip_blanks(source, start)};
}

FoSpan fo_source_whole_lines(FoSource *source, FoSpan span) {
  FoSpan indent = fo_source_indent(source, span.begin);
  unsigned end = skip_blanks(source, span.end);
  end += end < source->size && source->text[end] == '\r';
  if (indent.end != span.begin || end == source->size || source->text[end] != '\n')
    return span;
  return (FoSpan){indent.begin, end + 1};
}

const char *fo_source_line_end(const FoSource *source) {
  const char *end = memchr(source->text, '\n', source->size);
  return end && end > source->text && end[-1] == '\r' ? "\r\n" : "\n";
}

unsigned fo_source_start(const FoSource *source) {
  return source->size >= 3 && memcmp(source->text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
}

unsigned fo_source_origin(const FoSource *source, unsigned offset) {
  return source->draft ? fo_draft_origin(source->draft, offset) : offset;
}

bool fo_source_is_added(const FoSource *source, FoSpan span) {
  return fo_source_origin(source, span.begin) == fo_source_origin(source, span.end - 1);
}

void fo_source_locate(FoSource *source, unsigned offset, FoDiagnostic *diagnostic) {
  gsize size = source->size;
  const char *text =
      source->draft ? g_bytes_get_data(source->draft->original, &size) : source->text;
  if (!source->original_line_starts)
    source->original_line_starts = find_line_starts(source->unit->arena, text, size);
  offset = MIN(fo_source_origin(source, offset), size);
  unsigned index = line_index(source->original_line_starts, offset);
  unsigned start = g_array_index(source->original_line_starts, unsigned, index);
  start = MIN(MAX(start, fo_source_start(source)), offset);
  diagnostic->line = index + 1;
  diagnostic->column = offset - start + 1;
  if (diagnostic->severity == FO_REMARK)
    return;
  unsigned end = offset;
  while (end < size && text[end] != '\n' && text[end] != '\r')
    end++;
  diagnostic->source_line = g_strndup(text + start, end - start);
}

void fo_append_literal(GString *out, const char *text) {
  g_string_append_c(out, '"');
  for (const char *c = text; *c; c++) {
    bool forms_trigraph = *c == '?' && c > text && c[-1] == '?';
    if (*c == '"' || *c == '\\' || forms_trigraph)
      g_string_append_c(out, '\\');
    if (g_ascii_iscntrl(*c))
      g_string_append_printf(out, "\\%03o", *c);
    else
      g_string_append_c(out, *c);
  }
  g_string_append_c(out, '"');
}
