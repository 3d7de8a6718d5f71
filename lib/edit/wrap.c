/* Breaks the lines that a rewrite has made too long. It only turns white space between tokens into
 * a line end, which no macro can tell from a blank (C17 6.10.3.2p2), and leaves directives alone.
 */
#include "edit/output.h"

enum {
  TAB_WIDTH = 4,
  COST_OF_LINE = 20,
  COST_OF_LEVEL = 12,
  COST_OF_SPLIT_CALL = 80,
  COST_OF_ANGLE = 60,
  COST_OF_OVERFLOW = 1000
};

/* White space between two tokens. */
typedef struct {
  FoSpan span;
  int depth, blocks; /* The brackets that are open, and those of them that hold statements. */
  int cost;
  bool parts_statements;
} Gap;

typedef struct {
  const char *text, *line_end, *step;
  unsigned size;
  GArray *gaps;   /* Of the line in hand. */
  FoSpan aligned; /* Its indentation for further lines, if its statement has such; else empty. */
  GString *out;
} Wrapper;

unsigned fo_width_of(const char *text, FoSpan span) {
  unsigned width = 0;
  for (unsigned i = span.begin; i < span.end; i++)
    width += text[i] == '\t' ? TAB_WIDTH : (text[i] & 0xC0) != 0x80 && text[i] != '\r';
  return width;
}

/* A break after a looser operator reads better. */
static int cost_between(const char *before, const char *next) {
  static const char *const LOOSEST_FIRST[] = {",;", "=", "?:", "|", "&", "<>", "+-", "*/%"};
  if (strchr("?:", *next) && next[1] == ' ')
    return 4;
  if (strchr("=+-*/%<>&|!", *next) && (next[1] == ' ' || next[2] == ' '))
    return 200;
  bool compares = *before == '=' && strchr("=!<>", before[-1]);
  for (int i = 0; i < (int)G_N_ELEMENTS(LOOSEST_FIRST); i++)
    if (strchr(LOOSEST_FIRST[i], compares ? '<' : *before))
      return *before == '?' || *before == ':' ? 20 : 2 * i;
  return *before == ')' && fo_is_word_byte(*next) ? 6 : 40;
}

static bool is_own_call(const char *line, const char *open) {
  const char *name = open;
  while (name > line && fo_is_word_byte(name[-1]))
    name--;
  return g_str_has_prefix(name, "FENV_") || memmem(name, open - name, "_fenv_", 6);
}

/* Whether the braces around `at` hold a statement on this line, and so no initializer. */
static bool holds_statement(const char *at) {
  int depth = 0;
  for (; depth >= 0 && !strchr(";\n", *at); at++)
    depth += (*at == '{') - (*at == '}');
  return depth >= 0 && *at == ';';
}

/* Reads one line, with any that a splice or a token joins to it. Returns its end. */
static unsigned find_gaps(Wrapper *wrapper, unsigned begin) {
  const char *text = wrapper->text;
  const char *end = text + wrapper->size;
  const char *at = text + begin + strspn(text + begin, " \t");
  Gap gap = {0};
  int angles = 0; /* Those of template arguments, which have no blank before them. */
  g_array_set_size(wrapper->gaps, 0);
  while (at < end && *at != '\n') {
    const char *token = at;
    const char *stop = fo_token_end(token, end);
    at = stop + strspn(stop, " \t");
    bool opens = *token == '{' && gap.depth == 0 && holds_statement(at);
    bool closes = *token == '}' && gap.depth == 0;
    gap.blocks = MAX(gap.blocks + opens - closes, 0);
    angles += *token == '<' && token > text && fo_is_word_byte(token[-1]) &&
              token[strcspn(token, ">;\n")] == '>';
    angles -= *token == '>' && angles > 0 && token[-1] != '-';
    gap.depth += opens || closes ? 0 : !!strchr("([{", *token) - !!strchr(")]}", *token);
    if (!g_str_has_prefix(token, "/*")) /* A comment goes with the statement before it. */
      gap.parts_statements = opens || (gap.depth == 0 && *token == ';') ||
                             (closes && (fo_is_word_byte(*at) || *at == '}') &&
                              !g_str_has_prefix(at, "else") && !g_str_has_prefix(at, "while"));
    bool opens_literal = *token == '{' && token > text && token[-1] == ')' && !opens &&
                         memmem(text + begin, token - text - begin, "_fenv_", 6);
    if ((at == stop && !opens_literal && !(*token == '(' && is_own_call(text + begin, token))) ||
        strchr("\r\n\\#", *at) || (at[0] == '/' && strchr("/*", at[1])))
      continue;
    gap.span = (FoSpan){stop - text, at - text};

    gap.cost = (COST_OF_LEVEL * gap.depth) + (COST_OF_ANGLE * angles) +
               (opens_literal ? 0
                : at == stop  ? COST_OF_SPLIT_CALL
                              : cost_between(stop - 1, at));
    g_array_append_val(wrapper->gaps, gap);
  }
  return at - text;
}

static void append(Wrapper *wrapper, FoSpan span) {
  g_string_append_len(wrapper->out, wrapper->text + span.begin, span.end - span.begin);
}

