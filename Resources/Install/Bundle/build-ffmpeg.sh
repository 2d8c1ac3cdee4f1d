#!/bin/sh
# build-ffmpeg.sh FOLDER   builds Debian's FFmpeg into FOLDER/lib, with only the outside libraries that trimline uses
#
# Debian's own build needs over 200 libraries, among them a speech synthesizer. This one keeps all of FFmpeg's own
# demuxers, muxers, decoders, encoders and filters; `--source lavfi:GRAPH` may name any filter.
set -eu

mkdir -p "$1"
folder=$(realpath "$1")
work=$folder/work

# The system's list of sources seldom has source packages, so a copy of it is changed.
if [ ! -d "$work/source" ]; then
  mkdir -p "$work/apt/lists/partial"
  cd "$work"
  apt-get indextargets --format 'deb-src $(REPO_URI) $(RELEASE) main' 'Origin: Debian' | sort -u >apt/sources.list
  set -- -qq -o "Dir::Etc::SourceList=$work/apt/sources.list" -o Dir::Etc::SourceParts=/dev/null \
    -o "Dir::State::Lists=$work/apt/lists" -o "Dir::Cache=$work/apt"
  apt-get "$@" update
  apt-get "$@" source --download-only ffmpeg
  rm -rf unpacking
  dpkg-source --no-check -x ffmpeg_*.dsc unpacking
  mv unpacking source
fi

cd "$work/source"
./configure --prefix="$folder" --enable-gpl --enable-shared --disable-static --toolchain=hardened --optflags=-O2 \
  --disable-debug --disable-programs --disable-doc --disable-postproc --disable-autodetect \
  --disable-devices --enable-indev=v4l2,xcbgrab,lavfi \
  --disable-protocols --enable-protocol=file,pipe,http,https,httpproxy,tcp,tls \
  --enable-gnutls --enable-zlib --enable-bzlib --enable-lzma --enable-iconv \
  --enable-libxcb --enable-libxcb-shm --enable-libxcb-xfixes --enable-libxcb-shape \
  --enable-vaapi --enable-ffnvcodec --enable-cuda --enable-nvdec \
  --enable-libx264 --enable-libx265 --enable-libvpx --enable-libaom --enable-libdav1d --enable-libtheora \
  --enable-libopus --enable-libvorbis --enable-libmp3lame >configure.log
make -s -j "$(nproc)" install-libs
cp debian/copyright "$folder/copyright"
dpkg-parsechangelog --show-field Version >"$folder/version"
