/* Finds the floating-point pragmas. They have no cursors, so they are read from tokens, once every
 * macro call that could produce one has been written out. */
#include "facts/pragmas.h"
#include "syntax/macro.h"

typedef struct {
  unsigned offset;
  FoState state;
} Change;

struct FoPragmas {
  FoUnit *unit;
  GHashTable *changes; /* FoSource to a GArray of Change. */
  FoState state;       /* While the files are walked. */
  GArray *pushed;
  bool any_strict, any_forbids_fusing;
};

typedef enum { ACCESS, EXCEPTIONS, CONTRACTS } Setting;

/* Each phrase in a pragma that changes the state. */
static const struct {
  const char *phrase;
  Setting setting;
  bool value;
} PHRASES[] = {
    {"FENV_ACCESS ON", ACCESS, true},           {"FENV_ACCESS OFF", ACCESS, false},
    {"FENV_ACCESS DEFAULT", ACCESS, false},     {"fenv_access ( on", ACCESS, true},
    {"fenv_access ( off", ACCESS, false},       {"exceptions ( strict", EXCEPTIONS, true},
    {"exceptions ( maytrap", EXCEPTIONS, true}, {"exceptions ( ignore", EXCEPTIONS, false},
    {"( except , off", EXCEPTIONS, false},      {"( except , on", EXCEPTIONS, true},
    {"( except )", EXCEPTIONS, true},           {"( precise", CONTRACTS, true},
    {"FP_CONTRACT", CONTRACTS, true},           {"FP_CONTRACT OFF", CONTRACTS, false},
    {"contract (", CONTRACTS, false},           {"contract ( on", CONTRACTS, true},
};

static const char *const FAMILIES[] = {
    "STDC FENV_ACCESS ", "STDC FENV_ROUND ", "STDC FP_CONTRACT ", "STDC CX_LIMITED_RANGE ",
    "clang fp ",         "float_control (",  "fenv_access ("};

bool fo_pragma_is_floating(const FoDirective *directive) {
  if (directive->kind == FO_PRAGMA && !directive->dead)
    for (size_t i = 0; i < G_N_ELEMENTS(FAMILIES); i++)
      if (g_str_has_prefix(directive->words, FAMILIES[i]))
        return true;
  return false;
}

FoState fo_pragma_apply(const FoDirective *pragma, FoState state) {
  bool *settings[] = {&state.access, &state.exceptions, &state.contracts};
  for (size_t i = 0; i < G_N_ELEMENTS(PHRASES); i++)
    if (strstr(pragma->words, PHRASES[i].phrase)) {
      *settings[PHRASES[i].setting] = PHRASES[i].value;
      if (PHRASES[i].setting == ACCESS)
        state.is_off = !state.access && !strstr(pragma->words, "DEFAULT");
    }
  if (g_str_has_prefix(pragma->words, "STDC FP_CONTRACT "))
    state.forbids_fusing = !state.contracts;
  if (g_str_has_prefix(pragma->words, "STDC FENV_ROUND ")) {
    const char *direction = pragma->words + strlen("STDC FENV_ROUND ");
    state.round = g_str_equal(direction, "FE_DYNAMIC") ? NULL : direction;
  }
  return state;
}

bool fo_pragmas_strict_within(FoSource *source, FoSpan span) {
  if (source->tokens)
    FO_FOR_DIRECTIVES (directive, source, span)
      if (fo_pragma_is_floating(directive) &&
          fo_state_is_strict(fo_pragma_apply(directive, (FoState){0})))
        return true;
  return false;
}

static bool forbids_fusing_within(FoSource *source, FoSpan span) {
  if (source->tokens)
    FO_FOR_DIRECTIVES (directive, source, span)
      if (fo_pragma_is_floating(directive) &&
          fo_pragma_apply(directive, (FoState){0}).forbids_fusing)
        return true;
  return false;
}

