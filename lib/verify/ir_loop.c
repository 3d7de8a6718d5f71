/* Counts the innermost loops that compute on vectors. The vectoriser's own metadata would not do:
 * it also marks scalar remainders, and misses loops that were written with vector types. */
#include "ir.h"

#include <llvm-c/Core.h>
#include <llvm-c/DebugInfo.h>

typedef struct Block Block;
struct Block {
  LLVMBasicBlockRef code;
  GSList *predecessors, *latches; /* Block. A latch jumps back to this one. */
  unsigned next_successor;
  bool seen, on_path;
  const Block *loop; /* The header of the innermost loop around it. */
};

static void free_block(void *data) {
  Block *block = data;
  g_slist_free(block->predecessors);
  g_slist_free(block->latches);
  g_free(block);
}

static Block *block_for(GHashTable *blocks, LLVMBasicBlockRef code) {
  Block *block = g_hash_table_lookup(blocks, code);
  if (!block) {
    block = g_new0(Block, 1);
    block->code = code;
    g_hash_table_insert(blocks, code, block);
  }
  return block;
}

/* Searches depth first. The search leaves an inner loop's header before the outer loop's. */
static GPtrArray *find_headers(GHashTable *blocks, LLVMValueRef definition) {
  GPtrArray *headers = g_ptr_array_new();
  GQueue path = G_QUEUE_INIT;
  g_queue_push_tail(&path, block_for(blocks, LLVMGetEntryBasicBlock(definition)));
  for (Block *block; (block = g_queue_peek_tail(&path));) {
    LLVMValueRef terminator = LLVMGetBasicBlockTerminator(block->code);
    block->seen = block->on_path = true;
    if (block->next_successor == LLVMGetNumSuccessors(terminator)) {
      block->on_path = false;
      g_queue_pop_tail(&path);
      if (block->latches)
        g_ptr_array_add(headers, block);
      continue;
    }
    Block *next = block_for(blocks, LLVMGetSuccessor(terminator, block->next_successor++));
    next->predecessors = g_slist_prepend(next->predecessors, block);
    if (next->on_path)
      next->latches = g_slist_prepend(next->latches, block);
    else if (!next->seen)
      g_queue_push_tail(&path, next);
  }
  return headers;
}

static bool has_vectors(const Block *block) {
  for (LLVMValueRef at = LLVMGetFirstInstruction(block->code); at;
       at = LLVMGetNextInstruction(at)) {
    LLVMTypeKind kind =
        LLVMGetTypeKind(LLVMTypeOf(LLVMIsAStoreInst(at) ? LLVMGetOperand(at, 0) : at));
    if (kind == LLVMVectorTypeKind || kind == LLVMScalableVectorTypeKind)
      return true;
  }
  return false;
}

/* Walks back from the latches to the header, and claims the blocks that no inner loop has. */
static bool is_innermost_vector_loop(Block *header) {
  bool innermost = true;
  bool vectors = has_vectors(header);
  header->loop = header;
  GQueue lists = G_QUEUE_INIT;
  for (const GSList *list = header->latches; list; list = g_queue_pop_head(&lists)) {
    for (; list; list = list->next) {
      Block *block = list->data;
      innermost &= !block->loop || block->loop == header;
      if (block->loop)
        continue;
      block->loop = header;
      vectors |= has_vectors(block);
      if (block->predecessors)
        g_queue_push_tail(&lists, block->predecessors);
    }
  }
  return innermost && vectors;
}

/* The copies of one source loop, such as a narrower epilogue, share the place of their jump back.
 */
static const void *identity_of(const Block *header) {
  const Block *latch = header->latches->data;
  LLVMMetadataRef place = LLVMInstructionGetDebugLoc(LLVMGetBasicBlockTerminator(latch->code));
  return place ? (const void *)place : header;
}

unsigned fo_ir_count_vector_loops(LLVMValueRef definition) {
  g_autoptr(GHashTable) blocks = g_hash_table_new_full(NULL, NULL, NULL, free_block);
  g_autoptr(GPtrArray) headers = find_headers(blocks, definition);
  g_autoptr(GHashTable) loops = g_hash_table_new(NULL, NULL);
  for (unsigned i = 0; i < headers->len; i++)
    if (is_innermost_vector_loop(headers->pdata[i]))
      g_hash_table_add(loops, (void *)identity_of(headers->pdata[i]));
  return g_hash_table_size(loops);
}
