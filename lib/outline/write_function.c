/* Writes a region's new function before its host, and a call in its place. */
#include "outline/write_function.h"

/* The host's attributes that decide how its code is compiled, or where it goes. */
static const char INHERITED_ATTRIBUTES[] =
    "target target_clones min_vector_width section no_sanitize no_sanitize_address "
    "no_sanitize_thread "
    "no_sanitize_memory no_address_safety_analysis disable_sanitizer_instrumentation "
    "no_instrument_function "
    "no_profile_instrument_function no_stack_protector no_builtin optnone";

static const GPtrArray *declarations_of(const FoOutput *output) {
  return g_hash_table_lookup(output->emitter->unit->prototypes, output->function->name);
}

void fo_emit_inherit_attributes(const FoDecl *declaration, GString *attributes) {
  FO_FOR_EACH (FoAttribute, attribute, fo_decl_attributes(declaration))
    if (fo_is_one_of(attribute->name, INHERITED_ATTRIBUTES) &&
        !strstr(attributes->str, attribute->text))
      g_string_append_printf(attributes, ", %s", attribute->text);
}

/* An inline definition may not name a static function (C17 6.7.4p3). */
static bool is_inline_only(const FoOutput *output) {
  FoDecl *host = output->function->node->decl;
  const GPtrArray *declarations = declarations_of(output);
  bool is_inline = fo_decl_is(host, FO_HAS_EXTERNAL_LINKAGE) && fo_decl_is(host, FO_IS_INLINE);
  for (unsigned i = 0;
       is_inline && output->source == output->emitter->unit->main && i < declarations->len; i++)
    is_inline = !fo_decl_is(declarations->pdata[i], FO_SAYS_EXTERN);
  return is_inline;
}

static const char *specifiers(FoOutput *output) {
  GString *attributes =
      g_string_append(fo_arena_string(output->arena), fo_name_attribute(output, "noinline"));
  const GPtrArray *declarations = declarations_of(output);
  for (unsigned i = 0; declarations && i < declarations->len; i++)
    fo_emit_inherit_attributes(declarations->pdata[i], attributes);
  if (is_inline_only(output))
    return fo_arena_printf(output->arena,
                           "__attribute__((__weak__, __visibility__(\"hidden\"), %s))",
                           attributes->str);
  return fo_arena_printf(output->arena, "static __attribute__((%s))", attributes->str);
}

/* A region that calls its host needs a declaration of it. */
static void declare_host(FoOutput *output, FoText *text) {
  const FoFunction *host = output->function;
  output->editor->needs_check = true;
  if (!(fo_decl_first(host->node->decl) == host->node->decl))
    return;
  const FoToken *tokens = output->source->tokens;
  unsigned last = fo_source_live_token(output->source, fo_node_first_token(host->body) - 1, -1);
  bool is_old_style = fo_token_is(&tokens[last], ";");
  if (is_old_style)
    last = fo_node_name_token(host->node);
  fo_text_copy(text, fo_source_span(output->source, fo_node_first_token(host->node), last),
               FO_ALL_LAYERS, 0);
  fo_text_add(text, "%s;\n\n", is_old_style ? "()" : "");
}

static void define_structure(const FoInterface *interface, FoText *text) {
  FoOutput *output = interface->output;
  const FoOutline *outline = interface->outline;
  const char *step = fo_layout_step(output);
  fo_text_add(text, "%s {\n", interface->structure);
  if (interface->has_code)
    fo_text_add(text, "%sint %s;\n", step, interface->code);
  if (interface->has_value)
    fo_text_add(text, "%s%s;\n", step,
                fo_type_declare(output, fo_decl_result(output->function->node->decl), FO_AS_VALUE,
                                interface->value, NULL));
  if (outline->yield)
    fo_text_add(text, "%s%s;\n", step,
                fo_type_declare(output, outline->region->node->parent->type, FO_AS_VALUE,
                                interface->yield, NULL));
  FO_FOR_EACH (FoCapture, capture, interface->returned)
    fo_text_add(text, "%s%s;\n", step,
                fo_type_declare(output, capture->variable->type, FO_AS_VALUE,
                                capture->variable->name, NULL));
  fo_text_add(text, "};\n\n");
}

/* The region keeps a block of its own if its variables would clash with the function's, if they
 * have cleanups, or if a jump to the end would pass the declaration of a variable-length array. */
