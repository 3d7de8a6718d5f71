/* The before-and-after table. It lists the functions that the rewrite touched or that are strict,
 * in source order. */
#include "comparison.h"

/* Either version may be NULL. */
typedef struct {
  const FoIrFunction *before, *after;
} Entry;

static bool is_listed(const FoIrFunction *function) {
  return function && (function->constrained || function->regions || function->is_outlined);
}

static const FoIrFunction *either(const Entry *entry) {
  return entry->before ? entry->before : entry->after;
}

static int compare_entries(const void *left, const void *right) {
  const FoIrPlace *first = &either(left)->place;
  const FoIrPlace *second = &either(right)->place;
  int order = g_strcmp0(first->file, second->file);
  return order ? order : (first->line > second->line) - (first->line < second->line);
}

static GArray *list_entries(const FoComparison *comparison) {
  GArray *entries = g_array_new(false, false, sizeof(Entry));
  for (unsigned i = 0; i < comparison->before->functions->len; i++) {
    const FoIrFunction *function = comparison->before->functions->pdata[i];
    Entry entry = {function, function->partner};
    if (is_listed(entry.before) || is_listed(entry.after))
      g_array_append_val(entries, entry);
  }
  for (unsigned i = 0; i < comparison->after->functions->len; i++) {
    Entry entry = {NULL, comparison->after->functions->pdata[i]};
    if (!entry.after->partner && is_listed(entry.after))
      g_array_append_val(entries, entry);
  }
  return entries;
}

GPtrArray *fo_table_shared_functions(const FoIr *ir) {
  GPtrArray *shared = g_ptr_array_new();
  for (unsigned i = 0; i < ir->functions->len; i++) {
    FoIrFunction *function = ir->functions->pdata[i];
    if (function->partner && (is_listed(function) || is_listed(function->partner)))
      g_ptr_array_add(shared, function);
  }
  return shared;
}

static FoCounts count(const FoIrFunction *function, const FoIr *optimised) {
  if (!function)
    return (FoCounts){0};
  const FoIrFunction *later = g_hash_table_lookup(optimised->by_symbol, function->symbol);
  return (FoCounts){true, function->constrained, later ? later->vector_loops : 0};
}

static void clear_row(void *row) {
  g_free(((FoTableRow *)row)->function);
}

FoTable *fo_table_new(const FoComparison *comparison) {
  const FoClang *clang = comparison->clang;
  FoTable *table = g_new(FoTable, 1);
  *table = (FoTable){.path = g_strdup(clang->request->path),
                     .compiler = g_strdup(clang->program),
                     .optimisation = g_strdup(clang->level),
                     .level_assumed = clang->level_assumed,
                     .rows = g_array_new(false, false, sizeof(FoTableRow))};
  g_array_set_clear_func(table->rows, clear_row);
  g_autoptr(GArray) entries = list_entries(comparison);
  g_array_sort(entries, compare_entries);
  for (unsigned i = 0; i < entries->len; i++) {
    const Entry *entry = &g_array_index(entries, Entry, i);
    FoTableRow row = {fo_function_label(either(entry)),
                      count(entry->before, comparison->before_optimised),
                      count(entry->after, comparison->after_optimised)};
    g_array_append_val(table->rows, row);
  }
  return table;
}

void fo_table_free(FoTable *table) {
  if (!table)
    return;
  g_free(table->path);
  g_free(table->compiler);
  g_free(table->optimisation);
  g_array_unref(table->rows);
  g_free(table);
}
