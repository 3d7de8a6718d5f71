/* Lays stored source out for its switches, as a person would. It changes only white space and
 * braces. Other output must keep each token on its line. */
#include "rounding/write.h"

static bool has_line_end(const FoSource *source, FoSpan span) {
  return memchr(source->text + span.begin, '\n', span.end - span.begin);
}

static bool is_blank(const FoSource *source, FoSpan span) {
  return span.begin + strspn(source->text + span.begin, " \t\r\n") >= span.end;
}

/* Whether the statement starts and ends in the file's own text. */
static bool is_written(FoNode *statement) {
  const FoToken *tokens = statement->tree->source->tokens;
  return fo_node_is_placed(statement) && !tokens[fo_node_first_token(statement)].call &&
         !tokens[fo_statement_last_token(statement)].call;
}

static unsigned count_directives(FoNode *statement) {
  unsigned count = 0;
  FO_FOR_DIRECTIVES (directive, statement->tree->source, fo_statement_span(statement))
    count++;
  return count;
}

static void replace(FoEditor *editor, FoSpan span, const char *text) {
  fo_edit_span(editor, span, FO_LAYER_GUARD, fo_text_of(editor, "%s", text));
}

/* `case 1: x = a / b;` gets two lines. */
static void leave_label(FoEditor *editor, FoNode *statement, const char *step) {
  FoSource *source = editor->source;
  const FoToken *first = &source->tokens[fo_node_first_token(statement)];
  FoSpan gap = {first[-1].span.end, first->span.begin};
  if (fo_token_is(first - 1, ":") && !first[-1].call && is_blank(source, gap) &&
      !has_line_end(source, gap))
    replace(editor, gap,
            fo_arena_printf(editor->arena, "\n%s%s", fo_round_indent(editor, gap.begin), step));
}

/* A branch or a loop's body gets braces, unless it is all on the line of what governs it. */
static void enclose(FoEditor *editor, FoNode *body, const char *step) {
  FoSource *source = editor->source;
  FoSpan span = fo_statement_span(body);
  const FoToken *head = &source->tokens[fo_node_first_token(body) - 1];
  FoSpan gap = {head->span.end, span.begin};
  if (!fo_token_is_one_of(head, "else )") || head->call || head->in_directive ||
      !is_blank(source, gap) || count_directives(body) > 0)
    return;
  if (has_line_end(source, gap)) {
    const char *outer = fo_round_indent(
        editor, fo_token_is(head, "else") ? head->span.begin : fo_node_span(body->parent).begin);
    fo_round_insert(editor, gap.begin, " {");
    fo_edit_span(editor, span, FO_LAYER_MOVE,
                 fo_text_wrap(editor, "", fo_arena_printf(editor->arena, "\n%s}", outer)));
  } else if (has_line_end(source, span)) {
    const char *indent = fo_round_indent(editor, span.begin);
    fo_edit_span(editor, span, FO_LAYER_MOVE,
                 fo_text_wrap(editor, fo_arena_printf(editor->arena, "{\n%s%s", indent, step),
                              fo_arena_printf(editor->arena, "\n%s}", indent)));
    fo_layout_deepen(editor, span, step);
  }
}

void fo_round_make_room(FoEditor *editor, const FoRoundScope *scope) {
  FoSource *source = editor->source;
  g_autofree char *step = fo_layout_step_of(source->text, source->size);
  if (scope->node->kind == FO_COMPOUND_STMT && is_written(scope->node) &&
      !has_line_end(source, fo_node_span(scope->node))) {
    if (fo_kind_is_function(scope->node->parent->kind))
      fo_layout_spread(editor, scope->node, false);
    return;
  }
  for (unsigned i = 0; i < scope->switches->len; i++) {
    FoSwitch change = g_array_index(scope->switches, FoSwitch, i);
    if (change.kind == FO_SWITCH_BEFORE && is_written(change.node) &&
        change.node->parent->kind != FO_COMPOUND_STMT)
      leave_label(editor, change.node, step);
    else if ((change.kind == FO_SWITCH_AROUND || change.kind == FO_SWITCH_JUMP) &&
             change.node != scope->node && is_written(change.node))
      enclose(editor, change.node, step);
  }
}

/* Whether the block has one simple statement, and was there only for the pragma above that. */
static bool only_bounds_pragma(const FoEditor *editor, FoNode *block) {
  FoSource *source = editor->source;
  if (block->kind != FO_COMPOUND_STMT || block->size == 1 || fo_node_next(block + 1) ||
      !fo_kind_is_expression(block[1].kind) || !is_written(block) || !is_written(block + 1) ||
      count_directives(block) != 1 || has_line_end(source, fo_node_span(block + 1)))
    return false;
  FO_FOR_SUBTREE (node, block) /* It would live longer. */
    if (node->kind == FO_COMPOUND_LITERAL)
      return false;
  FoSpan span = fo_node_span(block);
  FoSpan statement = fo_statement_span(block + 1);
  const FoDirective *pragma = fo_source_directive_at(source, span.begin);
  return fo_round_direction(pragma) && !pragma->is_operator &&
         fo_round_opens_line(editor, span.begin) &&
         is_blank(source, (FoSpan){span.begin + 1, pragma->span.begin}) &&
         is_blank(source, (FoSpan){pragma->span.end, statement.begin}) &&
         is_blank(source, (FoSpan){statement.end, span.end - 1});
}

void fo_round_drop_braces(FoEditor *editor, const FoRoundScope *scope, GHashTable *replaced) {
  if (scope->node->kind != FO_COMPOUND_STMT)
    return;
  g_autoptr(GHashTable) busy = g_hash_table_new(NULL, NULL);
  for (unsigned i = 0; i < scope->switches->len; i++) {
    FoSwitch change = g_array_index(scope->switches, FoSwitch, i);
    g_hash_table_add(busy, change.kind == FO_SWITCH_AT_END ? change.node : change.node->parent);
  }
  FO_FOR_CHILDREN (block, scope->node) {
    if (g_hash_table_contains(busy, block) || !only_bounds_pragma(editor, block))
      continue;
    FoSpan span = fo_node_span(block);
    FoSpan statement = fo_statement_span(block + 1);
    FoDirective *pragma = fo_source_directive_at(editor->source, span.begin);
    replace(editor, (FoSpan){span.begin, pragma->span.begin}, "");
    fo_emit_round_comment(editor, pragma, false);
    g_hash_table_add(replaced, pragma);
    replace(editor, (FoSpan){pragma->span.end, statement.begin}, fo_round_gap(editor, span.begin));
    replace(editor, (FoSpan){statement.end, span.end}, "");
  }
}
