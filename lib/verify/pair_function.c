/* Tells which functions of the output are the original's, which are outlined, and which were hosts.
 * Outlined functions are recognised in the IR alone, so stored output needs no record of them. */
#include "comparison.h"

#include <string.h>

static bool is_lambda(const FoIrFunction *function) {
  return g_str_has_prefix(function->symbol, "_ZZ") &&
         g_str_has_prefix(function->name, "operator()");
}

char *fo_function_label(const FoIrFunction *function) {
  if (is_lambda(function))
    return g_strdup_printf("lambda at line %u", function->place.line);
  if (g_str_has_prefix(function->symbol, "_Z") && function->place.line && !function->is_outlined)
    return g_strdup_printf("%s at line %u", function->name, function->place.line);
  return g_strdup(function->name);
}

/* Leaves out template arguments, which may spell a lambda's place. An outlined lambda can share a
 * line with the user's, as in a macro, and then only noinline tells them apart. */
static char *source_key(const FoIrFunction *function) {
  const FoIrPlace *place = &function->place;
  return g_strdup_printf("%s:%u:%.*s:%d", place->file ? place->file : "", place->line,
                         (int)strcspn(function->name, "<"), function->name,
                         is_lambda(function) && function->noinline);
}

/* A new lambda renumbers the symbols of those after it, so a symbol alone does not name one. */
static FoIrFunction *same_symbol(const FoComparison *comparison, const FoIrFunction *function) {
  FoIrFunction *original = g_hash_table_lookup(comparison->before->by_symbol, function->symbol);
  if (!original || !is_lambda(function) ||
      g_strcmp0(function->place.file, comparison->clang->output) == 0)
    return original;
  g_autofree char *key = source_key(function);
  g_autofree char *original_key = source_key(original);
  return g_str_equal(key, original_key) ? original : NULL;
}

static GQueue *same_source(const FoComparison *comparison, const FoIrFunction *function) {
  g_autofree char *key = source_key(function);
  return g_hash_table_lookup(comparison->instances, key);
}

const FoIrFunction *fo_pair_source_of(const FoComparison *comparison,
                                      const FoIrFunction *function) {
  GQueue *instances = function->partner ? NULL : same_source(comparison, function);
  return instances ? g_queue_peek_head(instances) : function->partner;
}

static void index_original(FoComparison *comparison) {
  comparison->instances =
      g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_queue_free);
  for (unsigned i = 0; i < comparison->before->functions->len; i++) {
    FoIrFunction *function = comparison->before->functions->pdata[i];
    if (!same_source(comparison, function))
      g_hash_table_insert(comparison->instances, source_key(function), g_queue_new());
    g_queue_push_tail(same_source(comparison, function), function);
  }
}

static void join(FoIrFunction *original, FoIrFunction *function) {
  if (!original || original->partner || function->partner)
    return;
  original->partner = function;
  function->partner = original;
}

static void find_partners(const FoComparison *comparison) {
  const GPtrArray *functions = comparison->after->functions;
  for (unsigned i = 0; i < functions->len; i++)
    join(same_symbol(comparison, functions->pdata[i]), functions->pdata[i]);
  for (unsigned i = 0; i < functions->len; i++) {
    FoIrFunction *function = functions->pdata[i];
    GQueue *instances = function->partner ? NULL : same_source(comparison, function);
    for (GList *at = instances ? instances->head : NULL; at && !function->partner; at = at->next)
      join(at->data, function);
  }
}

static char *place_key(const char *file, unsigned line) {
  return g_strdup_printf("%s:%u", file ? file : "", line);
}

static bool has_line(GHashTable *lines, const FoIrPlace *place) {
  g_autofree char *key = place_key(place->file, place->line);
  return g_hash_table_contains(lines, key);
}

/* HOST_fenv_N, perhaps with more that makes it unique. Clang's own helpers, such as the body of an
 * OpenMP construct, add a dot. */
static bool has_outlined_name(const FoIrFunction *function) {
  const char *mark = g_strrstr(function->name, "_fenv_");
  return mark && g_ascii_isdigit(mark[strlen("_fenv_")]) && !strchr(mark, '.');
}

/* A new lambda that is neither strict nor at a region's start is some helper of the rewrite. */
static void find_outlined(const FoComparison *comparison, GHashTable *first_lines) {
  for (unsigned i = 0; i < comparison->after->functions->len; i++) {
    FoIrFunction *function = comparison->after->functions->pdata[i];
    function->is_new = !fo_pair_source_of(comparison, function);
    if (!function->is_new)
      continue;
    function->is_outlined = is_lambda(function)
                                ? function->strictfp || has_line(first_lines, &function->place)
                                : has_outlined_name(function);
  }
}

static bool is_named(const FoIrFunction *function, const char *name) {
  return g_str_has_prefix(function->name, name) && strchr("<", function->name[strlen(name)]);
}

/* Of the functions that span the region, the innermost ranks highest; on one line, the name
 * decides. A #line of the user's can take a region out of its host's span, and then only the symbol
 * is left. */
static guint64 rank_as_host(const FoIrFunction *function, const FoOutlined *region,
                            const char *file) {
  if (function->place.line > region->first_line || function->last_line < region->first_line ||
      g_strcmp0(function->place.file, file) != 0)
    return g_str_equal(function->symbol, region->host);
  return (4 * (guint64)function->place.line) + (2 * is_named(function, region->host)) +
         function->strictfp;
}

/* Marks every instance of the region's host. False if there is none. */
static bool find_hosts(const FoComparison *comparison, FoOutlined *region, const char *file) {
  const FoIrFunction *best = NULL;
  guint64 best_rank = 0;
  for (unsigned i = 0; i < comparison->before->functions->len; i++) {
    guint64 rank = rank_as_host(comparison->before->functions->pdata[i], region, file);
    if (rank > best_rank) {
      best = comparison->before->functions->pdata[i];
      best_rank = rank;
    }
  }
  for (GList *at = best ? same_source(comparison, best)->head : NULL; at; at = at->next) {
    FoIrFunction *host = at->data;
    host->is_freed = region->host_freed && (host->is_freed || !host->regions);
    host->regions = g_slist_prepend(host->regions, region);
  }
  return best != NULL;
}

/* Code that a host takes from another file may be in a region, for all that lines can tell. */
static bool is_beside_region(const FoIrOperation *operation) {
  const FoIrFunction *host = operation->function;
  const FoIrPlace *place = &operation->place;
  if (place->file != host->place.file || place->line == 0)
    return false;
  for (const GSList *at = host->regions; at; at = at->next) {
    const FoOutlined *region = at->data;
    if (region->first_line <= place->line && place->line <= region->last_line)
      return false;
  }
  return host->regions != NULL;
}

void fo_pair_functions(FoComparison *comparison) {
  index_original(comparison);
  find_partners(comparison);
  g_autoptr(GHashTable) first_lines = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  comparison->unseen_regions = g_ptr_array_new();
  for (unsigned i = 0; i < comparison->regions->len; i++) {
    FoOutlined *region = comparison->regions->pdata[i];
    g_autofree char *file = g_canonicalize_filename(region->path, comparison->clang->directory);
    if (!find_hosts(comparison, region, file))
      g_ptr_array_add(comparison->unseen_regions, region);
    if (!region->in_line)
      g_hash_table_add(first_lines, place_key(file, region->first_line));
  }
  find_outlined(comparison, first_lines);
  for (unsigned i = 0; i < comparison->before->operations->len; i++) {
    FoIrOperation *operation = comparison->before->operations->pdata[i];
    operation->belongs_to_host = !operation->mode && is_beside_region(operation);
  }
}
