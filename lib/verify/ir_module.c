/* Reads a bitcode file into plain structs: its functions, their attributes and their places. */
#include "ir.h"

#include <llvm-c/BitReader.h>
#include <llvm-c/Core.h>
#include <llvm-c/DebugInfo.h>
#include <llvm-c/Transforms/PassBuilder.h>
#include <string.h>

/* The C API has no accessor for a DISubprogram's name, which every DIScope keeps in this operand.
 */
enum { SUBPROGRAM_NAME_OPERAND = 2 };

/* Every block has a terminator, so none is empty. */
static LLVMValueRef first_of_block(LLVMBasicBlockRef block) {
  return block ? LLVMGetFirstInstruction(block) : NULL;
}

LLVMValueRef fo_ir_first_instruction(LLVMValueRef definition) {
  return first_of_block(LLVMGetFirstBasicBlock(definition));
}

LLVMValueRef fo_ir_next_instruction(LLVMValueRef instruction) {
  LLVMValueRef next = LLVMGetNextInstruction(instruction);
  return next ? next : first_of_block(LLVMGetNextBasicBlock(LLVMGetInstructionParent(instruction)));
}

LLVMValueRef fo_ir_callee(LLVMValueRef instruction) {
  bool calls = LLVMIsACallInst(instruction) || LLVMIsAInvokeInst(instruction);
  return calls ? LLVMGetCalledValue(instruction) : NULL;
}

static const char *keep_text(FoIr *ir, const char *text, size_t length) {
  return g_string_chunk_insert_len(ir->strings, text ? text : "", (gssize)length);
}

static FoIrPlace place_in_scope(FoIr *ir, LLVMMetadataRef scope, unsigned line, unsigned column) {
  LLVMMetadataRef file = LLVMDIScopeGetFile(scope);
  if (!file)
    return (FoIrPlace){0};
  FoIrPlace *known = g_hash_table_lookup(ir->places, file);
  if (!known) {
    unsigned length = 0;
    const char *name = LLVMDIFileGetFilename(file, &length);
    known = g_new0(FoIrPlace, 1);
    known->path = keep_text(ir, name, length);
    g_autofree char *absolute = g_canonicalize_filename(known->path, ir->directory);
    known->file = g_string_chunk_insert_const(ir->strings, absolute);
    g_hash_table_insert(ir->places, file, known);
  }
  return (FoIrPlace){known->path, known->file, line, column};
}

FoIrPlace fo_ir_place_of(FoIr *ir, LLVMValueRef instruction) {
  LLVMMetadataRef location = LLVMInstructionGetDebugLoc(instruction);
  if (!location)
    return (FoIrPlace){0};
  return place_in_scope(ir, LLVMDILocationGetScope(location), LLVMDILocationGetLine(location),
                        LLVMDILocationGetColumn(location));
}

static void read_source_name(FoIr *ir, FoIrFunction *function, LLVMMetadataRef subprogram) {
  LLVMValueRef node = LLVMMetadataAsValue(ir->context, subprogram);
  g_autofree LLVMValueRef *operands = g_new(LLVMValueRef, LLVMGetMDNodeNumOperands(node));
  LLVMGetMDNodeOperands(node, operands);
  if (!operands[SUBPROGRAM_NAME_OPERAND])
    return;
  unsigned length = 0;
  const char *name = LLVMGetMDString(operands[SUBPROGRAM_NAME_OPERAND], &length);
  function->name = keep_text(ir, name, length);
}

static void read_extent(FoIr *ir, FoIrFunction *function, LLVMValueRef definition) {
  LLVMMetadataRef subprogram = LLVMGetSubprogram(definition);
  if (!subprogram)
    return;
  read_source_name(ir, function, subprogram);
  function->place = place_in_scope(ir, subprogram, LLVMDISubprogramGetLine(subprogram), 0);
  function->last_line = function->place.line;
  for (LLVMValueRef at = fo_ir_first_instruction(definition); at; at = fo_ir_next_instruction(at)) {
    FoIrPlace place = fo_ir_place_of(ir, at);
    if (place.file == function->place.file)
      function->last_line = MAX(function->last_line, place.line);
  }
}

static bool has_attribute(LLVMValueRef definition, const char *name) {
  unsigned kind = LLVMGetEnumAttributeKindForName(name, strlen(name));
  return LLVMGetEnumAttributeAtIndex(definition, LLVMAttributeFunctionIndex, kind) != NULL;
}

