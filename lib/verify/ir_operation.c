/* Finds a function's floating-point operations, and describes each in the same words whether it is
 * an instruction, an intrinsic or a constrained intrinsic. */
#include "ir.h"

#include <float.h>
#include <llvm-c/Core.h>
#include <string.h>

#define INTRINSIC_PREFIX "llvm."
#define CONSTRAINED_PREFIX "llvm.experimental.constrained."

static const struct {
  LLVMOpcode opcode;
  const char *name;
} INSTRUCTIONS[] = {
    {LLVMFAdd, "fadd"},     {LLVMFSub, "fsub"},       {LLVMFMul, "fmul"},
    {LLVMFDiv, "fdiv"},     {LLVMFRem, "frem"},       {LLVMFCmp, "fcmp"},
    {LLVMFPExt, "fpext"},   {LLVMFPTrunc, "fptrunc"}, {LLVMSIToFP, "sitofp"},
    {LLVMUIToFP, "uitofp"}, {LLVMFPToSI, "fptosi"},   {LLVMFPToUI, "fptoui"},
};

typedef struct {
  FoIr *ir;
  FoIrFunction *function;
  GHashTable *exact;    /* The double that an exact operation on a constant gives. */
  GHashTable *foldable; /* The set of operations on constants alone. */
} Reader;

static const char *callee_of(LLVMValueRef instruction) {
  size_t length = 0;
  if (!LLVMIsACallInst(instruction) || !LLVMIsAFunction(LLVMGetCalledValue(instruction)))
    return "";
  return LLVMGetValueName2(LLVMGetCalledValue(instruction), &length);
}

/* "llvm.sqrt.f64" gives "sqrt". An intrinsic with no constrained form ignores the environment. */
static const char *intrinsic_name(FoIr *ir, const char *callee) {
  if (!g_str_has_prefix(callee, INTRINSIC_PREFIX))
    return NULL;
  callee += g_str_has_prefix(callee, CONSTRAINED_PREFIX) ? strlen(CONSTRAINED_PREFIX)
                                                         : strlen(INTRINSIC_PREFIX);
  g_autofree char *name = g_strndup(callee, strcspn(callee, "."));
  g_autofree char *constrained = g_strconcat(CONSTRAINED_PREFIX, name, NULL);
  if (!LLVMLookupIntrinsicID(constrained, strlen(constrained)))
    return NULL;
  /* Ordinary IR has no signalling comparison. */
  return g_str_equal(name, "fcmps") ? "fcmp" : g_string_chunk_insert_const(ir->strings, name);
}

static const char *operation_name(FoIr *ir, LLVMValueRef instruction) {
  for (size_t i = 0; i < G_N_ELEMENTS(INSTRUCTIONS); i++)
    if (INSTRUCTIONS[i].opcode == LLVMGetInstructionOpcode(instruction))
      return INSTRUCTIONS[i].name;
  return intrinsic_name(ir, callee_of(instruction));
}

static unsigned count_arguments(LLVMValueRef instruction) {
  return LLVMIsACallInst(instruction) ? LLVMGetNumArgOperands(instruction)
                                      : (unsigned)LLVMGetNumOperands(instruction);
}

static bool constant_value(const Reader *reader, LLVMValueRef value, double *number) {
  const double *known = g_hash_table_lookup(reader->exact, value);
  LLVMBool inexact = !known;
  if (known)
    *number = *known;
  else if (LLVMIsAConstantFP(value))
    *number = LLVMConstRealGetDouble(value, &inexact);
  return !inexact;
}

static bool integer_value(LLVMValueRef value, bool is_signed, double *number) {
  if (!LLVMIsAConstantInt(value) || LLVMGetIntTypeWidth(LLVMTypeOf(value)) > 64)
    return false;
  long long integer = LLVMConstIntGetSExtValue(value);
  unsigned long long magnitude = LLVMConstIntGetZExtValue(value);
  bool negative = is_signed && integer < 0;
  if (negative)
    magnitude = 0 - (unsigned long long)integer;
  *number = negative ? -(double)magnitude : (double)magnitude;
  return magnitude == 0 || (magnitude >> __builtin_ctzll(magnitude)) >> DBL_MANT_DIG == 0;
}

/* Whether `number` survives a trip through `type`. A NaN never does. */
static bool is_exact_in(LLVMTypeRef type, double number) {
  LLVMBool inexact = false;
  return LLVMConstRealGetDouble(LLVMConstReal(type, number), &inexact) == number;
}

/* Such a conversion does the same in every mode and raises nothing, so it may be folded. */
static bool is_exact_conversion(const Reader *reader, LLVMValueRef instruction, const char *name,
                                double *number) {
  LLVMValueRef operand = LLVMGetOperand(instruction, 0);
  bool is_constant = false;
  if (g_str_equal(name, "sitofp") || g_str_equal(name, "uitofp"))
    is_constant = integer_value(operand, *name == 's', number);
  else if (g_str_equal(name, "fpext") || g_str_equal(name, "fptrunc"))
    is_constant = constant_value(reader, operand, number);
  return is_constant && is_exact_in(LLVMTypeOf(instruction), *number);
}

static void note_exact(Reader *reader, LLVMValueRef instruction, double number) {
  g_hash_table_insert(reader->exact, instruction, g_memdup2(&number, sizeof number));
  g_hash_table_add(reader->foldable, instruction);
}

