#!/bin/sh
# check-bundle.sh ARCHIVE FOLDER   uses the bundle in root file systems that have no FFmpeg, Pango or Swift
# They are made in FOLDER and kept, each beside a screenshot. Runs as root, in the top folder of the checkout.
set -eu

archive=$(realpath "$1")
mkdir -p "$2"
roots=$(realpath "$2")
# What is mounted from here on goes away with this script.
[ -n "${HAS_OWN_MOUNTS:-}" ] || HAS_OWN_MOUNTS=yes exec unshare --mount sh "$0" "$@"

work=$(mktemp -d)
servers=""
root=$work
finish() {
  set +e
  ask '{"command":"quit"}' >/dev/null
  # shellcheck disable=SC2086
  kill $servers 2>/dev/null
  rm -rf "$work"
}
trap finish EXIT
trap 'exit 130' INT TERM
start() {
  "$@" &
  servers="$servers $!"
}
fail() {
  echo "$system: FAILED: $*" >&2
  exit 1
}
wait_until() {
  for _ in $(seq 300); do
    "$@" && return
    sleep 0.2
  done
  fail "timed out: $*"
}

# The screen, the sound server and the web servers run outside.
system=outside
start Xvfb -displayfd 3 -screen 0 960x600x24 -nolisten tcp -noreset 3>"$work/display" 2>/dev/null
start env HOME="$work" XDG_RUNTIME_DIR="$work" DBUS_SESSION_BUS_ADDRESS=none pulseaudio -n --daemonize=no \
  --exit-idle-time=-1 --use-pid-file=no --disable-shm=yes -L 'module-null-sink sink_name=test' \
  -L "module-native-protocol-unix auth-anonymous=1 socket=$work/sound" 2>/dev/null
sh .ci/make-certificates "$work" 2>/dev/null
printf 'HTTP/1.1 200 OK\r\nContent-Length: %d\r\n\r\n' "$(wc -c <Resources/sample.mp4)" |
  cat - Resources/sample.mp4 >"$work/response"
printf 'sed -n "/^.$/q"; cat %s\n' "$work/response" >"$work/serve"
for kind in good expired wrong-name self-signed; do
  start socat -d -d "OPENSSL-LISTEN:0,bind=127.0.0.1,fork,verify=0,cert=$work/$kind.pem,key=$work/server.key" \
    "EXEC:sh $work/serve" 2>"$work/$kind.log"
  wait_until grep -q listening "$work/$kind.log"
done
address() { echo "https://localhost:$(sed -n '/listening/{s/.*://p;q}' "$work/$1.log")/sample.mp4"; }
wait_until test -s "$work/display" -a -S "$work/sound"
display=:$(cat "$work/display")

bundle='/tmp/any where'
sample=$bundle/share/trimline/sample.mp4
inside() {
  env -i PATH=/usr/bin:/usr/sbin HOME=/tmp DISPLAY="$display" PULSE_SERVER=unix:/tmp/sound \
    chroot --userspec=1000:1000 "$root" "$@"
}
trimline() { inside "$bundle/bin/trimline" "$@"; }
ask() { echo "$1" | socat -t 2 - "UNIX-CONNECT:$root/tmp/control" 2>/dev/null; }
state_has() { ask '{"command":"state"}' | grep -Eq "$1"; }
picture() { ffmpeg -v error -f x11grab -i "$display" -frames:v 1 -vf crop=400:200:280:100 -f md5 -; }
picture_has_changed() { [ "$(picture)" != "$1" ]; }
expect_file() {
  found=$(ffprobe -v error -select_streams v -count_frames -show_entries stream=codec_name,nb_read_frames \
    -of csv=p=0 "$root/tmp/$1")
  [ "${found%,}" = "$2" ] || fail "$1 is $found instead of $2"
}

enter() {
  root=$roots/$system
  if [ ! -d "$root" ]; then
    rm -rf "$root.new"
    mmdebstrap --quiet --variant=essential --include="libstdc++6,fontconfig-config,fonts-dejavu-core,xkb-data" \
      "$1" "$root.new" http://deb.debian.org/debian
    mv "$root.new" "$root"
  fi
  [ -z "$(find "$root" -name 'libavcodec*' -o -name 'libpango*' -o -name 'libswift*')" ] || fail "it is not bare"
  echo '127.0.0.1 localhost' >"$root/etc/hosts"
  mount -t proc proc "$root/proc"
  mount --rbind /dev "$root/dev"
  mount -t tmpfs tmpfs "$root/tmp"
  mkdir "$root$bundle" "$root/tmp/.X11-unix"
  tar --extract --file "$archive" --strip-components 1 --directory "$root$bundle"
  for socket in "$work/sound:/tmp/sound" "/tmp/.X11-unix/X${display#:}:/tmp/.X11-unix/X${display#:}"; do
    touch "$root${socket#*:}"
    mount --bind "${socket%%:*}" "$root${socket#*:}"
  done
}

