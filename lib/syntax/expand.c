/* Writes out the macro calls and #include lines that are in the way of an edit.
 *
 * Clang does the expanding. In a copy of the unit, each call is replaced by a pragma that reports
 * the call's stringized expansion as an error. Macros of the system and named constants are
 * undefined meanwhile, so that they keep their names and the text suits other compilers too. */
#include "syntax/libclang.h"
#include <stdlib.h>

typedef struct {
  FoSource *source;
  FoSpan span;
  FoMacroCall *call; /* One of these two. */
  const FoInclude *include;
  GPtrArray *kept; /* FoMacro, those that are not expanded. */
  bool counts;     /* It may use __COUNTER__. */
  bool is_hopeless;
  const char *text;
  unsigned long first_count, last_count;
} Obstacle;

typedef enum { QUERY_TEXT = 'T', QUERY_BEFORE = 'B', QUERY_AFTER = 'A' } QueryKind;

static const char MARK[] = "fenv-outline-query ";
static const char QUERY_MACROS[] =
    "#define __fenv_quote(...) #__VA_ARGS__\n"
    "#define __fenv_pragma(...) _Pragma(__fenv_quote(__VA_ARGS__))\n"
    "#define __fenv_query(tag, ...) __fenv_pragma(GCC error tag __fenv_quote(__VA_ARGS__))\n";

static bool add_obstacle(FoSource *source, FoSpan span, Obstacle details) {
  FoUnit *unit = source->unit;
  if (source->is_system || fo_draft_is_stuck(unit->draft, fo_unit_draft_file(source), span.begin))
    return false;
  Obstacle *obstacle = FO_NEW(unit->arena, Obstacle);
  *obstacle = details;
  obstacle->source = source;
  obstacle->span = span;
  g_ptr_array_add(unit->obstacles, obstacle);
  return true;
}

bool fo_expand_call(FoSource *source, FoMacroCall *call) {
  call = fo_macro_call_outermost(call);
  return add_obstacle(source, fo_source_span(source, call->first, call->last),
                      (Obstacle){.call = call});
}

bool fo_expand_include(const FoInclude *include) {
  if (!include->from || include->to->is_system)
    return false;
  fo_source_scan(include->from);
  fo_source_scan(include->to);
  FoSpan span = fo_source_directive_at(include->from, include->offset)->span;
  return add_obstacle(include->from, span, (Obstacle){.include = include});
}

/* The first call that may use __COUNTER__ and starts in `span`, or NULL. */
static FoMacroCall *first_counter(FoSource *source, FoSpan span) {
  FO_FOR_TOKENS (token, source, span) {
    if (!token->call)
      continue;
    FoMacroCall *call = fo_macro_call_outermost(token->call);
    if (fo_macro_call_traits(source, call) & FO_MACRO_COUNTER)
      return call;
    token = &source->tokens[call->last];
  }
  return NULL;
}

bool fo_expand_has_counters(FoSource *source, FoSpan span) {
  return first_counter(source, span) != NULL;
}

bool fo_expand_counters(FoSource *source, FoSpan span) {
  bool possible = true;
  for (FoMacroCall *call; (call = first_counter(source, span));) {
    possible &= fo_expand_call(source, call);
    span.begin = source->tokens[call->last].span.end;
  }
  return possible;
}

static bool is_constant(FoUnit *unit, const FoMacro *macro) {
  FO_FOR_EACH (const char, word, macro->body)
    if (!g_ascii_isdigit(word[0]) && !fo_is_one_of(word, "( ) -") && word[0] != '"')
      return false;
  return !macro->is_function_like && macro->body->len > 0 && !macro->earlier &&
         fo_macro_named(unit, macro->name) == macro;
}

static int compare_names(const void *left, const void *right) {
  return strcmp((*(FoMacro *const *)left)->name, (*(FoMacro *const *)right)->name);
}

static GPtrArray *reached_macros(const Obstacle *obstacle, unsigned first, unsigned last) {
  FoUnit *unit = obstacle->source->unit;
  g_autoptr(GHashTable) reached = g_hash_table_new(NULL, NULL);
  for (const FoToken *token = &obstacle->source->tokens[first];
       token <= &obstacle->source->tokens[last]; token++)
    if (token->is_word)
      fo_macro_reach(unit, fo_arena_copy(unit->arena, token->text, token->length), reached);
  GPtrArray *macros = fo_arena_list(unit->arena);
  GHashTableIter iterator;
  g_hash_table_iter_init(&iterator, reached);
  for (void *macro; g_hash_table_iter_next(&iterator, &macro, NULL);)
    g_ptr_array_add(macros, macro);
  g_ptr_array_sort(macros, compare_names);
  return macros;
}

