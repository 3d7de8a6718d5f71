/* Reads and parses a translation unit, and turns what goes wrong into diagnostics. */
#include "syntax/libclang.h"
#include <errno.h>
#include <glib/gstdio.h>

static const char *const TOO_LARGE = "the file is larger than the limit of 64 MiB; split it";

/* Returns the cause if the file cannot be read. */
static const char *read_file(const FoRequest *request, GBytes **contents) {
  g_autofree char *path = request->directory && !g_path_is_absolute(request->path)
                              ? g_build_filename(request->directory, request->path, NULL)
                              : g_strdup(request->path);
  GStatBuf status;
  if (g_stat(path, &status) != 0)
    return g_strerror(errno);
  if (S_ISDIR(status.st_mode))
    return "it is a folder; name a source file, or use -p for a build folder";
  if (status.st_size > FO_MAX_FILE_SIZE)
    return TOO_LARGE;
  if (!S_ISREG(status.st_mode))
    return "it is not a regular file; use - to read standard input";
  char *text = NULL;
  gsize size = 0;
  if (!g_file_get_contents(path, &text, &size, NULL))
    return g_strerror(errno);
  *contents = g_bytes_new_take(text, size);
  return NULL;
}

static const char *check_contents(const char *text, size_t size) {
  if (size > FO_MAX_FILE_SIZE)
    return TOO_LARGE;
  if (size >= 2 && (memcmp(text, "\xFF\xFE", 2) == 0 || memcmp(text, "\xFE\xFF", 2) == 0))
    return "it is UTF-16, which compilers do not read; save it as UTF-8";
  if (memchr(text, '\0', size))
    return "it holds NUL bytes, so it is not source text";
  return NULL;
}

/* Clang's time grows with the square of such a chain, so it is refused before the parse. */
static bool has_long_chain(const char *text, size_t size) {
  unsigned length = 0;
  int depth = 0; /* Of braces, from the chain's start. */
  bool after_else = false;
  char quote = 0;
  size_t word_size = 0;
  for (const char *word = text, *gap = text;
       length <= FO_MAX_DEPTH && (word = fo_next_word(gap, text + size, &quote, &word_size));
       gap = word + word_size) {
    for (; gap < word; gap++)
      depth += (*gap == '{') - (*gap == '}');
    bool is_if = fo_words_hold("if", word, word_size);
    if (depth < 0 || (is_if && !after_else && depth == 0))
      length = depth = 0;
    if (is_if && after_else && (length == 0 || depth == 0)) {
      length++;
      depth = 0;
    }
    after_else = fo_words_hold("else", word, word_size);
  }
  return length > FO_MAX_DEPTH;
}

FoDraft *fo_unit_read(const FoRequest *request, GPtrArray *diagnostics) {
  g_autoptr(GBytes) contents = request->contents ? g_bytes_ref(request->contents) : NULL;
  const char *problem = contents ? NULL : read_file(request, &contents);
  gsize size = contents ? g_bytes_get_size(contents) : 0;
  const char *text = size ? g_bytes_get_data(contents, NULL) : "";
  if (!problem)
    problem = check_contents(text, size);
  if (problem) {
    fo_diagnostics_add(diagnostics, FO_ERROR, "input", request->path, "cannot read the file: %s",
                       problem);
    return NULL;
  }
  if (memmem(text, size, "else", 4) && fo_text_may_hold_pragma(text, size) &&
      has_long_chain(text, size)) {
    fo_diagnostics_add(diagnostics, FO_ERROR, "limit", request->path,
                       "the file chains more than %d else-ifs; use a switch or a table",
                       FO_MAX_DEPTH);
    return NULL;
  }
  /* Clang would take a leading dash for an option. */
  g_autofree char *path = g_strconcat(request->path[0] == '-' ? "./" : "", request->path, NULL);
  FoDraft *draft = fo_draft_new();
  fo_draft_open(draft, path, text, size);
  return draft;
}

FoDraftFile *fo_unit_draft_file(FoSource *source) {
  if (!source->draft)
    source->draft = fo_draft_open(source->unit->draft, source->path, source->text, source->size);
  return source->draft;
}

/* libclang finds a file by a search through every macro expansion before it. That adds up over a
 * thousand headers, so they are read from the disk. Those of Clang's own may be stand-ins. */
static void read_text(FoSource *source) {
  g_autofree char *path = fo_command_path(source->config->directory, source->path);
  char *text = NULL;
  size_t size = 0;
  if (source->draft) /* With its insertions, and its literals as they are written. */
    source->text = g_bytes_get_data(source->draft->text, &size) ?: "";
  else if (!g_str_has_prefix(source->path, FO_CLANG_RESOURCE_DIR) &&
           g_file_get_contents(path, &text, &size, NULL))
    source->text = fo_arena_own(source->unit->arena, text, g_free);
  else
    source->text = clang_getFileContents(source->unit->tu, source->file, &size);
  source->size = size;
}

