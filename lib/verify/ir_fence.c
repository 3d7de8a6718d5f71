/* Finds the instructions that fences hold in place. A fence is an empty `asm volatile`, and fences
 * keep their order. What takes an operand from one cannot start before it, and what gives its
 * result to one must be done by then. */
#include "ir.h"

#include <llvm-c/Core.h>

/* A fence may be wrapped in a function, which is then no longer than this. */
enum { WRAPPER_INSTRUCTIONS = 16 };

/* In order of strength. */
typedef enum { NO_FENCE, VALUE_FENCE, MEMORY_FENCE } FenceKind;

static FenceKind assembly_kind(LLVMValueRef instruction) {
  LLVMValueRef callee = fo_ir_callee(instruction);
  size_t length = 0;
  if (!LLVMIsAInlineAsm(callee) || !LLVMGetInlineAsmHasSideEffects(callee))
    return NO_FENCE;
  LLVMGetInlineAsmAsmString(callee, &length);
  if (length > 0)
    return NO_FENCE;
  const char *constraints = LLVMGetInlineAsmConstraintString(callee, &length);
  bool touches_memory = g_strstr_len(constraints, (gssize)length, "*") ||
                        g_strstr_len(constraints, (gssize)length, "~{memory}");
  return touches_memory ? MEMORY_FENCE : VALUE_FENCE;
}

static FenceKind fence_kind(LLVMValueRef instruction) {
  LLVMValueRef callee = fo_ir_callee(instruction);
  if (!LLVMIsAFunction(callee))
    return assembly_kind(instruction);
  unsigned count = 0;
  FenceKind kind = NO_FENCE;
  for (LLVMValueRef at = fo_ir_first_instruction(callee); at; at = fo_ir_next_instruction(at)) {
    if (++count > WRAPPER_INSTRUCTIONS)
      return NO_FENCE;
    /* A wrapper that takes a reference fences what it loads and stores. */
    if (assembly_kind(at) != NO_FENCE)
      kind =
          LLVMGetTypeKind(LLVMTypeOf(instruction)) == LLVMVoidTypeKind ? MEMORY_FENCE : VALUE_FENCE;
  }
  return kind;
}

/* Every fence is a source and a sink. So is a load after a memory fence, and a store before one. */
static void find_ends(LLVMValueRef definition, GPtrArray *sources, GPtrArray *sinks) {
  g_autoptr(GPtrArray) stores = g_ptr_array_new();
  bool after_memory_fence = false;
  for (LLVMValueRef at = fo_ir_first_instruction(definition); at; at = fo_ir_next_instruction(at)) {
    FenceKind kind = fence_kind(at);
    if (kind != NO_FENCE || (after_memory_fence && LLVMIsALoadInst(at)))
      g_ptr_array_add(sources, at);
    if (kind != NO_FENCE)
      g_ptr_array_add(sinks, at);
    if (LLVMIsAStoreInst(at))
      g_ptr_array_add(stores, at);
    if (kind == MEMORY_FENCE) {
      after_memory_fence = true;
      g_ptr_array_extend(sinks, stores, NULL, NULL);
      g_ptr_array_set_size(stores, 0);
    }
  }
}

static void visit(GHashTable *seen, GPtrArray *queue, LLVMValueRef value) {
  if (LLVMIsAInstruction(value) && g_hash_table_add(seen, value))
    g_ptr_array_add(queue, value);
}

void fo_ir_find_fenced(LLVMValueRef definition, GHashTable *fenced) {
  g_autoptr(GPtrArray) sources = g_ptr_array_new();
  g_autoptr(GPtrArray) sinks = g_ptr_array_new();
  find_ends(definition, sources, sinks);

  g_autoptr(GHashTable) dependent = g_hash_table_new(NULL, NULL);
  for (unsigned i = 0; i < sources->len; i++)
    for (LLVMUseRef use = LLVMGetFirstUse(sources->pdata[i]); use; use = LLVMGetNextUse(use))
      visit(dependent, sources, LLVMGetUser(use));

  for (unsigned i = 0; i < sinks->len; i++) {
    for (int j = 0; j < LLVMGetNumOperands(sinks->pdata[i]); j++) {
      LLVMValueRef operand = LLVMGetOperand(sinks->pdata[i], (unsigned)j);
      if (g_hash_table_contains(dependent, operand))
        visit(fenced, sinks, operand);
    }
  }
}
