internal import CFFmpeg
import Support

extension StreamFormat {
  /// Whether this FFmpeg can store a display matrix in Matroska.
  package static var matroskaHoldsRotation: Bool { ff_matroska_holds_rotation != 0 }

  /// Of H.264: takes the profile and the level of `other` where they ask more of a decoder.
  package func raiseProfile(to other: StreamFormat) {
    // The higher bits are constraints.
    if other.profile >= 0, profile < 0 || other.profile & 255 > profile & 255 {
      parameters.pointee.profile = other.parameters.pointee.profile
    }
    parameters.pointee.level = max(parameters.pointee.level, other.parameters.pointee.level)
  }

  /// Nil if the header does not state it.
  package var pictureSize: PixelSize? {
    let (width, height) = (Int(parameters.pointee.width), Int(parameters.pointee.height))
    return width > 0 && height > 0 ? PixelSize(width: width, height: height) : nil
  }

  package var hasAlpha: Bool { AVPixelFormat(parameters.pointee.format).hasAlpha }

  package func setOrientation(_ orientation: Orientation) {
    sideData[AV_PKT_DATA_DISPLAYMATRIX.rawValue] =
      orientation == .upright ? nil : orientation.matrix.withUnsafeBytes(Array.init)
  }

  /// A copy without what is no longer true of a picture that a `Reframer` made.
  package func redrawn(as frame: VideoFrame) -> StreamFormat {
    let copy = StreamFormat(copying: self)
    copy.setOrientation(.upright)
    copy.parameters.pointee.sample_aspect_ratio = AVRational(num: 1, den: 1)
    let shape = PixelSize(width: Int(parameters.pointee.width), height: Int(parameters.pointee.height))
    var stale = abs(frame.size.aspect / shape.aspect - 1) > 0.02 ? [AV_PKT_DATA_SPHERICAL, AV_PKT_DATA_STEREO3D] : []
    if frame.traits.dynamicRange == .standard {
      stale += [AV_PKT_DATA_MASTERING_DISPLAY_METADATA, AV_PKT_DATA_CONTENT_LIGHT_LEVEL]
    }
    for type in stale { copy.sideData[type.rawValue] = nil }
    return copy
  }

  /// The optional descriptions of the picture that are present, as people call them.
  package var pictureProperties: [String] {
    let names = [
      (AV_PKT_DATA_DOVI_CONF, "Dolby Vision"), (AV_PKT_DATA_MASTERING_DISPLAY_METADATA, "the HDR10 mastering display"),
      (AV_PKT_DATA_CONTENT_LIGHT_LEVEL, "the HDR10 light levels"), (AV_PKT_DATA_SPHERICAL, "the 360° projection"),
      (AV_PKT_DATA_STEREO3D, "the 3D layout"), (AV_PKT_DATA_ICC_PROFILE, "the ICC profile"),
    ]
    return names.filter { sideData[$0.0.rawValue] != nil }.map(\.1)
  }

  /// Takes over the size, the shape and the samples of `frame`, and the HDR10 values that only the bitstream states.
  package func describe(_ frame: VideoFrame) {
    let picture = frame.raw.pointer
    parameters.pointee.width = Int32(frame.storedSize.width)
    parameters.pointee.height = Int32(frame.storedSize.height)
    parameters.pointee.format = picture.pointee.format
    parameters.pointee.sample_aspect_ratio = frame.pixelAspect(stated: parameters.pointee.sample_aspect_ratio)
    for (inFrame, inStream) in [
      (AV_FRAME_DATA_MASTERING_DISPLAY_METADATA, AV_PKT_DATA_MASTERING_DISPLAY_METADATA),
      (AV_FRAME_DATA_CONTENT_LIGHT_LEVEL, AV_PKT_DATA_CONTENT_LIGHT_LEVEL),
    ] where sideData[inStream.rawValue] == nil {
      guard let found = av_frame_get_side_data(picture, inFrame)?.pointee else { continue }
      sideData[inStream.rawValue] = Array(UnsafeBufferPointer(start: found.data, count: found.size))
    }
  }

  /// In the notation of x264 and x265: chromaticities in steps of 0.00002, luminance in steps of 0.0001 cd/m².
  package var masteringDisplay: String? {
    guard let display: AVMasteringDisplayMetadata = value(AV_PKT_DATA_MASTERING_DISPLAY_METADATA),
      display.has_primaries != 0, display.has_luminance != 0
    else { return nil }
    func pair(_ values: (AVRational, AVRational), steps: Double = 50_000) -> String {
      "(" + [values.0, values.1].map { "\(Int((($0.positiveValue ?? 0) * steps).rounded()))" }.joined(separator: ",")
        + ")"
    }
    let (red, green, blue) = display.display_primaries
    return "G\(pair(green))B\(pair(blue))R\(pair(red))WP\(pair(display.white_point))"
      + "L\(pair((display.max_luminance, display.min_luminance), steps: 10_000))"
  }

  /// `MaxCLL,MaxFALL` in cd/m².
  package var lightLevels: String? {
    let levels: AVContentLightMetadata? = value(AV_PKT_DATA_CONTENT_LIGHT_LEVEL)
    return levels.map { "\($0.MaxCLL),\($0.MaxFALL)" }
  }

  private func value<Value: BitwiseCopyable>(_ type: AVPacketSideDataType) -> Value? {
    guard let bytes = sideData[type.rawValue], bytes.count >= MemoryLayout<Value>.size else { return nil }
    return bytes.withUnsafeBytes { $0.loadUnaligned(as: Value.self) }
  }
}
