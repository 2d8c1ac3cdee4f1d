#!/bin/sh
# install.sh add PROGRAM   installs PROGRAM and what goes with it under $DESTDIR$PREFIX
# install.sh remove        takes exactly those files away again
# Runs in the top folder of the checkout.
set -eu
umask 022

action=$1
program=${2:-}
# Not every shell expands the tilde in PREFIX=~/.local.
case $PREFIX in
  /*) ;;
  [~] | [~]/*) PREFIX=$HOME${PREFIX#?} ;;
  *) PREFIX=$PWD/$PREFIX ;;
esac
root=${DESTDIR:-}$PREFIX

# Each takes a place under the root, a mode, and a command that writes the file to the name it is given last.
add() {
  place=$root/$1 mode=$2
  shift 2
  # A running trimline keeps its old file, and a failure leaves no half of a new one.
  mkdir -p "${place%/*}" && "$@" "$place.new" && chmod "$mode" "$place.new" && mv -f "$place.new" "$place" && return
  rm -f "$place.new"
  echo "Cannot install $place. Use sudo, or another place such as PREFIX=~/.local." >&2
  exit 1
}
remove() { rm -f "$root/$1"; }

generated() { "$program" --generate "$1" >"$2"; }

# A desktop session's PATH often lacks a private prefix, so the entry names the program in full where it can.
desktop_entry() {
  case $PREFIX in
    /usr | *[\"\`\$\\%\&\|=]*) cp Resources/Install/trimline.desktop "$1" ;;
    *) sed "s|^Exec=trimline|Exec=\"$PREFIX/bin/trimline\"|" Resources/Install/trimline.desktop >"$1" ;;
  esac
}

$action bin/trimline 755 "${STRIP:-strip}" --remove-section=.comment "$program" -o
$action share/trimline/sample.mp4 644 cp Resources/sample.mp4
$action share/applications/trimline.desktop 644 desktop_entry
$action share/icons/hicolor/scalable/apps/trimline.svg 644 cp Resources/Install/trimline.svg
$action share/mime/packages/trimline.xml 644 cp Resources/Install/trimline.mime.xml
$action share/metainfo/local.trimline.trimline.metainfo.xml 644 cp Resources/Install/trimline.metainfo.xml
$action share/man/man1/trimline.1 644 generated man
$action share/bash-completion/completions/trimline 644 generated bash
$action share/fish/vendor_completions.d/trimline.fish 644 generated fish
$action share/zsh/site-functions/_trimline 644 generated zsh
for page in LICENSE docs/*.md docs/*/*; do $action "share/doc/trimline/${page#docs/}" 644 cp "$page"; done

if [ "$action" = remove ]; then
  rmdir "$root/share/trimline" "$root"/share/doc/trimline/*/ "$root/share/doc/trimline" 2>/dev/null || true
fi

# File managers find the entry through these caches. A package manager refreshes them itself.
if [ -z "${DESTDIR:-}" ]; then
  update-desktop-database -q "$root/share/applications" 2>/dev/null || true
  update-mime-database "$root/share/mime" 2>/dev/null || true
  touch -c "$root/share/icons/hicolor"
fi

# The program starts without these, so nothing else would tell of one that is missing.
if [ "$action" = add ] && [ -z "${DESTDIR:-}" ]; then
  ffmpeg=$(ldd "$program" | awk '$1 ~ /^libavformat/ { print $3 }')
  known=$(PATH=$PATH:/sbin:/usr/sbin ldconfig -p 2>/dev/null || true; ls "${ffmpeg%/*}/")
  sh Resources/Install/late-libraries.sh "$program" | while read -r library purpose; do
    case $known in *"$library"*) ;; *) echo "Note: $library was not found. It is needed for $purpose." >&2 ;; esac
  done
fi
