/* Makes the parse take the #if arms that count for the named compiler, where its predefined macros
 * are not enough for that. */
#include "syntax/arms.h"
#include "driver/driver.h"
#include <stdlib.h>

/* Pragmas that are hidden from GCC. People write them so only to spare it a warning:
 *
 *     #ifdef __clang__
 *     #pragma STDC FENV_ACCESS ON
 *     #endif
 */

static bool holds_pragma(FoSource *source, const FoDirective *directive) {
  const char *text = source->text + directive->span.begin;
  size_t size = directive->span.end - directive->span.begin;
  bool is_macro = directive->kind == FO_DEFINE && memmem(text, size, "_Pragma", 7);
  return (is_macro || directive->kind == FO_PRAGMA) &&
         (fo_text_may_hold_pragma(text, size) || memmem(text, size, "FP_CONTRACT", 11) ||
          memmem(text, size, "clang fp", 8));
}

/* Whether the condition is about nothing but the compiler. */
static bool only_asks_identity(FoSource *source, const FoDirective *test) {
  for (unsigned i = test->first + 2; i <= test->last; i++) {
    const FoToken *token = &source->tokens[i];
    if (token->is_word && !fo_token_is_one_of(token, "defined __GNUC__") &&
        !(fo_token_questions(source, token) & ~FO_ASKS_HEADER))
      return false;
  }
  return true;
}

/* The arm is the one that Clang would take, if that is the first of its group to hold a pragma. */
static bool is_first_with_pragma(FoSource *source, const FoDirective *arm) {
  FoSpan group = {arm->opener->span.begin, arm->closer->span.begin};
  FO_FOR_DIRECTIVES (directive, source, group)
    if (holds_pragma(source, directive) &&
        (!directive->dead || directive->span.begin < arm->span.begin))
      return false;
  return true;
}

/* Whether it turns off, for Clang alone, a pragma that GCC has been given. */
static bool ends_strictness_of_gcc(FoSource *source, const FoDirective *pragma) {
  if (!pragma->words || !g_str_has_prefix(pragma->words, "STDC FENV_ACCESS") ||
      g_str_has_suffix(pragma->words, "ON"))
    return false;
  const FoDirective *last = NULL;
  FO_FOR_DIRECTIVES (earlier, source, ((FoSpan){0, pragma->span.begin}))
    if (!earlier->dead && g_strcmp0(earlier->words, "STDC FENV_ACCESS ON") == 0)
      last = earlier;
  return last && !(last->arm && last->arm->dead);
}

/* Needless strictness is harmless, but a direction counts only if it is surely meant for GCC. */
static bool is_meant_for_gcc(FoSource *source, const FoDirective *arm, const FoDirective *pragma) {
  FoSpan span = pragma->span;
  if (ends_strictness_of_gcc(source, pragma) ||
      fo_span_has_code(source, (FoSpan){arm->span.end, span.begin}, NULL) ||
      (pragma->arm != arm && (pragma->arm->kind != FO_IF || pragma->arm->arm != arm)))
    return false;
  return !memmem(source->text + span.begin, span.end - span.begin, "FENV_ROUND", 10) ||
         (only_asks_identity(source, arm->opener) && only_asks_identity(source, arm) &&
          only_asks_identity(source, pragma->arm) &&
          !fo_span_has_code(source, (FoSpan){arm->opener->span.end, arm->closer->span.begin},
                            NULL));
}

/* A macro must be defined for the parse, so its definition is repeated after the group. */
static void repeat_definition(FoSource *source, const FoDirective *arm, const FoDirective *define) {
  const FoToken *name = &source->tokens[define->first + 2];
  FoSpan end = {arm->closer->span.end, arm->closer->span.end};
  g_autofree char *text =
      g_strdup_printf("\n#undef %.*s\n%.*s\n#line %u", (int)name->length, name->text,
                      (int)(define->span.end - define->span.begin),
                      source->text + define->span.begin, fo_source_place(source, end.end).line + 1);
  fo_draft_patch(source->unit->draft, fo_unit_draft_file(source), end, text, true);
}

