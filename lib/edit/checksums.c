/* A vector loop that is written in place is a second copy of the user's arithmetic, and an edit of
 * the scalar loop would leave it computing the old result. So its comment holds a checksum of the
 * tokens from there to the end of the block, which takes in both loops. Users store that checksum:
 * the way in which it is computed must not change. */
#include "edit/output.h"
#include "fenv-outline/command.h"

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
  return label && end - label >= (long)strlen(FO_BLANK_CHECKSUM) ? label + strlen(FO_CHECKSUM_LABEL)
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

/* The brace that is open at `token` if `step` is -1; the one that closes that if it is 1. */
static const FoToken *find_brace(const FoSource *source, const FoToken *token, int step) {
  for (int depth = 0; token > source->tokens && token->length > 0; token += step)
    if (!token->in_directive &&
        (depth += step * (fo_token_is(token, "{") - fo_token_is(token, "}"))) < 0)
      break;
  return token;
}

/* The `if` statement that is a vector loop, given the name of a vector type in it; else empty. */
static FoSpan find_loop(const FoSource *source, const FoToken *type) {
  const FoToken *first = find_brace(source, type, -1);
  const FoToken *last = find_brace(source, type, 1);
  while (first > source->tokens && !first[-1].in_directive &&
         !fo_token_is_one_of(first - 1, "; { }"))
    first--;
  return fo_token_is(first, "if") && last->length > 0 ? (FoSpan){first->span.begin, last->span.end}
                                                      : (FoSpan){0, 0};
}

static const FoSpan *comment_from(const FoSource *source, unsigned offset, unsigned end) {
  const GArray *comments = source->comments;
  unsigned i = fo_lower_bound(comments->data, sizeof(FoSpan), comments->len, offset);
  return i < comments->len && g_array_index(comments, FoSpan, i).begin < end
             ? &g_array_index(comments, FoSpan, i)
             : NULL;
}

#define FOR_COMMENTS(comment, source, from, to)                                                    \
  for (const FoSpan *comment = comment_from(source, from, to); comment;                            \
       comment = comment_from(source, comment->end, to))

static bool holds(const FoSource *source, FoSpan span, const char *text) {
  return memmem(source->text + span.begin, span.end - span.begin, text, strlen(text));
}

/* The loop's comment lies after `from`. Each loop that tests types is given a checksum, so one
 * that does so and has no checksum has lost it. */
static bool is_stale(const FoSource *source, unsigned from, FoSpan loop) {
  FOR_COMMENTS (comment, source, from, loop.begin) {
    const char *digits = find_digits(source->text + comment->begin, source->text + comment->end);
    g_autofree char *sum =
        digits ? checksum_of_block(source->text + comment->end, source->text + source->size) : NULL;
    if (sum)
      return memcmp(digits, sum, DIGITS) != 0;
  }
  return holds(source, loop, "FENV_HAS_TYPE");
}

static bool is_own_comment(const FoSource *source, FoSpan comment) {
  return holds(source, comment, FO_CHECKSUM_LABEL) || holds(source, comment, FO_VECTOR_LOOP_TITLE);
}

/* Whether the user has added nothing to the loop's #if. */
static bool fills_arm(const FoSource *source, const FoDirective *arm, FoSpan loop) {
  if (!arm || arm->kind != FO_IF || arm->next_arm != arm->closer)
    return false;
  FoSpan margins[] = {{arm->span.end, loop.begin}, {loop.end, arm->closer->span.begin}};
  for (size_t i = 0; i < G_N_ELEMENTS(margins); i++) {
    FO_FOR_TOKENS (token, source, margins[i])
      if (!token->in_directive)
        return false;
    FO_FOR_DIRECTIVES (directive, source, margins[i])
      if (!fo_directive_is_conditional(directive) && !holds(source, directive->span, "diagnostic"))
        return false;
    FOR_COMMENTS (comment, source, margins[i].begin, margins[i].end)
      if (!is_own_comment(source, *comment))
        return false;
  }
  return true;
}

static void erase(FoEditor *editor, FoSpan span) {
  fo_edit_span(editor, fo_source_whole_lines(editor->source, span), FO_LAYER_MOVE,
               fo_text_of(editor, "%s", ""));
}

static void drop(FoEditor *editor, unsigned from, FoSpan loop) {
  const FoDirective *arm = fo_source_arm_at(editor->source, loop.begin);
  if (fills_arm(editor->source, arm, loop)) {
    erase(editor, (FoSpan){arm->span.begin, arm->closer->span.end});
    return;
  }
  FOR_COMMENTS (comment, editor->source, from, loop.begin)
    if (is_own_comment(editor->source, *comment))
      erase(editor, *comment);
  erase(editor, loop);
}

static void drop_stale(FoEdits *edits, FoSource *source, GPtrArray *diagnostics) {
  fo_source_scan(source);
  FoEditor editor = fo_editor_new(edits, source);
  unsigned done = 0;
  FO_FOR_TOKENS (token, source, ((FoSpan){0, source->size})) {
    if (token->span.begin < done || token->in_directive || !fo_token_is(token, "FENV_VEC"))
      continue;
    FoSpan loop = find_loop(source, token);
    if (loop.begin <= done)
      continue;
    const FoToken *block =
        find_brace(source, &source->tokens[fo_source_token_at(source, loop.begin)], -1);
    unsigned from = MAX(done, block->span.end);
    done = loop.end;
    if (!is_stale(source, from, loop))
      continue;
    drop(&editor, from, loop);
    fo_explain_at(diagnostics, FO_WARNING, "stale-loop", source, loop.begin,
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
        fo_text_may_hold_stored_loop(source->text, source->size))
      drop_stale(edits, source, diagnostics);
  return diagnostics->len > count && fo_edits_commit(edits);
}
