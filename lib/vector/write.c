/* Puts a vector loop before a scalar one, which then takes the turns that are left:
 *
 *   int i = 0;
 *   #if FENV_VECTOR_SIZE
 *   if (i < n) { ... if (the checks pass) for (left /= lanes; ...) ... }
 *   #endif
 *   for (; i < n; i++) ...
 */
#include "vector/write.h"
#include "syntax/macro.h"

enum {
  MAX_UNROLLED = 160,   /* In nodes of the tree. */
  MIN_TURNS_ALONE = 32, /* For a loop that must read the control register itself. */
};

/* What a loop's values call for. */
typedef struct {
  guint64 types; /* A bit for each FoTypeKind that has vectors. */
  bool has_asm, has_fma, truncates;
  bool computes_floats; /* It does more than load, store and convert them. */
} Needs;

typedef struct {
  FoLanesWriter lanes;
  FoOutput *output;
  FoText *text;
  FoSpan indent;            /* Of the loop. As a copy, it shrinks when the loop is moved. */
  int depth;                /* The steps of indentation that are added to it. */
  const char *left, *width; /* The names of the number of turns left, and of lanes. */
} Writer;

static void add_needs(Needs *needs, const FoLanes *value) {
  if (!value || value->is_uniform)
    return;
  needs->types |= G_GUINT64_CONSTANT(1) << value->type;
  needs->computes_floats |=
      value->type == FO_TYPE_FLOAT &&
      (value->kind == FO_LANES_BINARY || value->kind >= FO_LANES_SQRT ||
       (value->kind == FO_LANES_CONVERT && value->operands[0]->type == FO_TYPE_INT));
  if (value->kind == FO_LANES_CONVERT && value->type == FO_TYPE_INT) {
    needs->truncates |= fo_lanes_is_real(value->operands[0]->type);
    needs->computes_floats |= value->operands[0]->type == FO_TYPE_FLOAT;
  }
  needs->has_asm |= value->kind >= FO_LANES_SQRT;
  needs->has_fma |= value->kind == FO_LANES_FMA;
  for (size_t i = 0; i < G_N_ELEMENTS(value->operands); i++)
    add_needs(needs, value->operands[i]);
}

static Needs needs_of(const FoVectorLoop *loop) {
  Needs needs = {0};
  FO_FOR_EACH (FoLaneStep, step, loop->steps) {
    add_needs(&needs, step->value);
    needs.has_asm |= step->kind == FO_LANES_LEAVE;
  }
  return needs;
}

static bool has_type(Needs needs, FoTypeKind type) {
  return (needs.types >> type) & 1;
}

static void start_line(Writer *writer, int depth) {
  fo_text_add(writer->text, "\n");
  fo_text_quote(writer->text, writer->indent, 0);
  for (depth += writer->depth; depth > 0; depth--)
    fo_text_add(writer->text, "%s", fo_layout_step(writer->output));
}

/* Each @ in `pattern` stands for the next of the nodes, and each # for it as an operand. */
static void write_quoting(Writer *writer, const char *pattern, FoNode *first, FoNode *second) {
  for (size_t length; pattern[length = strcspn(pattern, "@#")]; pattern += length + 1) {
    fo_text_add(writer->text, "%.*s", (int)length, pattern);
    fo_lanes_quote(&writer->lanes, first, pattern[length] == '#');
    first = second;
  }
  fo_text_add(writer->text, "%s", pattern);
}

static void name_variables(Writer *writer) {
  FoOutput *output = writer->output;
  g_autoptr(GHashTable) taken = g_hash_table_new(g_str_hash, g_str_equal);
  FO_FOR_EACH (FoLaneVariable, variable, writer->lanes.loop->variables) {
    const char *stem = fo_arena_printf(output->arena, "%s_%s", variable->wish,
                                       variable->is_vector ? "lanes" : "once");
    const char *name = fo_name_local(output, stem);
    for (unsigned i = 2; !g_hash_table_add(taken, (char *)name); i++)
      name = fo_name_local(output, fo_arena_printf(output->arena, "%s_%u", stem, i));
    g_hash_table_insert(writer->lanes.names, variable, (char *)name);
  }
}

static const char *name_of(const Writer *writer, const FoLaneVariable *variable) {
  return g_hash_table_lookup(writer->lanes.names, variable);
}

/* With floats and doubles together, the floats must still fill a register: GCC would compute in
 * the idle half of one. */
