/* Runs Clang to turn a request's source into IR. */
#ifndef FENV_OUTLINE_VERIFY_COMPILE_H
#define FENV_OUTLINE_VERIFY_COMPILE_H

#include "fenv-outline/rewrite.h"
#include "ir.h"

/* A Clang, the request's flags, and a scratch folder. */
typedef struct {
  const FoRequest *request;
  char *directory; /* The request's, absolute. */
  char *scratch;
  unsigned runs; /* Numbers the files in it. */
  char *output;  /* Where fo_clang_compile_output puts its text. */
  const char *program;
  GStrv flags;
  const char *language; /* For -x. */
  char *level;          /* The -O flag in force. */
  bool level_assumed;   /* The request's flags do not optimise. */
  bool stands_in;       /* For a Clang of the request's whose IR cannot be read. */
  bool honours_pragma;  /* On this target, FENV_ACCESS makes arithmetic strict. */
  bool always_strict;   /* The flags do so everywhere. */
} FoClang;

/* The request's own compiler if it is a Clang whose IR can be read, else that of our libclang. */
FoClang *fo_clang_new(const FoRequest *request, GError **error);
void fo_clang_free(FoClang *clang);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FoClang, fo_clang_free)

/* The IR as the front end hands it to the optimiser. */
FoIr *fo_clang_compile_original(FoClang *clang, GError **error);
FoIr *fo_clang_compile_output(FoClang *clang, GBytes *text, GError **error);

/* Does not inline the FoIrFunctions in `apart`, so that each can be looked at afterwards. */
FoIr *fo_clang_optimise(FoClang *clang, const FoIr *ir, const GPtrArray *apart, GError **error);

#endif
