internal import CFFmpeg
import TimelineModel

/// Recognises where a file says that it was filmed: in tags, and in the subtitles of drones and dashcams.
package enum Geotag {
  private static let keyWords: [String] = ["location", "gps", "latitude", "longitude", "altitude", "xyz", "loci"]
  /// The sentences of a GPS receiver, and the name that XMP uses.
  private static let marks: [String] = ["$GPRMC", "$GNRMC", "$GPGGA", "$GNGGA", "GPSLatitude"]

  /// `key` is in lower case.
  static func isIn(key: String, value: String) -> Bool {
    keyWords.contains { key.utf8.firstRange(of: $0.utf8) != nil } || isIn(text: Array(value.utf8))
  }

  /// Whether a picture file has Exif or XMP data.
  package static func mayBeIn(picture: [UInt8]) -> Bool {
    ["Exif\0", "eXIf", "EXIF", "Raw profile type", "GPSLatitude"].contains { picture.firstRange(of: $0.utf8) != nil }
  }

  /// Whether subtitles are a log of positions, judged by a few cues. Dialogue that names one place is not.
  package static func isLog<Cue>(_ cues: [Cue], text: (Cue) throws -> [UInt8]) rethrows -> Bool {
    let samples = Set((0...4).map { (cues.count - 1) * $0 / 4 }).filter(cues.indices.contains).sorted()
    return try !cues.isEmpty && samples.count { isIn(text: try text(cues[$0])) } >= min(2, cues.count)
  }

  /// Makers spell a position in many ways, but nearly all as two angles with four decimals or more.
  static func isIn(text: [UInt8]) -> Bool {
    // The braces of ASS hold places in the picture.
    let words = text.split(separator: UInt8(ascii: "{"), omittingEmptySubsequences: false).enumerated().flatMap {
      $0 > 0 && $1.first == UInt8(ascii: "\\") ? $1.drop { $0 != UInt8(ascii: "}") } : $1
    }
    let angles = words.split { !"0123456789.".utf8.contains($0) }.count { number in
      let parts = number.split(separator: UInt8(ascii: "."))
      return parts.count == 2 && parts[1].count >= 4 && Int(String(decoding: parts[0], as: UTF8.self)) ?? .max <= 180
    }
    return angles >= 2 || marks.contains { text.firstRange(of: $0.utf8) != nil }
  }
}

extension Demuxer {
  /// Goes by the header, and by the first cue of an MP4's subtitles. Telemetry has positions under many names, so all of
  /// it counts.
  var hasLocation: Bool {
    Metadata(context.pointee.metadata).hasLocation
      || streams.contains { stream in
        let codec = Track(stream).codec
        if codec == .goProTelemetry || Metadata(stream.pointee.metadata).hasLocation { return true }
        guard codec == .timedText, let cue = avformat_index_get_entry(stream, 0)?.pointee, cue.pos >= 0,
          let text = try? source.bytes(at: cue.pos, count: Int(cue.size).clamped(to: 0...4096))
        else { return false }
        return Geotag.isIn(text: text)
      }
  }
}
