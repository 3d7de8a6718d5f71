// One interval type under one name: the sample's, or that of a library in its fastest form. There
// the caller sets the mode once, for all of its work.
#ifndef NUMBER_H
#define NUMBER_H

#if defined USE_CGAL
#define CGAL_DISABLE_ROUNDING_MATH_CHECK
#define CGAL_NDEBUG
#include <CGAL/Interval_nt.h>
using Number = CGAL::Interval_nt_advanced;
#define SET_MODE CGAL::Protect_FPU_rounding<true> upward
inline double lower(const Number &x) {
  return x.inf();
}
inline double upper(const Number &x) {
  return x.sup();
}
#elif defined USE_BOOST
#include <boost/numeric/interval.hpp>
using Protected = boost::numeric::interval<double>;
using Number = boost::numeric::interval_lib::unprotect<Protected>::type;
#define SET_MODE Protected::traits_type::rounding upward
#else
#include "plain-interval.h"
using Number = Interval;
#define SET_MODE (void)0
inline double lower(const Number &x) {
  return x.lo;
}
inline double upper(const Number &x) {
  return x.hi;
}
#endif

struct Triangle {
  double ax, ay, bx, by, cx, cy;
};

Number dot(const Number *x, const Number *y, int n);
void horner(Number *values, const Number *x, int n, const Number *terms, int count);
void multiply(Number *c, const Number *a, const Number *b, int n);
void orient(int *signs, const Triangle *triangles, int n);

#endif
