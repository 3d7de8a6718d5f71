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
        !fo_token_questions(source, token))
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

/* Needless strictness is harmless, but a direction counts only if it is surely meant for GCC. */
static bool is_meant_for_gcc(FoSource *source, const FoDirective *arm, const FoDirective *pragma) {
  FoSpan span = pragma->span;
  if (fo_span_has_code(source, (FoSpan){arm->span.end, span.begin}, NULL) ||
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
      if (!holds_pragma(source, pragma) || !fo_arm_questions(source, arm) ||
          !is_meant_for_gcc(source, arm, pragma))
        continue;
      if (pragma->kind == FO_PRAGMA)
        pragma->dead = false;
      else if (with_macros)
        repeat_definition(source, arm, pragma);
    }
  }
}

/* Conditions with __has_builtin and its kin. The compiler's preprocessed text shows its arms. */

static char *full_path(const FoConfig *config, const char *path) {
  g_autofree char *joined = fo_command_path(config->directory, path);
  return g_canonicalize_filename(joined, NULL);
}

/* The numbers of the source's lines that left something in `output`, in order. */
static GArray *lines_with_output(FoSource *source, const char *output) {
  GArray *lines = fo_arena_array(source->unit->arena, sizeof(unsigned));
  g_autofree char *wanted = full_path(source->config, source->path);
  bool is_wanted = false;
  unsigned line = 0;
  for (const char *at = output, *end; (end = strchr(at, '\n')); at = end + 1, line++) {
    if (g_str_has_prefix(at, "# ") && g_ascii_isdigit(at[2])) {
      char *rest = NULL;
      line = strtoul(at + 2, &rest, 10) - 1;
      const char *quote = memrchr(rest, '"', end - rest);
      g_autofree char *escaped = quote ? g_strndup(rest + 2, quote - rest - 2) : g_strdup("");
      g_autofree char *name = g_strcompress(escaped);
      g_autofree char *path = full_path(source->config, name);
      /* The first line names the main file, also if that was read from a descriptor. */
      if (at == output && source == source->unit->main) {
        g_free(wanted);
        wanted = g_strdup(path);
      }
      is_wanted = g_str_equal(path, wanted);
    } else if (is_wanted && at + strspn(at, " \t") < end) {
      g_array_append_val(lines, line);
    }
  }
  return lines;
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
  FO_FOR_TOKENS (token, source, fo_arm_span(arm))
    if (!token->dead && !token->in_directive && !token->call &&
        fo_source_arm_at(source, token->span.begin) == arm)
      return true;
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

/* Whether the text defines a macro with parameters that a source with a pragma names. */
static bool defines_used_macro(FoSource *source, const GPtrArray *strict, FoSpan span) {
  FO_FOR_DIRECTIVES (directive, source, span) {
    const FoToken *name = &source->tokens[directive->first + 2];
    if (directive->kind != FO_DEFINE || directive->last <= directive->first + 2 ||
        source->text[name->span.end] != '(' || name->text[0] == '_')
      continue;
    FO_FOR_EACH (FoSource, user, strict) {
      unsigned start = user == source ? span.end : 0;
      if (memmem(user->text + start, user->size - start, name->text, name->length))
        return true;
    }
  }
  return false;
}

/* Only a group that may shape strict code is worth a run of the compiler. */
static bool is_in_doubt(FoSource *source, const GPtrArray *strict, const FoDirective *group) {
  if (group->kind != FO_IF || !group->closer)
    return false;
  const FoDirective *last = group;
  while (last->next_arm != group->closer)
    last = last->next_arm;
  FoSpan span = {group->span.end, group->closer->span.begin};
  bool holds_code = g_ptr_array_find((GPtrArray *)strict, source, NULL) &&
                    (fo_span_has_code(source, span, NULL) ||
                     fo_text_may_hold_pragma(source->text + span.begin, span.end - span.begin));
  return (holds_code || defines_used_macro(source, strict, span)) &&
         fo_directive_depends_on_compiler(source, last);
}

/* `output` is the preprocessed text, once it has been needed. */
static void settle_source(FoRun *run, FoSource *source, const GPtrArray *strict, char **output) {
  FoSpan all = {0, source->size};
  if (memmem(source->text, source->size, "GCC target", 10))
    return; /* GCC 12 defines that pragma's macros only when it compiles. */
  FO_FOR_DIRECTIVES (directive, source, all)
    if (directive->kind == FO_LINE)
      return; /* The numbers of its lines may repeat. */
  const GArray *lines = NULL;
  FO_FOR_DIRECTIVES (group, source, all) {
    if (!is_in_doubt(source, strict, group))
      continue;
    FoCompile compile = fo_request_compile(run->request);
    if (!*output &&
        !(*output = fo_command_ask(&compile, (const char *[]){"-E", "-dD", "-dI", NULL})))
      return;
    lines = lines ? lines : lines_with_output(source, *output);
    if (lines->len == 0)
      return; /* The compiler knows the file by another name, or was told to mark no lines. */
    settle_group(source, lines, group);
  }
  if (g_ptr_array_find((GPtrArray *)strict, source, NULL))
    g_hash_table_add(run->parser->settled, g_strdup(source->path));
}

bool fo_arms_settle(FoRun *run, FoUnit *unit, bool is_first_parse) {
  if (!run->parser->imitates)
    return false;
  g_autofree char *output = NULL;
  GPtrArray *strict = fo_arena_list(unit->arena);
  FO_FOR_EACH (FoSource, source, unit->sources)
    if (source == unit->main || fo_text_may_hold_pragma(source->text, source->size))
      g_ptr_array_add(strict, source);
  bool settles = is_first_parse && unit->config->is_for_one_build;
  FO_FOR_EACH (FoSource, source, unit->sources) {
    bool is_strict = g_ptr_array_find(strict, source, NULL);
    if (!is_strict &&
        (!settles || source->is_system || !memmem(source->text, source->size, "__has_", 6)))
      continue;
    fo_source_scan(source);
    if (settles && source->entries == 1)
      settle_source(run, source, strict, &output);
    if (is_strict && !unit->config->clang)
      revive_pragmas(source, is_first_parse);
  }
  bool has_changed = is_first_parse && fo_draft_commit(unit->draft);
  run->parser->reads_new_code |= has_changed;
  return has_changed;
}
