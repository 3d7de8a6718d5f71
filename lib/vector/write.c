/* Puts a vector loop before a scalar one, which then takes the iterations that remain:
 *
 *   int i = 0;
 *   #if FENV_VECTOR_SIZE
 *   if (i < n) { ... if (the checks pass) for (remaining /= lanes; ...) ... }
 *   #endif
 *   for (; i < n; i++) ...
 */
#include "vector/write.h"

/* Reading the control register takes about as long as 64 iterations of one product. */
enum {
  MAX_UNROLLED = 160,        /* In nodes of the tree. */
  MIN_ITERATIONS_ALONE = 32, /* For a loop that must read the register each time. */
  NEST_PATIENCE = 128,       /* The iterations after which a nest reads it. */
  LIGHT_WEIGHT = 2,          /* A body that weighs no more needs twice the iterations. */
};

/* What a loop's values call for. */
typedef struct {
  guint64 types; /* A bit for each FoTypeKind that has vectors. */
  bool has_asm, has_fma, truncates;
  bool computes_floats; /* It does more than load, store and convert them. */
} Needs;

static void add_needs(Needs *needs, const FoValue *value) {
  if (value->is_uniform)
    return;
  bool is_asm = value->kind == FO_VALUE_SQRT || value->kind == FO_VALUE_FMA;
  FoTypeKind from = value->kind == FO_VALUE_CONVERT ? value->operands[0]->type : FO_TYPE_NONE;
  needs->types |= G_GUINT64_CONSTANT(1) << value->type;
  needs->computes_floats |= value->type == FO_TYPE_FLOAT
                                ? value->kind == FO_VALUE_BINARY || is_asm || from == FO_TYPE_INT
                                : value->type == FO_TYPE_INT && from == FO_TYPE_FLOAT;
  needs->truncates |= value->type == FO_TYPE_INT && fo_loop_is_real(from);
  needs->has_asm |= is_asm;
  needs->has_fma |= value->kind == FO_VALUE_FMA;
  FO_FOR_OPERANDS (operand, value)
    add_needs(needs, *operand);
}

static Needs needs_of(const FoVectorForm *form) {
  Needs needs = {0};
  FO_FOR_EACH (FoStatement, statement, form->statements) {
    add_needs(&needs, statement->value);
    needs.has_asm |= !statement->access && !statement->temporary;
  }
  return needs;
}

static bool has_type(Needs needs, FoTypeKind type) {
  return (needs.types >> type) & 1;
}

/* `gain_lanes` for a vector, and `fixed_gain` for a scalar. */
static void name_temporaries(FoLoopWriter *writer) {
  FoArena *arena = writer->output->arena;
  g_autoptr(GHashTable) taken = g_hash_table_new(g_str_hash, g_str_equal);
  FO_FOR_EACH (FoTemporary, temporary, writer->form.temporaries) {
    g_autofree char *word = g_ascii_strdown(temporary->name, -1);
    g_strdelimit(g_strstrip(g_strdelimit(word, "_", ' ')), " ", '_');
    bool is_scalar = temporary->value && temporary->value->is_uniform;
    const char *stem = fo_arena_printf(arena, is_scalar ? "fixed_%s" : "%s_lanes",
                                       g_ascii_isalpha(*word) ? word : "value");
    const char *name = fo_value_name(writer->output, stem);
    for (unsigned i = 2; !g_hash_table_add(taken, (char *)name); i++)
      name = fo_value_name(writer->output, fo_arena_printf(arena, "%s_%u", stem, i));
    g_hash_table_insert(writer->names, temporary, (char *)name);
  }
}

static const char *name_of(const FoLoopWriter *writer, const FoTemporary *temporary) {
  return g_hash_table_lookup(writer->names, temporary);
}

/* The two ends of the counter's range, with `between` between them. */
static void write_range(FoLoopWriter *writer, const char *pattern, const char *between,
                        bool is_low_first) {
  const FoCountedLoop *loop = writer->loop;
  FoNode *ends[] = {fo_induction_name(loop->counter), loop->bound};
  for (unsigned i = 0; i < 2; i++) {
    FoNode *end = ends[i ^ (is_low_first != (loop->counter->step > 0))];
    fo_line_add(writer, i ? between : "");
    fo_line_add(writer, end ? pattern : "0", end);
  }
}

