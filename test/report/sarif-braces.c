// SARIF reads a single brace as the start of a placeholder.
// RUN: not fenv-outline --check --format=sarif %s | %python %S/Inputs/query.py | FileCheck %s
// CHECK: .message.text = "{{.*[{][{]0[}][}]}}
#error {0}