/* Writes the text of `span` with the cheapest breaks among its `count` gaps. */
static void write_statement(Wrapper *wrapper, const char *indent, FoSpan span, const Gap *gaps,
                            unsigned count) {
  FoSpan aligned = wrapper->aligned;
  g_autofree char *inner =
      aligned.begin < aligned.end
          ? g_strndup(wrapper->text + aligned.begin, aligned.end - aligned.begin)
          : g_strconcat(indent, wrapper->step, wrapper->step, NULL);
  /* For the line that starts at each place: the cost of the rest, and the gap that ends it. */
  g_autofree long *costs = g_new0(long, count + 2);
  g_autofree unsigned *ends = g_new0(unsigned, count + 1);
  for (unsigned i = count + 1; i-- > 0;) {
    const char *margin = i > 0 ? inner : indent;
    unsigned width = fo_width_of(margin, (FoSpan){0, strlen(margin)});
    unsigned from = i > 0 ? gaps[i - 1].span.end : span.begin;
    for (unsigned k = i; k <= count && (k == i || width <= FO_LINE_WIDTH); k++) {
      unsigned to = k < count ? gaps[k].span.begin : span.end;
      width += fo_width_of(wrapper->text, (FoSpan){from, to});
      from = to;
      long cost = (k < count ? COST_OF_LINE + gaps[k].cost + costs[k + 1] : 0) +
                  (width > FO_LINE_WIDTH ? COST_OF_OVERFLOW + width : 0);
      if (k == i || cost <= costs[i]) {
        costs[i] = cost;
        ends[i] = k;
      }
    }
  }
  g_string_append(wrapper->out, indent);
  for (unsigned k = ends[0]; k < count; k = ends[k + 1]) {
    append(wrapper, (FoSpan){span.begin, gaps[k].span.begin});
    g_string_append(g_string_append(wrapper->out, wrapper->line_end), inner);
    span.begin = gaps[k].span.end;
  }
  append(wrapper, span);
}

static bool ends_in_condition(const char *text, unsigned end) {
  end -= end > 0 && text[end - 1] == '\r';
  return end >= 2 &&
         (g_str_has_prefix(text + end - 2, "&&") || g_str_has_prefix(text + end - 2, "||"));
}

/* The parts of a condition that has several lines already stay aligned. */
static FoSpan find_alignment(const Wrapper *wrapper, FoSpan line) {
  const char *text = wrapper->text;
  bool goes_on = line.end < wrapper->size && ends_in_condition(text, line.end);
  if (!goes_on && !(line.begin > 0 && ends_in_condition(text, line.begin - 1)))
    return (FoSpan){0, 0};
  unsigned begin = goes_on ? line.end + 1 : line.begin;
  return (FoSpan){begin, begin + strspn(text + begin, " \t")};
}

/* Each statement gets a line of its own. */
static void write_line(Wrapper *wrapper, FoSpan line) {
  const Gap *gaps = (Gap *)wrapper->gaps->data;
  unsigned count = wrapper->gaps->len;
  wrapper->aligned = find_alignment(wrapper, line);
  unsigned margin = strspn(wrapper->text + line.begin, " \t");
  g_autoptr(GString) indent = g_string_new_len(wrapper->text + line.begin, margin);
  line.begin += margin;
  unsigned first = 0;
  for (unsigned i = 0; i < count; i++) {
    if (!gaps[i].parts_statements)
      continue;
    write_statement(wrapper, indent->str, (FoSpan){line.begin, gaps[i].span.begin}, gaps + first,
                    i - first);
    g_string_append(wrapper->out, wrapper->line_end);
    line.begin = gaps[i].span.end;
    first = i + 1;
    g_string_truncate(indent, margin);
    int level = gaps[i].blocks - (wrapper->text[line.begin] == '}');
    /* The brace of a block that began on an earlier line. */
    if (level < 0 && g_str_has_suffix(indent->str, wrapper->step))
      g_string_truncate(indent, margin -= strlen(wrapper->step));
    for (; level > 0; level--)
      g_string_append(indent, wrapper->step);
  }
  write_statement(wrapper, indent->str, line, count ? gaps + first : NULL, count - first);
}

void fo_wrap_lines(GString *text, GBytes *original) {
  g_autofree char *before = g_strndup(g_bytes_get_data(original, NULL), g_bytes_get_size(original));
  g_auto(GStrv) lines = g_strsplit(before, "\n", 0);
  g_autoptr(GHashTable) old = g_hash_table_new(g_str_hash, g_str_equal);
  for (char **line = lines; line && *line; line++)
    if (fo_width_of(*line, (FoSpan){0, strlen(*line)}) > FO_LINE_WIDTH)
      g_hash_table_add(old, g_strstrip(*line));
  g_autofree char *step = fo_layout_step_of(before, strlen(before));
  g_autoptr(GArray) gaps = g_array_new(FALSE, FALSE, sizeof(Gap));
  g_autoptr(GString) out = g_string_sized_new(text->len);
  Wrapper wrapper = {text->str, "\n", step, text->len, gaps, {0, 0}, out};
  for (FoSpan line = {0, 0}; line.begin < text->len; line.begin = line.end + 1) {
    line.end = find_gaps(&wrapper, line.begin);
    wrapper.line_end = line.end > 0 && text->str[line.end - 1] == '\r' ? "\r\n" : "\n";
    g_autofree char *words = g_strstrip(g_strndup(text->str + line.begin, line.end - line.begin));
    const char *first = words + (g_str_has_prefix(words, "\xEF\xBB\xBF") ? 3 : 0);
    bool may_be_directive = *first == '#' || *first == '%' || (*first == '/' && strchr(first, '#'));
    if (fo_width_of(text->str, line) > FO_LINE_WIDTH && !may_be_directive && !strchr(words, '\n') &&
        !g_hash_table_contains(old, words))
      write_line(&wrapper, line);
    else
      append(&wrapper, line);
    append(&wrapper, (FoSpan){line.end, MIN(line.end + 1, text->len)});
  }
  g_string_append_len(g_string_truncate(text, 0), out->str, (gssize)out->len);
}