static bool needs_block(const FoInterface *interface) {
  const FoOutline *outline = interface->outline;
  g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
  FO_FOR_EACH (FoCapture, capture, outline->captures)
    g_hash_table_add(names, (char *)capture->variable->name);
  FO_FOR_EACH (FoNode, declaration, outline->declarations)
    g_hash_table_add(names, (char *)fo_node_name(declaration));
  FoSource *source = interface->output->source;
  unsigned first = fo_source_live_token(source, fo_node_first_token(outline->region->node) + 1, 1);
  if (fo_token_is(&source->tokens[first], "__label__"))
    return true;
  FO_FOR_CHILDREN (statement, outline->region->node) {
    if (statement->kind == FO_DECL_STMT && outline->region->node->kind == FO_COMPOUND_STMT)
      FO_FOR_SUBTREE (node, statement)
        if (fo_kind_is_declaration(node->kind) &&
            (g_hash_table_contains(names, fo_node_name(node)) || fo_type_is_variable(node->type) ||
             (node->kind == FO_VAR_DECL &&
              fo_summaries_of_cleanup(interface->output->plan->host->summaries, node->decl))))
          return true;
  }
  return false;
}

static bool has_token_with_line_end(const FoOutput *output, FoSpan span) {
  FO_FOR_TOKENS (token, output->source, span)
    if (!token->is_word && memchr(token->text, '\n', token->length))
      return true;
  return false;
}

/* The offset of the region's first statement, whose line shows how it is indented. */
static unsigned first_statement(FoNode *region) {
  return fo_node_span(region->kind == FO_COMPOUND_STMT && region->size > 1 ? region + 1 : region)
      .begin;
}

static void add_body(const FoInterface *interface, FoText *text, FoSpan span) {
  FoOutput *output = interface->output;
  const char *step = fo_layout_step(output);
  bool has_block = needs_block(interface);
  const char *indent = fo_arena_printf(output->arena, "%s%s", step, has_block ? step : "");
  size_t old_indent =
      strlen(fo_layout_indent(output, first_statement(interface->outline->region->node)));
  unsigned dedent = old_indent > strlen(indent) && !has_token_with_line_end(output, span)
                        ? old_indent - strlen(indent)
                        : 0;
  const char *source = output->source->text;
  while (span.begin < span.end &&
         (source[span.begin] == ' ' || source[span.begin] == '\t' || source[span.begin] == '\r'))
    span.begin++;
  bool starts_line = source[span.begin] == '\n';
  span.begin += starts_line;
  const FoRegion *region = interface->outline->region;
  const FoDirective *pragma = region->own->len > 0 ? region->own->pdata[0] : NULL;
  if (!starts_line && pragma && pragma->span.begin == span.begin)
    indent++; /* A blank follows the pragma that is taken out. */
  while (span.end > span.begin && (source[span.end - 1] == ' ' || source[span.end - 1] == '\t'))
    span.end--;
  if (has_block)
    fo_text_add(text, "%s{\n", step);
  fo_text_add(text, "%s", starts_line ? "" : indent);
  fo_text_copy(text, span, FO_ALL_LAYERS & ~FO_LAYER_MOVE, dedent);
  fo_text_fresh_line(text);
  if (has_block)
    fo_text_add(text, "%s}\n", step);
}

/* Some processors take several times as long over fesetround when it is reached by a jump. */
static bool ends_with_environment_call(const FoInterface *interface) {
  const FoOutline *outline = interface->outline;
  const FoNode *last = fo_node_last_child(outline->region->node);
  return last && last->kind == FO_CALL_EXPR && outline->exits->len == 0 && !outline->yield &&
         interface->returned->len == 0 &&
         fo_role_uses_environment(
             fo_summaries_role(interface->output->plan->host->summaries, last));
}

