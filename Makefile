# make run [FILE=clip.mp4]   install what is missing, build, and open the window
# make test                  install what is missing, lint, and run all tests
# make build                 only build
# make speech                install speech recognition, for this user alone
# make install, uninstall    under PREFIX (/usr/local), within DESTDIR if it is set
# make deb                   pack it for this release of Debian or Ubuntu
# make bundle                pack it with its libraries, for any Linux
# make check-bundle          as root: use that archive in bare root file systems
# make stress [SEED=n]       random input, damaged files and broken exports, under the sanitizers
# make bench [ONLY=names]    measure speed and memory beside mpv and ffmpeg
# FFMPEG_PREFIX=FOLDER, with any of these, uses the FFmpeg installed there instead of the system's.

PREFIX ?= /usr/local
export PREFIX DESTDIR

BUILD := .build
ifdef FFMPEG_PREFIX
BUILD := .build/with-$(notdir $(abspath $(FFMPEG_PREFIX)))
export PKG_CONFIG_PATH := $(abspath $(BUILD))/ffmpeg/pkgconfig
export PATH := $(abspath $(BUILD))/ffmpeg/bin:$(PATH)
# Naming the C++ library makes the prefix's newer one load before the system's.
LINKING := -Xlinker -rpath -Xlinker $(abspath $(FFMPEG_PREFIX))/lib -Xlinker -lstdc++
endif
SWIFT_BUILD := swift build --scratch-path $(BUILD) $(LINKING)

PROGRAM := $(BUILD)/release/trimline
SAMPLE := Resources/sample.mp4
SWIFT_FILES := Package.swift Sources Tests
STRICT := -Xswiftc -warnings-as-errors

# Each is a Debian package and the pkg-config module, header, program or font that shows it to be there.
BUILD_NEEDS := pkg-config=program:pkg-config \
  libavformat-dev=module:libavformat libavcodec-dev=module:libavcodec libswscale-dev=module:libswscale \
  libswresample-dev=module:libswresample libavfilter-dev=module:libavfilter libavdevice-dev=module:libavdevice \
  libcairo2-dev=module:cairo libpango1.0-dev=module:pangocairo libpulse-dev=module:libpulse-simple \
  libxcb1-dev=module:xcb libxcb-shm0-dev=module:xcb-shm libxcb-xkb-dev=module:xcb-xkb \
  libxcb-cursor-dev=module:xcb-cursor libxkbcommon-x11-dev=module:xkbcommon-x11 libicu-dev=module:icu-i18n \
  libxcb-present-dev=module:xcb-present libxcb-xinput-dev=module:xcb-xinput libxcb-sync-dev=module:xcb-sync \
  libxcb-randr0-dev=module:xcb-randr libass-dev=module:libass libglib2.0-dev=module:glib-2.0 \
  fonts-inter=font:Inter fonts-droid-fallback=font:Droid
TEST_NEEDS := ffmpeg=program:ffmpeg xvfb=program:Xvfb xdotool=program:xdotool x11-utils=program:xprop \
  x11-xkb-utils=program:setxkbmap openbox=program:openbox pulseaudio=program:pulseaudio pulseaudio-utils=program:parec
TEST_NEEDS += libopenh264-dev=module:openh264 libde265-examples=program:libde265-dec265 aom-tools=program:aomdec
TEST_NEEDS += git=program:git desktop-file-utils=program:desktop-file-validate mandoc=program:mandoc \
  zsh=program:zsh fish=program:fish
TEST_NEEDS += dbus-daemon=program:dbus-daemon dbus-bin=program:dbus-send playerctl=program:playerctl xclip=program:xclip
TEST_NEEDS += x11-xserver-utils=program:xrandr
TEST_NEEDS += appstream=program:appstreamcli shared-mime-info=program:update-mime-database libglib2.0-bin=program:gio \
  openssl=program:openssl socat=program:socat flite=program:flite
DEB_NEEDS := dpkg-dev=program:dpkg-shlibdeps libavdevice-dev=module:libavdevice libass-dev=module:libass
BUNDLE_NEEDS := $(DEB_NEEDS) gcc=program:gcc nasm=program:nasm patchelf=program:patchelf xz-utils=program:xz \
  libx264-dev=module:x264 libx265-dev=module:x265 libvpx-dev=module:vpx libaom-dev=module:aom libdav1d-dev=module:dav1d \
  libtheora-dev=module:theoraenc libopus-dev=module:opus libvorbis-dev=module:vorbisenc libmp3lame-dev=header:lame/lame.h \
  libgnutls28-dev=module:gnutls libva-dev=module:libva-drm libffmpeg-nvenc-dev=module:ffnvcodec \
  libxcb-xfixes0-dev=module:xcb-xfixes libxcb-shape0-dev=module:xcb-shape zlib1g-dev=module:zlib \
  liblzma-dev=module:liblzma libbz2-dev=header:bzlib.h

# The file's name reaches the recipe through the environment, so that neither make nor the shell reads anything into it.
override VIDEO := $(or $(value FILE),$(SAMPLE))
export VIDEO
unexport FILE
MAKEOVERRIDES :=

