// swift-tools-version: 6.0
import PackageDescription

let package = Package(
  name: "trimline",
  products: [
    .library(name: "TimelineModel", targets: ["TimelineModel"]),
    .library(name: "GestureModel", targets: ["GestureModel"]),
    .executable(name: "trimline", targets: ["trimline"]),
  ],
  targets: [
    // Rounding calls into libm, which a program without Foundation does not link by itself.
    .target(name: "TimelineModel", linkerSettings: [.linkedLibrary("m", .when(platforms: [.linux]))]),
    .target(name: "GestureModel"),
    .target(name: "Support", dependencies: ["CLinux"]),
    .target(name: "EditModel", dependencies: ["TimelineModel", "Support"]),
    .target(name: "FindModel", dependencies: ["EditModel", "TimelineModel", "CUnicode"]),
    .target(name: "Formats", dependencies: ["EditModel", "TimelineModel", "Support", "CText"]),
    .target(name: "Media", dependencies: ["TimelineModel", "Support", "CFFmpeg", "CKernels", "CAss", "CText"]),
    .target(name: "Following", dependencies: ["EditModel", "TimelineModel", "Support", "CKernels"]),
    .target(
      name: "Finding",
      dependencies: ["FindModel", "Following", "Formats", "Media", "EditModel", "TimelineModel", "Support"]),
    .target(name: "Speech", dependencies: ["FindModel", "Formats", "Media", "EditModel", "TimelineModel", "Support"]),
    .target(name: "AudioRendering", dependencies: ["Media", "EditModel", "TimelineModel", "Support"]),
    .target(name: "VideoRendering", dependencies: ["Media", "EditModel", "TimelineModel", "Support", "CCairo"]),
    .target(
      name: "Export",
      dependencies: [
        "AudioRendering", "VideoRendering", "Following", "Media", "EditModel", "TimelineModel", "Support", "CLinux",
      ]),
    .target(name: "Editor", dependencies: ["FindModel", "EditModel", "TimelineModel", "GestureModel", "Support"]),
    .target(
      name: "Playback",
      dependencies: ["AudioRendering", "VideoRendering", "Media", "EditModel", "TimelineModel", "Support", "CPulse"]),
    .target(name: "Capture", dependencies: ["Media", "EditModel", "TimelineModel", "Support", "CPulse", "CLinux"]),
    .target(
      name: "Drawing", dependencies: ["Editor", "EditModel", "TimelineModel", "GestureModel", "Support", "CCairo"]),
    .target(name: "Shell", dependencies: ["GestureModel", "Support"]),
    .target(name: "SessionBus", dependencies: ["Support", "CBus"]),
    .target(name: "XWindow", dependencies: ["Shell", "GestureModel", "Support", "CXCB"]),
    .target(
      name: "Application",
      dependencies: [
        "TimelineModel", "GestureModel", "Support", "EditModel", "Formats", "Editor", "Media", "Playback", "Export",
        "Drawing", "Capture", "Shell", "SessionBus", "FindModel", "Finding", "Speech", "VideoRendering",
        "AudioRendering", "CLinux",
      ]),
    .executableTarget(
      name: "trimline",
      dependencies: [
        "TimelineModel", "Support", "EditModel", "Formats", "Editor", "Media", "Playback", "Export", "Shell",
        "Application", "XWindow", "FindModel", "Finding", "Speech", "CLinux",
      ]),

    // Unoptimised, a debug build would take minutes to search a short clip.
    .target(name: "CKernels", cSettings: [.unsafeFlags(["-O2"])]),
    .target(name: "CText", linkerSettings: [.linkedLibrary("icui18n"), .linkedLibrary("icuuc")]),
    .systemLibrary(name: "CAss"),
    .systemLibrary(name: "CBus", pkgConfig: "gio-2.0"),
    .systemLibrary(name: "CCairo", pkgConfig: "pangocairo"),
    .systemLibrary(name: "CLinux"),
    .systemLibrary(name: "CXCB"),
    .systemLibrary(name: "CFFmpeg", pkgConfig: "libavformat"),
    .systemLibrary(name: "CPulse"),
    .systemLibrary(name: "CUnicode", pkgConfig: "glib-2.0"),

    .systemLibrary(name: "COpenH264", path: "Tests/COpenH264"),
    .target(name: "TestSupport", path: "Tests/TestSupport"),
    .executableTarget(
      name: "Benchmark", dependencies: ["TestSupport", "Editor", "Drawing", "Capture", "Playback"],
      path: "Tests/Benchmark"),
    .testTarget(name: "TimelineModelTests", dependencies: ["TimelineModel", "TestSupport"]),
    .testTarget(name: "GestureModelTests", dependencies: ["GestureModel", "TestSupport"]),
    .testTarget(name: "SupportTests", dependencies: ["Support", "TestSupport"]),
    .testTarget(name: "EditModelTests", dependencies: ["EditModel", "TestSupport"]),
    .testTarget(name: "FormatsTests", dependencies: ["Formats", "TestSupport"]),
    .testTarget(name: "FindingTests", dependencies: ["Finding", "Speech", "Following", "TestSupport"]),
    .testTarget(name: "ApplicationTests", dependencies: ["Application", "TestSupport"], exclude: ["Released"]),
    .testTarget(name: "MediaTests", dependencies: ["Media", "TestSupport", "CFFmpeg"]),
    .testTarget(
      name: "EditorTests", dependencies: ["Editor", "Drawing", "Export", "TestSupport", "CCairo"],
      exclude: ["References"]),
    .testTarget(name: "PlaybackTests", dependencies: ["Playback", "TestSupport"]),
    .testTarget(name: "CaptureTests", dependencies: ["Capture", "Export", "TestSupport"]),
    .testTarget(name: "ProgramTests", dependencies: ["trimline", "SessionBus", "TestSupport", "CXCB"]),
    .testTarget(
      name: "StressTests", dependencies: ["trimline", "TestSupport"], exclude: ["leaks.supp"]),
    .testTarget(name: "ExportTests", dependencies: ["Export", "COpenH264", "TestSupport"]),
  ]
)
