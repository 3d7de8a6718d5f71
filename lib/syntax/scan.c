/* Turns Clang's raw tokens of a file into tokens, directives and macro calls. Only files that
 * may be edited are scanned. */
#include "syntax/libclang.h"

enum { PAGE_BYTES = 64 };

/* The start of a token or a comment. `raw` is NULL in an insertion, which Clang has not read. */
typedef struct {
  unsigned offset;
  CXTokenKind kind;
  const CXToken *raw;
} Lexeme;

static const struct {
  const char *names;
  FoDirectiveKind kind;
} DIRECTIVES[] = {
    {"if ifdef ifndef", FO_IF},  {"else elif elifdef elifndef", FO_ELSE},     {"endif", FO_ENDIF},
    {"define undef", FO_DEFINE}, {"include include_next import", FO_INCLUDE}, {"line", FO_LINE},
    {"pragma", FO_PRAGMA},
};

unsigned fo_source_token_at(const FoSource *source, unsigned offset) {
  /* The first token of each page of text is on record, which keeps the search in the cache. */
  const unsigned *page = source->pages + (MIN(offset, source->size) / PAGE_BYTES);
  return page[0] +
         fo_lower_bound(source->tokens + page[0], sizeof(FoToken), page[1] - page[0], offset);
}

unsigned fo_source_live_token(const FoSource *source, unsigned token, int step) {
  while (token < source->token_count &&
         (source->tokens[token].in_directive || source->tokens[token].dead))
    token += step;
  return MIN(token, source->token_count);
}

unsigned fo_source_closing(const FoSource *source, unsigned token) {
  for (int depth = 0; token < source->token_count; token++) {
    depth += fo_token_is(&source->tokens[token], "(") - fo_token_is(&source->tokens[token], ")");
    if (depth == 0)
      break;
  }
  return token;
}

FoDirective *fo_source_directive_at(const FoSource *source, unsigned offset) {
  const GArray *all = source->directives;
  return &g_array_index(all, FoDirective,
                        fo_lower_bound(all->data, sizeof(FoDirective), all->len - 1, offset));
}

FoDirective *fo_source_arm_at(const FoSource *source, unsigned offset) {
  FoDirective *next = fo_source_directive_at(source, offset);
  if (next == (FoDirective *)source->directives->data)
    return NULL;
  return next[-1].kind == FO_IF || next[-1].kind == FO_ELSE ? next - 1 : next[-1].arm;
}

/* The first line end in the white space `gap` that no backslash splices, or gap.end. */
static unsigned find_line_end(const FoSource *source, FoSpan gap) {
  bool spliced = false;
  for (unsigned i = gap.begin; i < gap.end; i++) {
    char c = source->text[i];
    bool ends = c == '\n' || c == '\r';
    if (ends && !spliced)
      return i;
    if (c == '\\' || (ends && !(c == '\r' && source->text[i + 1] == '\n')))
      spliced = c == '\\';
  }
  return gap.end;
}

static FoToken read_token(FoSource *source, const Lexeme *lexeme, FoSpan span) {
  FoToken token = {
      .span = span, .text = source->text + span.begin, .length = span.end - span.begin};
  token.is_word = lexeme->kind == CXToken_Identifier || lexeme->kind == CXToken_Keyword;
  if (token.is_word && memchr(token.text, '\\', token.length)) {
    token.text =
        fo_string(source->unit->arena, clang_getTokenSpelling(source->unit->tu, *lexeme->raw));
    token.length = strlen(token.text);
  }
  /* A splice before a token counts as a part of it. */
  while (token.length > 1 && token.text[0] == '\\' && g_ascii_isspace(token.text[1]))
    do {
      token.text++;
      token.length--;
    } while (token.length > 1 && g_ascii_isspace(token.text[0]));
  return token;
}

