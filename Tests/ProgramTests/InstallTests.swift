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
    // The indexes of the desktop's own tools are left out.
    try run(["find", folder.path, "-type", "f", "-not", "-name", "*.cache", "-printf", "%P\n"]).output
      .split(separator: "\n").filter { $0.wholeMatch(of: /.*share\/mime\/[\w-]+/) == nil }
  }

  @Test func anInstalledTreeWorksAndUninstallingLeavesOnlyOthersFiles() throws {
    let folder = try ScratchFolder()
    let prefix = folder.file("my apps")
    try folder.write([], to: "my apps/bin/other")
    try make("install", "PREFIX=\(prefix)")
    let entry = prefix + "/share/applications/trimline.desktop"
    #expect(try run(["desktop-file-validate", entry]).output == "")
    let commands = try String(contentsOfFile: entry, encoding: .utf8).split(separator: "\n").filter {
      $0.hasPrefix("Exec")
    }
    #expect(commands == ["-- %F", "--join -- %F"].map { "Exec=\"\(prefix)/bin/trimline\" \($0)" })
    try run(["appstreamcli", "validate", "--no-net", prefix + "/share/metainfo/local.trimline.trimline.metainfo.xml"])

    let home = try ScratchFolder()
    let edit = try home.write(#"{"version": 1}"#.utf8, to: "ride.trimline")
    let session = ["XDG_DATA_HOME": prefix + "/share", "XDG_CONFIG_HOME": home.path, "LC_ALL": "C"]
    let type = try run(["gio", "info", "-a", "standard::content-type", edit], environment: session).output
    #expect(type.hasSuffix(": application/x-trimline\n"))
    #expect(
      try run(["gio", "mime", "application/x-trimline"], environment: session).output.contains(": trimline.desktop\n"))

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

  @Test func thePackagesKnowEveryLibraryThatIsLoadedOnFirstUse() throws {
    let sources = try run(["grep", "-rhE", #""lib[a-z]+\.so\."#, Checkout.path + "/Sources"]).output
    // Of several on one line, the first is the usual one.
    let loaded = sources.split(separator: "\n").compactMap { $0.firstMatch(of: /"(lib[a-z]+)\.so/)?.1 }
    let script = Checkout.path + "/Resources/Install/late-libraries.sh"
    let listed = try run(["sh", script, RunningWindow.programPath]).output.split(separator: "\n")
    #expect(Set(loaded) == Set(listed.map { $0.prefix { $0 != "." } }))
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