static void write_index_value(FoLoopWriter *writer, const FoInduction *index, int depth) {
  fo_value_write_as(writer, index->declaration->type->kind, fo_node_initializer(index->declaration),
                    false);
  FO_LINE(writer, depth, ";");
}

/* With floats and doubles together, the floats must still fill a register: GCC would compute in
 * the idle half of one. In a template GCC takes a local enumerator to be dependent, and would treat
 * a vector of that length as a scalar until it is instantiated. */
static void write_declarations(FoLoopWriter *writer, Needs needs) {
  const FoCountedLoop *loop = writer->loop;
  const char *lanes = needs.computes_floats ? "4" : "FENV_VECTOR_SIZE / 8";
  lanes = has_type(needs, FO_TYPE_DOUBLE) ? lanes : "FENV_VECTOR_SIZE / 4";
  FO_LINE(writer, 1, "enum { %s = %s };", writer->lanes, lanes);
  for (FoTypeKind type = FO_TYPE_DOUBLE; type > FO_TYPE_BOOL; type--)
    if (has_type(needs, type))
      FO_LINE(writer, 1, "typedef FENV_VEC(%s, %s) %t;", fo_value_scalar_type(type),
              writer->output->source->unit->is_cxx ? lanes : writer->lanes, type);
  FO_FOR_EACH (FoInduction, index, loop->inductions)
    if (!index->update) {
      fo_line_add(writer, "%s %s%s = ", fo_value_scalar_type(index->declaration->type->kind),
                  fo_node_name(index->declaration),
                  loop->has_branch ? " __attribute__((__unused__))" : "");
      write_index_value(writer, index, 1);
    }
  bool is_integer = fo_type_is_integer(loop->counter->declaration->type);
  fo_line_add(writer,
              is_integer ? "FENV_COUNT %s = FENV_DISTANCE(" : "FENV_COUNT %s = (FENV_COUNT)(",
              writer->remaining);
  write_range(writer, is_integer ? "%n" : "%o", is_integer ? ",~" : " -~", is_integer);
  FO_LINE(writer, 1, loop->includes_bound ? ") + 1;" : ");");
}

static void write_assumptions(FoLoopWriter *writer, bool of_types) {
  const GArray *assumptions = writer->loop->assumptions;
  for (unsigned i = 0; i < assumptions->len; i++) {
    FoAssumption assumption = g_array_index(assumptions, FoAssumption, i);
    if (of_types && assumption.type)
      fo_line_add(writer, "FENV_HAS_TYPE(%s, %p) &&~", fo_value_scalar_type(assumption.type),
                  assumption.span);
    else if (!of_types && !assumption.type)
      fo_line_add(writer, "FENV_IS_CONSTANT(%p) &&~", assumption.span);
  }
}

static void write_overlap(FoLoopWriter *writer, const FoOverlap *overlap) {
  if (overlap->kind == FO_DISJOINT || overlap->kind == FO_MISSES) {
    fo_line_add(writer, overlap->kind == FO_DISJOINT ? "FENV_DISJOINT(" : "FENV_MISSES(");
    fo_value_write_lowest(writer, overlap->first, writer->remaining);
    fo_line_add(writer, ",~");
    fo_value_write_lowest(writer, overlap->second, writer->remaining);
    fo_line_add(writer, ", %s)", writer->remaining);
    return;
  }
  bool rises = writer->loop->direction > 0;
  fo_line_add(writer,
              overlap->kind == FO_FORWARDS ? "FENV_FORWARDS(%n,~%n, %s, %s)"
                                           : "FENV_KEEPS_ORDER(%n,~%n, %s)",
              (rises ? overlap->first : overlap->second)->node,
              (rises ? overlap->second : overlap->first)->node, writer->lanes, writer->remaining);
}

