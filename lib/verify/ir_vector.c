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

/* Calls are followed as far as a vector loop can take in helpers. */
enum { MAX_CALL_DEPTH = 14, MAX_CALLS = 20000 };

/* The library's functions, and the instructions that vector loops have for them. */
static const struct {
  const char *name, *functions, *instructions;
} FUNCTIONS[] = {{"sqrt", "sqrt sqrtf", "sqrtp[sd] |fsqrt "},
                 {"fma", "fma fmaf", "vfmadd231p[sd] |fmla "},
                 {"rounding",
                  "rint rintf nearbyint nearbyintf floor floorf ceil ceilf trunc truncf lrint "
                  "lrintf llrint llrintf",
                  "roundp[sd] |cvtp[sd]2dq |frint"},
                 {NULL, "fabs fabsf", NULL}};

typedef struct {
  FoIr *ir;
  GHashTable *operations; /* Instruction to FoIrOperation. */
  GHashTable *numbers;    /* Block to its index. */
  LLVMBasicBlockRef *blocks;
  unsigned count;
  unsigned *calls; /* How many have been followed for the loop at hand. */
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
  return strstr(text, "stmxcsr $0") || g_str_has_suffix(text, ", fpcr");
}

static bool has_vector(LLVMValueRef instruction) {
  return LLVMGetTypeKind(LLVMTypeOf(instruction)) == LLVMVectorTypeKind;
}

