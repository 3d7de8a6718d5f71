/* Puts a strict block around some statements of another, where that changes no name's meaning. */
#include "facts/variables.h"
#include "strict/strict.h"
#include "syntax/macro.h"

/* Whether the end of the declaration's scope matters, even where no code names it. */
static bool must_live_on(const FoFacts *facts, const FoNode *declaration) {
  const FoType *type = declaration->type;
  return declaration->kind != FO_VAR_DECL || fo_type_is_reference(type) ||
         !fo_type_is_trivial(type) ||
         fo_summaries_of_cleanup(facts->summaries, declaration->decl) ||
         (fo_variable_uses(declaration) & (FO_ESCAPES | FO_IS_CAPTURED));
}

static bool is_label(const FoNode *node) {
  return node->kind == FO_LABEL_STMT || node->kind == FO_CASE_STMT || node->kind == FO_DEFAULT_STMT;
}

static bool holds_literal(FoNode *statement) {
  FO_FOR_SUBTREE (node, statement)
    if (node->kind == FO_COMPOUND_LITERAL && !node->tree->unit->is_cxx)
      return true;
  return false;
}

/* Another definition of a macro may use names that this one does not. */
static void note_word(GHashTable *uses, FoSource *source, const FoToken *token) {
  void *offset = GUINT_TO_POINTER(token->span.begin);
  g_hash_table_insert(uses, fo_arena_copy(source->unit->arena, token->text, token->length), offset);
  if (!fo_macro_varies(source, token, NULL))
    return;
  GHashTableIter words;
  g_hash_table_iter_init(&words, fo_macro_expansions(source->unit, token)->words);
  for (void *word; g_hash_table_iter_next(&words, &word, NULL);)
    g_hash_table_insert(uses, word, offset);
}

GHashTable *fo_stretch_last_uses(FoNode *block) {
  FoSource *source = block->tree->source;
  GHashTable *uses = fo_arena_table(block->tree->arena, g_str_hash, g_str_equal);
  FO_FOR_TOKENS (token, source, fo_node_span(block))
    if (token->is_word)
      note_word(uses, source, token);
  FO_FOR_SUBTREE (node, block) {
    unsigned offset = node->target ? source->tokens[fo_node_name_token(node)].span.begin : 0;
    if (offset && offset > GPOINTER_TO_UINT(g_hash_table_lookup(uses, fo_node_name(node->target))))
      g_hash_table_insert(uses, (char *)fo_node_name(node->target), GUINT_TO_POINTER(offset));
  }
  return uses;
}

unsigned fo_stretch_needs(const FoFacts *facts, FoNode *statement, GHashTable *last_uses) {
  unsigned needed = holds_literal(statement) ? G_MAXUINT : 0;
  while (is_label(statement))
    statement = fo_node_last_child(statement);
  if (statement->kind == FO_DECL_STMT)
    FO_FOR_CHILDREN (declaration, statement) {
      unsigned last = GPOINTER_TO_UINT(g_hash_table_lookup(last_uses, fo_node_name(declaration)));
      needed = must_live_on(facts, declaration) ? G_MAXUINT : MAX(needed, last);
    }
  return needed;
}

void fo_stretch_close(const FoFacts *facts, FoStretch *stretch, GHashTable *last_uses,
                      bool (*is_moved_out)(FoNode *)) {
  unsigned needed = 0;
  for (FoNode *statement = stretch->first; statement; statement = fo_node_next(statement)) {
    bool declares = statement->kind == FO_DECL_STMT;
    if (statement > stretch->last && fo_node_span(statement).begin > needed &&
        !(declares && stretch->last->kind == FO_DECL_STMT))
      return;
    stretch->last = MAX(stretch->last, statement);
    unsigned own = fo_stretch_needs(facts, statement, last_uses);
    if (own > needed && !(declares && is_moved_out && is_moved_out(statement)))
      needed = own;
  }
}

