# Hooks for https://pre-commit.com. They run the fenv-outline on PATH; see docs/ci.md.
- id: fenv-outline
  name: fenv-outline
  description: Rewrite floating-point environment regions in place.
  entry: fenv-outline -i
  language: system
  files: \.(c|cc|cp|cpp|cxx|c\+\+|C)$
  require_serial: true

- id: fenv-outline-check
  name: fenv-outline --check
  description: Fail if a rewrite would change a file.
  entry: fenv-outline --check
  language: system
  files: \.(c|cc|cp|cpp|cxx|c\+\+|C)$
  require_serial: true

- id: fenv-outline-lint
  name: fenv-outline --lint
  description: Find code that misuses or lacks the floating-point pragmas.
  entry: fenv-outline --lint
  language: system
  files: \.(c|cc|cp|cpp|cxx|c\+\+|C)$
  require_serial: true
