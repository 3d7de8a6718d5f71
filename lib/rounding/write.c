/* Writes the switches of the rounding mode as plain calls of fegetround and fesetround, which the
 * later stages, and the reader, can follow. */
#include "rounding/write.h"
#include "facts/conversions.h"
#include "syntax/macro.h"

typedef struct {
  FoEditor *editor;
  FoSource *source;
  FoArena *arena;
  const char *saved; /* The variable for the dynamic mode. */
  const FoRoundScope *scope;
  unsigned count; /* Of the other variables so far. */
} Writer;

static const FoLayer LAYER = FO_LAYER_JUMP;

const char *fo_round_direction(const FoDirective *directive) {
  static const char PREFIX[] = "STDC FENV_ROUND";
  if (directive->kind != FO_PRAGMA || directive->dead ||
      !g_str_has_prefix(directive->words, PREFIX))
    return NULL;
  const char *rest = directive->words + strlen(PREFIX);
  return fo_is_word_byte(*rest) ? NULL : rest + (*rest == ' ');
}

const char *fo_round_name(FoSource *source, const char *wish, unsigned number) {
  FoArena *arena = source->unit->arena;
  const char *name = number ? fo_arena_printf(arena, "%s_%u", wish, number + 1) : wish;
  while (fo_unit_count_word(source->unit, name) > 0)
    name = fo_arena_printf(arena, "%s_", name);
  return name;
}

const char *fo_round_apart(FoNode *node, const char *text) {
  bool touches = fo_is_word_byte(node->tree->source->text[MAX(fo_node_span(node).begin, 1) - 1]);
  return touches ? fo_arena_printf(node->tree->arena, " %s", text) : text;
}

const char *fo_round_text(FoNode *node) {
  FoSpan span = fo_node_span(node);
  return fo_arena_copy(node->tree->arena, node->tree->source->text + span.begin,
                       span.end - span.begin);
}

/* A scope inside another has names of its own, for -Wshadow. */
static const char *new_name(const Writer *writer, const char *wish, unsigned number) {
  unsigned depth = writer->scope->depth;
  return fo_round_name(writer->source,
                       depth ? fo_arena_printf(writer->arena, "%s%u", wish, depth + 1) : wish,
                       number);
}

/* The calls, with `separator` between them. */
static const char *switch_text(const Writer *writer, FoRounding from, FoRounding to,
                               const char *separator) {
  bool is_constexpr = writer->scope->is_constexpr;
  const char *set = fo_arena_printf(writer->arena, "%s(%s)",
                                    is_constexpr ? "::fenv_outline::set_round" : "fesetround",
                                    to == FO_DYNAMIC ? writer->saved : fo_rounding_name(to));
  if (from != FO_DYNAMIC)
    return set;
  return fo_arena_printf(writer->arena, "%s = %s()%s%s", writer->saved,
                         is_constexpr ? "::fenv_outline::get_round" : "fegetround", separator, set);
}

static const char *indent_at(const Writer *writer, unsigned offset) {
  FoSpan indent = fo_source_indent(writer->source, offset);
  return fo_arena_copy(writer->arena, writer->source->text + indent.begin,
                       indent.end - indent.begin);
}

static bool opens_line(const Writer *writer, unsigned offset) {
  return fo_source_indent(writer->source, offset).end == offset;
}

/* What goes between statements that are put before `offset`. */
static const char *gap_at(const Writer *writer, unsigned offset) {
  return opens_line(writer, offset)
             ? fo_arena_printf(writer->arena, "\n%s", indent_at(writer, offset))
             : " ";
}

/* Statements and directives cannot go into a macro's argument. */
static bool is_written(Writer *writer, unsigned token, bool may_be_call) {
  FoMacroCall *call = writer->source->tokens[token].call;
  if (!call || (may_be_call && !call->parent && writer->source->tokens[token].argument < 0))
    return true;
  fo_editor_expand(writer->editor, call);
  return false;
}

static bool reach(Writer *writer, FoNode *statement) {
  return fo_editor_reach(writer->editor, statement) &&
         is_written(writer, fo_node_first_token(statement), true);
}

