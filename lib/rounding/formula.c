/* Spells what a macro stands for, so that a later build can be asked whether it still does. */
#include "rounding/formula.h"
#include <math.h>

enum { MAX_MACRO_DEPTH = 16 };

bool fo_formula_is_users(const FoMacro *macro) {
  return macro && !macro->is_system && !g_str_has_prefix(macro->name, "__");
}

static bool append_formula(GString *text, FoUnit *unit, const FoMacro *macro, unsigned depth) {
  FO_FOR_EACH (const char, word, macro->body) {
    const FoMacro *inner = fo_macro_named(unit, word);
    unsigned index;
    if (g_ptr_array_find_with_equal_func(macro->parameters, word, g_str_equal, &index))
      g_string_append_printf(text, "%u.5 ", index + 3);
    else if (g_ascii_isdigit(word[word[0] == '.']) ||
             (inner && !fo_formula_is_users(inner) && !inner->is_function_like) ||
             fo_is_one_of(word, "( ) + - * / << ? : < > int long float double"))
      g_string_append_printf(text, "%s ", word);
    else if (!inner || inner->is_function_like || inner->earlier || depth == MAX_MACRO_DEPTH ||
             text->len > 1000 || !append_formula(text, unit, inner, depth + 1))
      return false;
  }
  return true;
}

bool fo_formula_append(GString *text, FoUnit *unit, const FoMacro *macro) {
  return append_formula(text, unit, macro, 0);
}

static double read_sum(const char **text, bool *is_finite);

static double read_operand(const char **text, bool *is_finite) {
  char first = **text;
  double value = g_ascii_isdigit(first) || first == '.' ? g_ascii_strtod(*text, NULL) : 1;
  *text += strcspn(*text, " ");
  *text += **text == ' ';
  if (first == '(') {
    value = read_sum(text, is_finite);
    *text += **text == ')' ? 2 : 0;
  } else if (first == '-' || first == '+') {
    value = (first == '-' ? -1 : 1) * read_operand(text, is_finite);
  }
  return value;
}

static double read_product(const char **text, bool *is_finite) {
  double value = read_operand(text, is_finite);
  for (char sign; (sign = **text) == '*' || sign == '/';) {
    *text += 2;
    double operand = read_operand(text, is_finite);
    value = sign == '*' ? value * operand : value / operand;
    *is_finite &= isfinite(value) != 0;
  }
  return value;
}

static double read_sum(const char **text, bool *is_finite) {
  double value = read_product(text, is_finite);
  while (**text && **text != ')')
    value += read_product(text, is_finite);
  return value;
}

bool fo_formula_is_finite(const char *formula) {
  bool is_finite = true;
  read_sum(&formula, &is_finite);
  return is_finite;
}
