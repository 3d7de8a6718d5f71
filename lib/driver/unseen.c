/* Strict code in #if arms that are off. If the compiler will meet it, the optimiser is turned off
 * there; if it may, the user is told. */
#include "base/runtime.h"
#include "driver/mentions.h"
#include "facts/library.h"
#include "syntax/macro.h"
#include <stdlib.h>

typedef struct {
  FoRun *run;
  const FoFacts *facts;
  const FoPragmas *pragmas;
  FoMentions *strict;         /* Private to strict_code. */
  GPtrArray *gcc_macros;      /* The names of those that GCC may define otherwise. */
  GHashTable *floating_names; /* Private to floating_names. */
  FoEditor editor;
} Unseen;

/* Helpers belong to it once they have their pragmas. */
static const FoMentions *strict_code(const Unseen *unseen) {
  if (!unseen->strict->items)
    *unseen->strict = fo_mentions_of_pragmas(unseen->facts);
  return unseen->strict;
}

/* As fo_span_may_hold_function, but also through a macro. */
static bool may_define_function(const FoSource *source, FoSpan span) {
  FO_FOR_TOKENS (token, source, span)
    if (!token->in_directive && token->is_word &&
        fo_expansions_hold(fo_macro_expansions(source->unit, token), "{"))
      return true;
  return fo_span_may_hold_function(source, span);
}

static bool is_access(const char *word) {
  return fo_role_uses_environment(fo_library_role(word));
}

/* A conversion rounds too, and arithmetic that is on may move across an access that is off. */
static bool bears_on_result(const char *word) {
  return fo_word_is_arithmetic(word) || fo_is_one_of(word, "float double") || is_access(word);
}

static bool converts_or_compares(const char *word) {
  return fo_is_one_of(word, "= ? return ++ -- < > <= >= == !=");
}

/* Those in the item that stand for floating values, or lead to such. */
static GHashTable *floating_names(const Unseen *unseen, const FoItem *item) {
  GHashTable *names = g_hash_table_lookup(unseen->floating_names, item);
  if (names)
    return names;
  names = fo_arena_table(item->source->unit->arena, g_str_hash, g_str_equal);
  g_hash_table_insert(unseen->floating_names, (FoItem *)item, names);
  g_autoptr(FoTree) tree = fo_tree_new(item->decl, NULL);
  FO_FOR_SUBTREE (node, tree->root) {
    const FoType *type = node->decl ? fo_type_referent(node->type) : NULL;
    while (type && (type->kind == FO_TYPE_POINTER || fo_type_is_array(type)))
      type = fo_type_inner(type);
    if (type && fo_type_is_floating(type))
      g_hash_table_add(names, (char *)fo_decl_name(node->decl));
  }
  return names;
}

/* As in `narrow = wide;`, which has no word of arithmetic. */
static bool moves_floating_value(const Unseen *unseen, const FoItem *item, GHashTable *words) {
  g_autoptr(GList) all =
      fo_words_any(words, converts_or_compares) ? g_hash_table_get_keys(words) : NULL;
  for (const GList *word = all; word; word = word->next)
    if (fo_word_is_floating_literal(word->data) ||
        g_hash_table_contains(floating_names(unseen, item), word->data))
      return true;
  return false;
}

/* Whether statements that are off may round, use the environment, or call what does. */
static bool may_bear_on_result(const Unseen *unseen, const FoItem *host, FoSpan span) {
  FoSource *source = unseen->editor.source;
  FO_FOR_DIRECTIVES (directive, source, span)
    if (directive->kind == FO_INCLUDE)
      return true;
  g_autoptr(GHashTable) words = fo_words_in(source, span, false);
  if (fo_words_any(words, bears_on_result) || moves_floating_value(unseen, host, words))
    return true;
  FO_FOR_EACH (FoSource, other, source->unit->sources)
    FO_FOR_EACH (FoItem, item, other->items)
      if (!other->is_system && g_hash_table_contains(words, fo_decl_name(item->decl)) &&
          fo_item_is_function(item) && !fo_decl_parse_error(item->decl) &&
          (fo_summaries_get(unseen->facts->summaries, item->decl)->effects & FO_COMPUTES))
        return true;
  return false;
}

