#!/bin/sh
# install-engine.sh FOLDER   installs whisper.cpp from conda-forge into FOLDER, unless it is there
set -eu

[ ! -x "$1/bin/whisper-cli" ] || exit 0
installer=$(command -v micromamba || command -v mamba || command -v conda) || {
  echo "Speech recognition comes from conda-forge: install micromamba or conda, and run 'make speech' again." >&2
  exit 1
}
# Its package would also bring SDL and a sound system, for programs that trimline does not use.
"$installer" create --quiet --yes --prefix "$1" --override-channels --channel conda-forge --no-deps \
  whisper.cpp=1.8.3 libgomp _openmp_mutex libstdcxx libgcc
# Its licence stays in the installer's cache, and the bundle must carry it.
package=$(sed -n 's/.*"extracted_package_dir": "\(.*\)".*/\1/p' "$1"/conda-meta/whisper.cpp-*.json)
install -D -m 644 "$package/info/licenses/LICENSE" "$1/share/licenses/whisper.cpp/LICENSE"
echo "Installed whisper.cpp in $1"
