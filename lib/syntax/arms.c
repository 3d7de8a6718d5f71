/* Tells which #if arms depend on the compiler. A named compiler's macros are in the parse, so the
 * names here matter only where none is named, and to know a pragma that is hidden from GCC. */
#include "syntax/macro.h"

static const struct {
  FoQuestions questions;
  const char *pattern;
} BUILT_IN[] = {
    {FO_ASKS_FEATURE, "__has_*"},        {FO_ASKS_FEATURE, "__is_identifier"},
    {FO_ASKS_IDENTITY, "__clang*"},      {FO_ASKS_IDENTITY, "__llvm__"},
    {FO_ASKS_IDENTITY, "__GNUC_?*_*"},   {FO_ASKS_IDENTITY, "__GNUC_PREREQ"},
    {FO_ASKS_IDENTITY, "__GCC_*"},       {FO_ASKS_IDENTITY, "*FP_FAST_FMA*"},
    {FO_ASKS_IDENTITY, "*FLT128_*"},     {FO_ASKS_FEATURE, "__HAVE_*FLOAT*"},
    {FO_ASKS_FEATURE, "__STDC_EMBED_*"},
};

static FoQuestions directive_questions(FoSource *source, const FoDirective *directive,
                                       unsigned skipped) {
  FoQuestions questions = 0;
  for (unsigned i = directive->first + skipped; i <= directive->last; i++)
    questions |= fo_token_questions(source, &source->tokens[i]);
  return questions;
}

/* A macro asks what its body does, and what the conditions around any of its definitions do. */
static FoQuestions definition_questions(FoSource *source, const char *name) {
  FoQuestions questions = 0;
  fo_source_scan(source);
  FO_FOR_DIRECTIVES (directive, source, ((FoSpan){0, source->size}))
    if (directive->kind == FO_DEFINE && fo_token_is(&source->tokens[directive->first + 2], name))
      questions |=
          directive_questions(source, directive, 3) | fo_arm_questions(source, directive->arm);
  return questions;
}

/* GCC's pragmas define macros such as __AVX2__ and __FAST_MATH__. */
static bool pragma_may_change(FoUnit *unit, const char *name) {
  if (!g_pattern_match_simple("__*__", name))
    return false;
  bool is_option = strstr(name, "MATH") || strstr(name, "OPTIMIZE") ||
                   fo_is_one_of(name, "__NO_INLINE__ __NO_SIGNED_ZEROS__ __SUPPORT_SNAN__");
  return (unit->has_target_pragma && (unit->may_drop_target || !fo_macro_named(unit, name))) ||
         (is_option && unit->has_optimize_pragma);
}

bool fo_source_is_compilers(const FoSource *source) {
  const FoCompiler *compiler = source->unit->parser->request->compiler;
  for (char **flag = compiler->parse_flags; source->is_system && *flag; flag++)
    if (g_str_equal(*flag, "-isystem") && g_str_has_prefix(source->path, flag[1]))
      return true;
  return strstr(source->path, FO_GCC_HEADERS);
}

static bool can_ask_compiler(const FoUnit *unit) {
  return unit->config->is_for_one_build && unit->parser->imitates;
}

static void index_source(FoUnit *unit, FoSource *source) {
  const char *end = source->text + source->size;
  size_t length = 0;
  for (const char *at = source->text; (at = memmem(at, end - at, "def", 3)); at++) {
    size_t keyword = at > source->text && at[-1] == 'n' ? strlen("def") : strlen("define");
    if (at + keyword >= end || fo_is_word_byte(at[keyword]) ||
        (at - source->text > 2 && at[-2] == 'f')) /* #ifndef */
      continue;
    const char *word = fo_next_word(at + keyword, end, &(char){0}, &length);
    char *name = word ? fo_arena_copy(unit->arena, word, length) : "";
    if (source->is_system) {
      g_hash_table_add(unit->system_names, name);
      continue;
    }
    GPtrArray *sources = g_hash_table_lookup(unit->definers, name) ?: fo_arena_list(unit->arena);
    if (sources->len == 0 || sources->pdata[sources->len - 1] != source)
      g_ptr_array_add(sources, source);
    g_hash_table_insert(unit->definers, name, sources);
  }
}

/* Finds from their raw text which files may define each name, since most need never be scanned. */
static void index_definers(FoUnit *unit) {
  if (unit->definers)
    return;
  unit->definers = fo_arena_table(unit->arena, g_str_hash, g_str_equal);
  unit->system_names = fo_arena_table(unit->arena, g_str_hash, g_str_equal);
  unit->has_target_pragma = fo_unit_user_matches(unit, "GCC\\s+target");
  unit->may_drop_target =
      unit->has_target_pragma &&
      fo_unit_user_matches(unit, "GCC\\s+target(?![\\s(]*(\\\\?\"[\\w.,]*\\\\?\"[\\s,]*)+[)\\n])");
  unit->has_optimize_pragma =
      fo_unit_user_matches(unit, "GCC\\s+optimize(?!\\(\"O0\", \"rounding-math\")");
  FO_FOR_EACH (FoSource, source, unit->sources)
    if (source->text && (!source->is_system || can_ask_compiler(unit)))
      index_source(unit, source);
}

/* The compiler's own headers, such as <immintrin.h>, are not those of the parse, and Clang has
 * built-in macros that it lacks. So of the reserved names only those of platforms are sure. */
static bool is_for_header(FoUnit *unit, const char *name) {
  if (!can_ask_compiler(unit) || g_str_has_prefix(name, "__has_"))
    return false;
  index_definers(unit);
  const FoMacro *macro = fo_macro_named(unit, name);
  if (g_hash_table_contains(unit->system_names, name))
    return !macro || macro->is_system;
  bool is_platform =
      g_pattern_match_simple("__*__", name) ||
      fo_is_one_of(name, "__cplusplus _OPENMP _WIN32 _WIN64 _MSC_VER __INTEL_COMPILER") ||
      g_str_has_prefix(name, "_M_");
  return name[0] == '_' && !macro && !is_platform && !g_hash_table_contains(unit->definers, name);
}

