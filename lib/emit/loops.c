/* Writes the vector version of a loop. */
#include "emit/emit.h"

void fo_emit_loops(FoOutput *output) {
  (void)output;
}

void fo_loops_prelude(const FoEmitter *emitter, FoText *text) {
  (void)emitter, (void)text;
}