.PHONY: run build install uninstall deb bundle check-bundle test stress bench lint imports format sample demo clean
.PHONY: speech speech-engine build-packages test-packages chosen-ffmpeg
.NOTPARALLEL:

run: build-packages build
	@if [ -n "$$DISPLAY" ]; then exec $(PROGRAM) -- "$$VIDEO"; fi; \
	echo "There is no display, so here is the command line instead:"; \
	set -x; $(PROGRAM) info -- "$$VIDEO" && \
	$(PROGRAM) cut $(SAMPLE) --start 2.5 --end 9 --force -o .build/sample-trim.mp4

build: imports chosen-ffmpeg
	$(SWIFT_BUILD) -c release --static-swift-stdlib --product trimline
	@touch $(PROGRAM)

# A program that is up to date is left alone, so that `sudo make install` needs no Swift on root's PATH.
$(PROGRAM): Package.swift $(shell find Sources)
	@$(MAKE) --no-print-directory build-packages build

install: $(PROGRAM)
	sh Resources/Install/install.sh add $(PROGRAM)

uninstall:
	sh Resources/Install/install.sh remove

deb: $(PROGRAM)
	@sh .ci/install-packages $(DEB_NEEDS)
	sh Resources/Install/make-deb.sh $(PROGRAM) $(BUILD)

SPEECH := Resources/Install/Speech
ENGINE := $(HOME)/.local/lib/trimline/whisper

speech: speech-engine
	@sh $(SPEECH)/speed-up-engine.sh '$(ENGINE)' || echo "It works without AVX2, at a third of the speed." >&2

speech-engine:
	@sh $(SPEECH)/install-engine.sh '$(ENGINE)'

BUNDLING := Resources/Install/Bundle
BUNDLED_FFMPEG := .build/bundle/ffmpeg

$(BUNDLED_FFMPEG)/version: $(BUNDLING)/build-ffmpeg.sh
	@sh .ci/install-packages $(BUNDLE_NEEDS)
	sh $< $(BUNDLED_FFMPEG)

bundle: $(PROGRAM) $(BUNDLED_FFMPEG)/version speech
	@sh .ci/install-packages $(BUNDLE_NEEDS)
	sh $(BUNDLING)/make-bundle.sh $(PROGRAM) $(BUNDLED_FFMPEG) '$(ENGINE)' $(BUILD)

check-bundle: bundle test-packages
	@sh .ci/install-packages mmdebstrap=program:mmdebstrap
	sh $(BUNDLING)/check-bundle.sh $(BUILD)/$$($(PROGRAM) --version | tr ' ' -)-$$(uname -m).tar.xz .build/bundle/roots

# The lint takes the core that the build leaves idle. Debug information and an index of the system's modules would
# add a third to the build; `swift test` has them, for tracing a failure.
test: build-packages test-packages speech-engine chosen-ffmpeg
	$(MAKE) --no-print-directory lint & lint=$$!; \
	  $(SWIFT_BUILD) --build-tests $(STRICT) -debug-info-format none -Xswiftc -index-ignore-system-modules; \
	  built=$$?; wait $$lint && exit $$built
	sh .ci/run-tests $(BUILD)/debug/trimlinePackageTests.xctest

SEED := 1
PERCENT := 100
SANITIZERS := address thread
stress: build-packages test-packages chosen-ffmpeg
	$(SWIFT_BUILD) --build-tests $(STRICT)
	for kind in $(SANITIZERS); do \
	  swift build --scratch-path $(BUILD)/$$kind $(LINKING) --sanitize=$$kind -Xswiftc -use-ld=lld \
	    --product trimline || exit; \
	done
	STRESS_SEED=$(SEED) STRESS_PERCENT=$(PERCENT) \
	  STRESS_BUILDS="$(foreach kind,$(SANITIZERS),$(kind)=$(BUILD)/$(kind)/debug/trimline)" \
	  swift test --scratch-path $(BUILD) --skip-build --parallel --filter 'StressTests.$(ONLY)'

bench: build-packages test-packages speech build
	@sh .ci/install-packages mpv=program:mpv time=program:/usr/bin/time
	$(SWIFT_BUILD) -c release --static-swift-stdlib --product Benchmark
	$(BUILD)/release/Benchmark $(ONLY)

imports:
	@sh .ci/check-imports

lint: imports
	swift format lint --strict --recursive --parallel $(SWIFT_FILES)

format:
	swift format --in-place --recursive --parallel $(SWIFT_FILES)

sample:
	sh Resources/make-sample.sh $(SAMPLE)

demo: build
	$(PROGRAM) demo --force -o docs/demo.gif

clean:
	rm -rf .build

build-packages:
	@sh .ci/install-packages $(BUILD_NEEDS)

test-packages:
	@sh .ci/install-packages $(TEST_NEEDS)

chosen-ffmpeg:
	@$(if $(FFMPEG_PREFIX),sh .ci/use-ffmpeg $(abspath $(FFMPEG_PREFIX)) $(abspath $(BUILD))/ffmpeg)