static void read_function(FoIr *ir, LLVMValueRef definition) {
  FoIrFunction *function = g_new0(FoIrFunction, 1);
  size_t length = 0;
  const char *symbol = LLVMGetValueName2(definition, &length);
  function->name = function->symbol = keep_text(ir, symbol, length);
  function->strictfp = has_attribute(definition, "strictfp");
  function->noinline = has_attribute(definition, "noinline");
  function->always_inline = has_attribute(definition, "alwaysinline");
  function->vector_loops = fo_ir_count_vector_loops(definition);
  read_extent(ir, function, definition);
  fo_ir_read_operations(ir, function, definition);
  g_ptr_array_add(ir->functions, function);
  g_hash_table_insert(ir->by_symbol, (char *)function->symbol, function);
}

static void free_function(void *function) {
  g_slist_free(((FoIrFunction *)function)->regions);
  g_free(function);
}

/* Without a handler, LLVM prints and exits. */
static void keep_error(LLVMDiagnosticInfoRef info, void *first_error) {
  char **message = first_error;
  if (message && !*message && LLVMGetDiagInfoSeverity(info) == LLVMDSError)
    *message = LLVMGetDiagInfoDescription(info);
}

static bool parse_bitcode(FoIr *ir, const char *path, GError **error) {
  LLVMMemoryBufferRef buffer = NULL;
  char *message = NULL;
  if (!LLVMCreateMemoryBufferWithContentsOfFile(path, &buffer, &message)) {
    LLVMContextSetDiagnosticHandler(ir->context, keep_error, (void *)&message);
    LLVMParseBitcodeInContext2(ir->context, buffer, &ir->module);
    LLVMContextSetDiagnosticHandler(ir->context, keep_error, NULL);
    LLVMDisposeMemoryBuffer(buffer);
  }
  if (!ir->module)
    g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_INVAL, "LLVM cannot read its IR: %s",
                message ? message : "unknown format");
  LLVMDisposeMessage(message);
  return ir->module != NULL;
}

/* Puts locals in registers, so that a value can be followed to its fence. No arithmetic changes. */
static void promote_locals(FoIr *ir) {
  LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
  LLVMErrorRef failure = LLVMRunPasses(ir->module, "mem2reg", NULL, options);
  g_assert(!failure);
  LLVMDisposePassBuilderOptions(options);
}

/* This comes last, for it also makes constants of variables that the other version may not see. */
static void mark_fenced(FoIr *ir) {
  promote_locals(ir);
  g_autoptr(GHashTable) fenced = g_hash_table_new(NULL, NULL);
  for (LLVMValueRef at = LLVMGetFirstFunction(ir->module); at; at = LLVMGetNextFunction(at))
    fo_ir_find_fenced(at, fenced);
  for (unsigned i = 0; i < ir->operations->len; i++) {
    FoIrOperation *operation = ir->operations->pdata[i];
    operation->guarded |= g_hash_table_contains(fenced, operation->instruction);
  }
}

static void read_functions(FoIr *ir) {
  for (LLVMValueRef at = LLVMGetFirstFunction(ir->module); at; at = LLVMGetNextFunction(at))
    if (!LLVMIsDeclaration(at))
      read_function(ir, at);
  fo_ir_find_loop_pairs(ir);
  mark_fenced(ir);
}

FoIr *fo_ir_read(const char *path, const char *directory, GError **error) {
  g_autoptr(FoIr) ir = g_new(FoIr, 1);
  *ir = (FoIr){.loop_pairs = g_array_new(FALSE, FALSE, sizeof(FoIrLoopPair)),
               .functions = g_ptr_array_new_with_free_func(free_function),
               .operations = g_ptr_array_new_with_free_func(g_free),
               .by_symbol = g_hash_table_new(g_str_hash, g_str_equal),
               .strings = g_string_chunk_new(4096),
               .bitcode = g_strdup(path),
               .directory = directory,
               .places = g_hash_table_new_full(NULL, NULL, NULL, g_free),
               .context = LLVMContextCreate()};
  bool parsed = parse_bitcode(ir, path, error);
  if (parsed)
    read_functions(ir);
  g_clear_pointer(&ir->places, g_hash_table_unref);
  g_clear_pointer(&ir->context, LLVMContextDispose); /* It owns the module. */
  return parsed ? g_steal_pointer(&ir) : NULL;
}

void fo_ir_free(FoIr *ir) {
  if (!ir)
    return;
  g_array_unref(ir->loop_pairs);
  g_ptr_array_unref(ir->functions);
  g_ptr_array_unref(ir->operations);
  g_hash_table_unref(ir->by_symbol);
  g_string_chunk_free(ir->strings);
  g_free(ir->bitcode);
  g_free(ir);
}
