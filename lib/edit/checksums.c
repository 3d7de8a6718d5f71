/* A vector loop that is written in place is a second copy of the user's arithmetic, and an edit of
 * the scalar loop would leave it computing the old result. So its comment holds a checksum of the
 * tokens from there to the end of the block, which takes in both loops. Users store that checksum:
 * the way in which it is computed must not change. */
#include "edit/output.h"

enum { DIGITS = sizeof FO_BLANK_CHECKSUM - sizeof FO_CHECKSUM_LABEL };

static bool is_comment(const char *token) {
  return token[0] == '/' && (token[1] == '*' || token[1] == '/');
}

/* Layout, comments and line numbers do not count. */
static char *checksum_of_block(const char *at, const char *end) {
  g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_SHA256);
  for (int depth = 0; at < end && (depth += (*at == '{') - (*at == '}')) >= 0;) {
    const char *token = at;
    at = fo_token_end(token, end);
    if (end - token > 6 && memcmp(token, "#line ", 6) == 0) {
      at = memchr(token, '\n', end - token) ?: end;
    } else if (!g_ascii_isspace(*token) && *token != '\\' && !is_comment(token)) {
      g_checksum_update(sum, (const guchar *)token, at - token);
      g_checksum_update(sum, (const guchar *)" ", 1);
    }
  }
  return g_strndup(g_checksum_get_string(sum), DIGITS);
}

/* The digits of the checksum in the comment; or NULL. */
static char *find_digits(const char *comment, const char *end) {
  char *label = memmem(comment, end - comment, FO_CHECKSUM_LABEL, strlen(FO_CHECKSUM_LABEL));
  return label && end - label > (long)strlen(FO_BLANK_CHECKSUM) ? label + strlen(FO_CHECKSUM_LABEL)
                                                                : NULL;
}

void fo_checksums_renew(GString *text) {
  const char *end = text->str + text->len;
  for (const char *at = find_digits(text->str, end) ? text->str : end; at < end;) {
    const char *token = at;
    at = fo_token_end(token, end);
    char *digits = is_comment(token) ? find_digits(token, at) : NULL;
    g_autofree char *sum = digits ? checksum_of_block(at, end) : NULL;
    if (sum)
      memcpy(digits, sum, DIGITS);
  }
}

/* The #if of the vector loop that the comment opens, if the checksum there no longer holds. */
static const FoDirective *find_stale(const FoSource *source, FoSpan comment) {
  const char *digits = find_digits(source->text + comment.begin, source->text + comment.end);
  const FoDirective *arm = digits ? fo_source_arm_at(source, comment.begin) : NULL;
  if (!arm || !fo_token_is(&source->tokens[MIN(arm->first + 2, arm->last)], "FENV_VECTOR_SIZE") ||
      arm->kind != FO_IF || arm->next_arm != arm->closer)
    return NULL;
  g_autofree char *sum = checksum_of_block(source->text + comment.end, source->text + source->size);
  return memcmp(digits, sum, DIGITS) == 0 ? NULL : arm;
}

static void drop_stale(FoEdits *edits, FoSource *source, GPtrArray *diagnostics) {
  fo_source_scan(source);
  FoEditor editor = fo_editor_new(edits, source);
  unsigned done = 0;
  for (unsigned i = 0; i < source->comments->len; i++) {
    FoSpan comment = g_array_index(source->comments, FoSpan, i);
    const FoDirective *stale = comment.begin < done ? NULL : find_stale(source, comment);
    if (!stale)
      continue;
    done = stale->closer->span.end;
    fo_edit_span(&editor, fo_source_whole_lines(source, (FoSpan){stale->span.begin, done}),
                 FO_LAYER_MOVE, fo_text_of(&editor, "%s", ""));
    fo_explain_at(diagnostics, FO_WARNING, "stale-loop", source, stale->span.begin,
                  "this vector loop is removed, since it or the loop after it has been edited; for "
                  "a new one, take the fences out of that loop and run the tool again");
  }
  fo_editor_finish(&editor);
}

bool fo_checksums_drop_stale(FoUnit *unit, GPtrArray *diagnostics) {
  FoEdits *edits = fo_edits_new(unit);
  unsigned count = diagnostics->len;
  FO_FOR_EACH (FoSource, source, unit->sources)
    if (source->text && !source->is_system &&
        find_digits(source->text, source->text + source->size))
      drop_stale(edits, source, diagnostics);
  return diagnostics->len > count && fo_edits_commit(edits);
}
