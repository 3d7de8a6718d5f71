/* Makes strict what strict code calls, by writing pragmas into the draft. A helper that only strict
 * code runs gets one. If ordinary code runs it too, strict code gets a copy; and where there can be
 * none, the helper gets the pragma only if fences around its calls would not be enough. */
#include "strict/helpers.h"
#include "syntax/macro.h"

enum { MAX_FAILURES = 4 };

typedef enum {
  LEFT = 1,   /* It stays ordinary code, but what it calls need not. */
  OPENED = 2, /* It is strict, or gets the pragma. */
  COPIED = 4,
} Fate;

typedef struct {
  FoSummary *function;
  Fate fate;
} Task;

typedef struct {
  const FoFacts *facts;
  const FoHelping *helping;
  FoReach *reach;
  FoEdits *edits;
  GPtrArray *tasks, *remarks;
  GHashTable *fates;        /* FoSummary to a set of Fate. */
  GHashTable *copies;       /* Their names. */
  GHashTable *initializers; /* The FoDecl and the FoItem of each field that has been judged. */
  bool has_adopted;
  bool needs_items; /* A header must be adopted and read again before it can be searched or changed.
                     */
} Work;

bool fo_strict_adopt(FoUnit *unit) {
  bool has_adopted = false;
  FO_FOR_EACH (FoSource, source, unit->sources)
    if (source->is_system && !unit->config->in_place && !fo_source_is_toolchain(source) &&
        fo_pragmas_strict_within(source, (FoSpan){0, source->size}) && !fo_headers_problem(source))
      has_adopted |= fo_unit_adopt(source);
  return has_adopted;
}

/* Under the pragma `float f{1.0 / 3};` has no constant, and so narrows. */
static bool rejects_pragma(const FoHelping *helping, const FoBody *body) {
  if (!helping->errors)
    return false;
  FoDiagnostic first = {.severity = FO_REMARK};
  FoDiagnostic last = first;
  fo_source_locate(body->source, body->span.begin, &first);
  fo_source_locate(body->source, body->span.end - 1, &last);
  FO_FOR_EACH (FoDiagnostic, error, helping->errors)
    if (first.line <= error->line && error->line <= last.line &&
        g_str_equal(error->path, body->source->path))
      return true;
  return helping->failures >= MAX_FAILURES;
}

/* Other files may include the header, and need other helpers of it. */
static const char *why_not_edited(const Work *work, const FoBody *body) {
  FoSource *source = body->source;
  if (!body->is_strict && !body->is_host && rejects_pragma(work->helping, body))
    return "it would not compile under FENV_ACCESS; declare its constants constexpr";
  if (source->config->in_place && source->is_system)
    return "-i never changes a system header; write the output with -o";
  if (fo_source_is_toolchain(source) && !source->config->is_for_one_build)
    return "it is in the standard library, which differs between compilers; name one with "
           "--compiler";
  if (source->config->in_place && source->config->shares_headers && source != source->unit->main)
    return "other files of this run may need other changes to its header; put the pragma in it, or "
           "rewrite this file by itself";
  return fo_headers_problem(source);
}

/* Clang's ordinary code compares quietly. The calls of std::max and its kin get an order that
 * signals, and some reach it by a class outside std. */
static bool must_signal(const FoFacts *facts, const FoSummary *function) {
  const FoConfig *config = facts->config;
  return config->clang && facts->tests_invalid && !config->fast_math &&
         !fo_is_one_of(function->name, "min max minmax clamp") &&
         (fo_decl_is_in_std(function->decl) ||
          (config->is_for_one_build && g_str_equal(function->name, "operator()"))) &&
         fo_fragile_orders(function);
}

/* Most of the standard library does well with fences around its calls, and to copy its headers
 * slows a build. */
static bool is_left_to_library(const Work *work, const FoSummary *function, const FoBody *body) {
  if (!fo_source_is_toolchain(body->source))
    return false;
  const FoConfig *config = work->facts->config;
  if (!body->is_strict && must_signal(work->facts, function))
    return false;
  if (body->is_strict || !fo_decl_is_in_std(function->decl) ||
      (config->rounding_math && !config->clang))
    return true;
  return !fo_fragile_is_surely(work->facts->summaries, function);
}