/* Whether a jump from outside the stretch may lead to the label. */
static bool is_way_in(FoStretch stretch, const FoNode *label) {
  if (label->kind != FO_LABEL_STMT || label->tree->has_asm_goto)
    return true;
  FO_FOR_SUBTREE (jump, fo_node_function(label))
    if (jump->kind == FO_LABEL_ADDRESS_EXPR ||
        (jump->kind == FO_GOTO_STMT && fo_cfg_jump_target(jump) == label &&
         (jump < stretch.first || jump >= fo_node_end(stretch.last))))
      return true;
  return false;
}

FoSpan fo_stretch_span(FoStretch stretch) {
  FoSource *source = stretch.first->tree->source;
  FoNode *block = stretch.first->parent;
  FoNode *opening = stretch.first; /* Its labels stay outside. */
  while (is_label(opening))
    opening = fo_node_last_child(opening);
  for (FoNode *next = fo_node_end(stretch.first); next <= stretch.last; next = fo_node_end(next))
    for (const FoNode *label = next; is_label(label); label = fo_node_last_child(label))
      if (is_way_in(stretch, label))
        return (FoSpan){0, 0};
  unsigned first = fo_node_first_token(opening);
  if (source->tokens[first].call)
    first = fo_macro_call_outermost(source->tokens[first].call)->first;
  unsigned last = fo_statement_last_token(stretch.last);
  FoSpan span = fo_source_span(source, first, last);
  const FoToken *before = &source->tokens[first - 1];
  const FoDirective *arm = fo_source_arm_at(source, fo_node_span(block).begin);
  bool fits = block->parent->kind != FO_STATEMENT_EXPR && !before->call && !before->in_directive &&
              fo_token_is_one_of(before, opening == stretch.first ? "; { }" : ":") &&
              !source->tokens[last].call && fo_token_is_one_of(&source->tokens[last], "; }") &&
              fo_source_arm_at(source, span.begin) == arm &&
              fo_source_arm_at(source, span.end - 1) == arm;
  /* Code that is off may use what the statements declare, or the environment. */
  if (source->config->in_place)
    FO_FOR_DIRECTIVES (directive, source, fo_node_span(block))
      fits &= !directive->dead;
  return fits ? span : (FoSpan){0, 0};
}

unsigned fo_stretch_enclose(FoEditor *editor, FoStretch stretch, FoSpan span, const char *before) {
  FoSource *source = editor->source;
  FoNode *block = stretch.first->parent;
  FoSpan blank = fo_source_indent(source, span.begin);
  const char *pragma = fo_strict_pragma(source, false);
  for (FoNode *statement = stretch.first; statement <= stretch.last; statement += statement->size)
    fo_strict_keep_narrowing(editor, statement);
  if (*before && is_label(stretch.first)) /* Only C23 has labels before declarations. */
    before = fo_arena_printf(editor->arena, "; %s", before);
  if (stretch.first == block + 1 && !fo_node_next(stretch.last) && blank.end == span.begin &&
      !is_label(stretch.first) && block->parent->kind != FO_SWITCH_STMT && !*before) {
    span.end = span.begin = blank.begin; /* The block has its braces already. */
    fo_edit_span(editor, span, FO_LAYER_MOVE, fo_text_of(editor, "%s", pragma));
    return span.begin;
  }
  g_autofree char *step =
      source->config->in_place ? fo_layout_step_of(source->text, source->size) : g_strdup("");
  const char *indent =
      fo_arena_copy(editor->arena, source->text + blank.begin, blank.end - blank.begin);
  fo_edit_span(
      editor, span, FO_LAYER_MOVE,
      fo_text_wrap(editor,
                   fo_arena_printf(editor->arena, "%s{\n%s%s%s", before, pragma, indent, step),
                   fo_arena_printf(editor->arena, "\n%s}", indent)));
  if (source->config->in_place)
    fo_layout_deepen(editor, span, step);
  return span.begin;
}