static void revive_pragmas(FoSource *source, bool with_macros) {
  FO_FOR_DIRECTIVES (arm, source, ((FoSpan){0, source->size})) {
    if (!fo_arm_is_unseen(source, arm) || !arm->closer || !is_first_with_pragma(source, arm))
      continue;
    FO_FOR_DIRECTIVES (pragma, source, fo_arm_span(arm)) {
      if (!holds_pragma(source, pragma) || !(fo_arm_questions(source, arm) & ~FO_ASKS_HEADER) ||
          !is_meant_for_gcc(source, arm, pragma))
        continue;
      if (pragma->kind == FO_PRAGMA)
        pragma->dead = false;
      else if (with_macros)
        repeat_definition(source, arm, pragma);
    }
  }
}

/* Conditions with __has_builtin and its kin, or with a macro of a system header, which may rest on
 * them. The compiler's preprocessed text shows its arms. */

static char *full_path(const FoConfig *config, const char *path) {
  g_autofree char *joined = fo_command_path(config->directory, path);
  return g_canonicalize_filename(joined, NULL);
}

/* Which lines leave something in the compiler's preprocessed text. */
typedef struct {
  GHashTable *by_path; /* A full path, to a GArray of the numbers of its lines, in order. */
  GHashTable *by_name; /* The same arrays, by the name in a line marker. */
  bool is_asked;
} Shown;

static GArray *lines_named(Shown *shown, FoUnit *unit, const char *marker, const char *end) {
  const char *open = memchr(marker, '"', end - marker);
  const char *close = memrchr(marker, '"', end - marker);
  g_autofree char *escaped = close > open ? g_strndup(open + 1, close - open - 1) : g_strdup("");
  GArray *lines = g_hash_table_lookup(shown->by_name, escaped);
  if (lines)
    return lines;
  g_autofree char *name = g_strcompress(escaped);
  /* The first marker names the main file, also if that was read from a descriptor. */
  bool is_main = g_hash_table_size(shown->by_name) == 0;
  char *path =
      fo_arena_own(unit->arena, full_path(unit->config, is_main ? unit->main->path : name), g_free);
  lines =
      g_hash_table_lookup(shown->by_path, path) ?: fo_arena_array(unit->arena, sizeof(unsigned));
  g_hash_table_insert(shown->by_path, path, lines);
  g_hash_table_insert(shown->by_name, fo_arena_own(unit->arena, g_steal_pointer(&escaped), g_free),
                      lines);
  return lines;
}

static void ask_compiler(Shown *shown, FoRun *run, FoUnit *unit) {
  FoCompile compile = fo_request_compile(run->request);
  g_autofree char *output = fo_command_ask(&compile, (const char *[]){"-E", "-dD", "-dI", NULL});
  *shown = (Shown){fo_arena_table(unit->arena, g_str_hash, g_str_equal),
                   fo_arena_table(unit->arena, g_str_hash, g_str_equal), true};
  GArray *lines = NULL;
  unsigned line = 0;
  for (const char *at = output ?: "", *end; (end = strchr(at, '\n')); at = end + 1, line++)
    if (g_str_has_prefix(at, "# ") && g_ascii_isdigit(at[2])) {
      line = strtoul(at + 2, NULL, 10) - 1;
      lines = lines_named(shown, unit, at, end);
    } else if (lines && at + strspn(at, " \t") < end) {
      g_array_append_val(lines, line);
    }
}

static bool has_output(FoSource *source, const GArray *lines, const FoDirective *arm) {
  FoSpan span = fo_arm_span(arm);
  unsigned next = fo_lower_bound(lines->data, sizeof(unsigned), lines->len,
                                 fo_source_place(source, span.begin).line + 1);
  return next < lines->len &&
         g_array_index(lines, unsigned, next) < fo_source_place(source, span.end).line;
}

/* An arm with only macro calls or further groups may be on and yet leave nothing. */
static bool must_have_output(FoSource *source, const FoDirective *arm) {
  FO_FOR_TOKENS (token, source, fo_arm_span(arm)) {
    bool is_shown = token->in_directive ? fo_token_is(token, "define") : !token->call;
    if (is_shown && !token->dead && fo_source_arm_at(source, token->span.begin) == arm)
      return true;
  }
  return false;
}

