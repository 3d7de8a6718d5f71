// A note stays with the diagnostic that it adds to.
// RUN: cd %S
int twice = 1;
int twice = 2;

// RUN: not fenv-outline --check --format=json notes.c | %python Inputs/query.py > %t
// RUN: FileCheck %s --check-prefix=JSON < %t
// JSON: .diagnostics.0.line = 4
// JSON: .diagnostics.0.notes.0.line = 3
// JSON-NOT: .diagnostics.1

// RUN: not fenv-outline --check --format=sarif notes.c | %python Inputs/query.py > %t
// RUN: FileCheck %s --check-prefix=SARIF < %t
// SARIF: .results.0.relatedLocations.0.physicalLocation.region.startLine = 3
// SARIF: .results.0.relatedLocations.0.message.text = "previous definition is here"

// RUN: not fenv-outline --check --format=github notes.c | FileCheck %s --check-prefix=GITHUB
// GITHUB: ::error file=notes.c,line=4,col=5,{{.*}}%0Anotes.c:3:5: note: previous definition
