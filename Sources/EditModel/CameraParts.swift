import Support
import TimelineModel

/// The files in playing order, if their names show them to be the consecutive parts of one recording. Otherwise nil.
///
/// `durations`, one for each path, settle the names that a camera also gives to separate recordings.
package func cameraParts(_ paths: [FilePath], durations: [Time]? = nil) -> [FilePath]? {
  guard let first = paths.first, (2...Join.mostSources).contains(paths.count),
    paths.allSatisfy({ $0.folder == first.folder && $0.fileExtension == first.fileExtension })
  else { return nil }
  let parts = paths.enumerated().map { number, path in
    PartName(path, duration: durations?.count == paths.count ? durations?[number] : nil)
  }
  let order =
    parts.inOrder(by: \.goProChapter) ?? parts.inTimestampOrder ?? parts.inOrder(by: \.namedPart)
    ?? parts.inOrder(by: \.continuation) ?? parts.inOrder(by: \.cameraCount).flatMap { $0.areSplitEvenly ? $0 : nil }
  return order?.map(\.path)
}

/// A file's name without its extension, in lower case, as words and the numbers between them.
private struct PartName {
  /// Which recording a file belongs to, and which of its parts it is.
  struct Place {
    let recording: [String]
    let number: Int
  }

  private static let partWords: Set<String> = ["part", "pt", "cd", "disc", "disk", "seg", "segment", "chunk", "split"]
  /// These number separate things.
  private static let itemWords: Set<String> = [
    "img", "dsc", "mvi", "mov", "vid", "video", "pic", "photo", "clip", "take", "shot", "scene", "ep", "episode", "e",
    "c", "lesson", "lecture", "track",
  ]

  let path: FilePath
  let duration: Time?
  /// One more than `numbers`; the first and the last may be empty.
  private var words: [String] = [""]
  private var numbers: [String] = []

  init(_ path: FilePath, duration: Time?) {
    self.path = path
    self.duration = duration
    for character in path.stem.text.lowercased() {
      if !character.isDigit {
        words[words.count - 1].append(character)
      } else if words.last?.isEmpty == true, !numbers.isEmpty {
        numbers[numbers.count - 1].append(character)
      } else {
        numbers.append(String(character))
        words.append("")
      }
    }
  }

  /// `GX020345` is the second part of recording 345. Older cameras follow `GOPR0345` with `GP010345`.
  var goProChapter: Place? {
    guard numbers.count == 1, words[1].isEmpty else { return nil }
    let recording = String(numbers[0].suffix(4))
    if words[0] == "gopr", numbers[0].count == 4 { return Place(recording: ["gp", recording], number: 0) }
    guard ["gp", "gh", "gx", "gl", "gs"].contains(words[0]), numbers[0].count == 6 else { return nil }
    return Int(numbers[0].prefix(2)).map { Place(recording: [words[0], recording], number: $0) }
  }

  /// `holiday.part2.720p`, `film cd2` or `talk part 2 of 3`.
  var namedPart: Place? {
    numbers.indices.last { Self.partWords.contains(lastWord(before: $0)) }.flatMap(place)
  }

  /// `ride_002`, DJI's `DJI_0345_002` and Insta360's `VID_20240105_100000_00_002`.
  var continuation: Place? {
    guard let last = numbers.indices.last, numbers[last].count == 3, words[last + 1].isEmpty,
      !words[0].isEmpty || last > 0,
      !Self.itemWords.contains(lastWord(before: last))
    else { return nil }
    return place(last)
  }

  /// AVCHD's `00002.MTS` and a drone's `DJI_0002`, which count parts and recordings alike.
  var cameraCount: Place? {
    let isAVCHD = words == ["", ""] && numbers[0].count == 5 && ["mts", "m2ts"].contains(path.fileExtension)
    return isAVCHD || (words == ["dji_", ""] && numbers[0].count == 4) ? place(0) : nil
  }

