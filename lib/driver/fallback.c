/* The last resort for code that cannot be fenced: the compiler does not optimise it. */
#include "driver/driver.h"
#include "syntax/macro.h"

#define OPTIONS "\"rounding-math\", \"no-fast-math\", \"signaling-nans\")"

/* No higher level will do: even -Og merges operations across a call. */
static const char OPTIMISER_OFF[] = "#pragma GCC optimize(\"O0\", " OPTIONS;
/* Even then GCC may write out __builtin_floor with a conversion that raises FE_INEXACT. */
static const char EXACT_FLOOR[] = "#pragma GCC optimize(\"no-fp-int-builtin-inexact\")\n";
static const char DEFAULT_ROUNDING[] = "#pragma GCC optimize(\"no-rounding-math\")\n";
static const char UNOPTIMISED[] = "\"rounding-math\" , \"no-fast-math\"";

/* With __OPTIMIZE__ these intrinsics are functions that need the optimiser to fold their constant
 * operands. Without it they are macros. */
static bool needs_intrinsic_macros(const char *text, size_t size) {
  g_autoptr(GRegex) intrinsic =
      g_regex_new("\\b_mm\\w*(extract|insert|shuffle|permute|blend_|round_|cmp_|alignr|li_si|"
                  "li_epi128|dp_|prefetch|gather)",
                  G_REGEX_RAW, 0, NULL);
  return g_regex_match_full(intrinsic, text, (gssize)size, 0, 0, NULL, NULL);
}

/* Whether an earlier run has turned the optimiser off for the code that starts in `span`. */
static bool is_off_already(FoSource *source, FoSpan span) {
  bool is_off = false;
  unsigned first = fo_source_token_at(source, span.begin);
  while (first < source->token_count && source->tokens[first].in_directive)
    first++;
  FO_FOR_DIRECTIVES (directive, source, ((FoSpan){0, source->tokens[first].span.begin}))
    if (directive->words)
      is_off = strstr(directive->words, UNOPTIMISED) ||
               (is_off && !g_str_equal(directive->words, "GCC pop_options"));
  return is_off;
}

static void insert(FoEditor *editor, unsigned offset, FoLayer layer, const char *for_gcc,
                   const char *for_clang) {
  FoText *text = fo_text_new(editor);
  fo_text_fresh_line(text);
  if (editor->source->config->gcc)
    fo_text_add(text, "%s\n%s#endif\n",
                fo_runtime_is_whole(editor->source) ? "#if defined __GNUC__ && !defined __clang__"
                                                    : "#ifndef __clang__",
                for_gcc);
  else
    fo_text_add(text, "#pragma clang optimize %s\n", for_clang);
  fo_edit_span(editor, (FoSpan){offset, offset}, layer, text);
}

/* GCC's FLT_ROUNDS is always 1. Its stand-in needs <fenv.h>. */
static bool reads_flt_rounds(FoSource *source, FoSpan span) {
  FO_FOR_TOKENS (token, source, span)
    if (token->call && token->is_word &&
        fo_expansions_hold(fo_macro_expansions(source->unit, token), "FLT_ROUNDS"))
      return fo_macro_named(source->unit, "FE_UPWARD");
  return false;
}

/* The user's #include that brings the header in. */
static const FoInclude *users_include(const FoUnit *unit, const FoSource *header) {
  FO_FOR_EACH (FoInclude, include, unit->includes)
    if (include->to == header && include->enters && include->from)
      return include->from->is_system ? users_include(unit, include->from) : include;
  return NULL;
}

/* The intrinsics read <stdlib.h>, which must see the macro for _FORTIFY_SOURCE. */
static void ask_for_intrinsic_macros(FoRun *run, const FoEditor *editor) {
  const FoUnit *unit = editor->source->unit;
  FO_FOR_EACH (FoSource, header, unit->sources) {
    const FoInclude *include = header->is_system && g_str_has_suffix(header->path, "intrin.h")
                                   ? users_include(unit, header)
                                   : NULL;
    if (!include || fo_headers_problem(include->from) ||
        !g_hash_table_add(run->unoptimised, (FoInclude *)include))
      continue;
    fo_source_scan(include->from);
    FoSpan line = fo_source_directive_at(include->from, include->offset)->span;
    FoEditor own = fo_editor_new(editor->edits, include->from);
    insert(&own, line.begin, FO_LAYER_JUMP,
           "#if __STDC_HOSTED__\n#include <stdlib.h>\n#endif\n"
           "#pragma push_macro(\"__OPTIMIZE__\")\n#undef __OPTIMIZE__\n",
           NULL);
    insert(&own, line.end, FO_LAYER_GUARD, "#pragma pop_macro(\"__OPTIMIZE__\")\n", NULL);
    fo_editor_finish(&own);
  }
}

