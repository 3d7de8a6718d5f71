/* Finds where text can go around a statement, and how it is laid out there. */
#include "rounding/text.h"
#include "syntax/macro.h"

/* What other functions call their variables does not matter, and differs from unit to unit. */
static bool is_taken(FoSource *source, FoTree *tree, const char *name) {
  if (fo_unit_count_word(source->unit, name) == 0)
    return false;
  if (!tree || fo_macro_named(source->unit, name))
    return true;
  FO_FOR_TOKENS (token, source, fo_node_span(tree->root))
    if (fo_token_is(token, name))
      return true;
  FO_FOR_SUBTREE (node, tree->root)
    if (node->decl && g_str_equal(fo_decl_name(node->decl), name))
      return true;
  FO_FOR_EACH (FoSource, other, source->unit->sources)
    FO_FOR_EACH (FoItem, item, other->items)
      if (g_str_equal(fo_decl_name(item->decl), name))
        return true;
  return false;
}

const char *fo_round_name(FoSource *source, FoTree *tree, const char *wish, unsigned number) {
  FoArena *arena = source->unit->arena;
  const char *name = number ? fo_arena_printf(arena, "%s_%u", wish, number + 1) : wish;
  while (is_taken(source, tree, name))
    name = fo_arena_printf(arena, "%s_", name);
  return name;
}

const char *fo_round_apart(FoNode *node, const char *text) {
  bool touches = fo_is_word_byte(node->tree->source->text[MAX(fo_node_span(node).begin, 1) - 1]);
  return touches ? fo_arena_printf(node->tree->arena, " %s", text) : text;
}

const char *fo_round_text(FoNode *node) {
  FoSpan span = fo_node_span(node);
  return fo_arena_copy(node->tree->arena, node->tree->source->text + span.begin,
                       span.end - span.begin);
}

bool fo_round_is_portable(const FoSource *source) {
  return source->config->in_place && fo_runtime_may_include(source);
}

const char *fo_round_unused(const FoSource *source) {
  return fo_round_is_portable(source) ? "FENV_ATTRIBUTE(__unused__)"
                                      : "__attribute__((__unused__))";
}

const char *fo_round_indent(const FoEditor *editor, unsigned offset) {
  FoSpan indent = fo_source_indent(editor->source, offset);
  return fo_arena_copy(editor->arena, editor->source->text + indent.begin,
                       indent.end - indent.begin);
}

bool fo_round_opens_line(const FoEditor *editor, unsigned offset) {
  return fo_source_indent(editor->source, offset).end == offset;
}

const char *fo_round_gap(const FoEditor *editor, unsigned offset) {
  return fo_round_opens_line(editor, offset)
             ? fo_arena_printf(editor->arena, "\n%s", fo_round_indent(editor, offset))
             : " ";
}

bool fo_round_reach_token(FoEditor *editor, unsigned token, bool may_be_call) {
  FoMacroCall *call = editor->source->tokens[token].call;
  if (!call || (may_be_call && !call->parent && editor->source->tokens[token].argument < 0))
    return true;
  fo_editor_expand(editor, call);
  return false;
}

bool fo_round_reach(FoEditor *editor, FoNode *statement) {
  return fo_editor_reach(editor, statement) &&
         fo_round_reach_token(editor, fo_node_first_token(statement), true);
}

/* Where a statement starts, with the pragmas that belong to it. */
static unsigned statement_begin(const FoEditor *editor, FoNode *statement) {
  FoSource *source = editor->source;
  unsigned begin = fo_node_span(statement).begin;
  unsigned first = fo_node_first_token(statement);
  /* In `TRACE(x);` the macro may be empty, and in `IVDEP for (...)` the loop must follow it. */
  const FoMacroCall *call = source->tokens[first].call ? NULL : fo_macro_prefix(source, first);
  if (call && call->last + 1 == first) {
    first = call->first;
    begin = source->tokens[first].span.begin;
  }
  bool is_inside = source->tokens[first].in_directive;
  for (unsigned i = first + is_inside; i > 0 && source->tokens[i - 1].in_directive;) {
    const FoDirective *before = fo_source_directive_at(source, source->tokens[i - 1].span.end) - 1;
    if (fo_pragma_is_floating(before))
      break;
    if (before->kind == FO_PRAGMA && !before->dead)
      begin = (before->arm && before->arm->closer->first < first ? before->arm->opener : before)
                  ->span.begin;
    i = before->first;
  }
  return begin;
}

