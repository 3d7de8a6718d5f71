/* Wraps a region of C++ in a lambda that is called at once. The region's text stays in place. */
#include "outline/write_lambda.h"

void fo_lambda_add(const FoLambda *lambda, FoText *text, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *statement = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  fo_text_add(text, "\n%s%s", lambda->indent, statement);
}

const char *fo_lambda_spell(const FoOutput *output, const FoType *type) {
  GString *text = g_string_append(fo_arena_string(output->arena), fo_type_spelling(type));
  g_string_replace(text, "(anonymous namespace)::", "", 0);
  return text->str;
}

static bool is_listed(const FoClosure *closure, FoCapture *capture, const FoNode *first) {
  return capture->passing == FO_BY_VALUE && !g_ptr_array_find(closure->copies, capture, NULL) &&
         (FoNode *)capture->names->pdata[capture->names->len - 1] >= first;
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
static const char *heading(const FoLambda *lambda, const FoNode *first) {
  FoOutput *output = lambda->output;
  GPtrArray *captures = fo_arena_list(output->arena);
  g_ptr_array_add(captures, "&");
  FO_FOR_EACH (FoCapture, capture, lambda->outline->captures)
    if (is_listed(lambda->closure, capture, first))
      g_ptr_array_add(captures, (char *)capture->variable->name);
  GString *attributes =
      g_string_append(fo_arena_string(output->arena), fo_name_attribute(output, "noinline"));
  /* At some addresses, a pair of mode changes was measured to take several times as long. */
  if (lambda->closure->ending != FO_ENDS_PLAINLY && !lambda->type &&
      first == lambda->closure->first)
    g_string_append_printf(attributes, ", %s(64)", fo_name_attribute(output, "aligned"));
  FoDecl *host = output->function->node->decl;
  fo_emit_inherit_attributes(fo_decl_first(host), attributes);
  fo_emit_inherit_attributes(host, attributes);
  return fo_arena_printf(output->arena, "%s(%s) __attribute__((%s)) %s%s%s",
                         fo_layout_list(output, lambda->indent, "[", captures, "]"),
                         may_renumber(output) ? "char (*)[7] = nullptr" : "", attributes->str,
                         lambda->type ? "-> " : "", lambda->type ? lambda->type : "",
                         lambda->type ? " " : "");
}

static FoSpan tail_span(const FoOutput *output, FoNode *first) {
  unsigned brace = fo_node_last_token(output->function->body);
  return fo_source_span(output->source, fo_node_first_token(first), brace - 1);
}

/* During translation the statements run as they were written, less the pragmas. */
static void add_plain_twin(const FoLambda *lambda, FoText *text, FoSpan span) {
  fo_text_add(text, "if (__builtin_is_constant_evaluated()) {\n%s", lambda->indent);
  FO_FOR_DIRECTIVES (pragma, lambda->output->source, span)
    if (fo_pragma_is_floating(pragma)) {
      FoSpan lines = fo_source_whole_lines(lambda->output->source, pragma->span);
      fo_text_copy(text, (FoSpan){span.begin, lines.begin}, 0, 0);
      span.begin = lines.end;
    }
  fo_text_copy(text, span, 0, 0);
  fo_text_fresh_line(text);
  fo_text_add(text, "%s} else ", fo_layout_indent(lambda->output, span.end - 1));
  /* GCC warns of the question where its answer is known. */
  FO_FOR_CLOSURE(node, lambda->closure)
  if (node->kind == FO_CALL_EXPR && fo_node_starts_with(node, "__builtin_is_constant_evaluated"))
    fo_edit_node(lambda->output->editor, node, FO_LAYER_NAME,
                 fo_text_of(lambda->output->editor, "false"));
}

static void add_macros(const FoLambda *lambda, FoText *text, bool defines) {
  for (unsigned i = 0; i < lambda->macros->len; i += 2) {
    const char *name = lambda->macros->pdata[i];
    fo_text_fresh_line(text);
    if (defines)
      fo_text_add(text, "#define %s %s\n", name, (char *)lambda->macros->pdata[i + 1]);
    else
      fo_text_add(text, "#undef %.*s\n", (int)strcspn(name, "("), name);
  }
}

/* Puts a statement before the block's closing brace. */
static void end_block(const FoLambda *lambda, const char *statement) {
  FoOutput *output = lambda->output;
  FoSpan brace = output->source->tokens[fo_node_last_token(lambda->closure->first)].span;
  bool starts_line = fo_source_indent(output->source, brace.begin).end == brace.begin;
  FoText *end = fo_text_of(output->editor, "%s%s%s%s", starts_line ? fo_layout_step(output) : "",
                           statement, starts_line ? "\n" : " ",
                           starts_line ? fo_layout_indent(output, brace.begin) : "");
  fo_text_inner(end);
  fo_edit_span(output->editor, brace, FO_LAYER_JUMP, end);
}

/* A tail call that restores the mode was measured to be several times slower than a plain one. A
 * guard's destructor comes before the last statement only if the guard gets a block of its own. */
static void prevent_tail_call(const FoLambda *lambda) {
  FoOutput *output = lambda->output;
  const FoClosure *closure = lambda->closure;
  if (closure->ending == FO_ENDS_PLAINLY || closure->statics->len > 0 ||
      fo_function_says(output->function->node, "constexpr consteval"))
    return;
  if (closure->ending == FO_ENDS_WITH_CALL) {
    end_block(lambda, "__asm__ __volatile__(\"\"); /* A tail call would be slow. */");
    return;
  }
  const FoToken *first = &output->source->tokens[fo_node_first_token(closure->first + 1)];
  unsigned offset =
      first->call ? output->source->tokens[fo_macro_call_outermost(first->call)->first].span.begin
                  : first->span.begin;
  if (fo_source_arm_at(output->source, offset) !=
          fo_source_arm_at(output->source, fo_node_span(closure->first).begin) ||
      output->plan->host->constructs->len > 0)
    return;
  fo_edit_span(output->editor, (FoSpan){offset, offset}, FO_LAYER_JUMP,
               fo_text_of(output->editor, "{ "));
  end_block(lambda, "} __asm__ __volatile__(\"\"); /* A tail call would be slow. */");
}

static void add_body(const FoLambda *lambda, FoText *text) {
  FoOutput *output = lambda->output;
  const FoRegion *region = lambda->outline->region;
  bool is_block = region->node->kind == FO_COMPOUND_STMT && !lambda->closure->takes_tail;
  if (!is_block) {
    fo_text_add(text, "{\n");
    if (!lambda->closure->takes_tail)
      fo_text_add(text, "%s#pragma STDC FENV_ACCESS ON\n%s",
                  output->config->gcc ? "#ifdef __clang__\n" : "",
                  output->config->gcc ? "#endif\n" : "");
    fo_text_add(text, "%s", lambda->indent);
  }
  fo_text_inner(text);
  if (!is_block) {
    fo_text_fresh_line(text);
    fo_text_add(text, "%s%s}", lambda->indent, lambda->ends_with_code ? "return 0; " : "");
  } else if (lambda->ends_with_code) {
    end_block(lambda, "return 0;");
  } else if (lambda->closure->returning == FO_RETURNS_CODE && !lambda->type) {
    prevent_tail_call(lambda);
  }
}

/* A bare statement must be safe from what comes before it: `else`, an attribute or a pragma. */
static bool needs_braces(const FoLambda *lambda) {
  FoNode *first = lambda->closure->first;
  const FoToken *previous = &lambda->output->source->tokens[fo_node_first_token(first) - 1];
  return first->parent->kind != FO_COMPOUND_STMT || previous->in_directive ||
         !fo_text_is_empty(lambda->before) || !fo_text_is_empty(lambda->after) ||
         lambda->macros->len > 0;
}

static bool reach(FoOutput *output, const FoClosure *closure) {
  const FoToken *tokens = output->source->tokens;
  FoNode *last = closure->takes_tail ? output->function->body : closure->first;
  FoMacroCall *calls[] = {tokens[fo_node_first_token(closure->first)].call,
                          tokens[fo_node_last_token(last)].call};
  bool is_reached = !closure->rest || fo_editor_reach(output->editor, closure->rest);
  for (size_t i = 0; i < G_N_ELEMENTS(calls); i++)
    if (calls[i]) {
      fo_editor_expand(output->editor, calls[i]);
      is_reached = false;
    }
  return is_reached;
}

static void wrap_rest(const FoLambda *lambda) {
  FoOutput *output = lambda->output;
  FoNode *rest = lambda->closure->rest;
  FoText *text =
      fo_text_of(output->editor, "return %s{\n%s", heading(lambda, rest), lambda->indent);
  fo_text_inner(text);
  fo_text_fresh_line(text);
  fo_text_add(text, "%s}();", lambda->indent);
  fo_edit_span(output->editor, tail_span(output, rest), FO_LAYER_LOOP, text);
}

/* FO_HAS_ATTRIBUTES also counts the implicit attribute that makes a host strict. */
static bool has_attributes(FoNode *function) {
  FO_FOR_CHILDREN (child, function)
    if (fo_kind_is_attribute(child->kind))
      return true;
  return false;
}

/* Whether the lambda is of a kind that is sure to compile. */
static bool is_plain(const FoLambda *lambda) {
  const FoClosure *closure = lambda->closure;
  FoOutput *output = lambda->output;
  const FoHost *host = output->plan->host;
  FO_FOR_EACH (FoCapture, capture, lambda->outline->captures)
    if (fo_type_is_variable(capture->variable->type) ||
        fo_decl_is(capture->variable->node->decl, FO_HAS_ATTRIBUTES) ||
        (capture->passing == FO_BY_VALUE && !fo_type_is_scalar(capture->variable->type)))
      return false;
  bool has_plain_result =
      !closure->is_deduced && !strchr(fo_lambda_spell(output, closure->result), '(') &&
      (fo_type_is_scalar(closure->result) || closure->result->kind == FO_TYPE_VOID);
  bool returns = closure->returning != FO_RETURNS_CODE || closure->stored->len > 0;
  return fo_unit_cxx_year(output->emitter->unit) >= 2011 && !has_attributes(host->function->node) &&
         lambda->outline->exits->len == 0 &&
         (host->function->node->kind == FO_FUNCTION_DECL ||
          host->function->node->kind == FO_METHOD_DECL) &&
         host->constructs->len == 0 &&
         !fo_function_says(host->function->node, "constexpr consteval") &&
         !closure->needs_plain_twin && (!returns || has_plain_result) && !closure->takes_tail &&
         !output->has_holders &&
         closure->deferred->len + closure->aliases->len + closure->statics->len +
                 closure->call_sites->len + lambda->outline->function_names->len ==
             0;
}

static void wrap(FoOutput *output, const FoOutline *outline) {
  FoEditor *editor = output->editor;
  const FoClosure *closure = outline->closure;
  FoSpan span =
      closure->takes_tail ? tail_span(output, closure->first) : fo_statement_span(closure->first);
  const char *outer = fo_layout_indent(output, span.begin);
  FoLambda lambda = {output,
                     outline,
                     closure,
                     fo_arena_printf(output->arena, "%s%s", outer, fo_layout_step(output)),
                     fo_text_new(editor),
                     fo_text_new(editor),
                     .head = "",
                     .tail = "();",
                     .macros = fo_arena_list(output->arena)};
  fo_lambda_pass_names(&lambda);
  fo_lambda_route_exits(&lambda);
  fo_emit_stale_arms(output, outline);
  editor->needs_check |= !is_plain(&lambda);
  bool has_braces = needs_braces(&lambda) || closure->needs_plain_twin;
  FoText *text = fo_text_of(editor, "%s", closure->needs_plain_twin ? "{ " : "");
  if (closure->needs_plain_twin) {
    fo_editor_fix_counters(editor, output->tree->root, span);
    add_plain_twin(&lambda, text, span);
  }
  if (has_braces) {
    fo_text_add(text, "{");
    fo_text_append(text, lambda.before);
    add_macros(&lambda, text, true);
    fo_text_fresh_line(text);
    fo_text_add(text, "%s", lambda.indent);
  } else {
    lambda.indent = outer;
  }
  fo_text_locate(text, span.begin);
  fo_text_add(text, "%s%s", lambda.head, heading(&lambda, closure->first));
  add_body(&lambda, text);
  fo_text_add(text, "%s", lambda.tail);
  fo_text_append(text, lambda.after);
  add_macros(&lambda, text, false);
  if (has_braces) {
    fo_text_fresh_line(text);
    fo_text_add(text, "%s}%s", outer, closure->needs_plain_twin ? " }" : "");
  }
  fo_edit_span(editor, span, FO_LAYER_MOVE, text);
  if (closure->rest)
    wrap_rest(&lambda);
}

void fo_emit_lambdas(FoOutput *output) {
  FO_FOR_EACH (FoOutline, outline, output->plan->outlines)
    if (reach(output, outline->closure))
      wrap(output, outline);
}