static bool quotes(const FoMacro *macro) {
  FO_FOR_EACH (const char, word, macro->body)
    if (fo_is_one_of(word, "# ## %: %:%:"))
      return true;
  return false;
}

/* Whether it hands one of its arguments, which is expanded first, to a macro that quotes or pastes:
 *   #define TEXT(x) QUOTE(x) */
static bool forwards_to_quotes(FoUnit *unit, const FoMacro *macro) {
  int depth = 0; /* Of parentheses, from such a macro's name. */
  bool is_in_call = false;
  FO_FOR_EACH (const char, word, macro->body) {
    bool is_parameter =
        g_ptr_array_find_with_equal_func(macro->parameters, word, g_str_equal, NULL);
    if (is_in_call && (is_parameter || g_str_equal(word, "__VA_ARGS__")))
      return true;
    depth += is_in_call * (g_str_equal(word, "(") - g_str_equal(word, ")"));
    g_autoptr(GHashTable) reached = g_hash_table_new(NULL, NULL);
    fo_macro_reach(unit, word, reached);
    g_autoptr(GList) macros = g_hash_table_get_keys(reached);
    is_in_call = depth > 0;
    for (const GList *link = macros; link; link = link->next)
      is_in_call |= quotes(link->data);
  }
  return false;
}

/* The user's macros that another build may define otherwise must keep their names, or the call
 * cannot be written out. So must FLT_ROUNDS, which GCC defines as 1. */
static void keep_only_varying(Obstacle *obstacle, const GPtrArray *reached) {
  FoUnit *unit = obstacle->source->unit;
  g_ptr_array_set_size(obstacle->kept, 0);
  FO_FOR_EACH (FoMacro, macro, reached)
    if ((!macro->is_system && fo_macro_may_differ(unit, macro) && unit->config->in_place) ||
        (unit->config->gcc && g_str_equal(macro->name, "FLT_ROUNDS")))
      g_ptr_array_add(obstacle->kept, macro);
  FO_FOR_EACH (FoMacro, macro, reached)
    obstacle->is_hopeless |= obstacle->kept->len > 0 && forwards_to_quotes(unit, macro);
}

/* A macro can keep its name unless a nested macro might quote or paste its expansion. */
static void choose_kept(Obstacle *obstacle) {
  FoUnit *unit = obstacle->source->unit;
  const FoMacroCall *call = obstacle->call;
  const FoMacro *called = fo_macro_called(unit, call);
  GPtrArray *own = reached_macros(obstacle, call->first, call->first);
  obstacle->kept = fo_arena_list(unit->arena);
  obstacle->counts = fo_macro_call_traits(obstacle->source, call) & FO_MACRO_COUNTER;
  FO_FOR_EACH (FoMacro, macro, reached_macros(obstacle, call->first, call->last)) {
    bool is_own = g_ptr_array_find(own, macro, NULL);
    if (!called || g_str_equal(macro->name, called->name) || (is_own && called->is_system))
      continue;
    if (macro->is_system || is_constant(unit, macro) || fo_macro_may_differ(unit, macro)) {
      g_ptr_array_add(obstacle->kept, macro);
    } else if (quotes(macro) && (is_own || macro->is_function_like)) {
      keep_only_varying(obstacle, reached_macros(obstacle, call->first, call->last));
      return;
    }
  }
}

static void append_line(GString *text, FoSource *source, unsigned offset) {
  FoPlace place = fo_source_place(source, offset);
  g_string_append_printf(text, "#line %u ", place.line);
  fo_append_literal(text, place.path);
  g_string_append(text, fo_source_line_end(source));
}

static void append_query(GString *text, QueryKind kind, unsigned index, const char *call,
                         int size) {
  g_string_append_printf(text, "__fenv_query(\"%s%c%u \", %.*s)\n", MARK, kind, index, size, call);
}

/* The macros that stay as they are in the call's text. A test of the compiler is left for the one
 * that builds the output to answer. */
static GPtrArray *kept_names(const Obstacle *obstacle) {
  static const char *const TESTS[] = {"__has_attribute",     "__has_builtin",   "__has_c_attribute",
                                      "__has_cpp_attribute", "__has_extension", "__has_feature"};
  const FoUnit *unit = obstacle->source->unit;
  GPtrArray *names = fo_arena_list(unit->arena);
  FO_FOR_EACH (FoMacro, macro, obstacle->kept)
    g_ptr_array_add(names, (char *)macro->name);
  for (size_t i = 0; i < G_N_ELEMENTS(TESTS) && (unit->config->gcc || unit->parser->imitates); i++)
    g_ptr_array_add(names, (char *)TESTS[i]);
  return names;
}

