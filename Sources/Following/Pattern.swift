internal import CKernels
import Support

/// What a box shows, prepared for finding it elsewhere. It never changes.
package final class Pattern {
  /// A place at which it shows.
  package struct Match {
    /// Of the whole box. It may reach outside the picture.
    package let area: PixelRect
    /// Otherwise a part of it is cut off, covered or not yet typed.
    package let isWhole: Bool
    /// From 0 to 1.
    package let score: Float
  }

  /// The least range of brightness that counts as detail.
  private static let leastContrast: Int = 24
  private static let mostPieces: Int = 64

  let picture: LumaPicture
  /// Whether it is filmed, as a face is, and not drawn on a flat background, as text is.
  package let isPhotographic: Bool
  /// Without the margin, and without what the box cuts off the neighbouring lines.
  let core: PixelRect
  /// A few letters each, in reading order.
  private let pieces: [PixelRect]
  private let probes: [Probe]
  /// Thin ones, for a line that the picture's top or bottom edge cuts.
  private let edgeProbes: [(probe: Probe, isForTop: Bool)]

  /// For the first and the last piece of a single line, which a line break can part from the rest.
  private let endProbes: [(probe: Probe, isBelow: Bool)]

  /// Nil if it is too plain to recognise. `area` lies inside the frame.
  package convenience init?(_ area: PixelRect, of frame: LumaPicture) {
    self.init(frame.cropped(to: area), isPhotographic: !Self.isDrawn(area, in: frame))
    // A slanting line, or a row of dots, is found all along itself.
    let overlapping = matches(in: frame, touching: [area]).count { $0.area.intersection(area) != nil }
    guard overlapping < (isPhotographic ? 2 : 8) else { return nil }
  }

  /// Fine strokes on an even ground. A number plate has those too, but is short, and lies in an uneven picture.
  private static func isDrawn(_ area: PixelRect, in frame: LumaPicture) -> Bool {
    let own = frame.view(of: area)
    let ground = own.background(tolerance: own.range / 10)
    if area.size.aspect >= 6, own.sharpness(over: max(2, area.size.height / 10), on: ground.level) >= 0.5 {
      return true
    }
    guard ground.share >= 0.4,
      own.sharpness(over: 2, on: ground.level) >= 0.5 || own.background(tolerance: 2).share >= 0.45
    else { return false }
    let around = frame.view(of: area.grown(across: 48, down: 48).intersection(frame.bounds) ?? area)
    return [around, frame].contains { $0.background(tolerance: 3).share >= 0.25 }
  }

  private init?(_ picture: LumaPicture, isPhotographic: Bool) {
    guard min(picture.size.width, picture.size.height) >= 5, picture.range >= Self.leastContrast else { return nil }
    let lines = isPhotographic ? [picture.bounds] : picture.lines
    guard let first = lines.first, let last = lines.last else { return nil }
    self.picture = picture
    self.isPhotographic = isPhotographic
    core = PixelRect(
      left: lines.map(\.x).min() ?? 0, top: first.y, right: lines.map(\.maxX).max() ?? 0, bottom: last.maxY)
    let all = lines.flatMap { line in
      let count = isPhotographic ? 1 : max(1, line.size.width * 2 / (5 * max(10, line.size.height)))
      return (0..<count).map { number in
        let edge = { line.x + line.size.width * $0 / count }
        return PixelRect(left: edge(number), top: line.y, right: edge(number + 1), bottom: line.maxY)
      }
    }.filter { picture.view(of: $0).range * 3 >= picture.range }
    pieces = stride(from: 0, to: all.count, by: all.count / Self.mostPieces + 1).map { all[$0] }

    // One at the top left and one at the bottom right, so that one is left whichever side is cut off.
    func end(of line: PixelRect, isFirst: Bool) -> Probe? {
      let height = line.size.height
      let width = min(line.size.width, max(line.size.width / 3, 6 * height), 12 * height)
      return [lines.count == 1 ? (height * 3 + 2) / 5 : height, height].lazy.compactMap { rows in
        let size = PixelSize(width: width, height: rows)
        let part = PixelRect(
          x: isFirst ? line.x : line.maxX - width, y: isFirst ? line.y : line.maxY - rows, size: size)
        return Probe(part, of: picture)
      }.first
    }
    let ends =
      pieces.count < 3 ? [] : [end(of: first, isFirst: true), end(of: last, isFirst: false)].compactMap(\.self)
    probes = ends.count == 2 ? ends : ends + [Probe(core, of: picture)].compactMap(\.self)
    edgeProbes = (ends.isEmpty ? [] : [(last, true), (first, false)]).flatMap { line, isForTop in
      [3, 4, 5].compactMap { tenths in
        let size = PixelSize(
          width: min(line.size.width, 24 * line.size.height), height: max(3, line.size.height * tenths / 10))
        let part = PixelRect(x: line.x, y: isForTop ? line.maxY - size.height : line.y, size: size)
        return part.lies(in: picture.size) ? Probe(part, of: picture).map { ($0, isForTop) } : nil
      }
    }
    endProbes = (ends.isEmpty || lines.count > 1 ? [] : [(all[0], false), (all[all.count - 1], true)]).compactMap {
      piece, isBelow in Probe(piece, of: picture).map { ($0, isBelow) }
    }
    guard !probes.isEmpty, !pieces.isEmpty, !isEndless else { return nil }
  }

  /// Whether it is large enough to be told from other things like it.
  package var isLegible: Bool { pieces.allSatisfy { $0.size.height >= 7 } }

  /// The same on a picture that is so many times as large.
  package func scaled(across: Double, down: Double) -> Pattern? {
    let size = PixelSize(
      width: Int((Double(picture.size.width) * across).rounded()),
      height: Int((Double(picture.size.height) * down).rounded()))
    return size == picture.size ? self : Pattern(picture.resized(to: size), isPhotographic: isPhotographic)
  }

  /// Every place at which it shows in these parts of a frame, but for those that are `known`.
  package func matches(in frame: LumaPicture, touching areas: [PixelRect], known: [PixelRect] = []) -> [Match] {
    var found: [Match] = []
    var verified: Set<[Int32]> = []
    // A filmed thing still looks like itself some pixels off.
    func isSame(_ one: PixelRect, _ other: PixelRect) -> Bool {
      isPhotographic ? one.overlap(with: other) > 0.6 : one.isAt(other)
    }
    let atEdges = edgeProbes.map { probe, isForTop in
      let rows = max(3, core.size.height / 8)
      let top = isForTop ? 0 : frame.size.height - rows
      let strip = PixelRect(left: 0, top: top, right: frame.size.width, bottom: top + rows)
      return (probe, areas.compactMap { $0.grown(across: 0, down: probe.part.size.height).intersection(strip) })
    }
    for (probe, parts) in probes.map({ ($0, areas) }) + atEdges {
      // What is large and soft gives a cloud of hits, and one look into each part of that is enough.
      let grain = Int32(min(probe.part.size.width, probe.part.size.height) / 12 + 1)
      var tried: Set<[Int32]> = []
      for hit in parts.flatMap({ probe.hits(in: frame, touching: $0) })
      where grain == 1 || tried.insert([hit.x / grain, hit.y / grain]).inserted {
        let area = picture.bounds.placed(at: hit)
        guard !found.contains(where: { isSame($0.area, area) }), !known.contains(where: { isSame($0, area) }) else {
          continue
        }
        let near = likeness(of: probe.part, to: frame, at: Spot(x: hit.x * 2, y: hit.y * 2), reach: 2 * grain + 1)
        if abs(near.score) >= (isPhotographic ? 0.85 : 0.6), verified.insert([near.halves.x, near.halves.y]).inserted,
          let match = match(in: frame, halves: near.halves)
        {
          found.append(match)
        }
      }
    }
    let rests = found.filter { !$0.isWhole }.flatMap { wrappedParts(of: $0, in: frame) }
    for rest in rests where !found.contains(where: { $0.area.isAt(rest.area) }) { found.append(rest) }
    return found
  }

  /// What a line break has put at the end of the line above a part, or at the beginning of the line below.
  private func wrappedParts(of match: Match, in frame: LumaPicture) -> [Match] {
    let (area, height) = (match.area, core.size.height)
    return endProbes.flatMap { probe, isBelow -> [Match] in
      let own = likeness(of: probe.part, to: frame, at: Spot(x: Int32(area.x * 2), y: Int32(area.y * 2)), reach: 3)
      let top = area.y + core.y + (isBelow ? height : -2 * height)
      let line = PixelRect(left: 0, top: top, right: frame.size.width, bottom: top + 2 * height)
      guard abs(own.score) < 0.8, let strip = line.intersection(frame.bounds) else { return [] }
      return probe.hits(in: frame, touching: strip).compactMap { hit in
        guard isBelow ? hit.x < area.x - core.size.width : hit.x > area.x + core.size.width else { return nil }
        let found = likeness(of: probe.part, to: frame, at: Spot(x: hit.x * 2, y: hit.y * 2), reach: 3)
        return abs(found.score) < 0.85 ? nil : Match(area: area.placed(at: hit), isWhole: false, score: 0)
      }
    }
  }

  /// Whether it shows within a pixel or two of a place.
  func match(in frame: LumaPicture, near area: PixelRect) -> Match? {
    let near = likeness(of: core, to: frame, at: Spot(x: Int32(area.x * 2), y: Int32(area.y * 2)), reach: 4)
    return abs(near.score) >= 0.3 ? match(in: frame, halves: near.halves) : nil
  }

  /// Whether a place has nothing where this has its detail.
  func isBlank(_ area: PixelRect, in frame: LumaPicture) -> Bool {
    guard let part = core.moved(right: area.x, down: area.y).intersection(frame.bounds) else { return true }
    return frame.view(of: part).range < max(Self.leastContrast / 2, picture.range / 6)
  }

  private func match(in frame: LumaPicture, halves: Spot) -> Match? {
    let area = picture.bounds.placed(at: Spot(x: halves.x >> 1, y: halves.y >> 1))
    let isInside = core.moved(right: area.x, down: area.y).lies(in: frame.size)
    if isPhotographic {
      let whole = likeness(of: core, to: frame, at: halves, reach: 8)
      guard isInside, whole.score >= 0.93, (0.6...1.6).contains(whole.strength) else { return nil }
      return Match(area: area, isWhole: true, score: whole.score)
    }
    /// Nil for a piece that is outside the picture or blank.
    func scores(of parts: [PixelRect]) -> [Float?] {
      parts.map { part in
        guard let shown = part.moved(right: area.x, down: area.y).intersection(frame.bounds),
          shown.size.width * 2 >= part.size.width, shown.size.height >= min(3, part.size.height)
        else { return nil }
        let found = likeness(of: part, to: frame, at: halves, reach: 2)
        return found.strength < 0.15 ? nil : abs(found.score)
      }
    }
    let all = scores(of: pieces)
    let mean = all.reduce(0) { $0 + ($1 ?? 0) } / Float(all.count)
    // The fewer letters there are, the more other words resemble them.
    if mean >= (pieces.count < 3 ? 0.86 : 0.78), all.allSatisfy({ $0 ?? 0 >= 0.4 }) {
      return Match(area: area, isWhole: isInside, score: mean)
    }
    guard pieces.count >= 3 else { return nil }
    let good = all.count { $0 ?? 0 >= 0.8 }
    let other = all.count { $0 ?? 1 < 0.8 }
    let isMost = good >= 3 && good * 2 > all.count
    // One piece may be half there.
    let isAllThatShows = good >= 2 && other <= 1 && (good * 4 >= all.count || good >= 4)
    let isHalfHigh =
      !isMost && !isAllThatShows
      && [true, false].contains { isTop in
        let halved = pieces.map { piece in
          let size = PixelSize(width: piece.size.width, height: (piece.size.height + 1) / 2)
          return PixelRect(x: piece.x, y: isTop ? piece.y : piece.maxY - size.height, size: size)
        }
        return scores(of: halved).count { $0 ?? 0 >= 0.8 } * 5 >= all.count * 4
      }
    return isMost || isAllThatShows || isHalfHigh ? Match(area: area, isWhole: false, score: mean) : nil
  }

  private func likeness(of part: PixelRect, to frame: LumaPicture, at halves: Spot, reach: Int32) -> Likeness {
    best_likeness(picture.plane, part.forKernels, frame.plane, halves, reach, usesVectors)
  }

  /// An edge, a stripe or a gradient is the same all along itself, and so has no place of its own.
  private var isEndless: Bool {
    let shift = (x: Int32(max(2, core.size.width / 3)), y: Int32(max(2, core.size.height / 3)))
    return [Spot(x: 2 * shift.x, y: 0), Spot(x: 0, y: 2 * shift.y)].contains {
      likeness(of: picture.bounds, to: picture, at: $0, reach: 0).score > 0.995
    }
  }
}

