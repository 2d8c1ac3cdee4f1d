#!/bin/sh
# late-libraries.sh PROGRAM   lists the libraries that PROGRAM loads on first use, which ldd does not show, and why
set -eu

# The libraries of one FFmpeg release have version numbers a fixed distance apart.
version=$(objdump -p "$1" | sed -n 's/^ *NEEDED *libavformat\.so\.//p')
cat <<END
libavfilter.so.$((version - 51)) GIFs, deinterlacing, loudness and changes of speed
libavdevice.so.$version recording
libass.so.9 subtitles
END
