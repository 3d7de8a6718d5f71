/* Keeps the names of files in a header meaning the same once its text stands in another file. A
 * quoted name is sought beside the file that holds it, and #include_next after that file's folder:
 *
 *     #if __has_include("config.h")            #include_next <w.h>
 *     #if __has_include("../lib/config.h")     #include "../next/w.h"
 */
#include "syntax/macro.h"

enum { MAX_ALIASES = 8 };

typedef struct {
  FoSource *source;
  const char *folder, *host_folder; /* Absolute. */
  GArray *changes;
} Move;

static const char *absolute(const FoSource *source) {
  g_autofree char *base = g_canonicalize_filename(source->config->directory ?: ".", NULL);
  return fo_arena_own(source->unit->arena, g_canonicalize_filename(source->path, base), g_free);
}

static const char *folder_of(const FoSource *source) {
  return fo_arena_own(source->unit->arena, g_path_get_dirname(absolute(source)), g_free);
}

static const char *quoted_path(const Move *move, const char *file) {
  g_autofree char *host = g_build_filename(move->host_folder, "/", NULL);
  size_t common = 0;
  for (size_t i = 0; host[i] && host[i] == file[i]; i++)
    common = file[i] == '/' ? i + 1 : common;
  GString *path = g_string_append_c(fo_arena_string(move->source->unit->arena), '"');
  for (const char *c = host + common; (c = strchr(c, '/')); c++)
    g_string_append(path, "../");
  return g_string_append_c(g_string_append(path, file + common), '"')->str;
}

static void change(Move *move, unsigned first, unsigned last, const char *text) {
  FoRelocation relocation = {fo_source_span(move->source, first, last), text};
  g_array_append_val(move->changes, relocation);
}

static const char *file_named(const Move *move, const char *folder, const char *name,
                              size_t length) {
  if (name[0] != '"' || length < 3 || name[1] == '/')
    return NULL;
  char *path =
      fo_arena_printf(move->source->unit->arena, "%s/%.*s", folder, (int)length - 2, name + 1);
  return g_file_test(path, G_FILE_TEST_IS_REGULAR) ? path : NULL;
}

/* The file that the quoted name at `token` finds in `folder`, or NULL. */
static const char *file_beside(const Move *move, const char *folder, unsigned token) {
  const FoToken *name = &move->source->tokens[token];
  return file_named(move, folder, name->text, name->length);
}

static void keep_quoted_name(Move *move, unsigned token, const FoInclude *include) {
  const FoToken *name = &move->source->tokens[token];
  const char *own = file_beside(move, move->folder, token);
  if (g_str_equal(move->folder, move->host_folder))
    return;
  if (own)
    change(move, token, token, quoted_path(move, own));
  else if (file_beside(move, move->host_folder, token))
    change(move, token, token,
           include && !include->to->is_system
               ? quoted_path(move, absolute(include->to))
               : fo_arena_printf(move->source->unit->arena, "<%.*s>", (int)name->length - 2,
                                 name->text + 1));
}

/* A header stays the system's only if it is found through its folder on the include path. So the
 * name climbs out of that folder and in again: <../../usr/include/math.h>. */
static const char *name_of_found(const Move *move, const FoSource *found, FoSpan written) {
  const char *path = absolute(found);
  if (!found->is_system)
    return quoted_path(move, path);
  const char *tail = path + strlen(path);
  unsigned depth = 3;
  for (unsigned i = written.begin; i < written.end; i++)
    depth += move->source->text[i] == '/';
  for (; depth > 0 && tail > path; depth -= *tail == '/')
    tail--;
  return fo_arena_printf(move->source->unit->arena, "<../..%s>", tail);
}

