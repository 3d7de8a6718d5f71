/* Writes the switches of the rounding mode as plain calls of fegetround and fesetround, which the
 * later stages, and the reader, can follow. */
#include "rounding/write.h"
#include "facts/cfg.h"
#include "facts/conversions.h"
#include "syntax/macro.h"

const char *fo_round_variable(const FoRoundWriter *writer, const char *wish, unsigned number) {
  unsigned depth = writer->scope->depth;
  return fo_round_name(writer->source, writer->scope->node->tree,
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
static bool declarations_come_first(FoUnit *unit) {
  return !unit->is_cxx &&
         (!fo_macro_named(unit, "__STDC_VERSION__") || unit->config->declarations_first);
}

static bool must_declare(const FoRoundWriter *writer, const FoNode *statement) {
  return statement->kind == FO_DECL_STMT && statement->parent->kind == FO_COMPOUND_STMT &&
         declarations_come_first(writer->source->unit);
}

bool fo_round_saves_at_once(const FoRoundWriter *writer) {
  const FoRoundScope *scope = writer->scope;
  const FoSwitch *first = &g_array_index(scope->switches, FoSwitch, 0);
  FO_FOR_SUBTREE (node, scope->node) /* A jump could pass the initializer. */
    if (node->kind == FO_LABEL_STMT ||
        ((node->kind == FO_CASE_STMT || node->kind == FO_DEFAULT_STMT) &&
         !fo_node_holds(scope->node, fo_cfg_switch(node))))
      return false;
  if (scope->switches->len == 0 || first->from != FO_DYNAMIC || scope->is_constexpr)
    return false;
  return scope->node->kind == FO_COMPOUND_STMT
             ? first->kind == FO_SWITCH_BEFORE && first->node == scope->node + 1
             : first->kind == FO_SWITCH_AROUND && first->node == scope->node;
}

static void switch_before(FoRoundWriter *writer, const FoSwitch *change) {
  unsigned offset = fo_round_before(writer->editor, change->node);
  const char *gap = fo_round_gap(writer->editor, offset);
  FoArena *arena = writer->arena;
  bool is_saved =
      change == (FoSwitch *)writer->scope->switches->data && fo_round_saves_at_once(writer);
  FoRounding from = is_saved ? FO_ANY_MODE : change->from;
  const char *text =
      must_declare(writer, change->node)
          ? fo_arena_printf(arena, "int %s %s = (%s)",
                            fo_round_variable(writer, "fenv_switch", writer->count++),
                            fo_round_unused(writer->source),
                            fo_round_switch_text(writer, from, change->to, ", "))
          : fo_round_switch_text(writer, from, change->to, fo_arena_printf(arena, ";%s", gap));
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
  /* Compilers warn of a statement that shares its line with the body of an `if` or a loop. */
  FoNode *last = fo_node_last_child(change->node);
  if (writer->source->config->in_place && !fo_round_opens_line(writer->editor, offset) &&
      (last->kind == FO_IF_STMT || fo_node_is_loop(last))) {
    FoSpan blank = {writer->source->tokens[brace - 1].span.end, offset};
    blank.begin = blank.end - blank.begin == 1 ? blank.begin : offset;
    fo_edit_span(writer->editor, blank, FO_LAYER_JUMP,
                 fo_text_of(writer->editor, "\n%s%s;\n%s", inner,
                            fo_round_switch_text(writer, change->from, change->to, separator),
                            fo_round_indent(writer->editor, fo_node_span(change->node).begin)));
    return;
  }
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
  /* Another target has another type for size_t and its kin. */
  if (type->unit->config->in_place && !type->unit->is_cxx && fo_type_is_integer(type) &&
      type->sugar == FO_BY_TYPEDEF && !fo_decl_parent(fo_type_declaration(type)))
    return fo_decl_name(fo_type_declaration(type));
  return fo_conversions_typedef(type) ?: fo_type_spelling(type->bare);
}

const char *fo_round_conversion_type(const FoNode *node) {
  bool converts = fo_node_is_implicit(node) && fo_type_is_floating(node->type) &&
                  !fo_type_is_vector(node->type) &&
                  !fo_type_same(node->type, fo_node_strip(node)->type);
  return converts ? fo_round_type_name(node->type) : NULL;
}

static bool has_macro_in_heading(FoNode *function) {
  FoSpan heading = {fo_node_span(function).begin, fo_node_span(fo_node_body(function)).begin};
  FO_FOR_TOKENS (token, function->tree->source, heading)
    if (token->call)
      return true;
  return false;
}

/* A deduced type follows the user's macros. */
static const char *result_type(const FoRoundWriter *writer, FoNode *value) {
  FoDestination to = fo_conversions_destination(value);
  if (to.type && !fo_type_is_dependent(to.type))
    return to.name ?: fo_round_type_name(to.type);
  if (fo_round_conversion_type(value) || writer->source->unit->is_cxx)
    return fo_round_conversion_type(value) ?: "auto";
  FoNode *function = fo_node_function(value);
  const char *type = fo_type_spelling(fo_decl_result(function->decl));
  if (strchr(type, '('))
    return "__extension__ __auto_type";
  if (!writer->source->config->in_place || !has_macro_in_heading(function))
    return type;
  return fo_round_is_portable(writer->source)
             ? fo_arena_printf(writer->arena, "FENV_AUTO(%s)", type)
             : "__extension__ __auto_type";
}

/* The last statement of a block can declare a variable with no braces of its own. */
static bool needs_braces(const FoRoundWriter *writer, FoNode *statement) {
  const FoNode *block = statement->parent;
  return block->kind != FO_COMPOUND_STMT || fo_node_next(statement) ||
         block->parent->kind == FO_STATEMENT_EXPR ||
         (declarations_come_first(writer->source->unit)) ||
         writer->source->tokens[fo_statement_last_token(statement) + 1].in_directive;
}

static void switch_in_return(FoRoundWriter *writer, const FoSwitch *change) {
  FoNode *value = change->node + 1;
  unsigned keyword = fo_node_first_token(change->node);
  if (!fo_round_reach_token(writer->editor, keyword, false) ||
      !fo_editor_reach(writer->editor, value))
    return;
  const char *name = fo_round_variable(writer, "fenv_result", 0);
  FoSpan span = fo_round_span(writer->editor, change->node, false);
  bool has_braces = needs_braces(writer, change->node);
  const char *gap = has_braces ? " " : fo_round_gap(writer->editor, span.begin);
  const char *end = fo_arena_printf(writer->arena, ";%s", gap);
  wrap(writer, span, has_braces ? "{ " : "",
       fo_arena_printf(writer->arena, "%s%s%sreturn %s;%s", gap,
                       fo_round_switch_text(writer, change->from, change->to, end), end, name,
                       has_braces ? " }" : ""));
  fo_edit_span(writer->editor, writer->source->tokens[keyword].span, FO_LAYER_JUMP,
               fo_text_of(writer->editor, "%s %s =", result_type(writer, value), name));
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

typedef struct {
  const char *before, *after;
} Brackets;

static bool uses_macros(const FoRoundWriter *writer, const FoSwitch *change) {
  return fo_round_is_portable(writer->source) &&
         (change->from == FO_DYNAMIC || change->to == FO_DYNAMIC);
}

/* A switch that nothing else in its expression can be interleaved with. */
static const char *whole_switch(const FoRoundWriter *writer, const FoSwitch *change, bool is_back) {
  FoRounding from = is_back ? change->to : change->from;
  FoRounding to = is_back ? change->from : change->to;
  if (!uses_macros(writer, change))
    return fo_arena_printf(writer->arena, "__extension__({ %s; })",
                           fo_round_switch_text(writer, from, to, ", "));
  return to == FO_DYNAMIC
             ? fo_arena_printf(writer->arena, "FENV_LEAVE_DIRECTION(%s)", writer->saved)
             : fo_arena_printf(writer->arena, "FENV_ENTER_DIRECTION(%s, %s)", writer->saved,
                               fo_rounding_name(to));
}

static Brackets around_kept(const FoRoundWriter *writer, const FoSwitch *change, const char *cast) {
  FoArena *arena = writer->arena;
  const FoType *type = change->node->type;
  bool is_cxx = writer->source->unit->is_cxx;
  const char *name = fo_round_kept_name(writer, change);
  /* Clang warns of keeping `string().c_str()`, though nothing reads it once it dangles. */
  if (is_cxx && type->kind == FO_TYPE_POINTER && fo_type_is_scalar(fo_type_inner(type)))
    cast = fo_round_is_portable(writer->source) ? "FENV_LAUNDER" : "__builtin_launder";
  const char *value =
      fo_type_is_dependent(type)
          ? fo_arena_printf(arena, "static_cast<%s>(%s)", fo_round_type_name(type), name)
          : fo_arena_printf(arena, "%s%s", is_cxx && fo_type_is_floating(type) ? "+" : "", name);
  return (Brackets){
      fo_arena_printf(arena, "(%s, %s = %s(", whole_switch(writer, change, false), name, cast),
      fo_arena_printf(arena, "), %s, %s)", whole_switch(writer, change, true), value)};
}

/* Clang does not see a pack in a statement expression, and GCC crashes on one in an operand of
 * co_yield and its kin. */
static bool needs_lambda(FoNode *value) {
  FO_FOR_SUBTREE (part, value)
    if (part->kind == FO_AWAIT_EXPR)
      return false;
  for (const FoNode *user = value->parent; user && user->kind != FO_COMPOUND_STMT;
       user = user->parent)
    if (user->kind == FO_AWAIT_EXPR || user->kind == FO_CO_RETURN_STMT)
      return true;
  return fo_round_is_in_expansion(value);
}

/* No directive may stand in a macro's argument, and a block there may get one. */
static bool fits_argument(FoNode *value) {
  FO_FOR_SUBTREE (part, value)
    if (part->kind == FO_COMPOUND_STMT)
      return false;
  FO_FOR_DIRECTIVES (directive, value->tree->source, fo_node_span(value))
    return false;
  return true;
}

/* Of the text that a switch goes around. With no cast, a conversion comes after the switch. */
static const char *operand_type(const FoNode *node, const char *cast) {
  while (!*cast && fo_node_is_implicit(node) && fo_conversions_is_number(node[1].type))
    node++;
  return fo_round_type_name(node->type);
}

/*   a / b   becomes   FENV_IN_DIRECTION(double, fenv_mode, FE_UPWARD, a / b) */
static Brackets around_by_macro(const FoRoundWriter *writer, const FoSwitch *change,
                                const char *cast) {
  FoArena *arena = writer->arena;
  bool is_directed = change->from == FO_DYNAMIC;
  const char *head = fo_arena_printf(
      arena, "%s(%s, %s, %s, ", is_directed ? "FENV_IN_DIRECTION" : "FENV_IN_DYNAMIC_MODE",
      writer->source->unit->is_cxx ? "auto" : operand_type(change->node, cast), writer->saved,
      fo_rounding_name(is_directed ? change->to : change->from));
  if (change->kind == FO_SWITCH_ADDRESS)
    return (Brackets){fo_arena_printf(arena, "(*%sFENV_ADDRESS_OF(", head), ")))"};
  return (Brackets){fo_arena_printf(arena, "%s%s%s", head, cast, *cast ? "(" : ""),
                    *cast ? "))" : ")"};
}

/* The copies of a macro's argument must get the same text, so the name tells only the nesting. */
static Brackets around_value(const FoRoundWriter *writer, const FoSwitch *change, const char *cast,
                             unsigned nesting) {
  FoArena *arena = writer->arena;
  bool is_cxx = writer->source->unit->is_cxx;
  const char *there = fo_round_switch_text(writer, change->from, change->to, ", ");
  const char *back = fo_round_switch_text(writer, change->to, change->from, ", ");
  const char *name = fo_round_variable(writer, "fenv_value", nesting);
  if (change->kind == FO_SWITCH_VALUE && is_cxx && needs_lambda(change->node))
    return (Brackets){fo_arena_printf(arena, "[&] { auto %s = (%s, %s(", name, there, cast),
                      fo_arena_printf(arena, ")); %s; return %s; }()", back, name)};
  if (uses_macros(writer, change) && fits_argument(change->node) &&
      (is_cxx || !strchr(operand_type(change->node, cast), '(')))
    return around_by_macro(writer, change, cast);
  if (change->kind == FO_SWITCH_ADDRESS)
    return (Brackets){fo_arena_printf(arena,
                                      "(*__extension__({ auto %s = (%s, __builtin_addressof(", name,
                                      there),
                      fo_arena_printf(arena, ")); %s; %s; }))", back, name)};
  return (Brackets){fo_arena_printf(arena, "__extension__({ %s %s = (%s, %s(",
                                    is_cxx ? "auto" : "__auto_type", name, there, cast),
                    fo_arena_printf(arena, ")); %s; %s; })", back, name)};
}

static void switch_in_expression(FoRoundWriter *writer, const FoSwitch *change, unsigned nesting) {
  FoArena *arena = writer->arena;
  const char *there = fo_round_switch_text(writer, change->from, change->to, ", ");
  const char *type = change->to == FO_DYNAMIC ? converted_object(change->node)
                                              : fo_round_conversion_type(change->node);
  const char *cast = type ? fo_arena_printf(arena, "(%s)", type) : "";
  FoNode *wrapped = change->node;
  Brackets text;
  if (fo_node_strip(wrapped)->kind == FO_THROW_EXPR && fo_node_strip(wrapped)->size > 1) {
    /* It must stay a throw, to be a branch of `?:`. There is no way back. */
    wrapped = fo_node_strip(wrapped) + 1;
    text = (Brackets){fo_arena_printf(arena, "(%s, ", there), ")"};
  } else if (change->kind == FO_SWITCH_EFFECT) {
    text =
        (Brackets){fo_arena_printf(arena, "(%s, (void)(", there),
                   fo_arena_printf(arena, "), %s, (void)0)",
                                   fo_round_switch_text(writer, change->to, change->from, ", "))};
  } else {
    text = change->kind == FO_SWITCH_KEPT ? around_kept(writer, change, cast)
                                          : around_value(writer, change, cast, nesting);
  }
  fo_edit_node(writer->editor, wrapped, FO_LAYER_FENCE,
               fo_text_wrap(writer->editor, fo_round_apart(wrapped, text.before), text.after));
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
