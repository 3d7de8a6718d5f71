/* Wraps a region of C++ in a lambda that is called at once. The region's text stays in place. */
#include "outline/write.h"

/* The statement that calls the lambda. */
typedef struct {
  const char *head; /* What stands before the lambda. */
  const char *type; /* That it returns; NULL if that is void or deduced. */
  const char *tail; /* What follows its body. */
} Call;

const char *fo_lambda_spell(const FoOutput *output, const FoType *type) {
  GString *text = g_string_append(fo_arena_string(output->arena), fo_type_spelling(type));
  g_string_replace(text, "(anonymous namespace)::", "", 0);
  return text->str;
}

/* What was deduced may be spelled with names that are not in scope, or have no name at all. */
static const char *result_type(const FoSite *site) {
  const FoBoundary *boundary = site->boundary;
  const FoType *type = boundary->result;
  if (g_hash_table_contains(boundary->host->declarators, site->output->function->node))
    return fo_write_declaration(site->output, boundary->host, site->output->function->node,
                                FO_AS_VALUE, "", NULL);
  if (type->kind == FO_TYPE_UNKNOWN && boundary->lambda->is_deduced)
    return "auto";
  /* The body of `real Class::f()` sees the class's own `real`, so the class says `::real`. */
  const FoType *declared = fo_decl_result(fo_decl_first(site->output->function->node->decl));
  if (fo_type_same(declared, type) && g_str_has_prefix(fo_type_spelling(declared), "::"))
    return fo_lambda_spell(site->output, declared);
  if (!boundary->lambda->is_deduced || fo_type_is_dependent(type))
    return fo_lambda_spell(site->output, type);
  if (boundary->returning != FO_RETURNS_CODE && !fo_type_is_reference(type))
    return "auto";
  return fo_lambda_spell(site->output, type->canonical);
}

static Call return_result(const FoSite *site) {
  FoOutput *output = site->output;
  const char *type = g_str_equal(result_type(site), "auto") ? NULL : result_type(site);
  if (site->boundary->returning == FO_RETURNS_RESULT)
    return (Call){"return ", type, "();"};
  const char *name = fo_name_local(output, "fenv_block");
  fo_site_add(site, site->after, "if constexpr (%s(decltype(%s()), void))",
              fo_runtime_spell(output, "FENV_IS_SAME", "__is_same"), name);
  fo_site_add(site, site->after, "%s%s();", fo_layout_step(output), name);
  fo_site_add(site, site->after, "else");
  fo_site_add(site, site->after, "%sreturn %s();", fo_layout_step(output), name);
  return (Call){fo_arena_printf(output->arena, "auto %s = ", name), type, ";"};
}

/* Declares what keeps the value of a return statement. Returns the text that stores to it. */
static const char *declare_value(FoSite *site) {
  FoOutput *output = site->output;
  const FoType *type = site->boundary->result;
  const char *name = fo_name_local(output, "fenv_value");
  const char *spelling = result_type(site);
  if (fo_type_is_scalar(type) && !fo_type_is_const(type) && !strchr(spelling, '(')) {
    fo_site_add(site, site->before, "%s %s{};", spelling, name);
    site->value = name;
    return fo_arena_printf(output->arena, "%s = ", name);
  }
  if (fo_type_is_const(type) && !output->config->in_place)
    spelling = fo_lambda_spell(
        output, site->boundary->lambda->is_deduced ? type->bare : fo_type_unqualified(type));
  bool moves = site->boundary->lambda->moves_value;
  fo_runtime_use(output, moves ? "FENV_LAMBDA_MOVED" : "FENV_LAMBDA_RESULT");
  fo_site_add(site, site->before, "::fenv_outline::%s<%s> %s{};", moves ? "moved" : "stored",
              spelling, name);
  site->value = fo_arena_printf(output->arena, "%s.get()", name);
  return fo_arena_printf(output->arena, "%s.set(", name);
}

static void edit_jumps(const FoSite *site, const FoExit *exit, const char *store,
                       const char *code) {
  FoEditor *editor = site->output->editor;
  const char *leave = code ? fo_arena_printf(site->output->arena, "return %s", code) : "return";
  FO_FOR_EACH (FoNode, jump, exit->jumps) {
    const char *open = fo_return_has_value(site->boundary, jump) ? store : "static_cast<void>(";
    g_hash_table_insert(
        site->output->plan->returns, GUINT_TO_POINTER(fo_node_span(jump).begin),
        GUINT_TO_POINTER(exit->is_deferred ? FO_RETURN_DEFERRED : FO_RETURN_STORED));
    if (exit->is_deferred)
      fo_edit_node(editor, jump, FO_LAYER_JUMP, fo_text_of(editor, "%s", leave));
    else
      fo_exits_replace(site, jump, open, open && g_str_has_suffix(open, "(") ? ")" : "", leave);
  }
}

