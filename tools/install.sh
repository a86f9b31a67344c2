#!/bin/sh
# usage: install.sh install|uninstall DESTDIR PREFIX BUILD VERSION [HEADER...]
# Run from the top of the tree. Uninstalling removes just the files that installing listed.
set -eu
umask 022
mode=$1 prefix=${3%/} build=$4 version=$5
case $3 in /*) ;; *) echo "PREFIX must be a whole path, such as \$HOME/.local" >&2 && exit 1 ;; esac
root=$2$prefix
list=share/rubble/installed-files
shift 5

uninstall() {
    while IFS= read -r file; do rm -f "$root/$file"; done <"$root/$list"
    rm -f "$root/$list"
    for folder in include/rubble share/rubble share/doc/rubble; do
        [ ! -d "$root/$folder" ] || find "$root/$folder" -depth -type d -empty -delete
    done
}

# usage: put MODE SOURCE TARGET
put() {
    echo "$3" >>"$root/$list"
    install -D -m "$1" "$2" "$root/$3"
}

if [ "$mode" = uninstall ]; then
    [ -e "$root/$list" ] || { echo "Rubble is not installed under $root" >&2 && exit 1; }
    uninstall
    exit
fi

[ ! -e "$root/$list" ] || uninstall
mkdir -p "$root/share/rubble"
put 755 "$build/rubble" bin/rubble
put 644 "$build/librubble.a" lib/librubble.a
put 644 "$build/librubble.so" "lib/librubble.so.$version"
for link in "librubble.so.${version%%.*}" librubble.so; do
    echo "lib/$link" >>"$root/$list"
    ln -sf "librubble.so.$version" "$root/lib/$link"
done
for file in "$@"; do put 644 "$file" "include/rubble/$file"; done
for file in scenarios/*/*.yaml scenarios/*/cases/* examples/*.c examples/*/*; do put 644 "$file" "share/rubble/$file"; done
for file in README.md CHANGELOG.md LICENSE docs/*.md docs/images/*; do put 644 "$file" "share/doc/rubble/$file"; done
put 644 tools/rubble.bash share/bash-completion/completions/rubble
made=$(mktemp)
trap 'rm -f "$made"' EXIT
tools/pkg-config-file.sh "$version" "$prefix/include/rubble" "$prefix/lib" shared >"$made"
put 644 "$made" lib/pkgconfig/rubble.pc
tools/man-page.sh "$build/rubble" "$version" "$prefix" >"$made"
put 644 "$made" share/man/man1/rubble.1
echo "installed under $root"
