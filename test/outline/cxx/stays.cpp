// Blocks that a lambda would change stay in place, with the reason.
// RUN: %check --warns %s
#include "test.h"
#include <string.h>
#include <string>

struct Text {
  Text(std::string from) : text(from) {}
  Text(const Text &other) : text(other.text) {}
  std::string text;
};

static Text in_a_loop(double x) {
  for (int i = 0; i < 3; i++) {
    x = x * 2;
    {
      // SAYS: :[[@LINE+1]]:1: warning: {{.*}}would have to be copied{{.*}} [return-value]
#pragma STDC FENV_ACCESS ON
      const std::string prefix = "over ";
      if (x / 2 > 1)
        return prefix + "one";
    }
  }
  return std::string();
}

struct Linked {
  std::string text;
  const Linked *self = this;
};

static Linked linked(double x) {
  for (int i = 0; i < 3; i++) {
    x = x * 2;
    {
      // SAYS: :[[@LINE+1]]:1: warning: {{.*}} [return-value]
#pragma STDC FENV_ACCESS ON
      if (x / 2 > 1)
        return {std::to_string(x / 2)};
    }
  }
  return {};
}

struct Flags {
  unsigned low : 1, high : 1;
};

static int bit_field(const Flags (&all)[1]) {
  int count = 0;
  for (auto [low, high] : all) {
    // SAYS: :[[@LINE+1]]:1: warning: {{.*}}bound to a bit-field{{.*}} [capture]
#pragma STDC FENV_ACCESS ON
    count += low + high;
  }
  return count;
}

struct Scope {
  Scope(const char *caller = __builtin_FUNCTION()) : name(caller) {}
  const char *name;
};

static const char *recorded() {
  {
    // SAYS: :[[@LINE+1]]:1: warning: {{.*}}name the lambda as its caller{{.*}} [caller-name]
#pragma STDC FENV_ACCESS ON
    Scope scope;
    return scope.name;
  }
}

struct Log {
  const char *where(const char *caller = __builtin_FUNCTION()) { return caller; }
};

template <typename T> static const char *dependent(T log) {
  {
    // SAYS: :[[@LINE+1]]:1: warning: {{.*}} [caller-name]
#pragma STDC FENV_ACCESS ON
    return log.where();
  }
}

#pragma STDC FENV_ACCESS ON
static double given(double x = opaque(1) / 3) { return x; }
#pragma STDC FENV_ACCESS OFF

static double strict_default() {
  double x = given();
  {
    // SAYS: :[[@LINE+1]]:1: warning: {{.*}}a default argument of 'given'{{.*}} [host-uses-environment]
#pragma STDC FENV_ACCESS ON
    x *= 3;
  }
  return x;
}

int main() {
  const Linked made = linked(1);
  EXPECT(made.self == &made);
  EXPECT(in_a_loop(1).text == "over one" && bit_field({{1, 0}}) == 1);
  EXPECT(!strncmp(dependent(Log()), "dependent", 9));
  EXPECT(!strcmp(recorded(), "recorded") && strict_default() == 1);
}
