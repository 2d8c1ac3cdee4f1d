import Support

/// What trimline refuses to open. Each limit is far above real use, and bounds the memory that a file can claim.
package enum MediaLimits {
  package static let pictureSide: Int = 16_384
  /// FFmpeg allocates no picture that is much larger.
  package static let picturePixels: Int = 256_000_000
  package static let tracks: Int = 256
  package static let frames: Int = 10_000_000

  static func check(width: Int, height: Int, of path: FilePath) throws(Failure) {
    guard max(width, height) <= pictureSide else {
      throw Failure(path, "the picture is \(width)x\(height); the limit is \(pictureSide) a side")
    }
    guard width * height <= picturePixels else {
      throw Failure(path, "the picture is \(width)x\(height); the limit is \(picturePixels / 1_000_000) million pixels")
    }
  }

  static func check(frameCount: Int, of path: FilePath) throws(Failure) {
    guard frameCount <= frames else { throw Failure(path, "has more than \(frames) frames, which is the limit") }
  }

  /// Checks what FFmpeg would either refuse as damage, or spend seconds and gigabytes on while it opens the file.
  static func checkHeader(of source: SourceFile, format: String) throws(Failure) {
    if format == "mov" { try check(frameCount: source.largestVideoSampleCount, of: source.path) }
    if format == "yuv4mpegpipe", let size = source.y4mPictureSize {
      try check(width: size.width, height: size.height, of: source.path)
    }
  }
}
