/* Reads the command line. getopt serves here because GOption takes neither -j4 nor a cut-off
 * after which words belong to another program. */
#include "options.h"

#include <getopt.h>
#include <string.h>

const char options_help[] =
    "Usage: fenv-outline [OPTION]... [FILE]... [-- COMPILER-FLAG...]\n"
    "       fenv-outline [OPTION]... --launch COMPILER ARG...\n"
    "\n"
    "Rewrites C and C++ that uses #pragma STDC FENV_ACCESS and its kin, so that it is\n"
    "fast under Clang and right under GCC. Prints the result unless told otherwise.\n"
    "A FILE of - is standard input.\n"
    "\n"
    "Output:\n"
    "  -o, --output FILE    write the result to FILE\n"
    "  --out-dir DIR        write the results under DIR, mirroring the source tree\n"
    "  -i, --in-place       rewrite the files, and their headers, in place\n"
    "  --diff               write nothing; print a unified diff\n"
    "  --check              write nothing; name the files that differ\n"
    "                       (with -o or --out-dir, both compare with what is there)\n"
    "  --runtime FILE       write the support macros to this header, and include it\n"
    "\n"
    "Input:\n"
    "  -p DIR               take files and flags from DIR/compile_commands.json\n"
    "  --extra-arg FLAG     add a flag for parsing; may be repeated\n"
    "  --compiler CC        the compiler that will build the result\n"
    "                       (default: make it right under both Clang and GCC)\n"
    "  -j, --jobs N         work on N files at once (default: one for each core)\n"
    "\n"
    "Rewriting:\n"
    "  --strict SCOPE       what is strict: pragmas (default); used, which adds the code\n"
    "                       that uses the environment or runs in a changed one; or all\n"
    "  --force              outline even where it does not pay\n"
    "  --no-calls           fence regions in line, where that is exact, to save a call\n"
    "\n"
    "Reports:\n"
    "  --explain            say what was done with each region and loop, and why\n"
    "  --verify             check the result against the LLVM IR that Clang makes of it\n"
    "  --verify-stored      likewise, but check the output stored at -o or --out-dir\n"
    "  --lint               find misuse of the pragmas; -i or --diff gives the fixes\n"
    "  --format FORMAT      text (standard error); json, sarif, github (standard output)\n"
    "\n"
    "Builds:\n"
    "  --launch CC ARG...   run the compiler, on rewritten sources\n"
    "  --no-implicit-float  give outlined functions LLVM's noimplicitfloat attribute\n"
    "  --keep-rewritten     keep each rewritten source in OBJECT.fenv-outline/\n"
    "  --extra-dep FILE     add FILE to the compiler's depfile; may be repeated\n"
    "\n"
    "  -h, --help           print this help\n"
    "  --version            print the version\n"
    "\n"
    "Examples:\n"
    "  fenv-outline solver.c -o solver.out.c -- -Iinclude -DNDEBUG\n"
    "  fenv-outline --explain --diff solver.c\n"
    "  fenv-outline -p build --check --format=github\n"
    "  make CC='fenv-outline --launch clang'\n"
    "\n"
    "Exit status: 0 success, 1 a difference or a finding, 2 an error.\n"
    "With --launch, the compiler's.\n";

enum {
  OPTION_FILE = 1, /* What getopt calls a word that is no option. */
  OPTION_CHECK = 256,
  OPTION_COMPILER,
  OPTION_DIFF,
  OPTION_EXPLAIN,
  OPTION_EXTRA_ARG,
  OPTION_EXTRA_DEP,
  OPTION_FORCE,
  OPTION_FORMAT,
  OPTION_KEEP_REWRITTEN,
  OPTION_LAUNCH,
  OPTION_LINT,
  OPTION_NO_CALLS,
  OPTION_NO_IMPLICIT_FLOAT,
  OPTION_OUT_DIR,
  OPTION_RUNTIME,
  OPTION_STRICT,
  OPTION_VERIFY,
  OPTION_VERIFY_STORED,
  OPTION_VERSION,
};

static const struct option long_options[] = {
    {"check", no_argument, NULL, OPTION_CHECK},
    {"compiler", required_argument, NULL, OPTION_COMPILER},
    {"diff", no_argument, NULL, OPTION_DIFF},
    {"explain", no_argument, NULL, OPTION_EXPLAIN},
    {"extra-arg", required_argument, NULL, OPTION_EXTRA_ARG},
    {"extra-dep", required_argument, NULL, OPTION_EXTRA_DEP},
    {"force", no_argument, NULL, OPTION_FORCE},
    {"format", required_argument, NULL, OPTION_FORMAT},
    {"help", no_argument, NULL, 'h'},
    {"in-place", no_argument, NULL, 'i'},
    {"jobs", required_argument, NULL, 'j'},
    {"keep-rewritten", no_argument, NULL, OPTION_KEEP_REWRITTEN},
    {"launch", no_argument, NULL, OPTION_LAUNCH},
    {"lint", no_argument, NULL, OPTION_LINT},
    {"no-calls", no_argument, NULL, OPTION_NO_CALLS},
    {"no-implicit-float", no_argument, NULL, OPTION_NO_IMPLICIT_FLOAT},
    {"out-dir", required_argument, NULL, OPTION_OUT_DIR},
    {"output", required_argument, NULL, 'o'},
    {"runtime", required_argument, NULL, OPTION_RUNTIME},
    {"strict", required_argument, NULL, OPTION_STRICT},
    {"verify", no_argument, NULL, OPTION_VERIFY},
    {"verify-stored", no_argument, NULL, OPTION_VERIFY_STORED},
    {"version", no_argument, NULL, OPTION_VERSION},
    {0},
};