bool fo_source_asks_header(const FoSource *source) {
  const char *end = source->text + source->size;
  for (const char *at = source->text; at && (at = memchr(at, '#', end - at));) {
    size_t length = 0;
    at += 1 + strspn(at + 1, " \t");
    if (!g_str_has_prefix(at, "if") && !g_str_has_prefix(at, "elif"))
      continue;
    const char *line_end = at;
    while (line_end < end && (*line_end != '\n' || memchr(line_end - 2, '\\', 2)))
      line_end++;
    for (; (at = fo_next_word(at + length, line_end, &(char){0}, &length));) {
      g_autofree char *name = g_strndup(at, length);
      if (is_for_header(source->unit, name) || pragma_may_change(source->unit, name))
        return true;
    }
    at = line_end;
  }
  return false;
}

static FoQuestions name_questions(FoUnit *unit, const char *name);

static FoQuestions find_questions(FoUnit *unit, const char *name) {
  /* Only the few headers that come with a compiler differ; that is worth asking, not assuming. */
  if (g_str_has_prefix(name, "__has_include") && !unit->config->is_for_one_build)
    return 0;
  for (size_t i = 0; i < G_N_ELEMENTS(BUILT_IN); i++)
    if (g_pattern_match_simple(BUILT_IN[i].pattern, name))
      return BUILT_IN[i].questions;
  index_definers(unit);
  FoQuestions questions = is_for_header(unit, name) ? FO_ASKS_HEADER : 0;
  if (pragma_may_change(unit, name))
    questions |= can_ask_compiler(unit) && !unit->parser->request->compiler->hides_pragma_macros
                     ? FO_ASKS_FEATURE
                     : FO_ASKS_PRAGMA;
  const GPtrArray *definers = g_hash_table_lookup(unit->definers, name);
  FO_FOR_EACH (FoSource, source, definers)
    questions |= definition_questions(source, name);
  const FoMacro *from_flag = definers ? NULL : fo_macro_named(unit, name);
  if (from_flag && !from_flag->is_system)
    FO_FOR_EACH (const char, word, from_flag->body)
      questions |= name_questions(unit, word);
  /* The parser has its own definitions of these, so the compiler's arms for them must not count. */
  return fo_macro_is_own(name) ? questions & ~(FO_ASKS_HEADER | FO_ASKS_FEATURE) : questions;
}

static FoQuestions name_questions(FoUnit *unit, const char *name) {
  void *questions = NULL;
  if (!g_hash_table_lookup_extended(unit->questions, name, NULL, &questions)) {
    char *key = fo_arena_copy(unit->arena, name, strlen(name));
    g_hash_table_insert(unit->questions, key, NULL); /* An include guard leads back to itself. */
    questions = GUINT_TO_POINTER(find_questions(unit, name));
    g_hash_table_insert(unit->questions, key, questions);
  }
  return GPOINTER_TO_UINT(questions);
}

FoQuestions fo_token_questions(FoSource *source, const FoToken *token) {
  if (source->config->recodes && !source->is_system && memchr(token->text, '\'', token->length))
    return FO_ASKS_FEATURE;
  if (!token->is_word || fo_token_is(token, "defined"))
    return 0;
  /* Both compilers define it; only its value differs. */
  if (fo_token_is(token, "__GNUC__"))
    return fo_token_is_one_of(token + 1, "< <= > >= == != * << + ,") ||
                   fo_token_is_one_of(token - 1, "< <= > >= == != * +")
               ? FO_ASKS_IDENTITY
               : 0;
  g_autofree char *name = g_strndup(token->text, token->length);
  return name_questions(source->unit, name);
}

FoQuestions fo_arm_questions(const FoSource *source, const FoDirective *arm) {
  FoQuestions questions = 0;
  for (; arm; arm = arm->arm)
    for (const FoDirective *test = arm->opener; test && test <= arm; test = test->next_arm)
      questions |= directive_questions((FoSource *)source, test, 2);
  return questions;
}

bool fo_directive_depends_on_compiler(const FoSource *source, const FoDirective *arm) {
  if (!source->config->is_for_one_build)
    return source->config->gcc && fo_arm_questions(source, arm);
  const FoParser *parser = source->unit->parser;
  /* A header that is read twice is not settled, also once it is written out in a file that is. */
  bool is_settled = g_hash_table_contains(parser->settled, source->path) &&
                    !(arm && fo_source_is_added(source, arm->span));
  return parser->imitates &&
         (fo_arm_questions(source, arm) & (FO_ASKS_PRAGMA | (is_settled ? 0 : FO_ASKS_FEATURE)));
}

bool fo_arm_is_unseen(const FoSource *source, const FoDirective *directive) {
  bool is_never_on =
      directive->last == directive->first + 2 && fo_token_is(&source->tokens[directive->last], "0");
  return fo_directive_opens_arm(directive) && directive->dead && !is_never_on &&
         !(directive->arm && directive->arm->dead);
}

bool fo_arm_may_be_on(const FoSource *source, const FoDirective *directive) {
  return fo_arm_is_unseen(source, directive) &&
         (source->config->in_place || fo_directive_depends_on_compiler(source, directive));
}

bool fo_span_has_code(const FoSource *source, FoSpan span, const char *words) {
  FO_FOR_TOKENS (token, source, span)
    if (!token->in_directive && (!words || fo_token_is_one_of(token, words)))
      return true;
  return false;
}
