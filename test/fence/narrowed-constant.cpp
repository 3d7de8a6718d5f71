// A constant that is narrowed without a warning draws none once a term of it is hidden.
// RUN: fenv-outline --launch %clangxx -Wconversion -Werror -c %s -o %t.o
#pragma STDC FENV_ACCESS ON

float less_half() { return (double)sizeof(long) - 0.5f; }