/* A function may have a target of its own. */
bool fo_pragmas_forbid_fusing(const FoPragmas *pragmas, const FoItem *item) {
  const FoConfig *config = pragmas->unit->config;
  if (!pragmas->any_forbids_fusing || !config->gcc ||
      !(config->contracts || config->contracts_anywhere || config->fast_math || config->in_place))
    return false;
  if (!item)
    return true;
  bool may_fuse = !config->is_for_one_build || fo_macro_named(pragmas->unit, "__FP_FAST_FMA") ||
                  fo_macro_named(pragmas->unit, "__FMA__") ||
                  fo_decl_attribute(item->decl, "target") ||
                  fo_decl_hides_attribute(item->decl, "target") ||
                  fo_decl_attribute(item->decl, "target_clones");
  return may_fuse && !fo_decl_is(item->decl, FO_IS_SYSTEM) &&
         (fo_pragmas_file_state(pragmas, item->source, item->span.begin).forbids_fusing ||
          forbids_fusing_within(item->source, item->span));
}

bool fo_pragmas_may_exist(const FoUnit *unit) {
  FO_FOR_EACH (FoSource, source, unit->sources)
    if (fo_text_may_hold_pragma(source->text, source->size))
      return true;
  return unit->config->flags_hold_pragma;
}

static bool mentions_pragma(const char *text, size_t size) {
  return fo_text_may_hold_pragma(text, size) || memmem(text, size, "FP_CONTRACT", 11) ||
         memmem(text, size, "clang fp", 8);
}

static bool defines_pragma_macro(FoSource *source) {
  FO_FOR_DIRECTIVES (directive, source, ((FoSpan){0, source->size}))
    if (directive->kind == FO_DEFINE && !directive->dead &&
        mentions_pragma(source->text + directive->span.begin,
                        directive->span.end - directive->span.begin))
      return true;
  return false;
}

/* Returns whether a macro may produce a pragma. */
static bool scan_sources(FoUnit *unit) {
  bool has_pragma_macro = unit->config->flags_hold_pragma;
  FO_FOR_EACH (FoSource, source, unit->sources)
    if (mentions_pragma(source->text, source->size)) {
      fo_source_scan(source);
      has_pragma_macro |= defines_pragma_macro(source);
    }
  FO_FOR_EACH (FoSource, source, unit->sources)
    if (has_pragma_macro && source->expansions->len > 0)
      fo_source_scan(source);
  return has_pragma_macro;
}

FoItem *fo_source_item_at(const FoSource *source, unsigned offset) {
  unsigned low = 0;
  for (unsigned high = source->items->len; low < high;) {
    unsigned middle = (low + high) / 2;
    if (((FoItem *)source->items->pdata[middle])->span.begin <= offset)
      low = middle + 1;
    else
      high = middle;
  }
  FoItem *item = low > 0 ? source->items->pdata[low - 1] : NULL;
  return item && offset < item->span.end ? item : NULL;
}

static void record(FoPragmas *pragmas, GArray *changes, unsigned offset) {
  Change change = {offset, pragmas->state};
  g_array_append_val(changes, change);
}

static void apply_at_file_scope(FoPragmas *pragmas, const FoDirective *pragma) {
  GArray *pushed = pragmas->pushed;
  if (g_str_has_suffix(pragma->words, "push )"))
    g_array_append_val(pushed, pragmas->state);
  pragmas->state = fo_pragma_apply(pragma, pragmas->state);
  if (g_str_has_suffix(pragma->words, "pop )") && pushed->len > 0) {
    pragmas->state = g_array_index(pushed, FoState, pushed->len - 1);
    g_array_set_size(pushed, pushed->len - 1);
  }
}

bool fo_pragmas_opens_stray_lambda(const FoSource *source, const FoDirective *pragma) {
  const FoToken *token = &source->tokens[fo_source_live_token(source, pragma->first, -1)];
  if (!fo_token_is(token, "{") || fo_source_item_at(source, pragma->span.begin))
    return false;
  for (token--; token > source->tokens && !fo_token_is_one_of(token, "; { } namespace extern");
       token--)
    if (!token->dead && !token->in_directive && fo_token_is(token, "]") &&
        fo_token_is_one_of(token + 1, "( < {") && !fo_token_is(token - 1, "]"))
      return true;
  return false;
}