extension LumaPicture {
  /// The lines of what is drawn on its background, each as tight as it can be.
  fileprivate var lines: [PixelRect] {
    let paper = background(tolerance: 0).level
    let least = range / 4
    func hasInk(_ part: PixelRect) -> Bool {
      let spread = view(of: part).range
      return spread > least || abs(Int(self[part.x, part.y]) - paper) > least + spread
    }
    func runs(of count: Int, gap: Int, where isInk: (Int) -> Bool) -> [Range<Int>] {
      (0..<count).filter(isInk).reduce(into: []) { runs, place in
        guard let last = runs.last, place - last.upperBound <= gap else { return runs.append(place..<place + 1) }
        runs[runs.count - 1] = last.lowerBound..<place + 1
      }
    }
    let bands = runs(of: size.height, gap: 0) { hasInk(PixelRect(left: 0, top: $0, right: size.width, bottom: $0 + 1)) }
    let tallest = bands.map(\.count).max() ?? 0
    let whole = bands.filter { rows in
      let isCut = rows.lowerBound == 0 || rows.upperBound == size.height
      return rows.count * 10 >= tallest * (isCut ? 8 : 4)
    }
    return whole.compactMap { rows in
      let ink = runs(of: size.width, gap: size.width) {
        hasInk(PixelRect(left: $0, top: rows.lowerBound, right: $0 + 1, bottom: rows.upperBound))
      }
      return ink.first.map {
        PixelRect(left: $0.lowerBound, top: rows.lowerBound, right: $0.upperBound, bottom: rows.upperBound)
      }
    }
  }
}
