# Bash completion for fenv-outline.

_fenv_outline() {
  local word=${COMP_WORDS[COMP_CWORD]} option=${COMP_WORDS[COMP_CWORD - 1]} earlier
  # Bash splits --format=json into three words.
  if [[ $word == = ]]; then
    word=
  elif [[ $option == = ]]; then
    option=${COMP_WORDS[COMP_CWORD - 2]}
  fi
  COMPREPLY=()
  if [[ $option != --launch ]]; then
    for earlier in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
      [[ $earlier == -- || $earlier == --launch ]] && return
    done
  fi
  case $option in
  --format) mapfile -t COMPREPLY < <(compgen -W 'text json sarif github' -- "$word") ;;
  --strict) mapfile -t COMPREPLY < <(compgen -W 'pragmas used all' -- "$word") ;;
  --compiler | --launch) mapfile -t COMPREPLY < <(compgen -c -- "$word") ;;
  -p | --out-dir) mapfile -t COMPREPLY < <(compgen -d -- "$word") ;;
  *)
    if [[ $word == -* ]]; then
      local options
      options=$("$1" --help | sed -n 's/^  \(-[a-z]\)\?[, ]*\(--[a-z-]\+\)\?.*/\1 \2/p')
      mapfile -t COMPREPLY < <(compgen -W "$options" -- "$word")
    fi
    ;;
  esac
}

complete -o default -o filenames -F _fenv_outline fenv-outline