/* Headers that are found in the same way are all the system's or all the user's, unless one says
 * otherwise itself. NULL if the way is not plain to see. */
static char *way_to(const FoSource *source, CXSourceLocation includer) {
  unsigned offset = 0;
  const FoSource *from = fo_unit_locate(source->unit, includer, &offset);
  const char *name = from && from->text ? from->text + offset : "";
  if ((*name != '<' && *name != '"') || !source->text ||
      memmem(source->text, source->size, "system_header", strlen("system_header")) ||
      memmem(source->text, source->size, "\" 3", 3))
    return NULL;
  g_autofree char *written = g_strndup(name, strcspn(name + 1, "\">\n") + 1);
  g_autofree char *start = g_path_get_dirname(from->path);
  g_autofree char *route = g_path_get_dirname(written);
  g_autofree char *end = g_path_get_dirname(source->path);
  return fo_arena_printf(source->unit->arena, "%s\n%c%s\n%s", start, *name, route, end);
}

/* Asking libclang takes that same search. */
static bool is_system_header(FoSource *source, const CXSourceLocation *includer) {
  if (source->is_runtime || (includer && clang_Location_isInSystemHeader(*includer)))
    return true;
  char *way = includer ? way_to(source, *includer) : NULL;
  void *known = NULL;
  if (way && g_hash_table_lookup_extended(source->unit->ways, way, NULL, &known))
    return known;
  bool is_system = clang_Location_isInSystemHeader(fo_source_location(source, source->size));
  if (way)
    g_hash_table_insert(source->unit->ways, way, GINT_TO_POINTER(is_system));
  return is_system;
}

static FoSource *add_source(FoUnit *unit, CXFile file) {
  FoSource *source = FO_NEW(unit->arena, FoSource);
  source->unit = unit;
  source->config = unit->config;
  source->file = file;
  source->path = fo_string(unit->arena, clang_getFileName(file));
  source->includes = fo_arena_list(unit->arena);
  source->items = fo_arena_list(unit->arena);
  source->expansions = fo_arena_array(unit->arena, sizeof(CXCursor));
  source->draft = fo_draft_find(unit->draft, source->path);
  g_ptr_array_add(unit->sources, source);
  g_hash_table_insert(unit->by_file, file, source);
  return source;
}

bool fo_unit_is_reentry(FoUnit *unit, CXFile file, const CXSourceLocation *stack, unsigned depth) {
  for (unsigned i = 0; i < depth; i++) {
    CXFile includer = NULL;
    clang_getFileLocation(stack[i], &includer, NULL, NULL, NULL);
    if (clang_File_isEqual(includer, file))
      return clang_isFileMultipleIncludeGuarded(unit->tu, file);
  }
  return false;
}

static void visit_inclusion(CXFile file, CXSourceLocation *stack, unsigned depth, void *data) {
  FoUnit *unit = data;
  FoSource *source = g_hash_table_lookup(unit->by_file, file);
  if (!source)
    source = add_source(unit, file);
  if (fo_unit_is_reentry(unit, file, stack, depth))
    return;
  source->entries++;
  if (depth == 0 && !unit->main) {
    unit->main = source;
    source->draft = fo_draft_files(unit->draft)->pdata[0];
    source->path = source->draft->path;
  }
  if (source->entries > 1)
    return;
  fo_source_find_insertions(source);
  read_text(source);
  source->is_runtime = source->text && fo_text_is_runtime(source->text, source->size);
  source->is_system = source != unit->main && is_system_header(source, depth > 0 ? stack : NULL);
}

static bool matches(const GRegex *regex, const FoSource *source) {
  return source->text && g_regex_match_full(regex, source->text, source->size, 0, 0, NULL, NULL);
}

static bool any_matches(const FoUnit *unit, const char *pattern, bool is_system) {
  g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW | G_REGEX_OPTIMIZE, 0, NULL);
  FO_FOR_EACH (FoSource, source, unit->sources)
    if (source->is_system == is_system && matches(regex, source))
      return true;
  return false;
}

bool fo_unit_user_matches(const FoUnit *unit, const char *pattern) {
  if (!g_hash_table_contains(unit->matches, pattern))
    g_hash_table_insert(unit->matches, fo_arena_copy(unit->arena, pattern, strlen(pattern)),
                        GINT_TO_POINTER(any_matches(unit, pattern, false)));
  return g_hash_table_lookup(unit->matches, pattern);
}

/* Only the draft's files are parsed with their literals respelt. Returns whether one was added. */
static bool draft_gcc_literals(FoUnit *unit) {
  bool has_literal = false;
  FO_FOR_EACH (FoParseError, error, unit->errors)
    has_literal |= !error->source->is_system && g_str_has_prefix(error->message, "invalid suffix");
  bool any = false;
  /* The literal may come from a macro in any header. */
  FO_FOR_EACH (FoSource, header, unit->sources) {
    if (!has_literal || header->is_system || header->draft)
      continue;
    g_autofree char *text = g_strndup(header->text, header->size);
    if (fo_compiler_respell_literals(unit->parser->request->compiler, text))
      any = fo_unit_draft_file(header);
  }
  return any;
}