static void add_task(Work *work, FoSummary *function, Fate fate) {
  Fate fates = GPOINTER_TO_UINT(g_hash_table_lookup(work->fates, function));
  if (fates & fate)
    return;
  g_hash_table_insert(work->fates, function, GUINT_TO_POINTER(fates | fate));
  Task *task = FO_NEW(work->facts->unit->arena, Task);
  *task = (Task){function, fate};
  g_ptr_array_add(work->tasks, task);
}

static void warn(Work *work, FoSource *source, unsigned offset, const char *use, const char *name,
                 const char *problem) {
  fo_explain_at(work->remarks, FO_WARNING, "header", source, offset,
                "strict code %s '%s', which is not strict and may give wrong results: %s", use,
                name, problem);
}

static bool is_turned_off(const FoBody *body) {
  FoSource *source = body->source;
  return source->tokens &&
         fo_pragmas_block_state(source, fo_source_token_at(source, body->span.begin), (FoState){0},
                                NULL)
             .is_off;
}

static const char *name_copy(Work *work, const char *name) {
  FoUnit *unit = work->facts->unit;
  const char *copy = fo_arena_printf(unit->arena, "fenv_strict_%s", name);
  for (unsigned i = 2;
       fo_unit_count_word(unit, copy) || !g_hash_table_add(work->copies, (char *)copy); i++)
    copy = fo_arena_printf(unit->arena, "fenv_strict_%s_%u", name, i);
  return copy;
}

/* A system header has no items, and no names on record, until it has been adopted and read again.
 */
static void read_as_own(Work *work, const FoSource *source) {
  if (!source || !source->is_system || source->config->in_place || fo_source_is_toolchain(source) ||
      fo_headers_problem(source))
    return;
  fo_unit_adopt(source);
  work->needs_items = true;
}

/* Overriders, and functions that Clang cannot parse, are found by name. */
static void adopt_for_names(Work *work, const FoSummary *callee) {
  const FoDecl *decl = callee->has_body && fo_decl_parse_error(callee->definition)
                           ? callee->definition
                       : fo_decl_is(callee->decl, FO_IS_VIRTUAL) ? callee->decl
                                                                 : NULL;
  if (decl)
    read_as_own(work, fo_decl_locate(decl, &(unsigned){0}));
}

/* The items of `double x, y;` overlap, as do those of `struct { double x; } in;`. */
static const FoItem *item_of_field(const FoSource *source, const FoDecl *field, unsigned offset) {
  FO_FOR_EACH (FoItem, item, source->items)
    if (item->decl->kind == FO_FIELD_DECL &&
        fo_decl_identity(item->decl) == fo_decl_identity(field))
      return item;
  return fo_source_item_at(source, offset);
}

/* Such a constructor has no text for an ABI tag. With -i, all files see the same initializer. */
static bool may_lose_constructor(const FoSource *source, const FoSummary *field) {
  if (source != source->unit->main && !source->config->in_place)
    FO_FOR_EACH (FoSummary, caller, field->callers)
      if (fo_decl_is(caller->decl, FO_IS_DEFAULTED) &&
          fo_decl_is(caller->decl, FO_HAS_EXTERNAL_LINKAGE))
        return true;
  return false;
}

