/* Packs and unpacks a worker's answer. One function describes each structure for both directions,
 * so that they cannot disagree. A field reaches the program only if it is listed here. */
#include "answer.h"

#include <string.h>

typedef struct {
  GString *out; /* NULL when unpacking. */
  GBytes *in;
  const char *next;
} Wire;

static void carry(Wire *wire, void *value, size_t size) {
  if (!wire->next) {
    g_string_append_len(wire->out, value, (gssize)size);
  } else {
    memcpy(value, wire->next, size);
    wire->next += size;
  }
}

#define CARRY(wire, value) carry((wire), (void *)&(value), sizeof(value))

/* Returns where the block, with a NUL after it, now lies. */
static const char *carry_block(Wire *wire, const char *block, size_t *size) {
  carry(wire, size, sizeof *size);
  if (!wire->next) {
    g_string_append_c(g_string_append_len(wire->out, block, (gssize)*size), '\0');
    return block;
  }
  wire->next += *size + 1;
  return wire->next - *size - 1;
}

static void carry_text(Wire *wire, char **text) {
  bool exists = *text != NULL;
  size_t size = exists ? strlen(*text) : 0;
  CARRY(wire, exists);
  if (exists)
    *text = (char *)carry_block(wire, *text, &size);
}

static void carry_bytes(Wire *wire, GBytes **bytes) {
  size_t size = 0;
  const char *data = wire->out ? g_bytes_get_data(*bytes, &size) : NULL;
  data = carry_block(wire, data, &size);
  if (!wire->out)
    *bytes = g_bytes_new_with_free_func(data, size, (GDestroyNotify)g_bytes_unref,
                                        g_bytes_ref(wire->in));
}

/* When unpacking, fills the empty `list` with zeroed objects of `size` bytes, or NULLs for 0. */
static unsigned carry_length(Wire *wire, GPtrArray *list, size_t size) {
  unsigned length = list->len;
  CARRY(wire, length);
  while (list->len < length)
    g_ptr_array_add(list, g_malloc0(size));
  return length;
}

/* The list of diagnostics owns its strings. */
static void carry_copy(Wire *wire, char **text) {
  carry_text(wire, text);
  if (!wire->out)
    *text = g_strdup(*text);
}

static void carry_diagnostics(Wire *wire, GPtrArray *list) {
  for (unsigned i = 0, count = carry_length(wire, list, sizeof(FoDiagnostic)); i < count; i++) {
    FoDiagnostic *diagnostic = list->pdata[i];
    CARRY(wire, diagnostic->severity);
    CARRY(wire, diagnostic->rule); /* Static, so at one address in both processes. */
    CARRY(wire, diagnostic->line);
    CARRY(wire, diagnostic->column);
    CARRY(wire, diagnostic->can_wait);
    carry_copy(wire, &diagnostic->path);
    carry_copy(wire, &diagnostic->source_line);
    carry_copy(wire, &diagnostic->message);
  }
}

static void carry_result(Wire *wire, FoResult *result) {
  for (unsigned i = 0, count = carry_length(wire, result->files, sizeof(FoFile)); i < count; i++) {
    FoFile *file = result->files->pdata[i];
    carry_text(wire, &file->path);
    carry_bytes(wire, &file->before);
    carry_bytes(wire, &file->after);
  }
  GPtrArray *regions = result->outlined;
  for (unsigned i = 0, count = carry_length(wire, regions, sizeof(FoOutlined)); i < count; i++) {
    FoOutlined *region = regions->pdata[i];
    carry_text(wire, &region->function);
    CARRY(wire, region->in_line);
  }
  for (unsigned i = 0, count = carry_length(wire, result->dependencies, 0); i < count; i++)
    carry_text(wire, (char **)&result->dependencies->pdata[i]);
}

static void carry_table(Wire *wire, FoTable *table) {
  carry_text(wire, &table->path);
  carry_text(wire, &table->compiler);
  carry_text(wire, &table->optimisation);
  CARRY(wire, table->level_assumed);
  unsigned count = table->rows->len;
  CARRY(wire, count);
  g_array_set_size(table->rows, count);
  for (unsigned i = 0; i < count; i++) {
    FoTableRow *row = &g_array_index(table->rows, FoTableRow, i);
    carry_text(wire, &row->function);
    CARRY(wire, row->before);
    CARRY(wire, row->after);
  }
}

static void carry_task(Wire *wire, Task *task) {
  bool has_table = task->table != NULL;
  CARRY(wire, task->status);
  CARRY(wire, task->usable);
  CARRY(wire, task->verified);
  CARRY(wire, has_table);
  carry_diagnostics(wire, task->diagnostics);
  carry_result(wire, task->result);
  if (has_table && !wire->out) {
    task->table = g_new0(FoTable, 1);
    task->table->rows = g_array_new(FALSE, TRUE, sizeof(FoTableRow));
  }
  if (has_table)
    carry_table(wire, task->table);
}

GBytes *answer_pack(Task *task) {
  Wire wire = {.out = g_string_new(NULL)};
  carry_task(&wire, task);
  return g_string_free_to_bytes(wire.out);
}

static void file_free(void *data) {
  FoFile *file = data;
  g_bytes_unref(file->before);
  g_bytes_unref(file->after);
  g_free(file);
}

void answer_unpack(Task *task, GBytes *packed) {
  task->answer = packed;
  task->result = g_new(FoResult, 1);
  *task->result = (FoResult){.files = g_ptr_array_new_with_free_func(file_free),
                             .outlined = g_ptr_array_new_with_free_func(g_free),
                             .dependencies = g_ptr_array_new()};
  carry_task(&(Wire){.in = packed, .next = g_bytes_get_data(packed, NULL)}, task);
}

void answer_free(Task *task) {
  g_ptr_array_unref(task->result->files);
  g_ptr_array_unref(task->result->outlined);
  g_ptr_array_unref(task->result->dependencies);
  g_free(task->result);
  if (task->table)
    g_array_unref(task->table->rows);
  g_free(task->table);
  g_bytes_unref(task->answer);
}
