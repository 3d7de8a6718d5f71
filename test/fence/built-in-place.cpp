// A template that -i rewrites builds an object where it was built before.
// RUN: cp %s %t.cpp && fenv-outline -i %t.cpp -- -std=c++17
// RUN: %gxx -std=c++17 -O2 %t.cpp -o %t && %t
// RUN: %clangxx -std=c++17 -O2 %t.cpp -o %t && %t
struct Small {
  double room[2], *data = room;
  Small(double x, double y = 0) : room{x / 2, y} {}
  bool is_whole() const { return data == room; }
};

#pragma STDC FENV_ACCESS ON
template <class T> bool build(double x) {
  T a = T(x), b = T(x, x), c = static_cast<T>(x);
  auto d = T{x};
  return a.is_whole() && b.is_whole() && c.is_whole() && d.is_whole();
}

int main() { return !build<Small>(1); }
