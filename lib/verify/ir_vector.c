/* Finds each vector loop that a rewrite has put before a scalar one, and lists what the two
 * compute. It reads the IR as the front end made it, where blocks lie in the order of the source:
 *
 *   reads the control register; branches past the vector loop    <- the last check
 *   values that are computed once; the vector loop               <- the vector side
 *   the next loop                                                <- the scalar side
 */
#include "ir.h"

#include <llvm-c/Core.h>
#include <string.h>

/* Calls are followed this deep, which is enough for the overloads in <cmath> and for fences. */
enum { MAX_CALL_DEPTH = 4, MAX_CALLEE_BLOCKS = 16 };

/* The library's functions, and the instructions that vector loops have for them. */
static const struct {
  const char *name, *functions, *instructions;
} FUNCTIONS[] = {{"sqrt", "sqrt sqrtf", "sqrtp[sd] |fsqrt "},
                 {"fma", "fma fmaf", "vfmadd231p[sd] |fmla "},
                 {NULL, "fabs fabsf", NULL}};

typedef struct {
  FoIr *ir;
  GHashTable *operations; /* Instruction to FoIrOperation. */
  GHashTable *numbers;    /* Block to its index. */
  LLVMBasicBlockRef *blocks;
  unsigned count;
} Finder;

/* A run of blocks. It is empty if `end` is 0. */
typedef struct {
  unsigned begin, end;
} Run;

static char *assembly_of(LLVMValueRef instruction) {
  size_t length = 0;
  LLVMValueRef callee = fo_ir_callee(instruction);
  const char *text = LLVMIsAInlineAsm(callee) ? LLVMGetInlineAsmAsmString(callee, &length) : "";
  return g_strndup(text, length);
}

static bool reads_control_register(LLVMValueRef instruction) {
  g_autofree char *text = assembly_of(instruction);
  return g_str_has_suffix(text, "stmxcsr $0") || g_str_has_suffix(text, ", fpcr");
}

static bool copies_vector(LLVMValueRef instruction) {
  LLVMValueRef from = LLVMIsAMemCpyInst(instruction) ? LLVMGetOperand(instruction, 1) : NULL;
  return LLVMIsAAllocaInst(from) &&
         LLVMGetTypeKind(LLVMGetAllocatedType(from)) == LLVMVectorTypeKind;
}

static bool block_holds(LLVMBasicBlockRef block, bool (*is_wanted)(LLVMValueRef)) {
  for (LLVMValueRef at = LLVMGetFirstInstruction(block); at; at = LLVMGetNextInstruction(at))
    if (is_wanted(at))
      return true;
  return false;
}

/* The first and the last of the blocks that this one jumps to. Handlers lie out of line. */
static Run targets_of(const Finder *finder, unsigned block) {
  LLVMValueRef jump = LLVMGetBasicBlockTerminator(finder->blocks[block]);
  Run run = {block + 1, block + 1};
  for (unsigned i = 0; LLVMIsABranchInst(jump) && i < LLVMGetNumSuccessors(jump); i++) {
    unsigned target =
        GPOINTER_TO_UINT(g_hash_table_lookup(finder->numbers, LLVMGetSuccessor(jump, i)));
    run = (Run){MIN(run.begin, target), MAX(run.end, target)};
  }
  return run;
}

/* The first loop to end that starts between `earliest` and `latest`. */
static Run find_loop(const Finder *finder, unsigned earliest, unsigned latest) {
  for (unsigned i = latest; i < finder->count; i++)
    if (targets_of(finder, i).begin >= earliest && targets_of(finder, i).begin <= latest)
      return (Run){targets_of(finder, i).begin, i + 1};
  return (Run){0};
}

/* It starts at the first block after `from` that a later one jumps back to. */
static Run find_next_loop(const Finder *finder, unsigned from) {
  Run loop = {0};
  for (unsigned i = from; i < finder->count; i++) {
    unsigned target = targets_of(finder, i).begin;
    if (target < from)
      break;
    if (target <= i && (loop.end == 0 || target <= loop.begin))
      loop = (Run){target, i + 1};
  }
  return loop;
}

static LLVMTypeRef lane_of(LLVMTypeRef type) {
  return LLVMGetTypeKind(type) == LLVMVectorTypeKind ? LLVMGetElementType(type) : type;
}

static bool is_floating(LLVMValueRef value) {
  LLVMTypeKind kind = LLVMGetTypeKind(lane_of(LLVMTypeOf(value)));
  return kind == LLVMFloatTypeKind || kind == LLVMDoubleTypeKind;
}

/* What a call of code that is not in the module computes; NULL if that is nothing or exact. */
static const char *name_of_call(FoIr *ir, LLVMValueRef call) {
  LLVMValueRef callee = fo_ir_callee(call);
  g_autofree char *assembly = assembly_of(call);
  const char *symbol = LLVMIsAFunction(callee) ? LLVMGetValueName2(callee, &(size_t){0}) : "";
  for (size_t i = 0; i < G_N_ELEMENTS(FUNCTIONS); i++)
    if (fo_is_one_of(symbol, FUNCTIONS[i].functions) ||
        (*assembly && FUNCTIONS[i].instructions &&
         g_regex_match_simple(FUNCTIONS[i].instructions, assembly, G_REGEX_RAW, 0)))
      return FUNCTIONS[i].name;
  if (LLVMIsAInlineAsm(callee) || g_str_has_prefix(symbol, "llvm."))
    return NULL;
  g_autofree char *name =
      *symbol ? g_strdup_printf("call of '%s'", symbol) : g_strdup("call through a pointer");
  return g_string_chunk_insert_const(ir->strings, name);
}