/* Reading __COUNTER__ advances it, so the counts come from a parse of their own. */
static void append_stand_in(GString *text, const Obstacle *obstacle, unsigned index,
                            bool counting) {
  FoSource *source = obstacle->source;
  FoSpan span = obstacle->span;
  g_string_append_printf(text, "\n%s", QUERY_MACROS);
  const GPtrArray *kept = kept_names(obstacle);
  FO_FOR_EACH (const char, name, kept)
    g_string_append_printf(text, "#pragma push_macro(\"%s\")\n#undef %s\n", name, name);
  if (counting)
    append_query(text, QUERY_BEFORE, index, "__COUNTER__", 11);
  append_line(text, source, span.begin);
  append_query(text, QUERY_TEXT, index, source->text + span.begin, (int)(span.end - span.begin));
  if (counting)
    append_query(text, QUERY_AFTER, index, "__COUNTER__", 11);
  FO_FOR_EACH (const char, name, kept)
    g_string_append_printf(text, "#pragma pop_macro(\"%s\")\n", name);
  append_line(text, source, span.end);
}

static void read_answer(FoUnit *unit, const char *message, bool counting) {
  if (!g_str_has_prefix(message, MARK))
    return;
  char *rest = NULL;
  QueryKind kind = (guchar)message[strlen(MARK)];
  unsigned long index = strtoul(message + strlen(MARK) + 1, &rest, 10);
  if (index >= unit->obstacles->len || *rest++ != ' ')
    return;
  Obstacle *obstacle = unit->obstacles->pdata[index];
  if (kind == QUERY_TEXT && !counting && !obstacle->is_hopeless)
    obstacle->text = rest;
  else if (kind != QUERY_TEXT)
    *(kind == QUERY_BEFORE ? &obstacle->first_count : &obstacle->last_count) =
        strtoul(rest, NULL, 10);
}

static void ask_clang(FoUnit *unit, bool counting) {
  g_autoptr(GArray) files = g_array_new(FALSE, FALSE, sizeof(struct CXUnsavedFile));
  for (unsigned i = 0; i < unit->obstacles->len;) {
    FoSource *source = ((Obstacle *)unit->obstacles->pdata[i])->source;
    GString *text = fo_arena_string(unit->arena);
    unsigned done = 0;
    for (; i < unit->obstacles->len; i++) {
      const Obstacle *obstacle = unit->obstacles->pdata[i];
      if (obstacle->source != source)
        break;
      if (!obstacle->call)
        continue;
      g_string_append_len(text, source->text + done, obstacle->span.begin - done);
      append_stand_in(text, obstacle, i, counting);
      done = obstacle->span.end;
    }
    g_string_append_len(text, source->text + done, source->size - done);
    struct CXUnsavedFile file = {source->path, text->str, text->len};
    g_array_append_val(files, file);
  }
  CXTranslationUnit tu = fo_parser_run(unit->parser, FO_PARSE_PREPROCESS, unit->draft, files);
  for (unsigned i = 0, count = clang_getNumDiagnostics(tu); i < count; i++) {
    CXDiagnostic diagnostic = clang_getDiagnostic(tu, i);
    read_answer(unit, fo_string(unit->arena, clang_getDiagnosticSpelling(diagnostic)), counting);
    clang_disposeDiagnostic(diagnostic);
  }
  clang_disposeTranslationUnit(tu);
}

static bool names_itself(FoUnit *unit, const FoMacro *macro) {
  g_autoptr(GHashTable) reached = g_hash_table_new(NULL, NULL);
  FO_FOR_EACH (const char, part, macro->body)
    fo_macro_reach(unit, part, reached);
  return g_hash_table_contains(reached, macro) && (macro->body->len > 1 || macro->is_function_like);
}

/* A macro that names itself is left in its expansion (C17 6.10.3.4), but would expand again. In C,
 * parentheses around the name of a function stop that (7.1.4). NULL if nothing does. */
static const char *without_recursion(const Obstacle *obstacle) {
  FoUnit *unit = obstacle->source->unit;
  GString *text = fo_arena_string(unit->arena);
  size_t length = 0;
  char quote = 0;
  const char *done = obstacle->text;
  const char *end = done + strlen(done);
  for (const char *word = done; (word = fo_next_word(word + length, end, &quote, &length));) {
    FoMacro *macro = fo_macro_named(unit, fo_arena_copy(unit->arena, word, length));
    if (quote || !macro || g_ptr_array_find(obstacle->kept, macro, NULL) ||
        (macro->is_function_like && word[length + strspn(word + length, " ")] != '(') ||
        !names_itself(unit, macro))
      continue;
    bool is_member = word > done && strchr(".>", word[-1]);
    if (!macro->is_function_like || unit->is_cxx || is_member)
      return NULL;
    g_string_append_printf(text, "%.*s(%s)", (int)(word - done), done, macro->name);
    done = word + length;
  }
  return g_string_append(text, done)->str;
}