/* A member's default initializer has no body for a pragma, so it gets a lambda. */
static void open_initializer(Work *work, FoSummary *field) {
  const FoFacts *facts = work->facts;
  unsigned offset;
  FoSource *source = fo_decl_locate(field->decl, &offset);
  if (fo_decl_is(field->decl, FO_IS_BIT_FIELD) && g_hash_table_add(work->initializers, field->decl))
    warn(work, source, offset, "runs the initializer of", field->name,
         "it is a bit-field; compute it in a constructor");
  if (!source || fo_source_is_toolchain(source) || !fo_fragile_is(facts, field))
    return;
  const char *problem =
      why_not_edited(work, &(FoBody){.source = source, .span = {offset, offset + 1}});
  read_as_own(work, source);
  if (!g_hash_table_add(work->initializers, field->decl))
    return;
  const FoItem *item = item_of_field(source, field->decl, offset);
  if (!item && problem)
    warn(work, source, offset, "runs the initializer of", field->name, problem);
  if (!item || !g_hash_table_add(work->initializers, (FoItem *)item))
    return;
  fo_source_scan(source);
  FoCode *code = fo_regions_find(facts->pragmas, item);
  g_autoptr(FoTree) tree = code->tree;
  code->file_state.is_off = false; /* As for a function, that only ends a region above. */
  const FoFunction *initializer =
      tree->is_too_deep ? NULL : fo_strict_initializer(facts->summaries, code);
  if (!initializer)
    return;
  problem = why_not_edited(work, &(FoBody){.source = source, .span = item->span});
  FoEditor editor = fo_editor_new(work->edits, source);
  if (!problem && !fo_strict_open_initializer(facts->summaries, &editor, initializer, false))
    problem = "no lambda can hold it; compute it in a constructor";
  fo_editor_finish(&editor);
  if (!problem && may_lose_constructor(source, field))
    problem = "the linker may take another file's copy of the implicit constructor; write one";
  if (problem)
    warn(work, source, offset, "runs the initializer of", field->name, problem);
}

/* `may_copy`: all the calls at hand could be made to a copy. Returns whether they are to be. */
static bool choose(Work *work, FoSummary *callee, bool may_copy) {
  adopt_for_names(work, callee);
  if (callee->decl->kind == FO_FIELD_DECL && (callee->effects & FO_COMPUTES))
    open_initializer(work, callee);
  FoBody *body = callee->has_body && !callee->role ? fo_reach_body(work->reach, callee) : NULL;
  if (!callee->has_body || callee->role || !(callee->effects & FO_COMPUTES) ||
      (GPOINTER_TO_UINT(g_hash_table_lookup(work->fates, callee)) & (LEFT | OPENED) && !may_copy) ||
      (body && (body->is_strict || body->is_host || is_turned_off(body))))
    return false;
  const char *problem =
      body && !is_left_to_library(work, callee, body) ? why_not_edited(work, body) : "";
  bool is_written = !problem && body->source->text[body->span.begin] == '{';
  if (is_written && body->is_shared && may_copy && work->helping->failures == 0 &&
      (body->copy || fo_copies_can_make(body, callee))) {
    body->copy = body->copy ? body->copy : name_copy(work, callee->name);
    add_task(work, callee, COPIED);
    return true;
  }
  if (GPOINTER_TO_UINT(g_hash_table_lookup(work->fates, callee)) & (LEFT | OPENED))
    return false;
  bool opens = !problem && (!body->is_shared || fo_fragile_is(work->facts, callee));
  if (problem && *problem && !body->is_opened && fo_fragile_is(work->facts, callee)) {
    body->is_opened = true;
    if (!fo_headers_separate(body->source))
      warn(work, body->source, body->span.begin, "calls", callee->name, problem);
  }
  add_task(work, callee, opens ? OPENED : LEFT);
  return false;
}

static int compare_renamings(const void *left, const void *right) {
  return fo_span_compare(((const FoRenaming *)left)->span, ((const FoRenaming *)right)->span);
}

