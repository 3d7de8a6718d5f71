/* Chooses the code of a function that gets fences, and which of them the compiler needs. */
#include "facts/barriers.h"
#include "fence/marks.h"
#include "syntax/macro.h"

/* Clang refuses more than 256 nested brackets, and a fence has three. */
enum { MAX_NESTING = 64 };

static bool is_plain_scalar(const FoNode *node) {
  FoTypeKind kind = node->type->kind;
  return kind == FO_TYPE_FLOAT || kind == FO_TYPE_DOUBLE ||
         (kind >= FO_TYPE_CHAR && kind <= FO_TYPE_LONGLONG) || kind == FO_TYPE_UCHAR ||
         kind == FO_TYPE_USHORT;
}

/* Whether another build may find other operations in it, which would have no fences. */
static bool may_change(FoNode *block) {
  FoSource *source = block->tree->source;
  FO_FOR_TOKENS (token, source, fo_node_span(block)) {
    const FoMacro *macro = token->call ? fo_macro_called(source->unit, token->call) : NULL;
    if (!token->in_directive && source->config->in_place &&
        (token->stands_for_call || (token->call && (!macro || !macro->is_system))))
      return true;
  }
  FO_FOR_DIRECTIVES (directive, source, fo_node_span(block))
    if (fo_directive_opens_arm(directive) && !source->config->is_for_one_build &&
        directive[1].first != directive->last + 1)
      return true;
  return false;
}

/* Clang's ordinary code compares without signalling, converts unsigned integers in ways that
 * depend on the mode, and moves the sign of a product that it subtracts. */
bool fo_fences_suffice(const FoFacts *facts, const FoRegion *region) {
  FoState state = fo_regions_state(region->host->code, region->node);
  if (facts->config->fast_math || facts->unit->is_cxx || state.round || may_change(region->node) ||
      fo_interpreter_finds_access(facts->interpreter, region->node))
    return false;
  FO_FOR_SUBTREE (node, region->node) {
    FoOperation operation = fo_operation_of(node);
    const FoSummary *callee =
        node->kind == FO_CALL_EXPR ? fo_summaries_of_call(facts->summaries, node) : NULL;
    bool subtracts = node->op == FO_OP_SUB;
    if (callee && callee->role != FO_EXACT_MATH && !fo_is_one_of(callee->name, "sqrt sqrtf"))
      return false;
    if (operation == FO_COMPARISON ||
        (operation && (!is_plain_scalar(node) || !is_plain_scalar(fo_node_last_child(node)))))
      return false;
    if (state.contracts && ((operation && operation <= FO_COMPOUND && subtracts) ||
                            fo_node_is_unary(node, FO_OP_MINUS)))
      FO_FOR_CHILDREN (operand, node)
        if (fo_node_is_binary(fo_node_strip(operand), FO_OP_MUL))
          return false;
  }
  return true;
}

/* Under fast-math GCC uses approximate reciprocals for vectors of float and short formulas for
 * complex numbers, and takes it that there is no NaN. Fences do not stop that. */
static void find_approximation(FoMarker *marker, FoNode *code) {
  FO_FOR_SUBTREE (node, code) {
    const FoType *type = node->type;
    const FoSummary *callee = node->kind == FO_CALL_EXPR && !node->is_unevaluated
                                  ? fo_summaries_of_call(marker->facts->summaries, node)
                                  : NULL;
    if (fo_operation_of(node) && node->op == FO_OP_DIV &&
        (type->kind == FO_TYPE_COMPLEX ||
         (fo_type_is_vector(type) && fo_type_precision(type) < 53)))
      fo_mark_fallback(
          marker, fo_reason("unoptimised", node, "fast-math lets GCC approximate this division"));
    if (callee &&
        fo_is_one_of(callee->family, "isnan isinf isinf_sign isfinite fpclassify isunordered"))
      fo_mark_fallback(marker, fo_reason("unoptimised", node, "fast-math lets GCC fold this test"));
  }
}

static bool is_own_text(FoNode *node) {
  const FoToken *first = &node->tree->source->tokens[fo_node_first_token(node)];
  const FoToken *last = &node->tree->source->tokens[fo_node_last_token(node)];
  /* Each use that a macro makes of a whole argument may need a different fence. */
  bool is_whole_argument =
      fo_fence_is_in_argument(node) && !fo_fence_is_in_argument(fo_node_user(node)) &&
      (fo_node_is_implicit(node) || (node->kind != FO_CALL_EXPR && !fo_operation_of(node)));
  return !fo_node_obstacle(node) && !is_whole_argument && !first->stands_for_call &&
         !last->stands_for_call;
}

