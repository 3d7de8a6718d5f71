/* Finds strict operations that a library routine makes without regard to the rounding mode. No
 * fence can mend them, so they are errors in a rewrite, unless a comment says otherwise. */
#include "lint/lint.h"
#include "syntax/macro.h"

static bool defines_one_of(FoUnit *unit, const char *names) {
  g_auto(GStrv) list = g_strsplit(names, " ", 0);
  for (char **name = list; *name; name++)
    if (fo_macro_named(unit, *name))
      return true;
  return false;
}

static bool uses_compiler_rt(FoUnit *unit) {
  return unit->config->clang &&
         (unit->config->names_compiler_rt ||
          defines_one_of(unit, "__APPLE__ __ANDROID__ __Fuchsia__ __FreeBSD__ __OpenBSD__"));
}

/* Arithmetic on such a type is done in float, and then narrowed. */
static bool narrows_half_by_call(FoUnit *unit, const FoNode *node, const FoType *from) {
  FoTypeKind kind = node->type->kind;
  if (kind != FO_TYPE_FLOAT16 && kind != FO_TYPE_HALF)
    return false;
  return !defines_one_of(unit, "__aarch64__ __AVX512FP16__ __riscv_zfhmin") &&
         !(fo_macro_named(unit, "__F16C__") && fo_type_precision(from) <= 24);
}

static bool rounds_quadruple(const FoNode *node, const FoType *from) {
  if (fo_operation_of(node) == FO_CONVERSION)
    return fo_type_is_floating(node->type) && fo_type_is_floating(from) &&
           fo_type_precision(from) == 113;
  return (node->op & (FO_OP_MUL | FO_OP_DIV)) && fo_type_precision(node->type) == 113;
}

/* What ignores the mode, and the remedy; or NULL. */
static const char *fault_of(FoUnit *unit, const FoNode *node) {
  FoOperation operation = fo_operation_of(node);
  if (!fo_operation_is_real(operation) || operation == FO_COMPARISON)
    return NULL;
  const FoType *from = fo_node_strip(fo_node_last_child(node))->type;
  if (operation == FO_CONVERSION && fo_type_is_integer(from) && fo_type_precision(from) > 32 &&
      fo_macro_named(unit, "__arm__"))
    return "32-bit Arm converts a 64-bit integer by a call that always rounds to nearest; convert "
           "its two halves and add them";
  if ((narrows_half_by_call(unit, node, from) || rounds_quadruple(node, from)) &&
      uses_compiler_rt(unit))
    return "compiler-rt makes this operation by a call that always rounds to nearest; link with "
           "--rtlib=libgcc";
  return NULL;
}

bool fo_lint_wrong_result(FoSource *source, unsigned offset, const char *fault,
                          GPtrArray *diagnostics) {
  if (fo_lint_is_silenced(source, offset, "wrong-result"))
    return false;
  fo_explain_at(diagnostics, FO_ERROR, "wrong-result", source, offset,
                "%s, or accept it with the comment 'fenv-outline: ignore wrong-result'", fault);
  return true;
}

bool fo_lint_unmendable(const FoFunction *function, GPtrArray *diagnostics) {
  FoSource *source = function->code->tree->source;
  FoUnit *unit = source->unit;
  bool is_found = false;
  FO_FOR_SUBTREE (node, function->node) {
    const char *fault = fault_of(unit, node);
    /* <fenv.h> itself has the word once. */
    if (!fault || !fo_node_is_placed(node) ||
        !(function->is_strict || fo_regions_at(function, node)) ||
        fo_unit_count_word(unit, "fesetround") < 2 ||
        !fo_lint_wrong_result(source, fo_node_span(node).begin, fault, diagnostics))
      continue;
    is_found = true;
    node = fo_node_skip(node);
  }
  return is_found;
}
