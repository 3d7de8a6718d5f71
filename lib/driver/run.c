/* The one loop of a request: parse, make an attempt, and go on as its outcome says. */
#include "driver/driver.h"
#include "syntax/macro.h"
#include <pthread.h>

/* Clang recurses once for each level of an expression. Only the pages that it touches count. */
static const size_t STACK_SIZE = (size_t)1 << 30;

/* Each parse writes out one level of macros or includes. */
enum { MAX_PARSES = 32 };

typedef struct {
  FoRun run;
  FoPass pass;
  FoUnit *unit; /* The last parse. */
  FoFacts facts;
  int parses;
  bool knows_headers; /* The result lists those that the compiler reads. */

  bool starts_over;
} Job;

static void free_file(void *data) {
  FoFile *file = data;
  g_free(file->path);
  g_bytes_unref(file->before);
  g_bytes_unref(file->after);
  g_free(file);
}

static void free_outlined(void *outlined) {
  FoOutlined *entry = outlined;
  g_free(entry->host);
  g_free(entry->function);
  g_free(entry->path);
  g_free(entry);
}

void fo_result_free(FoResult *result) {
  g_ptr_array_unref(result->diagnostics);
  g_ptr_array_unref(result->files);
  g_ptr_array_unref(result->outlined);
  g_ptr_array_unref(result->dependencies);
  g_free(result);
}

/* `after` is NULL if the file is unchanged. */
static void add_file(FoRun *run, FoSource *source, GString *after) {
  gsize size;
  GBytes *original = fo_unit_draft_file(source)->original;
  const char *text = g_bytes_get_data(original, &size);
  if (after)
    fo_runtime_name_header(source, after);
  /* Elsewhere each token must keep the number of its line. */
  if (after && run->request->in_place)
    fo_wrap_lines(after, original);
  if (after)
    fo_checksums_renew(after);
  FoFile file = {g_strdup(source == source->unit->main ? run->request->path : source->path),
                 g_bytes_new(text, size), NULL};
  file.after = after ? g_bytes_new(after->str, after->len) : g_bytes_ref(file.before);
  g_ptr_array_add(run->result->files, g_memdup2(&file, sizeof file));
}