/* Where a statement starts, with the pragmas that belong to it. */
static unsigned statement_begin(const Writer *writer, FoNode *statement) {
  FoSource *source = writer->source;
  unsigned begin = fo_node_span(statement).begin;
  unsigned first = fo_node_first_token(statement);
  /* In `TRACE(x);` the macro may be empty, and in `IVDEP for (...)` the loop must follow it. */
  const FoMacroCall *call = source->tokens[first].call ? NULL : fo_macro_prefix(source, first);
  if (call && call->last + 1 == first) {
    first = call->first;
    begin = source->tokens[first].span.begin;
  }
  bool is_inside = source->tokens[first].in_directive;
  for (unsigned i = first + is_inside; i > 0 && source->tokens[i - 1].in_directive;) {
    const FoDirective *before = fo_source_directive_at(source, source->tokens[i - 1].span.end) - 1;
    if (fo_pragma_is_floating(before))
      break;
    if (before->kind == FO_PRAGMA && !before->dead)
      begin = (before->arm && before->arm->closer->first < first ? before->arm->opener : before)
                  ->span.begin;
    i = before->first;
  }
  return begin;
}

/* Where it ends, with its semicolon. */
static unsigned statement_end(Writer *writer, FoNode *statement) {
  const FoToken *tokens = writer->source->tokens;
  unsigned own = fo_node_last_token(statement);
  unsigned last = fo_statement_last_token(statement);
  if (last != own && !fo_token_is(&tokens[last], ";"))
    is_written(writer, tokens[own].call ? own : last, false);
  return tokens[last].span.end;
}

static void insert(Writer *writer, unsigned offset, const char *text) {
  fo_edit_span(writer->editor, (FoSpan){offset, offset}, LAYER,
               fo_text_of(writer->editor, "%s", text));
}

/* C89 has no statements before a declaration. */
static bool must_declare(const Writer *writer, const FoNode *statement) {
  FoUnit *unit = writer->source->unit;
  return statement->kind == FO_DECL_STMT && statement->parent->kind == FO_COMPOUND_STMT &&
         !unit->is_cxx &&
         (!fo_macro_named(unit, "__STDC_VERSION__") || unit->config->declarations_first);
}

/* Comments stay with what follows them; GCC reads "fall through" there. */
static unsigned before_comments(const Writer *writer, unsigned offset) {
  const FoSource *source = writer->source;
  const GArray *comments = source->comments;
  const FoToken *previous = &source->tokens[fo_source_token_at(source, offset) - 1];
  for (unsigned i = fo_lower_bound(comments->data, sizeof(FoSpan), comments->len, offset);
       i-- > 0;) {
    FoSpan comment = g_array_index(comments, FoSpan, i);
    const char *text =
        fo_arena_copy(writer->arena, source->text + comment.begin, comment.end - comment.begin);
    bool falls_through = !previous->in_directive && strcasestr(text, "fall");
    if (comment.begin < previous->span.end || !(opens_line(writer, comment.begin) || falls_through))
      break;
    offset = comment.begin;
  }
  return offset;
}

static void switch_before(Writer *writer, const FoSwitch *change) {
  unsigned offset = before_comments(writer, statement_begin(writer, change->node));
  const char *gap = gap_at(writer, offset);
  FoArena *arena = writer->arena;
  const char *text =
      must_declare(writer, change->node)
          ? fo_arena_printf(arena, "int %s __attribute__((__unused__)) = (%s)",
                            new_name(writer, "fenv_switch", writer->count++),
                            switch_text(writer, change->from, change->to, ", "))
          : switch_text(writer, change->from, change->to, fo_arena_printf(arena, ";%s", gap));
  insert(writer, offset, fo_arena_printf(arena, "%s;%s", text, gap));
}

static void switch_at_end(Writer *writer, const FoSwitch *change) {
  unsigned brace = fo_node_last_token(change->node);
  if (!is_written(writer, brace, false))
    return;
  unsigned offset = writer->source->tokens[brace].span.begin;
  const char *outer = indent_at(writer, offset);
  const char *inner = indent_at(writer, fo_node_span(fo_node_last_child(change->node)).begin);
  const char *step =
      opens_line(writer, offset) && g_str_has_prefix(inner, outer) ? inner + strlen(outer) : "";
  const char *gap = gap_at(writer, offset);
  const char *separator = fo_arena_printf(writer->arena, ";%s%s", gap, step);
  insert(writer, offset,
         fo_arena_printf(writer->arena, "%s%s;%s", step,
                         switch_text(writer, change->from, change->to, separator), gap));
}

