/* What the checks need to know of a module of LLVM IR. LLVM's C API stops at the ir_*.c files. */
#ifndef FENV_OUTLINE_VERIFY_IR_H
#define FENV_OUTLINE_VERIFY_IR_H

#include <glib.h>
#include <llvm-c/Types.h>
#include <stdbool.h>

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

typedef struct {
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
unsigned fo_ir_count_vector_loops(LLVMValueRef definition);

/* Adds to the set the instructions that both depend on a fence and feed one. */
void fo_ir_find_fenced(LLVMValueRef definition, GHashTable *fenced);

/* NULL after the last. */
LLVMValueRef fo_ir_first_instruction(LLVMValueRef definition);
LLVMValueRef fo_ir_next_instruction(LLVMValueRef instruction);

#endif