/* Writes `#if 0 ... #elif 1` in the draft, on as many lines as the conditions took. */
static void force_group(FoSource *source, const FoDirective *group, const FoDirective *on) {
  for (const FoDirective *arm = group; arm->kind != FO_ENDIF; arm = arm->next_arm) {
    g_autoptr(GString) text = g_string_new(arm == group ? "#if " : "#elif ");
    g_string_append_c(text, arm == on ? '1' : '0');
    for (unsigned i = arm->span.begin; i < arm->span.end; i++)
      if (source->text[i] == '\n')
        g_string_append(text, " \\\n");
    fo_draft_patch(source->unit->draft, fo_unit_draft_file(source), arm->span, text->str, true);
  }
}

static void settle_group(FoSource *source, const GArray *lines, const FoDirective *group) {
  const FoDirective *on = NULL;
  bool differs = false;
  for (const FoDirective *arm = group; arm->kind != FO_ENDIF; arm = arm->next_arm) {
    on = has_output(source, lines, arm) ? arm : on;
    differs |= on == arm ? arm->dead : must_have_output(source, arm);
  }
  if (differs)
    force_group(source, group, on);
}

static bool is_named_elsewhere(const FoSource *source, FoSpan span, const FoToken *name) {
  FO_FOR_EACH (FoSource, user, source->unit->sources) {
    unsigned start = user == source ? span.end : 0;
    if (!fo_source_is_compilers(user) &&
        memmem(user->text + start, user->size - start, name->text, name->length))
      return true;
  }
  return false;
}

/* Most such groups only choose the spelling of an attribute, or stand in for __has_feature. */
static bool defines_attribute(const FoSource *source, const FoDirective *define) {
  const FoToken *name = &source->tokens[define->first + 2];
  unsigned body = define->first + 3;
  if (source->text[name->span.end] == '(')
    body = fo_source_closing(source, body) + 1;
  return body > define->last || g_str_has_prefix(name->text, "__has_") ||
         fo_token_is_one_of(&source->tokens[body], "__attribute__ __attribute __declspec [ inline");
}

/* `#define HAS_VECTORS`, for a later #ifdef; not an attribute that this compiler lacks. */
static bool is_switch(const FoSource *source, const FoDirective *define) {
  const FoToken *name = &source->tokens[define->first + 2];
  g_autofree char *word = g_strndup(name->text, name->length);
  g_autofree char *escaped = g_regex_escape_string(word, -1);
  g_autofree char *test = g_strdup_printf("(ifn?def|defined)[\\s(]+%s\\b", escaped);
  return define->last == define->first + 2 && fo_unit_user_matches(source->unit, test);
}

/* Code, a header, a pragma or a macro that is used: any of them may shape strict code. */
static bool has_substance(FoSource *source, FoSpan span) {
  FO_FOR_DIRECTIVES (directive, source, span)
    if (directive->kind == FO_DEFINE && directive->last >= directive->first + 2
            ? (!defines_attribute(source, directive) || is_switch(source, directive)) &&
                  is_named_elsewhere(source, span, &source->tokens[directive->first + 2])
            : directive->kind == FO_INCLUDE)
      return true;
  return fo_span_has_code(source, span, NULL) ||
         fo_text_may_hold_pragma(source->text + span.begin, span.end - span.begin);
}

/* Only a group that may shape strict code is worth a run of the compiler. */
static bool is_in_doubt(FoSource *source, const FoDirective *group) {
  if (group->kind != FO_IF || !group->closer)
    return false;
  const FoDirective *last = group;
  while (last->next_arm != group->closer)
    last = last->next_arm;
  return fo_arm_questions(source, last) & (FO_ASKS_FEATURE | FO_ASKS_HEADER) &&
         !(fo_arm_questions(source, last) & FO_ASKS_PRAGMA) &&
         has_substance(source, (FoSpan){group->span.end, group->closer->span.begin});
}

static void settle_source(FoRun *run, FoSource *source, Shown *shown) {
  FoSpan all = {0, source->size};
  FO_FOR_DIRECTIVES (directive, source, all)
    if (directive->kind == FO_LINE)
      return; /* The numbers of its lines may repeat. */
  g_autofree char *path = full_path(source->config, source->path);
  FO_FOR_DIRECTIVES (group, source, all) {
    if (!is_in_doubt(source, group))
      continue;
    if (!shown->is_asked)
      ask_compiler(shown, run, source->unit);
    const GArray *lines = g_hash_table_lookup(shown->by_path, path);
    if (!lines || lines->len == 0)
      return; /* The compiler knows the file by another name, or was told to mark no lines. */
    settle_group(source, lines, group);
  }
  g_hash_table_add(run->parser->settled, g_strdup(source->path));
}

