/* Puts a vector loop before a scalar one, which then takes the iterations that remain:
 *
 *   int i = 0;
 *   #if FENV_VECTOR_SIZE
 *   if (i < n) { ... if (the checks pass) for (remaining /= lanes; ...) ... }
 *   #endif
 *   for (; i < n; i++) ...
 */
#include "vector/write.h"

/* What a loop's values call for. */
typedef struct {
  guint64 types; /* A bit for each FoTypeKind that has vectors. */
  bool has_asm, has_fma, rounds, truncates;
  bool computes_floats; /* It does more than load, store and convert 32-bit numbers. */
} Needs;

static void add_needs(Needs *needs, const FoVectorLoop *vector, const FoValue *value) {
  FoTypeKind from = value->operands[0] ? value->operands[0]->type : FO_TYPE_NONE;
  bool is_masked = value->access && value->type && fo_vector_shape(vector, value) == FO_MASKED;
  bool converts = value->kind == FO_VALUE_CONVERT;
  needs->types |= G_GUINT64_CONSTANT(1) << value->type;
  needs->computes_floats |=
      converts ? (fo_loop_is_index(from) && value->type == FO_TYPE_FLOAT) ||
                     (from == FO_TYPE_FLOAT && value->type == FO_TYPE_INT)
               : fo_number_type(fo_value_is_call(value) ? from : value->type).size == 4 &&
                     (is_masked || fo_value_is_operation(value) || value->kind == FO_VALUE_COMPARE);
  needs->truncates |= converts && value->type == FO_TYPE_INT && fo_loop_is_real(from);
  needs->has_asm |= is_masked || fo_value_is_call(value) || value->kind == FO_VALUE_EXIT ||
                    value->kind == FO_VALUE_SKIP || value->kind == FO_VALUE_COUNT ||
                    value == vector->changes || value->kind == FO_VALUE_FENCE;
  needs->has_fma |= value->kind == FO_VALUE_FMA;
  needs->rounds |= value->kind >= FO_VALUE_RINT && value->kind <= FO_VALUE_TRUNC;
}

static Needs needs_of(const FoVectorLoop *vector) {
  Needs needs = {0};
  FO_FOR_EACH (FoValue, value, vector->values)
    if (fo_value_is_vector(value))
      add_needs(&needs, vector, value);
  return needs;
}

/* The two ends of the counter's range, with `between` between them. */
static void write_range(FoLoopWriter *writer, const char *pattern, const char *between,
                        bool is_low_first) {
  FoCount count = writer->loop->count;
  FoNode *ends[] = {count.position, count.bound};
  for (unsigned i = 0; i < 2; i++) {
    FoNode *end = ends[i ^ (is_low_first != (count.counter->step > 0))];
    fo_line_add(writer, i ? between : "");
    fo_line_add(writer, end ? pattern : "0", end);
  }
}

/* How many iterations the loop has left, which is at least one. */
static void write_remaining(FoLoopWriter *writer) {
  const FoCountedLoop *loop = writer->loop;
  FoNode *range = loop->count.counter ? NULL : loop->ranges->pdata[0];
  if (loop->end) {
    fo_line_add(writer, "(FENV_COUNT)(%o -~%o)", loop->end, range);
  } else if (range) {
    fo_line_add(writer, fo_type_is_array(range->type) ? "sizeof(%n) / sizeof(*%o)" : "%o.size()",
                range, range);
  } else {
    bool is_integer = fo_type_is_integer(loop->count.counter->declaration->type);
    int step = (int)ABS(loop->count.counter->step);
    fo_line_add(writer, step > 1 && !loop->count.includes_bound ? "(" : "");
    fo_line_add(writer, is_integer ? "FENV_DISTANCE(" : "(FENV_COUNT)(");
    write_range(writer, is_integer ? "%n" : "%o", is_integer ? ",~" : " -~", is_integer);
    fo_line_add(writer, step > 1 && !loop->count.includes_bound ? ") - 1)" : ")");
    fo_line_add(writer, step > 1 ? " / %d" : "", step);
    fo_line_add(writer, step > 1 || loop->count.includes_bound ? " + 1" : "");
  }
}

/* With floats and doubles together, the floats must still fill a register: GCC would compute in
 * the idle half of one. In a template GCC takes a local enumerator to be dependent, and would treat
 * a vector of that length as a scalar until it is instantiated. */
