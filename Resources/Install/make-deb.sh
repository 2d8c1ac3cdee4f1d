#!/bin/sh
# make-deb.sh PROGRAM FOLDER   packs PROGRAM, for this release of Debian or Ubuntu, into FOLDER
# Runs in the top folder of the checkout.
set -eu
umask 022

program=$1
version=$("$program" --version | cut -d ' ' -f 2)
architecture=$(dpkg --print-architecture)
maintainer="${DEBFULLNAME:-The trimline authors} <${DEBEMAIL:-trimline@example.org}>"
package=$2/trimline_${version}_$architecture.deb
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
tree=$work/debian/trimline
docs=$tree/usr/share/doc/trimline

DESTDIR=$tree PREFIX=/usr sh Resources/Install/install.sh add "$program"
# Debian's zsh does not look in /usr/share/zsh/site-functions.
mv "$tree/usr/share/zsh/site-functions" "$tree/usr/share/zsh/vendor-completions"
cat - "$docs/LICENSE" >"$docs/copyright" <<EOF
The source of trimline is under the MIT licence, below. This binary is linked to the
system's FFmpeg. Where that is a GPL build, as in Debian and Ubuntu, the binary falls
under the GPL, version 3 or later: see /usr/share/common-licenses/GPL-3. Version 2 does
not fit the Swift runtime that it contains, which is under
/usr/share/common-licenses/Apache-2.0 with the Runtime Library Exception.

EOF
rm "$docs/LICENSE"
printf 'trimline (%s) unstable; urgency=medium\n\n  * Release %s.\n\n -- %s  %s\n' \
  "$version" "$version" "$maintainer" "$(date -R -d "@${SOURCE_DATE_EPOCH:-$(date +%s)}")" >"$docs/changelog"
gzip -9n "$docs/changelog" "$tree/usr/share/man/man1/trimline.1"

# dpkg-shlibdeps sees only what is linked, so an empty library is linked to those that are loaded on first use.
mkdir -p "$tree/DEBIAN" "$work/debian/later/DEBIAN"
later=$(sh Resources/Install/late-libraries.sh "$program" | sed 's/ .*//; s/^/-l:/')
# shellcheck disable=SC2086
clang -shared -x c /dev/null -o "$work/debian/later/later.so" -Wl,--no-as-needed $later
printf 'Source: trimline\n\nPackage: trimline\nArchitecture: any\n' >"$work/debian/control"
depends=$(cd "$work" && dpkg-shlibdeps -O --warnings=0 debian/trimline/usr/bin/trimline debian/later/later.so)

cat >"$tree/DEBIAN/control" <<EOF
Package: trimline
Version: $version
Architecture: $architecture
Maintainer: $maintainer
Installed-Size: $(du -sk --apparent-size "$tree/usr" | cut -f 1)
Depends: ${depends#shlibs:Depends=}
Recommends: fonts-inter, fonts-droid-fallback | fonts-noto-cjk, ca-certificates, libx11-data, shared-mime-info, xdg-utils
Section: video
Priority: optional
Description: look through a video and cut pieces out of it
 A video trimmer for X11 whose picture keeps up with the pointer. Exports have
 exactly the chosen frames, and whole groups of pictures are copied untouched.
 It also works from the command line, with no display.
EOF
(cd "$tree" && find usr -type f -exec md5sum {} + | sort -k 2 >DEBIAN/md5sums)
dpkg-deb --root-owner-group --build "$tree" "$package" >/dev/null
dpkg-deb --field "$package" Package Version Depends
echo "Install it with: sudo apt-get install $(realpath "$package")"