/* Whether a pragma opens a block of the item that is still open at `offset`. */
static bool is_in_region(const FoItem *item, unsigned offset) {
  FoSource *source = item->source;
  int depth = 0;
  unsigned first = fo_source_token_at(source, item->span.begin);
  for (unsigned i = fo_source_token_at(source, offset); i-- > first;) {
    const FoToken *token = &source->tokens[i];
    if (token->dead || token->in_directive)
      continue;
    depth += fo_token_is(token, "}") - fo_token_is(token, "{");
    if (depth < 0 && fo_state_is_strict(fo_pragmas_block_state(source, i, (FoState){0}, NULL)))
      return true;
    depth = MAX(depth, 0);
  }
  return false;
}

static bool is_reached(const Unseen *unseen, const FoToken *word) {
  g_autofree char *name = g_strndup(word->text, word->length);
  return g_hash_table_contains(strict_code(unseen)->words, name);
}

/* Whether the text at file scope declares a name that strict code uses: a function or a class, or
 * with `of_types` a typedef, a variable or a member. */
static bool declares_reached(const Unseen *unseen, FoSpan span, bool of_types) {
  int depth = 0;
  FO_FOR_TOKENS (token, unseen->editor.source, span) {
    if (token->in_directive)
      continue;
    depth += fo_token_is_one_of(token, "( {") - fo_token_is_one_of(token, ") }");
    bool is_declared = fo_token_is_one_of(token + 1, of_types ? "; = , [" : "(") ||
                       (!of_types && fo_token_is_one_of(token - 1, "struct class"));
    if (depth == 0 && token->is_word && is_declared && token->text[0] != '_' &&
        is_reached(unseen, token))
      return true;
  }
  return false;
}

static bool is_strict_pragma(const char *word) {
  return strstr(word, "STDC FENV_") && !strstr(word, "OFF");
}

static bool is_integer_literal(const char *word) {
  return g_ascii_isdigit(*word) && !fo_word_is_floating_literal(word);
}

/* Whether the definition would make code strict, or give strict code an access or something to
 * round. Source that is rewritten in place follows one of the last kind, unless it is an integer
 * now. */
static bool shapes_strict_code(const Unseen *unseen, const FoDirective *define) {
  FoSource *source = unseen->editor.source;
  if (define->kind != FO_DEFINE || define->last <= define->first + 2)
    return false;
  const FoToken *name = &source->tokens[define->first + 2];
  g_autoptr(GHashTable) off = fo_words_in(source, (FoSpan){name->span.end, define->span.end}, true);
  g_autoptr(GHashTable) on = fo_words_in(source, name->span, true);
  if (fo_words_any(off, is_strict_pragma))
    return !g_hash_table_contains(on, "_Pragma");
  if (!is_reached(unseen, name))
    return false;
  /* `n * GAIN` has no fence while GAIN is 1. */
  const FoMacro *live =
      fo_macro_named(source->unit, fo_arena_copy(source->unit->arena, name->text, name->length));
  if (live && live->body->len == 1 && is_integer_literal(live->body->pdata[0]) &&
      fo_words_any(off, fo_word_is_floating_literal))
    return true;
  return source->config->in_place ? fo_words_any(off, is_access) && !fo_words_any(on, is_access)
                                  : fo_words_any(off, bears_on_result);
}

/* Fences follow a typedef from one floating type to another. */
static bool has_live_floating_type(const FoSource *source, FoSpan span) {
  FO_FOR_TOKENS (token, source, span)
    if (!token->dead && !token->in_directive && fo_token_is_one_of(token, "float double"))
      return true;
  return false;
}

static bool includes_users_header(const FoSource *source, FoSpan span) {
  FO_FOR_DIRECTIVES (directive, source, span)
    if (directive->kind == FO_INCLUDE && source->tokens[directive->last].text[0] == '"')
      return true;
  return false;
}

