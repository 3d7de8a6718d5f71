/* Text that moves before its host must be preprocessed as it was in the host. The host's own
 * directives are repeated for it, and undone after it. */
#include "outline/write.h"

typedef struct {
  const char *name;
  int depth;
} Stack;

/* The stacks that change between the host's start and the end of `span`. */
static GPtrArray *changed_stacks(const FoHost *host, FoSpan span) {
  GPtrArray *stacks = fo_arena_list(host->arena);
  g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
  FO_FOR_EACH (FoDirective, setting, host->settings) {
    if (setting->span.begin >= span.end)
      break;
    int depth;
    const char *name = fo_directive_stack(host->source, setting, &depth);
    Stack *stack = g_hash_table_lookup(by_name, name);
    if (!stack) {
      stack = FO_NEW(host->arena, Stack);
      g_hash_table_insert(by_name, (char *)name, stack);
      g_ptr_array_add(stacks, stack);
    }
    *stack = (Stack){name, stack->depth + depth};
  }
  return stacks;
}

static void add_stack_pragma(FoText *text, const char *stack, const char *action) {
  if (g_str_equal(stack, "#pack"))
    fo_text_add(text, "#pragma pack(%s)\n", action);
  else if (g_str_equal(stack, "#diagnostic"))
    fo_text_add(text, "#pragma GCC diagnostic %s\n", action);
  else
    fo_text_add(text, "#pragma %s_macro(\"%s\")\n", action, stack);
}

static bool starts_in_host(const FoOutput *output, const FoDirective *arm) {
  return arm && arm->opener->span.begin > fo_node_span(output->tree->root).begin;
}

static bool encloses(const FoDirective *arm, FoSpan span) {
  return arm->next_arm->span.begin >= span.end;
}

/* Under other flags, the host may not have the moved text at all. */
static void open_conditionals(FoOutput *output, FoText *text, const FoDirective *arm, FoSpan span) {
  if (!starts_in_host(output, arm))
    return;
  open_conditionals(output, text, arm->arm, span);
  for (const FoDirective *test = arm->opener; encloses(arm, span) && test <= arm;
       test = test->next_arm)
    fo_text_add(text, "%s\n", fo_layout_text(output, test->span));
}

/* A macro's uses are now divided between two definitions. */
void fo_write_mentions(FoOutput *output, const FoHost *host, unsigned end) {
  FO_FOR_EACH (FoDirective, setting, host->settings)
    if (setting->span.begin < end && *fo_emit_mention(output->source, setting))
      fo_edit_span(output->editor, setting->span, FO_LAYER_GUARD,
                   fo_text_wrap(output->editor, "", fo_emit_mention(output->source, setting)));
}

/* Clang's diagnostic pragmas share GCC's stack, but GCC does not know them. */
static void add_setting(FoOutput *output, FoText *text, const FoDirective *setting) {
  int depth;
  const char *stack = fo_directive_stack(output->source, setting, &depth);
  bool is_guarded = setting->words && output->config->gcc &&
                    (fo_arm_questions(output->source, setting->arm) & FO_ASKS_IDENTITY);
  if (depth != 0)
    add_stack_pragma(text, stack, depth > 0 ? "push" : "pop");
  if (depth == 0 || (setting->words && strchr(setting->words, ',') && depth > 0)) {
    const char *words = depth ? strrchr(setting->words, ',') + 1 : NULL;
    if (words)
      fo_text_add(text, "#pragma pack(%s\n", words);
    else
      fo_text_add(text, "%s%s%s\n%s", is_guarded ? fo_emit_unless_gcc(output->source) : "",
                  fo_layout_text(output, setting->span), fo_emit_mention(output->source, setting),
                  is_guarded ? "#endif\n" : "");
  }
}

void fo_write_enter(FoOutput *output, const FoHost *host, FoText *text, FoSpan span) {
  const GPtrArray *stacks = changed_stacks(host, span);
  const FoDirective *arm = fo_source_arm_at(output->source, span.begin);
  if (stacks->len == 0 && !starts_in_host(output, arm))
    return;
  fo_text_fresh_line(text);
  FO_FOR_EACH (Stack, stack, stacks) {
    /* The definition from before the host may now end ahead of its first use. */
    if (stack->name[0] != '#')
      fo_text_add(text, "#ifdef %s /* For -Wunused-macros. */\n#endif\n", stack->name);
    add_stack_pragma(text, stack->name, "push");
  }
  FO_FOR_EACH (FoDirective, setting, host->settings)
    if (setting->span.begin < span.begin)
      add_setting(output, text, setting);
  open_conditionals(output, text, arm, span);
}

void fo_write_leave(FoOutput *output, const FoHost *host, FoText *text, FoSpan span) {
  for (const FoDirective *arm = fo_source_arm_at(output->source, span.begin);
       starts_in_host(output, arm); arm = arm->arm)
    if (encloses(arm, span))
      fo_text_add(text, "#endif\n");
  const GPtrArray *stacks = changed_stacks(host, span);
  FO_FOR_EACH (Stack, stack, stacks)
    for (int depth = stack->depth; depth >= 0; depth--)
      add_stack_pragma(text, stack->name, "pop");
}

void fo_write_kept_directives(FoOutput *output, FoText *text, FoSpan span) {
  FoEditor *editor = output->editor;
  FO_FOR_DIRECTIVES (directive, output->source, span) {
    bool straddles = fo_directive_straddles(directive, span);
    if (!straddles && !fo_directive_stack(output->source, directive, &(int){0}))
      continue;
    fo_text_fresh_line(text);
    if (!straddles) {
      add_setting(output, text, directive);
      continue;
    }
    /* A group that crosses a brace stays where the brace does, with its arms that are off. */
    FoSpan kept = directive->span;
    if (directive->kind != FO_ENDIF && directive->dead)
      kept.end = directive->next_arm->span.begin;
    fo_text_quote(text, kept, FO_LAYER_GUARD);
    fo_text_fresh_line(text);
    fo_edit_span(editor, kept, FO_LAYER_JUMP, fo_text_of(editor, "%s", ""));
  }
}
