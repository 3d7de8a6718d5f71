/* The parts of statements, which libclang leaves to be told from their places and their text. */
#include "syntax/libclang.h"
#include "syntax/macro.h"

/* libclang leaves out the clauses that are empty, so the semicolons tell which are there. */
static FoLoop for_loop(const FoNode *node) {
  FoLoop loop = {.body = fo_node_last_child(node), .is_certain = true};
  FoNode *third = fo_node_child(node, 2);
  if (third && fo_node_next(third) == loop.body && fo_node_child(node, 1)->kind != FO_VAR_DECL)
    return (FoLoop){(FoNode *)node + 1, fo_node_child(node, 1), third, loop.body, true};
  FoSource *source = node->tree->source;
  FO_FOR_CHILDREN (clause, (FoNode *)node) {
    if (clause == loop.body)
      break;
    if (!source || clause->kind == FO_VAR_DECL || fo_node_obstacle(clause) ||
        source->tokens[fo_node_name_token(node)].call)
      return (FoLoop){.body = loop.body};
    if (fo_token_is(
            &source->tokens[fo_source_live_token(source, fo_node_first_token(clause) - 1, -1)],
            "("))
      loop.init = clause;
    else if (fo_token_is(
                 &source->tokens[fo_source_live_token(source, fo_node_last_token(clause) + 1, 1)],
                 ";"))
      loop.condition = clause;
    else
      loop.step = clause;
  }
  return loop;
}

bool fo_node_repeats(const FoNode *node) {
  long long condition = 1;
  if (node->kind == FO_DO_STMT)
    fo_node_integer(fo_node_last_child(node), &condition);
  return fo_node_is_loop(node) && condition != 0;
}

FoLoop fo_node_loop(const FoNode *loop) {
  FoNode *first = (FoNode *)loop + 1;
  FoNode *last = fo_node_last_child(loop);
  if (loop->kind == FO_FOR_STMT)
    return for_loop(loop);
  if (loop->kind == FO_DO_STMT)
    return (FoLoop){.condition = last, .body = first, .is_certain = true};
  if (loop->kind == FO_WHILE_STMT && fo_node_end(first) == last)
    return (FoLoop){.condition = first, .body = last, .is_certain = true};
  return (FoLoop){.body = last};
}

/* Of three children, the first two are expressions in `if (a; b) c;` and in `if (a) b; else c;`. */
static bool is_initializer(FoNode *first) {
  const FoNode *second = fo_node_next(first);
  const FoNode *third = fo_node_next(second);
  if (!third || !fo_kind_is_expression(second->kind) || fo_node_next(third))
    return third && fo_node_next(third);
  FoSource *source = first->tree->source;
  return source && !fo_node_obstacle(first) &&
         fo_token_is(
             &source->tokens[fo_source_live_token(source, fo_node_last_token(first) + 1, 1)], ";");
}

FoBranches fo_node_branches(const FoNode *statement) {
  FoNode *first = (FoNode *)statement + 1;
  if (first->kind == FO_COMPOUND_STMT)
    return (FoBranches){NULL, first, fo_node_next(first)};
  FoNode *second = fo_node_next(first);
  if (fo_kind_is_expression(first->kind) && second->kind != FO_VAR_DECL && !is_initializer(first))
    return (FoBranches){first, second, fo_node_next(second)};
  FoNode *condition = second->kind == FO_VAR_DECL ? fo_node_next(second) : second;
  FoNode *yes = fo_node_next(condition);
  return (FoBranches){condition, yes, yes ? fo_node_next(yes) : NULL};
}

bool fo_node_is_constexpr_if(FoNode *node) {
  return node->kind == FO_IF_STMT &&
         fo_token_is(&node->tree->source->tokens[fo_node_first_token(node) + 1], "constexpr");
}

