/* Puts the statements of a vector loop together from patterns and the user's text, and breaks them
 * into lines. A statement breaks at its outermost places first. */
#include "vector/write.h"

enum { CONTINUATION = 4 };

static void add_piece(FoLoopWriter *writer, FoLinePiece piece) {
  g_array_append_val(writer->pieces, piece);
}

/* A comma between template arguments would end the argument of a macro. */
static bool may_hold_comma(FoNode *node) {
  FO_FOR_TOKENS (token, node->tree->source, fo_node_span(node))
    if (fo_token_is(token, ",") ||
        (node->tree->unit->is_cxx && node->size > 1 && token->call && token->argument < 0))
      return true;
  return false;
}

static void add_node(FoLoopWriter *writer, FoNode *node, bool is_operand) {
  while (fo_node_is_implicit(node))
    node++;
  bool is_loose = node->kind == FO_BINARY_OPERATOR || node->kind == FO_CONDITIONAL_OPERATOR ||
                  node->kind == FO_UNARY_OPERATOR || node->kind == FO_C_CAST_EXPR ||
                  (fo_loop_operands(node).op && node->kind == FO_CALL_EXPR);
  if (!fo_editor_reach(writer->output->editor, node))
    return;
  bool needs_parentheses =
      node->kind != FO_PAREN_EXPR && ((is_operand && is_loose) || may_hold_comma(node));
  fo_line_add(writer, needs_parentheses ? "(%p)" : "%p", fo_loop_span(node));
}

static void add_literal(FoLoopWriter *writer, const char *text, size_t length) {
  FoArena *arena = writer->output->arena;
  const char *literal = fo_arena_copy(arena, text, length);
  for (const char *at = literal; (at = strstr(at, "FENV_")); at += length) {
    for (length = 0; fo_is_word_byte(at[length]);)
      length++;
    fo_runtime_use(writer->output, fo_arena_copy(arena, at, length));
  }
  add_piece(writer, (FoLinePiece){.literal = literal});
}

void fo_line_add(FoLoopWriter *writer, const char *pattern, ...) {
  va_list arguments;
  va_start(arguments, pattern);
  for (const char *at = pattern; *at; at++) {
    size_t length = strcspn(at, "%~$");
    if (length > 0) {
      add_literal(writer, at, length);
      at += length - 1;
    } else if (*at == '~') {
      add_piece(writer, (FoLinePiece){0});
    } else if (*at == '$') {
      length = strspn(at + 1, "abcdefghijklmnopqrstuvwxyz_");
      fo_line_add(
          writer, "%s",
          fo_value_name(writer->output, fo_arena_copy(writer->output->arena, at + 1, length)));
      at += length;
    } else if (*++at == 's') {
      add_piece(writer, (FoLinePiece){.literal = va_arg(arguments, const char *)});
    } else if (*at == 'd') {
      fo_line_add(writer, "%s",
                  fo_arena_printf(writer->output->arena, "%d", va_arg(arguments, int)));
    } else if (*at == 'p') {
      add_piece(writer, (FoLinePiece){.span = va_arg(arguments, FoSpan)});
    } else if (*at == 't') {
      fo_line_add(
          writer, "%s",
          fo_value_name(writer->output, fo_number_type(va_arg(arguments, FoTypeKind)).vector));
    } else if (*at == 'a') {
      fo_access_write(writer, va_arg(arguments, const FoAccess *), NULL);
    } else if (*at == 'v') {
      fo_value_write(writer, va_arg(arguments, const FoValue *));
    } else {
      add_node(writer, va_arg(arguments, FoNode *), *at == 'o');
    }
  }
  va_end(arguments);
}

static size_t width_of(const FoLinePiece *piece) {
  return piece->literal ? strlen(piece->literal) : MAX(piece->span.end - piece->span.begin, 1U);
}

static bool is_break(const FoLinePiece *piece) {
  return !piece->literal && piece->span.end == 0;
}

static int count_openings(const FoLinePiece *piece) {
  int count = 0;
  for (const char *c = piece->literal; c && *c; c++)
    count += (*c == '(') - (*c == ')');
  return count;
}

/* From a place to break up to the next that is in no more parentheses. */
static size_t width_of_run(const FoLinePiece *start, const FoLinePiece *end) {
  size_t width = 1;
  int depth = 0;
  for (const FoLinePiece *piece = start + 1; piece < end && (depth > 0 || !is_break(piece));
       piece++) {
    width += width_of(piece);
    depth += count_openings(piece);
  }
  return width;
}

/* Returns the column. */
static size_t start_line(FoLoopWriter *writer, int depth, int extra) {
  const char *step = fo_layout_step(writer->output);
  size_t column = fo_width_of(writer->output->source->text, writer->indent) + (size_t)extra;
  fo_text_add(writer->text, "\n");
  fo_text_quote(writer->text, writer->indent, 0);
  depth += writer->depth;
  column += (size_t)MAX(depth + writer->margin, 0) * fo_width_of(step, (FoSpan){0, strlen(step)});
  for (; depth > 0; depth--)
    fo_text_add(writer->text, "%s", step);
  fo_text_add(writer->text, "%*s", extra, "");
  return column;
}

void fo_line_end(FoLoopWriter *writer, int depth, FoNode *origin) {
  size_t column = start_line(writer, depth, 0);
  if (origin)
    fo_text_locate(writer->text, fo_node_span(origin).begin);
  int nesting = 0;
  for (unsigned i = 0; i < writer->pieces->len; i++) {
    const FoLinePiece *first = &g_array_index(writer->pieces, FoLinePiece, 0);
    const FoLinePiece *piece = first + i;
    column += width_of(piece);
    nesting += count_openings(piece);
    if (piece->literal)
      fo_text_add(writer->text, "%s", piece->literal);
    else if (!is_break(piece))
      fo_text_quote(writer->text, piece->span, FO_LAYER_NAME);
    else if (column - 1 + width_of_run(piece, first + writer->pieces->len) > FO_LINE_WIDTH)
      column = start_line(writer, depth, CONTINUATION + (2 * CLAMP(nesting - 1, 0, 12)));
    else
      fo_text_add(writer->text, " ");
  }
  g_array_set_size(writer->pieces, 0);
}

FoLoopWriter fo_line_writer(FoOutput *output, FoNode *statement, int depth) {
  return (FoLoopWriter){output, fo_text_new(output->editor),
                        fo_source_indent(output->source, fo_node_span(statement).begin), depth,
                        .pieces = fo_arena_array(output->arena, sizeof(FoLinePiece))};
}

bool fo_line_declares_first(const FoLoopWriter *writer) {
  return writer->output->config->declarations_first || fo_unit_is_c89(writer->output->source->unit);
}

bool fo_line_silence(FoLoopWriter *writer, bool is_instance, const char *more) {
  GString *lines = fo_arena_string(writer->output->arena);
  if (writer->output->config->warns_of_casts && writer->output->source->unit->is_cxx)
    g_string_append(lines, "\n#pragma GCC diagnostic ignored \"-Wold-style-cast\"");
  if (writer->output->config->warns_of_useless_casts)
    g_string_append(lines, "\n#ifndef __clang__\n#pragma GCC diagnostic ignored "
                           "\"-Wuseless-cast\"\n#endif");
  if (is_instance)
    g_string_append(lines, "\n#pragma GCC diagnostic ignored \"-Wc++17-extensions\"");
  if (lines->len > 0 || *more)
    fo_text_add(writer->text, "\n#pragma GCC diagnostic push%s%s", lines->str, more);
  return lines->len > 0 || *more;
}
