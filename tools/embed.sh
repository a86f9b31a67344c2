#!/bin/sh
# Prints a C file that holds the given scenarios/FOLDER/NAME.yaml files. See scenarios/builtin.h.
set -eu
echo '#include "scenarios/builtin.h"'
echo 'const rbl_builtin RBL_BUILTINS[] = {'
for file in "$@"; do
    printf '{"%s", "%s", (const char[]){\n' "$(basename "$(dirname "$file")")" "$(basename "$file" .yaml)"
    od -An -v -to1 "$file" | sed "s/ \([0-7]\{3\}\)/'\\\\\1',/g"
    echo '0}},'
done
echo '{0}};'
