#!/bin/sh
# usage: deb.sh BUILD VERSION
# Packs what is installed under BUILD/deb. DEBFULLNAME and DEBEMAIL name the packager.
set -eu
umask 022
root=$1/deb
docs=$root/usr/share/doc/rubble
architecture=$(dpkg --print-architecture)

rm "$root/usr/share/rubble/installed-files"
strip --strip-unneeded "$root/usr/bin/rubble" "$root/usr/lib/librubble.so.$2"
strip --strip-debug --enable-deterministic-archives "$root/usr/lib/librubble.a"
gzip -9n "$root/usr/share/man/man1/rubble.1"
cp LICENSE "$docs/copyright"
if objdump -p "$root/usr/bin/rubble" | grep -q 'NEEDED.*cholmod'; then
    printf '\nThis build of /usr/bin/rubble is linked with CHOLMOD, so it may be passed on only under the\nGPL, version 2 or later: see /usr/share/common-licenses/GPL-2. librubble is not.\n' >>"$docs/copyright"
fi

# dpkg-shlibdeps insists on a source package around it.
mkdir -p "$root/debian" "$root/DEBIAN"
: >"$root/debian/control"
depends=$(cd "$root" && dpkg-shlibdeps -O usr/bin/rubble "usr/lib/librubble.so.$2" 2>/dev/null | sed -n 's/^shlibs:Depends=//p')
rm -r "$root/debian"
[ -n "$depends" ] || { echo "dpkg-shlibdeps found no packages for the program's libraries" >&2 && exit 1; }

echo "activate-noawait ldconfig" >"$root/DEBIAN/triggers"
cat >"$root/DEBIAN/control" <<END
Package: rubble
Version: $2
Architecture: $architecture
Maintainer: ${DEBFULLNAME:-Rubble}${DEBEMAIL:+ <$DEBEMAIL>}
Installed-Size: $(du -sk "$root/usr" | cut -f 1)
Depends: $depends, gnuplot-nox | gnuplot, fonts-dejavu-core
Recommends: libjs-three
Suggests: gcc, pkg-config
Section: science
Priority: optional
Description: benchmark of the algorithms behind destruction in games
 Runs interchangeable algorithms on fixed scenarios, checks every outcome,
 stores the times in HDF5, and draws charts and pictures. It includes
 librubble and its headers.
END
dpkg-deb --root-owner-group --build "$root" "$1/rubble_$2_$architecture.deb" >/dev/null
echo "$1/rubble_$2_$architecture.deb"
