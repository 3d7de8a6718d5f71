/* What a new C function gives back: the exit that was taken, a value, and the variables that the
 * region changed. */
#include "outline/write.h"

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
}

/* The text around a value that goes in a member of the result. */
typedef struct {
  const char *open, *close;
} Store;

/* A structure with a const member can be initialised but not assigned (C17 6.3.2.1). */
static Store store_in(const FoInterface *interface, const FoType *type, const char *member) {
  FoOutput *output = interface->site.output;
  const char *place = fo_arena_printf(output->arena, "%s.%s", interface->result, member);
  if (fo_type_is_assignable(type->bare))
    return (Store){fo_arena_printf(output->arena, "%s = ", place), ""};
  return (Store){
      fo_arena_printf(output->arena,
                      "{ %s = ", fo_type_declare(output, type, FO_AS_VALUE, member, NULL)),
      fo_arena_printf(output->arena, "; __builtin_memcpy((void *)&%s, &%s, sizeof %s); }", place,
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

/* What stands for the jumps of an exit. Variables are gathered in one place at the function's end,
 * where no other declaration hides them. */
static const char *leave(const FoInterface *interface, unsigned exit, const char *done) {
  FoArena *arena = interface->site.output->arena;
  const char *code = interface->site.codes ? interface->site.codes->pdata[exit + 1] : NULL;
  const char *result = interface->structure ? interface->result : code;
  const char *jump = result ? fo_arena_printf(arena, "return %s", result) : "return";
  if (interface->returned->len > 0)
    jump = fo_arena_printf(arena, "goto %s", done);
  return code && interface->structure ? fo_arena_printf(arena, "%s.%s = %s; %s", interface->result,
                                                        interface->code, code, jump)
                                      : jump;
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

/* A goto in a macro keeps its text, and finds its label among `labels`. False if no jump is left.
 */
static bool edit_jumps(const FoInterface *interface, const FoExit *exit, const char *statements,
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
    else
      fo_exits_replace(site, jump, store.open, store.close, statements);
  if (needs_label)
    fo_text_add(labels, "%s:\n%s%s;\n", fo_node_name(exit->target), fo_layout_step(site->output),
                statements);
  return removed < exit->jumps->len;
}

void fo_results_return(const FoInterface *interface, FoText *text) {
  const FoSite *site = &interface->site;
  const FoBoundary *boundary = site->boundary;
  const char *step = fo_layout_step(site->output);
  const char *done = fo_name_local(site->output, "fenv_done");
  FoText *labels = fo_text_new(site->output->editor);
  bool has_jumps = false;
  if (boundary->returning == FO_RETURNS_RESULT)
    return;
  if (boundary->yield)
    store_yield(interface);
  for (unsigned i = 0; i < boundary->exits->len; i++)
    has_jumps |=
        edit_jumps(interface, boundary->exits->pdata[i], leave(interface, i, done), labels);
  if (has_jumps && interface->returned->len > 0)
    fo_text_add(text, "%s:\n", done);
  const char *result = site->codes ? site->codes->pdata[0] : NULL;
  FO_FOR_EACH (FoCapture, capture, interface->returned) {
    result = capture->variable->name;
    if (interface->structure)
      fo_text_add(text, "%s%s.%s = %s;\n", step, interface->result, result, result);
  }
  if (result && (boundary->falls_through || interface->returned->len > 0))
    fo_text_add(text, "%sreturn %s;\n", step, interface->structure ? interface->result : result);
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
