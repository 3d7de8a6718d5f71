/* A search of raw text that tells most files without regions from the rest, with no parse. */
#include "base/target.h"
#include "fenv-outline/command.h"

typedef struct {
  const char *begin, *end;
} Text;

static bool starts_with(Text text, const char *at, const char *word) {
  return (size_t)(text.end - at) >= strlen(word) && memcmp(at, word, strlen(word)) == 0;
}

/* FENV_ACCESS, FENV_ROUND, or a stem that is pasted to make one of them. <cfenv> has a guard that
 * only ends in such a stem. */
static bool is_standard_pragma(Text text, const char *at) {
  bool starts_word = at == text.begin || !fo_is_word_byte(at[-1]);
  at += strlen(starts_with(text, at, "FENV_") ? "FENV_" : "FENV");
  return starts_with(text, at, "ACCESS") || starts_with(text, at, "ROUND") ||
         (starts_word && (at == text.end || !fo_is_word_byte(*at)));
}

static bool is_turned_off(Text text, const char *at) {
  at += strlen("FP_CONTRACT");
  while (at < text.end && g_ascii_isspace(*at))
    at++;
  return starts_with(text, at, "OFF");
}

/* `exceptions` alone is common in C++. */
static bool is_exceptions_option(Text text, const char *at) {
  const char *before = at;
  while (before > text.begin && g_ascii_isspace(before[-1]))
    before--;
  at += strlen("exceptions");
  while (at < text.end && (g_ascii_isspace(*at) || *at == '('))
    at++;
  return (before - text.begin >= 2 && memcmp(before - 2, "fp", 2) == 0) ||
         starts_with(text, at, "strict") || starts_with(text, at, "maytrap");
}

/* A line splice in the middle of a word may hide any of the others. */
static bool splits_word(Text text, const char *at) {
  const char *next = at + 1 + starts_with(text, at + 1, "\r");
  return at > text.begin && fo_is_word_byte(at[-1]) && starts_with(text, next, "\n") &&
         next + 1 < text.end && fo_is_word_byte(next[1]);
}

static const struct {
  const char *word;
  bool (*confirm)(Text, const char *);
} WORDS[] = {
    {"FENV", is_standard_pragma}, {"FP_CONTRACT", is_turned_off},       {"fenv_access", NULL},
    {"float_control", NULL},      {"exceptions", is_exceptions_option}, {"\\", splits_word},
};

/* A part of the name of every function that changes the environment or tests it, and of the
 * registers, which a macro may join to their instruction. */
static const char *const STEMS[] = {
    "feset",       "fehold",     "feupdate",   "feclear",     "fetest",        "feraise",
    "fegetexcept", "ableexcept", "FE_UPWARD",  "FE_DOWNWARD", "FE_TOWARDZERO", "csr",
    "fpcr",        "FPCR",       "fpscr",      "fpsr",        "fpsetround",    "set_flt_rounds",
    "_controlfp",  "_control87", "fsflags",    "mtfs",        "mffs",          "sfpc",
    "setrnd",      "setflm",     "_FPU_SETCW", "_MM_SET_",    "arm_wsr",       "xrstor"};

bool fo_text_may_use_environment(const char *text, size_t size) {
  for (size_t i = 0; i < G_N_ELEMENTS(STEMS); i++)
    if (memmem(text, size, STEMS[i], strlen(STEMS[i])))
      return true;
  g_autofree char *whole = memmem(text, size, "asm", 3) ? g_strndup(text, size) : NULL;
  return whole && fo_target_asm_writes_control(whole);
}

bool fo_text_may_hold_pragma(const char *text, size_t size) {
  Text all = {text, text + size};
  for (size_t i = 0; i < G_N_ELEMENTS(WORDS); i++)
    for (const char *at = text;
         (at = memmem(at, all.end - at, WORDS[i].word, strlen(WORDS[i].word))); at++)
      if (!WORDS[i].confirm || WORDS[i].confirm(all, at))
        return true;
  return false;
}

bool fo_text_may_hold_stored_loop(const char *text, size_t size) {
  return memmem(text, size, "FENV_VEC", strlen("FENV_VEC"));
}