/* The fallback redefines FLT_ROUNDS. Forms other than these edit inside the node too. */
static bool is_outside_macros(FoMark mark) {
  FoNode *node = mark.node;
  if (fo_folding_opens_macro(mark))
    return true;
  if (mark.form == FO_FORM_ROUNDS || !is_own_text(node))
    return false;
  if (mark.form == FO_FORM_BEFORE)
    return !node->tree->source->tokens[fo_node_first_token(fo_fence_statement(node))]
                .stands_for_call;
  if (mark.form != FO_FORM_WRAP && mark.form != FO_FORM_CAST && mark.form != FO_FORM_AS &&
      mark.form != FO_FORM_SIGNAL && mark.form != FO_FORM_UNFOLD)
    FO_FOR_CHILDREN (child, node)
      if (fo_node_is_placed(child) && !is_own_text(child))
        return false;
  return true;
}

static bool can_write(FoMarker *marker, FoMark mark) {
  FoFencing *fencing = marker->fencing;
  if (fencing->is_partial && !is_outside_macros(mark)) {
    if (!fencing->fault.rule)
      fencing->fault = fo_folding_fault(marker->facts->unit, mark);
    return false;
  }
  if (marker->facts->takes_commas && (marker->is_instance || !fo_mark_is_plain(mark))) {
    fencing->fallback = fo_reason("unoptimised", mark.node,
                                  "a template 'operator,' of yours would take this fence");
    fencing->is_incomplete = true;
    return false;
  }
  return true;
}

/* Whether FENV_FENCE_TERM can stand for both the node's fences. Instances may ask for others. */
static bool is_plain_term(const FoMarker *marker, FoNode *node) {
  const guint8 *fences = fo_notes(marker, node)->fences;
  return fences[FO_FORM_UNFOLD] && fences[FO_FORM_WRAP] == FO_FENCE && !fences[FO_FORM_CAST] &&
         !fences[FO_FORM_AS] && marker->is_blind && node->kind != FO_CALL_EXPR &&
         !node->has_side_effects && is_own_text(node) && !fo_fence_is_in_argument(node);
}

static void collect(FoMarker *marker, bool needs_fences) {
  FoNode *root = marker->root;
  unsigned *nesting = fo_arena_alloc(root->tree->arena, root->size * sizeof *nesting);
  for (unsigned i = 1; i < root->size; i++) {
    nesting[i] = nesting[root[i].parent - root];
    bool is_term = needs_fences && is_plain_term(marker, root + i);
    for (FoForm form = 0; form < FO_FORM_COUNT; form++) {
      const guint8 *fences = marker->notes[i].fences;
      FoMark mark = {root + i, form, fences[form], marker->notes[i].family, fences[FO_FORM_ASSIGN],
                     false};
      if (form == FO_FORM_CAST && mark.fence && fences[FO_FORM_WRAP] == FO_FENCE_ALWAYS)
        mark.fence = FO_FENCE_ALWAYS;
      if (form == FO_FORM_UNFOLD)
        mark.inner = is_term ? FO_FENCE : FO_NO_FENCE;
      if (!mark.fence || (form == FO_FORM_ASSIGN && fences[FO_FORM_SUM]) ||
          (form == FO_FORM_WRAP && is_term) || (mark.fence == FO_FENCE && !needs_fences) ||
          !can_write(marker, mark))
        continue;
      g_array_append_val(marker->fencing->fences, mark);
      if (++nesting[i] <= MAX_NESTING)
        continue;
      marker->fencing->fallback = fo_reason(
          "unoptimised", mark.node, "this expression nests more than %d fences", MAX_NESTING);
      marker->fencing->is_incomplete = true;
      g_array_set_size(marker->fencing->fences, 0);
      return;
    }
  }
}

static void add_span(GArray *spans, FoNode *node) {
  FoSpan span = fo_node_span(node);
  g_array_append_val(spans, span);
}

static bool loses_pragma(const FoRegionPlan *region, const GPtrArray *constructs) {
  return region->action == FO_FENCE_IN_LINE ||
         (region->action == FO_LEAVE && fo_openmp_around(constructs, region->region->node));
}

/* Clang compiles these as ordinary code: the statement of an OpenMP construct, an initializer of a
 * member, unless the pragma stands outside the constructor, and a region that is fenced in line. */