enum { MAX_JOBS = 1024 };

G_GNUC_PRINTF(2, 3) static bool refuse(GError **error, const char *format, ...) {
  va_list values;
  va_start(values, format);
  g_propagate_error(error,
                    g_error_new_valist(G_OPTION_ERROR, G_OPTION_ERROR_FAILED, format, values));
  va_end(values);
  return false;
}

static bool set_action(Options *options, Action action, GError **error) {
  if (options->action == ACTION_CHECK && action == ACTION_DIFF)
    options->action = ACTION_DIFF;
  else if (options->action == ACTION_PRINT)
    options->action = action;
  else if (options->action != action && (options->action != ACTION_DIFF || action != ACTION_CHECK))
    return refuse(error, "choose one of -i, --diff, --check and --launch");
  return true;
}

static bool set_jobs(Options *options, const char *text, GError **error) {
  guint64 jobs = 0;
  if (!g_ascii_string_to_unsigned(text, 10, 0, MAX_JOBS, &jobs, NULL))
    return refuse(error, "-j takes a number from 0 (all cores) to %d, not '%s'", MAX_JOBS, text);
  options->jobs = (unsigned)jobs;
  return true;
}

static bool set_strict(Options *options, const char *text, GError **error) {
  static const char *const names[] = {"pragmas", "used", "all"};
  for (options->strict = 0; options->strict < G_N_ELEMENTS(names); options->strict++)
    if (strcmp(text, names[options->strict]) == 0)
      return true;
  return refuse(error, "--strict is pragmas, used or all, not '%s'", text);
}

static bool set_path(const char **path, const char *name, const char *value, GError **error) {
  if (*path && strcmp(*path, value) != 0)
    return refuse(error, "%s is given twice: '%s' and '%s'", name, *path, value);
  *path = value;
  return *value || refuse(error, "%s has an empty value", name);
}

static bool take_option(Options *options, int option, char *value, GError **error) {
  /* clang-format off */
  switch (option) {
  case 'i': return set_action(options, ACTION_IN_PLACE, error);
  case 'j': return set_jobs(options, value + (*value == '='), error);
  case 'o': return set_path(&options->output, "-o", value, error);
  case 'p': return set_path(&options->database, "-p", value + (*value == '='), error);
  case OPTION_CHECK: return set_action(options, ACTION_CHECK, error);
  case OPTION_COMPILER: return set_path(&options->compiler, "--compiler", value, error);
  case OPTION_DIFF: return set_action(options, ACTION_DIFF, error);
  case OPTION_LAUNCH: return set_action(options, ACTION_LAUNCH, error);
  case OPTION_OUT_DIR: return set_path(&options->out_dir, "--out-dir", value, error);
  case OPTION_RUNTIME: return set_path(&options->runtime, "--runtime", value, error);
  case OPTION_STRICT: return set_strict(options, value, error);
  case OPTION_EXPLAIN: options->explain = true; break;
  case OPTION_EXTRA_ARG: g_ptr_array_add(options->extra_args, value); break;
  case OPTION_EXTRA_DEP: g_ptr_array_add(options->extra_deps, value); break;
  case OPTION_FILE: g_ptr_array_add(options->files, value); break;
  case OPTION_FORCE: options->force = true; break;
  case OPTION_KEEP_REWRITTEN: options->keep_rewritten = true; break;
  case OPTION_LINT: options->lint = true; break;
  case OPTION_NO_CALLS: options->no_calls = true; break;
  case OPTION_NO_IMPLICIT_FLOAT: options->no_implicit_float = true; break;
  case OPTION_VERIFY: options->verify = true; break;
  case OPTION_VERIFY_STORED: options->verify = options->verify_stored = true; break;
  case OPTION_FORMAT:
    return fo_format_parse(value, &options->format) ||
           refuse(error, "--format is text, json, sarif or github, not '%s'", value);
  default: g_assert_not_reached();
  }
  /* clang-format on */
  return true;
}

/* getopt would read -pthread as "-p thread" and -include as "-i -n ...". */
static bool is_compiler_flag(const char *word) {
  return strcmp(word, "-pthread") == 0 || g_str_has_prefix(word, "-pedantic") ||
         strcmp(word, "-pipe") == 0 || (g_str_has_prefix(word, "-i") && word[2]);
}