static void write_declarations(Writer *writer, Needs needs) {
  const FoVectorLoop *loop = writer->lanes.loop;
  FoArena *arena = writer->output->arena;
  start_line(writer, 1);
  fo_text_add(writer->text, "enum { %s = %s };", writer->width,
              !has_type(needs, FO_TYPE_DOUBLE) ? "FENV_VECTOR_SIZE / 4"
              : needs.computes_floats          ? "4"
                                               : "FENV_VECTOR_SIZE / 8");
  for (FoTypeKind type = FO_TYPE_DOUBLE; type > FO_TYPE_BOOL; type--)
    if (has_type(needs, type)) {
      start_line(writer, 1);
      fo_text_add(writer->text, "typedef %s(%s, %s) %s;",
                  fo_runtime_use(writer->output, "FENV_VECTOR"), fo_lanes_scalar_type(type),
                  writer->width, fo_lanes_vector_type(writer->output, type));
    }
  FO_FOR_EACH (FoIndex, index, loop->indices) {
    start_line(writer, 1);
    write_quoting(writer,
                  fo_arena_printf(arena, "%s %s%s = @;",
                                  fo_lanes_scalar_type(index->node->type->kind),
                                  fo_node_name(index->node),
                                  loop->branches->len ? " __attribute__((__unused__))" : ""),
                  fo_node_initializer(index->node), NULL);
  }
  start_line(writer, 1);
  write_quoting(writer,
                fo_arena_printf(arena, "FENV_SIZE %s = FENV_TURNS(@, @)%s;", writer->left,
                                loop->includes_bound ? " + 1" : ""),
                loop->counter, loop->bound);
}

static void write_checks(Writer *writer, const char *no_traps) {
  static const char *const MACROS[] = {[FO_IN_ORDER] = "FENV_IN_ORDER",
                                       [FO_APART] = "FENV_APART",
                                       [FO_UNTOUCHED] = "FENV_UNTOUCHED"};
  FoArena *arena = writer->output->arena;
  start_line(writer, 1);
  /* Fewer turns would not win back the time of the checks. */
  fo_text_add(writer->text, "if (%s >= %d && %s", writer->left,
              no_traps ? FO_MIN_TURNS : MIN_TURNS_ALONE, no_traps ? no_traps : "FENV_NO_TRAPS()");
  FO_FOR_EACH (FoOverlap, overlap, writer->lanes.loop->overlaps) {
    fo_text_add(writer->text, " &&");
    start_line(writer, 1);
    write_quoting(writer,
                  fo_arena_printf(arena, "    %s(@, @, %s)",
                                  fo_runtime_use(writer->output, MACROS[overlap->kind]),
                                  overlap->kind == FO_IN_ORDER ? writer->width : writer->left),
                  overlap->first, overlap->second);
  }
  FO_FOR_EACH (FoStream, stream, writer->lanes.loop->streams)
    if (stream->wraps) {
      fo_text_add(writer->text, " &&");
      start_line(writer, 1);
      write_quoting(writer,
                    fo_arena_printf(arena, "    %s(@, %s)",
                                    fo_runtime_use(writer->output, "FENV_NO_WRAP"), writer->left),
                    stream->wraps, NULL);
    }
  fo_text_add(writer->text, ") {");
}

static void write_variables(Writer *writer, bool are_hoisted) {
  FO_FOR_EACH (FoLaneVariable, variable, writer->lanes.loop->variables) {
    if ((variable->value != NULL) != are_hoisted)
      continue;
    start_line(writer, are_hoisted ? 2 : 3);
    fo_text_add(writer->text, "%s %s%s",
                variable->is_vector ? fo_lanes_vector_type(writer->output, variable->type)
                                    : fo_lanes_scalar_type(variable->type),
                name_of(writer, variable), are_hoisted ? " = " : "");
    if (are_hoisted)
      fo_lanes_write(&writer->lanes, variable->value);
    fo_text_add(writer->text, ";");
  }
}

static void write_step(Writer *writer, const FoLaneStep *step) {
  const char *type = fo_lanes_vector_type(writer->output, step->value->type);
  start_line(writer, 3);
  fo_text_locate(writer->text, fo_node_span(step->statement).begin);
  if (step->kind == FO_LANES_STORE)
    write_quoting(writer, fo_arena_printf(writer->output->arena, "FENV_STORE(%s, @, ", type),
                  step->place, NULL);
  else if (step->kind == FO_LANES_SET)
    fo_text_add(writer->text, "%s = ", name_of(writer, step->variable));
  else
    fo_text_add(writer->text, "if (%s%s(%s, ", fo_runtime_use(writer->output, "FENV_ANY"),
                step->value->type == FO_TYPE_FLOAT ? "F" : "", type);
  fo_lanes_write(&writer->lanes, step->value);
  fo_text_add(writer->text, "%s",
              step->kind == FO_LANES_STORE ? ");"
              : step->kind == FO_LANES_SET ? ";"
                                           : ")) break;");
}

