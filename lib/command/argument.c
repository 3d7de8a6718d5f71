/* Reads the command lines of GCC and Clang: where an argument ends, and what it is for. */
#include "fenv-outline/command.h"

#include <string.h>

typedef struct {
  FoArgumentKind kind;
  /* Patterns. "-c" is that word alone, "-O*" has its value joined, "-Xlinker " has it in the next
   * word, and "-I+" has it in either place. Of several that match, the longest counts. */
  const char *const *patterns;
} FlagGroup;

#define PATTERNS(...) ((const char *const[]){__VA_ARGS__, NULL})

/* clang-format off */
static const FlagGroup flag_groups[] = {
    {FO_ARGUMENT_OUTPUT, PATTERNS("-o+")},
    {FO_ARGUMENT_STAGE, PATTERNS("-c", "-S", "--precompile")},
    {FO_ARGUMENT_NO_CODE,
     PATTERNS("-E", "-M", "-MM", "-fsyntax-only", "-###", "--version", "--help*", "--target-help",
              "-dumpversion", "-dumpfullversion", "-dumpmachine", "-dumpspecs", "-print-*",
              "--print-*", "--analyze", "-emit-ast", "-cc1*")},
    {FO_ARGUMENT_DEPENDENCY,
     PATTERNS("-MD", "-MMD", "-MF+", "-MT+", "-MQ+", "-MP", "-MG", "-MV", "-Wp,-MD,*", "-Wp,-MMD,*",
              "-Wp,-MF,*", "-Wp,-MT,*", "-Wp,-MQ,*", "-Wp,-MP")},
    {FO_ARGUMENT_SIDE_FILE,
     PATTERNS("-MJ+", "-save-temps*", "--save-temps*", "-save-stats*", "-ftime-trace*",
              "-ftime-report*", "-fsave-optimization-record*", "-foptimization-record-*",
              "--serialize-diagnostics ", "-serialize-diagnostics ", "-gen-cdb-fragment-path ",
              "-include-pch ", "-fpch-*", "-fplugin*", "-fpass-plugin=*", "-fprofile-use*",
              "-fprofile-instr-use*", "-fprofile-sample-use*", "-fmodule-output*", "-fdeps-*",
              "-fdump-*", "-fopt-info*", "-fcallgraph-info*", "-fdiagnostics-*", "-frandom-seed=*",
              "-fstack-usage", "--coverage", "-ftest-coverage", "-aux-info ", "-dumpbase ",
              "-dumpbase-ext ", "-dumpdir ", "-v", "-H", "--dumpbase ", "--dumpbase-ext ",
              "--dumpdir ", "--dump ", "-dependency-dot ", "-module-dependency-dir ", "-dsym-dir ")},
    {FO_ARGUMENT_FATAL, PATTERNS("-Werror*", "-Wfatal-errors", "-pedantic-errors",
                                 "--pedantic-errors")},
    {FO_ARGUMENT_LINK,
     PATTERNS("-l+", "-L+", "-Wl,*", "-Xlinker ", "-Wa,*", "-Xassembler ", "-T+", "-u ", "-z ",
              "-e ", "-shared*", "-static*", "-rdynamic", "-pie", "-no-pie", "-s", "-r",
              "-fuse-ld=*", "--ld-path=*", "-nostdlib", "-nostdlib++", "-nostartfiles",
              "-nodefaultlibs", "-framework ", "-rpath ", "--entry ", "--for-linker ",
              "--for-assembler ", "--force-link ", "-Xclangas ")},
    {FO_ARGUMENT_TOOLCHAIN,
     PATTERNS("-B+", "-specs ", "-specs=*", "--specs ", "--specs=*", "--gcc-toolchain=*",
              "--gcc-install-dir=*", "-stdlib=*", "-nostdlibinc", "--config ", "--config=*",
              "--no-default-config", "-imultilib ", "-imultiarch ", "--stdlib ",
              "-gcc-toolchain ", "-ccc-gcc-name ", "-ccc-install-dir ", "-stdlib++-isystem+")},
    {FO_ARGUMENT_TARGET,
     PATTERNS("--target=*", "-target ", "--sysroot=*", "-isysroot+", "-nostdinc",
              "-nostdinc++", "-m16", "-m32", "-m64", "-mx32", "-march=*", "-mcpu=*", "-mabi=*",
              "-mfpu=*", "-mfloat-abi=*", "-msoft-float", "-mhard-float", "-mthumb", "-marm",
              "-mbig-endian", "-mlittle-endian", "-ffreestanding")},
    {FO_ARGUMENT_LANGUAGE,
     PATTERNS("-D+", "-U+", "-I+", "-iquote+", "-isystem+", "-idirafter+", "-include+", "-imacros+",
              "-iprefix+", "-iwithprefix+", "-iwithprefixbefore+", "-undef", "-trigraphs",
              "-x+", "-std=*", "-ansi", "-O*", "-w", "-pthread", "-fopenmp",
              "-fopenmp-simd", "-fmacro-prefix-map=*", "-ffile-prefix-map=*", "-ffp-contract=*",
              "-fconstexpr-depth=*", "-ftemplate-depth=*", "-fpack-struct*", "-fvisibility=*",
              "-fsanitize=address", "-fsanitize=thread", "-mlong-double-*", "-mgeneral-regs-only",
              "-fno-builtin-*", "-mms-bitfields", "-maltivec", "-mvsx", "--embed-dir=*")},
    {FO_ARGUMENT_OTHER,
     PATTERNS("-Xclang ", "-Xpreprocessor ", "-Xanalyzer ", "-mllvm ", "--param ", "-arch ", "-A ",
              "-G ", "-F+", "-iframework+", "-ivfsoverlay+", "-cxx-isystem+", "-isystem-after+",
              "-iwithsysroot+", "-resource-dir ", "-working-directory ", "-wrapper ",
              "-object-file-name=*", "-fdebug-compilation-dir ", "--machine ", "-meabi ",
              "-mthread-model ", "--rtlib ", "-vfsoverlay ", "-ftrapv-handler ", "-Xarch_host ",
              "-Xarch_device ", "-Xopenmp-target ", "-fmodules-user-build-path ")},
};