/* Where it ends, with its semicolon. */
static unsigned statement_end(FoEditor *editor, FoNode *statement) {
  const FoToken *tokens = editor->source->tokens;
  unsigned own = fo_node_last_token(statement);
  unsigned last = fo_statement_last_token(statement);
  if (last != own && !fo_token_is(&tokens[last], ";"))
    fo_round_reach_token(editor, tokens[own].call ? own : last, false);
  return tokens[last].span.end;
}

/* Comments stay with what follows them; GCC reads "fall through" there. */
static unsigned before_comments(const FoEditor *editor, unsigned offset) {
  const FoSource *source = editor->source;
  const GArray *comments = source->comments;
  const FoToken *previous = &source->tokens[fo_source_token_at(source, offset) - 1];
  for (unsigned i = fo_lower_bound(comments->data, sizeof(FoSpan), comments->len, offset);
       i-- > 0;) {
    FoSpan comment = g_array_index(comments, FoSpan, i);
    const char *text =
        fo_arena_copy(editor->arena, source->text + comment.begin, comment.end - comment.begin);
    bool falls_through = !previous->in_directive && strcasestr(text, "fall");
    if (comment.begin < previous->span.end ||
        !(fo_round_opens_line(editor, comment.begin) || falls_through))
      break;
    offset = comment.begin;
  }
  return offset;
}

unsigned fo_round_before(const FoEditor *editor, FoNode *statement) {
  return before_comments(editor, statement_begin(editor, statement));
}

FoSpan fo_round_span(FoEditor *editor, FoNode *statement, bool with_pragmas) {
  return (FoSpan){with_pragmas ? statement_begin(editor, statement) : fo_node_span(statement).begin,
                  statement_end(editor, statement)};
}

void fo_round_wrap(FoEditor *editor, FoNode *first, FoNode *last, const char *declaration) {
  FoSpan span = {statement_begin(editor, first), statement_end(editor, last)};
  FoSource *source = editor->source;
  const char *indent = fo_round_indent(editor, span.begin);
  g_autofree char *step =
      source->config->in_place ? fo_layout_step_of(source->text, source->size) : g_strdup("");
  fo_edit_span(editor, span, FO_LAYER_LOOP,
               fo_text_wrap(editor,
                            fo_arena_printf(editor->arena, "{%s\n%s%s", declaration, indent,
                                            source->text[span.begin] == '#' ? "" : step),
                            fo_arena_printf(editor->arena, "\n%s}", indent)));
  if (source->config->in_place)
    fo_layout_deepen(editor, span, step);
}

void fo_round_insert(FoEditor *editor, unsigned offset, const char *text) {
  fo_edit_span(editor, (FoSpan){offset, offset}, FO_LAYER_JUMP, fo_text_of(editor, "%s", text));
}

void fo_round_insert_lines(FoEditor *editor, unsigned offset, const char *lines) {
  bool starts_line = fo_source_line_start(editor->source, offset) == offset;
  if (*lines)
    fo_edit_span(editor, (FoSpan){offset, offset}, FO_LAYER_MOVE,
                 fo_text_of(editor, "%s%s", starts_line ? "" : "\n", lines));
}

bool fo_round_sources_match(const FoUnit *unit, bool in_system, const char *pattern) {
  g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
  FO_FOR_EACH (FoSource, source, unit->sources)
    if (source->is_system == in_system &&
        g_regex_match_full(regex, source->text, source->size, 0, 0, NULL, NULL))
      return true;
  return false;
}
