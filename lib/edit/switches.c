/* libclang does not show the init-statement of a C++ `switch`, so no feature would see what is in
 * it. It moves out, into a block of its own, which means the same (C++20 [stmt.switch]):
 *
 *     switch (double y = x / 3; kind(y)) {...}     { double y = x / 3; switch (kind(y)) {...} }
 */
#include "edit/output.h"

/* The semicolon that ends the init-statement after this keyword; or NULL. */
static const FoToken *end_of_initializer(const FoSource *source, const FoToken *keyword) {
  if (!fo_token_is(keyword, "switch") || keyword->in_directive || keyword->call)
    return NULL;
  int depth = 0;
  for (const FoToken *token = keyword + 1; token < source->tokens + source->token_count; token++) {
    depth += fo_token_is_one_of(token, "( {") - fo_token_is_one_of(token, ") }");
    if (depth == 0 || token->in_directive)
      break;
    if (depth == 1 && fo_token_is(token, ";"))
      return token;
  }
  return NULL;
}

static bool has_initializer(const FoItem *item) {
  FoSource *source = item->source;
  if (!memmem(source->text + item->span.begin, item->span.end - item->span.begin, "switch",
              strlen("switch")))
    return false;
  fo_source_scan(source);
  FO_FOR_TOKENS (token, source, item->span)
    if (end_of_initializer(source, token))
      return true;
  return false;
}

static void move_out(FoEditor *editor, FoNode *statement) {
  const FoToken *keyword = &editor->source->tokens[fo_node_first_token(statement)];
  const FoToken *end = end_of_initializer(editor->source, keyword);
  if (!end)
    return;
  fo_edit_span(editor, fo_statement_span(statement), FO_LAYER_JUMP, fo_text_wrap(editor, "", " }"));
  fo_edit_span(editor, (FoSpan){keyword->span.begin, keyword[1].span.end}, FO_LAYER_NAME,
               fo_text_of(editor, "{ "));
  fo_edit_span(editor, (FoSpan){end->span.end, end[1].span.begin}, FO_LAYER_NAME,
               fo_text_of(editor, " switch ("));
}

static bool may_be_strict(const FoFacts *facts, const FoItem *item) {
  FoSource *source = item->source;
  if (facts->config->strict != FO_STRICT_PRAGMAS || fo_pragmas_concern(facts->pragmas, item) ||
      fo_pragmas_file_state(facts->pragmas, source, item->span.begin).round)
    return true;
  if (source->tokens)
    FO_FOR_DIRECTIVES (directive, source, item->span)
      if (fo_pragma_is_floating(directive))
        return true;
  return false;
}

bool fo_emit_switch_initializers(const FoFacts *facts) {
  FoUnit *unit = facts->unit;
  if (!unit->is_cxx)
    return false;
  FoEdits *edits = fo_edits_new(unit);
  bool has_moved = false;
  FO_FOR_EACH (FoSource, source, unit->sources)
    FO_FOR_EACH (FoItem, item, source->items) {
      if (source->is_system || !may_be_strict(facts, item) || !has_initializer(item) ||
          fo_headers_problem(source))
        continue;
      g_autoptr(FoTree) tree = fo_tree_new(item->decl, source);
      FoEditor editor = fo_editor_new(edits, source);
      FO_FOR_SUBTREE (node, tree->root)
        if (node->kind == FO_SWITCH_STMT)
          move_out(&editor, node);
      has_moved |= editor.owners != 0;
      fo_editor_finish(&editor);
    }
  return has_moved && fo_edits_commit(edits);
}