/* A system header has no items. */
static bool is_at_file_scope(const FoSource *source, const FoDirective *pragma) {
  if (!source->is_system)
    return !fo_source_item_at(source, pragma->span.begin) &&
           !fo_pragmas_opens_stray_lambda(source, pragma);
  return !fo_token_is(&source->tokens[fo_source_live_token(source, pragma->first, -1)], "{");
}

static void read_pragmas(FoPragmas *pragmas, FoSource *source, FoSpan span, GArray *changes) {
  if (!source->tokens)
    return;
  pragmas->any_forbids_fusing |= forbids_fusing_within(source, span);
  pragmas->any_strict |= fo_pragmas_strict_within(source, span);
  FO_FOR_DIRECTIVES (directive, source, span)
    if (fo_pragma_is_floating(directive) && is_at_file_scope(source, directive)) {
      apply_at_file_scope(pragmas, directive);
      record(pragmas, changes, directive->span.begin);
    }
}

/* Follows the preprocessor through the files: a pragma at file scope outlasts its header. */
static void walk(FoPragmas *pragmas, FoSource *source) {
  if (g_hash_table_contains(pragmas->changes, source))
    return;
  GArray *changes = fo_arena_array(pragmas->unit->arena, sizeof(Change));
  g_hash_table_insert(pragmas->changes, source, changes);
  record(pragmas, changes, 0);
  unsigned done = 0;
  FO_FOR_EACH (FoInclude, include, source->includes) {
    if (!include->enters || include->offset < done || fo_source_item_at(source, include->offset))
      continue;
    read_pragmas(pragmas, source, (FoSpan){done, include->offset}, changes);
    walk(pragmas, include->to);
    record(pragmas, changes, done = include->offset);
  }
  read_pragmas(pragmas, source, (FoSpan){done, source->size}, changes);
}

FoState fo_pragmas_file_state(const FoPragmas *pragmas, const FoSource *source, unsigned offset) {
  const GArray *changes = g_hash_table_lookup(pragmas->changes, source);
  if (!changes)
    return (FoState){.contracts = pragmas->unit->config->contracts};
  unsigned next = fo_lower_bound(changes->data, sizeof(Change), changes->len, offset + 1);
  return g_array_index(changes, Change, next - 1).state;
}

FoState fo_pragmas_block_state(FoSource *source, unsigned brace, FoState outside,
                               GPtrArray *found) {
  if (!source->tokens || brace >= source->token_count || source->tokens[brace].call)
    return outside;
  FoSpan head = {source->tokens[brace].span.end,
                 source->tokens[fo_source_live_token(source, brace + 1, 1)].span.begin};
  for (bool is_empty = true; is_empty;) {
    /* A macro that expands to nothing may come first. */
    const FoToken *next = &source->tokens[fo_source_token_at(source, head.end)];
    const FoMacro *macro = next->call ? fo_macro_called(source->unit, next->call) : NULL;
    is_empty = macro && macro->body->len == 0;
    if (is_empty)
      head.end = source->tokens[fo_source_live_token(source, next->call->last + 1, 1)].span.begin;
  }
  FO_FOR_DIRECTIVES (directive, source, head)
    if (fo_pragma_is_floating(directive)) {
      outside = fo_pragma_apply(directive, outside);
      if (found)
        g_ptr_array_add(found, directive);
    }
  return outside;
}

bool fo_pragmas_concern(const FoPragmas *pragmas, const FoItem *item) {
  return (fo_state_is_strict(fo_pragmas_file_state(pragmas, item->source, item->span.begin)) &&
          !fo_decl_is(item->decl, FO_IS_SYSTEM)) ||
         fo_pragmas_strict_within(item->source, item->span);
}