/* Puts each remark before the first diagnostic that comes later in its file. */
static void add_remarks(FoRun *run) {
  GPtrArray *all = run->result->diagnostics;
  g_ptr_array_set_free_func(run->lowering.remarks, NULL);
  const FoDiagnostic *previous = NULL;
  unsigned i = 0;
  FO_FOR_EACH (FoDiagnostic, remark, run->lowering.remarks) {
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

static void add_files(FoRun *run, FoEmitter *emitter) {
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

static void list_dependencies(FoRun *run, const FoUnit *unit) {
  g_ptr_array_set_size(run->result->dependencies, 0);

  g_ptr_array_add(run->result->dependencies, g_strdup(run->request->path));
  FO_FOR_EACH (FoSource, source, unit->sources)
    if (source != unit->main && !strstr(source->path, FO_GCC_HEADERS))
      g_ptr_array_add(run->result->dependencies, g_strdup(source->path));
}

/* As `#pragma GCC optimize("Ofast")` or that attribute does, perhaps by way of a macro. */
static bool asks_for_fast_math(const FoUnit *unit) {
  return fo_unit_user_matches(unit, "optimize_*\\s*[(\"]") &&
         fo_unit_user_matches(unit,
                              "[\",]\\s*(-?Ofast|(-f)?(fast-math|unsafe-math|associative-math|"
                              "reciprocal-math|finite-math|no-signed-zeros))");
}

/* False if the words of pragmas stand only in unused macros and in arms that are surely off. */
static bool may_have_strict_code(const FoUnit *unit) {
  FO_FOR_EACH (FoSource, source, unit->sources)
    if (source->tokens)
      FO_FOR_DIRECTIVES (directive, source, ((FoSpan){0, source->size}))
        if (fo_pragma_is_floating(directive) ||
            (directive->kind == FO_PRAGMA && directive->arm &&
             (source->entries > 1 || fo_directive_depends_on_compiler(source, directive->arm))))
          return true;
  return unit->config->strict != FO_STRICT_PRAGMAS || unit->config->always_strict;
}

static FoOutcome leave_unchanged(FoRun *run, FoUnit *unit) {
  add_file(run, unit->main, NULL);
  return FO_DONE;
}

/* Parses the draft, with the macros written out that the last attempt asked for. */
static FoOutcome parse(Job *job) {
  FoRun *run = &job->run;
  GPtrArray *diagnostics = run->result->diagnostics;
  if (job->unit)
    fo_expand_all(job->unit);
  if (job->parses++ == MAX_PARSES) {
    fo_diagnostics_add(diagnostics, FO_ERROR, "limit", run->request->path,
                       "macros or includes that must be written out nest more than %d levels",
                       MAX_PARSES);
    return FO_FAILED;
  }
  bool had_insertions = job->unit && job->unit->has_insertions;
  FoUnit *unit = job->unit = fo_unit_parse(run->parser, run->draft, job->unit, diagnostics);
  /* The fault may lie with a pragma of an earlier step, which no parse has tried. */
  job->starts_over = !unit && had_insertions;
  if (job->starts_over)
    return FO_FAILED;
  if (!unit && run->lowering.is_untried) {
    fo_rounding_blame(diagnostics);
    return FO_FAILED;
  }
  run->lowering.is_untried = false;
  /* To take back the pragmas of --strict would silently leave their code as it was. */
  if (run->marking == FO_MARKS_UNTRIED && !unit)
    return FO_FAILED;
  run->marking = run->marking ? FO_MARKED : FO_UNMARKED;
  if (!unit && run->helping.is_untried)
    fo_strict_retry(&run->helping, run->arena, diagnostics, run->lowering.remarks);
  run->helping.is_untried = false;
  if (!unit)
    return fo_draft_undo(run->draft) ? FO_PARSE_AGAIN : FO_FAILED;
  bool has_new_headers = !job->knows_headers;
  if (has_new_headers)
    list_dependencies(run, unit);
  job->knows_headers = true;
  run->parser->config.fast_math |= unit->config->gcc && asks_for_fast_math(unit);
  bool is_relevant = run->lowering.lowered || job->pass.is_relevant(unit);
  if (!is_relevant && !(has_new_headers && fo_arms_may_hide_header(run, unit)))
    return leave_unchanged(run, unit);
  fo_unit_index(unit);
  run->needs_no_help = !unit->config->gcc && unit->target.clang_is_strict;
  if (run->request->last_resort) {
    fo_diagnostics_add(diagnostics, FO_ERROR, "unsupported", run->request->path,
                       "the compiler rejects the rewritten code; please report this");
    return FO_FAILED;
  }
  run->parser->skims = false;
  if (fo_arms_settle(run, unit, has_new_headers)) {
    job->knows_headers = false;
    return FO_PARSE_AGAIN;
  }
  if (!is_relevant)
    return leave_unchanged(run, unit);

  job->facts = fo_facts_of(unit, fo_pragmas_find(unit));
  if (unit->is_skimmed && !fo_expand_is_pending(unit) && !may_have_strict_code(unit))
    return leave_unchanged(run, unit);
  return unit->is_skimmed || fo_expand_is_pending(unit) ? FO_PARSE_AGAIN : FO_PLAN_AGAIN;
}

static FoOutcome attempt(Job *job) {
  FoEmitter *emitter = fo_emitter_new(job->unit);
  fo_expand_cancel(job->unit);
  job->run.unoptimised = fo_arena_table(job->unit->arena, NULL, NULL);
  FoOutcome outcome = job->pass.attempt(&job->run, &job->facts, emitter);
  if (outcome == FO_DONE)
    add_files(&job->run, emitter);
  return outcome;
}

static void *work(void *data) {
  Job *job = data;
  FoRun *run = &job->run;
  FoResult *result = run->result;
  g_autoptr(FoArena) arena = run->arena = run->lowering.arena = fo_arena_new();
  run->growth.arena = arena;
  g_autoptr(FoDraft) draft = run->draft = fo_unit_read(run->request, result->diagnostics);
  g_autoptr(FoParser) parser = run->parser =
      draft ? fo_parser_new(run->request, result->diagnostics) : NULL;
  g_autoptr(GPtrArray) remarks = run->lowering.remarks = fo_diagnostics_new();
  if (parser)
    parser->allows_misplaced = job->pass.allows_misplaced;
  run->items = fo_arena_table(arena, g_str_hash, g_str_equal);
  FoOutcome outcome = parser ? FO_PARSE_AGAIN : FO_FAILED;
  while (outcome == FO_PARSE_AGAIN || outcome == FO_PLAN_AGAIN) {
    g_ptr_array_set_size(result->diagnostics, 0);
    g_ptr_array_set_size(result->outlined, 0);
    outcome = outcome == FO_PARSE_AGAIN ? parse(job) : attempt(job);
  }
  result->failed = outcome == FO_FAILED;
  if (!result->failed && job->pass.conclude)
    job->pass.conclude(run, job->unit);
  if (result->failed && parser && job->pass.fall_back && !job->starts_over)
    job->pass.fall_back(run);
  if (!run->request->is_last_act)
    g_clear_pointer(&job->unit, fo_unit_free);
  return NULL;
}

FoResult *fo_run(const FoRequest *request, FoPass pass) {
  FoResult *result = g_new(FoResult, 1);
  *result = (FoResult){false, fo_diagnostics_new(), g_ptr_array_new_with_free_func(free_file),
                       g_ptr_array_new_with_free_func(free_outlined),
                       g_ptr_array_new_with_free_func(g_free)};
  Job job = {{.request = request, .result = result}, .pass = pass};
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
  if (!job.starts_over)
    return result;
  fo_result_free(result);
  FoRequest checked = *request;
  checked.is_compiled_next = false;
  return fo_run(&checked, pass);
}