static void keep_include(Move *move, const FoDirective *directive) {
  FoSource *source = move->source;
  unsigned name = directive->first + 2;
  const FoInclude *include = NULL;
  FO_FOR_EACH (FoInclude, candidate, source->includes)
    include = candidate->offset == directive->span.begin ? candidate : include;
  bool is_next = fo_token_is(&source->tokens[name - 1], "include_next");
  if (include && is_next)
    change(move, name - 1, directive->last,
           fo_arena_printf(
               source->unit->arena, "include %s",
               name_of_found(move, include->to, fo_source_span(source, name, directive->last))));
  else if (include && source->tokens[name].is_word &&
           (!include->to->is_system || g_str_has_prefix(absolute(include->to), move->folder)))
    change(move, name, directive->last, quoted_path(move, absolute(include->to)));
  else if (!is_next)
    keep_quoted_name(move, name, include);
}

/* Whether the condition asks about files in a way that no change of a name can keep. */
static bool asks_indirectly(const Move *move, const FoDirective *test) {
  for (unsigned i = test->first + 2; i <= test->last; i++) {
    const FoToken *token = &move->source->tokens[i];
    bool is_direct = fo_token_is_one_of(token - 2, "__has_include __has_embed");
    if ((fo_token_is(token, "__has_include_next") && fo_token_is(token + 1, "(")) ||
        fo_token_is(token, "__INCLUDE_LEVEL__") ||
        (is_direct ? token->is_word && fo_token_is(token - 1, "(") : token->text[0] == '"') ||
        (file_beside(move, move->host_folder, i) && !file_beside(move, move->folder, i)))
      return true;
  }
  return false;
}

/* No include path serves #embed, so its file is named in full, also if a macro names it. */
static void keep_embedded_name(Move *move, unsigned token) {
  const FoToken *written = &move->source->tokens[token];
  const char *name = fo_arena_copy(move->source->unit->arena, written->text, written->length);
  const FoMacro *macro = NULL;
  for (int depth = 0; depth < MAX_ALIASES && (macro = fo_macro_named(move->source->unit, name)) &&
                      !macro->earlier && !macro->is_function_like && macro->body->len == 1;
       depth++)
    name = macro->body->pdata[0];
  const char *own = file_named(move, move->folder, name, strlen(name));
  if (own)
    change(move, token, token,
           move->source->config->in_place
               ? quoted_path(move, own)
               : fo_arena_printf(move->source->unit->arena, "\"%s\"", own));
}

static void keep_operands(Move *move, const FoDirective *directive) {
  const FoToken *tokens = move->source->tokens;
  if (fo_token_is(&tokens[directive->first + 1], "embed"))
    keep_embedded_name(move, directive->first + 2);
  if (directive->words && g_str_has_prefix(directive->words, "GCC dependency \""))
    keep_quoted_name(move, directive->first + 4, NULL);
  for (unsigned i = directive->first + 2; i + 2 <= directive->last; i++)
    if (fo_token_is(&tokens[i], "__has_include"))
      keep_quoted_name(move, i + 2, NULL);
    else if (fo_token_is(&tokens[i], "__has_embed"))
      keep_embedded_name(move, i + 2);
}

GArray *fo_source_relocate(FoSource *source, const FoSource *host) {
  Move move = {source, folder_of(source), folder_of(host),
               fo_arena_array(source->unit->arena, sizeof(FoRelocation))};
  fo_source_scan(source);
  FO_FOR_DIRECTIVES (directive, source, ((FoSpan){0, source->size})) {
    if (directive->is_operator || directive->last < directive->first + 2)
      continue;
    if (source != host && directive->kind == FO_INCLUDE)
      keep_include(&move, directive);
    else if (source != host && fo_directive_opens_arm(directive) &&
             asks_indirectly(&move, directive))
      change(&move, directive->first + 2, directive->last, directive->dead ? "0" : "1");
    else
      keep_operands(&move, directive);
  }
  return move.changes;
}

bool fo_source_is_toolchain(const FoSource *source) {
  static const char *const FOLDERS[] = {"/c++/", "/lib/gcc/", "/lib/gcc-cross/", "/clang/",
                                        "/bits/"};
  for (size_t i = 0; source->is_system && i < G_N_ELEMENTS(FOLDERS); i++)
    if (strstr(source->path, FOLDERS[i]))
      return true;
  return false;
}