static void write_declarations(FoLoopWriter *writer, Needs needs) {
  const FoCountedLoop *loop = writer->loop;
  const char *lanes = needs.computes_floats ? "4" : "FENV_VECTOR_SIZE / 8";
  lanes = writer->vector->widest == FO_TYPE_DOUBLE ? lanes : "FENV_VECTOR_SIZE / 4";
  if (writer->vector->carried)
    lanes = fo_arena_printf(loop->arena, "%d", FO_CARRIED_LANES);
  FO_LINE(writer, 1, "enum { $lanes = %s };", lanes);
  for (FoTypeKind type = FO_TYPE_DOUBLE; type > FO_TYPE_BOOL; type--)
    if (needs.types >> type & 1)
      FO_LINE(writer, 1, "typedef FENV_VEC(%s, %s) %t;", fo_number_type(type).scalar,
              writer->output->source->unit->is_cxx ? lanes : fo_value_name(writer->output, "lanes"),
              type);
  FO_FOR_EACH (FoInduction, index, loop->inductions) {
    FoTypeKind type = index->declaration->type->kind;
    if (index->is_inner && fo_node_holds(loop->node, index->declaration))
      FO_LINE(writer, 1, "%s %s;", fo_number_type(type).scalar, fo_node_name(index->declaration));
    if (index->update)
      continue;
    fo_line_add(writer, "%s %s __attribute__((__unused__)) =~", fo_number_type(type).scalar,
                fo_node_name(index->declaration));
    fo_value_write_as(writer, type, fo_node_initializer(index->declaration), false);
    FO_LINE(writer, 1, ";");
  }
  if (loop->inner.counter && writer->vector->overlaps->len > 0)
    FO_LINE(writer, 1, "FENV_COUNT $first[%d] __attribute__((__unused__));",
            writer->vector->overlaps->len);
  fo_line_add(writer, "FENV_COUNT $remaining = ");
  write_remaining(writer);
  FO_LINE(writer, 1, ";");
}

/* Four doubles must fit one register if an `asm` or a fence is to take them. On AArch64, vectors
 * and scalars overflow an integer at different values. */
static void write_condition(FoLoopWriter *writer, Needs needs) {
  FoOutput *output = writer->output;
  bool has_doubles = writer->vector->widest == FO_TYPE_DOUBLE;
  const char *width = "";
  if (needs.computes_floats && has_doubles && (output->config->gcc || needs.has_asm))
    width = output->config->clang && !needs.has_asm
                ? " && (FENV_VECTOR_SIZE >= 32 || defined __clang__)"
                : " >= 32";
  if (writer->vector->needs_width && has_doubles)
    width = " >= 32";
  fo_text_fresh_line(writer->text);
  fo_text_add(writer->text, "#if %s%s%s%s%s%s", fo_runtime_use(output, "FENV_VECTOR_SIZE"), width,
              needs.has_fma ? " && defined FENV_VEC_FMA" : "",
              needs.rounds ? " && defined FENV_AS_RINT" : "",
              needs.truncates ? " && defined __x86_64__" : "",
              writer->vector->instance ? FO_TAKES_INSTANCES : "");
}

/* Once it has inlined the function, GCC may see a short array but not the count of iterations. */
static bool silence_warnings(FoLoopWriter *writer) {
  const FoConfig *config = writer->output->config;
  GString *lines = fo_arena_string(writer->output->arena);
  if (config->gcc)
    g_string_append(lines, "\n#pragma GCC diagnostic ignored \"-Warray-bounds\"");
  if (config->gcc && writer->vector->batch.stages > 1)
    g_string_append(
        lines,
        "\n#ifndef __clang__\n#pragma GCC diagnostic ignored \"-Wmaybe-uninitialized\"\n#endif");
  return fo_line_silence(writer, writer->vector->instance, lines->str);
}

static void write_opening(FoLoopWriter *writer) {
  const FoCountedLoop *loop = writer->loop;
  FoCount count = loop->count;
  FO_LINE(writer, 0, "/* " FO_VECTOR_LOOP_TITLE " */");
  /* A loop that tests types and has no checksum would count as one that has lost it. */
  if (writer->output->config->in_place || loop->assumptions->len > 0)
    FO_LINE(writer, 0, "/* Run fenv-outline after you edit either. " FO_BLANK_CHECKSUM " */");
  fo_line_add(writer, writer->vector->instance ? "if constexpr (%s)~if (" : "if (",
              writer->vector->instance);
  fo_checks_write_constants(writer);
  if (count.counter)
    fo_line_add(writer, count.bound ? "%o %s%s %o" : "%o %s%s 0", count.position,
                count.counter->step > 0 ? "<" : ">", count.includes_bound ? "=" : "", count.bound);
  else if (loop->end)
    fo_line_add(writer, "%o != %o", loop->ranges->pdata[0], loop->end);
  else
    fo_line_add(writer,
                fo_loop_is_container(((FoNode *)loop->ranges->pdata[0])->type) ? "%o.size() > 0"
                                                                               : "sizeof(%n) > 0",
                loop->ranges->pdata[0]);
  FO_LINE(writer, 0, ") {");
}