check_window() {
  empty=$(picture)
  trimline --control /tmp/control --geometry 960x600+0+0 --paused --loop -o /tmp/window.mp4 "$sample" \
    2>"$work/errors" &
  window=$!
  wait_until state_has '"status": *"ready"'
  wait_until picture_has_changed "$empty"
  paused=$(picture)
  ask '{"command":"play"}' >/dev/null
  wait_until state_has '"time": *[1-9]'
  picture_has_changed "$paused" || fail "the picture does not move"
  wait_until has_sound
  ask '{"command":"pause"}' >/dev/null
  ask '{"command":"select","start":"10f","end":"100f"}' >/dev/null
  ask '{"command":"export"}' >/dev/null
  wait_until state_has '"status": *"done"'
  expect_file window.mp4 h264,90
  ffmpeg -v error -y -f x11grab -i "$display" -frames:v 1 "$root.png"
  ask '{"command":"quit"}' >/dev/null
  wait $window || fail "the window ended with status $?"
  [ ! -s "$work/errors" ] || fail "$(cat "$work/errors")"
}
has_sound() {
  [ "$(HOME=$work parec --server "unix:$work/sound" -d test.monitor --latency-msec 50 2>/dev/null |
    head -c 100000 | tr -d '\0' | wc -c)" -gt 1000 ]
}

check_commands() {
  cut_to() {
    output=$1
    shift
    trimline cut "$sample" --start 10f --end 25f -o "/tmp/$output" "$@" >/dev/null 2>"$work/errors" ||
      fail "$(cat "$work/errors")"
  }
  cut_to cut.mp4
  expect_file cut.mp4 h264,15
  cut_to cut.gif --height 90
  expect_file cut.gif gif,15
  cut_to cut.webm --height 90
  expect_file cut.webm vp9,15
  printf '1\n00:00:00,000 --> 00:00:09,000\nHello\n' >"$root/tmp/lines.srt"
  cut_to plain.mkv --mode encode --no-audio
  cut_to burned.mkv --no-audio --subtitles /tmp/lines.srt --burn-subtitles
  [ "$(ffmpeg -v error -i "$root/tmp/plain.mkv" -f md5 -)" != "$(ffmpeg -v error -i "$root/tmp/burned.mkv" -f md5 -)" ] ||
    fail "no subtitle was drawn"

  inside "$bundle/desktop-entry" add >/dev/null
  desktop-file-validate "$root/tmp/.local/share/applications/trimline.desktop"
  inside "$bundle/desktop-entry" remove >/dev/null
  [ -z "$(find "$root/tmp/.local/share" -type f)" ] || fail "the desktop entry has left files behind"
}

# The test's authority stands where Debian and Arch, Fedora, and openSUSE keep theirs.
check_certificates() {
  refuses() { trimline info "$(address "$1")" 2>&1 | grep -q 'certificate is not trusted' || fail "$1 is not refused"; }
  for place in ssl/certs/ca-certificates.crt pki/ca-trust/extracted/pem/tls-ca-bundle.pem ssl/ca-bundle.pem; do
    install -D -m 644 "$work/authority.pem" "$root/etc/$place"
    trimline info "$(address good)" >/dev/null || fail "/etc/$place is not used"
    for kind in expired wrong-name self-signed; do refuses $kind; done
    rm "$root/etc/$place"
  done
  refuses good
  install -m 644 "$work/authority.pem" "$root/tmp"
  inside env SSL_CERT_FILE=/tmp/authority.pem "$bundle/bin/trimline" info "$(address good)" >/dev/null ||
    fail "SSL_CERT_FILE is not used"
}

# Takes a name and a release of Debian.
check() {
  system=$1
  enter "$2"
  check_window
  check_commands
  check_certificates
  echo "$system: passed"
}
check debian-12 bookworm
check debian-13 trixie
