/* Turns a scope into a region: its pragmas, its variables, and what its file must include. */
#include "rounding/write.h"

const char *fo_round_direction(const FoDirective *directive) {
  static const char PREFIX[] = "STDC FENV_ROUND";
  if (directive->kind != FO_PRAGMA || directive->dead ||
      !g_str_has_prefix(directive->words, PREFIX))
    return NULL;
  const char *rest = directive->words + strlen(PREFIX);
  return fo_is_word_byte(*rest) ? NULL : rest + (*rest == ' ');
}

static FoSpan words_span(const FoSource *source, const FoDirective *pragma) {
  return fo_source_span(source, pragma->first, pragma->last);
}

void fo_emit_round_comment(FoEditor *editor, const FoDirective *pragma, bool is_indented) {
  FoSource *source = editor->source;
  FoSpan span = words_span(source, pragma);
  const char *indent = "";
  if (is_indented && fo_round_opens_line(editor, span.begin)) {
    span.begin = fo_source_indent(source, span.begin).begin;
    indent = fo_round_indent(
        editor, source->tokens[fo_source_live_token(source, pragma->last, 1)].span.begin);
  }
  fo_edit_span(
      editor, span, FO_LAYER_JUMP,
      fo_text_of(editor, "%s/* Was FENV_ROUND %s. */", indent, fo_round_direction(pragma)));
}

/* Clang refuses FENV_ACCESS in code that is not precise. */
static const char *access_pragmas(const FoRoundWriter *writer) {
  return writer->source->config->fast_math
             ? "#pragma float_control(precise, on)\n#pragma STDC FENV_ACCESS ON"
             : "#pragma STDC FENV_ACCESS ON";
}

/* Opens the block with FENV_ACCESS, in place of its FENV_ROUND if that is its last pragma. */
static void turn_access_on(FoRoundWriter *writer, FoNode *block, GHashTable *replaced) {
  FoSource *source = writer->source;
  GPtrArray *own = fo_arena_list(writer->arena);
  fo_pragmas_block_state(source, fo_node_first_token(block), (FoState){0}, own);
  FoDirective *last = own->len > 0 ? own->pdata[own->len - 1] : NULL;
  if (last && fo_round_direction(last) && !last->is_operator && !source->config->fast_math) {
    fo_edit_span(writer->editor, words_span(source, last), FO_LAYER_JUMP,
                 fo_text_of(writer->editor, "%s /* Was FENV_ROUND %s. */", access_pragmas(writer),
                            fo_round_direction(last)));
    g_hash_table_add(replaced, last);
  } else if (block->size > 1 &&
             fo_round_reach_token(writer->editor, fo_node_first_token(block), false) &&
             fo_round_reach(writer->editor, block + 1)) {
    unsigned offset = fo_round_before(writer->editor, block + 1);
    if (fo_round_opens_line(writer->editor, offset))
      fo_round_insert(writer->editor, fo_source_line_start(source, offset),
                      fo_arena_printf(writer->arena, "%s\n", access_pragmas(writer)));
    else
      fo_round_insert(writer->editor, offset,
                      fo_arena_printf(writer->arena, "\n%s\n%s", access_pragmas(writer),
                                      fo_round_indent(writer->editor, offset)));
  }
}

/* What a scope opens with. */
static const char *declarations(FoRoundWriter *writer, const FoRoundScope *scope, const char *gap) {
  GString *text = fo_arena_string(writer->arena);
  GHashTable *asserted = fo_arena_table(writer->arena, g_str_hash, g_str_equal);
  FO_FOR_EACH (FoNode, number, scope->numbers) {
    const char *assertion = fo_round_assert_number(writer->editor, scope->node, number, asserted);
    if (assertion)
      g_string_append_printf(text, "%s%s", assertion, gap);
  }
  const char *start = scope->is_constexpr ? " = 0" : "";
  for (unsigned i = 0; i < scope->switches->len; i++) {
    const FoSwitch *change = &g_array_index(scope->switches, FoSwitch, i);
    if (change->kind == FO_SWITCH_KEPT)
      g_string_append_printf(text, "%s %s%s;%s", fo_round_type_name(change->node->type),
                             fo_round_kept_name(writer, change), start, gap);
  }
  g_string_append_printf(text, "int %s%s;%s", writer->saved,
                         fo_round_saves_at_once(writer) ? " = fegetround()" : start, gap);
  return text->str;
}

static void open_block(FoRoundWriter *writer, const FoCode *code, const FoRoundScope *scope,
                       GHashTable *replaced) {
  FoNode *block = scope->node;
  /* A lambda has the pragma of the scope around it, and can then stand in a macro's argument. */
  bool inherits = scope->depth > 0 && block->parent->kind == FO_LAMBDA_EXPR &&
                  fo_pragmas_block_state(writer->source, fo_node_name_token(block),
                                         (FoState){.access = true}, NULL)
                      .access;
  if (!inherits && !fo_regions_state(code, block).access)
    turn_access_on(writer, block, replaced);
  if (!fo_round_reach(writer->editor, block + 1))
    return;
  unsigned offset = fo_round_before(writer->editor, block + 1);
  fo_round_insert(writer->editor, offset,
                  declarations(writer, scope, fo_round_gap(writer->editor, offset)));
}