static void add_directive(FoSource *source, FoDirective *directive) {
  const FoToken *name = &source->tokens[MIN(directive->first + 1, directive->last)];
  directive->kind = g_ascii_isdigit(name->text[0]) ? FO_LINE : FO_OTHER_DIRECTIVE;
  for (size_t i = 0; i < G_N_ELEMENTS(DIRECTIVES); i++)
    if (fo_token_is_one_of(name, DIRECTIVES[i].names))
      directive->kind = DIRECTIVES[i].kind;
  if (directive->kind == FO_PRAGMA) {
    GString *words = fo_arena_string(source->unit->arena);
    for (unsigned i = directive->first + 2; i <= directive->last; i++)
      g_string_append_len(g_string_append(words, words->len ? " " : ""), source->tokens[i].text,
                          source->tokens[i].length);
    directive->words = words->str;
  }
  g_array_append_val(source->directives, *directive);
}

/* Spells the operand of _Pragma as FoDirective.words does. */
static const char *operator_words(FoArena *arena, const FoToken *literal) {
  GString *words = fo_arena_string(arena);
  const char *end = literal->text + literal->length - 1;
  for (const char *c = (const char *)memchr(literal->text, '"', literal->length) + 1; c < end;
       c++) {
    if (g_ascii_isspace(*c) || *c == '\\')
      continue;
    if (words->len && !(fo_is_word_byte(c[-1]) && fo_is_word_byte(*c)))
      g_string_append_c(words, ' ');
    g_string_append_c(words, *c);
  }
  return words->str;
}

/* Makes a directive of a `_Pragma ( "..." )` that ends with the last token read. */
static void add_operator(FoSource *source) {
  unsigned last = source->token_count - 1;
  FoToken *tokens = source->tokens + last - 3;
  if (!fo_token_is(&tokens[0], "_Pragma") || tokens[0].in_directive ||
      !fo_token_is(&tokens[3], ")") || tokens[2].text[tokens[2].length - 1] != '"')
    return;
  FoDirective directive = {.span = fo_source_span(source, last - 3, last),
                           .first = last - 3,
                           .last = last,
                           .kind = FO_PRAGMA,
                           .is_operator = true,
                           .words = operator_words(source->unit->arena, &tokens[2])};
  g_array_append_val(source->directives, directive);
  for (int i = 0; i < 4; i++)
    tokens[i].in_directive = true;
}

/* An insertion has only words, numbers and single marks. */
static void lex_insertion(const FoSource *source, FoSpan span, GArray *lexemes) {
  for (const char *c = source->text + span.begin; c < source->text + span.end; c++) {
    CXTokenKind kind = g_ascii_isalpha(*c) ? CXToken_Identifier : CXToken_Punctuation;
    if (!g_ascii_isspace(*c) && !(fo_is_word_byte(*c) && fo_is_word_byte(c[-1])))
      g_array_append_val(lexemes, ((Lexeme){c - source->text, kind, NULL}));
  }
}

/* The array ends with one at the end of the file. */
static GArray *list_lexemes(const FoSource *source, const CXToken *raw, unsigned count) {
  GArray *lexemes = g_array_sized_new(FALSE, FALSE, sizeof(Lexeme), count + 1);
  for (unsigned i = 0, inserted = 0; i <= count; i++) {
    Lexeme lexeme = {source->size, CXToken_Punctuation, NULL};
    if (i < count) {
      clang_getFileLocation(clang_getTokenLocation(source->unit->tu, raw[i]), NULL, NULL, NULL,
                            &lexeme.offset);
      lexeme =
          (Lexeme){fo_source_shift(source, lexeme.offset), clang_getTokenKind(raw[i]), &raw[i]};
    }
    while (fo_source_insertion(source, inserted).end <= lexeme.offset)
      lex_insertion(source, fo_source_insertion(source, inserted++), lexemes);
    g_array_append_val(lexemes, lexeme);
  }
  return lexemes;
}

/* Only white space and splices lie between tokens. Asking libclang for the end costs twice as much.
 */
static unsigned trim_end(const FoSource *source, FoSpan span) {
  const char *text = source->text;
  for (bool ends_line = false; span.end > span.begin + 1; span.end--) {
    char c = text[span.end - 1];
    if (!g_ascii_isspace(c) && c != '\v' && !(c == '\\' && ends_line))
      break;
    ends_line = c == '\n' || c == '\r' || (ends_line && c != '\\');
  }
  return span.end;
}

