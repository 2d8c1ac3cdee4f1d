import Media
import Support
import TestSupport

/// A file with its exact index.
struct Opened {
  let file: MediaFile
  let index: VideoIndex

  init(_ path: String) throws {
    file = try MediaFile(SourceFile(FilePath(path)), keepsFirstPicture: true)
    index = try VideoIndex(scanning: file)
  }

  init(_ clip: Clip) throws { try self.init(clip.path()) }

  func decoder() throws -> FrameDecoder { try FrameDecoder(file, index: index) }

  func straightDecode() throws -> [VideoFrame] {
    let decoder = try decoder()
    var frames: [VideoFrame] = []
    while let frame = try decoder.next() { frames.append(frame) }
    return frames
  }
}

extension Bitmap {
  /// Red, green and blue at a point in shares of the size.
  func colour(_ x: Double, _ y: Double) -> [Int] {
    let pixel = Int(row(Int(y * Double(size.height)))[Int(x * Double(size.width))])
    return [pixel >> 16 & 255, pixel >> 8 & 255, pixel & 255]
  }
}

extension VideoFrame {
  func shown(_ quality: PictureConverter.Quality = .fast) throws -> Bitmap {
    try PictureConverter(quality: quality).bitmap(of: self, size: displaySize)
  }

  func numberInPicture() throws -> Int? {
    let bitmap = try shown()
    return Clip.frameNumber { bitmap.colour($0, $1)[1] }
  }
}