static void add_block(const Finder *finder, GArray *steps, LLVMBasicBlockRef block,
                      FoIrStep context, unsigned depth);

static void add_instruction(const Finder *finder, GArray *steps, LLVMValueRef instruction,
                            FoIrStep step, unsigned depth) {
  LLVMValueRef callee = fo_ir_callee(instruction);
  if (depth == 0)
    step.place = fo_ir_place_of(finder->ir, instruction);
  step.operation = g_hash_table_lookup(finder->operations, instruction);
  if (step.operation) {
    step.name = step.operation->may_multiply ? "fmul" : step.operation->name;
  } else if (!callee || !is_floating(instruction)) {
    return;
  } else if (LLVMIsAFunction(callee) && !LLVMIsDeclaration(callee) && depth < MAX_CALL_DEPTH &&
             LLVMCountBasicBlocks(callee) <= MAX_CALLEE_BLOCKS) {
    for (LLVMBasicBlockRef at = LLVMGetFirstBasicBlock(callee); at; at = LLVMGetNextBasicBlock(at))
      add_block(finder, steps, at, step, depth + 1);
  } else {
    step.name = name_of_call(finder->ir, instruction);
  }
  if (!step.name)
    return;
  LLVMValueRef operand = step.operation ? LLVMGetOperand(instruction, 0) : instruction;
  step.types = fo_ir_describe_types(finder->ir, step.name, lane_of(LLVMTypeOf(operand)),
                                    lane_of(LLVMTypeOf(instruction)));
  g_array_append_val(steps, step);
}

static void add_block(const Finder *finder, GArray *steps, LLVMBasicBlockRef block,
                      FoIrStep context, unsigned depth) {
  for (LLVMValueRef at = LLVMGetFirstInstruction(block); at; at = LLVMGetNextInstruction(at))
    add_instruction(finder, steps, at, context, depth);
}

static GArray *steps_of(const Finder *finder, Run run) {
  GArray *steps = g_array_new(FALSE, FALSE, sizeof(FoIrStep));
  unsigned skipped_until = 0;
  for (unsigned i = run.begin; i < run.end; i++) {
    add_block(finder, steps, finder->blocks[i], (FoIrStep){.is_conditional = i < skipped_until}, 0);
    /* The header of a `for` jumps to a block that ends its scope, and that one leaves the loop. */
    unsigned target = targets_of(finder, i).end;
    if (target < run.end)
      skipped_until = MAX(skipped_until, target);
  }
  return steps;
}

/* Returns the block from which to look for the next pair. */
static unsigned read_pair(const Finder *finder, unsigned check) {
  unsigned store = check;
  while (store < finder->count && !block_holds(finder->blocks[store], copies_vector))
    store++;
  Run vector = find_loop(finder, check + 1, store);
  Run scalar = vector.end ? find_next_loop(finder, vector.end) : vector;
  if (scalar.end == 0)
    return store + 1;
  while (vector.begin > check + 1 && targets_of(finder, vector.begin - 1).end < vector.end)
    vector.begin--;
  FoIrLoopPair pair = {steps_of(finder, vector), steps_of(finder, scalar)};
  g_array_append_val(finder->ir->loop_pairs, pair);
  return scalar.end;
}

static void clear_pair(void *data) {
  FoIrLoopPair *pair = data;
  g_array_unref(pair->vector);
  g_array_unref(pair->scalar);
}

void fo_ir_find_loop_pairs(FoIr *ir) {
  g_autoptr(GHashTable) operations = g_hash_table_new(NULL, NULL);
  FO_FOR_EACH (FoIrOperation, operation, ir->operations)
    g_hash_table_insert(operations, operation->instruction, operation);
  g_array_set_clear_func(ir->loop_pairs, clear_pair);
  for (LLVMValueRef at = LLVMGetFirstFunction(ir->module); at; at = LLVMGetNextFunction(at)) {
    g_autoptr(GHashTable) numbers = g_hash_table_new(NULL, NULL);
    g_autofree LLVMBasicBlockRef *blocks = g_new(LLVMBasicBlockRef, LLVMCountBasicBlocks(at));
    Finder finder = {ir, operations, numbers, blocks, LLVMCountBasicBlocks(at)};
    LLVMGetBasicBlocks(at, blocks);
    for (unsigned i = 0; i < finder.count; i++)
      g_hash_table_insert(numbers, blocks[i], GUINT_TO_POINTER(i));
    for (unsigned i = 0; i < finder.count;)
      i = block_holds(blocks[i], reads_control_register) ? read_pair(&finder, i) : i + 1;
  }
}
