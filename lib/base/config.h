/* What a request and its compiler flags ask for, resolved once. */
#ifndef FO_BASE_CONFIG_H
#define FO_BASE_CONFIG_H

#include "fenv-outline/rewrite.h"

typedef struct {
  const char *path, *directory, *runtime, *output_folder; /* As in FoRequest. */
  FoStrictness strict;
  bool in_place, force, no_calls;
  bool gcc, clang;       /* Who may compile the output. */
  bool is_for_one_build; /* A compiler is named, and no other configuration will see the output. */
  bool openmp;           /* OpenMP constructs may take effect. */
  bool shares_headers, pedantic;
  bool link_time;              /* The optimiser may see the bodies of functions in other files. */
  bool fast_math;              /* The flags give up IEEE semantics. */
  bool always_strict;          /* The flags make every function strict. */
  bool contracts;              /* Clang fuses a product with a sum in the same expression. */
  bool rounding_math;          /* The flags say that the mode may change. */
  bool contracts_anywhere;     /* The flags let ordinary code be fused across statements. */
  bool declarations_first;     /* The flags warn of a declaration after a statement. */
  bool warns_of_casts;         /* The flags warn of C's casts in C++. */
  bool warns_of_useless_casts; /* Only GCC knows that warning. */
  bool standard_excess;        /* The flags ask GCC for ISO C's rules on excess precision. */
  bool single_constants;       /* A literal with no suffix is a float; Clang shows a conversion. */
  bool recodes;                /* Characters may have other values than Clang gives them. */
  bool aliases_freely;    /* The flags let a store of any type change an object of any other. */
  bool names_compiler_rt; /* The flags choose it for the routines that stand in for instructions. */
  bool flags_hold_pragma; /* A macro that they define may be a floating-point pragma. */
} FoConfig;

/* `flags` are the request's as Clang takes them. The result points into the request. */
FoConfig fo_config_resolve(const FoRequest *request, const GPtrArray *flags);

/* The last of the flags that starts with `prefix`, or NULL. */
const char *fo_flags_find(const GPtrArray *flags, const char *prefix);

#endif