static void write_turns(Writer *writer) {
  const FoVectorLoop *loop = writer->lanes.loop;
  FoArena *arena = writer->output->arena;
  /* Neither compiler unrolls it unasked, and a short body would then wait for its own jump. */
  if (loop->node->size <= MAX_UNROLLED)
    fo_text_add(writer->text, "\n#pragma GCC unroll 4");
  start_line(writer, 2);
  write_quoting(writer,
                fo_arena_printf(arena, "for (%s /= %s; %s > 0; %s--, # += %s", writer->left,
                                writer->width, writer->left, writer->left, writer->width),
                loop->counter, NULL);
  FO_FOR_EACH (FoIndex, index, loop->indices)
    if (index->advances)
      fo_text_add(writer->text, ", %s += %s", fo_node_name(index->node), writer->width);
  fo_text_add(writer->text, ") {");
  write_variables(writer, false);
  FO_FOR_EACH (FoLaneStep, step, loop->steps)
    write_step(writer, step);
  FO_FOR_EACH (FoLaneVariable, variable, loop->variables) {
    if (variable->home || !variable->is_read)
      start_line(writer, 3);
    if (variable->home)
      write_quoting(
          writer,
          fo_arena_printf(arena, "@ = %s[%s - 1];", name_of(writer, variable), writer->width),
          variable->home, NULL);
    else if (!variable->is_read)
      fo_text_add(writer->text, "(void)%s;", name_of(writer, variable));
  }
  start_line(writer, 2);
  fo_text_add(writer->text, "}");
}

/* Four doubles must fit one register if an `asm` or a fence is to take them. */
static const char *least_width(FoOutput *output, Needs needs) {

  if (!needs.computes_floats || !has_type(needs, FO_TYPE_DOUBLE) ||
      (!output->config->gcc && !needs.has_asm))
    return "";
  return output->config->clang && !needs.has_asm
             ? fo_arena_printf(output->arena, " && defined %s",
                               fo_runtime_use(output, "FENV_MIXES_WIDTHS"))
             : " >= 32";
}

