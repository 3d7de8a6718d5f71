/* Writes a region's new function before its host, and a call in its place. */
#include "outline/write.h"

/* An inline function with external linkage may not name a static one (C17 6.7.4p3). Compilers warn
 * of that even where a later `extern` makes it an external definition. */
static bool is_shared(const FoOutput *output) {
  FoDecl *host = output->function->node->decl;
  return fo_decl_is(host, FO_HAS_EXTERNAL_LINKAGE) && fo_decl_is(host, FO_IS_INLINE);
}

static const char *specifiers(FoOutput *output) {
  const char *linkage =
      is_shared(output) ? fo_runtime_spell(output, "FENV_SHARED",
                                           "__attribute__((__weak__, __visibility__(\"hidden\")))")
                        : "static";
  return fo_arena_printf(output->arena, "%s %s", linkage,
                         fo_name_attributes(output, fo_write_attributes(output)));
}

/* A region that calls its host needs a declaration of it. */
static void declare_host(FoOutput *output, FoText *text) {
  const FoFunction *host = output->function;
  if (fo_decl_first(host->node->decl) != host->node->decl)
    return;
  /* Clang gives it a prototype with the promoted types, which is compatible (C17 6.7.6.3p15). */
  if (fo_function_has_old_style(host->node)) {
    fo_text_add(text, "%s%s;\n\n", fo_decl_is(host->node->decl, FO_SAYS_STATIC) ? "static " : "",
                fo_type_declare(output, host->node->type, FO_AS_DECLARED, host->name, NULL));
    return;
  }
  unsigned last = fo_source_live_token(output->source, fo_node_first_token(host->body) - 1, -1);
  fo_text_copy(text, fo_source_span(output->source, fo_node_first_token(host->node), last),
               FO_ALL_LAYERS, 0);
  fo_text_add(text, ";\n\n");
}

/* The region keeps a block of its own if its variables would clash with the function's, if they
 * have cleanups, or if a jump to the end would pass the declaration of a variable-length array. */
static bool needs_block(const FoInterface *interface) {
  const FoBoundary *boundary = interface->site.boundary;
  g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
  FO_FOR_EACH (FoCapture, capture, boundary->captures)
    g_hash_table_add(names, (char *)capture->variable->name);
  FO_FOR_EACH (FoNode, declaration, boundary->declarations)
    g_hash_table_add(names, (char *)fo_node_name(declaration));
  FoSource *source = interface->site.output->source;
  unsigned first = fo_source_live_token(source, fo_node_first_token(boundary->region->node) + 1, 1);
  if (fo_token_is(&source->tokens[first], "__label__"))
    return true;
  FO_FOR_CHILDREN (statement, boundary->region->node) {
    if (statement->kind == FO_DECL_STMT && boundary->region->node->kind == FO_COMPOUND_STMT)
      FO_FOR_SUBTREE (node, statement)
        if (fo_kind_is_declaration(node->kind) &&
            (g_hash_table_contains(names, fo_node_name(node)) || fo_type_is_variable(node->type) ||
             (node->kind == FO_VAR_DECL &&
              fo_summaries_of_cleanup(boundary->host->summaries, node->decl))))
          return true;
  }
  return false;
}

/* The offset of the region's first statement, whose line shows how it is indented. */
static unsigned first_statement(FoNode *region) {
  return fo_node_span(region->kind == FO_COMPOUND_STMT && region->size > 1 ? region + 1 : region)
      .begin;
}

