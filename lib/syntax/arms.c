/* Tells which #if arms depend on the compiler. A named compiler's macros are in the parse, so the
 * names here matter only where none is named, and to know a pragma that is hidden from GCC. */
#include "syntax/arms.h"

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

static FoQuestions name_questions(FoUnit *unit, const char *name) {
  /* Only the few headers that come with a compiler differ; that is worth asking, not assuming. */
  if (g_str_has_prefix(name, "__has_include") && !unit->config->is_for_one_build)
    return 0;
  for (size_t i = 0; i < G_N_ELEMENTS(BUILT_IN); i++)
    if (g_pattern_match_simple(BUILT_IN[i].pattern, name))
      return BUILT_IN[i].questions;
  FoQuestions questions = 0;
  FO_FOR_EACH (FoSource, source, unit->sources) {
    if (source->is_system || !memmem(source->text, source->size, name, strlen(name)))
      continue;
    questions |= definition_questions(source, name);
    /* GCC's pragma defines macros such as __AVX2__. */
    if (g_pattern_match_simple("__*__", name) &&
        memmem(source->text, source->size, "GCC target", 10))
      questions |= FO_ASKS_FEATURE;
  }
  return questions;
}

FoQuestions fo_token_questions(FoSource *source, const FoToken *token) {
  FoUnit *unit = source->unit;
  if (!token->is_word || fo_token_is(token, "defined"))
    return 0;
  /* Both compilers define it; only its value differs. */
  if (fo_token_is(token, "__GNUC__"))
    return fo_token_is_one_of(token + 1, "< <= > >= == != * << + ,") ||
                   fo_token_is_one_of(token - 1, "< <= > >= == != * +")
               ? FO_ASKS_IDENTITY
               : 0;
  g_autofree char *name = g_strndup(token->text, token->length);
  void *questions = NULL;
  if (!g_hash_table_lookup_extended(unit->questions, name, NULL, &questions)) {
    char *key = fo_arena_copy(unit->arena, name, token->length);
    g_hash_table_insert(unit->questions, key, NULL); /* An include guard leads back to itself. */
    questions = GUINT_TO_POINTER(name_questions(unit, name));
    g_hash_table_insert(unit->questions, key, questions);
  }
  return GPOINTER_TO_UINT(questions);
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
  return parser->imitates && !g_hash_table_contains(parser->settled, source->path) &&
         (fo_arm_questions(source, arm) & FO_ASKS_FEATURE);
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