static bool read_words(Options *options, int argc, char **argv, GError **error) {
  while (options->action != ACTION_LAUNCH) {
    const char *word = optind < argc ? argv[optind] : "";
    int option = getopt_long(argc, argv, "-:hij:o:p:", long_options, NULL);
    if (option == -1)
      break;
    if (option == '?' || is_compiler_flag(word))
      return refuse(error, "unknown option '%s'; compiler flags go after '--'", word);
    if (option == ':')
      return refuse(error, "option '%s' needs a value", word);
    if (option == 'h' || option == OPTION_VERSION) {
      options->action = option == 'h' ? ACTION_HELP : ACTION_VERSION;
      break;
    }
    if (!take_option(options, option, optarg, error))
      return false;
  }
  options->command = (const char *const *)argv + optind;
  return true;
}

static bool check_launch(const Options *options, GError **error) {
  if (!options->command[0] || options->command[0][0] == '-')
    return refuse(error, "--launch must be followed by a compiler; options go before it");
  if (options->files->len)
    return refuse(error, "unexpected '%s' before --launch", (char *)options->files->pdata[0]);
  if (options->output || options->out_dir || options->database || options->verify_stored)
    return refuse(error, "-o, --out-dir, -p and --verify-stored do not go with --launch");
  if (options->runtime)
    return refuse(error, "--runtime does not go with --launch, whose output is a private copy");
  return true;
}

static bool reads_stdin(const Options *options) {
  return g_ptr_array_find_with_equal_func(options->files, "-", g_str_equal, NULL);
}

static bool check_files(const Options *options, GError **error) {
  bool stored = options->output || options->out_dir;
  if (options->no_implicit_float)
    return refuse(error,
                  "--no-implicit-float needs --launch: the attribute has no source spelling");
  if (options->keep_rewritten || options->extra_deps->len)
    return refuse(error, "--keep-rewritten and --extra-dep need --launch");
  if (options->runtime && options->lint)
    return refuse(error, "--runtime does not go with --lint, whose fixes need no support");
  if (!options->files->len && !options->database && !options->runtime)
    return refuse(error, "no input: name a file, - for standard input, or a build folder with -p");
  if (options->output && options->out_dir)
    return refuse(error, "choose one of -o and --out-dir");
  if (stored && options->action == ACTION_IN_PLACE)
    return refuse(error, "-i writes to the input, so it does not go with -o or --out-dir");
  if (stored && options->lint)
    return refuse(error,
                  "--lint does not go with -o or --out-dir; get its fixes with -i or --diff");
  if (options->lint && options->verify)
    return refuse(error, "choose one of --lint and --verify");
  if (options->verify_stored && !stored)
    return refuse(error, "--verify-stored needs -o or --out-dir to say where the output is");
  if (reads_stdin(options) &&
      (options->action == ACTION_IN_PLACE || options->out_dir || options->database))
    return refuse(error, "standard input does not go with -i, --out-dir or -p");
  return true;
}

static bool settle_action(Options *options, GError **error) {
  bool text = options->format == FO_FORMAT_TEXT;
  bool several = options->files->len != 1;
  if (options->action == ACTION_PRINT) {
    if (((options->output || options->out_dir) && !options->verify_stored) ||
        (!options->files->len && !options->database))
      options->action = ACTION_WRITE;
    else if (options->lint || options->verify || (options->explain && (!text || several)))
      options->action = ACTION_REPORT;
  }
  if (!text && options->action == ACTION_PRINT)
    return refuse(error, "that --format would share standard output with the rewritten source; "
                         "add -o, --explain, --check, --lint or --verify");
  if (!text && options->action == ACTION_DIFF)
    return refuse(error, "that --format would share standard output with the diff; use --check");
  return true;
}

static bool check(Options *options, GError **error) {
  if (options->action == ACTION_HELP || options->action == ACTION_VERSION)
    return true;
  if (options->action == ACTION_LAUNCH)
    return check_launch(options, error);
  if (g_strcmp0(options->output, "-") == 0)
    options->output = NULL;
  if (!options->jobs)
    options->jobs = g_get_num_processors();
  return check_files(options, error) && settle_action(options, error);
}

Options *options_parse(int argc, char **argv, GError **error) {
  g_autoptr(Options) options = g_new0(Options, 1);
  options->files = g_ptr_array_new();
  options->extra_args = g_ptr_array_new();
  options->extra_deps = g_ptr_array_new();
  if (!read_words(options, argc, argv, error) || !check(options, error))
    return NULL;
  return g_steal_pointer(&options);
}

void options_free(Options *options) {
  g_ptr_array_unref(options->files);
  g_ptr_array_unref(options->extra_args);
  g_ptr_array_unref(options->extra_deps);
  g_free(options);
}

bool options_edit_sources(const Options *options) {
  bool compares = options->action == ACTION_DIFF || options->action == ACTION_CHECK;
  return options->action == ACTION_IN_PLACE || (compares && !options->output && !options->out_dir);
}
