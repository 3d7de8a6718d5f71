/* OpenMP combines the partial results of a reduction where no switch can go, so that a sum which is
 * rounded up would be no upper bound. Each gets a combiner of its own, which takes the direction:
 *
 *     static double fenv_combine(double a, double b) { #pragma STDC FENV_ROUND ...  return a + b; }
 *     #pragma omp declare reduction(fenv_combine : double : omp_out = fenv_combine(...)) ...
 *
 *     reduction(+ : sum, count)   becomes   reduction(fenv_combine : sum) reduction(+ : count)
 */
#include "rounding/reductions.h"
#include "facts/conversions.h"
#include "facts/openmp.h"
#include "rounding/write.h"

typedef struct {
  FoRoundStep *step;
  FoEditor *editor;
  const FoItem *item;
  const FoConstruct *construct;
  FoRounding direction;
} Reducer;

/* The type of the variable, or of its elements; NULL if the construct does not use it. */
static const FoType *type_named(const FoConstruct *construct, const FoToken *name) {
  const FoNode *use = fo_openmp_use_of(construct, name);
  const FoType *type = use ? fo_type_referent(use->type) : NULL;
  while (type && (type->kind == FO_TYPE_POINTER || fo_type_is_array(type)))
    type = fo_type_inner(type);
  return type;
}

static const char *declare_combiner(const Reducer *reducer, const FoType *type, bool multiplies) {
  FoEditor *editor = reducer->editor;
  const char *name =
      fo_round_name(editor->source, NULL, "fenv_combine", reducer->step->combiners++);
  const char *real =
      editor->source->config->in_place ? fo_round_type_name(type) : fo_type_spelling(type->bare);
  fo_round_insert_lines(
      editor, fo_layout_before(reducer->item, true),
      fo_arena_printf(editor->arena,
                      "%s static %s %s(%s left, %s right) {\n#pragma STDC FENV_ROUND %s\n"
                      "  return left %c right;\n}\n#pragma omp declare reduction(%s : %s : \\\n"
                      "    omp_out = %s(omp_out, omp_in)) initializer(omp_priv = %d)\n\n",
                      fo_round_unused(editor->source), real, name, real, real,
                      fo_rounding_name(reducer->direction), multiplies ? '*' : '+', name, real,
                      name, multiplies));
  return name;
}

/* The comma or the parenthesis after an item of the list. */
static const FoToken *end_of_item(const FoToken *token, const FoToken *last) {
  for (int depth = 0; token < last && (depth > 0 || !fo_token_is_one_of(token, ", )")); token++)
    depth += fo_token_is_one_of(token, "( [") - fo_token_is_one_of(token, ") ]");
  return token;
}

/* Gives each variable a clause of its own, if any of them needs a combiner. */
static void split_clause(const Reducer *reducer, const FoToken *clause) {
  FoSource *source = reducer->editor->source;
  const FoToken *last = &source->tokens[reducer->construct->pragma->last];
  const char *sign = fo_arena_copy(reducer->editor->arena, clause[2].text, clause[2].length);
  GString *text = fo_arena_string(reducer->editor->arena);
  unsigned combiners = reducer->step->combiners;
  const FoToken *end = clause + 3;
  while (end < last && !fo_token_is(end, ")")) {
    const FoToken *name = end + 1;
    const FoType *type = type_named(reducer->construct, name);
    end = end_of_item(name, last);
    bool rounds = type && fo_type_is_floating(type) && !fo_type_is_dependent(type);
    if (type && fo_conversions_may_be_number(type))
      fo_explain_at(reducer->step->remarks, FO_WARNING, "openmp", source, name->span.begin,
                    "in a template, the partial results of this reduction are combined in the "
                    "dynamic mode; add them up yourself, in a critical section");
    g_string_append_printf(text, "%sreduction(%s : %.*s)", text->len ? " " : "",
                           rounds ? declare_combiner(reducer, type, *sign == '*') : sign,
                           (int)(end[-1].span.end - name->span.begin), name->text);
  }
  if (reducer->step->combiners > combiners)
    fo_edit_span(reducer->editor, (FoSpan){clause->span.begin, end->span.end}, FO_LAYER_NAME,
                 fo_text_of(reducer->editor, "%s", text->str));
}

/* The clauses of a _Pragma are in a string, where they have no tokens. */
static void spell_as_directive(FoEditor *editor, const FoDirective *pragma) {
  const char *text = editor->source->text + pragma->span.begin;
  const char *open = strchr(text, '"') + 1;
  const char *close = memrchr(text, '"', pragma->span.end - pragma->span.begin);
  fo_edit_span(editor, pragma->span, FO_LAYER_JUMP,
               fo_text_of(editor, "\n#pragma %.*s\n", (int)(close - open), open));
}

static void reduce(const Reducer *reducer) {
  const FoDirective *pragma = reducer->construct->pragma;
  const FoToken *tokens = reducer->construct->tokens;
  if (reducer->step->state->lowered == FO_LOWERED_NOTHING) {
    if (pragma->is_operator && strstr(pragma->words, "reduction"))
      spell_as_directive(reducer->editor, pragma);
    return;
  }
  for (unsigned i = pragma->first; i + 4 < pragma->last; i++)
    if (fo_token_is(&tokens[i], "reduction") && fo_token_is_one_of(&tokens[i + 2], "+ - *") &&
        fo_token_is(&tokens[i + 3], ":"))
      split_clause(reducer, &tokens[i]);
}

void fo_emit_round_reductions(FoRoundStep *step, FoEditor *editor, const FoCode *code,
                              const FoDemand *demands) {
  g_autoptr(GHashTable) done = g_hash_table_new(NULL, NULL);
  FO_FOR_EACH (FoFunction, function, code->functions)
    FO_FOR_EACH (FoConstruct, construct, fo_openmp_constructs(function)) {
      const FoNode *statement = construct->statement;
      FoRounding direction = statement ? demands[statement - code->tree->root].scope : FO_DYNAMIC;
      if (fo_rounding_is_directed(direction) && g_hash_table_add(done, construct->pragma))
        reduce(&(Reducer){step, editor, code->item, construct, direction});
    }
}
