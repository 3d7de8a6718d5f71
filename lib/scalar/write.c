/* Puts a fast path before the statements that it serves:
 *
 *   #if FENV_FAST_PATHS
 *   if (FENV_SWITCHES_UNSEEN()) {
 *     ...
 *   } else
 *   #endif
 *   { the statements }
 */
#include "scalar/path.h"

static void write_mode_test(FoPathWriter *writer, const FoValue *mode, const char *before,
                            const char *after) {
  fo_line_add(writer->lines, before);
  fo_path_write_value(writer, mode);
  fo_line_add(writer->lines, after);
}

static bool rounds_in(const FoCountedLoop *code, const FoValue *mode) {
  FO_FOR_EACH (FoValue, value, code->values)
    if (value->mode == mode)
      return true;
  return false;
}

/* A call with an invalid mode would do nothing. No correction gives the nearest number. */
static void write_mode_tests(FoPathWriter *writer) {
  const FoPath *path = writer->path;
  const FoCountedLoop *code = path->code;
  bool corrects = path->method == FO_BY_CORRECTING;
  FO_FOR_EACH (FoValue, mode, code->environment.modes) {
    bool is_nearest = mode->kind == FO_VALUE_MODE && mode->number == FO_TO_NEAREST;
    bool must_be_set = mode == code->environment.final
                           ? corrects || path->carries_mode
                           : corrects && is_nearest && rounds_in(code, mode);
    if (must_be_set && mode != code->entry)
      write_mode_test(writer, mode, "fegetround() == ", " &&~");
    else if (mode->kind != FO_VALUE_MODE)
      write_mode_test(writer, mode, corrects ? "FENV_CAN_CORRECT_TO(" : "FENV_IS_MODE(", ") &&~");
  }
}

static void write_second_test(FoLoopWriter *lines, FoNode *test) {
  FoNode *bound = fo_node_last_child(test);
  if (test->op & (FO_OP_LT | FO_OP_GT))
    fo_line_add(lines, test->op == FO_OP_LT ? "%o + 1 < %o &&~" : "%o - 1 > %o &&~", test + 1,
                bound);
  else if (test->op & (FO_OP_LE | FO_OP_GE))
    fo_line_add(lines, "%o != %o &&~", test + 1, bound);
}

/* Either form is right for any count of iterations. The fast one needs one to repay its switches,
 * or two if each has few. */
static void write_count_tests(FoLoopWriter *lines, FoNode *loop) {
  bool is_ready = loop->kind == FO_WHILE_STMT ||
                  (loop->kind == FO_FOR_STMT && (!fo_node_loop(loop).init || fo_path_lifts(loop)));
  FoNode *test = is_ready ? fo_node_loop(loop).condition : NULL;
  while (test && (test->kind == FO_PAREN_EXPR || fo_node_is_binary(test, FO_OP_AND)))
    test++;
  if (!test || !fo_node_is_binary(test, FO_OPS_COMPARISON) || test->has_side_effects ||
      fo_node_obstacle(test) || fo_type_is_floating(test[1].type))
    return;
  fo_line_add(lines, "%n &&~", test);
  if (lines->loop->environment.switches <= 2 && fo_loop_is_index(test[1].type->kind) &&
      !fo_node_obstacle(test + 1) && !fo_node_obstacle(fo_node_last_child(test)))
    write_second_test(lines, test);
}

/* Whether the first operation to trap would be the same, with the same things stored before it. */
static bool traps_alike(const FoPath *path) {
  bool has_stored = false;
  FO_FOR_EACH (FoValue, value, path->code->values) {
    has_stored |= value->kind == FO_VALUE_STORE && !fo_access_is_private(value->access);
    if (fo_value_is_operation(value) &&
        (has_stored || (value->kind != FO_VALUE_EXTREMUM && !fo_path_corrects(path, value))))
      return false;
  }
  return path->method == FO_BY_CORRECTING;
}

