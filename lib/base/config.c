/* Reads the policy of a run from the request and the compiler flags. */
#include "base/config.h"
#include "base/base.h"

/* The last of the flags `on` and `off` wins. */
static bool is_enabled(const GPtrArray *flags, const char *on, const char *off, bool enabled) {
  FO_FOR_EACH (const char, flag, flags)
    if (fo_is_one_of(flag, on) || fo_is_one_of(flag, off))
      enabled = fo_is_one_of(flag, on);
  return enabled;
}

const char *fo_flags_find(const GPtrArray *flags, const char *prefix) {
  for (unsigned i = flags->len; i-- > 0;)
    if (g_str_has_prefix(flags->pdata[i], prefix))
      return flags->pdata[i];
  return NULL;
}

static bool may_hold_pragma(const GPtrArray *flags) {
  FO_FOR_EACH (const char, flag, flags)
    if (fo_text_may_hold_pragma(flag, strlen(flag)))
      return true;
  return false;
}

/* Clang is not given all the flags that the compiler is. */
static bool is_given(const FoRequest *request, const char *prefix) {
  for (const char *const *flag = request->flags; flag && *flag; flag++)
    if (g_str_has_prefix(*flag, prefix))
      return true;
  return false;
}

FoConfig fo_config_resolve(const FoRequest *request, const GPtrArray *flags) {
  const FoCompiler *compiler = request->compiler;
  const char *contraction = fo_flags_find(flags, "-ffp-contract=");
  bool rounding_math =
      is_enabled(flags, "-frounding-math -ffp-model=strict",
                 "-fno-rounding-math -ffp-model=precise -ffp-model=fast -ffast-math -Ofast", false);
  return (FoConfig){
      .path = request->path,
      .directory = request->directory,
      .runtime = request->runtime,
      .output_folder = request->output_folder,
      .in_place = request->in_place,
      .strict = request->strict,
      .force = request->force,
      .no_calls = request->no_calls,
      /* Shipped source meets GCC, whichever compiler its maintainer's database names. */
      .gcc =
          !compiler || compiler->kind == FO_COMPILER_GCC || (request->in_place && request->runtime),
      .clang = !compiler || compiler->kind == FO_COMPILER_CLANG,
      .is_for_one_build = compiler && !request->in_place,
      .openmp = request->in_place || fo_flags_find(flags, "-fopenmp"),
      .shares_headers = request->shares_headers,
      .link_time = is_given(request, "-flto"),
      .pedantic = is_given(request, "-pedantic") || is_given(request, "-Wpedantic"),
      .fast_math = (compiler && compiler->relaxes_math) ||
                   is_enabled(flags,
                              "-ffast-math -Ofast -funsafe-math-optimizations -ffp-model=fast "
                              "-ffp-model=aggressive -fassociative-math -freciprocal-math "
                              "-fno-signed-zeros -ffinite-math-only -fapprox-func",
                              "-fno-fast-math", false),
      .rounding_math = rounding_math,
      .always_strict =
          rounding_math || is_enabled(flags,
                                      "-ftrapping-math -ffp-exception-behavior=strict "
                                      "-ffp-exception-behavior=maytrap",
                                      "-fno-trapping-math -ffp-exception-behavior=ignore", false),
      .contracts = is_enabled(flags, "-ffp-contract=on -ffp-model=precise",
                              "-ffp-contract=off -ffp-contract=fast -ffp-model=strict "
                              "-ffp-contract=fast-honor-pragmas -ffast-math -Ofast",
                              true),
      .contracts_anywhere = contraction && strstr(contraction, "fast"),
      .declarations_first =
          is_enabled(flags, "-Wdeclaration-after-statement -Werror=declaration-after-statement",
                     "-Wno-declaration-after-statement", false),
      .warns_of_casts = is_given(request, "-Wold-style-cast") ||
                        is_given(request, "-Werror=old-style-cast") ||
                        is_given(request, "-Weverything"),
      .warns_of_useless_casts =
          is_given(request, "-Wuseless-cast") || is_given(request, "-Werror=useless-cast"),
      .standard_excess = is_given(request, "-fexcess-precision=standard"),
      .recodes = is_given(request, "-fexec-charset") || is_given(request, "-fwide-exec-charset"),
      .aliases_freely = fo_flags_find(flags, "-fno-strict-aliasing") != NULL,
      .single_constants = fo_flags_find(flags, "-cl-single-precision-constant"),
      .names_compiler_rt =
          is_given(request, "--rtlib=compiler-rt") || is_given(request, "-rtlib=compiler-rt"),
      .flags_hold_pragma = may_hold_pragma(flags)};
}