/* Fewer iterations would not win back the time of the checks. */
static void write_checks(FoLoopWriter *writer, bool is_nested) {
  FoOutput *output = writer->output;
  const FoCountedLoop *loop = writer->loop;
  int least = is_nested ? FO_MIN_ITERATIONS : MIN_ITERATIONS_ALONE;
  fo_line_add(writer, "if (");
  write_assumptions(writer, true);
  fo_line_add(writer, "%s >= %d &&~", writer->remaining,
              loop->weight > LIGHT_WEIGHT ? least : 2 * least);
  FO_FOR_EACH (FoOverlap, overlap, loop->overlaps) {
    write_overlap(writer, overlap);
    fo_line_add(writer, " &&~");
  }
  for (unsigned i = 0; i < loop->wrapping->len; i++) {
    FoTerm part = g_array_index(loop->wrapping, FoTerm, i);
    fo_line_add(writer, part.factor > 0 ? "FENV_CAN_RISE(%n, %s) &&~" : "FENV_CAN_FALL(%n, %s) &&~",
                part.node, writer->remaining);
  }
  const char *traps_off = fo_value_name(output, "traps_off");
  FO_LINE(writer, 1,
          is_nested ? "(%s ||~((%s += %s) >= %d &&~(%s = FENV_TRAPS_OFF())))) {"
                    : "FENV_TRAPS_OFF()) {",
          traps_off, fo_value_name(output, "waited"), writer->remaining, NEST_PATIENCE, traps_off);
}

static void write_hoisted(FoLoopWriter *writer) {
  FO_FOR_EACH (FoTemporary, temporary, writer->form.temporaries)
    if (temporary->value)
      FO_LINE(writer, 2, "const %s %s =~%v;",
              temporary->value->is_uniform ? fo_value_scalar_type(temporary->type)
                                           : fo_value_vector_type(writer->output, temporary->type),
              name_of(writer, temporary), temporary->value);
}

static void write_statement(FoLoopWriter *writer, const FoStatement *statement) {
  const FoValue *value = statement->value;
  if (statement->access) {
    fo_line_add(writer, "FENV_VEC_STORE(%t, ", value->type);
    fo_value_write_lowest(writer, statement->access, writer->lanes);
    fo_line_add(writer, ",~%v);", value);
  } else if (statement->temporary) {
    fo_line_add(writer, "%s = %v;", name_of(writer, statement->temporary), value);
  } else {
    fo_line_add(writer,
                value->type == FO_TYPE_FLOAT ? "if (FENV_VEC_ANYF(%v)) break;"
                                             : "if (FENV_VEC_ANY(%v)) break;",
                value);
  }
  fo_line_end(writer, 3, statement->node);
}

/* An index is computed anew, as one step past its last value could overflow. */
static void write_body(FoLoopWriter *writer) {
  FO_FOR_EACH (FoTemporary, temporary, writer->form.temporaries)
    if (!temporary->value)
      FO_LINE(writer, 3, "%t %s;", temporary->type, name_of(writer, temporary));
  FO_FOR_EACH (FoInduction, index, writer->loop->inductions)
    if (!index->update && index->step != 0) {
      fo_line_add(writer, "%s = ", fo_node_name(index->declaration));
      write_index_value(writer, index, 3);
    }
  FO_FOR_EACH (FoStatement, statement, writer->form.statements)
    write_statement(writer, statement);
  FO_FOR_EACH (FoTemporary, temporary, writer->form.temporaries)
    if (temporary->home) {
      fo_line_add(writer, writer->loop->assumptions->len > 0 ? "%n = (__typeof__(%n))" : "%n = ",
                  temporary->home, temporary->home);
      FO_LINE(writer, 3, writer->loop->direction > 0 ? "%s[%s - 1];" : "%s[0];",
              name_of(writer, temporary), writer->lanes);
    } else if (!temporary->is_read) {
      FO_LINE(writer, 3, "(void)%s;", name_of(writer, temporary));
    }
}

static void write_iterations(FoLoopWriter *writer) {
  const FoCountedLoop *loop = writer->loop;
  const char *remaining = writer->remaining;
  /* Neither compiler unrolls it unasked, and a short body would then wait for its own jump. */
  if (loop->node->size <= MAX_UNROLLED)
    fo_text_add(writer->text, "\n#pragma GCC unroll 4");
  fo_line_add(writer, "for (%s /= %s; %s > 0;~%s--", remaining, writer->lanes, remaining,
              remaining);
  FO_FOR_EACH (FoInduction, induction, loop->inductions)
    if (induction->update)
      fo_line_add(writer, induction->step > 0 ? ",~%o += %s" : ",~%o -= %s",
                  fo_induction_name(induction), writer->lanes);
  FO_LINE(writer, 2, ") {");
  write_body(writer);
  FO_LINE(writer, 2, "}");
}