static void write_condition(FoPathWriter *writer, FoNode *first) {
  FoLoopWriter *lines = writer->lines;
  fo_line_add(lines, writer->path->instance ? "if (%s &&~" : "if (", writer->path->instance);
  fo_checks_write_constants(lines);
  fo_checks_write_types(lines);
  if (writer->path->method == FO_BY_HOISTING)
    write_count_tests(lines, first);
  FO_FOR_EACH (FoOverlap, pair, writer->path->apart)
    fo_line_add(lines, "FENV_DISJOINT(%a, %a) &&~", pair->first, pair->second);
  write_mode_tests(writer);
  fo_line_add(lines,
              traps_alike(writer->path) ? "FENV_MODE_UNSEEN()) " : "FENV_SWITCHES_UNSEEN()) ");
  FO_LINE(lines, 0, "{");
}

static bool switches_back(const FoCountedLoop *code) {
  bool has_left = false;
  FO_FOR_EACH (FoValue, value, code->values) {
    if (has_left && value->mode == code->entry)
      return true;
    has_left |= value->mode && value->mode != code->entry;
  }
  return has_left && code->environment.final == code->entry;
}

static bool needs_entry_mode(const FoPathWriter *writer) {
  const FoPath *path = writer->path;
  const FoCountedLoop *code = path->code;
  if (path->method == FO_BY_MERGING)
    return fo_path_count_uses(writer, code->entry) > 0 || switches_back(code);
  bool returns_to_it = code->environment.final == code->entry || rounds_in(code, code->entry);
  return g_ptr_array_find(code->values, code->entry, NULL) ||
         (path->method != FO_BY_CORRECTING && returns_to_it);
}

static void write_straight(FoPathWriter *writer) {
  fo_path_write_variables(writer, 1);
  fo_path_write_statements(writer, 1);
  if (writer->path->code->result)
    fo_path_write_return(writer, 1);
}

typedef void Copy(FoLoopWriter *lines, unsigned first, unsigned last);

static void quote_tokens(FoLoopWriter *lines, unsigned first, unsigned last) {
  fo_text_quote(lines->text, fo_source_span(lines->output->source, first, last),
                FO_LAYER_FENCE | FO_LAYER_NAME);
}

/* They keep their edits and their line numbers. */
static void move_tokens(FoLoopWriter *lines, unsigned first, unsigned last) {
  fo_text_copy(lines->text, fo_source_span(lines->output->source, first, last), FO_ALL_LAYERS, 0);
}

/* Copies the loop up to the token, without a first clause that has been lifted out of it. */
static void copy_loop(FoLoopWriter *lines, FoNode *loop, unsigned last, Copy *copy) {
  unsigned first = fo_node_first_token(loop);
  if (fo_path_lifts(loop)) {
    copy(lines, first, first + 1);
    first = fo_statement_last_token(fo_node_loop(loop).init);
  }
  copy(lines, first, last);
}

/* A loop that makes no iteration leaves the mode as it is. */
static void write_loop(FoPathWriter *writer, FoNode *loop) {
  FoLoopWriter *lines = writer->lines;
  const FoCountedLoop *code = writer->path->code;
  const FoSource *source = lines->output->source;
  const FoValue *mode = writer->path->mode;
  const FoValue *final = code->environment.final;
  FoNode *body = fo_node_loop(loop).body;
  bool may_keep_mode = final != code->entry && !writer->path->carries_mode;
  if (may_keep_mode)
    FO_LINE(lines, 1, "int $final_mode = fegetround();");
  if (may_keep_mode || mode != final)
    fo_path_write_switch(writer, mode, 1);
  fo_line_end(lines, 1, NULL);
  copy_loop(lines, loop, fo_source_live_token(source, fo_node_first_token(body) - 1, -1),
            quote_tokens);
  fo_text_add(lines->text, " {");
  fo_path_write_variables(writer, 2);
  if (may_keep_mode) {
    write_mode_test(writer, final, "$final_mode = ", ";");
    fo_line_end(lines, 2, NULL);
  }
  fo_path_write_statements(writer, 2);
  FO_LINE(lines, 1, loop->kind == FO_DO_STMT ? "} " : "}");
  if (loop->kind == FO_DO_STMT)
    quote_tokens(lines, fo_source_live_token(source, fo_statement_last_token(body) + 1, 1),
                 fo_statement_last_token(loop));
  if (may_keep_mode && mode == final)
    write_mode_test(writer, mode, "if ($final_mode != ", ") ");
  if (may_keep_mode)
    FO_LINE(lines, 1, "fesetround($final_mode);");
  else if (mode != final)
    fo_path_write_switch(writer, final, 1);
}

