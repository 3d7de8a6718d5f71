/* The module's one exported symbol. The linker adds what it needs from the library. */
#include "module.h"

__attribute__((visibility("default"))) const Module fo_module = {
    .rewrite = fo_rewrite,
    .lint = fo_lint,
    .result_free = fo_result_free,
    .verify_output = fo_verify_output,
    .verdict_free = fo_verdict_free,
};
