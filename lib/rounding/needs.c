/* Finds the rounding modes that each part of an item must run in. */
#include "rounding/needs.h"
#include "facts/operations.h"

static const char *const MODE_NAMES[] = {"FE_DYNAMIC", "FE_TONEAREST", "FE_UPWARD", "FE_DOWNWARD",
                                         "FE_TOWARDZERO"};

FoMode fo_mode_named(const char *name) {
  for (size_t i = 0; i < G_N_ELEMENTS(MODE_NAMES); i++)
    if (!name || g_str_equal(name, MODE_NAMES[i]))
      return 1U << i;
  return FO_ANY_MODE;
}

const char *fo_mode_name(FoMode mode) {
  return MODE_NAMES[g_bit_nth_lsf(mode, -1)];
}

const char *fo_round_direction(const FoDirective *directive) {
  static const char PREFIX[] = "STDC FENV_ROUND";
  if (directive->kind != FO_PRAGMA || directive->dead ||
      !g_str_has_prefix(directive->words, PREFIX))
    return NULL;
  const char *rest = directive->words + strlen(PREFIX);
  return fo_is_word_byte(*rest) ? NULL : rest + (*rest == ' ');
}

/* A comparison is exact, and a conversion to an integer truncates. */
static bool rounds(const FoNode *node) {
  FoOperation operation = fo_operation_of(node);
  return operation == FO_CONVERSION ? fo_type_is_floating(node->type)
                                    : fo_operation_is_real(operation) && operation != FO_COMPARISON;
}

/* The words of the OpenMP pragma before the statement, if it hands work to other threads. */
static const char *forking_pragma(FoNode *statement) {
  FoSource *source = statement->tree->source;
  FoKind around = statement->parent ? statement->parent->kind : FO_NO_KIND;
  if (!source->config->openmp || !fo_kind_is_statement(around) || !fo_node_is_placed(statement))
    return NULL;
  for (unsigned i = fo_node_first_token(statement); i > 0 && source->tokens[i - 1].in_directive;) {
    const FoDirective *before = fo_source_directive_at(source, source->tokens[i - 1].span.end) - 1;
    if (before->kind == FO_PRAGMA && !before->dead &&
        g_regex_match_simple("^omp (parallel|task|taskloop|target|teams)\\b", before->words,
                             G_REGEX_RAW, 0))
      return before->words;
    i = before->first;
  }
  return NULL;
}

/* The part of a construct that each thread runs. The loops that it shares out keep their shape. */
static FoNode *work_of(FoNode *statement, const char *pragma) {
  if (!g_regex_match_simple("\\b(for|loop|taskloop|distribute)\\b", pragma, G_REGEX_RAW, 0))
    return statement;
  for (FoNode *loop = statement; fo_node_is_loop(loop) && loop->kind != FO_DO_STMT;) {
    loop = statement = fo_node_last_child(loop);
    if (!strstr(pragma, "collapse"))
      break;
    while (loop->kind == FO_COMPOUND_STMT && loop->size > 1 && !fo_node_next(loop + 1))
      loop++;
  }
  return statement;
}

static void find_own(FoRounding *rounding, FoNode *node, FoNeed *need) {
  const char *pragma = forking_pragma(node);
  if (pragma) {
    need->forks = true;
    need[work_of(node, pragma) - node].is_apart = true;
  }
  if (node->parent && fo_kind_is_function(node->parent->kind))
    need->is_apart |= fo_kind_is_statement(node->kind);
  if (node->is_unevaluated || node->is_constant)
    return;
  if (node->kind == FO_CALL_EXPR && !fo_round_may_compute(node)) {
    need->own = fo_modes_of_call(rounding->summaries, node, need->scope);
  } else if (rounds(node) || fo_round_may_compute(node)) {
    need->own = need->scope;
  } else if (fo_modes_hides_call(node) ||
             (need->scope == FO_DYNAMIC && fo_round_is_dependent(node))) {
    need->own = FO_DYNAMIC;
    need->stays_dynamic = !fo_kind_is_expression(node->kind) && node->kind != FO_ASM_STMT;
  }
}

FoNeed *fo_round_needs(FoRounding *rounding, const FoCode *code) {
  FoNode *root = code->tree->root;
  FoNeed *needs = fo_arena_alloc(code->tree->arena, root->size * sizeof *needs);
  FO_FOR_SUBTREE (node, root) {
    FoNeed *need = &needs[node - root];
    need->scope = node == root || node->kind == FO_COMPOUND_STMT
                      ? fo_mode_named(fo_regions_state(code, node).round)
                      : needs[node->parent - root].scope;
    find_own(rounding, node, need);
  }
  for (unsigned i = root->size; i-- > 0;) {
    FoNeed *need = &needs[i];
    need->all |= need->own;
    need->has_undirected |= need->own && need->scope == FO_DYNAMIC;
    if (i == 0 || (need->is_apart && fo_kind_is_function(root[i].parent->kind)))
      continue;
    FoNeed *parent = &needs[root[i].parent - root];
    parent->all |= need->is_apart ? FO_DYNAMIC : need->all;
    parent->stays_dynamic |= need->stays_dynamic || need->is_apart;
    parent->has_undirected |= need->has_undirected;
  }
  return needs;
}
