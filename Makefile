# make run [FILE=clip.mp4]   install what is missing, build, and open the window
# make test                  install what is missing, lint, and run all tests
# make build                 only build
# make bench [ONLY=names]    measure speed and memory beside mpv and ffmpeg

PROGRAM := .build/release/trimline
SAMPLE := Resources/sample.mp4
SWIFT_FILES := Package.swift Sources Tests
STRICT := -Xswiftc -warnings-as-errors

# Each is a Debian package and the pkg-config module, program or font that shows it to be there.
BUILD_NEEDS := pkg-config=program:pkg-config \
  libavformat-dev=module:libavformat libavcodec-dev=module:libavcodec libswscale-dev=module:libswscale \
  libswresample-dev=module:libswresample libavfilter-dev=module:libavfilter \
  libcairo2-dev=module:cairo libpango1.0-dev=module:pangocairo libpulse-dev=module:libpulse-simple \
  libxcb1-dev=module:xcb libxcb-shm0-dev=module:xcb-shm libxcb-xkb-dev=module:xcb-xkb \
  libxcb-cursor-dev=module:xcb-cursor libxkbcommon-x11-dev=module:xkbcommon-x11 fonts-inter=font:Inter
TEST_NEEDS := ffmpeg=program:ffmpeg xvfb=program:Xvfb xdotool=program:xdotool x11-utils=program:xprop \
  x11-xkb-utils=program:setxkbmap openbox=program:openbox pulseaudio=program:pulseaudio pulseaudio-utils=program:parec

# The file's name reaches the recipe through the environment, so that neither make nor the shell reads anything into it.
override VIDEO := $(or $(value FILE),$(SAMPLE))
export VIDEO
unexport FILE
MAKEOVERRIDES :=

.PHONY: run build test bench lint format sample demo clean build-packages test-packages
.NOTPARALLEL:

run: build-packages build
	@if [ -n "$$DISPLAY" ]; then exec $(PROGRAM) -- "$$VIDEO"; fi; \
	echo "There is no display, so here is the command line instead:"; \
	set -x; $(PROGRAM) info -- "$$VIDEO" && \
	$(PROGRAM) cut $(SAMPLE) --start 2.5 --end 9 --force -o .build/sample-trim.mp4

build:
	swift build -c release --static-swift-stdlib --product trimline

test: build-packages test-packages lint
	swift build --build-tests $(STRICT)
	swift test --skip-build --no-parallel

bench: build-packages test-packages build
	@sh .ci/install-packages mpv=program:mpv
	swift build -c release --static-swift-stdlib --product Benchmark
	.build/release/Benchmark $(ONLY)

lint:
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
