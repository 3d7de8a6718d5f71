/* The two halves of each way out of a region, in C and C++ alike: the new function or lambda
 * returns a code, and its caller takes the jump. */
#include "outline/write.h"

static const char *keyword_of(const FoExit *exit) {
  switch (exit->kind) {
  case FO_BREAK_STMT:
    return "break";
  case FO_CONTINUE_STMT:
    return "continue";
  case FO_GOTO_STMT:
    return "goto";
  default:
    return exit->kind == FO_RETURN_STMT ? "return" : "co_return";
  }
}

static void add_code(FoSite *site, const char *wish) {
  FoOutput *output = site->output;
  g_ptr_array_add(site->codes, (char *)(site->boundary->lambda ? fo_name_local(output, wish)
                                                               : fo_name_global(output, wish)));
}

const char *fo_exits_name(FoSite *site, const char *prefix, const char *indent) {
  FoArena *arena = site->output->arena;
  const FoBoundary *boundary = site->boundary;
  if (boundary->exits->len + boundary->falls_through < 2)
    return NULL;
  site->codes = fo_arena_list(arena);

  add_code(site, fo_arena_printf(arena, "%s_end", prefix));
  unsigned deferred = 0;
  FO_FOR_EACH (FoExit, exit, boundary->exits) {
    const char *wish = fo_arena_printf(arena, "%s_%s", prefix, keyword_of(exit));
    if (exit->kind == FO_GOTO_STMT)
      wish = fo_arena_printf(arena, "%s_%s", wish, fo_node_name(exit->target));
    else if (exit->is_deferred && boundary->exits->len > 1)
      wish = fo_arena_printf(arena, "%s_value_%u", wish, ++deferred);
    add_code(site, wish);
  }
  if (boundary->host->function->body->parent->kind != FO_WRAPPER_STMT)
    return fo_layout_list(site->output, indent, "enum { ", site->codes, " };");
  /* GCC 12 puts enumerators in a coroutine's frame, and warns of their type. */
  GPtrArray *constants = fo_arena_list(arena);
  for (unsigned i = !boundary->falls_through; i < site->codes->len; i++)
    g_ptr_array_add(constants, fo_arena_printf(arena, "%s = %u", (char *)site->codes->pdata[i], i));
  return fo_layout_list(site->output, indent, "const int ", constants, ";");
}

/* The text around the statements that stand for one. */
typedef struct {
  const char *before, *between, *after;
} Block;

static const char *indent_at(const FoSite *site, unsigned offset) {
  const char *indent = fo_layout_indent(site->output, offset);
  return fo_arena_own(site->output->arena, fo_indent_less(indent, strlen(indent), site->dedent),
                      g_free);
}

/* A jump on a line of its own becomes several lines, with braces where a person would put them. In
 * a macro's argument, or where a macro supplies the semicolon, `do { ... } while (0)` serves. */
static Block open_block(const FoSite *site, FoNode *jump) {
  FoOutput *output = site->output;
  FoSource *source = output->source;
  FoEditor *editor = output->editor;
  const FoToken *keyword = &source->tokens[fo_node_first_token(jump)];
  const FoToken *end =
      &source->tokens[fo_source_live_token(source, fo_node_last_token(jump) + 1, 1)];
  if (!fo_token_is(end, ";") || keyword->call || end->call)
    return (Block){"do { ", "; ", "; } while (0)"};
  bool has_braces = jump->parent->kind == FO_COMPOUND_STMT;
  FoSpan span = {keyword->span.begin, end->span.end};
  const FoToken *head = keyword - 1;
  if (fo_source_whole_lines(source, span).end == span.end ||
      (!has_braces && (head->call || head->in_directive || !fo_token_is_one_of(head, ") else")))) {
    if (!has_braces)
      fo_edit_span(editor, end->span, FO_LAYER_JUMP, fo_text_of(editor, "; }"));
    return (Block){has_braces ? "" : "{ ", "; ", ""};
  }
  if (!has_braces) {
    const char *outer = indent_at(site, fo_node_span(jump->parent).begin);
    fo_edit_span(editor, (FoSpan){head->span.end, head->span.end}, FO_LAYER_JUMP,
                 fo_text_of(editor, " {"));
    fo_edit_span(editor, end->span, FO_LAYER_JUMP, fo_text_of(editor, ";\n%s}", outer));
  }
  return (Block){"", fo_arena_printf(output->arena, ";\n%s", indent_at(site, span.begin)), ""};
}