/* What the arm holds that this run should have protected, or NULL. */
static const char *what_is_missed(const Unseen *unseen, const FoItem *item,
                                  const FoDirective *arm) {
  FoSource *source = unseen->editor.source;
  FoSpan span = fo_arm_span(arm);
  FoSpan group = {arm->opener->span.begin, arm->closer->span.end};
  bool is_strict =
      fo_pragmas_strict_at(unseen->pragmas, source, span.begin) ||
      (item && fo_pragmas_concern(unseen->pragmas, item) && is_in_region(item, span.begin));
  if (is_strict && (item ? may_bear_on_result(unseen, item, span)
                         : fo_span_may_compute(source, span) && may_define_function(source, span)))
    return "strict arithmetic";
  if (item && !fo_pragmas_concern(unseen->pragmas, item) && fo_item_is_function(item) &&
      g_hash_table_contains(strict_code(unseen)->words, fo_decl_name(item->decl)) &&
      fo_span_has_code(source, item->span, "float double") && fo_span_may_compute(source, span))
    return "arithmetic that strict code calls";
  if (!item && fo_span_may_hold_function(source, span) && fo_span_may_compute(source, span) &&
      declares_reached(unseen, span, false))
    return "a function that strict code calls";
  if (!item && fo_span_has_code(source, span, "float double") &&
      declares_reached(unseen, span, true) &&
      (fo_directive_depends_on_compiler(source, arm) || !has_live_floating_type(source, group)))
    return "a floating type that strict code uses";
  FO_FOR_DIRECTIVES (directive, source, span)
    if (shapes_strict_code(unseen, directive))
      return "a macro that shapes strict code";
  if (!item && (is_strict || fo_directive_depends_on_compiler(source, arm)) &&
      includes_users_header(source, span))
    return "a header that may shape strict code";
  if (is_strict && (item || fo_pragmas_strict_at(unseen->pragmas, source, group.end)))
    return NULL;
  g_autoptr(GHashTable) words = fo_words_in(source, span, false);
  if (fo_words_any(words, is_strict_pragma) && may_define_function(source, span))
    return "a floating-point pragma";
  /* Another arm may hold the same pragma in the spelling of this compiler. */
  return fo_pragmas_any_arm_strict(source, span) &&
                 (fo_span_has_code(source, span, NULL) || !fo_pragmas_strict_within(source, group))
             ? "a floating-point pragma"
             : NULL;
}

static bool is_in_runtime_part(const FoSource *source, const FoDirective *arm) {
  const FoToken *name = &source->tokens[arm->opener->first + 2];
  return (fo_token_is(name - 1, "ifndef") && fo_runtime_is_guard(name->text, name->length)) ||
         (arm->arm && is_in_runtime_part(source, arm->arm));
}

/* The tool's own groups test macros of its runtime, or close an arm with #error. */
static bool is_own(const FoSource *source, const FoDirective *arm) {
  FoSpan test = arm->opener->span;
  return memmem(source->text + test.begin, test.end - test.begin, " FENV_", 6) ||
         is_in_runtime_part(source, arm) ||
         (arm[1].first == arm->last + 1 && fo_token_is(&source->tokens[arm[1].first + 1], "error"));
}