static void write_vector_loop(FoLoopWriter *writer, bool is_nested) {
  FoCount count = writer->loop->count;
  Needs needs = needs_of(writer->vector);
  write_condition(writer, needs);
  bool is_silenced = silence_warnings(writer);
  write_opening(writer);
  write_declarations(writer, needs);
  if (writer->vector->batch.leaves_last)
    FO_LINE(writer, 1, "$remaining--;");
  if (count.steps_first)
    FO_LINE(writer, 1, count.counter->step > 0 ? "%o++;" : "%o--;", count.counter->name);
  fo_line_add(writer, "if (");
  fo_checks_write(writer, is_nested);
  FO_LINE(writer, 1, ") {");
  fo_stages_write(writer);
  FO_LINE(writer, 1, "}");
  if (count.steps_first)
    FO_LINE(writer, 1, count.counter->step > 0 ? "%o--;" : "%o++;", count.counter->name);
  FO_LINE(writer, 0, "}");
  fo_text_add(writer->text, "%s\n#endif", is_silenced ? "\n#pragma GCC diagnostic pop" : "");
}

/* Starts the block that will take the statement's place. */
static FoLoopWriter open_block(FoOutput *output, FoNode *statement) {
  FoLoopWriter writer = fo_line_writer(output, statement, 1);
  fo_text_add(writer.text, "{");
  return writer;
}

/* Hints stay with the scalar loop. */
static FoSpan span_with_hints(FoNode *statement) {
  const FoDirective *hint = fo_vector_first_hint(statement);
  FoSpan span = fo_statement_span(statement);
  return (FoSpan){hint ? hint->span.begin : span.begin, span.end};
}

static void close_block(FoLoopWriter *writer, FoNode *statement) {
  FO_LINE(writer, -1, "}");
  fo_edit_span(writer->output->editor, span_with_hints(statement), FO_LAYER_LOOP, writer->text);
  fo_text_set_margin(writer->text, fo_layout_step(writer->output));
}

/* The `;` or `(` before the condition. */
static unsigned before_condition(const FoCountedLoop *loop) {
  return fo_source_live_token(loop->node->tree->source,
                              fo_node_first_token(loop->count.parts.condition) - 1, -1);
}

/* The loop's own punctuation must be written in the file. */
static bool reach_header(FoOutput *output, const FoCountedLoop *loop) {
  const FoToken *tokens = output->source->tokens;
  unsigned first = fo_node_first_token(loop->node);
  FoNode *condition = loop->count.parts.condition;
  unsigned needed[] = {first, first + 1, condition ? before_condition(loop) : first,
                       fo_statement_last_token(loop->node)};
  for (size_t i = 0; i < G_N_ELEMENTS(needed); i++)
    if (tokens[needed[i]].call) {
      fo_editor_expand(output->editor, fo_macro_call_outermost(tokens[needed[i]].call));
      return false;
    }
  return fo_editor_reach(output->editor, loop->node) &&
         (!condition || fo_editor_reach(output->editor, condition));
}

/* A lambda need not capture a constant whose address the checks take, a lifted index is no longer a
 * constant expression, and <fenv.h> may come later than the loop. */
static bool is_sure_to_compile(const FoVectorLoop *vector) {
  const FoCountedLoop *loop = vector->loop;
  FO_FOR_EACH (FoInduction, induction, loop->inductions)
    if (!induction->update || induction->is_inner)
      return false;
  return loop->assumptions->len == 0 && !loop->has_helpers && !vector->instance &&
         loop->count.counter && !fo_loop_uses_environment(loop) &&
         (loop->objects->len == 0 || fo_node_function(loop->node)->kind != FO_LAMBDA_EXPR);
}

/* The scalar loop over a range starts after the elements that are done. */
static void skip_done(FoLoopWriter *writer, const FoCountedLoop *loop) {
  FoOutput *output = writer->output;
  const char *opening = fo_arena_printf(
      output->arena, "%s(%s, ", fo_runtime_use(output, loop->end ? "FENV_AFTER" : "FENV_REST"),
      fo_value_name(output, "done"));
  FO_LINE(writer, 0, "__PTRDIFF_TYPE__ $done = 0;");
  FO_FOR_EACH (FoNode, range, loop->ranges)
    if (fo_editor_reach(output->editor, range))
      fo_edit_node(output->editor, range, FO_LAYER_LOOP,
                   fo_text_wrap(output->editor, opening, ")"));
}

/* Whether a jump can stand first in the body, and lead back to the vector loop. */
static bool can_resume(const FoLoopWriter *writer, const FoCountedLoop *loop, FoNode *written) {
  if (!loop->environment.tested || !loop->count.counter || loop->count.steps_first ||
      fo_line_declares_first(writer))
    return false;
  FoNode *body = fo_node_loop(written).body;
  const FoToken *brace = &body->tree->source->tokens[fo_node_first_token(body)];
  return body->kind == FO_COMPOUND_STMT && !brace->call && !brace[1].call &&
         !brace[1].in_directive && !fo_token_is(brace + 1, "_Pragma");
}

