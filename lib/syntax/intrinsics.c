/* Three quarters of the time that <immintrin.h> takes go to AVX-512 and AMX, which few of its users
 * call. A parse is first tried without those parts, and is done again if they may be missed. */
#include "syntax/libclang.h"

#define FOLDER FO_CLANG_RESOURCE_DIR "/include/"

const char *const fo_intrinsics_path = FOLDER "immintrin.h";

/* In C89 a missing function is no error. C++ libraries use what the target has, and a C++ parse is
 * too dear to risk. */
#define NEEDS_ALL "#if defined __cplusplus ? defined __AVX512F__ : !defined __STDC_VERSION__\n"
#define INSIST "#pragma clang diagnostic error \"-Wimplicit-function-declaration\"\n"

char *fo_intrinsics_abridge(void) {
  g_autofree char *text = NULL;
  if (!g_file_get_contents(fo_intrinsics_path, &text, NULL, NULL))
    return NULL;
  g_autoptr(GRegex) wide =
      g_regex_new("^#include <\\w*(avx512|avx10|amx|evex|gfni|vaes|vpclmul|neconvert)\\w*\\.h>",
                  G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
  return g_regex_replace(wide, text, -1, 0, NEEDS_ALL "\\0\n#else\n" INSIST "#endif", 0, NULL);
}

static bool has_read(const FoUnit *unit, const char *path) {
  FO_FOR_EACH (FoSource, source, unit->sources)
    if (g_str_has_suffix(source->path, path))
      return true;
  return false;
}

/* Any other use of a missing name is an error. */
static bool asks_for_macro(const FoUnit *unit) {
  g_autoptr(GRegex) test = g_regex_new("def(ined)?[\\s\\\\(]+_(mm|MM_|k|tile|_\\w+INTRIN_H)",
                                       G_REGEX_RAW | G_REGEX_OPTIMIZE, 0, NULL);
  FO_FOR_EACH (FoSource, source, unit->sources)
    if (!strstr(source->path, FOLDER) && source->text &&
        g_regex_match_full(test, source->text, source->size, 0, 0, NULL, NULL))
      return true;
  return false;
}

bool fo_intrinsics_are_missed(const FoUnit *unit) {
  return has_read(unit, "/immintrin.h") && !has_read(unit, "/avx512fintrin.h") &&
         (fo_unit_has_error(unit) || asks_for_macro(unit));
}
