/* OpenMP reductions in the scope of FENV_ROUND. */
#ifndef FO_ROUNDING_REDUCTIONS_H
#define FO_ROUNDING_REDUCTIONS_H

#include "facts/modes.h"
#include "rounding/refusals.h"

/* Makes each floating reduction of the item combine its partial results in the direction. It
 * takes the first two steps of lowering. */
void fo_emit_round_reductions(FoRoundStep *step, FoEditor *editor, const FoCode *code,
                              const FoDemand *demands);

#endif
