/* Decides which files to work on, with which flags, and where each one's output belongs. */
#include "jobs.h"

#include "driver.h"
#include "files.h"

#include <string.h>

void job_free(Job *job) {
  g_free(job->path);
  g_bytes_unref(job->contents);
  g_free(job->directory);
  g_free(job->compiler);
  g_strfreev(job->flags);
  g_free(job->output);
  g_clear_error(&job->problem);
  g_free(job);
}

/* --compiler may hold a whole $CC, such as "ccache gcc -m32". */
static void name_compiler(Job *job, const char *compiler, GStrvBuilder *flags) {
  g_auto(GStrv) words = NULL;
  if (!g_file_test(compiler, G_FILE_TEST_EXISTS) &&
      g_shell_parse_argv(compiler, NULL, &words, NULL)) {
    size_t index = driver_find((const char *const *)words, NULL);
    compiler = words[index];
    g_strv_builder_addv(flags, (const char **)words + index + 1);
  }
  g_free(job->compiler);
  job->compiler = job->directory && strchr(compiler, '/') ? g_canonicalize_filename(compiler, NULL)
                                                          : g_strdup(compiler);
}

void job_apply_options(Job *job, const Options *options, const char *const *more) {
  g_autoptr(GStrvBuilder) flags = g_strv_builder_new();
  if (options->compiler)
    name_compiler(job, options->compiler, flags);
  /* A later -x of the user's overrides this. */
  if (strcmp(job->path, "-") == 0)
    g_strv_builder_add_many(
        flags, "-x", job->compiler && fo_command_is_cxx_driver(job->compiler) ? "c++" : "c", NULL);
  if (job->flags)
    g_strv_builder_addv(flags, (const char **)job->flags);
  for (unsigned i = 0; i < options->extra_args->len; i++)
    g_strv_builder_add(flags, options->extra_args->pdata[i]);
  if (more)
    g_strv_builder_addv(flags, (const char **)more);
  g_strfreev(job->flags);
  job->flags = g_strv_builder_end(flags);
}

static Job *add_job(GPtrArray *jobs, const char *path) {
  Job *job = g_new0(Job, 1);
  job->path = g_strdup(path);
  g_ptr_array_add(jobs, job);
  return job;
}

static GPtrArray *named_jobs(const Options *options) {
  GPtrArray *jobs = g_ptr_array_new_with_free_func((GDestroyNotify)job_free);
  g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  for (unsigned i = 0; i < options->files->len; i++)
    if (g_hash_table_add(seen, path_resolve(NULL, options->files->pdata[i])))
      add_job(jobs, options->files->pdata[i]);
  return jobs;
}

/* The jobs of `all` that are at or below the named files and folders. */
static GPtrArray *select_jobs(GPtrArray *all, const GPtrArray *names, const char *database) {
  GPtrArray *jobs = g_ptr_array_new_with_free_func((GDestroyNotify)job_free);
  g_autoptr(GPtrArray) sources = g_ptr_array_new_with_free_func(g_free);
  for (unsigned i = 0; i < all->len; i++) {
    const Job *job = all->pdata[i];
    g_ptr_array_add(sources, path_resolve(job->directory, job->path));
  }
  g_ptr_array_set_free_func(all, NULL);
  for (unsigned n = 0; n < names->len; n++) {
    g_autofree char *name = path_resolve(NULL, names->pdata[n]);
    bool found = false;
    for (unsigned i = 0; i < all->len; i++) {
      if (strcmp(name, sources->pdata[i]) != 0 && !path_below(name, sources->pdata[i]))
        continue;
      found = true;
      if (all->pdata[i])
        g_ptr_array_add(jobs, g_steal_pointer(&all->pdata[i]));
    }
    if (!found)
      add_job(jobs, names->pdata[n])->problem = g_error_new(
          G_FILE_ERROR, G_FILE_ERROR_NOENT, "'%s' has no C or C++ command for it", database);
  }
  for (unsigned i = 0; i < all->len; i++)
    if (all->pdata[i])
      job_free(g_steal_pointer(&all->pdata[i]));
  return jobs;
}

/* A source keeps its own name in the mirror, even if it is a symbolic link. */
static char *place_of(const Job *job) {
  g_autofree char *parent = g_path_get_dirname(job->path);
  g_autofree char *folder = path_resolve(job->directory, parent);
  g_autofree char *name = g_path_get_basename(job->path);
  return g_build_filename(folder, name, NULL);
}

/* The deepest folder at or above `start` (NULL: the first source) that holds every source. */
static char *common_folder(const GPtrArray *jobs, const char *start) {
  char *folder = g_strdup(start);
  for (unsigned i = 0; i < jobs->len; i++) {
    g_autofree char *place = place_of(jobs->pdata[i]);
    while (!folder || !path_below(folder, place)) {
      char *parent = g_path_get_dirname(folder ? folder : place);
      g_free(folder);
      folder = parent;
    }
  }
  return folder;
}

static void mirror(GPtrArray *jobs, const char *out_dir, const char *database) {
  g_autofree char *here = path_resolve(NULL, ".");
  g_autofree char *root = common_folder(jobs, here);
  if (strcmp(root, here) != 0) {
    g_autofree char *parent = database ? g_path_get_dirname(database) : NULL;
    g_autofree char *build = parent ? path_resolve(NULL, parent) : NULL;
    g_free(root);
    root = common_folder(jobs, build);
  }
  for (unsigned i = 0; i < jobs->len; i++) {
    Job *job = jobs->pdata[i];
    g_autofree char *place = place_of(job);
    job->output = g_build_filename(out_dir, path_below(root, place), NULL);
  }
}

static char *database_path(const char *given) {
  if (!given || g_file_test(given, G_FILE_TEST_IS_REGULAR))
    return g_strdup(given);
  return g_build_filename(given, "compile_commands.json", NULL);
}

GPtrArray *jobs_list(const Options *options, GError **error) {
  g_autofree char *database = database_path(options->database);
  g_autoptr(GPtrArray) all = database ? database_read(database, error) : named_jobs(options);
  if (!all)
    return NULL;
  /* Before choosing among them, so that a file's place does not depend on the choice. */
  if (options->out_dir)
    mirror(all, options->out_dir, database);
  g_autoptr(GPtrArray) jobs = database && options->files->len
                                  ? select_jobs(all, options->files, database)
                                  : g_ptr_array_ref(all);
  if (jobs->len == 0 && database) {
    g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_INVAL, "'%s' lists no C or C++ file", database);
    return NULL;
  }
  if (jobs->len != 1 && options->output) {
    g_set_error(error, G_OPTION_ERROR, G_OPTION_ERROR_FAILED,
                "-o takes one input, not %u; use --out-dir", jobs->len);
    return NULL;
  }
  if (options->output)
    ((Job *)jobs->pdata[0])->output = g_strdup(options->output);
  for (unsigned i = 0; i < jobs->len; i++)
    job_apply_options(jobs->pdata[i], options, options->command);
  return g_steal_pointer(&jobs);
}
