/* What a C++20 module unit needs before the tool's own code can stand in it. */
#include "edit/output.h"

/* The token that starts `module NAME` or `export module NAME` outside all braces, or NULL. */
static const FoToken *module_declaration(const FoSource *source) {
  const FoToken *tokens = source->tokens;
  if (!source->unit->is_cxx || !tokens)
    return NULL;
  for (unsigned i = 0; (i = fo_source_live_token(source, i, 1)) < source->token_count; i++) {
    const FoToken *word = &tokens[i + fo_token_is(&tokens[i], "export")];
    if (fo_token_is(word, "module") && word[1].is_word)
      return &tokens[i];
    if (!fo_token_is_one_of(word, "module ;"))
      break;
  }
  return NULL;
}

bool fo_module_is_unit(const FoSource *source) {
  return module_declaration(source);
}

bool fo_module_include(FoEditor *editor, const char *header) {
  FoSource *source = editor->source;
  const FoToken *declaration = module_declaration(source);
  if (!declaration)
    return false;
  bool has_fragment = declaration != &source->tokens[fo_source_live_token(source, 0, 1)];
  unsigned offset = declaration->span.begin;
  fo_edit_span(editor, (FoSpan){offset, offset}, FO_LAYER_MOVE,
               fo_text_of(editor, "%s%s#include <%s>\n",
                          fo_source_line_start(source, offset) == offset ? "" : "\n",
                          has_fragment ? "" : "module;\n", header));
  return true;
}

/* GCC 12 instantiates an exported template without the operators that its module keeps to itself,
 * and a fence would then be a plain comma. */
void fo_module_export_runtime(const FoSource *source, GString *runtime) {
  const FoToken *declaration = module_declaration(source);
  if (declaration && source->config->gcc && fo_token_is(declaration, "export"))
    g_string_replace(runtime, "\nextern \"C++\" {", "\nexport extern \"C++\" {", 0);
}

/* GCC rejects the text of a template that it has already imported, and each rewritten unit has a
 * copy of the runtime. */
void fo_module_rename_runtime(FoEmitter *emitter) {
  FoSource *source = emitter->unit->main;
  const FoToken *declaration = module_declaration(source);
  if (!declaration || !emitter->config->gcc || !fo_edits_change(emitter->edits, source) ||
      memmem(source->text, source->size, "#define fenv_outline ", 21))
    return;
  const FoToken *end = &source->tokens[fo_source_live_token(source, 0, 1)];
  while (end->length > 0 && !fo_token_is(end, ";"))
    end++;
  g_autofree char *file = g_path_get_basename(source->path);
  g_autofree char *name =
      g_strdup_printf("%s %.*s", file, (int)strcspn(declaration->text, ";"), declaration->text);
  FoEditor editor = fo_editor_new(emitter->edits, source);
  fo_edit_span(
      &editor, end->span, FO_LAYER_GUARD,
      fo_text_of(&editor, ";\n#define fenv_outline fenv_outline_%08x\n", g_str_hash(name)));
  fo_editor_finish(&editor);
}
