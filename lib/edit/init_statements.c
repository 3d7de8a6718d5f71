/* libclang does not show the init-statement of a `switch` or a range-based `for`, so no feature
 * would see what is in it. It moves out, into a block of its own, which means the same
 * (C++20 [stmt.switch], [stmt.ranged]):
 *
 *     switch (double y = x / 3; kind(y)) {...}     { double y = x / 3; switch (kind(y)) {...} }
 */
#include "edit/output.h"
#include "facts/exposure.h"

/* The only semicolon in the parentheses after this keyword; or NULL. */
static const FoToken *end_of_initializer(const FoSource *source, const FoToken *keyword) {
  if (!fo_token_is_one_of(keyword, "switch for") || keyword->in_directive || keyword->call)
    return NULL;
  const FoToken *end = NULL;
  int depth = 0;
  for (const FoToken *token = keyword + 1; token < source->tokens + source->token_count; token++) {
    depth += fo_token_is_one_of(token, "( {") - fo_token_is_one_of(token, ") }");
    bool ends = depth == 1 && fo_token_is(token, ";");
    if (depth == 0)
      return end;
    if (token->in_directive || (ends && end))
      break;
    end = ends ? token : end;
  }
  return NULL;
}

static bool is_under_pragma(const FoFacts *facts, const FoItem *item) {
  if (fo_pragmas_concern(facts->pragmas, item) ||
      fo_pragmas_file_state(facts->pragmas, item->source, item->span.begin).round)
    return true;
  FO_FOR_DIRECTIVES (directive, item->source, item->span)
    if (fo_pragma_is_floating(directive))
      return true;
  return false;
}

/* Strict code may call the function, so elsewhere one moves if it may compute. */
static bool matters(const FoFacts *facts, const FoItem *item, const FoToken *keyword) {
  const FoToken *end = end_of_initializer(item->source, keyword);
  for (const FoToken *token = keyword + 2; end && token < end; token++)
    if (fo_token_is_one_of(token, "+ - * / += -= *= /= ( float"))
      return true;
  return end && is_under_pragma(facts, item);
}

static void move_out(FoEditor *editor, FoNode *statement) {
  const FoToken *keyword = &editor->source->tokens[fo_node_first_token(statement)];
  const FoToken *end = end_of_initializer(editor->source, keyword);
  fo_edit_span(editor, fo_statement_span(statement), FO_LAYER_JUMP, fo_text_wrap(editor, "", " }"));
  fo_edit_span(editor, (FoSpan){keyword->span.begin, keyword[1].span.end}, FO_LAYER_NAME,
               fo_text_of(editor, "{ "));
  fo_edit_span(editor, (FoSpan){end->span.end, end[1].span.begin}, FO_LAYER_NAME,
               fo_text_of(editor, " %.*s (", (int)keyword->length, keyword->text));
}

static bool move_all_out(const FoFacts *facts, FoEdits *edits, const FoItem *item) {
  const FoToken *tokens = item->source->tokens;
  bool has_one = false;
  FO_FOR_TOKENS (token, item->source, item->span)
    has_one |= matters(facts, item, token);
  if (!has_one || fo_headers_problem(item->source))
    return false;
  g_autoptr(FoTree) tree = fo_tree_new(item->decl, item->source);
  FoEditor editor = fo_editor_new(edits, item->source);
  FO_FOR_SUBTREE (node, tree->root)
    if ((node->kind == FO_SWITCH_STMT || node->kind == FO_RANGE_FOR_STMT) &&
        matters(facts, item, &tokens[fo_node_first_token(node)]))
      move_out(&editor, node);
  bool has_moved = editor.owners != 0;
  fo_editor_finish(&editor);
  return has_moved;
}

/* Most files need not be scanned. */
static bool may_have_one(const FoSource *source) {
  g_autoptr(GRegex) heading =
      g_regex_new("\\bswitch\\b|\\bfor\\s*\\([^;]*;[^;]*[^:]:[^:]", G_REGEX_RAW, 0, NULL);
  return g_regex_match_full(heading, source->text, source->size, 0, 0, NULL, NULL);
}

bool fo_emit_init_statements(const FoFacts *facts) {
  FoUnit *unit = facts->unit;
  const FoConfig *config = facts->config;
  if (fo_unit_cxx_year(unit) < 2017 ||
      !(config->strict != FO_STRICT_PRAGMAS || fo_pragmas_may_exist(unit) ||
        (config->rounding_math && fo_exposure_is_possible(unit))))
    return false;
  FoEdits *edits = fo_edits_new(unit);
  bool has_moved = false;
  FO_FOR_EACH (FoSource, source, unit->sources) {
    if (source->is_system || source->items->len == 0 || !may_have_one(source))
      continue;
    fo_source_scan(source);
    FO_FOR_EACH (FoItem, item, source->items)
      has_moved |= move_all_out(facts, edits, item);
  }
  return has_moved && fo_edits_commit(edits);
}
