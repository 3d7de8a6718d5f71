/* Reads macro definitions. Clang does not record nested expansions, so questions about a call are
 * answered for every macro that its names could lead to. */
#include "syntax/libclang.h"

typedef struct {
  FoMacro macro;
  CXCursor cursor;
} Macro;

static CXCursor cursor_of(const FoMacro *macro) {
  return ((const Macro *)macro)->cursor;
}

void fo_macro_define(FoUnit *unit, CXCursor definition) {
  Macro *made = FO_NEW(unit->arena, Macro);
  FoMacro *macro = &made->macro;
  made->cursor = definition;
  macro->name = fo_cursor_name(unit->arena, definition);
  macro->earlier = g_hash_table_lookup(unit->macros, macro->name);
  g_hash_table_insert(unit->macros, (char *)macro->name, macro);
}

static bool is_reserved(const char *word) {
  return word[0] == '_' && (word[1] == '_' || g_ascii_isupper(word[1]));
}

/* Whether an installed library's macro computes, in words that any compiler takes. It can then be
 * written out like one of the user's. */
static bool is_formula(FoUnit *unit, const FoMacro *macro) {
  const FoSource *source =
      fo_unit_locate(unit, clang_getCursorLocation(cursor_of(macro)), &(unsigned){0});
  if (!source || fo_source_is_toolchain(source) || is_reserved(macro->name))
    return false;
  bool computes = false;
  bool has_operand = false;
  FO_FOR_EACH (const char, word, macro->body) {
    if (is_reserved(word) && !fo_is_one_of(word, "__VA_ARGS__ _Pragma"))
      return false;
    bool is_parameter =
        g_ptr_array_find_with_equal_func(macro->parameters, word, g_str_equal, NULL);
    const FoMacro *inner = is_parameter ? NULL : fo_macro_named(unit, word);
    /* In `(x op y)`, one operand follows another. */
    computes |=
        has_operand && (is_parameter || fo_is_one_of(word, "+ - * / += -= *= /= < > <= >="));
    /* These may convert. */
    computes |= fo_is_one_of(word, "= return") ||
                (macro->is_function_like && fo_is_one_of(word, "float double"));
    computes |= inner && inner != macro && !inner->is_system;
    has_operand = fo_is_word_byte(word[0]) || fo_is_one_of(word, ") ]");
  }
  return computes;
}

static FoMacro *load(FoUnit *unit, FoMacro *macro) {
  if (!macro || macro->body)
    return macro;

  macro->parameters = fo_arena_list(unit->arena);
  macro->body = fo_arena_list(unit->arena);
  CXToken *tokens = NULL;
  unsigned count = 0;
  clang_tokenize(unit->tu, clang_getCursorExtent(cursor_of(macro)), &tokens, &count);
  bool in_parameters = false;
  for (unsigned i = 1; i < count; i++) {
    if (clang_getTokenKind(tokens[i]) == CXToken_Comment)
      continue;
    char *text = (char *)fo_string(unit->arena, clang_getTokenSpelling(unit->tu, tokens[i]));
    while (text[0] == '\\' && g_ascii_isspace(text[1]))
      text += 1 + strspn(text + 1, " \t\r\n");
    /* clang_Cursor_isMacroFunctionLike answers for the name's last definition only. */
    if (i == 1 && g_str_equal(text, "(") &&
        fo_range_span(clang_getTokenExtent(unit->tu, tokens[0])).end ==
            fo_range_span(clang_getTokenExtent(unit->tu, tokens[1])).begin)
      in_parameters = macro->is_function_like = true;
    else if (!in_parameters)
      g_ptr_array_add(macro->body, text);
    else if (g_str_equal(text, ")"))
      in_parameters = false;
    else if (!g_str_equal(text, ","))
      g_ptr_array_add(macro->parameters, g_str_equal(text, "...") ? "__VA_ARGS__" : text);
  }
  clang_disposeTokens(unit->tu, tokens, count);
  macro->is_in_system_header =
      clang_Location_isInSystemHeader(clang_getCursorLocation(cursor_of(macro)));
  macro->is_system =
      fo_macro_is_own(macro->name) || (macro->is_in_system_header && !is_formula(unit, macro));
  return macro;
}

FoMacro *fo_macro_named(FoUnit *unit, const char *name) {
  return load(unit, g_hash_table_lookup(unit->macros, name));
}

FoMacro *fo_macro_called(FoUnit *unit, const FoMacroCall *call) {
  CXCursor definition = clang_getCursorReferenced(fo_macro_call_cursor(call));
  CXString name = clang_getCursorSpelling(fo_macro_call_cursor(call));
  FoMacro *macro = g_hash_table_lookup(unit->macros, clang_getCString(name));
  clang_disposeString(name);
  while (macro && macro->earlier && !clang_equalCursors(cursor_of(macro), definition))
    macro = macro->earlier;
  return load(unit, macro);
}

bool fo_macro_may_differ(FoUnit *unit, const FoMacro *macro) {

  unsigned offset;
  FoSource *source = fo_unit_locate(unit, clang_getCursorLocation(cursor_of(macro)), &offset);
  if (!source || macro->is_system)
    return unit->config->in_place;
  fo_source_scan(source);
  const FoDirective *arm = fo_source_arm_at(source, offset);
  if (fo_directive_depends_on_compiler(source, arm))
    return true;
  for (; arm && unit->config->in_place; arm = arm->arm)
    if (arm->opener->next_arm->kind == FO_ELSE)
      return true;
  return false;
}

