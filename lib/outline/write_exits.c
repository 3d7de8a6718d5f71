/* The two halves of each way out of a region: the new function ends with a code, and its caller
 * takes the jump. A goto keeps its text, and finds its label at the function's end. */
#include "outline/write_function.h"

static const char *jump_keyword(const FoExit *exit) {
  if (exit->kind == FO_RETURN_STMT)
    return "return";
  return exit->kind == FO_BREAK_STMT ? "break" : "continue";
}

static const char *label_of(const FoInterface *interface, const FoExit *exit) {
  FoOutput *output = interface->output;
  if (exit->kind == FO_GOTO_STMT)
    return fo_node_name(exit->target);
  return fo_name_local(output, fo_arena_printf(output->arena, "fenv_%s", jump_keyword(exit)));
}

/* A structure with a const member can be initialised but not assigned (C17 6.3.2.1). */
static void store_value(const FoInterface *interface, FoNode *value, const FoType *type,
                        const char *member) {
  FoOutput *output = interface->output;
  const char *place = fo_arena_printf(output->arena, "%s.%s", interface->result, member);
  bool is_sequence = fo_node_is_binary(fo_node_strip(value), FO_OP_COMMA);
  const char *open = is_sequence ? "(" : "";
  const char *close = is_sequence ? ")" : "";
  FoText *text;
  if (fo_type_is_assignable(type->bare))
    text =
        fo_text_wrap(output->editor, fo_arena_printf(output->arena, "%s = %s", place, open), close);
  else
    text = fo_text_wrap(
        output->editor,
        fo_arena_printf(output->arena, "{ %s = %s",
                        fo_type_declare(output, type, FO_AS_VALUE, member, NULL), open),
        fo_arena_printf(output->arena, "%s; __builtin_memcpy((void *)&%s, &%s, sizeof %s); }",
                        close, place, member, member));
  fo_edit_node(output->editor, value, FO_LAYER_JUMP, text);
}

/* `return x;` becomes `{ result.value = x; JUMP; }`. A macro may supply the semicolon. */
static void edit_return(const FoInterface *interface, FoNode *jump, const char *replacement) {
  FoOutput *output = interface->output;
  FoEditor *editor = output->editor;
  FoNode *value = jump + 1;
  if (!fo_editor_reach(editor, jump) || !fo_editor_reach(editor, value))
    return;
  const FoToken *tokens = output->source->tokens;
  const FoToken *keyword = &tokens[fo_node_first_token(jump)];
  const FoToken *end =
      &tokens[fo_source_live_token(output->source, fo_node_last_token(jump) + 1, 1)];
  if (keyword->call && keyword->argument < 0) {
    fo_editor_expand(editor, keyword->call);
    return;
  }
  bool owns_semicolon = fo_token_is(end, ";") && !keyword->call;
  bool has_blank = output->source->text[keyword->span.end] == ' ';
  fo_edit_any_use(editor, (FoSpan){keyword->span.begin, keyword->span.end + has_blank},
                  FO_LAYER_NAME, fo_text_of(editor, "%s{ ", owns_semicolon ? "" : "do "));
  if (interface->has_value)
    store_value(interface, value, fo_decl_result(output->function->node->decl), interface->value);
  if (owns_semicolon)
    fo_edit_span(editor, end->span, FO_LAYER_JUMP, fo_text_of(editor, "; %s; }", replacement));
  else
    fo_edit_node(
        editor, jump, FO_LAYER_JUMP,
        fo_text_wrap(editor, "", fo_arena_printf(output->arena, "; %s; } while (0)", replacement)));
}

/* The break that ends a case's block needs no jump. */
static bool is_last_statement(const FoInterface *interface, const FoExit *exit) {
  FoNode *jump = exit->jumps->pdata[0];
  const FoToken *token = &interface->output->source->tokens[fo_node_first_token(jump)];
  return !interface->has_code && exit->jumps->len == 1 && jump->size == 1 &&
         jump->parent == interface->outline->region->node && !fo_node_next(jump) && !token->call &&
         fo_token_is(token + 1, ";");
}

