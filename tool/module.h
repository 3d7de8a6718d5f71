/* The part of the library that needs libclang, which the program loads on demand. */
#ifndef FO_TOOL_MODULE_H
#define FO_TOOL_MODULE_H

#include "fenv-outline/verify.h"

typedef struct {
  FoResult *(*rewrite)(const FoRequest *request);
  FoResult *(*lint)(const FoRequest *request);
  void (*result_free)(FoResult *result);
  FoVerdict *(*verify_output)(const FoRequest *request, const FoResult *result, GBytes *output);
  void (*verdict_free)(FoVerdict *verdict);
} Module;

/* Returns NULL, with the cause, if the module or libclang is missing. The module stays loaded. */
const Module *module_load(GError **error);

#endif
