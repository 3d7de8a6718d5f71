/* Each gives the width of the bounds on a quotient. Without FENV_ACCESS, GCC makes it 0. */
double width(double *x, int n);
double first(double *x, int n);
double second(double *x, int n);