/* Language switches that both compilers know as -fNAME and as -fno-NAME. */
static const char *const language_switches[] = {
    "PIC", "PIE", "pic", "pie", "asm", "associative-math", "builtin", "char8_t", "common",
    "coroutines", "cx-limited-range", "dollars-in-identifiers", "elide-constructors", "exceptions",
    "fast-math", "finite-math-only", "gnu-keywords", "gnu89-inline", "inline", "math-errno",
    "ms-extensions", "operator-names", "reciprocal-math", "rounding-math", "rtti", "short-enums",
    "short-wchar", "signed-char", "signed-zeros", "sized-deallocation", "aligned-new",
    "access-control", "strict-aliasing", "threadsafe-statics", "trapping-math",
    "unsafe-math-optimizations", "unsigned-char", "wrapv", NULL};
/* clang-format on */

static bool is_language_switch(const char *word) {
  if (!g_str_has_prefix(word, "-f"))
    return false;
  return g_strv_contains(language_switches,
                         word + strlen(g_str_has_prefix(word, "-fno-") ? "-fno-" : "-f"));
}

/* The length of the flag's name if `word` fits `pattern`, else 0. `form` gets the pattern's mark.
 */
static size_t match(const char *pattern, const char *word, char *form) {
  size_t length = strlen(pattern);
  *form = pattern[length - 1];
  if (strchr("* +", *form) && !g_str_has_suffix(pattern, "++"))
    length--;
  else
    *form = '\0';
  if (strncmp(word, pattern, length) != 0)
    return 0;
  return word[length] == '\0' || *form == '*' || *form == '+' ? length : 0;
}

