/* Writes the switches of the rounding mode as plain calls of fegetround and fesetround, which the
 * later stages, and the reader, can follow. */
#include "rounding/write.h"
#include "facts/conversions.h"
#include "syntax/macro.h"

const char *fo_round_variable(const FoRoundWriter *writer, const char *wish, unsigned number) {
  unsigned depth = writer->scope->depth;
  return fo_round_name(writer->source,
                       depth ? fo_arena_printf(writer->arena, "%s%u", wish, depth + 1) : wish,
                       number);
}

const char *fo_round_switch_text(const FoRoundWriter *writer, FoRounding from, FoRounding to,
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

/* C89 has no statements before a declaration. */
static bool must_declare(const FoRoundWriter *writer, const FoNode *statement) {
  FoUnit *unit = writer->source->unit;
  return statement->kind == FO_DECL_STMT && statement->parent->kind == FO_COMPOUND_STMT &&
         !unit->is_cxx &&
         (!fo_macro_named(unit, "__STDC_VERSION__") || unit->config->declarations_first);
}

static void switch_before(FoRoundWriter *writer, const FoSwitch *change) {
  unsigned offset = fo_round_before(writer->editor, change->node);
  const char *gap = fo_round_gap(writer->editor, offset);
  FoArena *arena = writer->arena;
  const char *text =
      must_declare(writer, change->node)
          ? fo_arena_printf(arena, "int %s __attribute__((__unused__)) = (%s)",
                            fo_round_variable(writer, "fenv_switch", writer->count++),
                            fo_round_switch_text(writer, change->from, change->to, ", "))
          : fo_round_switch_text(writer, change->from, change->to,
                                 fo_arena_printf(arena, ";%s", gap));
  fo_round_insert(writer->editor, offset, fo_arena_printf(arena, "%s;%s", text, gap));
}

static void switch_at_end(FoRoundWriter *writer, const FoSwitch *change) {
  unsigned brace = fo_node_last_token(change->node);
  if (!fo_round_reach_token(writer->editor, brace, false))
    return;
  unsigned offset = writer->source->tokens[brace].span.begin;
  const char *outer = fo_round_indent(writer->editor, offset);
  const char *inner =
      fo_round_indent(writer->editor, fo_node_span(fo_node_last_child(change->node)).begin);
  const char *step = fo_round_opens_line(writer->editor, offset) && g_str_has_prefix(inner, outer)
                         ? inner + strlen(outer)
                         : "";
  const char *gap = fo_round_gap(writer->editor, offset);
  const char *separator = fo_arena_printf(writer->arena, ";%s%s", gap, step);
  fo_round_insert(writer->editor, offset,
                  fo_arena_printf(writer->arena, "%s%s;%s", step,
                                  fo_round_switch_text(writer, change->from, change->to, separator),
                                  gap));
}

static void wrap(FoRoundWriter *writer, FoSpan span, const char *before, const char *after) {
  fo_edit_span(writer->editor, span, FO_LAYER_JUMP, fo_text_wrap(writer->editor, before, after));
}

const char *fo_round_type_name(const FoType *type) {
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
  return converts ? fo_round_type_name(node->type) : NULL;
}

/* A deduced type follows the user's typedefs and macros. */
static const char *deduced_type(const FoRoundWriter *writer) {
  return writer->source->unit->is_cxx ? "auto" : "__extension__ __auto_type";
}

static void switch_in_return(FoRoundWriter *writer, const FoSwitch *change) {
  FoNode *value = change->node + 1;
  unsigned keyword = fo_node_first_token(change->node);
  if (!fo_round_reach_token(writer->editor, keyword, false) ||
      !fo_editor_reach(writer->editor, value))
    return;
  const char *name = fo_round_variable(writer, "fenv_result", 0);
  FoDestination to = fo_conversions_destination(value);
  const char *type = to.type && !fo_type_is_dependent(to.type)
                         ? to.name ?: fo_round_type_name(to.type)
                         : fo_round_conversion_type(value);
  wrap(writer, fo_round_span(writer->editor, change->node, false), "{ ",
       fo_arena_printf(writer->arena, " %s; return %s; }",
                       fo_round_switch_text(writer, change->from, change->to, "; "), name));
  fo_edit_span(writer->editor, writer->source->tokens[keyword].span, FO_LAYER_JUMP,
               fo_text_of(writer->editor, "%s %s =", type ?: deduced_type(writer), name));
  while (fo_node_is_implicit(value))
    value++;
  if (fo_node_is_binary(value, FO_OP_COMMA))
    wrap(writer, fo_node_span(value), "(", ")");
}

/* The type that a class's conversion function gives, if the node is an unwritten call of one. */
static const char *converted_object(const FoNode *node) {
  FoNode *call = fo_node_strip(node);
  return fo_call_is_implicit(call) && fo_type_is_scalar(call->type) ? fo_round_type_name(call->type)
                                                                    : NULL;
}

const char *fo_round_kept_name(const FoRoundWriter *writer, const FoSwitch *change) {
  return fo_round_variable(writer, "fenv_kept", change - (FoSwitch *)writer->scope->switches->data);
}

/* The copies of a macro's argument must get the same text, so the name tells only the nesting. */
static void switch_in_expression(FoRoundWriter *writer, const FoSwitch *change, unsigned nesting) {
  FoArena *arena = writer->arena;
  bool is_cxx = writer->source->unit->is_cxx;
  const char *there = fo_round_switch_text(writer, change->from, change->to, ", ");
  const char *back = fo_round_switch_text(writer, change->to, change->from, ", ");
  const char *name = fo_round_variable(writer, "fenv_value", nesting);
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
    name = fo_round_kept_name(writer, change);
    /* Clang warns of keeping `string().c_str()`, though nothing reads it once it dangles. */
    if (is_cxx && change->node->type->kind == FO_TYPE_POINTER &&
        fo_type_is_scalar(fo_type_inner(change->node->type)))
      cast = "__builtin_launder";
    before = fo_arena_printf(arena, "(__extension__({ %s; }), %s = %s(", there, name, cast);
    after = fo_arena_printf(arena, "), __extension__({ %s; }), %s%s)", back,
                            is_cxx && fo_type_is_floating(change->node->type) ? "+" : "", name);
    if (fo_type_is_dependent(change->node->type))
      after = fo_arena_printf(arena, "), __extension__({ %s; }), static_cast<%s>(%s))", back,
                              fo_round_type_name(change->node->type), name);
  }
  fo_edit_node(writer->editor, wrapped, FO_LAYER_FENCE,
               fo_text_wrap(writer->editor, fo_round_apart(wrapped, before), after));
}

static void switch_around(FoRoundWriter *writer, const FoSwitch *change, bool with_pragmas) {
  FoArena *arena = writer->arena;
  FoSpan span = fo_round_span(writer->editor, change->node, with_pragmas);
  const char *there = fo_round_switch_text(writer, change->from, change->to, "; ");
  const char *back = fo_round_switch_text(writer, change->to, change->from, "; ");
  const char *gap = writer->source->text[span.begin] == '#' ? "\n" : " ";
  /* Compilers warn of a statement that shares its line with the body of an `if` or a loop. */
  bool has_body = fo_kind_is_statement(change->node->kind) && change->kind != FO_SWITCH_JUMP;
  const char *end =
      has_body ? fo_arena_printf(arena, "\n%s", fo_round_indent(writer->editor, span.begin)) : " ";
  wrap(writer, span, fo_arena_printf(arena, "{ %s;%s", there, gap),
       change->kind == FO_SWITCH_JUMP ? " }" : fo_arena_printf(arena, "%s%s; }", end, back));
}

void fo_round_write_switches(FoRoundWriter *writer, const FoRoundScope *scope, unsigned first) {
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
    } else if (!fo_round_reach(writer->editor, change->node)) {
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
