/* What the checks need to know of a module of LLVM IR. LLVM's C API stops at the ir_*.c files. */
#ifndef FENV_OUTLINE_VERIFY_IR_H
#define FENV_OUTLINE_VERIFY_IR_H

#include "base/base.h"
#include <llvm-c/Types.h>

/* A place as the line tables give it. */
typedef struct {
  const char *path; /* As spelled; NULL without line tables. */
  const char *file; /* Absolute, so that two spellings compare equal. */
  unsigned line, column;
} FoIrPlace;

typedef struct FoIrFunction FoIrFunction;
typedef struct FoIrOperation FoIrOperation;

/* A floating-point operation whose result or flags can depend on the environment. It is "strict" if
 * it respects the environment. It can be constrained and yet ordinary, as all of a host's are. */
struct FoIrOperation {
  FoIrFunction *function;
  LLVMValueRef instruction; /* Only while the module is being read. */
  FoIrPlace place;
  const char *name;  /* As LLVM has it, constrained or not: "fdiv", "sqrt". */
  const char *types; /* Such as "double" or "i32 to float". */
  const char *mode; /* What it respects, such as "round.dynamic fpexcept.strict". NULL: ordinary. */
  bool guarded;     /* Right in any mode: strict in every way, or between fences. */
  bool may_multiply; /* It divides by a power of two. */
  bool may_subtract; /* It adds -1, as `x--` does, which may be written out as `x - 1`. */
  double factor;     /* What it multiplies by, or then may, if that is a constant; else 0. */

  /* Pairing sets the rest. */
  FoIrOperation *partner; /* The same operation in the other version. */
  bool belongs_to_host;   /* In the original: it is ordinary, and outside its host's regions. */
};

struct FoIrFunction {
  const char *symbol;
  const char *name; /* Unqualified, as in the source, with any template arguments. */
  FoIrPlace place;
  unsigned last_line;
  bool strictfp, noinline, always_inline;
  unsigned constrained, vector_loops;

  /* Pairing sets the rest. */
  FoIrFunction *partner;    /* The same function in the other version. */
  bool is_new, is_outlined; /* In the output. */
  GSList *regions;          /* In the original: the FoOutlined that it is the host of. */
  bool is_freed;            /* In the original: the rewriter says that it is no longer strict. */
};

/* An operation or a call in a loop, described so that it is the same for a vector and a scalar. */
typedef struct {
  const char *name, *types;
  FoIrPlace place;
  const FoIrOperation *operation; /* NULL for a call. */
  bool is_conditional;
  bool repeats; /* It stands in a loop within the loop. */
} FoIrStep;

/* The FoIrSteps of a vector loop, with what is computed ahead of it, and of its scalar loop. */
typedef struct {
  GArray *vector, *scalar;
} FoIrLoopPair;

typedef struct {
  GArray *loop_pairs;    /* FoIrLoopPair */
  GPtrArray *functions;  /* FoIrFunction: the definitions, in order. */
  GPtrArray *operations; /* FoIrOperation, in order. */
  GHashTable *by_symbol; /* FoIrFunction. */
  GStringChunk *strings;
  char *bitcode; /* The file that it was read from. */

  /* Only while it is being read. */
  const char *directory;
  GHashTable *places; /* A file's metadata to its FoIrPlace. */
  LLVMContextRef context;
  LLVMModuleRef module;
} FoIr;

/* Reads a bitcode file, whose relative source paths start at `directory`, which is absolute. */
FoIr *fo_ir_read(const char *path, const char *directory, GError **error);
void fo_ir_free(FoIr *ir);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FoIr, fo_ir_free)

/* The parts of fo_ir_read. */

FoIrPlace fo_ir_place_of(FoIr *ir, LLVMValueRef instruction);
void fo_ir_read_operations(FoIr *ir, FoIrFunction *function, LLVMValueRef definition);
const char *fo_ir_describe_types(FoIr *ir, const char *name, LLVMTypeRef from, LLVMTypeRef to);
unsigned fo_ir_count_vector_loops(LLVMValueRef definition);
void fo_ir_find_loop_pairs(FoIr *ir);

/* What the instruction calls; NULL if it is no call. */
LLVMValueRef fo_ir_callee(LLVMValueRef instruction);

/* Adds to the set the instructions that both depend on a fence and feed one. */
void fo_ir_find_fenced(LLVMValueRef definition, GHashTable *fenced);

/* NULL after the last. */
LLVMValueRef fo_ir_first_instruction(LLVMValueRef definition);
LLVMValueRef fo_ir_next_instruction(LLVMValueRef instruction);

#endif
