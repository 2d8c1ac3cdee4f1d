internal import CFFmpeg
import TimelineModel

/// The tags of a file, a track or a chapter, in their order. Keys match in any case.
package struct Metadata: Sendable {
  private var entries: [(key: String, value: String)] = []

  package init() {}

  init(_ dictionary: OpaquePointer?) {
    var entry: UnsafeMutablePointer<AVDictionaryEntry>?
    while let next = av_dict_get(dictionary, "", entry, AV_DICT_IGNORE_SUFFIX) {
      entries.append((String(cString: next.pointee.key), String(cString: next.pointee.value)))
      entry = next
    }
  }

  /// In lower case.
  package var keys: [String] { entries.map { $0.key.lowercased() } }

  /// About what a container needs to store them.
  package var byteCount: Int { entries.reduce(0) { $0 + $1.key.utf8.count + $1.value.utf8.count + 16 } }

  package subscript(key: String) -> String? {
    get { entries.first { $0.key.lowercased() == key }?.value }
    set {
      remove { $0 == key }
      if let newValue { entries.append((key, newValue)) }
    }
  }

  /// `isUnwanted` gets each key in lower case.
  package mutating func remove(where isUnwanted: (String) -> Bool) {
    entries.removeAll { isUnwanted($0.key.lowercased()) }
  }

  /// Whether a tag tells where the video was made.
  package var hasLocation: Bool { entries.contains { Geotag.isIn(key: $0.key.lowercased(), value: $0.value) } }

  package mutating func removeLocation() {
    entries.removeAll { Geotag.isIn(key: $0.key.lowercased(), value: $0.value) }
  }

  /// Removes the tags by which players turn the sound up or down.
  package mutating func removeGainTags() {
    remove { key in ["replaygain_", "r128_", "itunnorm"].contains(where: key.hasPrefix) }
  }

  /// Moves the SMPTE timecode, if there is one, on by `time`. One that cannot be read is removed.
  package mutating func advanceTimecode(by time: Time, frameStep: TimeBase) {
    guard let text = self["timecode"] else { return }
    var timecode = AVTimecode()
    let frames = frameStep.timestamp(time)
    let isValid = av_timecode_init_from_string(&timecode, av_inv_q(frameStep.rational), text, nil) >= 0
    timecode.flags |= UInt32(AV_TIMECODE_FLAG_24HOURSMAX.rawValue)
    var buffer = [CChar](repeating: 0, count: Int(AV_TIMECODE_STR_SIZE))
    self["timecode"] = buffer.withUnsafeMutableBufferPointer {
      isValid ? String(optional: av_timecode_make_string(&timecode, $0.baseAddress, Int32(clamping: frames))) : nil
    }
  }

  func write(to dictionary: inout OpaquePointer?) {
    for (key, value) in entries { av_dict_set(&dictionary, key, value, 0) }
  }
}

/// Runs `body` with `options` as the dictionary that FFmpeg's opening calls take.
func withOptions<Result>(_ options: [String: String], _ body: (inout OpaquePointer?) -> Result) -> Result {
  var dictionary: OpaquePointer?
  defer { av_dict_free(&dictionary) }
  for (key, value) in options { av_dict_set(&dictionary, key, value, 0) }
  return body(&dictionary)
}
