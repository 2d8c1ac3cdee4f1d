// swift-tools-version: 6.0
import PackageDescription

let package = Package(
  name: "trimline",
  products: [
    .library(name: "TimelineModel", targets: ["TimelineModel"]),
    .library(name: "GestureModel", targets: ["GestureModel"]),
  ],
  targets: [
    .target(name: "TimelineModel"),
    .target(name: "GestureModel"),
    .target(name: "Support"),
    .target(name: "Media", dependencies: ["TimelineModel", "Support", "CFFmpeg"]),
    .target(name: "Export", dependencies: ["Media", "TimelineModel", "Support"]),

    .systemLibrary(name: "CFFmpeg", pkgConfig: "libavformat"),

    .target(name: "TestSupport", path: "Tests/TestSupport"),
    .testTarget(name: "TimelineModelTests", dependencies: ["TimelineModel", "TestSupport"]),
    .testTarget(name: "GestureModelTests", dependencies: ["GestureModel", "TestSupport"]),
    .testTarget(name: "MediaTests", dependencies: ["Media", "TestSupport"]),
    .testTarget(name: "ExportTests", dependencies: ["Export", "TestSupport"]),
  ]
)