/* Returns whether the exit needs its label. */
static bool edit_jumps(const FoInterface *interface, const FoExit *exit, unsigned code) {
  FoOutput *output = interface->output;
  FoEditor *editor = output->editor;
  if (exit->kind == FO_GOTO_STMT)
    return true;
  if (is_last_statement(interface, exit)) {
    unsigned token = fo_node_first_token(exit->jumps->pdata[0]);
    fo_edit_span(
        editor,
        fo_source_whole_lines(output->source, fo_source_span(output->source, token, token + 1)),
        FO_LAYER_JUMP, fo_text_of(editor, "%s", ""));
    return false;
  }
  bool is_direct = !interface->structure && interface->returned->len == 0;
  const char *replacement = fo_arena_printf(output->arena, "goto %s", label_of(interface, exit));
  if (is_direct)
    replacement =
        interface->has_code ? fo_arena_printf(output->arena, "return %u", code) : "return";
  FO_FOR_EACH (FoNode, jump, exit->jumps)
    if (jump->size > 1)
      edit_return(interface, jump, replacement);
    else
      fo_edit_token(editor, output->tree, fo_node_name_token(jump), FO_LAYER_NAME,
                    fo_text_of(editor, "%s", replacement));
  return !is_direct;
}

static void edit_yield(const FoInterface *interface) {
  FoOutput *output = interface->output;
  FoNode *yield = interface->outline->yield;
  if (interface->structure)
    store_value(interface, yield, interface->outline->region->node->parent->type, interface->yield);
  else
    fo_edit_node(output->editor, yield, FO_LAYER_JUMP, fo_text_wrap(output->editor, "return ", ""));
}

static void add_returns(const FoInterface *interface, FoText *text) {
  const char *step = fo_layout_step(interface->output);
  FO_FOR_EACH (FoCapture, capture, interface->returned)
    if (interface->structure)
      fo_text_add(text, "%s%s.%s = %s;\n", step, interface->result, capture->variable->name,
                  capture->variable->name);
    else
      fo_text_add(text, "%sreturn %s;\n", step, capture->variable->name);
  if (interface->structure)
    fo_text_add(text, "%sreturn %s;\n", step, interface->result);
}

void fo_emit_function_end(const FoInterface *interface, FoText *text) {
  const FoOutline *outline = interface->outline;
  const char *step = fo_layout_step(interface->output);
  if (outline->only_returns)
    return;
  if (outline->yield)
    edit_yield(interface);
  const char *done = fo_name_local(interface->output, "fenv_done");
  bool is_code_only = interface->has_code && !interface->structure;
  bool is_reached = outline->falls_through;
  bool needs_done = false;
  if (is_reached && is_code_only)
    fo_text_add(text, "%sreturn 0;\n", step);
  for (unsigned i = 0; i < outline->exits->len; i++) {
    const FoExit *exit = outline->exits->pdata[i];
    if (!edit_jumps(interface, exit, i + 1))
      continue;
    if (is_reached && !is_code_only)
      fo_text_add(text, "%sgoto %s;\n", step, done);
    needs_done |= is_reached && !is_code_only;
    is_reached = true;
    fo_text_add(text, "%s:\n", label_of(interface, exit));
    if (is_code_only)
      fo_text_add(text, "%sreturn %u;\n", step, i + 1);
    else if (interface->has_code)
      fo_text_add(text, "%s%s.%s = %u;\n", step, interface->result, interface->code, i + 1);
    else if (interface->returned->len == 0)
      fo_text_add(text, "%sreturn;\n", step);
  }
  if (needs_done)
    fo_text_add(text, "%s:\n", done);
  add_returns(interface, text);
}

G_GNUC_PRINTF(3, 4)
static void add_statement(FoArena *arena, GPtrArray *statements, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_ptr_array_add(statements, fo_arena_vprintf(arena, format, arguments));
  va_end(arguments);
}

