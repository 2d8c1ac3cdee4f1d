import Foundation

/// The source tree that the tests were built from.
public enum Checkout {
  public static let path = URL(filePath: #filePath).deletingLastPathComponent().appending(path: "../..").standardized
    .path

  public static func text(of file: String) throws -> String {
    try String(contentsOfFile: path + "/" + file, encoding: .utf8)
  }

  /// A copy of these files and folders, to change or to build on.
  public static func copy(_ names: String...) throws -> ScratchFolder {
    let folder = try ScratchFolder()
    try run(["cp", "-R"] + names.map { path + "/" + $0 } + [folder.path])
    return folder
  }
}

extension ScratchFolder {
  /// Makes the folders on the way too. Returns the file's path.
  @discardableResult
  public func write(_ bytes: some Sequence<UInt8>, to name: String) throws -> String {
    let url = URL(filePath: file(name))
    try FileManager.default.createDirectory(at: url.deletingLastPathComponent(), withIntermediateDirectories: true)
    try Data(bytes).write(to: url)
    return file(name)
  }
}