static void read_tokens(FoSource *source, const Lexeme *lexemes, unsigned count) {
  FoDirective directive = {0};
  bool in_directive = false;
  bool line_is_new = true;
  unsigned done = 0;
  for (unsigned i = 0; i <= count; i++) {
    FoSpan span = {lexemes[i].offset, source->size};
    if (i < count)
      span.end = trim_end(source, (FoSpan){span.begin, lexemes[i + 1].offset});
    unsigned line_end = find_line_end(source, (FoSpan){done, span.begin});
    if (line_end < span.begin || i == count) {
      directive.span.end = line_end;
      directive.last = source->token_count - 1;
      if (in_directive)
        add_directive(source, &directive);
      in_directive = false;
      line_is_new = true;
    }
    done = span.end;
    if (i == count)
      break;
    if (lexemes[i].kind == CXToken_Comment) {
      g_array_append_val(source->comments, span);
      continue;
    }
    FoToken token = read_token(source, &lexemes[i], span);
    if (line_is_new && fo_token_is_one_of(&token, "# %: ?\?=")) {
      directive = (FoDirective){.span = span, .first = source->token_count};
      in_directive = true;
    }
    line_is_new = false;
    token.in_directive = in_directive;
    source->tokens[source->token_count++] = token;
    if (source->token_count >= 4)
      add_operator(source);
  }
  FoSpan end = {source->size, source->size};
  source->tokens[source->token_count] = (FoToken){.span = end, .text = ""};
  directive = (FoDirective){.span = end, .kind = FO_OTHER_DIRECTIVE};
  g_array_append_val(source->directives, directive);
}

static void index_pages(FoSource *source) {
  unsigned count = (source->size / PAGE_BYTES) + 2;
  source->pages = fo_arena_alloc(source->unit->arena, count * sizeof *source->pages);
  for (unsigned page = 0, token = 0; page < count; page++) {
    while (token < source->token_count && source->tokens[token].span.begin < page * PAGE_BYTES)
      token++;
    source->pages[page] = token;
  }
}

static void link_conditionals(FoSource *source) {
  FoDirective *arm = NULL;
  FO_FOR_DIRECTIVES (directive, source, ((FoSpan){0, source->size})) {
    directive->arm = arm;
    if (directive->kind == FO_IF) {
      directive->opener = arm = directive;
    } else if (arm && (directive->kind == FO_ELSE || directive->kind == FO_ENDIF)) {
      arm->next_arm = directive;
      directive->opener = arm->opener;
      directive->arm = arm->arm;
      arm = directive->kind == FO_ELSE ? directive : arm->arm;
      if (directive->kind == FO_ENDIF)
        for (FoDirective *member = directive->opener; member; member = member->next_arm)
          member->closer = directive;
    }
  }
}

static FoSpan span_of(const FoSource *source, CXSourceRange range) {
  FoSpan span = fo_range_span(range);
  return (FoSpan){fo_source_shift(source, span.begin),
                  fo_source_shift(source, MAX(span.end, 1U) - 1) + 1};
}

static void mark_dead(FoSource *source) {
  CXSourceRangeList *skipped = clang_getSkippedRanges(source->unit->tu, source->file);
  for (unsigned i = 0; i < skipped->count; i++) {
    FoSpan span = span_of(source, skipped->ranges[i]);
    FO_FOR_TOKENS (token, source, span)
      token->dead = true;
    FO_FOR_DIRECTIVES (directive, source, span)
      directive->dead = directive->span.end < span.end;
  }
  clang_disposeSourceRangeList(skipped);
}

/* Whether the expansion may end with the name of a function-like macro (C17 6.10.3.4). */
static bool may_take_more(FoSource *source, const FoMacroCall *call) {
  if (!fo_token_is(&source->tokens[call->last + 1], "("))
    return false;
  const FoMacro *macro = fo_macro_called(source->unit, call);
  return macro && !fo_macro_is_own(macro->name) &&
         (macro->is_function_like || fo_macro_ends_with_macro(source->unit, macro));
}