/* An attribute would overrule the pragma, so a macro then takes its options away. */
static void turn_off(FoRun *run, FoEditor *editor, FoSpan span, bool has_attribute) {
  FoSource *source = editor->source;
  if (is_off_already(source, span))
    return;
  GString *before = fo_arena_string(editor->arena);
  GString *after = g_string_append(fo_arena_string(editor->arena), "#pragma GCC pop_options\n");
  g_string_printf(before, "#pragma GCC push_options\n%s%s\n", EXACT_FLOOR, OPTIMISER_OFF);
  if (fo_initializers_need_default_rounding(source->config, source->unit->is_cxx,
                                            source->text + span.begin, span.end - span.begin))
    g_string_append(before, DEFAULT_ROUNDING);
  if (source->config->gcc &&
      needs_intrinsic_macros(source->text + span.begin, span.end - span.begin))
    ask_for_intrinsic_macros(run, editor);
  /* Under rounding-math `{1.0 / 3}` is no constant, and C89 wants one in braces. */
  if (fo_unit_is_c89(source->unit)) {
    g_string_append(before,
                    "#pragma GCC diagnostic push\n#pragma GCC diagnostic ignored \"-Wpedantic\"\n");
    g_string_prepend(after, "#pragma GCC diagnostic pop\n");
  }
  if (has_attribute) {
    g_string_append(
        before,
        "#define optimize(...) optimize(\"O0\")\n#define __optimize__ optimize\n"
        "#if defined optimize && defined __optimize__ /* For -Wunused-macros. */\n#endif\n");
    g_string_prepend(after, "#undef optimize\n#undef __optimize__\n");
  }
  if (reads_flt_rounds(source, span)) {
    g_string_append_printf(before,
                           "%s\n#pragma push_macro(\"FLT_ROUNDS\")\n#undef FLT_ROUNDS\n"
                           "#define FLT_ROUNDS FENV_FLT_ROUNDS\n#ifdef FLT_ROUNDS /* For "
                           "-Wunused-macros. */\n#endif\n",
                           fo_runtime_part(source, "FENV_FLT_ROUNDS"));
    g_string_prepend(after, "#pragma pop_macro(\"FLT_ROUNDS\")\n");
  }
  insert(editor, span.begin, FO_LAYER_JUMP, before->str, "off");
  insert(editor, span.end, FO_LAYER_GUARD, after->str, "on");
}

void fo_fallback_span(FoRun *run, FoEditor *editor, FoSpan span) {
  turn_off(run, editor, span, false);
}

void fo_fallback_item(FoRun *run, FoEditor *editor, const FoItem *item) {
  if (run->needs_no_help || !g_hash_table_add(run->unoptimised, (FoItem *)item))
    return;
  turn_off(run, editor, fo_layout_item(item), fo_decl_hides_attribute(item->decl, "optimize"));
}

bool fo_fallback_is_in_force(FoRun *run, const FoItem *item) {
  FoSource *source = item->source;
  if (run->searched != source->text)
    run->has_fallbacks = memmem(source->text, source->size, OPTIONS, strlen("\"rounding-math\""));
  run->searched = source->text;
  return run->has_fallbacks && is_off_already(source, item->span);
}

bool fo_fallback_has_taken(const FoItem *item) {
  return strstr(fo_decl_name(item->decl), "_fenv_") && is_off_already(item->source, item->span);
}

void fo_fallback_explain(FoSource *source, const char *name, FoReason reason,
                         GPtrArray *diagnostics) {
  bool is_left = !source->config->gcc && source->unit->target.clang_is_strict;
  fo_explain_at(diagnostics, FO_WARNING, "unoptimised", source, reason.offset,
                "cannot fence '%s'%s: %s", name,
                is_left               ? ""
                : source->config->gcc ? ", so GCC will compile it without optimisation"
                                      : ", so Clang will compile it without optimisation",
                reason.message);
}

/* The length of the lines that open a C++20 module unit, before which no pragma may stand. */
static size_t module_preamble(const char *text, size_t size) {
  size_t length = 0;
  const char *word = fo_next_word(text, text + size, &(char){0}, &length);
  if (!word || !fo_words_hold("module export", word, length))
    return 0;
  g_autoptr(GRegex) lines = g_regex_new(
      "\\A.*?^[ \t]*(export\\s+)?module\\s+[\\w.: ]+;[^\n]*\n([^{]*\\bimport\\b[^\n{]*\n)?",
      G_REGEX_MULTILINE | G_REGEX_DOTALL | G_REGEX_RAW, 0, NULL);
  g_autoptr(GMatchInfo) match = NULL;
  int end = 0;
  if (g_regex_match_full(lines, text, (gssize)size, 0, 0, &match, NULL))
    g_match_info_fetch_pos(match, 0, NULL, &end);
  return end;
}

