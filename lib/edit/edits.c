/* Collects edits, and sees to it that each changes its own node and nothing else. */
#include "edit/edits_private.h"
#include "syntax/macro.h"

static FoPiece *add_piece(FoText *text, FoPieceKind kind) {
  FoPiece *piece = FO_NEW(text->arena, FoPiece);
  piece->kind = kind;
  *(text->last ? &text->last->next : &text->first) = piece;
  return text->last = piece;
}

FoText *fo_text_new(FoEditor *editor) {
  FoText *text = FO_NEW(editor->arena, FoText);
  text->arena = editor->arena;
  return text;
}

bool fo_text_starts_with(const FoText *text, const char *prefix) {
  return text->first && text->first->kind == FO_LITERAL &&
         g_str_has_prefix(text->first->literal, prefix);
}

bool fo_text_is_empty(const FoText *text) {
  return !text->first;
}

G_GNUC_PRINTF(2, 0) static void add_formatted(FoText *text, const char *format, va_list arguments) {
  add_piece(text, FO_LITERAL)->literal = fo_arena_vprintf(text->arena, format, arguments);
}

void fo_text_add(FoText *text, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  add_formatted(text, format, arguments);
  va_end(arguments);
}

FoText *fo_text_of(FoEditor *editor, const char *format, ...) {
  FoText *text = fo_text_new(editor);
  va_list arguments;
  va_start(arguments, format);
  add_formatted(text, format, arguments);
  va_end(arguments);
  return text;
}

FoText *fo_text_wrap(FoEditor *editor, const char *before, const char *after) {
  FoText *text = fo_text_new(editor);
  add_piece(text, FO_LITERAL)->literal = fo_arena_copy(text->arena, before, strlen(before));
  fo_text_inner(text);
  add_piece(text, FO_LITERAL)->literal = fo_arena_copy(text->arena, after, strlen(after));
  return text;
}

void fo_text_append(FoText *text, FoText *more) {
  *(text->last ? &text->last->next : &text->first) = more->first;
  text->last = more->last ? more->last : text->last;
  more->first = more->last = NULL;
}

void fo_text_inner(FoText *text) {
  add_piece(text, FO_INNER);
}

void fo_text_set_margin(FoText *text, const char *margin) {
  text->margin = *margin ? fo_arena_copy(text->arena, margin, strlen(margin)) : NULL;
}

void fo_text_copy(FoText *text, FoSpan span, FoLayer layers, unsigned dedent) {
  FoPiece *piece = add_piece(text, FO_COPY);
  piece->span = span;
  piece->layers = layers;
  piece->dedent = MIN(dedent, G_MAXUSHORT);
}

void fo_text_quote(FoText *text, FoSpan span, FoLayer layers) {
  fo_text_copy(text, span, layers, 0);
  text->last->kind = FO_QUOTE;
}

void fo_text_locate(FoText *text, unsigned offset) {
  add_piece(text, FO_LOCATE)->span.begin = offset;
}

void fo_text_fresh_line(FoText *text) {
  add_piece(text, FO_FRESH_LINE);
}

void fo_text_include(FoText *text, FoSource *source) {
  add_piece(text, FO_FILE)->file = source;
}

FoEdits *fo_edits_new(FoUnit *unit) {
  FoEdits *edits = FO_NEW(unit->arena, FoEdits);
  *edits = (FoEdits){unit, fo_arena_table(unit->arena, NULL, NULL)};
  return edits;
}

FoEditor fo_editor_new(FoEdits *edits, FoSource *source) {
  return (FoEditor){.edits = edits,
                    .source = source,
                    .owner = FO_FEATURE_COUNT,
                    .arena = edits->unit->arena,
                    .pending = g_array_new(FALSE, FALSE, sizeof(FoEdit))};
}

static void mark_stuck(FoEditor *editor, unsigned offset) {
  editor->stuck_at = editor->stuck ? editor->stuck_at : offset;
  editor->stuck |= 1U << editor->owner;
}

/* Source that is rewritten in place must go on following the user's macros, so a feature that can
 * be given up leaves their calls whole. */
static bool must_keep_calls(const FoEditor *editor) {
  return editor->source->config->in_place && editor->owner != FO_FEATURE_COUNT;
}

void fo_editor_expand(FoEditor *editor, FoMacroCall *call) {
  FoUnit *unit = editor->source->unit;
  const FoMacro *macro = fo_macro_called(unit, fo_macro_call_outermost(call));
  /* What stands in a switch of the mode is the user's, and may have to keep its macros. */
  bool is_fence =
      macro && fo_macro_is_own(macro->name) && !g_str_has_prefix(macro->name, "FENV_IN_");
  if ((macro && !is_fence && (must_keep_calls(editor) || fo_macro_may_differ(unit, macro))) ||
      !fo_expand_call(editor->source, call))
    mark_stuck(editor, editor->source->tokens[call->first].span.begin);
}

bool fo_editor_reach(FoEditor *editor, FoNode *node) {
  if (!fo_node_is_placed(node)) {
    mark_stuck(editor, fo_node_span(node->tree->root).begin);
    return false;
  }
  FoMacroCall *obstacle = fo_node_obstacle(node);
  if (obstacle)
    fo_editor_expand(editor, obstacle);
  return !obstacle;
}

