/* Runs a request: parses the draft until nothing more has to be written out in it. */
#include "driver/driver.h"
#include "report/explain.h"
#include "syntax/macro.h"
#include <pthread.h>

/* Clang recurses once for each level of an expression. Only the pages that it touches count. */
static const size_t STACK_SIZE = (size_t)1 << 30;

/* Each parse writes out one level of macros or includes. */
enum { MAX_PARSES = 32 };

typedef struct {
  FoRun run;
  FoPass pass;
} Job;

static void free_file(void *data) {
  FoFile *file = data;
  g_free(file->path);
  g_bytes_unref(file->before);
  g_bytes_unref(file->after);
  g_free(file);
}

void fo_result_free(FoResult *result) {
  g_ptr_array_unref(result->diagnostics);
  g_ptr_array_unref(result->files);
  g_ptr_array_unref(result->outlined);
  g_ptr_array_unref(result->dependencies);
  g_free(result);
}

/* `after` is NULL if the file is unchanged. */
static void add_file(FoRun *run, FoSource *source, const GString *after) {
  gsize size;
  const char *text = g_bytes_get_data(fo_unit_draft_file(source)->original, &size);
  FoFile file = {g_strdup(source == source->unit->main ? run->request->path : source->path),
                 g_bytes_new(text, size), NULL};
  file.after = after ? g_bytes_new(after->str, after->len) : g_bytes_ref(file.before);
  g_ptr_array_add(run->result->files, g_memdup2(&file, sizeof file));
}

/* Puts each remark before the first diagnostic that comes later in its file. */
static void add_remarks(FoRun *run) {
  GPtrArray *all = run->result->diagnostics;
  g_ptr_array_set_free_func(run->remarks, NULL);
  const FoDiagnostic *previous = NULL;
  unsigned i = 0;
  FO_FOR_EACH (FoDiagnostic, remark, run->remarks) {
    if (previous && (previous->line > remark->line || !g_str_equal(previous->path, remark->path)))
      i = 0;
    previous = remark;
    for (; i < all->len; i++) {
      const FoDiagnostic *other = all->pdata[i];
      if (other->severity != FO_NOTE && g_strcmp0(other->path, remark->path) == 0 &&
          other->line >= remark->line)
        break;
    }
    g_ptr_array_insert(all, (int)i++, remark);
  }
}

void fo_run_finish(FoRun *run, FoEmitter *emitter) {
  FoUnit *unit = emitter->unit;
  add_remarks(run);
  if (!run->request->in_place)
    fo_headers_merge(emitter);
  add_file(run, unit->main,
           fo_edits_change(emitter->edits, unit->main)
               ? fo_edits_render(emitter->edits, unit->main).text
               : NULL);
  FO_FOR_EACH (FoSource, source, unit->sources)
    if (run->request->in_place && source != unit->main && fo_edits_change(emitter->edits, source))
      add_file(run, source, fo_edits_render(emitter->edits, source).text);
}

void fo_run_too_deep(FoRun *run, const FoItem *item) {
  fo_explain_at(
      run->result->diagnostics, FO_ERROR, "limit", item->source, item->span.begin,
      "this declaration nests more than %d levels of expressions and statements; split it",
      FO_MAX_DEPTH);
  run->result->failed = true;
}

static void blame_lowering(FoRun *run) {
  FO_FOR_EACH (FoDiagnostic, error, run->result->diagnostics)
    if (error->severity == FO_ERROR) {
      g_autofree char *cause = error->message;
      error->rule = "round-unsupported";
      error->message = g_strdup_printf(
          "cannot apply FENV_ROUND: code that switches the mode would not compile here (%s)",
          cause);
    }
  run->result->failed = true;
}

/* Returns whether the result is final. */
static bool parse_and_process(Job *job, bool is_first) {
  FoRun *run = &job->run;
  FoResult *result = run->result;
  g_ptr_array_set_size(result->diagnostics, 0);
  g_autoptr(FoUnit) unit = fo_unit_parse(run->parser, run->draft, result->diagnostics);
  if (!unit && run->is_lowering) {
    blame_lowering(run);
    return true;
  }
  run->is_lowering = false;
  if (!unit)
    return result->failed = !fo_draft_undo(run->draft);
  if (is_first) {
    g_ptr_array_add(result->dependencies, g_strdup(run->request->path));
    FO_FOR_EACH (FoSource, source, unit->sources)
      if (source != unit->main)
        g_ptr_array_add(result->dependencies, g_strdup(source->path));
  }
  if (run->lowered || job->pass.is_relevant(unit)) {
    fo_unit_index(unit);
    if (!job->pass.process(run, unit) && !result->failed) {
      fo_expand_all(unit);
      return false;
    }
  }
  if (result->files->len == 0 && !result->failed)
    add_file(run, unit->main, NULL);
  return true;
}

static void *work(void *data) {
  Job *job = data;
  FoRun *run = &job->run;
  GPtrArray *diagnostics = run->result->diagnostics;
  g_autoptr(FoArena) arena = run->arena = fo_arena_new();
  g_autoptr(FoDraft) draft = run->draft = fo_unit_read(run->request, diagnostics);
  g_autoptr(FoParser) parser = run->parser =
      draft ? fo_parser_new(run->request, diagnostics) : NULL;
  g_autoptr(GPtrArray) remarks = run->remarks = fo_diagnostics_new();
  if (parser)
    parser->allows_misplaced = job->pass.allows_misplaced;
  run->attempts = fo_arena_table(arena, g_str_hash, g_str_equal);
  for (int parses = 0; parser && parses < MAX_PARSES; parses++)
    if (parse_and_process(job, parses == 0))
      return NULL;
  if (parser)
    fo_diagnostics_add(diagnostics, FO_ERROR, "limit", run->request->path,
                       "macros or includes that must be written out nest more than %d levels",
                       MAX_PARSES);
  run->result->failed = true;
  return NULL;
}

FoResult *fo_run(const FoRequest *request, FoPass pass) {
  FoResult *result = g_new(FoResult, 1);
  *result = (FoResult){false, fo_diagnostics_new(), g_ptr_array_new_with_free_func(free_file),
                       g_ptr_array_new_with_free_func(fo_outlined_free),
                       g_ptr_array_new_with_free_func(g_free)};
  Job job = {{.request = request, .result = result}, pass};
  pthread_attr_t attributes;
  pthread_t thread;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, STACK_SIZE);
  int error = pthread_create(&thread, &attributes, work, &job);
  pthread_attr_destroy(&attributes);
  if (error) {
    fo_diagnostics_add(result->diagnostics, FO_ERROR, "limit", request->path,
                       "cannot reserve 1 GiB of address space for the parser's stack: %s",
                       g_strerror(error));
    result->failed = true;
  } else {
    pthread_join(thread, NULL);
  }
  return result;
}
