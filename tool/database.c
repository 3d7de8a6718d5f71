/* Reads compile_commands.json. Unlike libclang's reader, this one says where the file is broken,
 * and holds one entry's JSON at a time. */
#include "jobs.h"

#include "driver.h"
#include "files.h"

#include <jansson.h>
#include <string.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_t, json_decref)

typedef struct {
  const char *path, *folder;
  const char *text, *at, *end;
  GPtrArray *jobs;
  GHashTable *seen; /* Resolved sources. */
} Reader;

static bool fail(const Reader *reader, GError **error, const char *cause) {
  unsigned line = 1;
  for (const char *at = reader->text; at < reader->at; at++)
    line += *at == '\n';
  g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_INVAL, "%s:%u: not a compilation database: %s",
              reader->path, line, cause);
  return false;
}

/* Returns NULL if the entry has no usable command. */
static GStrv entry_words(const json_t *entry) {
  const json_t *arguments = json_object_get(entry, "arguments");
  const char *command = json_string_value(json_object_get(entry, "command"));
  GStrv words = NULL;
  if (json_array_size(arguments) == 0)
    return command && g_shell_parse_argv(command, NULL, &words, NULL) ? words : NULL;
  g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
  for (size_t i = 0; i < json_array_size(arguments); i++) {
    const char *word = json_string_value(json_array_get(arguments, i));
    if (!word)
      return NULL;
    g_strv_builder_add(builder, word);
  }
  return g_strv_builder_end(builder);
}

/* Takes the flags from `words`, and the source as they spell it. Returns the source's language. */
static FoLanguage split_command(Job *job, const char *const *words, const char *resolved) {
  g_autoptr(GStrvBuilder) flags = g_strv_builder_new();
  const char *x = NULL, *source_x = NULL;
  bool found = false;
  for (FoArgument argument; fo_argument_next(&words, &argument);) {
    if (argument.kind == FO_ARGUMENT_INPUT) {
      g_autofree char *input = path_resolve(job->directory, argument.value);
      if (!found && strcmp(input, resolved) == 0) {
        found = true;
        source_x = x;
        g_free(job->path);
        job->path = g_strdup(argument.value);
      }
    } else if (strcmp(argument.name, "-x") == 0) {
      x = argument.value;
    } else if (argument.kind != FO_ARGUMENT_OUTPUT && strcmp(argument.words[0], "--") != 0) {
      fo_argument_copy(&argument, flags);
    }
  }
  if (source_x)
    g_strv_builder_add_many(flags, "-x", source_x, NULL);
  job->flags = g_strv_builder_end(flags);
  return fo_command_language(job->path, source_x, false, false);
}

static bool add_entry(Reader *reader, const json_t *entry, GError **error) {
  const char *directory = json_string_value(json_object_get(entry, "directory"));
  const char *file = json_string_value(json_object_get(entry, "file"));
  if (!directory || !file)
    return fail(reader, error, "the entry lacks \"directory\" or \"file\"");
  g_autoptr(Job) job = g_new0(Job, 1);
  job->path = g_strdup(file);
  job->directory = fo_command_path(reader->folder, directory);
  g_autofree char *resolved = path_resolve(job->directory, file);
  if (g_hash_table_contains(reader->seen, resolved))
    return true;

  g_auto(GStrv) words = entry_words(entry);
  g_auto(GStrv) expanded = NULL;
  if (words) {
    const char *const *command = (const char *const *)words;
    command += driver_find(command, NULL);
    job->compiler = g_strdup(command[0]);
    expanded = fo_command_expand(command + 1, job->directory, &job->problem);
  } else {
    job->problem =
        g_error_new(G_FILE_ERROR, G_FILE_ERROR_INVAL,
                    "its entry in '%s' has no valid \"command\" or \"arguments\"", reader->path);
  }
  if (split_command(job, (const char *const *)expanded, resolved) != FO_LANGUAGE_OTHER) {
    g_hash_table_add(reader->seen, g_steal_pointer(&resolved));
    g_ptr_array_add(reader->jobs, g_steal_pointer(&job));
  }
  return true;
}

/* Steps past `mark` if it comes next. */
static bool accept(Reader *reader, char mark) {
  reader->at += strspn(reader->at, " \t\r\n");
  bool found = *reader->at == mark;
  reader->at += found;
  return found;
}

static bool read_entries(Reader *reader, GError **error) {
  if (!accept(reader, '['))
    return fail(reader, error, "'[' expected");
  do {
    reader->at += strspn(reader->at, " \t\r\n");
    /* The fragments that Clang's -MJ writes all end in a comma, the last too. */
    if (*reader->at == ']')
      break;
    json_error_t cause;
    g_autoptr(json_t) entry =
        json_loadb(reader->at, (size_t)(reader->end - reader->at), JSON_DISABLE_EOF_CHECK, &cause);
    if (entry && !add_entry(reader, entry, error))
      return false;
    reader->at += cause.position;
    if (!entry)
      return fail(reader, error, cause.text);
  } while (accept(reader, ','));
  if (!accept(reader, ']'))
    return fail(reader, error, "',' or ']' expected");
  reader->at += strspn(reader->at, " \t\r\n");
  return reader->at == reader->end || fail(reader, error, "text follows the closing ']'");
}

GPtrArray *database_read(const char *path, GError **error) {
  g_autoptr(GBytes) contents = file_read(path, error);
  if (!contents)
    return NULL;
  g_autofree char *parent = g_path_get_dirname(path);
  g_autofree char *folder = path_resolve(NULL, parent);
  g_autoptr(GPtrArray) jobs = g_ptr_array_new_with_free_func((GDestroyNotify)job_free);
  g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  size_t size = 0;
  const char *text = g_bytes_get_data(contents, &size);
  const char *start = text + (g_str_has_prefix(text, "\xEF\xBB\xBF") ? 3 : 0);
  Reader reader = {path, folder, text, start, text + size, jobs, seen};
  return read_entries(&reader, error) ? g_steal_pointer(&jobs) : NULL;
}