/* Four doubles must fit one register if an `asm` or a fence is to take them. On AArch64, vectors
 * and scalars overflow an integer at different values. */
static void write_condition(FoLoopWriter *writer, Needs needs) {
  FoOutput *output = writer->output;
  const char *width = "";
  if (needs.computes_floats && has_type(needs, FO_TYPE_DOUBLE) &&
      (output->config->gcc || needs.has_asm))
    width = output->config->clang && !needs.has_asm
                ? " && (FENV_VECTOR_SIZE >= 32 || defined __clang__)"
                : " >= 32";
  /* Two lanes do not repay taking both arms of a choice. */
  if (writer->loop->weight_in_arms > 0 && has_type(needs, FO_TYPE_DOUBLE))
    width = " >= 32";
  fo_text_fresh_line(writer->text);
  fo_text_add(writer->text, "#if %s%s%s%s", fo_runtime_use(output, "FENV_VECTOR_SIZE"), width,
              needs.has_fma ? " && defined FENV_VEC_FMA" : "",
              needs.truncates ? " && defined __x86_64__" : "");
}

static void write_vector_loop(FoLoopWriter *writer, bool is_nested) {
  const FoCountedLoop *loop = writer->loop;
  FoNode *counter = fo_induction_name(loop->counter);
  bool rises = loop->counter->step > 0;
  Needs needs = needs_of(&writer->form);
  write_condition(writer, needs);
  /* Once it has inlined the function, GCC may see a short array but not the count of iterations. */
  bool hides_casts = writer->output->config->warns_of_casts && writer->output->source->unit->is_cxx;
  bool is_quiet = writer->output->config->gcc || hides_casts;
  if (is_quiet)
    fo_text_add(writer->text,
                "\n#pragma GCC diagnostic push\n#pragma GCC diagnostic ignored \"-Warray-bounds\"");
  if (hides_casts)
    fo_text_add(writer->text, "\n#pragma GCC diagnostic ignored \"-Wold-style-cast\"");
  fo_line_add(writer, "if (");
  write_assumptions(writer, false);
  fo_line_add(writer, loop->bound ? "%o %s%s %o" : "%o %s%s 0", counter, rises ? "<" : ">",
              loop->includes_bound ? "=" : "", loop->bound);
  FO_LINE(writer, 0, ") {");
  write_declarations(writer, needs);
  if (loop->steps_first)
    FO_LINE(writer, 1, rises ? "%o++;" : "%o--;", counter);
  write_checks(writer, is_nested);
  write_hoisted(writer);
  write_iterations(writer);
  FO_LINE(writer, 1, "}");
  if (loop->steps_first)
    FO_LINE(writer, 1, rises ? "%o--;" : "%o++;", counter);
  FO_LINE(writer, 0, "}");
  fo_text_add(writer->text, "%s", is_quiet ? "\n#pragma GCC diagnostic pop" : "");
  fo_text_add(writer->text, "\n#endif");
}

/* Moves each line of the statement but the first one step to the right. */
static void indent_lines(FoOutput *output, FoSpan span) {
  FoSource *source = output->source;
  FoText *step = fo_text_of(output->editor, "%s", fo_layout_step(output));
  FO_FOR_TOKENS (token, source, ((FoSpan){span.begin + 1, span.end})) {
    unsigned at = token->span.begin;
    bool is_in_call =
        token->call && fo_macro_call_outermost(token->call)->first != token - source->tokens;
    if (!token->in_directive && !is_in_call && fo_source_indent(source, at).end == at)
      fo_edit_span(output->editor, (FoSpan){at, at}, FO_LAYER_LOOP, step);
  }
}

/* Starts the block that will take the statement's place. */
static FoLoopWriter open_block(FoOutput *output, FoNode *statement, int depth) {
  return (FoLoopWriter){output, fo_text_of(output->editor, "{"),
                        fo_source_indent(output->source, fo_node_span(statement).begin), depth,
                        .pieces = fo_arena_array(output->arena, sizeof(FoLinePiece))};
}

static void close_block(FoLoopWriter *writer, FoNode *statement) {
  FO_LINE(writer, -1, "}");
  fo_edit_span(writer->output->editor, fo_statement_span(statement), FO_LAYER_LOOP, writer->text);
  indent_lines(writer->output, fo_statement_span(statement));
}