static void write_path(FoLoopWriter *lines, const FoStretch *stretch, const FoPath *path,
                       const char *slow_path) {
  FoArena *arena = lines->output->arena;
  FoPathWriter writer = {lines,
                         path,
                         slow_path,
                         fo_arena_table(arena, NULL, NULL),
                         fo_arena_table(arena, NULL, NULL),
                         fo_arena_table(arena, NULL, NULL)};
  lines->loop = path->code;
  fo_path_choose_names(&writer);
  write_condition(&writer, stretch->first);
  if (path->instance) {
    FO_LINE(lines, 1, "if constexpr (%s) {", path->instance);
    lines->depth++;
  }
  if (needs_entry_mode(&writer))
    FO_LINE(lines, 1, "const int $entry_mode = fegetround();");
  if (path->method == FO_BY_HOISTING)
    write_loop(&writer, stretch->first);
  else
    write_straight(&writer);
  if (!path->instance)
    return;
  /* The label must have a use in the other instances too. */
  lines->depth--;
  if (slow_path) {
    FO_LINE(lines, 1, "} else {");
    FO_LINE(lines, 2, "goto %s;", slow_path);
  }
  FO_LINE(lines, 1, "}");
}

/* Returns whether it has turned warnings off. */
static bool write_opening(FoLoopWriter *lines, const FoStretch *stretch) {
  static const char *const COMMENTS[] = {
      "/* The code below with no change of mode: each result is corrected by its error. */",
      "/* The code below, with fewer changes of mode. */",
      "/* The loop below, with its changes of mode moved out. */"};
  const FoPath *leader = stretch->paths->pdata[0];
  FoOutput *output = lines->output;
  bool may_fuse = false;
  FO_FOR_EACH (FoPath, path, stretch->paths)
    may_fuse |= path->may_fuse;
  fo_text_fresh_line(lines->text);
  fo_text_add(lines->text, "#if %s%s%s%s%s", fo_runtime_use(output, "FENV_FAST_PATHS"),
              leader->method == FO_BY_CORRECTING ? " > 1" : "", may_fuse ? " && !" : "",
              may_fuse ? fo_runtime_use(output, "FENV_HAS_FMA") : "",
              leader->instance ? FO_TAKES_INSTANCES : "");
  bool is_silenced = fo_line_silence(lines, leader->instance, "");
  FO_LINE(lines, 0, "%s", COMMENTS[leader->method]);
  return is_silenced;
}

static bool corrects_any(const FoStretch *stretch) {
  FO_FOR_EACH (FoPath, path, stretch->paths)
    FO_FOR_EACH (FoValue, value, path->code->values)
      if (fo_path_corrects(path, value))
        return true;
  return false;
}

/* After a path that returns, the statements need be no branch. */
static bool follows_on(const FoLoopWriter *lines, const FoStretch *stretch) {
  const FoPath *leader = stretch->paths->pdata[0];
  return leader->code->result && !fo_line_declares_first(lines);
}

/* After an `else` on another line, that draws -Wmisleading-indentation. */
static bool has_more_on_line(const FoSource *source, FoNode *last) {
  const FoToken *end = &source->tokens[fo_statement_last_token(last)];
  const FoToken *next = &source->tokens[fo_source_live_token(source, end - source->tokens + 1, 1)];
  return !fo_token_is(next, "}") &&
         !memchr(source->text + end->span.end, '\n', next->span.begin - end->span.end);
}

/* Clang pairs the first `if` after `else label:` or `else do` with that `else`. So one is added. */
static bool may_mislead(const FoCountedLoop *code) {
  FO_FOR_LOOP_NODES (node, code)
    if (node->kind == FO_IF_STMT && fo_node_is_placed(node) &&
        has_more_on_line(node->tree->source, node))
      return true;
  return false;
}

