/* Makes new code look like the file around it. */
#include "edit/output.h"
#include "syntax/macro.h"

const char *fo_layout_text(const FoOutput *output, FoSpan span) {
  return fo_arena_copy(output->arena, output->source->text + span.begin, span.end - span.begin);
}

const char *fo_layout_indent(const FoOutput *output, unsigned offset) {
  return fo_layout_text(output, fo_source_indent(output->source, offset));
}

const char *fo_layout_gap(const FoOutput *output, unsigned offset) {
  return output->config->in_place && fo_source_indent(output->source, offset).end == offset
             ? fo_arena_printf(output->arena, "\n%s", fo_layout_indent(output, offset))
             : " ";
}

char *fo_layout_step_of(const char *text, size_t size) {
  enum { SAMPLE = 16384 };
  g_autoptr(GRegex) block = g_regex_new("^([ \t]*+)[^\n]*\\{\r?\n(?:#.*\n)*\\1([ \t]+)\\w(?!\\w*:)",
                                        G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
  g_autoptr(GMatchInfo) match = NULL;
  return g_regex_match_full(block, text, (gssize)MIN(size, SAMPLE), 0, 0, &match, NULL)
             ? g_match_info_fetch(match, 2)
             : g_strdup("  ");
}

void fo_layout_spread(FoEditor *editor, FoNode *block, bool has_directive) {
  FoSource *source = editor->source;
  g_autofree char *step = fo_layout_step_of(source->text, source->size);
  FoSpan indent = fo_source_indent(source, fo_node_span(block).begin);
  for (FoNode *statement = block + 1;; statement = fo_node_end(statement)) {
    bool is_brace = statement == fo_node_end(block);
    const FoToken *first =
        &source->tokens[is_brace ? fo_node_last_token(block) : fo_node_first_token(statement)];
    FoSpan gap = {first[-1].span.end, first->span.begin};
    bool ends_line = statement > block + 1 || !has_directive;
    if (fo_token_is_one_of(first - 1, "{ ; }") && !first[-1].call && !first[-1].in_directive &&
        gap.begin + strspn(source->text + gap.begin, " \t") == gap.end &&
        (ends_line || gap.begin < gap.end))
      fo_edit_span(editor, gap, FO_LAYER_GUARD,
                   fo_text_of(editor, "%s%.*s%s", ends_line ? "\n" : "",
                              (int)(indent.end - indent.begin), source->text + indent.begin,
                              is_brace ? "" : step));
    if (is_brace)
      return;
  }
}

/* One that follows code on its line stays as it is. */
static void deepen_comment(FoEditor *editor, FoSpan comment, const char *step) {
  FoSource *source = editor->source;
  FoSpan indent = fo_source_indent(source, comment.begin);
  const FoToken *next = &source->tokens[fo_source_token_at(source, comment.end)];
  if (indent.end != comment.begin || indent.begin == indent.end || next->call ||
      fo_source_line_start(source, next->span.begin) < comment.end)
    return;
  for (unsigned at = indent.begin; at < comment.end; at += strcspn(source->text + at, "\n") + 1)
    if (source->text[at] == ' ' || source->text[at] == '\t')
      fo_edit_span(editor, (FoSpan){at, at}, FO_LAYER_GUARD, fo_text_of(editor, "%s", step));
}

void fo_layout_deepen(FoEditor *editor, FoSpan span, const char *step) {
  FoSource *source = editor->source;
  FO_FOR_TOKENS (token, source, span) {
    bool continues_call =
        token->call && token != &source->tokens[fo_macro_call_outermost(token->call)->first];
    FoSpan indent = fo_source_indent(source, token->span.begin);
    if (token->span.begin > span.begin && indent.end == token->span.begin &&
        indent.begin < indent.end && !token->in_directive && !continues_call)
      fo_edit_span(editor, (FoSpan){indent.begin, indent.begin}, FO_LAYER_GUARD,
                   fo_text_of(editor, "%s", step));
  }
  const GArray *comments = source->comments;
  for (unsigned i = fo_lower_bound(comments->data, sizeof(FoSpan), comments->len, span.begin);
       i < comments->len && g_array_index(comments, FoSpan, i).end <= span.end; i++)
    deepen_comment(editor, g_array_index(comments, FoSpan, i), step);
}

static const char *find_step(const FoOutput *output) {
  FoNode *body = output->function->body;
  const char *outer = fo_layout_indent(output, fo_node_span(body).end - 1);
  FO_FOR_CHILDREN (statement, body) {
    const char *inner = fo_layout_indent(output, fo_node_span(statement).begin);
    if (strlen(inner) > strlen(outer))
      return inner + strlen(outer);
  }
  return "  ";
}

const char *fo_layout_step(const FoOutput *output) {
  if (!output->step)
    ((FoOutput *)output)->step = find_step(output);
  return output->step;
}

void fo_layout_end_block(FoOutput *output, FoNode *block, const char *statement) {
  FoSpan brace = output->source->tokens[fo_node_last_token(block)].span;
  bool starts_line = fo_source_indent(output->source, brace.begin).end == brace.begin;
  const char *indent = fo_layout_indent(output, brace.begin);
  /* GCC finds `if (a) b; c;` misleading. */
  FoNode *last = fo_node_last_child(block);
  const char *before = starts_line ? fo_layout_step(output) : "";
  if (!starts_line && last && (last->kind == FO_IF_STMT || fo_node_is_loop(last)))
    before =
        fo_arena_printf(output->arena, "\n%s", fo_layout_indent(output, fo_node_span(last).begin));
  FoText *end = fo_text_of(output->editor, "%s%s%s%s", before, statement, starts_line ? "\n" : " ",
                           starts_line ? indent : "");
  fo_text_inner(end);
  fo_edit_span(output->editor, brace, FO_LAYER_JUMP, end);
}

const char *fo_layout_list(const FoOutput *output, const char *indent, const char *head,
                           const GPtrArray *items, const char *tail) {
  GString *text = g_string_append(fo_arena_string(output->arena), head);
  size_t column = fo_width_of(indent, (FoSpan){0, strlen(indent)}) + strlen(head);
  for (unsigned i = 0; i < items->len; i++) {
    const char *item = items->pdata[i];
    size_t width = strlen(item) + (i + 1 < items->len ? 1 : strlen(tail));
    if (column + 1 + width > FO_LINE_WIDTH) {
      const char *step = fo_layout_step(output);
      unsigned start = text->len + 1;
      g_string_append_printf(text, "\n%s%s%s", indent, step, step);
      column = fo_width_of(text->str, (FoSpan){start, text->len});
    } else if (i > 0) {
      g_string_append_c(text, ' ');
      column++;
    }
    g_string_append(g_string_append(text, item), i + 1 < items->len ? "," : "");
    column += width;
  }
  return g_string_append(text, tail)->str;
}

/* Attributes and empty macros before a declaration are not in its extent. */
static unsigned first_token(const FoSource *source, unsigned offset) {
  unsigned first = fo_source_token_at(source, offset);
  while (first > 0) {
    const FoToken *before = &source->tokens[first - 1];
    if (before->in_directive) {
      const FoDirective *directive = fo_source_directive_at(source, before->span.end) - 1;
      if (!directive->words || !g_str_has_prefix(directive->words, "omp declare simd"))
        break;
      first = directive->first;
    } else if (fo_token_is_one_of(before, "; { } %> <% :") ||
               fo_source_item_at(source, before->span.begin) ||
               (before->call &&
                fo_source_item_at(
                    source,
                    source->tokens[fo_macro_call_outermost(before->call)->first].span.begin))) {
      break;
    } else if (before->call) {
      /* A macro on a line of its own stands for something else. */
      unsigned start = fo_macro_call_outermost(before->call)->first;
      bool is_alone = fo_source_line_start((FoSource *)source, before->span.begin) !=
                      fo_source_line_start((FoSource *)source, source->tokens[first].span.begin);
      if ((is_alone && fo_token_is(before, ")")) ||
          fo_macro_sets_options(source->unit, &source->tokens[start]))
        break;
      first = start;
    } else {
      first--;
    }
  }
  return first;
}

static unsigned count_line_ends(const FoSource *source, FoSpan span) {
  unsigned count = 0;
  for (unsigned i = span.begin; i < span.end; i++)
    count += source->text[i] == '\n';
  return count;
}

unsigned fo_layout_before(const FoItem *item, bool outermost) {
  FoSource *source = item->source;
  unsigned first = first_token(source, outermost ? item->outer_begin : item->span.begin);
  unsigned offset = source->tokens[first].span.begin;
  unsigned limit = first > 0 ? source->tokens[first - 1].span.end : 0;
  const GArray *comments = source->comments;
  for (unsigned i = fo_lower_bound(comments->data, sizeof(FoSpan), comments->len, offset);
       i-- > 0;) {
    FoSpan comment = g_array_index(comments, FoSpan, i);
    if (comment.begin < limit || count_line_ends(source, (FoSpan){comment.end, offset}) > 1 ||
        fo_source_indent(source, comment.begin).end != comment.begin)
      break;
    offset = comment.begin;
  }
  FoSpan indent = fo_source_indent(source, offset);
  return indent.end == offset ? indent.begin : offset;
}

FoSpan fo_layout_item(const FoItem *item) {
  const FoToken *tokens = item->source->tokens;
  unsigned last = fo_source_token_at(item->source, item->span.end) - 1;
  if (tokens[last].call)
    last = fo_macro_call_outermost(tokens[last].call)->last;
  last += fo_token_is(&tokens[last + 1], ";");
  return (FoSpan){fo_layout_before(item, false), tokens[last].span.end};
}