/* Puts a block around the statement. Returns how many of the scope's switches that block makes. */
static unsigned add_block(FoRoundWriter *writer, const FoRoundScope *scope) {
  if (!fo_round_reach(writer->editor, scope->node))
    return 0;
  FoArena *arena = writer->arena;
  FoSpan span = fo_round_span(writer->editor, scope->node, !scope->forks);
  const char *gap = fo_arena_printf(arena, "\n%s", fo_round_indent(writer->editor, span.begin));
  const char *end = fo_arena_printf(arena, ";%s", gap);
  const FoSwitch *first = &g_array_index(scope->switches, FoSwitch, 0);
  bool switches = first->node == scope->node && first->kind == FO_SWITCH_AROUND;
  FoRounding from = fo_round_saves_at_once(writer) ? FO_ANY_MODE : first->from;
  fo_edit_span(
      writer->editor, span, FO_LAYER_JUMP,
      fo_text_wrap(
          writer->editor,
          fo_arena_printf(arena, "{\n%s%s%s%s%s", access_pragmas(writer), gap,
                          declarations(writer, scope, gap),
                          switches ? fo_round_switch_text(writer, from, first->to, end) : "",
                          switches ? end : ""),
          fo_arena_printf(arena, "%s%s%s}", gap,
                          switches ? fo_round_switch_text(writer, first->to, first->from, end) : "",
                          switches ? end : "")));
  return switches;
}

void fo_emit_round_scope(FoEditor *editor, const FoCode *code, const FoRoundScope *scope,
                         GHashTable *replaced) {
  FoRoundWriter writer = {editor, editor->source, scope->node->tree->arena, .scope = scope};
  writer.saved = fo_round_variable(&writer, "fenv_mode", 0);
  unsigned written = 0;
  if (scope->node->kind == FO_COMPOUND_STMT)
    open_block(&writer, code, scope, replaced);
  else
    written = add_block(&writer, scope);
  FO_FOR_SUBTREE (block, scope->node)
    if (block->kind == FO_COMPOUND_STMT && block != scope->node &&
        !fo_kind_is_function(block->parent->kind) &&
        !fo_pragmas_block_state(writer.source, fo_node_name_token(block), (FoState){.access = true},
                                NULL)
             .access)
      turn_access_on(&writer, block, replaced);
  fo_round_write_switches(&writer, scope, written);
}

static bool includes(const FoSource *source, const char *ending, unsigned before,
                     GHashTable *seen) {
  FO_FOR_EACH (FoInclude, include, source->includes)
    if (include->offset < before && g_hash_table_add(seen, include->to) &&
        ((include->to->is_system && g_str_has_suffix(include->to->path, ending)) ||
         includes(include->to, ending, G_MAXUINT, seen)))
      return true;
  return false;
}

/* Before the item, and outside any namespace or class. */
static void insert_at_file_scope(FoEditor *editor, const FoItem *item, const char *lines) {
  const FoItem *outer = fo_item_at_file_scope(item);
  fo_source_scan(outer->source);
  unsigned offset = fo_layout_before(outer, true);
  if (outer == item) {
    fo_round_insert_lines(editor, offset, lines);
  } else if (!fo_edits_insert(editor->edits, outer->source, offset, lines)) {
    FoEditor other = fo_editor_new(editor->edits, outer->source);
    fo_round_insert_lines(&other, offset, lines);
    fo_editor_finish(&other);
  }
}

void fo_emit_round_include(FoEditor *editor, const FoItem *item, const char *header,
                           GHashTable *given) {
  g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
  const FoItem *outer = fo_item_at_file_scope(item);
  if (g_hash_table_add(given, (char *)header) &&
      !includes(outer->source, fo_arena_printf(editor->arena, "/%s", header), outer->outer_begin,
                seen) &&
      !fo_module_include(editor, header))
    insert_at_file_scope(editor, item, fo_arena_printf(editor->arena, "#include <%s>\n\n", header));
}

void fo_emit_round_support(FoEditor *editor, const FoItem *item, const FoRoundScope *scope,
                           GHashTable *given) {
  FoSource *source = item->source;
  GString *text = fo_arena_string(editor->arena);
  fo_emit_round_include(editor, item, "fenv.h", given);
  const char *parts[] = {scope->is_constexpr ? "FENV_CONSTEXPR_ROUND" : NULL,
                         scope->numbers->len > 0 ? "FENV_ASSERT_BUILT_IN" : NULL};
  for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
    if (parts[i] && !fo_runtime_may_include(source) && g_hash_table_add(given, (char *)parts[i]))
      g_string_append_printf(text, "%s\n\n", fo_runtime_part(source, parts[i]));
  insert_at_file_scope(editor, item, text->str);
}
