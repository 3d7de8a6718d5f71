/* Finds the functions that may run with traps on. Clang takes ordinary arithmetic to have no side
 * effects, so in a freed host it may compute `total / area` ahead of the test `area != 0`. */
#include "facts/states.h"

/* A part of each name that can unmask an exception. */
static const char *const STEMS[] = {"enableexcept", "NOMASK",         "EXCEPTION_MASK", "setcsr",
                                    "mxcsr",        "__control_word", "__fpcr"};

void fo_traps_note_call(const Frame *frame, FoSummary *callee) {
  FoInterpreter *interpreter = frame->interpreter;
  while (frame->caller)
    frame = frame->caller;
  const char *caller = fo_decl_name(frame->function->decl);
  if (callee && callee->has_body)
    g_hash_table_insert(interpreter->trapped, callee, (char *)caller);
  else if (!callee || !(callee->is_system || callee->role))
    interpreter->traps_anywhere = caller;
}

static bool may_enable_traps(const FoUnit *unit) {
  FO_FOR_EACH (FoSource, source, unit->sources)
    for (size_t i = 0; !source->is_system && i < G_N_ELEMENTS(STEMS); i++)
      if (memmem(source->text, source->size, STEMS[i], strlen(STEMS[i])))
        return true;
  return false;
}

/* Whether code that the unit does not show may run after the item has. */
static bool returns_to_unknown(const FoItem *item, const FoSummary *summary) {
  if (item->decl->kind == FO_VAR_DECL || fo_decl_attribute(item->decl, "constructor"))
    return true;
  return fo_decl_is(item->decl, FO_HAS_EXTERNAL_LINKAGE) && !fo_decl_is(item->decl, FO_IS_INLINE) &&
         summary->callers->len == 0 && !g_str_equal(summary->name, "main");
}

static void seek_traps(FoInterpreter *interpreter) {
  g_autoptr(GPtrArray) items = g_ptr_array_new();
  FO_FOR_EACH (FoSource, source, interpreter->unit->sources)
    FO_FOR_EACH (FoItem, item, source->items)
      if (fo_decl_is(item->decl, FO_IS_DEFINITION) &&
          (fo_summaries_get(interpreter->summaries, item->decl)->effects & FO_TOUCHES))
        g_ptr_array_add(items, item);
  FO_FOR_EACH (FoItem, item, items) {
    FoSummary *summary = fo_summaries_get(interpreter->summaries, item->decl);
    if ((fo_interpreter_exit(interpreter, summary).modes & TRAPPING) &&
        returns_to_unknown(item, summary))
      interpreter->traps_anywhere = summary->name;
  }
}

const char *fo_traps_source(FoInterpreter *interpreter, const FoFunction *function) {
  if (!interpreter->has_sought_traps && may_enable_traps(interpreter->unit))
    seek_traps(interpreter);
  interpreter->has_sought_traps = true;
  if (interpreter->traps_anywhere || g_hash_table_size(interpreter->trapped) == 0)
    return interpreter->traps_anywhere;
  g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
  g_autoptr(GPtrArray) chain = g_ptr_array_new();
  /* A lambda runs when the code around it does, or when it is called. */
  for (const FoNode *node = function->node; node; node = node->parent)
    if (fo_kind_is_function(node->kind) && node->decl)
      g_ptr_array_add(chain, fo_summaries_get(interpreter->summaries, node->decl));
  FO_FOR_EACH (FoSummary, link, chain) {
    if (g_hash_table_contains(interpreter->trapped, link))
      return g_hash_table_lookup(interpreter->trapped, link);
    if (g_hash_table_add(seen, link))
      g_ptr_array_extend(chain, link->callers, NULL, NULL);
  }
  return NULL;
}