void fo_editor_fix_counters(FoEditor *editor, FoNode *function, FoSpan span) {
  FoSource *source = editor->source;
  if (fo_expand_has_counters(source, span) &&
      (must_keep_calls(editor) || !fo_expand_counters(source, fo_node_span(function))))
    mark_stuck(editor, span.begin);
}

/* Whether the offset lies between two tokens of one call that the draft has written out. */
static bool cuts_call(const FoSource *source, unsigned offset) {
  const FoToken *next = &source->tokens[fo_source_token_at(source, offset)];
  return next > source->tokens && next->stands_for_call && next[-1].stands_for_call &&
         fo_source_origin(source, next->span.begin) ==
             fo_source_origin(source, next[-1].span.begin);
}

static void add_edit(FoEditor *editor, FoEdit edit) {
  if (must_keep_calls(editor) &&
      (cuts_call(editor->source, edit.span.begin) || cuts_call(editor->source, edit.span.end)))
    mark_stuck(editor, edit.span.begin);
  edit.owner = editor->owner;
  editor->owners |= 1U << edit.owner;
  g_array_append_val(editor->pending, edit);
}

void fo_edit_span(FoEditor *editor, FoSpan span, FoLayer layer, FoText *text) {
  add_edit(editor, (FoEdit){span, text, 1, .layer = layer});
}

void fo_edit_any_use(FoEditor *editor, FoSpan span, FoLayer layer, FoText *text) {
  add_edit(editor, (FoEdit){span, text, 0, .layer = layer});
}

void fo_edit_node(FoEditor *editor, FoNode *node, FoLayer layer, FoText *text) {
  if (fo_editor_reach(editor, node))
    add_edit(editor, (FoEdit){fo_node_span(node), text, fo_node_copies(node), .layer = layer});
}

void fo_edit_token(FoEditor *editor, FoTree *tree, unsigned token, FoLayer layer, FoText *text) {
  FoMacroCall *obstacle = fo_token_obstacle(editor->source, token);
  if (token == editor->source->token_count)
    mark_stuck(editor, fo_node_span(tree->root).begin);
  else if (obstacle)
    fo_editor_expand(editor, obstacle);
  else
    add_edit(editor, (FoEdit){editor->source->tokens[token].span, text,
                              fo_token_copies(tree, token), .layer = layer});
}

int fo_edit_compare(const void *left, const void *right) {
  const FoEdit *a = left;
  const FoEdit *b = right;
  int order = fo_span_compare(a->span, b->span);
  return order ? order : (int)a->layer - (int)b->layer;
}

static bool same_text(const FoText *left, const FoText *right) {
  const FoPiece *a = left->first;
  const FoPiece *b = right->first;
  for (; a && b && a->kind == b->kind; a = a->next, b = b->next)
    if (a->kind == FO_LITERAL && !g_str_equal(a->literal, b->literal))
      return false;
  return !a && !b;
}

/* Of the edits of one macro argument, keeps one for all the copies that ask for it. */
static void merge_copies(FoEditor *editor) {
  FoEdit *edits = (FoEdit *)editor->pending->data;
  unsigned total = editor->pending->len;
  const FoSource *source = editor->source;
  for (unsigned i = 0; i < total; i++) {
    FoMacroCall *call = source->tokens[fo_source_token_at(source, edits[i].span.begin)].call;
    if (!call || !edits[i].text || edits[i].span.begin == edits[i].span.end)
      continue;
    editor->needs_check = true;
    unsigned count = 1;
    for (unsigned k = i + 1; k < total && fo_edit_compare(&edits[i], &edits[k]) == 0; k++)
      if (edits[k].text && same_text(edits[i].text, edits[k].text)) {
        edits[k].text = NULL;
        count++;
      }
    editor->owner = edits[i].owner;
    if (edits[i].copies > count)
      fo_editor_expand(editor, call);
  }
}

bool fo_editor_finish(FoEditor *editor) {
  g_autoptr(GArray) pending = editor->pending;
  g_array_sort(pending, fo_edit_compare);
  merge_copies(editor);
  if (editor->stuck || pending->len == 0)
    return !editor->stuck;
  GArray *all = g_hash_table_lookup(editor->edits->by_source, editor->source);
  if (!all) {
    all = fo_arena_array(editor->arena, sizeof(FoEdit));
    g_hash_table_insert(editor->edits->by_source, editor->source, all);
  }
  for (unsigned i = 0; i < pending->len; i++)
    if (g_array_index(pending, FoEdit, i).text)
      g_array_append_val(all, g_array_index(pending, FoEdit, i));
  return true;
}

bool fo_edits_insert(const FoEdits *edits, const FoSource *source, unsigned offset,
                     const char *prefix) {
  const GArray *all = g_hash_table_lookup(edits->by_source, source);
  for (unsigned i = 0; all && i < all->len; i++) {
    const FoEdit *edit = &g_array_index(all, FoEdit, i);
    if (edit->span.begin == offset && fo_text_starts_with(edit->text, prefix))
      return true;
  }
  return false;
}