  /// The first date and time in the name, in seconds, and the words around it. Other numbers may differ.
  var timestamp: Place? {
    for first in numbers.indices where numbers[first].hasPrefix("20") && numbers[first].count >= 4 {
      var digits = numbers[first]
      var next = first + 1
      while digits.count < 14, next < numbers.count, words[next].count <= 4 {
        digits += numbers[next]
        next += 1
      }
      if let seconds = Self.seconds(digits) { return Place(recording: words, number: seconds) }
    }
    return nil
  }

  private func lastWord(before number: Int) -> String {
    String(words[number].reversed().drop { !$0.isLetter }.prefix(while: \.isLetter).reversed())
  }

  private func place(_ counter: Int) -> Place? {
    var others = numbers
    others[counter] = ""
    return Int32(numbers[counter]).map { Place(recording: words + others, number: Int($0)) }
  }

  /// Reads `YYYYMMDDhhmmss`, and counts from an arbitrary day.
  private static func seconds(_ digits: String) -> Int? {
    guard digits.count >= 14, let all = Int(digits.prefix(14)) else { return nil }
    let month = all / 100_000_000 % 100
    let day = all / 1_000_000 % 100
    let clock = [all / 10_000 % 100, all / 100 % 100, all % 100]
    guard (1...12).contains(month), (1...31).contains(day), clock[0] < 24, clock[1] < 60, clock[2] < 60 else {
      return nil
    }
    // Years begin in March here, so that the leap day is their last.
    let year = all / 10_000_000_000 - (month < 3 ? 1 : 0)
    let days = year * 365 + year / 4 + ((month + 9) % 12 * 153 + 2) / 5 + day
    return ((days * 24 + clock[0]) * 60 + clock[1]) * 60 + clock[2]
  }
}

extension [PartName] {
  /// Recorders split after these many minutes.
  private static let usualSteps: [Int] = [1, 2, 3, 5, 10, 15, 20, 30, 60]
  /// In seconds: names are rounded, and dashcams overlap their files.
  private static let slack: Int = 3

  /// Sorted, if all belong to one recording and no number is left out.
  fileprivate func inOrder(by place: (PartName) -> PartName.Place?) -> Self? {
    guard let (sorted, steps) = placed(by: place), steps.allSatisfy({ $0 == 1 }) else { return nil }
    return sorted
  }

  /// Sorted, if each begins when the one before it ends. Without durations, the steps must be equal instead.
  fileprivate var inTimestampOrder: Self? {
    guard let (sorted, steps) = placed(by: \.timestamp), let shortest = steps.min(), let longest = steps.max(),
      shortest > 0
    else { return nil }
    let lengths = sorted.compactMap(\.duration?.seconds)
    guard lengths.isEmpty else {
      return zip(steps, lengths).allSatisfy { abs(Double($0) - $1) <= Double(Self.slack) } ? sorted : nil
    }
    let isUsual = Self.usualSteps.contains { abs($0 * 60 - shortest) <= 1 }
    let isSteady = steps.count > 1 && (20...3 * 3600).contains(shortest)
    return longest - shortest <= Self.slack && (isUsual || isSteady) ? sorted : nil
  }

  /// A camera splits at a size, so all parts but the last are long and about alike. Unknown durations pass.
  fileprivate var areSplitEvenly: Bool {
    let lengths = compactMap(\.duration?.seconds)
    guard let shortest = lengths.dropLast().min(), let longest = lengths.max() else { return true }
    return shortest >= 120 && longest <= shortest * 1.25
  }

  private func placed(by place: (PartName) -> PartName.Place?) -> (sorted: Self, steps: [Int])? {
    let found = compactMap { part in place(part).map { (part: part, place: $0) } }
      .sorted { $0.place.number < $1.place.number }
    guard found.count == count, found.allSatisfy({ $0.place.recording == found[0].place.recording }) else { return nil }
    return (found.map(\.part), zip(found, found.dropFirst()).map { $1.place.number - $0.place.number })
  }
}
