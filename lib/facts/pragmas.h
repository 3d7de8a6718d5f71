/* The floating-point pragmas of a unit, and the state that they put each place in. */
#ifndef FO_FACTS_PRAGMAS_H
#define FO_FACTS_PRAGMAS_H

#include "syntax/decl.h"

typedef struct {
  bool access;         /* FENV_ACCESS is on. */
  bool is_off;         /* A pragma has turned it off, so --strict leaves the code alone. */
  bool exceptions;     /* Exceptions are strict or may trap. */
  bool contracts;      /* Clang fuses a product with a sum in the same expression. */
  bool forbids_fusing; /* FP_CONTRACT is off, whatever the flags say. */
  const char *round;   /* The direction that FENV_ROUND names; NULL if the mode is dynamic. */
} FoState;

static inline bool fo_state_is_strict(FoState state) {
  return state.access || state.exceptions || state.round;
}

typedef struct FoPragmas FoPragmas;

/* False if the unit surely has no region. It needs no index. */
bool fo_pragmas_may_exist(const FoUnit *unit);

/* Reads the pragmas that are written out, and asks for what hides others to be expanded. */
FoPragmas *fo_pragmas_find(FoUnit *unit);

/* Whether the directive is a floating-point pragma that the compiler sees. */
bool fo_pragma_is_floating(const FoDirective *directive);

FoState fo_pragma_apply(const FoDirective *pragma, FoState state);

/* Whether any pragma of the unit makes code strict. */
bool fo_pragmas_any_strict(const FoPragmas *pragmas);

/* Whether FP_CONTRACT OFF may cover code of the item, or of any if that is NULL, that GCC would
 * fuse. */
bool fo_pragmas_forbid_fusing(const FoPragmas *pragmas, const FoItem *item);

/* Whether a pragma that makes code strict is written in `span`. */
bool fo_pragmas_strict_within(FoSource *source, FoSpan span);
bool fo_pragmas_any_arm_strict(FoSource *source, FoSpan span); /* Also in arms that are off. */

/* The state that the pragmas outside functions give to `offset`. */
FoState fo_pragmas_file_state(const FoPragmas *pragmas, const FoSource *source, unsigned offset);

static inline bool fo_pragmas_strict_at(const FoPragmas *pragmas, const FoSource *source,
                                        unsigned offset) {
  return fo_state_is_strict(fo_pragmas_file_state(pragmas, source, offset));
}

/* The state inside the block that opens with the token `brace`. Its pragmas are added to `found`,
 * unless that is NULL. */
FoState fo_pragmas_block_state(FoSource *source, unsigned brace, FoState outside, GPtrArray *found);

/* Whether the pragma opens a lambda that no item holds, such as one in a list of bases. */
bool fo_pragmas_opens_stray_lambda(const FoSource *source, const FoDirective *pragma);

/* Whether any of the item's code may be in the scope of a pragma that makes it strict. */
bool fo_pragmas_concern(const FoPragmas *pragmas, const FoItem *item);

/* The item that holds `offset`, or NULL. */
FoItem *fo_source_item_at(const FoSource *source, unsigned offset);

#endif