/* The `;` or `(` before the condition. */
static unsigned before_condition(const FoCountedLoop *loop) {
  return fo_source_live_token(loop->node->tree->source,
                              fo_node_first_token(loop->parts.condition) - 1, -1);
}

/* The loop's own punctuation must be written in the file. */
static bool reach_header(FoOutput *output, const FoCountedLoop *loop) {
  const FoToken *tokens = output->source->tokens;
  unsigned first = fo_node_first_token(loop->node);
  unsigned needed[] = {first, first + 1, before_condition(loop),
                       fo_statement_last_token(loop->node)};
  for (size_t i = 0; i < G_N_ELEMENTS(needed); i++)
    if (tokens[needed[i]].call) {
      fo_editor_expand(output->editor, fo_macro_call_outermost(tokens[needed[i]].call));
      return false;
    }
  return fo_editor_reach(output->editor, loop->node) &&
         fo_editor_reach(output->editor, loop->parts.condition);
}

/* A lambda need not capture a constant whose address the checks take, and a lifted index is no
 * longer a constant expression. */
static bool is_sure_to_compile(const FoCountedLoop *loop) {
  FO_FOR_EACH (FoInduction, induction, loop->inductions)
    if (!induction->update)
      return false;
  return loop->assumptions->len == 0 &&
         (loop->objects->len == 0 || fo_node_function(loop->node)->kind != FO_LAMBDA_EXPR);
}

static void vectorise(FoOutput *output, const FoLoopPlan *plan) {
  const FoCountedLoop *loop = plan->vector;
  if (!reach_header(output, loop))
    return;
  const FoSource *source = output->source;
  bool is_nested = plan->nest != plan->node;
  unsigned first = fo_node_first_token(loop->node);
  unsigned semicolon = before_condition(loop);
  FoLoopWriter writer = open_block(output, loop->node, 1 + is_nested);
  writer.loop = loop;
  writer.form = fo_loop_lower(loop);
  writer.lanes = fo_value_name(output, "lanes");
  writer.remaining = fo_value_name(output, "remaining");
  writer.names = fo_arena_table(output->arena, NULL, NULL);
  name_temporaries(&writer);
  if (loop->parts.init) {
    fo_line_end(&writer, 0, NULL);
    fo_text_copy(writer.text, fo_source_span(source, first + 2, semicolon), FO_ALL_LAYERS, 0);
  }
  write_vector_loop(&writer, is_nested);
  fo_line_end(&writer, 0, NULL);
  if (loop->parts.init) {
    fo_text_copy(writer.text, fo_source_span(source, first, first + 1), FO_LAYER_NAME, 0);
    fo_text_copy(writer.text,
                 fo_source_span(source, semicolon, fo_statement_last_token(loop->node)),
                 FO_ALL_LAYERS, 0);
  } else {
    fo_text_inner(writer.text);
  }
  close_block(&writer, loop->node);
  output->editor->needs_check |= !is_sure_to_compile(loop);
}

static void open_nest(FoOutput *output, FoNode *nest) {
  FoLoopWriter writer = open_block(output, nest, 1);
  fo_text_add(writer.text, "\n#if FENV_VECTOR_SIZE");
  FO_LINE(&writer, 0, "FENV_COUNT %s __attribute__((__unused__)) = 0;",
          fo_value_name(output, "waited"));
  FO_LINE(&writer, 0, "int %s __attribute__((__unused__)) = 0;",
          fo_value_name(output, "traps_off"));
  fo_text_add(writer.text, "\n#endif");
  fo_line_end(&writer, 0, NULL);
  fo_text_inner(writer.text);
  close_block(&writer, nest);
}

void fo_vector_write(FoOutput *output, const GPtrArray *loops) {
  const FoNode *nest = NULL;
  FO_FOR_EACH (FoLoopPlan, loop, loops) {
    if (loop->vector && loop->nest != loop->node && loop->nest != nest)
      open_nest(output, loop->nest);
    if (loop->vector) {
      nest = loop->nest;
      vectorise(output, loop);
    } else if (loop->exacts) {
      fo_exact_write(output, loop->exacts);
    }
  }
}