/* Clang expands the direction in a FENV_ROUND pragma, and trips if that gives more than a number.
 * glibc on RISC-V has `#define FE_UPWARD (0x3)`. Returns whether the pragmas are hidden from now
 * on. */
static bool hide_round_pragmas(FoParser *parser, FoUnit *unit) {
  if (parser->hides_round || !fo_unit_has_error(unit) ||
      !any_matches(unit, "define\\s+FE_UPWARD\\s+\\(", true))
    return false;
  FO_FOR_EACH (FoSource, source, unit->sources)
    if (source->text && memmem(source->text, source->size, "FENV_ROUND", strlen("FENV_ROUND")))
      parser->hides_round = fo_unit_draft_file(source);
  return parser->hides_round;
}

/* The named compiler may know a processor that Clang does not, or another name for the usual ABI.
 * The parse has its macros anyway. */
static bool forget_processor(FoParser *parser) {
  static const char *const PREFIXES[] = {"-mabi=lp64", "-mabi=sysv", "-march=", "-mcpu=", "-mfpu="};
  const char *flag = NULL;
  for (size_t i = 0; !flag && i < G_N_ELEMENTS(PREFIXES); i++)
    flag = fo_flags_find(parser->arguments, PREFIXES[i]);
  return parser->imitates && flag && g_ptr_array_remove(parser->arguments, (char *)flag);
}

static FoUnit *unit_new(FoParser *parser, FoDraft *draft, CXTranslationUnit tu, unsigned commit) {
  FoArena *arena = fo_arena_new();
  FoUnit *unit = FO_NEW(arena, FoUnit);
  *unit = (FoUnit){.arena = arena,
                   .config = &parser->config,
                   .draft = draft,
                   .sources = fo_arena_list(arena),
                   .matches = fo_arena_table(arena, g_str_hash, g_str_equal),
                   .errors = fo_arena_list(arena),
                   .is_skimmed = parser->skims,
                   .parser = parser,
                   .tu = tu,
                   .parsed_commit = commit,
                   .by_file = fo_arena_table(arena, NULL, NULL),
                   .ways = fo_arena_table(arena, g_str_hash, g_str_equal),
                   .types = fo_arena_table(arena, NULL, NULL),
                   .declarations = fo_arena_table(arena, NULL, NULL),
                   .questions = fo_arena_table(arena, g_str_hash, g_str_equal),
                   .errors_by_decl = fo_arena_table(arena, NULL, NULL)};
  clang_getInclusions(tu, visit_inclusion, unit);
  return unit;
}

static FoUnit *parse_anew(FoParser *parser, FoDraft *draft, GPtrArray *diagnostics) {
  CXTranslationUnit tu =
      fo_parser_run(parser, parser->skims ? FO_PARSE_SKIM : FO_PARSE_ANALYSE, draft, NULL);
  if (!tu && forget_processor(parser))
    return parse_anew(parser, draft, diagnostics);
  if (!tu) {
    g_autofree char *flags = g_strjoinv(" ", (char **)parser->request->flags);
    fo_diagnostics_add(diagnostics, FO_ERROR, "usage", parser->request->path,
                       "Clang cannot parse the file with the flags '%s'; check the values of "
                       "-march, --target and -std, or name the language with -x",
                       flags);
    return NULL;
  }
  FO_FOR_EACH (FoDraftFile, file, fo_draft_files(draft))
    g_hash_table_insert(parser->parsed, file, file->text);
  FoUnit *unit = unit_new(parser, draft, tu, fo_draft_last_commit(draft));
  if (parser->intrinsics && fo_intrinsics_are_missed(unit))
    g_clear_pointer(&parser->intrinsics, g_free);
  else if (!hide_round_pragmas(parser, unit))
    return unit;
  fo_unit_free(unit);
  return parse_anew(parser, draft, diagnostics);
}

FoUnit *fo_unit_parse(FoParser *parser, FoDraft *draft, FoUnit *last, GPtrArray *diagnostics) {
  bool reuses = last && fo_unit_is_reusable(last);
  FoUnit *unit =
      reuses ? unit_new(parser, draft, g_steal_pointer(&last->tu), last->parsed_commit) : NULL;
  g_clear_pointer(&last, fo_unit_free);
  if (!unit && !(unit = parse_anew(parser, draft, diagnostics)))
    return NULL;
  bool is_parsed = unit->is_skimmed || fo_errors_read(unit, parser, diagnostics);
  if (is_parsed && !draft_gcc_literals(unit))
    return unit;
  fo_unit_free(unit);
  parser->reads_new_code = is_parsed;
  return is_parsed ? fo_unit_parse(parser, draft, NULL, diagnostics) : NULL;
}

void fo_unit_free(FoUnit *unit) {
  clang_disposeTranslationUnit(unit->tu);
  fo_arena_free(unit->arena);
}
