/* The safety net. A rewrite that cannot be written, or that would not compile, is given up for
 * its item with the reason, and the item is planned again without it. */
#include "driver/driver.h"
#include "report/explain.h"

typedef struct {
  FoVetoes vetoes;
  FoLayer layers; /* That its last edits used. */
  bool needs_check;
} Attempt;

static const FoLayer FEATURE_LAYERS[] = {
    [FO_FEATURE_LOOPS] = FO_LAYER_LOOP,
    [FO_FEATURE_OUTLINES] = FO_LAYER_MOVE | FO_LAYER_JUMP | FO_LAYER_NAME,
    [FO_FEATURE_FENCES] = FO_LAYER_FENCE,
};

static Attempt *attempt_of(FoRun *run, const FoItem *item) {
  g_autofree char *key = g_strdup_printf("%u %s", fo_source_origin(item->source, item->span.begin),
                                         item->source->path);
  if (!g_hash_table_contains(run->attempts, key))
    g_hash_table_insert(run->attempts, fo_arena_copy(run->arena, key, strlen(key)),
                        FO_NEW(run->arena, Attempt));
  return g_hash_table_lookup(run->attempts, key);
}

const FoVetoes *fo_attempts_vetoes(FoRun *run, const FoItem *item) {
  return &attempt_of(run, item)->vetoes;
}

/* Vetoes the first feature that uses one of `layers`. False if none is left. */
static bool veto(Attempt *attempt, FoLayer layers, FoReason reason) {
  for (FoFeature feature = 0; feature < FO_FEATURE_COUNT; feature++)
    if ((layers & FEATURE_LAYERS[feature]) && !attempt->vetoes.of[feature].rule) {
      attempt->vetoes.of[feature] = reason;
      return true;
    }
  return false;
}

bool fo_attempts_finish(FoRun *run, const FoItem *item, FoEditor *editor) {
  Attempt *attempt = attempt_of(run, item);
  if (fo_editor_finish(editor)) {
    const FoDraftFile *draft = item->source->draft;
    attempt->layers = editor->layers;
    attempt->needs_check =
        editor->layers && (editor->needs_check || (draft && draft->patches->len > 0));
    return true;
  }
  FoReason reason = {"macro", editor->stuck_at,
                     "an edit must go inside this macro call, but the macro names itself or "
                     "differs between builds; expand it by hand"};
  if (!veto(attempt, editor->stuck, reason) && !veto(attempt, FO_ALL_LAYERS, reason))
    g_assert_not_reached();
  return false;
}

static bool any_needs_check(const FoRun *run) {
  GHashTableIter iterator;
  g_hash_table_iter_init(&iterator, run->attempts);
  for (void *attempt; g_hash_table_iter_next(&iterator, NULL, &attempt);)
    if (((Attempt *)attempt)->needs_check)
      return true;
  return false;
}

typedef struct {
  FoRun *run;
  GPtrArray *sources;
  GArray *renderings;
  GHashTable *blamed;
  bool can_retry;
} Check;

/* New functions stand before their item, so the item at fault is the first that ends later. */
static bool blame(Check *check, CXDiagnostic diagnostic, const char *message) {
  CXFile file = NULL;
  unsigned offset;
  clang_getExpansionLocation(clang_getDiagnosticLocation(diagnostic), &file, NULL, NULL, &offset);
  for (unsigned i = 0; file && i < check->sources->len; i++) {
    FoSource *source = check->sources->pdata[i];
    if (!g_str_equal(fo_string(source->unit->arena, clang_getFileName(file)), source->path))
      continue;
    offset = fo_rendering_origin(g_array_index(check->renderings, FoRendering, i), offset);
    FO_FOR_EACH (FoItem, item, source->items) {
      Attempt *attempt = item->span.end > offset ? attempt_of(check->run, item) : NULL;
      if (!attempt || !attempt->layers)
        continue;
      if (g_hash_table_add(check->blamed, attempt))
        check->can_retry |= veto(attempt, attempt->layers,
                                 (FoReason){"unsupported", MAX(offset, item->span.begin), message});
      return true;
    }
  }
  return false;
}

static void blame_all(Check *check, const char *message) {
  FO_FOR_EACH (FoSource, source, check->sources)
    FO_FOR_EACH (FoItem, item, source->items) {
      Attempt *attempt = attempt_of(check->run, item);
      if (g_hash_table_add(check->blamed, attempt))
        check->can_retry |=
            veto(attempt, attempt->layers, (FoReason){"unsupported", item->span.begin, message});
    }
}

/* An error in a template or a macro has its cause in one of its notes. */
static const char *blame_errors(Check *check, CXTranslationUnit tu) {
  const char *first = NULL;
  for (unsigned i = 0, count = clang_getNumDiagnostics(tu); i < count; i++) {
    CXDiagnostic error = clang_getDiagnostic(tu, i);
    if (clang_getDiagnosticSeverity(error) >= CXDiagnostic_Error) {
      const char *message =
          fo_arena_printf(check->run->arena, "the rewritten code would not compile (%s)",
                          fo_string(check->run->arena, clang_getDiagnosticSpelling(error)));
      CXDiagnosticSet notes = clang_getChildDiagnostics(error);
      bool is_blamed = blame(check, error, message);
      for (unsigned k = 0; !is_blamed && k < clang_getNumDiagnosticsInSet(notes); k++)
        is_blamed = blame(check, clang_getDiagnosticInSet(notes, k), message);
      first = first ? first : message;
    }
    clang_disposeDiagnostic(error);
  }
  return first;
}

bool fo_attempts_check(FoRun *run, FoEmitter *emitter) {
  if (!any_needs_check(run))
    return true;
  FoArena *arena = emitter->unit->arena;
  Check check = {run, fo_arena_list(arena), fo_arena_array(arena, sizeof(FoRendering)),
                 fo_arena_table(arena, NULL, NULL), false};
  GArray *files = fo_arena_array(arena, sizeof(struct CXUnsavedFile));
  FO_FOR_EACH (FoSource, source, emitter->unit->sources) {
    if (!fo_edits_change(emitter->edits, source))
      continue;
    FoRendering rendering = fo_edits_render(emitter->edits, source);
    struct CXUnsavedFile file = {source->path, rendering.text->str, rendering.text->len};
    g_ptr_array_add(check.sources, source);
    g_array_append_val(check.renderings, rendering);
    g_array_append_val(files, file);
  }
  CXTranslationUnit tu = fo_parser_run(run->parser, FO_PARSE_CHECK, run->draft, files);
  const char *error = tu ? blame_errors(&check, tu) : "the rewritten code cannot be parsed";
  clang_disposeTranslationUnit(tu);
  if (error && !check.can_retry)
    blame_all(&check, error);
  if (error && !check.can_retry) {
    fo_diagnostics_add(run->result->diagnostics, FO_ERROR, "unsupported", run->request->path, "%s",
                       error);
    run->result->failed = true;
  }
  return !error;
}