bool fo_node_negates_consteval(const FoNode *statement) {
  CXTranslationUnit tu = statement->tree->unit->tu;
  CXToken *tokens = NULL;
  unsigned count = 0;
  clang_tokenize(tu,
                 clang_getRange(clang_getCursorLocation(fo_node_cursor(statement)),
                                clang_getCursorLocation(fo_node_cursor(statement + 1))),
                 &tokens, &count);
  bool negates = count > 1 && fo_is_one_of(fo_string(statement->tree->arena,
                                                     clang_getTokenSpelling(tu, tokens[1])),
                                           "! not");
  clang_disposeTokens(tu, tokens, count);
  return negates;
}

unsigned fo_statement_last_token(FoNode *statement) {
  const FoNode *tail = statement;
  while (fo_kind_is_statement(tail->kind) && tail->size > 1 && tail->kind != FO_COMPOUND_STMT &&
         tail->kind != FO_DECL_STMT && tail->kind != FO_DO_STMT)
    tail = fo_node_last_child(tail);
  unsigned last = fo_node_last_token(statement);
  bool is_whole =
      tail->kind == FO_COMPOUND_STMT || tail->kind == FO_DECL_STMT || tail->kind == FO_NULL_STMT;
  return is_whole ? last : fo_source_live_token(statement->tree->source, last + 1, 1);
}

FoSpan fo_statement_span(FoNode *statement) {
  return fo_source_span(statement->tree->source, fo_node_first_token(statement),
                        fo_statement_last_token(statement));
}

/* The directives just before the statement lie here. */
static FoSpan gap_before(FoNode *statement) {
  const FoToken *before =
      fo_source_neighbour(statement->tree->source, fo_node_first_token(statement), -1);
  return (FoSpan){before->span.end, fo_node_span(statement).begin};
}

bool fo_statement_may_be_body(FoNode *statement) {
  const FoSource *source = statement->tree->source;
  const FoToken *before = fo_source_neighbour(source, fo_node_first_token(statement), -1);
  return !source->config->is_for_one_build && before->dead && !fo_token_is_one_of(before, "; { }");
}

bool fo_statement_may_be_governed(FoNode *statement) {
  FoSource *source = statement->tree->source;
  if (source->config->is_for_one_build)
    return false;
  FoSpan gap = gap_before(statement);
  FO_FOR_DIRECTIVES (directive, source, gap)
    if (directive->dead && directive->words && g_str_has_prefix(directive->words, "omp "))
      return true;
  return fo_statement_may_be_body(statement) ||
         fo_macro_prefix(source, fo_node_first_token(statement));
}

bool fo_statement_follows_arm(FoNode *statement) {
  const FoSource *source = statement->tree->source;
  if (source->config->is_for_one_build || !fo_node_is_placed(statement) ||
      fo_node_first_token(statement) == 0)
    return false;
  unsigned before = fo_source_live_token(source, fo_node_first_token(statement) - 1, -1);
  return before < source->token_count &&
         fo_source_arm_at(source, source->tokens[before].span.begin) !=
             fo_source_arm_at(source, fo_node_span(statement).begin);
}

bool fo_function_has_old_style(FoNode *function) {
  const FoSource *source = function->tree->source;
  unsigned last = fo_source_live_token(source, fo_node_first_token(fo_node_body(function)) - 1, -1);
  return fo_token_is(&source->tokens[last], ";");
}

bool fo_function_says(FoNode *function, const char *words) {
  FoSpan heading = fo_node_span(function);
  if (fo_node_body(function))
    heading.end = fo_node_span(fo_node_body(function)).begin;
  FO_FOR_TOKENS (token, function->tree->source, heading)
    if (fo_token_is_one_of(token, words))
      return true;
  return false;
}

bool fo_statement_ends_in(const FoNode *node, bool (*is_end)(const FoNode *)) {
  if (node->kind == FO_IF_STMT) {
    FoBranches branches = fo_node_branches(node);
    return branches.no && fo_statement_ends_in(branches.yes, is_end) &&
           fo_statement_ends_in(branches.no, is_end);
  }
  if (node->kind == FO_COMPOUND_STMT)
    return node->size > 1 && fo_statement_ends_in(fo_node_last_child(node), is_end);
  return is_end(node);
}