/* `if (c) return x;` becomes `if (c) { value = x; return 1; }`. */
void fo_exits_replace(const FoSite *site, FoNode *jump, const char *open, const char *close,
                      const char *statements) {
  FoOutput *output = site->output;
  FoEditor *editor = output->editor;
  FoNode *value = jump->size > 1 && jump->kind != FO_GOTO_STMT ? jump + 1 : NULL;
  if (!fo_editor_reach(editor, jump) || (value && !fo_editor_reach(editor, value)))
    return;
  const FoToken *keyword = &output->source->tokens[fo_node_first_token(jump)];
  if (keyword->call && keyword->argument < 0) {
    fo_editor_expand(editor, keyword->call);
    return;
  }
  Block block = value || strchr(statements, ';') ? open_block(site, jump) : (Block){"", "", ""};
  GString *rest = g_string_append(fo_arena_string(output->arena), statements);
  g_string_replace(rest, "; ", block.between, 0);
  g_string_append(rest, block.after);
  if (!value) {
    fo_edit_node(editor, jump, FO_LAYER_JUMP, fo_text_of(editor, "%s%s", block.before, rest->str));
    return;
  }
  bool has_blank = output->source->text[keyword->span.end] == ' ';
  bool is_sequence = *open && fo_node_is_binary(fo_call_strip(value), FO_OP_COMMA);
  fo_edit_any_use(editor, (FoSpan){keyword->span.begin, keyword->span.end + has_blank},
                  FO_LAYER_NAME,
                  fo_text_of(editor, "%s%s%s", block.before, open, is_sequence ? "(" : ""));
  fo_edit_node(editor, jump, FO_LAYER_JUMP,
               fo_text_wrap(editor, "",
                            fo_arena_printf(output->arena, "%s%s%s%s", is_sequence ? ")" : "",
                                            close, block.between, rest->str)));
}

static void add_jump(const FoSite *site, const FoExit *exit, const char *indent) {
  const char *operand = exit->target ? NULL : site->value;
  if (exit->kind == FO_GOTO_STMT)
    operand = fo_node_name(exit->target);
  if (!exit->is_deferred) {
    fo_site_add(site, site->after, "%s%s%s%s;", indent, keyword_of(exit), operand ? " " : "",
                operand ? operand : "");
    return;
  }
  fo_site_add(site, site->after, "%s", indent);
  fo_text_copy(site->after, fo_node_span(exit->jumps->pdata[0]), 0, 0);
  fo_text_add(site->after, ";");
}

void fo_exits_take(const FoSite *site) {
  FoOutput *output = site->output;
  const FoBoundary *boundary = site->boundary;
  for (unsigned i = 0; i < boundary->exits->len; i++) {
    bool is_certain = !boundary->falls_through && i + 1 == boundary->exits->len;
    if (!is_certain)
      fo_site_add(site, site->after, "if (%s == %s)", site->code,
                  (char *)site->codes->pdata[i + 1]);
    add_jump(site, boundary->exits->pdata[i], is_certain ? "" : fo_layout_step(output));
  }
  if (boundary->exits->len == 0 && !boundary->falls_through)
    fo_site_add(site, site->after, "%s;",
                fo_runtime_spell(output, "FENV_UNREACHABLE", "__builtin_unreachable()"));
  if (boundary->fallthrough) {
    fo_edit_node(output->editor, boundary->fallthrough, FO_LAYER_JUMP,
                 fo_text_of(output->editor, "%s", ""));
    fo_site_add(site, site->after, "%s",
                fo_layout_text(output, fo_node_span(boundary->fallthrough)));
  }
}
