#!/bin/sh
# speed-up-engine.sh FOLDER   adds ggml built for AVX2 to the whisper.cpp in FOLDER, which makes it three times as fast
#
# conda-forge builds for the oldest processors. The loader takes the libraries in glibc-hwcaps where they can run.
# The source is Debian's; a backport can be withdrawn, and the engine then works as it is.
set -eu

target=$(realpath "$1")/lib/glibc-hwcaps/x86-64-v3
[ "$(uname -m)" = x86_64 ] && [ ! -d "$target" ] || exit 0
sh "$(dirname "$0")/../../../.ci/install-packages" cmake=program:cmake g++=program:g++ dpkg-dev=program:dpkg-source
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

mkdir -p lists/partial
apt-get indextargets --format 'deb-src $(REPO_URI) trixie-backports main' 'Label: Debian' | sort -u | head -n 1 >sources.list
set -- -qq -o "Dir::Etc::SourceList=$work/sources.list" -o Dir::Etc::SourceParts=/dev/null \
  -o "Dir::State::Lists=$work/lists" -o "Dir::Cache=$work" -o APT::Sandbox::User="$(id -un)"
apt-get "$@" update
# From version 1 on, its interface is not the one that this whisper.cpp was built for.
apt-get "$@" source --download-only ggml=0.24.0-1~bpo13+1
dpkg-source --no-check -x ggml_*.dsc source >/dev/null

# shellcheck disable=SC2016
cmake -S source -B build -DCMAKE_BUILD_TYPE=Release -DBUILD_SHARED_LIBS=ON -DCMAKE_BUILD_RPATH='$ORIGIN' \
  -DGGML_NATIVE=OFF -DGGML_AVX=ON -DGGML_AVX2=ON -DGGML_FMA=ON -DGGML_F16C=ON -DGGML_BMI2=ON \
  -DGGML_BUILD_TESTS=OFF -DGGML_BUILD_EXAMPLES=OFF >/dev/null
cmake --build build --parallel "$(nproc)" >/dev/null

mkdir -p "$target.new"
cp -L build/src/libggml*.so.0 "$target.new"
cp source/debian/copyright "$target.new/copyright"
mv "$target.new" "$target"
echo "Added ggml for AVX2 to $target"