static void protect_arm(Unseen *unseen, const FoDirective *arm) {
  FoSource *source = unseen->editor.source;
  bool differs = fo_directive_depends_on_compiler(source, arm);
  if ((source->config->is_for_one_build && !differs) || is_own(source, arm))
    return;
  const FoItem *item = fo_source_item_at(source, arm->span.begin);
  const char *missed = what_is_missed(unseen, item, arm);
  GPtrArray *diagnostics = unseen->run->result->diagnostics;
  bool is_for_gcc = missed && differs && source->config->gcc;
  bool can_protect = is_for_gcc && !fo_headers_problem(source);
  if (can_protect && item && fo_kind_is_function(item->decl->kind)) {
    fo_fallback_item(unseen->run, &unseen->editor, item);
    fo_fallback_explain(source, fo_decl_name(item->decl),
                        (FoReason){"unoptimised", arm->span.begin,
                                   "GCC may compile this #if arm, which Clang does not see"},
                        diagnostics);
  } else if (missed) {
    FO_FOR_DIRECTIVES (directive, source, fo_arm_span(arm)) {
      const FoToken *name = &source->tokens[directive->first + 2];
      if (is_for_gcc && shapes_strict_code(unseen, directive))
        g_ptr_array_add(unseen->gcc_macros,
                        fo_arena_copy(source->unit->arena, name->text, name->length));
    }
    bool turns_off = can_protect && !item &&
                     (may_define_function(source, fo_arm_span(arm)) ||
                      includes_users_header(source, fo_arm_span(arm)));
    if (turns_off)
      fo_fallback_span(unseen->run, &unseen->editor, fo_arm_span(arm));
    fo_explain_at(diagnostics, FO_WARNING, "unseen-code", source, arm->span.begin,
                  "this #if arm holds %s but is off in this parse, so %s", missed,
                  turns_off && source->config->is_for_one_build
                      ? "GCC will compile it without optimisation"
                      : "it is not rewritten; for a build that turns it on, run again with that "
                        "build's flags and --compiler");
  }
}

/* As in `TRACE(a / b)`, where only another definition of the macro uses its argument. */
static bool drops_argument(FoSource *source, const FoMacroCall *call, int argument) {
  const FoMacro *macro = fo_macro_called(source->unit, call);
  if (!macro || macro->parameters->len == 0 ||
      !fo_macro_expansions(source->unit, &source->tokens[call->first])->vary)
    return false;
  const char *parameter =
      macro->parameters->pdata[MIN((unsigned)argument, macro->parameters->len - 1)];
  return !g_ptr_array_find_with_equal_func(macro->body, parameter, g_str_equal, NULL);
}

static void report_dropped_arithmetic(const Unseen *unseen, const FoItem *item) {
  FoSource *source = item->source;
  FO_FOR_TOKENS (token, source, item->span) {
    if (!token->call || token->argument < 0 ||
        !drops_argument(source, token->call, token->argument) ||
        !fo_span_may_compute(source, token->span) ||
        !(fo_pragmas_strict_at(unseen->pragmas, source, token->span.begin) ||
          is_in_region(item, token->span.begin)))
      continue;
    fo_explain_at(
        unseen->run->result->diagnostics, FO_WARNING, "unseen-code", source, token->span.begin,
        "the macro drops this argument in this parse, so its arithmetic is not rewritten; "
        "for a build that uses it, run again with that build's flags");
    token = &source->tokens[token->call->last];
  }
}

/* Any header may choose a helper, a type or a macro. With a compiler named, only one that asks
 * about it may do so unseen. */
static bool may_hold_strict_code(const FoRun *run, const FoPragmas *pragmas, FoSource *source) {
  if ((!source->config->is_for_one_build ||
       g_hash_table_contains(run->parser->examined, source->path)) &&
      fo_pragmas_any_strict(pragmas))
    return true;
  return fo_text_may_hold_pragma(source->text, source->size) ||
         fo_pragmas_strict_at(pragmas, source, 0) ||
         fo_pragmas_strict_at(pragmas, source, source->size);
}

static bool uses_any(const FoItem *item, const GPtrArray *names) {
  g_autoptr(GHashTable) words = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  fo_words_add_item(words, item);
  FO_FOR_EACH (const char, name, names)
    if (g_hash_table_contains(words, name))
      return true;
  return false;
}

static void protect_macro_users(FoRun *run, const FoFacts *facts, FoEmitter *emitter,
                                const GPtrArray *macros) {
  FO_FOR_EACH (FoSource, source, facts->unit->sources) {
    if (macros->len == 0 || source->is_system || fo_headers_problem(source))
      continue;
    FoEditor editor = fo_editor_new(emitter->edits, source);
    FO_FOR_EACH (FoItem, item, source->items) {
      if (!fo_item_is_function(item) || !fo_pragmas_concern(facts->pragmas, item) ||
          g_hash_table_contains(run->unoptimised, item) || !uses_any(item, macros))
        continue;
      fo_fallback_item(run, &editor, item);
      fo_fallback_explain(
          source, fo_decl_name(item->decl),
          (FoReason){"unoptimised", item->span.begin,
                     "GCC may give a macro in it a definition that Clang does not see"},
          run->result->diagnostics);
    }
    fo_editor_finish(&editor);
  }
}