static bool calls_algorithm(LLVMValueRef instruction) {
  LLVMValueRef callee = fo_ir_callee(instruction);
  const char *symbol = LLVMIsAFunction(callee) ? LLVMGetValueName2(callee, &(size_t){0}) : "";
  return g_regex_match_simple("^_ZN?St(3__1)?(9transform|8for_each)", symbol, G_REGEX_RAW, 0);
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

/* It starts at the first block after `from` that a later one jumps back to. */
static Run find_next_loop(const Finder *finder, unsigned from) {
  Run loop = {0};
  for (unsigned i = from; i < finder->count; i++) {
    if (loop.end == 0 && block_holds(finder->blocks[i], calls_algorithm))
      return (Run){i, i + 1};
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
static const char *name_of_call(FoIr *ir, LLVMValueRef call, const char *intrinsic) {
  LLVMValueRef callee = fo_ir_callee(call);
  g_autofree char *assembly = assembly_of(call);
  const char *symbol = LLVMIsAFunction(callee) ? LLVMGetValueName2(callee, &(size_t){0}) : "";
  for (size_t i = 0; i < G_N_ELEMENTS(FUNCTIONS); i++)
    if (fo_is_one_of(intrinsic ? intrinsic : symbol, FUNCTIONS[i].functions) ||
        (*assembly && FUNCTIONS[i].instructions &&
         g_regex_match_simple(FUNCTIONS[i].instructions, assembly, G_REGEX_RAW, 0)))
      return FUNCTIONS[i].name;
  if (intrinsic || !is_floating(call) || LLVMIsAInlineAsm(callee) ||
      g_str_has_prefix(symbol, "llvm."))
    return intrinsic;
  g_autofree char *name =
      *symbol ? g_strdup_printf("call of '%s'", symbol) : g_strdup("call through a pointer");
  return g_string_chunk_insert_const(ir->strings, name);
}

static Finder finder_for(Finder finder, LLVMValueRef definition) {
  finder.numbers = g_hash_table_new(NULL, NULL);
  finder.count = LLVMCountBasicBlocks(definition);
  finder.blocks = g_new(LLVMBasicBlockRef, finder.count);
  LLVMGetBasicBlocks(definition, finder.blocks);
  for (unsigned i = 0; i < finder.count; i++)
    g_hash_table_insert(finder.numbers, finder.blocks[i], GUINT_TO_POINTER(i));
  return finder;
}

static void clear_finder(Finder *finder) {
  g_hash_table_unref(finder->numbers);
  g_free(finder->blocks);
}

/* A long that lrint has given is an int in a vector. */
static LLVMTypeRef type_of(const Finder *finder, LLVMValueRef value) {
  LLVMTypeRef type = lane_of(LLVMTypeOf(value));
  return LLVMGetTypeKind(type) == LLVMIntegerTypeKind ? LLVMInt32TypeInContext(finder->ir->context)
                                                      : type;
}

static void add_run(const Finder *finder, GArray *steps, Run run, FoIrStep context, unsigned depth);

static void add_instruction(const Finder *finder, GArray *steps, LLVMValueRef instruction,
                            FoIrStep step, unsigned depth) {
  LLVMValueRef callee = fo_ir_callee(instruction);
  if (depth == 0)
    step.place = fo_ir_place_of(finder->ir, instruction);
  step.operation = g_hash_table_lookup(finder->operations, instruction);
  if (step.operation) {
    step.name = name_of_call(finder->ir, instruction,
                             step.operation->may_multiply ? "fmul" : step.operation->name);
  } else if (LLVMIsAFunction(callee) && !LLVMIsDeclaration(callee) && depth < MAX_CALL_DEPTH &&
             ++*finder->calls < MAX_CALLS) {
    Finder inner = finder_for(*finder, callee);
    add_run(&inner, steps, (Run){0, inner.count}, step, depth + 1);
    clear_finder(&inner);
  } else if (callee) {
    step.name = name_of_call(finder->ir, instruction, NULL);
  }
  if (!step.name)
    return;
  bool rounds = g_str_equal(step.name, "rounding");
  LLVMValueRef operand = step.operation || rounds ? LLVMGetOperand(instruction, 0) : instruction;
  step.types = fo_ir_describe_types(finder->ir, step.name, type_of(finder, operand),
                                    type_of(finder, rounds ? operand : instruction));
  g_array_append_val(steps, step);
}

/* Whether the block lies in a loop that starts after the run does. */
static bool is_in_inner_loop(const Finder *finder, Run run, unsigned block) {
  for (unsigned i = block; i < run.end; i++)
    if (targets_of(finder, i).begin > run.begin && targets_of(finder, i).begin <= block)
      return true;
  return false;
}

static void add_run(const Finder *finder, GArray *steps, Run run, FoIrStep context,
                    unsigned depth) {
  unsigned skipped_until = 0;
  for (unsigned i = run.begin; i < run.end; i++) {
    FoIrStep step = context;
    step.is_conditional |= i < skipped_until;
    step.repeats |= is_in_inner_loop(finder, run, i);
    for (LLVMValueRef at = LLVMGetFirstInstruction(finder->blocks[i]); at;
         at = LLVMGetNextInstruction(at))
      add_instruction(finder, steps, at, step, depth);
    /* The header of a `for` jumps to a block that ends its scope, and that one leaves the loop. */
    unsigned target = targets_of(finder, i).end;
    if (target < run.end)
      skipped_until = MAX(skipped_until, target);
  }
}

static GArray *steps_of(const Finder *finder, Run run) {
  GArray *steps = g_array_new(FALSE, FALSE, sizeof(FoIrStep));
  *finder->calls = 0;
  add_run(finder, steps, run, (FoIrStep){0}, 0);
  return steps;
}

/* Returns the block from which to look for the next pair. */
static unsigned read_pair(const Finder *finder, unsigned check) {
  Run vector = {check + 1, targets_of(finder, check).end};
  bool has_vectors = false;
  for (unsigned i = vector.begin; i < MIN(vector.end, finder->count); i++)
    has_vectors |= block_holds(finder->blocks[i], has_vector);
  Run scalar = has_vectors ? find_next_loop(finder, vector.end) : (Run){0};
  if (scalar.end == 0)
    return check + 1;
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
    Finder finder = finder_for((Finder){ir, operations, .calls = &(unsigned){0}}, at);
    for (unsigned i = 0; i < finder.count;)
      i = block_holds(finder.blocks[i], reads_control_register) ? read_pair(&finder, i) : i + 1;
    clear_finder(&finder);
  }
}