static const char *jump_statement(const FoInterface *interface, const FoExit *exit) {
  FoArena *arena = interface->output->arena;
  if (exit->kind == FO_GOTO_STMT)
    return fo_arena_printf(arena, "goto %s;", fo_node_name(exit->target));
  if (exit->kind == FO_RETURN_STMT && interface->has_value)
    return fo_arena_printf(arena, "return %s.%s;", interface->result, interface->value);
  return fo_arena_printf(arena, "%s;", jump_keyword(exit));
}

static void add_jumps(const FoInterface *interface, GPtrArray *statements) {
  FoArena *arena = interface->output->arena;
  const FoOutline *outline = interface->outline;
  const char *code = interface->structure
                         ? fo_arena_printf(arena, "%s.%s", interface->result, interface->code)
                         : interface->code;
  for (unsigned i = 0; i < outline->exits->len; i++) {
    bool is_certain = !outline->falls_through && i + 1 == outline->exits->len;
    if (!is_certain)
      add_statement(arena, statements, "if (%s == %u)", code, i + 1);
    add_statement(arena, statements, "%s%s", is_certain ? "" : fo_layout_step(interface->output),
                  jump_statement(interface, outline->exits->pdata[i]));
  }
  if (outline->exits->len == 0 && !outline->falls_through)
    add_statement(arena, statements, "__builtin_unreachable();");
}

/* The host may now do nothing with a name that it declares. */
static void add_mentions(const FoInterface *interface, GPtrArray *statements) {
  FoOutput *output = interface->output;
  FO_FOR_EACH (FoCapture, capture, interface->outline->captures)
    if (capture->is_idle && !g_hash_table_contains(output->hoisted, capture->variable->node))
      add_statement(output->arena, statements, "(void)%s%s;",
                    fo_type_is_volatile(capture->variable->type) ? "&" : "",
                    capture->variable->name);
  FO_FOR_EACH (FoNode, declaration, interface->outline->declarations)
    if (declaration->kind == FO_VAR_DECL)
      add_statement(output->arena, statements, "(void)&%s;", fo_node_name(declaration));
}

static const char *call_head(const FoInterface *interface) {
  FoOutput *output = interface->output;
  const FoOutline *outline = interface->outline;
  const FoType *type = fo_decl_result(output->function->node->decl);
  if (interface->structure || interface->has_code)
    return fo_arena_printf(
        output->arena, "%s = ",
        fo_interface_result(interface, interface->structure ? interface->result : interface->code));
  if (interface->returned->len > 0)
    return fo_arena_printf(output->arena,
                           "%s = ", ((FoCapture *)interface->returned->pdata[0])->variable->name);
  return outline->only_returns && type->kind != FO_TYPE_VOID ? "return " : "";
}

GPtrArray *fo_emit_call(const FoInterface *interface, const char *indent) {
  FoOutput *output = interface->output;
  const FoOutline *outline = interface->outline;
  FoArena *arena = output->arena;
  GPtrArray *statements = fo_arena_list(arena);
  const char *head = call_head(interface);
  bool is_last = g_str_equal(head, "return ") || (outline->yield && !interface->structure);
  if (is_last)
    add_mentions(interface, statements);
  add_statement(arena, statements, "%s",
                fo_layout_list(output, indent,
                               fo_arena_printf(arena, "%s%s(", head, interface->name),
                               interface->arguments, ");"));
  if (is_last)
    return statements;
  FO_FOR_EACH (FoCapture, capture, interface->returned)
    if (interface->structure)
      add_statement(arena, statements, "%s = %s.%s;", capture->variable->name, interface->result,
                    capture->variable->name);
  add_mentions(interface, statements);
  add_jumps(interface, statements);
  if (outline->yield)
    add_statement(arena, statements, "%s.%s;", interface->result, interface->yield);
  if (outline->fallthrough)
    add_statement(arena, statements, "%s",
                  fo_layout_text(output, fo_node_span(outline->fallthrough)));
  return statements;
}