/* Adds `|NAME` to the pattern for each macro in the source whose body matches it. */
static void add_wrappers(GString *pattern, GHashTable *names, const FoSource *source) {
  g_autofree char *definition =
      g_strdup_printf("define[ \\t]+(\\w+)(?:\\\\\\r?\\n|.)*?(?:%s)", pattern->str);
  g_autoptr(GRegex) regex = g_regex_new(definition, G_REGEX_RAW, 0, NULL);
  g_autoptr(GMatchInfo) match = NULL;
  g_regex_match_full(regex, source->text, source->size, 0, 0, &match, NULL);
  for (; g_match_info_matches(match); g_match_info_next(match, NULL)) {
    char *name = g_match_info_fetch(match, 1);
    if (g_hash_table_add(names, name))
      g_string_append_printf(pattern, "|%s", name);
  }
}

/* The user's files that name __has_builtin, its kin or a wrapper such as MY_HAS_BUILTIN. To scan
 * every header of a large library would take a third of the parse. */
static GHashTable *find_askers(FoUnit *unit) {
  GHashTable *askers = fo_arena_table(unit->arena, NULL, NULL);
  g_autoptr(GHashTable) names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr(GString) pattern = g_string_new("__has_");
  for (size_t searched = 0; searched < pattern->len;) {
    g_autoptr(GRegex) news = g_regex_new(pattern->str + searched + (searched > 0),
                                         G_REGEX_RAW | G_REGEX_OPTIMIZE, 0, NULL);
    searched = pattern->len;
    FO_FOR_EACH (FoSource, source, unit->sources)
      if (!fo_source_is_compilers(source) && source->text &&
          g_regex_match_full(news, source->text, source->size, 0, 0, NULL, NULL)) {
        g_hash_table_add(askers, source);
        add_wrappers(pattern, names, source);
      }
  }
  return askers;
}

bool fo_arms_guess_headers(const FoRun *run, const FoUnit *unit, FoHeaderVisitor visit,
                           void *data) {
  const FoRequest *request = run->request;
  g_auto(GStrv) flags = fo_command_expand(request->flags, request->directory, NULL);
  FoCompile compile = {NULL, (const char *const *)flags, request->directory, request->path, NULL};
  g_autoptr(GString) text = g_string_new_len(unit->main->text, unit->main->size);
  return fo_command_guess_headers(&compile, text, visit, data);
}

static bool may_be_strict(const char *path, const GString *text, void *data) {
  (void)path;
  const FoConfig *config = data;
  return fo_text_may_hold_pragma(text->str, text->len) ||
         (config->strict && fo_text_may_use_environment(text->str, text->len));
}

bool fo_arms_may_hide_header(const FoRun *run, const FoUnit *unit) {
  if (!run->parser->imitates || !unit->config->is_for_one_build)
    return false;
  /* The launcher asks only if it has seen such a header. */
  return run->request->is_compiled_next ||
         fo_arms_guess_headers(run, unit, may_be_strict, (void *)unit->config);
}

bool fo_arms_settle(FoRun *run, FoUnit *unit, bool has_new_headers) {
  if (!run->parser->imitates)
    return false;
  Shown shown = {0};
  bool settles = has_new_headers && unit->config->is_for_one_build;
  GHashTable *askers = settles ? find_askers(unit) : NULL;
  FO_FOR_EACH (FoSource, source, unit->sources) {
    bool is_strict = source == unit->main || fo_text_may_hold_pragma(source->text, source->size);
    bool asks = settles &&
                (g_hash_table_contains(askers, source) ||
                 (!source->is_system && (unit->config->recodes || fo_source_asks_header(source))));
    if (source->is_runtime || (!is_strict && !asks))
      continue;
    fo_source_scan(source);
    bool is_new =
        has_new_headers && g_hash_table_add(run->parser->examined, g_strdup(source->path));
    if (settles && is_new && source->entries == 1)
      settle_source(run, source, &shown);
    if (is_strict && !unit->config->clang)
      revive_pragmas(source, is_new);
  }
  bool has_changed = has_new_headers && fo_draft_commit(unit->draft);
  run->parser->reads_new_code |= has_changed;
  return has_changed;
}
