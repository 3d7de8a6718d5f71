/* The last resort for a function that cannot be fenced: GCC compiles it without optimisation. */
#include "driver/driver.h"

static const char UNOPTIMISED[] = "GCC optimize ( \"O0\" , \"rounding-math\" , \"no-fast-math\" )";

/* The pragmas hold for the whole item, which includes any functions that are made for it. */
static void turn_optimiser_off(FoOutput *output, FoText *before) {
  const FoItem *item = output->function->code->item;
  FO_FOR_DIRECTIVES (directive, output->source, ((FoSpan){0, item->span.begin}))
    if (directive->words && g_str_equal(directive->words, UNOPTIMISED) &&
        fo_source_item_at(
            output->source,
            output->source->tokens[fo_source_live_token(output->source, directive->last, 1)]
                .span.begin) == item)
      return;
  fo_text_fresh_line(before);
  fo_text_add(before,
              "#ifndef __clang__\n#pragma GCC push_options\n"
              "#pragma GCC optimize(\"O0\", \"rounding-math\", \"no-fast-math\")\n#endif\n");
  FoText *after = fo_text_new(output->editor);
  fo_text_fresh_line(after);
  fo_text_add(after, "#ifndef __clang__\n#pragma GCC pop_options\n#endif\n");
  unsigned last = fo_node_last_token(output->tree->root);
  unsigned end =
      output->source->tokens[last + fo_token_is(&output->source->tokens[last + 1], ";")].span.end;
  fo_edit_span(output->editor, (FoSpan){end, end}, FO_LAYER_GUARD, after);
}

void fo_fallback_write(FoOutput *output) {
  if (!output->config->gcc)
    return;
  FoText *before = fo_text_new(output->editor);
  turn_optimiser_off(output, before);
  unsigned offset = fo_layout_before(output->function->code->item, false);
  if (!fo_text_is_empty(before))
    fo_edit_span(output->editor, (FoSpan){offset, offset}, FO_LAYER_JUMP, before);
}

void fo_fallback_explain(const FoOutput *output, FoReason reason, GPtrArray *diagnostics) {
  fo_explain_at(diagnostics, FO_WARNING, "unoptimised", output->source, reason.offset,
                "cannot fence '%s'%s: %s", output->function->name,
                output->config->gcc ? ", so GCC will compile it without optimisation" : "",
                reason.message);
}