static void wrap(Writer *writer, FoSpan span, const char *before, const char *after) {
  fo_edit_span(writer->editor, span, LAYER, fo_text_wrap(writer->editor, before, after));
}

static FoSpan statement_span(Writer *writer, FoNode *statement, bool with_pragmas) {
  return (FoSpan){with_pragmas ? statement_begin(writer, statement) : fo_node_span(statement).begin,
                  statement_end(writer, statement)};
}

static Writer writer_for(FoEditor *editor, const FoNode *node) {
  return (Writer){.editor = editor, .source = editor->source, .arena = node->tree->arena};
}

bool fo_round_reach(FoEditor *editor, FoNode *statement) {
  Writer writer = writer_for(editor, statement);
  return reach(&writer, statement);
}

void fo_round_wrap(FoEditor *editor, FoNode *first, FoNode *last, const char *declaration) {
  Writer writer = writer_for(editor, first);
  FoSpan span = {statement_begin(&writer, first), statement_end(&writer, last)};
  const char *indent = indent_at(&writer, span.begin);
  fo_edit_span(editor, span, FO_LAYER_LOOP,
               fo_text_wrap(editor, fo_arena_printf(writer.arena, "{%s\n%s", declaration, indent),
                            fo_arena_printf(writer.arena, "\n%s}", indent)));
}

static const char *type_name(const FoType *type) {
  if (type->kind == FO_TYPE_ATOMIC)
    type = fo_type_inner(type);
  /* To GCC, _Float64 is a type of its own. */
  if (fo_type_is_dependent(type) || strstr(fo_type_spelling(type), "_Float"))
    return fo_type_spelling(fo_type_unqualified(type));
  return fo_conversions_typedef(type) ?: fo_type_spelling(type->bare);
}

const char *fo_round_conversion_type(const FoNode *node) {
  bool converts = fo_node_is_implicit(node) && fo_type_is_floating(node->type) &&
                  !fo_type_is_vector(node->type) &&
                  !fo_type_same(node->type, fo_node_strip(node)->type);
  return converts ? type_name(node->type) : NULL;
}

/* A deduced type follows the user's typedefs and macros. */
static const char *deduced_type(const Writer *writer) {
  return writer->source->unit->is_cxx ? "auto" : "__extension__ __auto_type";
}

static void switch_in_return(Writer *writer, const FoSwitch *change) {
  FoNode *value = change->node + 1;
  unsigned keyword = fo_node_first_token(change->node);
  if (!is_written(writer, keyword, false) || !fo_editor_reach(writer->editor, value))
    return;
  const char *name = new_name(writer, "fenv_result", 0);
  FoDestination to = fo_conversions_destination(value);
  const char *type = to.type && !fo_type_is_dependent(to.type) ? to.name ?: type_name(to.type)
                                                               : fo_round_conversion_type(value);
  wrap(writer, statement_span(writer, change->node, false), "{ ",
       fo_arena_printf(writer->arena, " %s; return %s; }",
                       switch_text(writer, change->from, change->to, "; "), name));
  fo_edit_span(writer->editor, writer->source->tokens[keyword].span, LAYER,
               fo_text_of(writer->editor, "%s %s =", type ?: deduced_type(writer), name));
  while (fo_node_is_implicit(value))
    value++;
  if (fo_node_is_binary(value, FO_OP_COMMA))
    wrap(writer, fo_node_span(value), "(", ")");
}

/* The type that a class's conversion function gives, if the node is an unwritten call of one. */
static const char *converted_object(const FoNode *node) {
  FoNode *call = fo_node_strip(node);
  return fo_call_is_implicit(call) && fo_type_is_scalar(call->type) ? type_name(call->type) : NULL;
}

static const char *kept_name(const Writer *writer, const FoSwitch *change) {
  return new_name(writer, "fenv_kept", change - (FoSwitch *)writer->scope->switches->data);
}