/* The text keeps its number of lines, or else says where it goes on. */
static const char *call_text(const Obstacle *obstacle) {
  FoSource *source = obstacle->source;
  const char *line_end = fo_source_line_end(source);
  bool numbers_lines = !source->config->in_place;
  GString *text = g_string_append(fo_arena_string(source->unit->arena), obstacle->text);
  FoSpan span = obstacle->span;
  /* GCC finds `if (a) b; c;` misleading only at the start of a line. */
  if (g_regex_match_simple("^(if|else|for|while)\\b.*;.", text->str, 0, 0)) {
    const FoToken *name = &source->tokens[obstacle->call->first];
    g_string_printf(text, "/* %.*s */ %s", (int)name->length, name->text, obstacle->text);
  }
  /* Tokens that touch the call must not join those of the expansion. */
  if (span.begin > 0 && strchr("+-&<>/*|=.", source->text[span.begin - 1]))
    g_string_prepend_c(text, ' ');
  if (!strchr(" \t\r\n;,)]", source->text[span.end]))
    g_string_append_c(text, ' ');
  if (obstacle->last_count > obstacle->first_count + 1) {
    for (unsigned long i = obstacle->first_count + 1; i < obstacle->last_count; i++)
      g_string_append_printf(text, "%s#if __COUNTER__%s#endif", line_end, line_end);
    g_string_append(text, line_end);
    if (numbers_lines)
      append_line(text, source, span.end);
    return text->str;
  }
  for (unsigned i = span.begin; i < span.end && numbers_lines; i++)
    if (source->text[i] == '\n')
      g_string_append(text, line_end);
  return text->str;
}

static const char *include_text(const Obstacle *obstacle) {
  FoSource *source = obstacle->source;
  FoSource *included = obstacle->include->to;
  bool numbers_lines = !source->config->in_place;
  GString *text = fo_arena_string(source->unit->arena);
  unsigned start = fo_source_start(included);
  if (numbers_lines)
    append_line(text, included, start);
  const GArray *changes = fo_source_relocate(included, source);
  for (unsigned i = 0; i < changes->len; i++) {
    FoRelocation change = g_array_index(changes, FoRelocation, i);
    g_string_append_len(text, included->text + start, change.span.begin - start);
    g_string_append(text, change.text);
    start = change.span.end;
  }
  g_string_append_len(text, included->text + start, included->size - start);
  g_string_append(text, fo_source_line_end(source));
  if (numbers_lines)
    append_line(text, source, obstacle->span.end);
  return text->str;
}

static int compare_obstacles(const void *left, const void *right) {
  const Obstacle *a = *(Obstacle *const *)left;
  const Obstacle *b = *(Obstacle *const *)right;
  if (a->source != b->source)
    return strcmp(a->source->path, b->source->path);
  return (a->span.begin > b->span.begin) - (a->span.begin < b->span.begin);
}

static void remove_repeats(GPtrArray *obstacles) {
  g_ptr_array_sort(obstacles, compare_obstacles);
  unsigned count = 1;
  for (unsigned i = 1; i < obstacles->len; i++)
    if (compare_obstacles(&obstacles->pdata[count - 1], &obstacles->pdata[i]) != 0)
      obstacles->pdata[count++] = obstacles->pdata[i];
  g_ptr_array_set_size(obstacles, (int)count);
}

void fo_expand_all(FoUnit *unit) {
  if (unit->obstacles->len == 0)
    return;
  remove_repeats(unit->obstacles);
  bool has_calls = false;
  bool counts = false;
  FO_FOR_EACH (Obstacle, obstacle, unit->obstacles)
    if (obstacle->call) {
      choose_kept(obstacle);
      has_calls = true;
      counts |= obstacle->counts;
    }
  if (has_calls)
    ask_clang(unit, false);
  if (counts)
    ask_clang(unit, true);
  FO_FOR_EACH (Obstacle, obstacle, unit->obstacles) {
    FoDraftFile *file = obstacle->source->draft;
    obstacle->text = obstacle->text ? without_recursion(obstacle) : NULL;
    if (obstacle->include)
      fo_draft_patch(unit->draft, file, obstacle->span, include_text(obstacle), true);
    else if (obstacle->text)
      fo_draft_patch(unit->draft, file, obstacle->span, call_text(obstacle),
                     obstacle->last_count <= obstacle->first_count + 1);
    else
      fo_draft_mark_stuck(unit->draft, file, obstacle->span.begin);
  }
  fo_draft_commit(unit->draft);
}
