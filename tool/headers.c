/* Merges what many translation units say about the headers that they share. A header may mean
 * something else in each of them, so it is edited only if they agree. */
#include "headers.h"

#include "files.h"

#include <string.h>

struct Headers {
  GPtrArray *edits;       /* HeaderEdit. */
  GHashTable *by_path;    /* Resolved path -> its entry in `edits`. */
  GHashTable *left_alone; /* Resolved path -> a source that warned about it and did not edit it. */
  GHashTable *sources;    /* Resolved paths of the edited sources. */
  GHashTable *said;       /* Diagnostics given so far. */
};

static void edit_free(HeaderEdit *edit) {
  g_free(edit->path);
  g_bytes_unref(edit->before);
  g_bytes_unref(edit->after);
  g_free(edit->editor);
  g_free(edit->dissenter);
  g_free(edit);
}

Headers *headers_new(void) {
  Headers *headers = g_new(Headers, 1);
  headers->edits = g_ptr_array_new_with_free_func((GDestroyNotify)edit_free);
  headers->by_path = g_hash_table_new(g_str_hash, g_str_equal);
  headers->left_alone = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
  headers->sources = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  headers->said = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  return headers;
}

void headers_free(Headers *headers) {
  g_hash_table_unref(headers->by_path);
  g_hash_table_unref(headers->left_alone);
  g_hash_table_unref(headers->sources);
  g_hash_table_unref(headers->said);
  g_ptr_array_unref(headers->edits);
  g_free(headers);
}

static void add_edit(Headers *headers, const char *path, const FoFile *file, const char *source) {
  HeaderEdit *edit = g_hash_table_lookup(headers->by_path, path);
  if (!edit) {
    edit = g_new(HeaderEdit, 1);
    *edit = (HeaderEdit){g_strdup(path), g_bytes_ref(file->before), g_bytes_ref(file->after),
                         g_strdup(source), NULL};
    g_ptr_array_add(headers->edits, edit);
    g_hash_table_insert(headers->by_path, edit->path, edit);
  } else if (!edit->dissenter && !g_bytes_equal(edit->after, file->after)) {
    edit->dissenter = g_strdup(source);
  }
}

/* The resolved path of the header that a diagnostic is in, or NULL if it is in none. */
static char *header_of(const Task *task, const FoDiagnostic *diagnostic) {
  if (!diagnostic->path || !diagnostic->line || strcmp(diagnostic->path, task->job->path) == 0)
    return NULL;
  return path_resolve(task->job->directory, diagnostic->path);
}

void headers_add(Headers *headers, const Task *task) {
  const Job *job = task->job;
  g_autoptr(GHashTable) edited = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  for (unsigned i = 0; i < task->result->files->len; i++) {
    const FoFile *file = task->result->files->pdata[i];
    if (g_bytes_equal(file->before, file->after))
      continue;
    char *path = path_resolve(job->directory, file->path);
    if (i > 0)
      add_edit(headers, path, file, job->path);
    g_hash_table_add(i > 0 ? edited : headers->sources, path);
  }
  for (unsigned i = 0; i < task->diagnostics->len && !task->workshop->options->lint; i++) {
    const FoDiagnostic *diagnostic = task->diagnostics->pdata[i];
    /* What one file does not see, such as a header's implementation, is for another to rewrite. */
    bool objects =
        diagnostic->severity == FO_WARNING && !g_str_equal(diagnostic->rule, "unseen-code");
    g_autofree char *path = objects ? header_of(task, diagnostic) : NULL;
    if (path && !g_hash_table_contains(edited, path))
      g_hash_table_insert(headers->left_alone, g_steal_pointer(&path), g_strdup(job->path));
  }
}

static bool is_repeat(Headers *headers, const Task *task, const FoDiagnostic *diagnostic) {
  g_autofree char *path = diagnostic->severity != FO_ERROR ? header_of(task, diagnostic) : NULL;
  return path &&
         !g_hash_table_add(headers->said, g_strdup_printf("%s:%u:%u:%s", path, diagnostic->line,
                                                          diagnostic->column, diagnostic->message));
}

void headers_drop_repeats(Headers *headers, Task *task) {
  g_autoptr(GPtrArray) dropped = fo_diagnostics_new();
  size_t count = 0;
  g_autofree FoDiagnostic **all = (FoDiagnostic **)g_ptr_array_steal(task->diagnostics, &count);
  bool repeat = false;
  for (size_t i = 0; i < count; i++) {
    if (all[i]->severity != FO_NOTE)
      repeat = is_repeat(headers, task, all[i]);
    g_ptr_array_add(repeat ? dropped : task->diagnostics, all[i]);
  }
}

GPtrArray *headers_edits(const Headers *headers) {
  GPtrArray *edits = g_ptr_array_new();
  for (unsigned i = 0; i < headers->edits->len; i++) {
    HeaderEdit *edit = headers->edits->pdata[i];
    if (!edit->dissenter)
      edit->dissenter = g_strdup(g_hash_table_lookup(headers->left_alone, edit->path));
    if (!g_hash_table_contains(headers->sources, edit->path))
      g_ptr_array_add(edits, edit);
  }
  return edits;
}
