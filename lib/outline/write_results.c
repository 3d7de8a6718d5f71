/* What a new C function gives back: the exit that was taken, a value, and the variables that the
 * region changed. */
#include "facts/operations.h"
#include "outline/write.h"

/* Each way out repeats the list, so there must be few. */
enum { MAX_LISTS = 4 };

/* Whether the variables that come back have their own names at the jump. */
static bool sees_results(const FoInterface *interface, FoNode *jump) {
  const FoHost *host = interface->site.boundary->host;
  const FoToken *tokens = host->source->tokens;
  bool sees = !tokens[fo_node_first_token(jump)].call;
  if (!sees && jump->kind == FO_GOTO_STMT)
    return true; /* It finds its label at the function's end. */
  FO_FOR_EACH (FoCapture, capture, interface->returned) {
    const FoToken name = {.text = capture->variable->name,
                          .length = strlen(capture->variable->name)};
    sees &= fo_variables_look_up(host->variables, jump, &name) == capture->variable->node;
  }
  return sees;
}

/* Whether each way out can return on the spot. If not, they meet at the function's end. Another
 * build may show a declaration or a directive that hides a name. */
static bool can_return_at_once(const FoInterface *interface) {
  const FoBoundary *boundary = interface->site.boundary;
  unsigned lists = 0;
  FO_FOR_EACH (FoExit, exit, boundary->exits)
    FO_FOR_EACH (FoNode, jump, exit->jumps)
      if (interface->returned->len > 0 && (++lists > MAX_LISTS || !sees_results(interface, jump)))
        return false;
  FO_FOR_DIRECTIVES (directive, boundary->host->source, fo_node_span(boundary->first))
    if (lists > 0 && directive->kind != FO_PRAGMA)
      return false;
  return true;
}

/* Neither C89 nor C++, which may include a header, has compound literals. */
static bool can_list_results(const FoInterface *interface) {
  const FoOutput *output = interface->site.output;
  const FoBoundary *boundary = interface->site.boundary;
  bool can = interface->returns_at_once && !boundary->yield &&
             !fo_unit_is_c89(output->tree->unit) && !fo_source_is_shared(output->source) &&
             (!boundary->stores_value || fo_type_is_assignable(boundary->result->bare));
  FO_FOR_EACH (FoExit, exit, boundary->exits)
    FO_FOR_EACH (FoNode, jump, exit->jumps)
      can &= !output->source->tokens[fo_node_first_token(jump)].call;
  return can;
}

/* Whether a returned value can stand in the list. There it has no order with the others, and Clang
 * folds it in the default mode. */
static bool is_plain_value(FoNode *jump) {
  if (jump->size == 1 || jump[1].has_side_effects || !fo_type_is_scalar(jump[1].type) ||
      fo_node_is_binary(fo_node_strip(jump + 1), FO_OP_COMMA))
    return false;
  FO_FOR_SUBTREE (node, jump + 1)
    if (fo_operation_of(node) || node->kind == FO_CALL_EXPR)
      return false;
  return !jump->tree->config->in_place || !fo_type_is_floating(jump[1].type) ||
         fo_node_strip(jump + 1)->kind == FO_FLOATING_LITERAL;
}

static bool needs_variable_for_value(const FoBoundary *boundary) {
  FO_FOR_EACH (FoExit, exit, boundary->exits)
    FO_FOR_EACH (FoNode, jump, exit->jumps)
      if (boundary->stores_value && exit->kind == FO_RETURN_STMT && !is_plain_value(jump))
        return true;
  return false;
}

static const char *zeros(FoOutput *output) {
  return fo_source_is_shared(output->source) ? fo_runtime_use(output, "FENV_ZEROS") : "{0}";
}