/* The scalar loop does the block in which a flag was up, and then hands back. */
static void write_resumption(FoLoopWriter *writer, const FoLoopPlan *plan, GHashTable *labels) {
  FoOutput *output = writer->output;
  const FoVectorLoop *vector = plan->vectors->pdata[0];
  const char *label = fo_value_new_name(output, labels, "next_block");
  const char *test = fo_arena_printf(output->arena, "\n#if FENV_VECTOR_SIZE && %s",
                                     fo_runtime_use(output, "FENV_FAST_PATHS"));
  fo_text_add(writer->text, "%s", test);
  FO_LINE(writer, 0, "int $redone;");
  FO_LINE(writer, -1, "%s:", label);
  FO_LINE(writer, 0, "$redone = 0;");
  fo_text_add(writer->text, "\n#endif");

  FoNode *body = fo_node_loop(plan->node).body;
  unsigned after_brace = fo_node_span(body).begin + 1;
  FoLoopWriter jump = fo_line_writer(output, plan->node, 1);
  fo_text_add(jump.text, "%s", test);
  FO_LINE(&jump, 0, "if (++$redone > %d * FENV_VECTOR_SIZE) goto %s;",
          fo_stages_parts(vector) / fo_number_type(vector->widest).size, label);
  fo_text_add(jump.text, "\n#endif");
  if (!strchr("\r\n", output->source->text[after_brace]))
    fo_line_end(&jump, 0, NULL);
  fo_edit_span(output->editor, (FoSpan){after_brace, after_brace}, FO_LAYER_LOOP, jump.text);
}

static void vectorise(FoOutput *output, const FoLoopPlan *plan, GHashTable *labels) {
  const FoCountedLoop *loop = ((FoVectorLoop *)plan->vectors->pdata[0])->loop;
  if (!reach_header(output, loop))
    return;
  const FoSource *source = output->source;
  bool is_nested = plan->nest != plan->node;
  unsigned first = fo_node_first_token(loop->node);
  unsigned semicolon = loop->count.parts.init ? before_condition(loop) : 0;
  FoLoopWriter writer = open_block(output, plan->node);
  writer.margin = is_nested;
  if (!loop->count.counter)
    skip_done(&writer, loop);
  if (semicolon) {
    fo_line_end(&writer, 0, NULL);
    fo_text_copy(writer.text, fo_source_span(source, first + 2, semicolon), FO_ALL_LAYERS, 0);
  }
  if (can_resume(&writer, loop, plan->node))
    write_resumption(&writer, plan, labels);
  FO_FOR_EACH (FoVectorLoop, vector, plan->vectors) {
    fo_vector_lower(vector);
    writer.vector = vector;
    writer.loop = vector->loop;
    fo_value_name_all(&writer);
    write_vector_loop(&writer, is_nested);
    output->editor->needs_check |= !is_sure_to_compile(vector);
  }
  fo_line_end(&writer, 0, NULL);
  if (semicolon) {
    FoSpan opening = {span_with_hints(plan->node).begin, source->tokens[first + 1].span.end};
    fo_text_copy(writer.text, opening, FO_LAYER_NAME, 0);
    fo_text_copy(writer.text,
                 fo_source_span(source, semicolon, fo_statement_last_token(loop->node)),
                 FO_ALL_LAYERS, 0);
  } else {
    fo_text_inner(writer.text);
  }
  close_block(&writer, plan->node);
}

static void open_nest(FoOutput *output, FoNode *nest) {
  FoLoopWriter writer = open_block(output, nest);
  fo_text_add(writer.text, "\n#if FENV_VECTOR_SIZE");
  FO_LINE(&writer, 0, "FENV_COUNT $waited __attribute__((__unused__)) = 0;");
  FO_LINE(&writer, 0, "int $traps_off __attribute__((__unused__)) = 0;");
  fo_text_add(writer.text, "\n#endif");
  fo_line_end(&writer, 0, NULL);
  fo_text_inner(writer.text);
  close_block(&writer, nest);
}

void fo_vector_write(FoOutput *output, const GPtrArray *loops) {
  const FoNode *nest = NULL;
  g_autoptr(GHashTable) labels = g_hash_table_new(g_str_hash, g_str_equal);
  FO_FOR_EACH (FoLoopPlan, loop, loops) {
    if (loop->vectors->len > 0 && loop->nest != loop->node && loop->nest != nest)
      open_nest(output, loop->nest);
    if (loop->vectors->len > 0) {
      nest = loop->nest;
      vectorise(output, loop, labels);
    } else if (loop->exacts) {
      fo_exact_write(output, loop->exacts);
    }
  }
}