/* Decides on each function that the code calls, and lists the names that are to change. */
static void choose_callees(Work *work, FoNode *code, bool may_rename, GArray *renamings) {
  FoSummaries *summaries = work->facts->summaries;
  FoArena *arena = code->tree->arena;
  GHashTable *bound = fo_arena_table(arena, NULL, NULL);
  GPtrArray *names = fo_arena_list(arena);
  FO_FOR_SUBTREE (name, code) {
    bool is_function = name->kind == FO_NAME_EXPR && !name->is_unevaluated &&
                       fo_decl_kind(name->decl) == FO_FUNCTION_DECL;
    FoSummary *callee = may_rename && is_function ? fo_summaries_get(summaries, name->decl) : NULL;
    const FoBody *body = callee ? fo_reach_body(work->reach, callee) : NULL;
    if (body && body->is_shared && fo_copies_can_take(name, body, callee))
      g_ptr_array_add(names, name);
    else if (body)
      g_hash_table_add(bound, callee);
  }
  GHashTable *copied = fo_arena_table(arena, NULL, NULL);
  FO_FOR_EACH (FoNode, name, names) {
    FoSummary *callee = fo_summaries_get(summaries, name->decl);
    if (g_hash_table_contains(bound, callee) || !choose(work, callee, true))
      continue;
    g_hash_table_add(copied, callee);
    FoRenaming renaming = {code->tree->source->tokens[fo_node_name_token(name)].span,
                           fo_reach_body(work->reach, callee)->copy};
    g_array_append_val(renamings, renaming);
  }
  FoSpan span;
  const FoSource *source = fo_node_locate(code, &span);
  FO_FOR_EACH (FoSummary, callee, fo_summaries_callees(summaries, code, fo_node_end(code))) {
    /* A lambda or a local class is in the scope of the code's own pragma. */
    bool is_inside =
        callee->source == source && span.begin < callee->body.begin && callee->body.end < span.end;
    FoBody *inner = is_inside && code->tree->root->decl != callee->definition
                        ? fo_reach_body(work->reach, callee)
                        : NULL;
    if (inner) {
      inner->is_opened = true;
      inner->is_shared = false;
    }
    if (!g_hash_table_contains(copied, callee) &&
        (!inner || fo_decl_is(callee->definition, FO_IS_INSTANCE)))
      choose(work, callee, false);
  }
}

static bool may_compute(const FoSummary *pattern) {
  g_autoptr(FoTree) tree = fo_tree_new(pattern->definition, NULL);
  FO_FOR_SUBTREE (node, tree->root)
    if (fo_dependent_may_compute(node))
      return true;
  return false;
}

/* libclang shows no explicit instance, so a template's callees are then found by their names. */
static void choose_by_name(Work *work, FoNode *code) {
  FoSummaries *summaries = work->facts->summaries;
  FO_FOR_SUBTREE (node, code) {
    if (!fo_dependent_may_compute(node) && !fo_dependent_operator(node).sign)
      continue;
    FO_FOR_EACH (FoDecl, candidate, fo_summaries_candidates(summaries, node)) {
      FoSummary *callee = fo_summaries_get(summaries, candidate);
      const FoBody *body = fo_reach_body(work->reach, callee);
      if (!body || (callee->effects & FO_COMPUTES))
        choose(work, callee, false);
      else if (!body->is_strict && !body->is_host && !is_turned_off(body) && may_compute(callee))
        add_task(work, callee, OPENED);
    }
  }
}

/* A macro may repeat its argument. */
static void sort_renamings(GArray *renamings) {
  g_array_sort(renamings, compare_renamings);
  FoRenaming *all = (FoRenaming *)renamings->data;
  unsigned count = 0;
  for (unsigned i = 0; i < renamings->len; i++)
    if (count == 0 || compare_renamings(&all[count - 1], &all[i]) != 0)
      all[count++] = all[i];
  g_array_set_size(renamings, count);
}

static void open_body(FoEditor *editor, FoBody *body, FoTree *tree) {
  FoSource *source = body->source;
  FoMacroCall *call = source->tokens[fo_source_token_at(source, body->span.begin)].call;
  body->is_opened = true;
  if (call)
    fo_expand_call(source, call);
  else if (strchr("{t", source->text[body->span.begin]))
    fo_strict_open_body(editor, &(FoFunction){.body = fo_node_body(tree->root)}, false);
}