void fo_results_declare(FoInterface *interface, FoText *text) {
  FoOutput *output = interface->site.output;
  const FoBoundary *boundary = interface->site.boundary;
  const char *step = fo_layout_step(output);
  const char *codes = fo_exits_name(&interface->site, interface->name, "");
  bool has_code = interface->site.codes != NULL;
  interface->result = fo_name_local(output, "fenv_result");
  interface->code = fo_name_local(output, "fenv_exit");
  interface->value = fo_name_local(output, "fenv_value");
  interface->yield = fo_name_local(output, "fenv_yield");
  interface->returns_at_once = can_return_at_once(interface);
  if (codes)
    fo_text_add(text, "%s\n\n", codes);
  if (interface->returned->len + has_code + boundary->stores_value + (boundary->yield != NULL) < 2)
    return;
  interface->structure = fo_arena_printf(
      output->arena, "struct %s",
      fo_name_global(output, fo_arena_printf(output->arena, "%s_result", interface->name)));
  fo_text_add(text, "%s%s {\n", interface->extension, interface->structure);
  if (has_code)
    fo_text_add(text, "%sint %s;\n", step, interface->code);
  if (boundary->stores_value)
    fo_text_add(text, "%s%s;\n", step,
                fo_write_declaration(output, boundary->host, output->function->node, FO_AS_VALUE,
                                     interface->value, NULL));
  if (boundary->yield)
    fo_text_add(text, "%s%s;\n", step,
                fo_type_declare(output, boundary->first->parent->type, FO_AS_VALUE,
                                interface->yield, NULL));
  FO_FOR_EACH (FoCapture, capture, interface->returned)
    fo_text_add(text, "%s%s;\n", step,
                fo_write_declaration(output, boundary->host, capture->variable->node, FO_AS_VALUE,
                                     capture->variable->name, NULL));
  fo_text_add(text, "};\n\n");
  interface->lists_results = can_list_results(interface);
  if (!interface->lists_results)
    g_ptr_array_insert(interface->locals, 0,
                       fo_arena_printf(output->arena, "%s %s%s%s;", interface->structure,
                                       interface->result, has_code ? " = " : "",
                                       has_code ? zeros(output) : ""));
  else if (needs_variable_for_value(boundary))
    g_ptr_array_add(
        interface->locals,
        fo_arena_printf(output->arena, "%s;",
                        fo_write_declaration(output, boundary->host, output->function->node,
                                             FO_AS_VALUE, interface->value, NULL)));
}

/* The text around a value that goes in a member of the result. */
typedef struct {
  const char *open, *close;
} Store;

/* A structure with a const member can be initialised but not assigned (C17 6.3.2.1). */
static Store store_in(const FoInterface *interface, const FoType *type, const char *member) {
  FoOutput *output = interface->site.output;
  const char *place = interface->lists_results
                          ? member
                          : fo_arena_printf(output->arena, "%s.%s", interface->result, member);
  if (fo_type_is_assignable(type->bare))
    return (Store){fo_arena_printf(output->arena, "%s = ", place), ""};
  return (Store){fo_arena_printf(output->arena, "{ %s = ",
                                 fo_type_declare(output, type, FO_AS_VALUE, member, NULL)),
                 fo_arena_printf(output->arena, "; %s((void *)&%s, &%s, sizeof %s); }",
                                 fo_runtime_spell(output, "FENV_MEMCPY", "__builtin_memcpy"), place,
                                 member, member)};
}

static void store_yield(const FoInterface *interface) {
  FoOutput *output = interface->site.output;
  const FoBoundary *boundary = interface->site.boundary;
  Store store = {"return ", ""};
  if (interface->structure)
    store = store_in(interface, boundary->first->parent->type, interface->yield);
  if (fo_node_is_binary(fo_node_strip(boundary->yield), FO_OP_COMMA))
    store = (Store){fo_arena_printf(output->arena, "%s(", store.open),
                    fo_arena_printf(output->arena, ")%s", store.close)};
  fo_edit_node(output->editor, boundary->yield, FO_LAYER_JUMP,
               fo_text_wrap(output->editor, store.open, store.close));
}

/* A member that is left out is zero. */
static const char *list_results(const FoInterface *interface, const char *code, bool has_value) {
  FoOutput *output = interface->site.output;
  bool is_partial = interface->site.boundary->stores_value && !has_value;
  GPtrArray *items = fo_arena_list(output->arena);
  if (code)
    g_ptr_array_add(items, fo_arena_printf(output->arena, "%s%s%s%s", is_partial ? "." : "",
                                           is_partial ? interface->code : "",
                                           is_partial ? " = " : "", code));
  if (has_value)
    g_ptr_array_add(items, (char *)interface->value);
  FO_FOR_EACH (FoCapture, capture, interface->returned) {
    const char *name = capture->variable->name;
    g_ptr_array_add(items, is_partial ? fo_arena_printf(output->arena, ".%s = %s", name, name)
                                      : (char *)name);
  }
  g_ptr_array_add(items, NULL);
  g_autofree char *list = g_strjoinv(", ", (char **)items->pdata);
  return fo_arena_printf(output->arena, "return (%s){%s}", interface->structure, list);
}