static Call return_code(FoSite *site) {
  FoOutput *output = site->output;
  const GPtrArray *exits = site->boundary->exits;
  const char *codes = fo_exits_name(site, "fenv", site->indent);
  if (codes)
    fo_site_add(site, site->before, "%s", codes);
  const char *store = site->boundary->stores_value ? declare_value(site) : NULL;
  for (unsigned i = 0; i < exits->len; i++)
    edit_jumps(site, exits->pdata[i], store, site->codes ? site->codes->pdata[i + 1] : NULL);
  site->code = fo_name_local(output, "fenv_exit");
  fo_exits_take(site);
  if (!site->codes)
    return (Call){"", NULL, "();"};
  return (Call){fo_arena_printf(output->arena, "const int %s = ", site->code), "int", "();"};
}

/* Lambdas are numbered by signature in the symbols of an inline function. One of its own keeps the
 * numbers of the user's lambdas the same as in files that are not rewritten. */
static bool may_renumber(const FoOutput *output) {
  if (output->source != output->emitter->unit->main)
    FO_FOR_SUBTREE (node, output->function->body)
      if (node->kind == FO_LAMBDA_EXPR)
        return true;
  return false;
}

/* All of the lambda before its body, for the statements from `first` on. */
static const char *heading(const FoSite *site, const char *type, const FoNode *first) {
  FoOutput *output = site->output;
  GPtrArray *captures = fo_arena_list(output->arena);
  g_ptr_array_add(captures, "&");
  FO_FOR_EACH (FoCapture, capture, site->boundary->captures)
    if (capture->passing == FO_BY_VALUE && !capture->is_renamed &&
        (FoNode *)capture->names->pdata[capture->names->len - 1] >= first)
      g_ptr_array_add(captures, (char *)capture->variable->name);
  GPtrArray *attributes = fo_write_attributes(output);
  /* At some addresses, a pair of mode changes was measured to take several times as long. */
  if (site->boundary->ending != FO_ENDS_PLAINLY && !type && first == site->boundary->first)
    g_ptr_array_add(attributes,
                    fo_arena_printf(output->arena, "%s(64)", fo_name_attribute(output, "aligned")));
  return fo_arena_printf(
      output->arena, "%s(%s) %s %s%s%s", fo_layout_list(output, site->indent, "[", captures, "]"),
      may_renumber(output) ? "char (*)[7] = nullptr" : "", fo_name_attributes(output, attributes),
      type ? "-> " : "", type ? type : "", type ? " " : "");
}

static FoSpan tail_span(const FoOutput *output, FoNode *first) {
  unsigned brace = fo_node_last_token(output->function->body);
  return fo_source_span(output->source, fo_node_first_token(first), brace - 1);
}

/* During translation the statements run as they were written, less the pragmas. */
static void add_plain_twin(const FoSite *site, FoText *text, FoSpan span) {
  fo_text_add(text, "if (%s()) {\n%s",
              fo_runtime_spell(site->output, "FENV_IS_CONSTANT_EVALUATED",
                               "__builtin_is_constant_evaluated"),
              site->indent);
  FO_FOR_DIRECTIVES (pragma, site->output->source, span)
    if (fo_pragma_is_floating(pragma)) {
      FoSpan lines = fo_source_whole_lines(site->output->source, pragma->span);
      fo_text_copy(text, (FoSpan){span.begin, lines.begin}, 0, 0);
      span.begin = lines.end;
    }
  fo_text_copy(text, span, 0, 0);
  fo_text_fresh_line(text);
  fo_text_add(text, "%s} else ", fo_layout_indent(site->output, span.end - 1));
  /* GCC warns of the question where its answer is known. */
  FO_FOR_BOUNDARY (node, site->boundary)
    if (node->kind == FO_CALL_EXPR && fo_node_starts_with(node, "__builtin_is_constant_evaluated"))
      fo_edit_node(site->output->editor, node, FO_LAYER_NAME,
                   fo_text_of(site->output->editor, "false"));
}

static void prevent_tail_call(const FoSite *site) {
  if (site->boundary->lambda->statics->len == 0)
    fo_tail_prevent(site->output, site->boundary->first, site->boundary->ending);
}

/* Only in place does the user's text move to the right: elsewhere its columns are kept. */
static const char *margin(const FoOutput *output, int steps) {
  GString *text = fo_arena_string(output->arena);
  for (; steps > 0 && output->config->in_place; steps--)
    g_string_append(text, fo_layout_step(output));
  return text->str;
}