static GArray *find_unheld(const FoPlan *plan) {
  FoFunction *function = plan->function;
  FoNode *root = function->node;
  GArray *spans = fo_arena_array(root->tree->arena, sizeof(FoSpan));
  const GPtrArray *constructs = fo_openmp_constructs(function);
  FO_FOR_EACH (FoRegionPlan, region, plan->regions)
    if (loses_pragma(region, constructs))
      add_span(spans, region->region->node);
  FO_FOR_EACH (FoConstruct, construct, constructs) {
    const FoRegion *region =
        construct->statement ? fo_regions_at(function, construct->statement) : NULL;
    if (construct->forks && construct->statement &&
        (function->is_strict || (region && region->node != construct->statement)))
      add_span(spans, construct->statement);
  }
  if (!fo_kind_is_function(root->kind))
    add_span(spans, root);
  else if (function->pragma && root->kind != FO_LAMBDA_EXPR &&
           !fo_state_is_strict(fo_regions_state(function->code, root)))
    g_array_append_val(spans,
                       ((FoSpan){fo_node_span(root).begin, fo_node_span(function->body).begin}));
  return spans;
}

/* What an instance has for the template's `code`; NULL if nothing. */
static FoNode *counterpart(FoNode *root, FoNode *code) {
  FoSpan span = fo_node_span(code);
  FoNode *body = fo_node_body(root);
  if (body && span.begin <= fo_node_span(body).begin && fo_node_span(body).end <= span.end)
    return root;
  FO_FOR_SUBTREE (node, root)
    if (node->kind == code->kind && fo_node_is_placed(node) &&
        fo_span_compare(fo_node_span(node), span) == 0)
      return node;
  return NULL;
}

static void mark_tree(FoMarker marker, const GPtrArray *pieces, bool needs_fences) {
  marker.notes = fo_arena_alloc(marker.root->tree->arena, marker.root->size * sizeof(FoNotes));
  marker.has_barriers =
      !marker.facts->config->in_place && fo_barriers_are_all_asm(marker.root->tree);
  if (marker.facts->config->clang)
    fo_known_find(&marker);
  FO_FOR_EACH (FoNode, piece, pieces) {
    FoNode *code = marker.is_instance ? counterpart(marker.root, piece) : piece;
    if (code)
      fo_runs_mark(&marker, code);
    if (code && marker.facts->config->fast_math)
      find_approximation(&marker, code);
  }
  if (!marker.is_instance &&
      fo_pragmas_forbid_fusing(marker.facts->pragmas, marker.plan->function->code->item))
    fo_contraction_forbid(&marker);
  collect(&marker, needs_fences);
}

static bool is_generic(FoNode *root) {
  FO_FOR_SUBTREE (node, root)
    if (fo_type_is_dependent(node->type))
      return true;
  return false;
}

/* Finds the numbers that an instance binds to a reference, which the callee may write through or
 * give back. A fenced copy would choose another overload, or dangle. */
static void find_lent(FoNode *root, GHashTable *lent) {
  FO_FOR_SUBTREE (call, root)
    for (int i = 0; call->kind == FO_CALL_EXPR && i < fo_call_argument_count(call); i++) {
      const FoDecl *parameter = fo_call_parameter(call, i);
      FoNode *argument = parameter ? fo_call_argument(call, i) : NULL;
      if (!argument || fo_decl_type(parameter)->kind != FO_TYPE_LVALUE_REFERENCE)
        continue;
      FoNode *source = fo_fence_source(argument);
      bool is_only_read = fo_type_is_const(fo_type_inner(fo_decl_type(parameter))) &&
                          (fo_decl_is(call->decl, FO_IS_SYSTEM) || fo_type_is_numbers(call->type));
      if (!is_only_read && fo_type_is_scalar(source->type) && fo_node_is_placed(source) &&
          fo_node_has_address(source))
        g_hash_table_insert(lent, GUINT_TO_POINTER(fo_node_span(source).begin),
                            GUINT_TO_POINTER(fo_node_span(source).end));
    }
}

/* Finds what one instance rules out for the text that all share. */
static void find_exceptions(const FoMarker *marker, FoNode *root) {
  FO_FOR_SUBTREE (node, root) {
    GHashTable *table = NULL;
    if (node->kind == FO_MEMBER_EXPR && fo_type_is_scalar(node->type) && !fo_node_has_address(node))
      table = marker->unbound;
    else if (node->kind == FO_CALL_EXPR && !fo_call_is_implicit(node) &&
             !fo_calls_lacks_order(marker->facts, node))
      table = marker->other_calls;
    else if (node->kind == FO_RETURN_STMT && !fo_type_is_scalar(fo_node_skip(node)->type))
      table = marker->moved;
    if (fo_unwritten_tests_number(node) && fo_node_is_placed(node))
      g_hash_table_add(marker->tested, fo_marker_key(node));
    if (table && fo_node_is_placed(node))
      g_hash_table_add(table, fo_marker_key(node));
  }
}