static void expand_pragma_macros(FoSource *source, bool has_pragma_macro) {
  FoMacroTraits wanted = FO_MACRO_FP_WORD | (source->config->openmp ? FO_MACRO_OPENMP : 0);
  for (unsigned i = 0; i < source->calls->len; i++) {
    FoMacroCall *call = &g_array_index(source->calls, FoMacroCall, i);
    FoMacroTraits traits = call->parent ? 0 : fo_macro_call_traits(source, call);
    /* Pasting may form the name of any macro. */
    bool may_name_one = has_pragma_macro && (traits & FO_MACRO_PASTES) && call->first > 0 &&
                        ((traits & wanted) || fo_token_is(&source->tokens[call->first - 1], "{"));
    if (((traits & FO_MACRO_PRAGMA) && (traits & wanted)) || may_name_one)
      fo_expand_call(source, call);
  }
  /* The brace before a pragma may come from a macro too. */
  FO_FOR_DIRECTIVES (directive, source, ((FoSpan){0, source->size})) {
    if (!fo_pragma_is_floating(directive) || !fo_source_item_at(source, directive->span.begin))
      continue;
    FoMacroCall *before = source->tokens[fo_source_live_token(source, directive->first, -1)].call;
    if (before)
      fo_expand_call(source, before);
  }
}

bool fo_pragmas_any_arm_strict(FoSource *source, FoSpan span) {
  if (source->tokens)
    FO_FOR_DIRECTIVES (directive, source, span) {
      FoDirective live = *directive;
      live.dead = false;
      if (fo_pragma_is_floating(&live) && fo_state_is_strict(fo_pragma_apply(&live, (FoState){0})))
        return true;
    }
  return false;
}

/* An arm that is off in the first reading of a file may be on in another. */
static bool concerns_source(const FoPragmas *pragmas, FoSource *source) {
  FO_FOR_EACH (FoItem, item, source->items)
    if (fo_kind_is_function(item->decl->kind) && fo_pragmas_concern(pragmas, item))
      return true;
  FoSpan all = {0, source->size};
  return source->entries > 1 ? fo_pragmas_any_arm_strict(source, all)
                             : fo_pragmas_strict_within(source, all);
}

/* Text that is included in a function belongs to it. A file that is read twice may mean something
 * else each time, so each reading needs a copy of its own, which only a new file can hold. */
static void expand_includes(FoPragmas *pragmas) {
  FO_FOR_EACH (FoInclude, include, pragmas->unit->includes) {
    if (!include->enters || !include->from || include->to->is_system)
      continue;
    const FoItem *item = fo_source_item_at(include->from, include->offset);
    bool in_function = item && fo_kind_is_function(item->decl->kind);
    bool is_repeated = include->to->entries > 1 && !pragmas->unit->config->in_place;
    if ((in_function && fo_pragmas_concern(pragmas, item)) ||
        ((in_function || is_repeated) && concerns_source(pragmas, include->to)))
      fo_expand_include(include);
  }
}

FoPragmas *fo_pragmas_find(FoUnit *unit) {
  FoPragmas *pragmas = FO_NEW(unit->arena, FoPragmas);
  *pragmas = (FoPragmas){.unit = unit,
                         .changes = fo_arena_table(unit->arena, NULL, NULL),
                         .state = {.contracts = unit->config->contracts},
                         .pushed = fo_arena_array(unit->arena, sizeof(FoState))};
  bool has_pragma_macro = scan_sources(unit);
  FO_FOR_EACH (FoInclude, include, unit->includes)
    if (!include->from) /* From the flag -include. */
      walk(pragmas, include->to);
  walk(pragmas, unit->main);
  FO_FOR_EACH (FoSource, source, unit->sources)
    if (source->tokens && !source->is_system)
      expand_pragma_macros(source, has_pragma_macro);
  expand_includes(pragmas);
  return pragmas;
}

bool fo_pragmas_any_strict(const FoPragmas *pragmas) {
  return pragmas->any_strict;
}