/* The copies of a macro's argument must get the same text, so the name tells only the nesting. */
static void switch_in_expression(Writer *writer, const FoSwitch *change, unsigned nesting) {
  FoArena *arena = writer->arena;
  bool is_cxx = writer->source->unit->is_cxx;
  const char *there = switch_text(writer, change->from, change->to, ", ");
  const char *back = switch_text(writer, change->to, change->from, ", ");
  const char *name = new_name(writer, "fenv_value", nesting);
  const char *type = change->to == FO_DYNAMIC ? converted_object(change->node)
                                              : fo_round_conversion_type(change->node);
  const char *cast = type ? fo_arena_printf(arena, "(%s)", type) : "";
  const char *before = fo_arena_printf(arena, "(%s, (void)(", there);
  const char *after = fo_arena_printf(arena, "), %s, (void)0)", back);
  FoNode *wrapped = change->node;
  if (fo_node_strip(wrapped)->kind == FO_THROW_EXPR && fo_node_strip(wrapped)->size > 1) {
    /* It must stay a throw, to be a branch of `?:`. There is no way back. */
    wrapped = fo_node_strip(wrapped) + 1;
    before = fo_arena_printf(arena, "(%s, ", there);
    after = ")";
  } else if (change->kind == FO_SWITCH_VALUE && is_cxx && fo_round_is_in_expansion(change->node)) {
    /* Clang does not see a pack in a statement expression. */
    before = fo_arena_printf(arena, "[&] { auto %s = (%s, %s(", name, there, cast);
    after = fo_arena_printf(arena, ")); %s; return %s; }()", back, name);
  } else if (change->kind == FO_SWITCH_VALUE) {
    before = fo_arena_printf(arena, "__extension__({ %s %s = (%s, %s(",
                             is_cxx ? "auto" : "__auto_type", name, there, cast);
    after = fo_arena_printf(arena, ")); %s; %s; })", back, name);
  } else if (change->kind == FO_SWITCH_ADDRESS) {
    before = fo_arena_printf(arena, "(*__extension__({ auto %s = (%s, __builtin_addressof(", name,
                             there);
    after = fo_arena_printf(arena, ")); %s; %s; }))", back, name);
  } else if (change->kind == FO_SWITCH_KEPT) {
    name = kept_name(writer, change);
    /* Clang warns of keeping `string().c_str()`, though nothing reads it once it dangles. */
    if (is_cxx && change->node->type->kind == FO_TYPE_POINTER &&
        fo_type_is_scalar(fo_type_inner(change->node->type)))
      cast = "__builtin_launder";
    before = fo_arena_printf(arena, "(__extension__({ %s; }), %s = %s(", there, name, cast);
    after = fo_arena_printf(arena, "), __extension__({ %s; }), %s%s)", back,
                            is_cxx && fo_type_is_floating(change->node->type) ? "+" : "", name);
    if (fo_type_is_dependent(change->node->type))
      after = fo_arena_printf(arena, "), __extension__({ %s; }), static_cast<%s>(%s))", back,
                              type_name(change->node->type), name);
  }
  fo_edit_node(writer->editor, wrapped, FO_LAYER_FENCE,
               fo_text_wrap(writer->editor, fo_round_apart(wrapped, before), after));
}

static void switch_around(Writer *writer, const FoSwitch *change, bool with_pragmas) {
  FoArena *arena = writer->arena;
  FoSpan span = statement_span(writer, change->node, with_pragmas);
  const char *there = switch_text(writer, change->from, change->to, "; ");
  const char *back = switch_text(writer, change->to, change->from, "; ");
  const char *gap = writer->source->text[span.begin] == '#' ? "\n" : " ";
  /* Compilers warn of a statement that shares its line with the body of an `if` or a loop. */
  bool has_body = fo_kind_is_statement(change->node->kind) && change->kind != FO_SWITCH_JUMP;
  const char *end = has_body ? fo_arena_printf(arena, "\n%s", indent_at(writer, span.begin)) : " ";
  wrap(writer, span, fo_arena_printf(arena, "{ %s;%s", there, gap),
       change->kind == FO_SWITCH_JUMP ? " }" : fo_arena_printf(arena, "%s%s; }", end, back));
}

