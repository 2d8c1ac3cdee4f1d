import Foundation
import TestSupport
import Testing

struct InstallTests {
  /// With the program under test in place of the release build.
  private func make(_ words: String...) throws {
    let program = RunningWindow.programPath
    try run(
      ["make", "-C", Checkout.path, "-o", program, "PROGRAM=\(program)"] + words,
      environment: ["MAKEFLAGS": "", "DESTDIR": ""])
  }

  private func files(in folder: ScratchFolder) throws -> [Substring] {
    try run(["find", folder.path, "-type", "f", "-not", "-name", "*.cache", "-printf", "%P\n"]).output.split(
      separator: "\n")
  }

  @Test func anInstalledTreeWorksAndUninstallingLeavesOnlyOthersFiles() throws {
    let folder = try ScratchFolder()
    let prefix = folder.file("my apps")
    try folder.write([], to: "my apps/bin/other")
    try make("install", "PREFIX=\(prefix)")
    let entry = prefix + "/share/applications/trimline.desktop"
    #expect(try run(["desktop-file-validate", entry]).output == "")
    #expect(try String(contentsOfFile: entry, encoding: .utf8).contains("\nExec=\"\(prefix)/bin/trimline\" -- %F\n"))

    let desktop = try Desktop()
    let socket = desktop.folder.file("control")
    let demo = try Program([prefix + "/bin/trimline", "demo", "--control", socket], environment: desktop.environment)
    let state = try LineSocket(path: socket).ask(#"{"command":"state"}"#)
    #expect(state.contains(prefix + "/share/trimline/sample.mp4"), "\(state)")
    demo.stop()

    try make("uninstall", "PREFIX=\(prefix)")
    #expect(try files(in: folder) == ["my apps/bin/other"])
  }

  @Test func aStagedTreeNamesOnlyThePrefix() throws {
    let folder = try ScratchFolder()
    try make("install", "DESTDIR=\(folder.path)", "PREFIX=/opt/trimline")
    let staged = try files(in: folder)
    #expect(staged.contains("opt/trimline/share/man/man1/trimline.1"))
    #expect(staged.allSatisfy { $0.hasPrefix("opt/trimline/") })
    #expect(try Program(["grep", "-rlF", folder.path, folder.path]).finish().output == "")
  }

  @Test(arguments: [
    ("GestureModel", "import Glibc", "GestureModel may not import Glibc"),
    ("Editor", "@preconcurrency import struct Media.Packet", "Editor may not import Media"),
    ("Export", "internal import CFFmpeg", "Export may not import CFFmpeg"),
    ("Media", "import CFFmpeg", "write: internal import CFFmpeg"),
    ("Support", "public struct Leak {}", "only the libraries have public API"),
    ("Unlisted", "import Support", "Unlisted may not import Support"),
  ])
  func theImportArrowsAreEnforced(module: String, line: String, complaint: String) throws {
    let copy = try Checkout.copy("Package.swift", "docs")
    try copy.write("\n\(line)\n".utf8, to: "Sources/\(module)/New.swift")
    let result = try Program(["sh", Checkout.path + "/.ci/check-imports", copy.path]).finish()
    #expect(result.status != 0 && result.errors.contains("New.swift:2: error: \(complaint)"), "\(result.errors)")
  }

  /// The C modules' headers are made to fail as they would where the libraries are missing.
  @Test func anotherPackageRunsTheDocumentedExampleWithoutTheCLibraries() throws {
    func swiftBlocks(in page: String) throws -> [String] {
      try Checkout.text(of: page).components(separatedBy: "```swift\n").dropFirst().map {
        $0.components(separatedBy: "```")[0]
      }
    }
    let copy = try Checkout.copy("Package.swift", "Sources", "Tests")
    let user = try ScratchFolder()
    let repository = user.file("trimline")
    try run(["find", copy.path, "-name", "*.h", "-exec", "sed", "-i", "1i #include <missing.h>", "{}", "+"])
    try run(["sed", "-i", "s/pkgConfig: \"/&missing-/", copy.file("Package.swift")])
    let git = ["git", "--git-dir", repository, "--work-tree", copy.path, "-c", "user.name=a", "-c", "user.email=a@b"]
    for step in [["init", "-b", "main"], ["add", "-A"], ["commit", "--no-gpg-sign", "-m", "All"]] {
      try run(git + step)
    }

    let manifest = try #require(swiftBlocks(in: "docs/installing.md").first)
    let address = try #require(manifest.firstMatch(of: /url: "(.*?)"/)).1
    try user.write(manifest.replacing(address, with: "file://" + repository).utf8, to: "app/Package.swift")
    let lines = try #require(swiftBlocks(in: "docs/libraries.md").first).split(separator: "\n")
    let imports = lines.prefix { $0.hasPrefix("import") }
    let body = lines.drop { $0.hasPrefix("import") }
    let source = Array(imports) + ["func example() throws {"] + body + ["}", "try example()"]
    try user.write(source.joined(separator: "\n").utf8, to: "app/Sources/Example/main.swift")
    let result = try Program(["swift", "run", "--package-path", user.file("app"), "--cache-path", user.file("cache")])
      .finish(within: 300)
    #expect(result.status == 0, "\(result.errors)")
    #expect(["selectionChanged", "dragEnded", "began"].allSatisfy(result.output.contains), "\(result.output)")
  }
}