bool fo_macro_ends_with_macro(FoUnit *unit, const FoMacro *macro) {
  const GPtrArray *body = macro->body;
  return body->len > 0 && !g_str_equal(body->pdata[body->len - 1], macro->name) &&
         fo_macro_named(unit, body->pdata[body->len - 1]);
}

void fo_macro_reach(FoUnit *unit, const char *name, GHashTable *reached) {
  for (FoMacro *macro = fo_macro_named(unit, name); macro; macro = load(unit, macro->earlier))
    if (g_hash_table_add(reached, macro))
      FO_FOR_EACH (const char, word, macro->body)
        fo_macro_reach(unit, word, reached);
}

static FoMacroTraits word_traits(const char *word) {
  if (fo_is_one_of(word, "_Pragma __pragma"))
    return FO_MACRO_PRAGMA;
  if (g_str_equal(word, "__COUNTER__"))
    return FO_MACRO_COUNTER;
  if (fo_is_one_of(word, "## %:%:"))
    return FO_MACRO_QUOTES | FO_MACRO_PASTES;
  if (fo_is_one_of(word, "# %:"))
    return FO_MACRO_QUOTES;
  if (g_str_equal(word, "omp") || g_str_has_prefix(word, "\"omp "))
    return FO_MACRO_OPENMP;
  bool in_pragma = fo_text_may_hold_pragma(word, strlen(word)) || g_str_equal(word, "fp") ||
                   strstr(word, "FP_CONTRACT") || strstr(word, "clang fp");
  return in_pragma ? FO_MACRO_FP_WORD : 0;
}

static FoMacroTraits name_traits(FoUnit *unit, const char *name) {
  FoMacro *macro = fo_macro_named(unit, name);
  if (!macro)
    return word_traits(name);
  if (!macro->has_traits) {
    g_autoptr(GHashTable) reached = g_hash_table_new(NULL, NULL);
    fo_macro_reach(unit, name, reached);
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, reached);
    for (void *other; g_hash_table_iter_next(&iterator, &other, NULL);)
      FO_FOR_EACH (const char, word, ((FoMacro *)other)->body)
        macro->traits |= word_traits(word);
    macro->has_traits = true;
  }
  return macro->traits;
}

static FoMacroTraits token_traits(FoSource *source, unsigned first, unsigned last) {
  FoMacroTraits traits = 0;
  g_autoptr(GString) word = g_string_new(NULL);
  for (const FoToken *token = &source->tokens[first]; token <= &source->tokens[last]; token++) {
    if (!token->is_word && token->text[0] != '"')
      continue;
    g_string_append_len(g_string_truncate(word, 0), token->text, token->length);
    traits |= name_traits(source->unit, word->str);
  }
  return traits;
}

FoMacroTraits fo_macro_call_traits(FoSource *source, const FoMacroCall *call) {
  return token_traits(source, call->first, call->last);
}

static bool is_quoted(const FoMacro *macro, const char *parameter) {
  const GPtrArray *body = macro->body;
  for (unsigned i = 0; i < body->len; i++) {
    if (!g_str_equal(body->pdata[i], parameter))
      continue;
    /* `, ## __VA_ARGS__` only drops the comma. */
    bool drops_comma = i > 1 && g_str_equal(body->pdata[i - 2], ",") &&
                       (word_traits(body->pdata[i - 1]) & FO_MACRO_PASTES);
    if (i > 0 && (word_traits(body->pdata[i - 1]) & FO_MACRO_QUOTES) && !drops_comma)
      return true;
    if (i + 1 < body->len && (word_traits(body->pdata[i + 1]) & FO_MACRO_PASTES))
      return true;
  }
  return false;
}

bool fo_macro_argument_is_plain(FoSource *source, const FoMacroCall *call, int argument) {
  const FoMacro *macro = fo_macro_called(source->unit, call);
  if (!macro || call->takes_more || macro->parameters->len == 0)
    return false;
  /* Written out in place, assert would no longer obey NDEBUG. Its message changes there anyway. */
  if (source->config->in_place && g_str_equal(macro->name, "assert"))
    return true;
  /* The last parameters are "args" and "__VA_ARGS__" for GNU's `args...`. */
  unsigned last = macro->parameters->len - 1;
  for (unsigned i = (unsigned)argument >= last && last > 0 ? last - 1 : 0; i <= last; i++)
    if ((i == (unsigned)argument || (unsigned)argument >= last) &&
        is_quoted(macro, macro->parameters->pdata[i]))
      return false;
  if (macro->is_system)
    return true;
  FO_FOR_EACH (const char, word, macro->body)
    if (fo_macro_named(source->unit, word) && (name_traits(source->unit, word) & FO_MACRO_QUOTES) &&
        fo_macro_named(source->unit, word)->is_function_like)
      return false;
  /* An argument may name the macro that the body applies to the others. */
  for (unsigned i = call->first + 1; i < call->last; i++)
    if (source->tokens[i].call == call && (token_traits(source, i, i) & FO_MACRO_QUOTES))
      return false;
  return true;
}