static void write_paths(FoLoopWriter *lines, const FoStretch *stretch, const char *slow_path) {
  const FoPath *leader = stretch->paths->pdata[0];
  bool is_silenced = write_opening(lines, stretch);
  FO_FOR_EACH (FoPath, path, stretch->paths) {
    fo_line_add(lines, path == leader ? "" : "} else ");
    write_path(lines, stretch, path, slow_path);
  }
  fo_text_add(lines->text, "%s", is_silenced ? "\n#pragma GCC diagnostic pop" : "");
  FO_LINE(lines, 0, follows_on(lines, stretch) ? "}" : "} else");
  if (stretch->first->kind == FO_DO_STMT && !slow_path && !follows_on(lines, stretch) &&
      may_mislead(leader->code))
    fo_text_add(lines->text, " if (1)");
  if (slow_path)
    FO_LINE(lines, -1,
            follows_on(lines, stretch)  ? "%s:;"
            : may_mislead(leader->code) ? "%s: if (1)"
                                        : "%s:",
            slow_path);
  fo_text_add(lines->text, "\n#endif");
}

static void write_lifted_clause(FoLoopWriter *lines, FoNode *loop) {
  fo_line_end(lines, 0, NULL);
  move_tokens(lines, fo_node_first_token(loop) + 2,
              fo_statement_last_token(fo_node_loop(loop).init));
}

/* To check the output would cost several times as much as the rest of the rewrite. This holds for
 * a path that takes no address, in a plain function that has <fenv.h> above it. */
static bool is_sure_to_compile(FoOutput *output, const FoStretch *stretch) {
  const FoPath *path = stretch->paths->pdata[0];
  const FoCountedLoop *code = path->code;
  FoNode *function = fo_node_function(stretch->first);
  if (stretch->paths->len > 1 || path->method == FO_BY_HOISTING || path->instance ||
      path->apart->len > 0 || code->has_helpers || code->result || code->assumptions->len > 0 ||
      function != output->tree->root || function->kind != FO_FUNCTION_DECL ||
      fo_decl_is(function->decl, FO_IS_CONSTEXPR))
    return false;
  FO_FOR_EACH (FoAccess, access, code->accesses)
    if (access->anchor.is_part)
      return false;
  bool has_header = false;
  for (FoNode *node = stretch->first; node < fo_node_end(stretch->last); node++)
    has_header |= node->kind == FO_CALL_EXPR && fo_decl_is(node->decl, FO_IS_SYSTEM) &&
                  g_str_equal(fo_decl_name(node->decl), "fesetround");
  return has_header;
}

static void write_stretch(FoOutput *output, const FoStretch *stretch, GHashTable *labels) {
  const FoPath *leader = stretch->paths->pdata[0];
  FoNode *first = stretch->first;
  FoSpan span = {fo_statement_span(first).begin, fo_statement_span(stretch->last).end};
  bool is_loop = leader->method == FO_BY_HOISTING;
  bool lifts = is_loop && fo_path_lifts(first);
  bool is_nested = lifts || first->parent->kind != FO_COMPOUND_STMT;
  FoLoopWriter lines = fo_line_writer(output, first, is_nested);
  bool needs_block = !follows_on(&lines, stretch) && !is_loop &&
                     (first != stretch->last || first->kind != FO_COMPOUND_STMT);
  fo_text_add(lines.text, "%s", is_nested ? "{" : "");
  if (lifts)
    write_lifted_clause(&lines, first);
  write_paths(&lines, stretch,
              corrects_any(stretch) ? fo_value_new_name(output, labels, "slow_path") : NULL);
  if (needs_block)
    FO_LINE(&lines, 0, "{");
  fo_line_end(&lines, needs_block, NULL);
  if (lifts)
    copy_loop(&lines, first, fo_statement_last_token(first), move_tokens);
  else
    fo_text_inner(lines.text);
  if (needs_block || is_nested) {
    FO_LINE(&lines, -is_nested, "}");
    fo_text_set_margin(lines.text, fo_layout_step(output));
  }
  if (has_more_on_line(output->source, stretch->last))
    fo_line_end(&lines, -is_nested, NULL);
  fo_edit_span(output->editor, span, FO_LAYER_LOOP, lines.text);
  output->editor->needs_check |= !is_sure_to_compile(output, stretch);
}

void fo_scalar_write(FoOutput *output, const FoScalarPlan *scalar) {
  g_autoptr(GHashTable) labels = g_hash_table_new(g_str_hash, g_str_equal);
  FO_FOR_EACH (FoStretch, stretch, scalar->stretches)
    write_stretch(output, stretch, labels);
  FO_FOR_EACH (FoNode, call, scalar->calls)
    fo_call_write(output, call);
}