static void write_vector_loop(Writer *writer, const char *no_traps) {
  const FoVectorLoop *loop = writer->lanes.loop;
  Needs needs = needs_of(loop);
  name_variables(writer);
  fo_text_fresh_line(writer->text);
  /* On AArch64, vectors and scalars overflow an integer at different values. */
  fo_text_add(writer->text, "#if FENV_VECTOR_SIZE%s%s%s", least_width(writer->output, needs),
              needs.has_fma ? " && defined FENV_FMA" : "",
              needs.truncates ? " && defined __x86_64__" : "");
  start_line(writer, 0);
  write_quoting(writer, loop->includes_bound ? "if (# <= #) {" : "if (# < #) {", loop->counter,
                loop->bound);
  write_declarations(writer, needs);
  write_checks(writer, no_traps);
  write_variables(writer, true);
  /* Once it has inlined the function, GCC may see a short array but not the count of turns. */
  bool is_quiet = writer->output->config->gcc;
  if (is_quiet)
    fo_text_add(writer->text,
                "\n#pragma GCC diagnostic push\n#pragma GCC diagnostic ignored \"-Warray-bounds\"");
  write_turns(writer);
  fo_text_add(writer->text, "%s", is_quiet ? "\n#pragma GCC diagnostic pop" : "");
  for (int depth = 1; depth >= 0; depth--) {
    start_line(writer, depth);
    fo_text_add(writer->text, "}");
  }
  fo_text_add(writer->text, "\n#endif");
  start_line(writer, 0);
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

/* The loop's own punctuation must be written in the file. */
static bool reach_header(FoOutput *output, const FoVectorLoop *loop) {
  const FoToken *tokens = output->source->tokens;
  unsigned first = fo_node_first_token(loop->node);
  unsigned semicolon =
      fo_source_live_token(output->source, fo_node_first_token(loop->parts.condition) - 1, -1);
  unsigned needed[] = {first, first + 1, semicolon, fo_statement_last_token(loop->node)};
  for (size_t i = 0; i < G_N_ELEMENTS(needed); i++)
    if (tokens[needed[i]].call) {
      fo_editor_expand(output->editor, fo_macro_call_outermost(tokens[needed[i]].call));
      return false;
    }
  return fo_editor_reach(output->editor, loop->node) &&
         fo_editor_reach(output->editor, loop->parts.condition);
}

static void widen(FoOutput *output, const FoLoopPlan *plan) {
  const FoVectorLoop *loop = plan->vector;
  if (!reach_header(output, loop))
    return;
  FoSource *source = output->source;
  FoSpan span = fo_statement_span(loop->node);
  unsigned open = fo_node_first_token(loop->node) + 1;
  unsigned semicolon =
      fo_source_live_token(source, fo_node_first_token(loop->parts.condition) - 1, -1);
  FoText *text = fo_text_of(output->editor, "{");
  g_autoptr(GHashTable) names = g_hash_table_new(NULL, NULL);
  Writer writer = {{output, loop, text, names},
                   output,
                   text,
                   fo_source_indent(source, span.begin),
                   plan->nest != plan->node ? 2 : 1,
                   fo_name_local(output, "left"),
                   fo_name_local(output, "lanes")};
  if (loop->parts.init) {
    start_line(&writer, 0);
    fo_text_copy(text, fo_source_span(source, open + 1, semicolon), FO_ALL_LAYERS, 0);
  }
  write_vector_loop(&writer, plan->nest != plan->node ? fo_name_local(output, "no_traps") : NULL);
  fo_text_copy(text, (FoSpan){span.begin, source->tokens[open].span.end}, FO_LAYER_NAME, 0);
  fo_text_copy(text, (FoSpan){source->tokens[semicolon].span.begin, span.end}, FO_ALL_LAYERS, 0);
  start_line(&writer, -1);
  fo_text_add(text, "}");
  fo_edit_span(output->editor, span, FO_LAYER_LOOP, text);
  indent_lines(output, span);
  /* What an earlier rewrite has defined may not be enough. */
  output->editor->needs_check |= fo_macro_named(source->unit, "FENV_VECTOR") != NULL;
  fo_runtime_use(output, "FENV_VECTOR_SIZE");
  if (output->config->gcc)
    fo_runtime_use(output, "FENV_FENCE");
}

static void open_nest(FoOutput *output, FoNode *nest) {
  FoSpan span = fo_statement_span(nest);
  FoText *text = fo_text_of(output->editor, "{\n#if FENV_VECTOR_SIZE");
  Writer writer = {.output = output,
                   .text = text,
                   .indent = fo_source_indent(output->source, span.begin),
                   .depth = 1};
  start_line(&writer, 0);
  fo_text_add(text, "const int %s __attribute__((__unused__)) = FENV_NO_TRAPS();\n#endif",
              fo_name_local(output, "no_traps"));
  start_line(&writer, 0);
  fo_text_inner(text);
  start_line(&writer, -1);
  fo_text_add(text, "}");
  fo_edit_span(output->editor, span, FO_LAYER_LOOP, text);
  indent_lines(output, span);
}

static void simplify(FoOutput *output, const FoExact *exact) {
  FoEditor *editor = output->editor;
  const FoSource *source = output->source;
  /* It goes inside any fence around the literal. */
  fo_edit_span(editor, source->tokens[fo_node_name_token(exact->literal)].span, FO_LAYER_NAME,
               fo_text_of(editor, "%s", fo_lanes_literal(output, exact->value, exact->type)));
  if (!exact->division)
    return;
  unsigned sign = fo_source_live_token(
      source, fo_node_first_token(fo_node_last_child(exact->division)) - 1, -1);
  fo_edit_span(editor, source->tokens[sign].span, FO_LAYER_LOOP,
               fo_text_of(editor, "%s", source->tokens[sign].length == 1 ? "*" : "*="));
}

void fo_vector_write(FoOutput *output, const GPtrArray *loops) {
  const FoNode *nest = NULL;
  FO_FOR_EACH (FoLoopPlan, loop, loops) {
    if (loop->vector && loop->nest != loop->node && loop->nest != nest)
      open_nest(output, loop->nest);
    if (loop->vector) {
      nest = loop->nest;
      widen(output, loop);
    } else if (loop->exacts) {
      FO_FOR_EACH (FoExact, exact, loop->exacts)
        simplify(output, exact);
    }
  }
}