static void write_switches(Writer *writer, const FoRoundScope *scope, unsigned first) {
  g_autoptr(GPtrArray) open = g_ptr_array_new();
  for (unsigned i = first; i < scope->switches->len; i++) {
    const FoSwitch *change = &g_array_index(scope->switches, FoSwitch, i);
    if (change->kind >= FO_SWITCH_EFFECT) {
      while (open->len > 0 && !fo_node_holds(open->pdata[open->len - 1], change->node))
        g_ptr_array_set_size(open, (int)open->len - 1);
      switch_in_expression(writer, change, open->len);
      g_ptr_array_add(open, change->node);
    } else if (change->kind == FO_SWITCH_AT_END) {
      switch_at_end(writer, change);
    } else if (!reach(writer, change->node)) {
      continue;
    } else if (change->kind == FO_SWITCH_BEFORE) {
      switch_before(writer, change);
    } else if (change->kind == FO_SWITCH_RETURN) {
      switch_in_return(writer, change);
    } else {
      switch_around(writer, change, change->node != scope->node || !scope->forks);
    }
  }
}

static FoSpan words_span(const FoSource *source, const FoDirective *pragma) {
  return fo_source_span(source, pragma->first, pragma->last);
}

void fo_emit_round_comment(FoEditor *editor, const FoDirective *pragma) {
  fo_edit_span(editor, words_span(editor->source, pragma), LAYER,
               fo_text_of(editor, "/* Was FENV_ROUND %s. */", fo_round_direction(pragma)));
}

/* Clang refuses FENV_ACCESS in code that is not precise. */
static const char *access_pragmas(const Writer *writer) {
  return writer->source->config->fast_math
             ? "#pragma float_control(precise, on)\n#pragma STDC FENV_ACCESS ON"
             : "#pragma STDC FENV_ACCESS ON";
}

/* Opens the block with FENV_ACCESS, in place of its FENV_ROUND if that is its last pragma. */
static void turn_access_on(Writer *writer, FoNode *block, GHashTable *replaced) {
  FoSource *source = writer->source;
  GPtrArray *own = fo_arena_list(writer->arena);
  fo_pragmas_block_state(source, fo_node_first_token(block), (FoState){0}, own);
  FoDirective *last = own->len > 0 ? own->pdata[own->len - 1] : NULL;
  if (last && fo_round_direction(last) && !last->is_operator && !source->config->fast_math) {
    fo_edit_span(writer->editor, words_span(source, last), LAYER,
                 fo_text_of(writer->editor, "%s /* Was FENV_ROUND %s. */", access_pragmas(writer),
                            fo_round_direction(last)));
    g_hash_table_add(replaced, last);
  } else if (block->size > 1 && is_written(writer, fo_node_first_token(block), false) &&
             reach(writer, block + 1)) {
    unsigned offset = before_comments(writer, statement_begin(writer, block + 1));
    if (opens_line(writer, offset))
      insert(writer, fo_source_line_start(source, offset),
             fo_arena_printf(writer->arena, "%s\n", access_pragmas(writer)));
    else
      insert(writer, offset,
             fo_arena_printf(writer->arena, "\n%s\n%s", access_pragmas(writer),
                             indent_at(writer, offset)));
  }
}

/* What a scope opens with. */
static const char *declarations(Writer *writer, const FoRoundScope *scope, const char *gap) {
  GString *text = fo_arena_string(writer->arena);
  GHashTable *asserted = fo_arena_table(writer->arena, g_str_hash, g_str_equal);
  FO_FOR_EACH (FoNode, number, scope->numbers) {
    const char *assertion = fo_round_assert_number(writer->editor, scope->node, number, asserted);
    if (assertion)
      g_string_append_printf(text, "%s%s", assertion, gap);
  }
  const char *start = scope->is_constexpr ? " = 0" : "";
  for (unsigned i = 0; i < scope->switches->len; i++) {
    const FoSwitch *change = &g_array_index(scope->switches, FoSwitch, i);
    if (change->kind == FO_SWITCH_KEPT)
      g_string_append_printf(text, "%s %s%s;%s", type_name(change->node->type),
                             kept_name(writer, change), start, gap);
  }
  g_string_append_printf(text, "int %s%s;%s", writer->saved, start, gap);
  return text->str;
}