static void read_factor(const Reader *reader, FoIrOperation *operation) {
  GDoubleIEEE754 right = {0};
  if (!fo_is_one_of(operation->name, "fmul fdiv") ||
      !constant_value(reader, LLVMGetOperand(operation->instruction, 1), &right.v_double))
    return;
  operation->may_multiply = g_str_equal(operation->name, "fdiv") && right.mpn.mantissa_high == 0 &&
                            right.mpn.mantissa_low == 0 && right.v_double != 0 &&
                            1 / right.v_double != 0;
  operation->factor = operation->may_multiply ? 1 / right.v_double : right.v_double;
}

static bool note_if_foldable(Reader *reader, LLVMValueRef instruction) {
  for (unsigned i = 0; i < count_arguments(instruction); i++) {
    LLVMValueRef operand = LLVMGetOperand(instruction, i);
    if (!LLVMIsConstant(operand) && !LLVMIsAMDString(operand) &&
        !g_hash_table_contains(reader->foldable, operand))
      return false;
  }
  g_hash_table_add(reader->foldable, instruction);
  return true;
}

/* Clang converts a narrow integer by way of int in an operand, but not in a cast. */
static char *spell(FoIr *ir, LLVMTypeRef type) {
  bool is_narrow = LLVMGetTypeKind(type) == LLVMIntegerTypeKind && LLVMGetIntTypeWidth(type) < 32;
  return LLVMPrintTypeToString(is_narrow ? LLVMInt32TypeInContext(ir->context) : type);
}

const char *fo_ir_describe_types(FoIr *ir, const char *name, LLVMTypeRef from, LLVMTypeRef to) {
  char *operand = spell(ir, from);
  char *result = spell(ir, to);
  bool converts = from != to && !g_str_equal(name, "fcmp");
  g_autofree char *types =
      converts ? g_strconcat(operand, " to ", result, NULL) : g_strdup(operand);
  LLVMDisposeMessage(operand);
  LLVMDisposeMessage(result);
  return g_string_chunk_insert_const(ir->strings, types);
}

/* The metadata argument that starts with `prefix`, or NULL. */
static char *constraint_of(LLVMValueRef instruction, const char *prefix) {
  for (unsigned i = 0; i < count_arguments(instruction); i++) {
    unsigned length = 0;
    const char *text = LLVMGetMDString(LLVMGetOperand(instruction, i), &length);
    if (length >= strlen(prefix) && memcmp(text, prefix, strlen(prefix)) == 0)
      return g_strndup(text, length);
  }
  return NULL;
}

static void read_mode(FoIr *ir, LLVMValueRef instruction, FoIrOperation *operation) {
  g_autofree char *rounding = constraint_of(instruction, "round.");
  g_autofree char *exceptions = constraint_of(instruction, "fpexcept.");
  /* FE_DYNAMIC without FENV_ACCESS lets a compiler assume the default mode (C23 7.6.2). */
  if ((!rounding || g_str_equal(rounding, "round.tonearest") ||
       g_str_equal(rounding, "round.dynamic")) &&
      (!exceptions || g_str_equal(exceptions, "fpexcept.ignore")))
    return;
  g_autofree char *mode = g_strjoin(" ", exceptions, rounding, NULL);
  operation->mode = g_string_chunk_insert_const(ir->strings, mode);
  operation->guarded = (!rounding || g_str_equal(rounding, "round.dynamic")) &&
                       g_strcmp0(exceptions, "fpexcept.strict") == 0;
}

static void read_operation(Reader *reader, LLVMValueRef instruction, const char *name) {
  FoIr *ir = reader->ir;
  double number = 0;
  if (is_exact_conversion(reader, instruction, name, &number)) {
    note_exact(reader, instruction, number);
    return;
  }
  FoIrOperation operation = {
      .function = reader->function, .instruction = instruction, .name = name};
  read_mode(ir, instruction, &operation);
  /* Clang folds these as soon as their function is no longer strict. */
  if (note_if_foldable(reader, instruction) && !operation.mode)
    return;
  /* An unsigned bit-field is converted as an int once it is written out as an operand. */
  if (g_str_equal(name, "uitofp"))
    operation.name = "sitofp";
  operation.place = fo_ir_place_of(ir, instruction);
  operation.types = fo_ir_describe_types(ir, name, LLVMTypeOf(LLVMGetOperand(instruction, 0)),
                                         LLVMTypeOf(instruction));
  read_factor(reader, &operation);
  operation.may_subtract = g_str_equal(name, "fadd") &&
                           constant_value(reader, LLVMGetOperand(instruction, 1), &number) &&
                           number == -1;
  g_ptr_array_add(ir->operations, g_memdup2(&operation, sizeof operation));
}

static void read_instruction(Reader *reader, LLVMValueRef instruction) {
  reader->function->constrained += g_str_has_prefix(callee_of(instruction), CONSTRAINED_PREFIX);
  const char *name = operation_name(reader->ir, instruction);
  double number = 0;
  if (name)
    read_operation(reader, instruction, name);
  else if (LLVMGetInstructionOpcode(instruction) == LLVMFNeg &&
           note_if_foldable(reader, instruction) &&
           constant_value(reader, LLVMGetOperand(instruction, 0), &number))
    note_exact(reader, instruction, -number);
}

void fo_ir_read_operations(FoIr *ir, FoIrFunction *function, LLVMValueRef definition) {
  g_autoptr(GHashTable) exact = g_hash_table_new_full(NULL, NULL, NULL, g_free);
  g_autoptr(GHashTable) foldable = g_hash_table_new(NULL, NULL);
  Reader reader = {ir, function, exact, foldable};
  for (LLVMValueRef at = fo_ir_first_instruction(definition); at; at = fo_ir_next_instruction(at))
    read_instruction(&reader, at);
}
