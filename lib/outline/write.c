/* Hands each boundary to the writer for its language, and holds what both write. */
#include "outline/write.h"
#include "outline/outline.h"

/* The host's attributes that decide how its code is compiled, or where it goes. */
static const char INHERITED_ATTRIBUTES[] =
    "target target_clones min_vector_width section no_sanitize no_sanitize_address "
    "no_sanitize_thread no_sanitize_memory no_address_safety_analysis no_instrument_function "
    "disable_sanitizer_instrumentation no_profile_instrument_function no_stack_protector "
    "no_builtin optnone";

FoSite fo_site_new(FoOutput *output, FoBoundary *boundary, const char *indent) {
  return (FoSite){output,
                  boundary,
                  indent,
                  0,
                  fo_text_new(output->editor),
                  fo_text_new(output->editor),
                  .macros = fo_arena_list(output->arena)};
}

void fo_site_add(const FoSite *site, FoText *text, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *statement = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  if (site->indent)
    fo_text_fresh_line(text);
  fo_text_add(text, "%s%s", site->indent ? site->indent : " ",
              site->indent ? statement : g_strchug(statement));
}

/* Another compiler or configuration may not use a macro. Testing it keeps -Wunused-macros quiet. */
void fo_site_add_macros(const FoSite *site, FoText *text, bool defines) {
  for (unsigned i = 0; i < site->macros->len; i += 2) {
    const char *name = site->macros->pdata[i];
    int length = (int)strcspn(name, "(");
    fo_text_fresh_line(text);
    if (defines)
      fo_text_add(text, "#define %s %s\n", name, (char *)site->macros->pdata[i + 1]);
    else if (site->output->config->is_for_one_build && !site->output->config->gcc)
      fo_text_add(text, "#undef %.*s\n", length, name);
    else
      fo_text_add(text, "#ifdef %.*s\n#undef %.*s\n#endif\n", length, name, length, name);
  }
}

bool fo_write_reach(FoOutput *output, unsigned first, unsigned last) {
  FoMacroCall *calls[] = {output->source->tokens[first].call, output->source->tokens[last].call};
  for (size_t i = 0; i < G_N_ELEMENTS(calls); i++)
    if (calls[i])
      fo_editor_expand(output->editor, calls[i]);
  return !calls[0] && !calls[1];
}

static void inherit_attributes(const FoDecl *declaration, GPtrArray *attributes) {
  FO_FOR_EACH (FoAttribute, attribute, fo_decl_attributes(declaration))
    if (fo_is_one_of(attribute->name, INHERITED_ATTRIBUTES) &&
        !g_ptr_array_find_with_equal_func(attributes, attribute->text, g_str_equal, NULL))
      g_ptr_array_add(attributes, (char *)attribute->text);
}

GPtrArray *fo_write_attributes(FoOutput *output) {
  const FoUnit *unit = output->tree->unit;
  const FoDecl *host = output->function->node->decl;
  GPtrArray *attributes = fo_arena_list(output->arena);
  g_ptr_array_add(attributes, (char *)fo_name_attribute(output, "noinline"));
  const GPtrArray *others = g_hash_table_lookup(unit->prototypes, output->function->name);
  inherit_attributes(fo_decl_first(host), attributes);
  for (unsigned i = 0; others && i < others->len; i++)
    if (fo_decl_first(others->pdata[i]) == fo_decl_first(host))
      inherit_attributes(others->pdata[i], attributes);
  inherit_attributes(host, attributes);
  return attributes;
}

const char *fo_write_declaration(FoOutput *output, const FoHost *host, const FoNode *declaration,
                                 FoAdjustment adjustment, const char *declarator,
                                 FoLengths *lengths) {
  const FoType *type =
      declaration == host->function->node ? fo_decl_result(declaration->decl) : declaration->type;
  const FoDeclarator *text = g_hash_table_lookup(host->declarators, declaration);
  return text ? fo_type_repeat(output, text, type, adjustment, declarator)
              : fo_type_declare(output, type, adjustment, declarator, lengths);
}

/* Makes #if arms that would now be wrong stop the compiler. */
static void stop_stale_arms(FoEditor *editor, const FoBoundary *boundary) {
  FO_FOR_EACH (FoDirective, arm, boundary->stale_arms)
    fo_edit_span(editor, arm->span, FO_LAYER_GUARD,
                 fo_text_wrap(editor, "",
                              "\n#error \"this arm was off when fenv-outline moved the block; run "
                              "it again with these flags\""));
}

static bool is_plain_capture(const FoBoundary *boundary, const FoCapture *capture) {
  const FoVariable *variable = capture->variable;
  if (fo_type_is_variable(variable->type) || fo_decl_is(variable->node->decl, FO_HAS_ATTRIBUTES))
    return false;
  return boundary->lambda ? capture->passing == FO_BY_ADDRESS || fo_type_is_scalar(variable->type)
                          : !capture->is_constant && capture->token_uses->len == 0 &&
                                capture->passing != FO_HOISTED;
}

static bool is_plain_lambda(const FoBoundary *boundary) {
  const FoLambda *lambda = boundary->lambda;
  const FoNode *function = boundary->host->function->node;
  return fo_unit_cxx_year(function->tree->unit) >= 2011 &&
         (function->kind == FO_FUNCTION_DECL || function->kind == FO_METHOD_DECL) &&
         !fo_decl_is(function->decl, FO_IS_CONSTEXPR) &&
         !fo_node_has_child(function, FO_OTHER_ATTR) && !lambda->takes_tail &&
         boundary->exits->len == 0 &&
         lambda->aliases->len + lambda->statics->len + lambda->call_sites->len == 0;
}

/* Whether all that is written for the boundary is of a form that is sure to compile. */
static bool is_plain(const FoBoundary *boundary) {
  const FoHost *host = boundary->host;
  FO_FOR_EACH (FoCapture, capture, boundary->captures)
    if (!is_plain_capture(boundary, capture))
      return false;
  if (host->constructs->len > 0 || boundary->function_names->len > 0 || host->config->in_place)
    return false;
  if (boundary->lambda)
    return is_plain_lambda(boundary);
  const FoDirective *arm = fo_source_arm_at(host->source, fo_node_span(host->function->node).begin);
  FoSpan span = fo_node_span(boundary->first);
  return host->settings->len + boundary->declarations->len == 0 && !boundary->yield &&
         !boundary->calls_host && !boundary->has_odd_types &&
         fo_source_arm_at(host->source, span.begin) == arm &&
         fo_source_arm_at(host->source, span.end - 1) == arm;
}

void fo_outline_write(FoOutput *output) {
  const FoOutlining *outlining = (const FoOutlining *)output->plan;
  FO_FOR_EACH (FoBoundary, boundary, outlining->boundaries) {
    output->editor->needs_check |= !is_plain(boundary);
    stop_stale_arms(output->editor, boundary);
    if (boundary->lambda)
      fo_write_lambda(output, boundary);
  }
  if (outlining->boundaries->len > 0 && !output->tree->unit->is_cxx)
    fo_write_functions(output, outlining);
}
