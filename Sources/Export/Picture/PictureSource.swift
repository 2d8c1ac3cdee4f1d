import EditModel
import Media
import Support

/// The readers of a source's picture. Opening one can mean parsing a table of every frame in the file, so all ranges
/// and all outputs of an export share them. Owned by one thread.
final class PictureSource {
  private let file: MediaFile
  private let index: VideoIndex
  private let cancellation: Cancellation
  private var openReader: VideoReader?
  private var openDecoder: FrameDecoder?

  init(_ file: MediaFile, index: VideoIndex, cancellation: Cancellation) {
    self.cancellation = cancellation
    self.file = file
    self.index = index
  }

  var isOpen: Bool { openReader != nil || openDecoder != nil }

  /// The reader, about to return this packet.
  func reader(atPacket number: Int) throws -> VideoReader {
    let reader = try openReader ?? VideoReader(file, index: index)
    openReader = reader
    try reader.seek(toPacket: number)
    return reader
  }

  /// Asking in ascending order never decodes anything twice.
  func frame(_ number: Int) throws -> VideoFrame { try decoder().frame(number, cancellation: cancellation) }

  /// A frame with the size, the shape and the colours of this one, which change only at keyframes.
  func frame(like number: Int) throws -> VideoFrame { try frame(index.frames.keyframe(atOrBefore: number)) }

  /// Frees the reader and the decoder until they are needed again.
  func close() {
    openReader = nil
    openDecoder = nil
  }

  private func decoder() throws -> FrameDecoder {
    let decoder = try openDecoder ?? FrameDecoder(file, index: index, purpose: .export)
    openDecoder = decoder
    return decoder
  }
}

/// One decoder that moves from source to source. Owned by one thread.
final class RovingDecoder {
  /// By `SourceID.number`.
  private let files: [IndexedFile]
  private let cancellation: Cancellation
  private var open: (source: SourceID, pictures: PictureSource)?

  init(_ files: [IndexedFile], cancellation: Cancellation) {
    self.files = files
    self.cancellation = cancellation
  }

  func frame(of recipe: FrameRecipe) throws -> VideoFrame {
    let source = files[recipe.source.number]
    let pictures =
      open.flatMap { $0.source == recipe.source ? $0.pictures : nil }
      ?? PictureSource(source.file, index: source.index, cancellation: cancellation)
    open = (recipe.source, pictures)
    return try pictures.frame(recipe.frame)
  }
}