static void open_block(Writer *writer, const FoCode *code, const FoRoundScope *scope,
                       GHashTable *replaced) {
  FoNode *block = scope->node;
  /* A lambda has the pragma of the scope around it, and can then stand in a macro's argument. */
  bool inherits = scope->depth > 0 && block->parent->kind == FO_LAMBDA_EXPR &&
                  fo_pragmas_block_state(writer->source, fo_node_name_token(block),
                                         (FoState){.access = true}, NULL)
                      .access;
  if (!inherits && !fo_regions_state(code, block).access)
    turn_access_on(writer, block, replaced);
  if (!reach(writer, block + 1))
    return;
  unsigned offset = before_comments(writer, statement_begin(writer, block + 1));
  insert(writer, offset, declarations(writer, scope, gap_at(writer, offset)));
}

/* Puts a block around the statement. Returns how many of the scope's switches that block makes. */
static unsigned add_block(Writer *writer, const FoRoundScope *scope) {
  if (!reach(writer, scope->node))
    return 0;
  FoArena *arena = writer->arena;
  FoSpan span = statement_span(writer, scope->node, !scope->forks);
  const char *gap = fo_arena_printf(arena, "\n%s", indent_at(writer, span.begin));
  const char *end = fo_arena_printf(arena, ";%s", gap);
  const FoSwitch *first = &g_array_index(scope->switches, FoSwitch, 0);
  bool switches = first->node == scope->node && first->kind == FO_SWITCH_AROUND;
  wrap(writer, span,
       fo_arena_printf(
           arena, "{\n%s%s%s%s%s", access_pragmas(writer), gap, declarations(writer, scope, gap),
           switches ? switch_text(writer, first->from, first->to, end) : "", switches ? end : ""),
       fo_arena_printf(arena, "%s%s%s}", gap,
                       switches ? switch_text(writer, first->to, first->from, end) : "",
                       switches ? end : ""));
  return switches;
}

void fo_emit_round_scope(FoEditor *editor, const FoCode *code, const FoRoundScope *scope,
                         GHashTable *replaced) {
  Writer writer = writer_for(editor, scope->node);
  writer.scope = scope;
  writer.saved = new_name(&writer, "fenv_mode", 0);
  unsigned written = 0;
  if (scope->node->kind == FO_COMPOUND_STMT)
    open_block(&writer, code, scope, replaced);
  else
    written = add_block(&writer, scope);
  FO_FOR_SUBTREE (block, scope->node)
    if (block->kind == FO_COMPOUND_STMT && block != scope->node &&
        !fo_kind_is_function(block->parent->kind) &&
        !fo_pragmas_block_state(writer.source, fo_node_name_token(block), (FoState){.access = true},
                                NULL)
             .access)
      turn_access_on(&writer, block, replaced);
  write_switches(&writer, scope, written);
}

void fo_round_insert_lines(FoEditor *editor, unsigned offset, const char *lines) {
  bool starts_line = fo_source_line_start(editor->source, offset) == offset;
  if (*lines)
    fo_edit_span(editor, (FoSpan){offset, offset}, FO_LAYER_MOVE,
                 fo_text_of(editor, "%s%s", starts_line ? "" : "\n", lines));
}

static bool includes_fenv(const FoSource *source, unsigned before, GHashTable *seen) {
  FO_FOR_EACH (FoInclude, include, source->includes)
    if (include->offset < before && g_hash_table_add(seen, include->to) &&
        ((include->to->is_system && g_str_has_suffix(include->to->path, "/fenv.h")) ||
         includes_fenv(include->to, G_MAXUINT, seen)))
      return true;
  return false;
}

void fo_emit_round_support(FoEditor *editor, const FoItem *item, const FoRoundScope *scope,
                           GHashTable *given) {
  g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
  FoSource *source = item->source;
  unsigned offset = fo_layout_before(item, true);
  GString *text = fo_arena_string(editor->arena);
  if (g_hash_table_add(given, "fenv.h") && !includes_fenv(source, offset, seen) &&
      !fo_module_include(editor, "fenv.h"))
    g_string_append(text, "#include <fenv.h>\n\n");
  const char *parts[] = {scope->is_constexpr ? "FENV_CONSTEXPR_ROUND" : NULL,
                         scope->numbers->len > 0 ? "FENV_ASSERT_BUILT_IN" : NULL};
  for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
    if (parts[i] && g_hash_table_add(given, (char *)parts[i]))
      g_string_append_printf(text, "%s\n\n", fo_runtime_part(source, parts[i]));
  fo_round_insert_lines(editor, offset, text->str);
}
