import EditModel
import Media
import Support
import TimelineModel

/// One of an export's files, with its readers. Owned by one thread.
final class CutSource {
  let id: SourceID
  let file: MediaFile
  let index: VideoIndex
  let contents: FileContents
  let pictures: PictureSource
  /// Of the frames that have been decoded, by their keyframe.
  var shapes: [Int: (size: PixelSize, aspect: Double)] = [:]
  private let cancellation: Cancellation
  private var openSides: SideSource?

  fileprivate init(_ id: SourceID, _ indexed: IndexedFile, cancellation: Cancellation) throws {
    self.id = id
    self.cancellation = cancellation
    file = indexed.file
    index = indexed.index
    contents = try FileContents(file, index: index)
    pictures = PictureSource(file, index: index, cancellation: cancellation)
  }

  /// Whoever keeps a reader of it keeps its demuxers open.
  var sideSource: SideSource {
    let sides = openSides ?? SideSource(file, index: index, contents: contents, cancellation: cancellation)
    openSides = sides
    return sides
  }

  fileprivate func close() {
    pictures.close()
    openSides?.close()
  }
}

/// The files of an export. Each is probed when it is first needed, and only the few used last keep their decoders and
/// demuxers. Owned by one thread.
final class CutSources {
  /// Beside the main source: the picture and the sound can be on different sides of a join.
  private static let mostOpen: Int = 2

  /// By `SourceID.number`.
  let files: [IndexedFile]
  /// For the outgoing side of crossfades, which may be of the same file as the incoming.
  private(set) lazy var outgoing: RovingDecoder = RovingDecoder(files, cancellation: cancellation)
  private let cancellation: Cancellation
  private let kinds: [PictureKind]
  private var identities: [SourceID: SourceIdentity] = [:]
  private var probed: [SourceID: CutSource] = [:]
  /// The one used last comes last.
  private var open: [CutSource] = []

  init(_ files: [IndexedFile], crops: [SourceID: PixelRect], cancellation: Cancellation) {
    self.files = files.map { $0.interruptible(by: cancellation) }
    kinds = files.enumerated().map { PictureKind($1.file, crop: crops[SourceID($0)]) }
    self.cancellation = cancellation
  }

  /// The same files, none of them open.
  init(like other: CutSources) {
    files = other.files
    kinds = other.kinds
    cancellation = other.cancellation
  }

  /// Opens nothing.
  subscript(id: SourceID) -> IndexedFile { files[id.number] }

  func kind(of id: SourceID) -> PictureKind { kinds[id.number] }

  func mainSource(of composition: Composition) -> SourceID { composition.mainSource(kind: kind) }

  func identity(of id: SourceID) throws -> SourceIdentity {
    let identity = try identities[id] ?? self[id].file.source.identity()
    identities[id] = identity
    return identity
  }

  /// Closes the source that was used longest ago, unless that is `main`.
  func source(_ id: SourceID, main: SourceID) throws -> CutSource {
    if let last = open.last, last.id == id { return last }
    let source = try probed[id] ?? CutSource(id, self[id], cancellation: cancellation)
    probed[id] = source
    open = open.filter { $0 !== source } + [source]
    for stale in open.filter({ $0.id != main }).dropLast(Self.mostOpen) {
      stale.close()
      open.removeAll { $0 === stale }
    }
    return source
  }
}
