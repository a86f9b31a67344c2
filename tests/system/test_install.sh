#!/usr/bin/env bash
# Installs Rubble in each way, deletes the source, and uses it as an ordinary user.
# shellcheck disable=SC2317 # run_tests finds the functions by name
# shellcheck source=tests/cli/lib.sh
. "$(dirname "$0")/../cli/lib.sh"

export MAKEFLAGS
MAKEFLAGS=-j$(nproc)

as_user() {
    if [ "$(id -u)" = 0 ]; then setpriv --reuid=65534 --regid=65534 --clear-groups "$@"; else "$@"; fi
}

clone() {
    chmod 755 .
    git clone -q "file://$TOP" source
}

# usage: use_installed PREFIX
use_installed() {
    rm -rf source
    mkdir -m 777 work
    cd work
    cat >use.sh <<'END'
rubble run quick
for scenario in voxel/bridge voronoi/glass-pane stress/load-bearing-wall cluster/block audio/collapse demolition/wall route/city crumple/wall; do
    rubble new "${scenario%/*}" mine
    sed -n 's|^//     ||p' mine.c | sed 's/^rubble run .*/& -a mine -r 1 --no-figures/' | sh -e
    rm mine.c
done
cc "$PREFIX/share/rubble/examples/engine.c" $(pkg-config --cflags --libs rubble)
./a.out
END
    exits 0 as_user env -i HOME="$PWD" PREFIX="$1" PATH="$1/bin:/usr/bin:/bin" PKG_CONFIG_PATH="$1/lib/pkgconfig" sh -e use.sh
    holds out "4.8 kg falls"
    same "$(grep -cE ' mine +[01]/1( |$)' out)" 8 # in each family's summary; a failed trial stops use.sh
    ldd a.out | grep -F librubble.so.0
    "$1/bin/rubble" --version | grep -F "$(git -C "$TOP" rev-parse --short=12 HEAD);"
    cd ..
}

test_from_a_clone() {
    clone
    (
        cd source
        make bench
        make paper
        pdftotext build/paper/rubble.pdf ../text
        holds ../text "serial fraction"
        lacks ../text "??"
        ./rubble reproduce results/reference -r 1 >../text
        holds ../text "bit-identical, 0 different"
        make paper RESULTS=results/quick
        HOME=$(dirname "$PWD")
        make install PREFIX="$HOME/.local"
        make install DESTDIR="$HOME/staged"
        make uninstall DESTDIR="$HOME/staged"
    )
    empty "$(find staged ! -type d)"
    use_installed "$PWD/.local"
}

test_from_the_tarball() {
    clone
    (cd source && make dist)
    tar -xf source/build/rubble-*.tar.gz
    make -C rubble-*/ install PREFIX="$PWD/prefix"
    rm -r rubble-*/
    use_installed "$PWD/prefix"
}

test_from_the_deb() {
    [ "$(id -u)" = 0 ] || skip "installing a package needs root"
    ! dpkg -s rubble >/dev/null 2>&1 || skip "a rubble package is installed already"
    clone
    trap 'dpkg --purge rubble' EXIT
    (cd source && make deb && apt-get install -y ./build/rubble_*.deb)
    use_installed /usr
}

run_tests