static void number_arguments(FoSource *source, FoMacroCall *call) {
  FoToken *first = &source->tokens[call->first];
  call->parent = first->call;
  call->parent_argument = first->argument;
  call->depth = call->parent ? call->parent->depth + 1 : 1;
  int depth = 0;
  int argument = 0;
  for (FoToken *token = first; token <= &source->tokens[call->last]; token++) {
    depth -= fo_token_is(token, ")");
    bool separates = depth == 1 && fo_token_is(token, ",");
    token->call = call;
    token->argument = (short)(depth == 0 || separates ? -1 : argument);
    argument = MIN(argument + separates, G_MAXSHORT);
    depth += fo_token_is(token, "(");
  }
}

static int compare_calls(const void *left, const void *right) {
  const FoMacroCall *a = left;
  const FoMacroCall *b = right;
  return (a->first > b->first) - (a->first < b->first);
}

static void read_calls(FoSource *source) {
  for (unsigned i = 0; i < source->expansions->len; i++) {
    FoMacroCall call = {.cursor = &g_array_index(source->expansions, CXCursor, i)};
    FoSpan span = span_of(source, clang_getCursorExtent(fo_macro_call_cursor(&call)));
    call.first = fo_source_token_at(source, span.begin);
    call.last = MAX(fo_source_token_at(source, span.end), call.first + 1) - 1;
    if (call.first == source->token_count || source->tokens[call.first].in_directive)
      continue;
    if (may_take_more(source, &call)) {
      call.last = MIN(fo_source_closing(source, call.last + 1), source->token_count - 1);
      call.takes_more = true;
    }
    g_array_append_val(source->calls, call);
  }
  g_array_sort(source->calls, compare_calls);
  for (unsigned i = 0; i < source->calls->len; i++) {
    FoMacroCall *call = &g_array_index(source->calls, FoMacroCall, i);
    if (i == 0 || call[-1].first != call->first)
      number_arguments(source, call);
  }
}

/* A macro that gives only pragmas does not count: to lose track of it changes no value. */
static void mark_written_out(FoSource *source) {
  for (unsigned i = 0; source->draft && i < source->draft->patches->len; i++) {
    const FoPatch *patch = &g_array_index(source->draft->patches, FoPatch, i);
    bool has_code = false;
    FO_FOR_TOKENS (token, source, patch->span)
      has_code |= patch->transparent && !token->in_directive;
    FO_FOR_TOKENS (token, source, patch->span)
      token->stands_for_call |= has_code;
  }
}

void fo_source_scan(FoSource *source) {
  if (source->tokens)
    return;
  FoUnit *unit = source->unit;
  CXSourceRange all = clang_getRange(fo_source_location(source, fo_source_start(source)),
                                     fo_source_location(source, source->size));
  CXToken *raw = NULL;
  unsigned count = 0;
  clang_tokenize(unit->tu, all, &raw, &count);
  g_autoptr(GArray) lexemes = list_lexemes(source, raw, count);
  source->tokens = fo_arena_alloc(unit->arena, lexemes->len * sizeof(FoToken));
  source->comments = fo_arena_array(unit->arena, sizeof(FoSpan));
  source->directives = fo_arena_array(unit->arena, sizeof(FoDirective));
  source->calls = fo_arena_array(unit->arena, sizeof(FoMacroCall));
  read_tokens(source, (const Lexeme *)lexemes->data, lexemes->len - 1);
  clang_disposeTokens(unit->tu, raw, count);
  index_pages(source);
  link_conditionals(source);
  mark_dead(source);
  mark_written_out(source);
  read_calls(source);
}

const FoToken *fo_source_neighbour(const FoSource *source, unsigned token, int step) {
  while (token > 0 || step > 0) {
    token += step;
    if (!source->tokens[token].in_directive)
      break;
  }
  return &source->tokens[token];
}
