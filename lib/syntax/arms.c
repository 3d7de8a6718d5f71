/* Tells which #if arms depend on the compiler. A named compiler's macros are in the parse, so the
 * names here matter only where none is named, and to know a pragma that is hidden from GCC. */
#include "syntax/macro.h"

static const struct {
  FoQuestions questions;
  const char *pattern;
} BUILT_IN[] = {
    {FO_ASKS_FEATURE, "__has_*"},      {FO_ASKS_FEATURE, "__is_identifier"},
    {FO_ASKS_IDENTITY, "__clang*"},    {FO_ASKS_IDENTITY, "__llvm__"},
    {FO_ASKS_IDENTITY, "__GNUC_?*_*"}, {FO_ASKS_IDENTITY, "__GNUC_PREREQ"},
    {FO_ASKS_IDENTITY, "__GCC_*"},     {FO_ASKS_IDENTITY, "*FP_FAST_FMA*"},
    {FO_ASKS_IDENTITY, "*FLT128_*"},   {FO_ASKS_FEATURE, "__HAVE_*FLOAT*"},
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
static bool pragma_may_define(const FoUnit *unit, const char *name) {
  if (!g_pattern_match_simple("__*__", name))
    return false;
  bool is_option = strstr(name, "MATH") || strstr(name, "OPTIMIZE") ||
                   fo_is_one_of(name, "__NO_INLINE__ __NO_SIGNED_ZEROS__ __SUPPORT_SNAN__");
  return unit->has_target_pragma || (is_option && unit->has_optimize_pragma);
}

/* Finds from their raw text which files may define each name, since most need never be scanned. */
static void index_definers(FoUnit *unit) {
  unit->definers = fo_arena_table(unit->arena, g_str_hash, g_str_equal);
  unit->has_target_pragma = fo_unit_user_matches(unit, "GCC\\s+target");
  unit->has_optimize_pragma =
      fo_unit_user_matches(unit, "GCC\\s+optimize(?!\\(\"O0\", \"rounding-math\")");
  FO_FOR_EACH (FoSource, source, unit->sources) {
    const char *end = source->text + source->size;
    size_t length = 0;
    for (const char *at = source->text;
         !source->is_system && at && (at = memmem(at, end - at, "def", 3)); at++) {
      size_t keyword = at > source->text && at[-1] == 'n' ? strlen("def") : strlen("define");
      if (at + keyword >= end || fo_is_word_byte(at[keyword]))
        continue;
      const char *word = fo_next_word(at + keyword, end, &(char){0}, &length);
      char *name = word ? fo_arena_copy(unit->arena, word, length) : "";
      GPtrArray *sources = g_hash_table_lookup(unit->definers, name) ?: fo_arena_list(unit->arena);
      if (sources->len == 0 || sources->pdata[sources->len - 1] != source)
        g_ptr_array_add(sources, source);
      g_hash_table_insert(unit->definers, name, sources);
    }
  }
}

static FoQuestions name_questions(FoUnit *unit, const char *name);

static FoQuestions find_questions(FoUnit *unit, const char *name) {
  /* Only the few headers that come with a compiler differ; that is worth asking, not assuming. */
  if (g_str_has_prefix(name, "__has_include") && !unit->config->is_for_one_build)
    return 0;
  for (size_t i = 0; i < G_N_ELEMENTS(BUILT_IN); i++)
    if (g_pattern_match_simple(BUILT_IN[i].pattern, name))
      return BUILT_IN[i].questions;
  if (!unit->definers)
    index_definers(unit);
  FoQuestions questions = pragma_may_define(unit, name) ? FO_ASKS_PRAGMA : 0;
  const GPtrArray *definers = g_hash_table_lookup(unit->definers, name);
  FO_FOR_EACH (FoSource, source, definers)
    questions |= definition_questions(source, name);
  const FoMacro *from_flag = definers ? NULL : fo_macro_named(unit, name);
  if (from_flag && !from_flag->is_system)
    FO_FOR_EACH (const char, word, from_flag->body)
      questions |= name_questions(unit, word);
  return questions;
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
  bool is_settled = g_hash_table_contains(parser->settled, source->path);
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