/* The statements that return the results, without the last semicolon. `code` may be NULL. */
static const char *give_back(const FoInterface *interface, const char *code, bool has_value) {
  if (interface->lists_results)
    return list_results(interface, code, has_value);
  GString *text = fo_arena_string(interface->site.output->arena);
  const char *result = code;
  if (code && interface->structure)
    g_string_printf(text, "%s.%s = %s; ", interface->result, interface->code, code);
  FO_FOR_EACH (FoCapture, capture, interface->returned) {
    result = capture->variable->name;
    if (interface->structure)
      g_string_append_printf(text, "%s.%s = %s; ", interface->result, result, result);
  }
  result = interface->structure ? interface->result : result;
  g_string_append_printf(text, "return%s%s", result ? " " : "", result ? result : "");
  return text->str;
}

/* What stands for the jumps of an exit. */
static const char *leave(const FoInterface *interface, unsigned index, const char *done) {
  FoArena *arena = interface->site.output->arena;
  const FoBoundary *boundary = interface->site.boundary;
  const FoExit *exit = boundary->exits->pdata[index];
  const char *code = interface->site.codes ? interface->site.codes->pdata[index + 1] : NULL;
  if (interface->returns_at_once)
    return give_back(interface, code, boundary->stores_value && exit->kind == FO_RETURN_STMT);
  return code ? fo_arena_printf(arena, "%s.%s = %s; goto %s", interface->result, interface->code,
                                code, done)
              : fo_arena_printf(arena, "goto %s", done);
}

/* The break that ends a case's block needs no jump. */
static bool remove_last_jump(const FoSite *site, FoNode *jump) {
  FoSource *source = site->output->source;
  unsigned first = fo_node_first_token(jump);
  unsigned last = fo_statement_last_token(jump);
  if (site->codes || (jump->size > 1 && jump->kind != FO_GOTO_STMT) ||
      jump->parent != site->boundary->first || fo_node_next(jump) || source->tokens[first].call ||
      source->tokens[last].call)
    return false;
  fo_edit_span(site->output->editor,
               fo_source_whole_lines(source, fo_source_span(source, first, last)), FO_LAYER_JUMP,
               fo_text_of(site->output->editor, "%s", ""));
  return true;
}

/* `return x;` becomes `return (struct r){code, x, others};`, from a list with a variable there. */
static void list_value(const FoInterface *interface, FoNode *jump, const char *list) {
  FoEditor *editor = interface->site.output->editor;
  const char *start = strchr(list, '{');
  const char *after_code =
      strstr(interface->site.codes ? strchr(start, ',') : start, interface->value);
  const FoToken *keyword = &editor->source->tokens[fo_node_first_token(jump)];
  if (!fo_editor_reach(editor, jump + 1))
    return;
  fo_edit_span(editor,
               (FoSpan){keyword->span.begin,
                        keyword->span.end + (editor->source->text[keyword->span.end] == ' ')},
               FO_LAYER_NAME, fo_text_of(editor, "%.*s", (int)(after_code - list), list));
  fo_edit_node(editor, jump, FO_LAYER_JUMP,
               fo_text_wrap(editor, "", after_code + strlen(interface->value)));
}

/* Gives each statement a line, at the function's top level. */
static const char *on_lines(FoOutput *output, const char *statements) {
  GString *text = g_string_append(fo_arena_string(output->arena), statements);
  g_string_replace(text, "; ", fo_arena_printf(output->arena, ";\n%s", fo_layout_step(output)), 0);
  return text->str;
}

/* A goto in a macro keeps its text, and finds its label among `labels`. Returns how many jumps have
 * been removed. */
static unsigned edit_jumps(const FoInterface *interface, const FoExit *exit, const char *statements,
                           FoText *labels) {
  const FoSite *site = &interface->site;
  Store store = {"", ""};
  if (site->boundary->stores_value && exit->kind == FO_RETURN_STMT)
    store = store_in(interface, site->boundary->result, interface->value);
  bool needs_label = false;
  unsigned removed = 0;
  FO_FOR_EACH (FoNode, jump, exit->jumps)
    if (jump->kind == FO_GOTO_STMT && site->output->source->tokens[fo_node_first_token(jump)].call)
      needs_label = true;
    else if (remove_last_jump(site, jump))
      removed++;
    else if (interface->lists_results && *store.open && is_plain_value(jump))
      list_value(interface, jump, statements);
    else
      fo_exits_replace(site, jump, store.open, store.close, statements);
  if (needs_label)
    fo_text_add(labels, "%s:\n%s%s;\n", fo_node_name(exit->target), fo_layout_step(site->output),
                on_lines(site->output, statements));
  return removed;
}

