#!/bin/sh
# make-bundle.sh PROGRAM FFMPEG WHISPER FOLDER   packs PROGRAM and its libraries into an archive in FOLDER, for any Linux
# FFMPEG is the folder that build-ffmpeg.sh has filled, and WHISPER that of `make speech`.
# Runs on Debian, in the top folder of the checkout.
set -eu
umask 022

program=$1
ffmpeg=$(realpath "$2")
here=Resources/Install/Bundle
version=$("$program" --version | cut -d ' ' -f 2)
name=trimline-$version-$(uname -m)
whisper=$3
archive=$4/$name.tar.xz
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
tree=$work/$name

DESTDIR=$work PREFIX=/usr sh Resources/Install/install.sh add "$program"
mv "$work/usr" "$tree"
mkdir -p "$tree/lib/spare" "$tree/licences"
install -m 755 $here/desktop-entry "$tree"

# A process has one copy of each library. Graphics drivers, the fonts' settings and the sound server need the host's,
# so a spare is used only where the host has none. Unlike a variable, this path does not reach the programs that
# trimline starts; unlike a RUNPATH, it also holds for the libraries' own needs.
# shellcheck disable=SC2016
search='$ORIGIN/../lib:/usr/lib/'$(cc -print-multiarch)':/usr/lib64:/usr/lib:$ORIGIN/../lib/spare'
patchelf --force-rpath --set-rpath "$search" "$tree/bin/trimline"

folder_for() {
  case $1 in
    libav*.so.* | libsw*.so.* | libx26[45].* | libvpx.* | libaom.* | libdav1d.* | libtheora*) echo lib ;;
    # The members of these families share private structures, and a host may have only some of them.
    libpango* | libxkbcommon*) echo lib ;;
    *) echo lib/spare ;;
  esac
}

# Debian lists some files under /lib, which is now a link to /usr/lib.
package_of() {
  file=$(realpath "$1")
  { dpkg-query --search "$file" 2>/dev/null || dpkg-query --search "${file#/usr}"; } | cut -d : -f 1
}

# The loader itself lists what is needed, the libraries of first use included.
later=$(sh Resources/Install/late-libraries.sh "$program" | sed 's/ .*//; s/^/-l:/')
# shellcheck disable=SC2086
cc -shared -x c /dev/null -o "$work/later.so" -L "$ffmpeg/lib" -Wl,--no-as-needed $later
LD_LIBRARY_PATH=$ffmpeg/lib ldd "$program" "$work/later.so" | awk '$2 == "=>" { print $1, $3 }' | sort -u >"$work/needed"

while read -r library path; do
  case $path in
    "$ffmpeg"/*) ;;
    */libavcodec.* | not)
      echo "Cannot bundle $library: it is missing, or $program is built for another FFmpeg than Debian's." >&2
      exit 1
      ;;
    *)
      package=$(package_of "$path")
      # Every desktop has these, and its graphics drivers need its own.
      case $package in libc6 | libstdc++6 | libgcc-s1) continue ;; esac
      cp "/usr/share/doc/$package/copyright" "$tree/licences/$package.txt"
      dpkg-query --show --showformat "$library $package.txt \${source:Package} \${source:Version}\n" \
        "$package:$(dpkg --print-architecture)" >>"$work/sources"
      ;;
  esac
  copy=$tree/$(folder_for "$library")/$library
  install -m 644 "$path" "$copy"
  # A library's own search path would hide the program's.
  if [ -n "$(patchelf --print-rpath "$copy")" ]; then patchelf --remove-rpath "$copy"; fi
done <"$work/needed"

# Only the host's own libva-drm fits the host's libva. Without it, no card is found and trimline decodes in software.
echo 'void *vaGetDisplayDRM(int device) { return 0; }' |
  cc -shared -fPIC -s -x c - -Wl,-soname,libva-drm.so.2 -o "$tree/lib/spare/libva-drm.so.2"
sed -i '/^libva-drm/d' "$work/sources"
rm "$tree/licences/libva-drm2.txt"

# The engine is another process, and finds its libraries beside itself.
engine=$tree/lib/trimline/whisper
mkdir -p "$engine/bin" "$engine/lib"
cp "$whisper/bin/whisper-cli" "$whisper/bin/whisper-quantize" "$engine/bin"
for library in libwhisper.so.1 libggml.so.0 libggml-base.so.0 libggml-cpu.so.0 libgomp.so.1 libstdc++.so.6 libgcc_s.so.1; do
  cp -L "$whisper/lib/$library" "$engine/lib"
done
strip --strip-debug "$engine/lib/libstdc++.so.6"
if [ -d "$whisper/lib/glibc-hwcaps" ]; then cp -R "$whisper/lib/glibc-hwcaps" "$engine/lib"; fi
cp -R "$whisper/share/licenses" "$tree/licences/whisper"

swift_libraries=$(swiftc -print-target-info | sed -n 's/.*"runtimeResourcePath": "\(.*\)".*/\1/p')
cp "$swift_libraries/../../share/swift/LICENSE.txt" "$tree/licences/swift.txt"
swift_version=$(swiftc --version 2>&1 | sed -n 's/.*Swift version \([0-9.]*\).*/\1/p')
cp LICENSE "$tree/licences/trimline.txt"
cp "$ffmpeg/copyright" "$tree/licences/ffmpeg.txt"
cp $here/build-ffmpeg.sh "$tree/licences"
cp -RL /usr/share/common-licenses "$tree/licences"
{
  sed -e "s/@VERSION@/$version/" -e "s/@GLIBC@/$(getconf GNU_LIBC_VERSION)/" \
    -e "s/@SWIFT@/$swift_version/g" -e "s/@FFMPEG@/$(cat "$ffmpeg/version")/" $here/README.txt
  { echo 'Library Licence Package Version' && cat "$work/sources"; } |
    awk '{ printf "  %-26s %-26s %-18s %s\n", $1, $2, $3, $4 }'
} >"$tree/README.txt"
# The GPL asks for the source of the program itself.
tar --create --xz --owner 0 --group 0 --exclude demo.gif --file "$tree/licences/trimline-source.tar.xz" \
  Package.swift Makefile LICENSE README.md .ci .swift-format Sources Tests Resources docs

tar --create --xz --sort name --owner 0 --group 0 --directory "$work" --file "$archive.new" "$name"
mv "$archive.new" "$archive"
echo "$archive: $(($(wc -c <"$archive") / 1000000)) MB"
