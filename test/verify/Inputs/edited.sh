# Usage: edited.sh STATUS ORIGINAL STORED SED-SCRIPT [OPTION]... [-- FLAG...]
# Edits a stored rewrite in this folder, verifies it, and fails unless the tool exits with STATUS.
set -u
status=$1 original=$2 stored=$3 script=$4
shift 4
cd "$(dirname "$0")" || exit
edited=$(mktemp) || exit
trap 'rm "$edited"' EXIT
sed -e "$script" "$stored" >"$edited" || exit
if [ -n "$script" ] && cmp -s "$stored" "$edited"; then
  echo "the edit changed nothing" >&2
  exit 1
fi
fenv-outline --force --verify-stored -o "$edited" "$original" "$@" 2>&1
[ $? -eq "$status" ]