static void classify_flag(FoArgument *argument) {
  const char *word = argument->words[0];
  size_t longest = 0;
  char form = '\0';
  argument->kind = is_language_switch(word) ? FO_ARGUMENT_LANGUAGE : FO_ARGUMENT_OTHER;
  for (size_t i = 0; i < G_N_ELEMENTS(flag_groups); i++) {
    for (const char *const *pattern = flag_groups[i].patterns; *pattern; pattern++) {
      char mark = '\0';
      size_t length = (*pattern)[1] == word[1] ? match(*pattern, word, &mark) : 0;
      if (length > longest) {
        longest = length;
        form = mark;
        argument->kind = flag_groups[i].kind;
      }
    }
  }
  if (longest == 0)
    return;
  g_assert(longest < sizeof argument->name);
  memcpy(argument->name, word, longest);
  argument->value = word + longest;
  if ((form == ' ' || form == '+') && word[longest] == '\0' && argument->words[1]) {
    argument->value = argument->words[1];
    argument->count = 2;
  }
}

bool fo_argument_next(const char *const **words, FoArgument *argument) {
  const char *word = *words ? **words : NULL;
  if (!word)
    return false;
  *argument = (FoArgument){FO_ARGUMENT_INPUT, "", "", *words, 1};
  if (word[0] == '-' && word[1] != '\0')
    classify_flag(argument);
  else
    argument->value = word;
  *words += argument->count;
  return true;
}

void fo_argument_copy(const FoArgument *argument, GStrvBuilder *to) {
  for (unsigned i = 0; i < argument->count; i++)
    g_strv_builder_add(to, argument->words[i]);
}

bool fo_argument_bears_on_source(const FoArgument *argument) {
  return argument->kind >= FO_ARGUMENT_TOOLCHAIN && strcmp(argument->words[0], "--") != 0;
}

static const char *const module_suffixes[] = {".cppm", ".ccm", ".cxxm", ".c++m", ".ixx", NULL};

static const struct {
  const char *x;
  const char *const *suffixes;
  FoLanguage language;
  bool is_header;
} languages[] = {
    {"c", PATTERNS(".c"), FO_LANGUAGE_C, false},
    {"c++", PATTERNS(".cc", ".cp", ".cpp", ".cxx", ".c++", ".C", ".CPP"), FO_LANGUAGE_CXX, false},
    {"c++-module", module_suffixes, FO_LANGUAGE_CXX, false},
    {"cpp-output", PATTERNS(".i"), FO_LANGUAGE_C, false},
    {"c++-cpp-output", PATTERNS(".ii"), FO_LANGUAGE_CXX, false},
    {"c-header", PATTERNS(".h"), FO_LANGUAGE_C, true},
    {"c++-header", PATTERNS(".hh", ".hpp", ".hxx", ".h++", ".H", ".tcc"), FO_LANGUAGE_CXX, true},
};

FoLanguage fo_command_language(const char *source, const char *x, bool is_cxx_driver,
                               bool headers) {
  bool named = x && strcmp(x, "none") != 0;
  const char *suffix = strrchr(source, '.');
  for (size_t i = 0; i < G_N_ELEMENTS(languages); i++) {
    if (named ? strcmp(x, languages[i].x) != 0
              : !suffix || !g_strv_contains(languages[i].suffixes, suffix))
      continue;
    if (languages[i].is_header && !headers)
      break;
    return is_cxx_driver && !named ? FO_LANGUAGE_CXX : languages[i].language;
  }
  return FO_LANGUAGE_OTHER;
}

const char *fo_command_unpreprocessed(const char *source, const char *x) {
  if (x ? !g_str_has_suffix(x, "cpp-output")
        : !g_str_has_suffix(source, ".i") && !g_str_has_suffix(source, ".ii"))
    return NULL;
  return fo_command_language(source, x, false, false) == FO_LANGUAGE_CXX ? "c++" : "c";
}

bool fo_command_is_module(const char *source, const char *x) {
  const char *suffix = strrchr(source, '.');
  return x ? strcmp(x, "c++-module") == 0 : suffix && g_strv_contains(module_suffixes, suffix);
}

bool fo_command_is_cxx_driver(const char *program) {
  const char *slash = strrchr(program, '/');
  return strstr(slash ? slash : program, "++") != NULL;
}

char *fo_command_path(const char *directory, const char *path) {
  if (!directory || g_path_is_absolute(path))
    return g_strdup(path);
  return g_build_filename(directory, path, NULL);
}