static GBytes *with_optimiser_off(const FoRun *run, GBytes *original) {
  size_t size = 0;
  const char *text = g_bytes_get_data(original, &size);
  size_t mark = size >= 3 && memcmp(text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
  size_t start = mark + module_preamble(text + mark, size - mark);
  unsigned line = 1;
  for (size_t i = mark; i < start; i++)
    line += text[i] == '\n';
  GString *out = g_string_new_len(text + mark, (gssize)(start - mark));
  bool is_gcc = run->parser->config.gcc;
  bool spares = fo_initializers_need_default_rounding(&run->parser->config, false, text, size);
  const char *off =
      spares ? "#pragma GCC optimize(\"O0\", \"no-fast-math\", \"signaling-nans\")" : OPTIMISER_OFF;
  g_string_append_printf(
      out, "%s%s\n%s#line %u ", is_gcc ? EXACT_FLOOR : "",
      is_gcc ? off : "#pragma clang optimize off",
      is_gcc && needs_intrinsic_macros(text, size) ? "#undef __OPTIMIZE__\n" : "", line);
  fo_append_literal(out, run->request->path);
  /* The file's own pragmas would turn it on again. */
  g_autoptr(GRegex) own = g_regex_new("^[ \t]*#[ \t]*pragma[ \t]+GCC[ \t]+"
                                      "(optimize[^\\\\/\r\n]*(?=[/\r\n])|reset_options)",
                                      G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
  g_autofree char *rest = g_regex_replace_literal(own, text + start, (gssize)(size - start), 0,
                                                  is_gcc ? off : "", 0, NULL);
  g_string_append_printf(out, "\n%s", rest);
  return g_string_free_to_bytes(out);
}

/* Only the first error stays, as the cause in a warning. */
static void explain_file(FoRun *run, FoDiagnostic *cause) {
  g_autofree char *message = cause->message;
  cause->severity = FO_WARNING;
  cause->rule = run->needs_no_help ? "unsupported" : "unoptimised";
  cause->message = g_strdup_printf(
      "cannot rewrite the file, so it %s: %s",
      run->needs_no_help ? "is left as it is" : "will be compiled without optimisation", message);
  GPtrArray *all = run->result->diagnostics;
  for (unsigned i = all->len; i-- > 0;)
    if (all->pdata[i] != cause)
      g_ptr_array_remove_index(all, i);
}

void fo_fallback_file(FoRun *run) {
  FoResult *result = run->result;
  FoDiagnostic *cause = NULL;
  FO_FOR_EACH (FoDiagnostic, diagnostic, result->diagnostics)
    cause = !cause && diagnostic->severity == FO_ERROR ? diagnostic : cause;
  if (!cause || !run->parser->config.is_for_one_build ||
      !fo_is_one_of(cause->rule, "compile-error usage unsupported reserved-name"))
    return;
  /* Clang honours the user's pragmas, but those of --strict are lost with the rewrite. */
  run->needs_no_help &= run->request->strict == FO_STRICT_PRAGMAS;
  FoCompile compile = fo_request_compile(run->request);
  FoPragmaKinds pragmas = fo_command_find_pragmas(&compile);
  bool is_strict = pragmas || run->request->strict != FO_STRICT_PRAGMAS;
  if (!fo_command_is_valid(&compile))
    return;
  if (pragmas & FO_HAS_ROUND_PRAGMA) {
    fo_diagnostics_add(
        result->diagnostics, FO_NOTE, cause->rule, run->request->path,
        "the compiler accepts the source, but its FENV_ROUND cannot be applied without a rewrite; "
        "move that code to a file of its own");
    return;
  }
  GBytes *original = ((FoDraftFile *)fo_draft_files(run->draft)->pdata[0])->original;
  FoFile file = {g_strdup(run->request->path),
                 g_bytes_new(g_bytes_get_data(original, NULL), g_bytes_get_size(original)), NULL};
  file.after = is_strict && !run->needs_no_help ? with_optimiser_off(run, original)
                                                : g_bytes_ref(file.before);
  g_ptr_array_add(result->files, g_memdup2(&file, sizeof file));
  g_ptr_array_set_size(result->outlined, 0);
  result->failed = false;
  if (is_strict)
    explain_file(run, cause);
  else
    g_ptr_array_set_size(result->diagnostics, 0);
}