void fo_results_return(const FoInterface *interface, FoText *text) {
  const FoSite *site = &interface->site;
  const FoBoundary *boundary = site->boundary;
  const char *step = fo_layout_step(site->output);
  const char *done = fo_name_local(site->output, "fenv_done");
  FoText *labels = fo_text_new(site->output->editor);
  bool reaches_end = boundary->falls_through;
  bool has_jumps = false;
  if (boundary->returning == FO_RETURNS_RESULT)
    return;
  if (boundary->yield)
    store_yield(interface);
  for (unsigned i = 0; i < boundary->exits->len; i++) {
    const FoExit *exit = boundary->exits->pdata[i];
    unsigned removed = edit_jumps(interface, exit, leave(interface, i, done), labels);
    reaches_end |= removed > 0;
    has_jumps |= removed < exit->jumps->len;
  }
  bool meets = has_jumps && !interface->returns_at_once;
  if (meets)
    fo_text_add(text, "%s:\n", done);
  /* A variable for the results starts with the code for the end. */
  bool has_variable = interface->structure && !interface->lists_results;
  const char *end =
      give_back(interface, site->codes && !has_variable ? site->codes->pdata[0] : NULL, false);
  if ((reaches_end || meets) && !g_str_equal(end, "return"))
    fo_text_add(text, "%s%s;\n", step, on_lines(site->output, end));
  fo_text_append(text, labels);
}

/* The host may now do nothing with a name that it declares. */
static void add_mentions(const FoSite *site) {
  FO_FOR_EACH (FoCapture, capture, site->boundary->captures)
    if (capture->is_idle && !g_hash_table_contains(site->output->hoisted, capture->variable->node))
      fo_site_add(site, site->after, "(void)%s%s;",
                  fo_type_is_volatile(capture->variable->type) ? "&" : "", capture->variable->name);
  FO_FOR_EACH (FoNode, declaration, site->boundary->declarations)
    if (declaration->kind == FO_VAR_DECL)
      fo_site_add(site, site->after, "(void)&%s;", fo_node_name(declaration));
    else if (declaration->kind == FO_TYPEDEF_DECL && fo_hoists_is_repeated(declaration))
      fo_site_add(site, site->after, "(void)sizeof(%s *);", fo_node_name(declaration));
}

static const char *call_after(const FoInterface *interface, const char *head, const char *tail) {
  const FoSite *site = &interface->site;
  const char *call =
      fo_layout_list(site->output, site->indent ? site->indent : "",
                     fo_arena_printf(site->output->arena, "%s%s(", head, interface->name),
                     interface->arguments, ")");
  return fo_arena_printf(site->output->arena, "%s%s", call, tail);
}

static void take_structure(FoInterface *interface) {
  FoSite *site = &interface->site;
  FoArena *arena = site->output->arena;
  const char *result = interface->result;
  fo_site_add(
      site, site->after, "%s",
      call_after(interface, fo_arena_printf(arena, "%s %s = ", interface->structure, result), ";"));
  FO_FOR_EACH (FoCapture, capture, interface->returned)
    fo_site_add(site, site->after, "%s = %s.%s;", capture->variable->name, result,
                capture->variable->name);
  add_mentions(site);
  site->code = fo_arena_printf(arena, "%s.%s", result, interface->code);
  if (site->boundary->stores_value)
    site->value = fo_arena_printf(arena, "%s.%s", result, interface->value);
  fo_exits_take(site);
  if (site->boundary->yield)
    fo_site_add(site, site->after, "%s.%s;", result, interface->yield);
}

/* A code that is tested once needs none. */
bool fo_results_need_variable(const FoInterface *interface) {
  const FoBoundary *boundary = interface->site.boundary;
  return interface->structure || boundary->exits->len + boundary->falls_through > 2;
}

void fo_results_take(FoInterface *interface) {
  FoSite *site = &interface->site;
  const FoBoundary *boundary = site->boundary;
  FoArena *arena = site->output->arena;
  if (interface->structure) {
    take_structure(interface);
    return;
  }
  bool returns = boundary->returning == FO_RETURNS_RESULT && boundary->result->kind != FO_TYPE_VOID;
  if (returns || boundary->yield) {
    add_mentions(site);
    fo_site_add(site, site->after, "%s", call_after(interface, returns ? "return " : "", ";"));
    return;
  }
  bool declares = fo_results_need_variable(interface);
  const char *head = declares ? fo_arena_printf(arena, "int %s = ", interface->code) : "";
  FO_FOR_EACH (FoCapture, capture, interface->returned)
    head = fo_arena_printf(arena, "%s = ", capture->variable->name);
  site->code = declares ? interface->code : call_after(interface, "", "");
  if (declares || !site->codes)
    fo_site_add(site, site->after, "%s", call_after(interface, head, ";"));
  add_mentions(site);
  fo_exits_take(site);
}
