/* Reads the calls of <fenv.h> in an iteration. None becomes a value: each changes the mode of the
 * operations after it, or says what happens to their flags. */
#include "loop/reader.h"
#include "syntax/macro.h"

static const char *const FLAGS[] = {"FE_INVALID", "FE_DIVBYZERO", "FE_OVERFLOW", "FE_UNDERFLOW",
                                    "FE_INEXACT"};
enum { ALL_FLAGS = (1 << G_N_ELEMENTS(FLAGS)) - 1 };

const char *fo_loop_mode_name(FoDirection direction) {
  static const char *const NAMES[] = {NULL, "FE_TONEAREST", "FE_UPWARD", "FE_DOWNWARD",
                                      "FE_TOWARDZERO"};
  return NAMES[direction];
}

const char *fo_loop_flag_names(FoArena *arena, unsigned flags) {
  GString *names = fo_arena_string(arena);
  for (unsigned i = 0; i < G_N_ELEMENTS(FLAGS); i++)
    if (flags >> i & 1)
      g_string_append_printf(names, "%s%s", names->len > 0 ? " | " : "", FLAGS[i]);
  return flags == ALL_FLAGS ? "FE_ALL_EXCEPT" : names->str;
}

/* The constants differ between targets, so the output has them by name. Negative if unknown. */
static long long value_of_macro(const FoReader *reader, const char *name) {
  const FoMacro *macro = fo_macro_named(reader->loop->facts->unit, name);
  const char *word = macro && macro->body->len == 1 ? macro->body->pdata[0] : "";
  return g_ascii_isdigit(*word) ? g_ascii_strtoll(word, NULL, 0) : -1;
}

/* Negative unless the value is the same constant in every build. */
static long long constant_in(const FoValue *value) {
  long long constant = value->kind == FO_VALUE_NUMBER ? (long long)value->number : -1;
  if (value->kind != FO_VALUE_INVARIANT || fo_loop_may_change(value->node))
    return constant;
  FO_FOR_SUBTREE (node, value->node)
    if (node->decl)
      return -1;
  return fo_node_integer(value->node, &constant) ? constant : -1;
}

static void set_mode(FoReader *reader, FoNode *argument) {
  FoCountedLoop *loop = reader->loop;
  FoValue *mode = fo_read_as(reader, argument, FO_TYPE_INT);
  long long constant = constant_in(mode);
  for (FoDirection direction = FO_TO_NEAREST; constant >= 0 && direction <= FO_TO_ZERO; direction++)
    if (constant == value_of_macro(reader, fo_loop_mode_name(direction)))
      mode = fo_value_make(loop, (FoValue){FO_VALUE_MODE, FO_TYPE_INT, .number = direction});
  if (mode->kind != FO_VALUE_MODE && mode->kind != FO_VALUE_INVARIANT)
    fo_read_refuse(reader, argument,
                   loop->is_stretch ? "it sets a mode that it computes"
                                    : "it sets a mode that may differ between iterations");
  if (!g_ptr_array_find(loop->environment.modes, mode, NULL))
    g_ptr_array_add(loop->environment.modes, mode);
  loop->at.mode = mode;
  loop->environment.switches++;
}

static unsigned read_flags(FoReader *reader, FoNode *argument) {
  long long rest = constant_in(fo_read_as(reader, argument, FO_TYPE_INT));
  unsigned flags = 0;
  for (unsigned i = 0; rest > 0 && i < G_N_ELEMENTS(FLAGS); i++) {
    long long bit = value_of_macro(reader, FLAGS[i]);
    flags |= bit > 0 && (rest & bit) ? 1U << i : 0;
    rest &= bit > 0 ? ~bit : -1;
  }
  if (rest != 0 || flags == 0)
    fo_read_refuse(reader, argument, "it is not known which flags it means");
  return flags;
}

static void hide(FoReader *reader, unsigned flags) {
  GPtrArray *values = reader->loop->values;
  for (unsigned i = reader->hold.first; i < values->len; i++)
    ((FoValue *)values->pdata[i])->hides |= flags;
}

static void use_flags(FoReader *reader, FoNode *argument, bool clears) {
  FoLoopEnvironment *environment = &reader->loop->environment;
  unsigned flags = read_flags(reader, argument);
  if (clears && reader->hold.local)
    hide(reader, flags);
  else if (clears && environment->tested && (flags & ~environment->cleared))
    fo_read_refuse(reader, argument, "it clears another flag after it has tested one");
  else if (clears)
    environment->cleared |= flags;
  else if (reader->hold.local || (flags & ~environment->cleared))
    fo_read_refuse(reader, argument, "it tests a flag that the same iteration has not cleared");
  else
    environment->tested |= flags;
}

static void use_saved(FoReader *reader, FoNode *argument, const char *name) {
  FoCountedLoop *loop = reader->loop;
  FoObject saved = fo_read_pointee(reader, argument);
  bool saves = fo_is_one_of(name, "feholdexcept fegetenv");
  if (!saved.local || saved.address.offset != 0 || reader->hold.local != (saves ? 0 : saved.local))
    fo_read_refuse(reader, argument, "it does not save and restore the environment in one local");
  if (g_str_equal(name, "fesetenv"))
    hide(reader, ALL_FLAGS);
  loop->at.mode = saves ? loop->at.mode : reader->hold.mode;
  loop->environment.holds = true;
  reader->hold.local = saves ? saved.local : 0;
  reader->hold.first = loop->values->len;
  reader->hold.mode = loop->at.mode;
}

FoValue *fo_read_environment(FoReader *reader, FoNode *call) {
  FoCountedLoop *loop = reader->loop;
  const char *name = fo_loop_callee(call);
  bool uses_flags = fo_is_one_of(name, "feclearexcept fetestexcept");
  bool uses_saved = fo_is_one_of(name, "feholdexcept fegetenv feupdateenv fesetenv");
  if (g_str_equal(name, "fegetround"))
    return loop->at.mode ?: fo_read_refuse(reader, call, "the mode here depends on the path to it");
  if ((!uses_flags && !uses_saved && !g_str_equal(name, "fesetround")) ||
      fo_call_argument_count(call) != 1)
    return NULL;
  FoNode *argument = fo_call_argument(call, 0);
  if ((uses_flags || uses_saved) && loop->is_stretch)
    fo_read_refuse(reader, call, "it uses the flags");
  else if ((uses_flags || uses_saved) && !fo_read_is_certain(reader))
    fo_read_refuse(reader, call, "it uses the flags in some iterations only, or in an inner loop");
  else if (uses_flags)
    use_flags(reader, argument, g_str_equal(name, "feclearexcept"));
  else if (uses_saved)
    use_saved(reader, argument, name);
  else
    set_mode(reader, argument);
  return fo_value_number(loop, 0, FO_TYPE_INT);
}