static void add_body(const FoSite *site, FoText *text, bool has_braces) {
  FoOutput *output = site->output;
  const FoRegion *region = site->boundary->region;
  const char *end =
      site->codes && site->boundary->falls_through
          ? fo_arena_printf(output->arena, "return %s;", (char *)site->codes->pdata[0])
          : NULL;
  bool is_block = region->node->kind == FO_COMPOUND_STMT && !site->boundary->lambda->takes_tail;
  if (!is_block) {
    fo_text_add(text, "{\n");
    if (!site->boundary->lambda->takes_tail)
      fo_text_add(text, "%s#pragma STDC FENV_ACCESS ON\n%s",
                  output->config->gcc ? fo_emit_unless_gcc(output->source) : "",
                  output->config->gcc ? "#endif\n" : "");
    fo_text_add(text, "%s%s", site->indent, margin(output, 1));
  }
  fo_text_inner(text);
  fo_text_set_margin(text, margin(output, has_braces + !is_block));
  if (!is_block) {
    if (end)
      fo_site_add(site, text, "%s%s", margin(output, 1), end);
    fo_site_add(site, text, "}");
  } else if (end) {
    fo_layout_end_block(output, site->boundary->first, end);
  } else if (site->boundary->returning == FO_RETURNS_CODE && !site->codes) {
    prevent_tail_call(site);
  }
}

/* A bare statement must be safe from what comes before it: `else`, an attribute or a pragma. */
static bool needs_braces(const FoSite *site) {
  FoNode *first = site->boundary->first;
  const FoToken *previous = &site->output->source->tokens[fo_node_first_token(first) - 1];
  return first->parent->kind != FO_COMPOUND_STMT || previous->in_directive ||
         !fo_text_is_empty(site->before) || !fo_text_is_empty(site->after) || site->macros->len > 0;
}

static void wrap_rest(const FoSite *site, const char *type) {
  FoOutput *output = site->output;
  FoNode *rest = site->boundary->lambda->rest;
  FoText *text = fo_text_of(output->editor, "return %s{\n%s%s", heading(site, type, rest),
                            site->indent, margin(output, 1));
  fo_text_inner(text);
  fo_text_set_margin(text, margin(output, 1));
  fo_text_fresh_line(text);
  fo_text_add(text, "%s}();", site->indent);
  fo_edit_span(output->editor, tail_span(output, rest), FO_LAYER_LOOP, text);
}

static bool reach(FoOutput *output, const FoBoundary *boundary) {
  const FoLambda *lambda = boundary->lambda;
  FoNode *last = lambda->takes_tail ? output->function->body : boundary->first;
  bool reaches_rest = !lambda->rest || fo_editor_reach(output->editor, lambda->rest);
  return fo_write_reach(output, fo_node_first_token(boundary->first), fo_node_last_token(last)) &&
         reaches_rest;
}

void fo_write_lambda(FoOutput *output, FoBoundary *boundary) {
  FoEditor *editor = output->editor;
  const FoLambda *lambda = boundary->lambda;
  if (!reach(output, boundary))
    return;
  FoSpan span =
      lambda->takes_tail ? tail_span(output, boundary->first) : fo_statement_span(boundary->first);
  const char *outer = fo_layout_indent(output, span.begin);
  FoSite site = fo_site_new(output, boundary,
                            fo_arena_printf(output->arena, "%s%s", outer, fo_layout_step(output)));
  fo_lambda_pass_names(&site);
  Call call = boundary->returning == FO_RETURNS_CODE ? return_code(&site) : return_result(&site);
  bool has_braces = needs_braces(&site) || lambda->needs_plain_twin;
  FoText *text = fo_text_of(editor, "%s", lambda->needs_plain_twin ? "{ " : "");
  if (lambda->needs_plain_twin) {
    fo_editor_fix_counters(editor, output->tree->root, span);
    add_plain_twin(&site, text, span);
  }
  if (has_braces) {
    fo_text_add(text, "{");
    fo_text_append(text, site.before);
    fo_site_add_macros(&site, text, true);
    fo_site_add(&site, text, "%s", "");
  } else {
    site.indent = outer;
  }
  fo_text_locate(text, span.begin);
  fo_text_add(text, "%s%s", call.head, heading(&site, call.type, boundary->first));
  add_body(&site, text, has_braces);
  fo_text_add(text, "%s", call.tail);
  fo_text_append(text, site.after);
  fo_site_add_macros(&site, text, false);
  if (has_braces) {
    fo_text_fresh_line(text);
    fo_text_add(text, "%s}%s", outer, lambda->needs_plain_twin ? " }" : "");
  }
  fo_edit_span(editor, span, FO_LAYER_MOVE, text);
  if (lambda->rest)
    wrap_rest(&site, call.type);
}