static void define_function(const FoInterface *interface, FoText *text, FoSpan span) {
  FoOutput *output = interface->output;
  const FoOutline *outline = interface->outline;
  const char *step = fo_layout_step(output);
  FoSpan body = fo_node_span(output->function->body);
  if (interface->parameters->len == 0)
    g_ptr_array_add(interface->parameters, "void");
  /* The parameters go where the mark is, which is not last if it returns a pointer to an array. */
  char *head = fo_arena_printf(
      output->arena, "%s %s", specifiers(output),
      fo_interface_result(interface, fo_arena_printf(output->arena, "%s(\1)", interface->name)));
  char *mark = strchr(head, '\1');
  *mark = '\0';
  const char *heading = fo_layout_list(output, "", head, interface->parameters, mark + 1);
  if (interface->structure)
    define_structure(interface, text);
  if (is_inline_only(output))
    fo_text_add(text, "%s;\n", heading);
  fo_text_locate(text, span.begin);
  fo_text_add(text, "%s%s{\n", heading,
              fo_source_indent(output->source, body.begin).end == body.begin ? "\n" : " ");
  fo_emit_opening_pragmas(output, text, outline->region);
  for (unsigned i = 0; i < interface->macros->len; i += 2)
    fo_text_add(text, "#define %s %s\n", (char *)interface->macros->pdata[i],
                (char *)interface->macros->pdata[i + 1]);
  if (interface->structure)
    fo_text_add(text, "%s%s %s%s;\n", step, interface->structure, interface->result,
                interface->has_code ? " = {0}" : "");
  FO_FOR_EACH (const char, local, interface->locals)
    fo_text_add(text, "%s%s\n", step, local);
  add_body(interface, text, span);
  fo_emit_function_end(interface, text);
  if (ends_with_environment_call(interface))
    fo_text_add(text, "%s__asm__ __volatile__(\"\"); /* A tail call would be slow. */\n", step);
  for (unsigned i = 0; i < interface->macros->len; i += 2)
    fo_text_add(text, "#undef %.*s\n", (int)strcspn(interface->macros->pdata[i], "("),
                (char *)interface->macros->pdata[i]);
  fo_text_add(text, "}\n");
}

static void replace_region(const FoInterface *interface, FoSpan span) {
  FoOutput *output = interface->output;
  FoNode *node = interface->outline->region->node;
  bool is_block = node->kind == FO_COMPOUND_STMT;
  const char *outer = fo_layout_indent(output, is_block ? span.end : span.begin);
  const char *indent = fo_arena_printf(output->arena, "%s%s", outer, fo_layout_step(output));
  FoText *text = fo_text_of(output->editor, "%s", is_block ? "" : "{");
  bool has_lines = fo_emit_kept_directives(output, text, span) ||
                   memchr(output->source->text + span.begin, '\n', span.end - span.begin);
  FO_FOR_EACH (char, statement, fo_emit_call(interface, indent)) {
    if (has_lines)
      fo_text_fresh_line(text);
    fo_text_add(text, "%s%s", has_lines ? indent : " ",
                has_lines ? statement : g_strchug(statement));
  }
  fo_text_add(text, "%s%s%s", has_lines ? "\n" : " ", has_lines ? outer : "", is_block ? "" : "}");
  fo_edit_span(output->editor, span, FO_LAYER_MOVE, text);
}

/* The braces must be the user's own, or the text between them is not the region. */
static bool reach_region(FoOutput *output, FoNode *node) {
  FoNode *ends[] = {node, output->function->body};
  bool is_reached = true;
  for (size_t i = 0; i < G_N_ELEMENTS(ends); i++) {
    FoMacroCall *first = output->source->tokens[fo_node_first_token(ends[i])].call;
    FoMacroCall *last = i == 0 ? output->source->tokens[fo_node_last_token(ends[i])].call : NULL;
    if (first || last)
      fo_editor_expand(output->editor, first ? first : last);
    is_reached &= !first && !last;
  }
  return is_reached;
}

static void outline_region(FoOutput *output, FoOutline *outline, FoText *before) {
  FoEditor *editor = output->editor;
  if (!reach_region(output, outline->region->node))
    return;
  FoSpan span = fo_outline_span(outline->region);
  FoInterface interface = fo_interface_new(output, outline, is_inline_only(output));
  outline->name = interface.name;
  fo_editor_fix_counters(editor, output->tree->root, span);
  if (outline->fallthrough)
    fo_edit_node(editor, outline->fallthrough, FO_LAYER_JUMP, fo_text_of(editor, "%s", ""));
  fo_emit_stale_arms(output, outline);
  fo_text_fresh_line(before);
  fo_emit_enter(output, before, span);
  define_function(&interface, before, span);
  fo_emit_leave(output, before, span);
  fo_text_add(before, "\n");
  replace_region(&interface, span);
  editor->needs_check |= output->plan->host->constructs->len > 0 || outline->yield;
}

void fo_emit_outlines(FoOutput *output, FoText *before) {
  FO_FOR_EACH (FoOutline, outline, output->plan->outlines)
    if (outline->calls_host) {
      declare_host(output, before);
      break;
    }
  FO_FOR_EACH (FoOutline, outline, output->plan->outlines)
    outline_region(output, outline, before);
}