/* After a pragma that GCC is given too, one that only Clang sees leaves the code strict for GCC. */
static void report_endings(Unseen *unseen) {
  FoSource *source = unseen->editor.source;
  bool is_on_for_gcc = false;
  FO_FOR_DIRECTIVES (pragma, source, ((FoSpan){0, source->size})) {
    if (!fo_pragma_is_floating(pragma) || !g_str_has_prefix(pragma->words, "STDC FENV_ACCESS"))
      continue;
    bool is_on = fo_pragma_apply(pragma, (FoState){0}).access;
    bool is_hidden = fo_directive_depends_on_compiler(source, pragma->arm);
    if (is_on_for_gcc && !is_on && is_hidden)
      fo_explain_at(unseen->run->result->diagnostics, FO_WARNING, "unseen-code", source,
                    pragma->span.begin,
                    "GCC may not see this pragma, but the code after it gets no fences; remove the "
                    "condition, or name the compiler with --compiler");
    is_on_for_gcc = is_on && !is_hidden;
  }
}

static void protect_source(Unseen *unseen) {
  FoSource *source = unseen->editor.source;
  fo_source_scan(source);
  FO_FOR_DIRECTIVES (arm, source, ((FoSpan){0, source->size}))
    if (fo_arm_is_unseen(source, arm) && arm->closer)
      protect_arm(unseen, arm);
  if (!source->config->is_for_one_build)
    report_endings(unseen);
  FO_FOR_EACH (FoItem, item, source->items)
    if (source->config->in_place && source->config->gcc &&
        fo_pragmas_concern(unseen->pragmas, item))
      report_dropped_arithmetic(unseen, item);
  fo_editor_finish(&unseen->editor);
}

void fo_unseen_protect(FoRun *run, const FoFacts *facts, FoEmitter *emitter) {
  FoMentions strict = {0};
  GPtrArray *gcc_macros = fo_arena_list(facts->unit->arena);
  FO_FOR_EACH (FoSource, source, facts->unit->sources)
    if (!source->is_system && may_hold_strict_code(run, facts->pragmas, source))
      protect_source(&(Unseen){run, facts, facts->pragmas, &strict, gcc_macros,
                               fo_arena_table(facts->unit->arena, NULL, NULL),
                               fo_editor_new(emitter->edits, source)});
  protect_macro_users(run, facts, emitter, gcc_macros);
}

typedef struct {
  FoRun *run;
  GHashTable *read; /* The full paths of the unit's files. */
} Headers;

static char *full_path(const FoRun *run, const char *path) {
  g_autofree char *joined = fo_command_path(run->request->directory, path);
  return realpath(joined, NULL) ?: g_strdup(path);
}

static bool report_header(const char *path, const GString *text, void *data) {
  const Headers *headers = data;
  if (g_hash_table_add(headers->read, full_path(headers->run, path)) &&
      g_regex_match_simple("^\\s*#\\s*pragma\\s+STDC\\s+FENV_(ACCESS\\s+ON|ROUND)", text->str,
                           G_REGEX_MULTILINE | G_REGEX_RAW, 0))
    fo_diagnostics_add(headers->run->result->diagnostics, FO_WARNING, "unseen-code",
                       headers->run->request->path,
                       "'%s' holds a floating-point pragma but its #include is off in this parse, "
                       "so it is not rewritten; for a build that reads it, run again with that "
                       "build's flags and --compiler",
                       path);
  return false;
}

void fo_unseen_report_headers(FoRun *run, FoUnit *unit) {
  if (unit->config->is_for_one_build)
    return;
  g_autoptr(GHashTable) read = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  FO_FOR_EACH (FoSource, source, unit->sources)
    g_hash_table_add(read, full_path(run, source->path));
  fo_arms_guess_headers(run, unit, report_header, &(Headers){run, read});
}