/* Each instance shows the conversions and the callees that the template leaves open. Source that is
 * rewritten in place has other users, with other instances. */
static void mark_function(FoMarker marker, const GPtrArray *pieces, bool needs_fences) {
  FoTree *tree = marker.root->tree;
  const GPtrArray *instances =
      tree->unit->is_cxx && is_generic(marker.root)
          ? fo_summaries_instances(marker.facts->summaries, marker.plan->function->code->item)
          : fo_arena_list(tree->arena);
  GPtrArray *roots = fo_arena_list(tree->arena);
  marker.lent = fo_arena_table(tree->arena, NULL, NULL);
  marker.unbound = fo_arena_table(tree->arena, NULL, NULL);
  marker.other_calls = fo_arena_table(tree->arena, NULL, NULL);
  marker.moved = fo_arena_table(tree->arena, NULL, NULL);
  marker.tested = fo_arena_table(tree->arena, NULL, NULL);
  FO_FOR_EACH (FoDecl, instance, instances) {
    FoTree *own = fo_tree_new_in(tree->arena, instance, tree->source);
    find_lent(own->root, marker.lent);
    find_exceptions(&marker, own->root);
    FO_FOR_EACH (FoNode, piece, pieces)
      if (counterpart(own->root, piece))
        fo_templates_check_instance(marker, counterpart(own->root, piece));
    if (!tree->config->in_place)
      g_ptr_array_add(roots, own->root);
  }
  marker.is_blind = roots->len == 0;
  mark_tree(marker, pieces, needs_fences);
  marker.is_instance = true;
  FO_FOR_EACH (FoNode, root, roots) {
    marker.root = root;
    mark_tree(marker, pieces, needs_fences);
  }
}

/* Ordinary arithmetic could move into a block that stays, while its mode is in force. */
static bool is_whole(const FoFacts *facts, const FoPlan *plan) {
  bool is_whole = plan->function->is_strict || plan->has_hazard;
  FO_FOR_EACH (FoRegionPlan, region, plan->regions)
    is_whole = is_whole || (region->action == FO_LEAVE && !plan->is_settled &&
                            fo_interpreter_finds_access(facts->interpreter, region->region->node));
  return is_whole;
}

FoFencing *fo_fence_plan(const FoFacts *facts, const FoPlan *plan) {
  FoFunction *function = plan->function;
  FoNode *root = function->node;
  FoFencing *fencing = FO_NEW(root->tree->arena, FoFencing);
  fencing->facts = facts;
  fencing->fences = fo_arena_array(root->tree->arena, sizeof(FoMark));
  if (!function->is_strict && plan->regions->len == 0 &&
      !fo_pragmas_forbid_fusing(facts->pragmas, function->code->item))
    return fencing;
  fencing->fallback = plan->vetoes->of[FO_FEATURE_FENCES];
  fencing->is_partial = g_strcmp0(fencing->fallback.rule, "macro") == 0 &&
                        !plan->vetoes->of[FO_FEATURE_OUTER_FENCES].rule;
  if (fencing->fallback.rule && !fencing->is_partial)
    return fencing;
  bool needs_fences = facts->config->gcc || !facts->unit->target.clang_is_strict;
  bool takes_all = is_whole(facts, plan) || fencing->is_partial;
  GPtrArray *pieces = fo_arena_list(root->tree->arena);
  if (takes_all)
    g_ptr_array_add(pieces, root);
  FO_FOR_EACH (FoRegionPlan, region, plan->regions)
    if (!takes_all && (pieces->len == 0 || pieces->pdata[pieces->len - 1] != region->region->node))
      g_ptr_array_add(pieces, region->region->node);
  mark_function((FoMarker){facts, plan, fencing, root, .unheld = find_unheld(plan)}, pieces,
                needs_fences);
  fencing->needs_own_frame = takes_all && needs_fences && fo_kind_is_function(root->kind) &&
                             !g_str_equal(function->name, "main") &&
                             (fo_summaries_get(facts->summaries, root->decl)->effects & FO_TOUCHES);
  return fencing;
}