static void add_body(FoInterface *interface, FoText *text, FoSpan span) {
  FoOutput *output = interface->site.output;
  const char *step = fo_layout_step(output);
  bool has_block = needs_block(interface);
  const char *indent = fo_arena_printf(output->arena, "%s%s", step, has_block ? step : "");
  const char *old =
      fo_layout_indent(output, first_statement(interface->site.boundary->region->node));
  unsigned from = fo_indent_columns(old, strlen(old));
  unsigned to = fo_indent_columns(indent, strlen(indent));
  unsigned dedent = from > to && fo_span_may_be_indented(output->source, span) ? from - to : 0;
  interface->site.dedent = dedent;
  const char *source = output->source->text;
  while (span.begin < span.end &&
         (source[span.begin] == ' ' || source[span.begin] == '\t' || source[span.begin] == '\r'))
    span.begin++;
  bool starts_line = source[span.begin] == '\n';
  span.begin += starts_line;
  const FoRegion *region = interface->site.boundary->region;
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

static void define_function(FoInterface *interface, FoText *text, FoSpan span) {
  FoOutput *output = interface->site.output;
  const FoBoundary *boundary = interface->site.boundary;
  const char *step = fo_layout_step(output);
  FoSpan body = fo_node_span(output->function->body);
  fo_results_declare(interface, text);
  if (interface->parameters->len == 0)
    g_ptr_array_add(interface->parameters, "void");
  /* The parameters go where the mark is, which is not last if it returns a pointer to an array. */
  char *head = fo_arena_printf(
      output->arena, "%s%s %s", interface->extension, specifiers(output),
      fo_interface_result(interface, fo_arena_printf(output->arena, "%s(\1)", interface->name)));
  char *mark = strchr(head, '\1');
  *mark = '\0';
  const char *heading = fo_layout_list(output, "", head, interface->parameters, mark + 1);
  if (is_shared(output))
    fo_text_add(text, "%s;\n", heading);
  fo_text_locate(text, span.begin);
  fo_text_add(text, "%s%s{\n", heading,
              fo_source_indent(output->source, body.begin).end == body.begin ? "\n" : " ");
  fo_emit_opening_pragmas(output, text, boundary->region);
  fo_site_add_macros(&interface->site, text, true);

  FO_FOR_EACH (const char, local, interface->locals)
    fo_text_add(text, "%s%s\n", step, local);
  add_body(interface, text, span);
  fo_results_return(interface, text);

  if (boundary->ending == FO_ENDS_WITH_CALL && boundary->exits->len == 0 && !boundary->yield &&
      interface->returned->len == 0)
    fo_text_add(text, "%s%s\n", step, fo_tail_barrier(output));
  fo_site_add_macros(&interface->site, text, false);
  fo_text_add(text, "}\n");
}

/* Whether statements can take the place of the block, braces and all. It must have its lines to
 * itself, and no pragma may apply to it. */
static bool can_drop_braces(const FoOutput *output, FoNode *block) {
  FoSpan span = fo_node_span(block);
  FoSpan lines = fo_source_whole_lines(output->source, span);
  return block->parent->kind == FO_COMPOUND_STMT &&
         block->parent->parent->kind != FO_STATEMENT_EXPR && lines.end != span.end &&
         !output->source->tokens[fo_node_first_token(block) - 1].in_directive;
}

/* Whether the variable for the results can be declared among the host's statements. No jump may
 * pass it in C++, which may include a header. */
static bool can_declare_in_place(const FoInterface *interface) {
  const FoOutput *output = interface->site.output;
  const FoBoundary *boundary = interface->site.boundary;
  const FoNode *block = boundary->first->parent;
  if (boundary->first == block + 1 && !fo_node_next(boundary->first) &&
      block->parent->kind != FO_SWITCH_STMT)
    return true; /* It is all that its block has. */
  return !fo_unit_is_c89(output->tree->unit) && !output->config->declarations_first &&
         ((const FoOutlining *)output->plan)->boundaries->len == 1 &&
         g_hash_table_size(boundary->host->entered) == 0;
}

static void replace_region(FoInterface *interface, FoSpan span) {
  FoSite *site = &interface->site;
  FoOutput *output = site->output;
  FoNode *node = site->boundary->first;
  bool is_block = node->kind == FO_COMPOUND_STMT;
  const char *outer = fo_layout_indent(output, is_block ? span.end : span.begin);
  FoText *kept = fo_text_new(output->editor);
  fo_write_kept_directives(output, kept, span);
  if (fo_text_is_empty(kept) &&
      (!fo_results_need_variable(interface) || can_declare_in_place(interface)) &&
      can_drop_braces(output, node)) {
    site->indent = outer;
    fo_results_take(interface);
    fo_text_add(site->after, "\n");
    fo_edit_span(output->editor, fo_source_whole_lines(output->source, fo_node_span(node)),
                 FO_LAYER_MOVE, site->after);
    return;
  }
  if (!fo_text_is_empty(kept) ||
      memchr(output->source->text + span.begin, '\n', span.end - span.begin))
    site->indent = fo_arena_printf(output->arena, "%s%s", outer, fo_layout_step(output));
  fo_results_take(interface);
  FoText *text = fo_text_of(output->editor, "%s", is_block ? "" : "{");
  fo_text_append(text, kept);
  fo_text_append(text, site->after);
  fo_text_add(text, "%s%s%s", site->indent ? "\n" : " ", site->indent ? outer : "",
              is_block ? "" : "}");
  fo_edit_span(output->editor, span, FO_LAYER_MOVE, text);
}

/* The braces must be the user's own, or the text between them is not the region. */
static void write_function(FoOutput *output, FoBoundary *boundary, FoText *before) {
  unsigned brace = fo_node_first_token(output->function->body);
  bool reaches_host = fo_write_reach(output, brace, brace);
  if (!fo_write_reach(output, fo_node_first_token(boundary->first),
                      fo_node_last_token(boundary->first)) ||
      !reaches_host)
    return;
  FoSpan span = fo_region_inside(boundary->region);
  FoInterface interface = fo_interface_new(fo_site_new(output, boundary, NULL), is_shared(output));
  boundary->name = interface.name;
  fo_editor_fix_counters(output->editor, output->tree->root, span);
  fo_text_fresh_line(before);
  fo_write_enter(output, boundary->host, before, span);
  define_function(&interface, before, span);
  fo_write_leave(output, boundary->host, before, span);
  fo_text_add(before, "\n");
  replace_region(&interface, span);
}

void fo_write_functions(FoOutput *output, const FoOutlining *outlining) {
  FoText *before = fo_text_new(output->editor);
  const FoHost *host = ((FoBoundary *)outlining->boundaries->pdata[0])->host;
  fo_write_hoists(output, host, outlining->hoists, before);
  bool calls_host = false;
  FO_FOR_EACH (FoBoundary, boundary, outlining->boundaries)
    calls_host |= boundary->calls_host;
  if (calls_host)
    declare_host(output, before);
  FO_FOR_EACH (FoBoundary, boundary, outlining->boundaries)
    write_function(output, boundary, before);
  const FoBoundary *last = outlining->boundaries->pdata[outlining->boundaries->len - 1];
  fo_write_mentions(output, host, fo_node_span(last->first).end);
  unsigned offset = fo_layout_before(output->function->code->item, false);
  fo_edit_span(output->editor, (FoSpan){offset, offset}, FO_LAYER_JUMP, before);
}