static void do_task(Work *work, FoSummary *function, Fate fate) {
  FoBody *body = fo_reach_body(work->reach, function);
  if (fate == LEFT || is_left_to_library(work, function, body) || why_not_edited(work, body)) {
    FO_FOR_EACH (FoSummary, callee, function->callees)
      choose(work, callee, false);
    return;
  }
  FoSource *source = body->source;
  if (fate == OPENED && (body->is_strict || body->is_host) && fo_reach_is_leaf(function))
    return;
  bool has_regions = fate == OPENED && body->is_host;
  /* Under Clang a function below a pragma needs nothing. */
  if (source->is_system && !body->is_strict)
    work->has_adopted |= fo_unit_adopt(source);
  work->needs_items |=
      source->is_system && !body->is_strict && !strchr("{t", source->text[body->span.begin]);
  g_autoptr(FoTree) tree = fo_tree_new(function->definition, source);
  if (tree->is_too_deep || !fo_node_body(tree->root))
    return;
  bool is_own_text = body->item && body->item->decl == function->definition &&
                     function->definition->kind != FO_FUNCTION_TEMPLATE_DECL;
  GArray *renamings = fo_arena_array(tree->arena, sizeof(FoRenaming));
  GPtrArray *parts =
      has_regions ? fo_reach_regions(work->reach, body, tree) : fo_arena_list(tree->arena);
  if (!has_regions)
    g_ptr_array_add(parts, tree->root);
  bool is_unseen =
      body->item &&
      (source->unit->instantiates_explicitly || body->item->decl->kind == FO_VAR_DECL ||
       fo_decl_is(body->item->decl, FO_MAY_BE_VIRTUAL)) &&
      fo_summaries_instances(work->facts->summaries, body->item)->len == 0;
  FO_FOR_EACH (FoNode, part, parts) {
    choose_callees(work, part, is_own_text, renamings);
    if (is_unseen || fo_summaries_misses_lambdas(work->facts->summaries))
      choose_by_name(work, part);
  }
  sort_renamings(renamings);
  FoEditor editor = fo_editor_new(work->edits, source);
  if (fate == COPIED)
    fo_copies_write(&editor, body, tree, renamings);
  for (unsigned i = 0; fate == OPENED && i < renamings->len; i++) {
    FoRenaming renaming = g_array_index(renamings, FoRenaming, i);
    fo_edit_span(&editor, renaming.span, FO_LAYER_NAME, fo_text_of(&editor, "%s", renaming.copy));
  }
  if (fate == OPENED && !body->is_strict && !body->is_host && !body->is_opened)
    open_body(&editor, body, tree);
  fo_editor_finish(&editor);
}

FoOutcome fo_strict_helpers(const FoFacts *facts, FoHelping *helping, GPtrArray *remarks) {
  FoUnit *unit = facts->unit;
  FoArena *arena = unit->arena;
  if (helping->is_done || (facts->config->always_strict && !facts->config->gcc))
    return FO_DONE;
  g_autoptr(GPtrArray) said = fo_diagnostics_new();
  Work work = {facts,
               helping,
               fo_reach_new(facts),
               fo_edits_new(unit),
               fo_arena_list(arena),
               said,
               fo_arena_table(arena, NULL, NULL),
               fo_arena_table(arena, g_str_hash, g_str_equal),
               fo_arena_table(arena, NULL, NULL),
               false,
               false};
  FO_FOR_EACH (FoSummary, function, fo_reach_strict(work.reach))
    add_task(&work, function, OPENED);
  FO_FOR_EACH (Task, task, work.tasks)
    do_task(&work, task->function, task->fate);
  if (fo_expand_is_pending(unit) || work.needs_items)
    return FO_PARSE_AGAIN;
  helping->is_done = true;
  helping->earlier_remarks = remarks->len;
  g_ptr_array_extend_and_steal(remarks, g_steal_pointer(&said));
  helping->is_untried = fo_edits_commit(work.edits);
  return helping->is_untried || work.has_adopted ? FO_PARSE_AGAIN : FO_DONE;
}

bool fo_strict_reconsider(FoHelping *helping, GPtrArray *remarks) {
  if (!helping->is_done || helping->failures > 0)
    return false;
  helping->is_done = false;
  g_ptr_array_set_size(remarks, (int)helping->earlier_remarks);
  return true;
}

void fo_strict_retry(FoHelping *helping, FoArena *arena, const GPtrArray *errors,
                     GPtrArray *remarks) {
  helping->is_done = helping->failures++ == MAX_FAILURES;
  g_ptr_array_set_size(remarks, (int)helping->earlier_remarks);
  if (helping->failures == 1) {
    helping->errors = fo_arena_list(arena);
    return;
  }
  FO_FOR_EACH (FoDiagnostic, error, errors)
    if (error->severity == FO_ERROR) {
      FoDiagnostic *place = FO_NEW(arena, FoDiagnostic);
      place->path = (char *)fo_arena_printf(arena, "%s", error->path);
      place->line = error->line;
      g_ptr_array_add(helping->errors, place);
    }
}
