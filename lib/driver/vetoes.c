/* The safety net. A feature whose edits cannot be written, or would not compile, is given up for
 * that item with the reason, and the unit is planned again without it. */
#include "driver/driver.h"

/* What has been tried on an item. */
typedef struct {
  FoVetoes vetoes;
  unsigned owners; /* Of its last edits. */
  bool needs_check;
} Record;

static Record *record_new(FoRun *run, const FoItem *item) {
  Record *record = FO_NEW(run->arena, Record);
  FoUnit *unit = item->source->unit;
  if (!run->needs_no_help && unit->is_cxx && fo_unit_cxx_year(unit) < 2011)
    for (FoFeature feature = 0; feature < FO_FEATURE_COUNT; feature++)
      record->vetoes.of[feature] =
          (FoReason){"unsupported", item->span.begin, "the rewrite needs C++11 or later"};
  return record;
}

/* An item is known by its place in the user's file, which is the same in each parse. */
static Record *record_of(FoRun *run, const FoItem *item) {
  g_autofree char *key = g_strdup_printf("%u %s", fo_source_origin(item->source, item->span.begin),
                                         item->source->path);
  if (!g_hash_table_contains(run->items, key))
    g_hash_table_insert(run->items, fo_arena_copy(run->arena, key, strlen(key)),
                        record_new(run, item));
  return g_hash_table_lookup(run->items, key);
}

const FoVetoes *fo_vetoes_of(FoRun *run, const FoItem *item) {
  return &record_of(run, item)->vetoes;
}

/* Vetoes the first of the features that `owners` has bits for. False if none is left. */
static bool veto(Record *record, unsigned owners, FoReason reason) {
  for (FoFeature feature = 0; feature < FO_FEATURE_COUNT; feature++)
    if ((owners >> feature & 1) && !record->vetoes.of[feature].rule) {
      record->vetoes.of[feature] = reason;
      return true;
    }
  return false;
}

bool fo_vetoes_finish(FoRun *run, const FoItem *item, FoEditor *editor) {
  Record *record = record_of(run, item);
  if (fo_editor_finish(editor)) {
    const FoDraftFile *draft = item->source->draft;
    record->owners = editor->owners;
    record->needs_check =
        editor->owners && (editor->needs_check || (draft && draft->patches->len > 0));
    return true;
  }
  FoReason reason = {
      "macro", editor->stuck_at,
      item->source->config->in_place
          ? "an edit must go inside this macro call, which would then no longer follow its macro; "
            "make it an inline function, or write the output with -o"
          : "an edit must go inside this macro call, but the macro names itself or differs between "
            "builds; expand it by hand"};
  if (!veto(record, editor->stuck, reason) && !veto(record, ~0U, reason))
    g_assert_not_reached();

  return false;
}

void fo_vetoes_forget_macros(FoRun *run) {
  GHashTableIter iterator;
  g_hash_table_iter_init(&iterator, run->items);
  for (Record *record; g_hash_table_iter_next(&iterator, NULL, (void **)&record);)
    for (FoFeature feature = 0; feature < FO_FEATURE_COUNT; feature++)
      if (g_strcmp0(record->vetoes.of[feature].rule, "macro") == 0)
        record->vetoes.of[feature] = (FoReason){0};
}

static bool any_needs_check(const FoRun *run) {
  GHashTableIter iterator;
  g_hash_table_iter_init(&iterator, run->items);
  for (void *record; g_hash_table_iter_next(&iterator, NULL, &record);)
    if (((Record *)record)->needs_check)
      return true;
  return false;
}

typedef struct {
  FoRun *run;
  GArray *revisions, *renderings;
  GHashTable *blamed; /* Record */
  bool has_vetoed;
} Check;

/* The owner of the edit that holds the error is at fault; with none, the feature that is best
 * given up. An item loses one feature at a time, as its first error may cause the others. */
static void blame_item(Check *check, const FoItem *item, FoOrigin origin, const char *message) {
  Record *record = record_of(check->run, item);
  FoReason reason = {"unsupported", MAX(origin.offset, item->span.begin), message};
  if (g_hash_table_add(check->blamed, record))
    check->has_vetoed |= veto(record, record->owners & 1U << origin.owner, reason) ||
                         veto(record, record->owners, reason);
}

/* An error in a template or a macro has its cause in one of its notes. New functions stand before
 * their item, so the item at fault is the first with edits that ends later. */
static void blame(Check *check, const FoCompileError *error, const char *message) {
  for (unsigned i = 0; i < error->places->len; i++) {
    FoRevisedPlace place = g_array_index(error->places, FoRevisedPlace, i);
    FoOrigin origin = fo_rendering_origin(
        g_array_index(check->renderings, FoRendering, place.revision), place.offset);
    FO_FOR_EACH (FoItem, item,
                 g_array_index(check->revisions, FoRevision, place.revision).source->items)
      if (item->span.end > origin.offset && record_of(check->run, item)->owners) {
        blame_item(check, item, origin, message);
        return;
      }
  }
}

static const char *describe(FoRun *run, const FoCompileError *error) {
  return fo_arena_printf(run->arena, "the rewritten code would not compile (%s)", error->message);
}

FoOutcome fo_vetoes_check(FoRun *run, FoEmitter *emitter) {
  if (run->request->is_compiled_next || !any_needs_check(run))
    return FO_DONE;
  FoUnit *unit = emitter->unit;
  Check check = {run, fo_arena_array(unit->arena, sizeof(FoRevision)),
                 fo_arena_array(unit->arena, sizeof(FoRendering)),
                 fo_arena_table(unit->arena, NULL, NULL), false};
  FO_FOR_EACH (FoSource, source, unit->sources) {
    if (!fo_edits_change(emitter->edits, source))
      continue;
    FoRendering rendering = fo_edits_render(emitter->edits, source);
    FoRevision revision = {source, rendering.text};
    g_array_append_val(check.renderings, rendering);
    g_array_append_val(check.revisions, revision);
  }
  const GPtrArray *errors = fo_unit_check(unit, check.revisions);
  if (errors->len == 0)
    return FO_DONE;
  FO_FOR_EACH (FoCompileError, error, errors)
    blame(&check, error, describe(run, error));
  const char *message = describe(run, errors->pdata[0]);
  if (!check.has_vetoed)
    FO_FOR_EACH (FoSource, source, unit->sources)
      FO_FOR_EACH (FoItem, item, source->items)
        blame_item(&check, item, (FoOrigin){0, FO_FEATURE_COUNT}, message);
  if (check.has_vetoed)
    return FO_PLAN_AGAIN;
  fo_diagnostics_add(run->result->diagnostics, FO_ERROR, "unsupported", run->request->path, "%s",
                     message);
  return FO_FAILED;
}
