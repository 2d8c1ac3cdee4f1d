import EditModel
import Media
import Support
import VideoRendering

/// Proves that a finished cut hides what it should: decodes each covered frame and looks into its boxes.
/// What a box follows is looked for in the whole of every frame.
///
/// It works out by itself where a box ends up, and so also finds a box that was drawn in the wrong place.
struct RedactionCheck {
  /// What serves all frames.
  private struct Tools {
    let burner: SubtitleBurner?
    let secrets: SecretCheck
    let marker: MarkPainter = MarkPainter()
    let meter: BlackMeter = BlackMeter()
  }

  /// A frame of the cut, and its position in the schedule.
  private struct Site {
    let number: Int
    let position: Int
    let cut: Verification
  }

  let job: CutJob
  let schedule: FrameSchedule
  /// Nil if the picture was not redrawn.
  let layout: PictureLayout?
  /// Whether frames that change their shape were fitted between bars.
  let hasOneShape: Bool

  /// `positions` gives the schedule's position of each frame of the cut. Throws `SpliceRefusal`.
  func run(on cut: Verification, positions: some Sequence<Int>) throws {
    guard schedule.composition.effects.hasBoxes else { return }
    let decoder = try FrameDecoder(cut.file, index: cut.index, purpose: .export)
    let effects = schedule.composition.effects
    let tools = try Tools(burner: SubtitleBurner(job, schedule: schedule), secrets: SecretCheck(job, effects: effects))
    // In a crossfade the other side shows through each box, so there each side is painted again, and checked alone.
    let sides = RedactionCheck(job: job.unturned, schedule: schedule, layout: nil, hasOneShape: false)
    let sideTools =
      try schedule.composition.crossfades.isEmpty
      ? tools : Tools(burner: nil, secrets: SecretCheck(sides.job, effects: effects))
    let painter = FramePainter(effects)
    let target = job.target(for: schedule.composition.sources)
    for (number, position) in positions.enumerated() {
      let recipe = schedule.recipe(at: position)
      let site = Site(number: number, position: position, cut: cut)
      guard let outgoing = recipe.outgoing else {
        try check(recipe, at: site, with: tools) {
          let frame = try decoder.frame(number, cancellation: job.cancellation)
          guard frame.number == number else { throw Verification.refusal("frame \(number) does not decode") }
          return frame
        }
        continue
      }
      for side in [recipe, outgoing] {
        try sides.check(side, at: site, with: sideTools) {
          try painter.paintAlone(side, from: job.frame(for: side), into: target)
        }
      }
    }
  }

  private func check(_ recipe: FrameRecipe, at site: Site, with tools: Tools, picture: () throws -> VideoFrame) throws {
    guard !recipe.boxes.isEmpty || tools.secrets.concerns(recipe) else { return }
    try job.cancellation.check()
    let frame = try picture()
    if tools.secrets.concerns(recipe),
      let leak = try tools.secrets.leak(
        in: frame, madeBy: recipe, whole: place(.whole, of: recipe),
        covered: recipe.boxes.map { try place(Region($0, seenThrough: recipe.viewport), of: recipe) })
    {
      // Encoding more would not help.
      let time = site.cut.index.frames.start(of: site.number).clockText
      throw Failure(
        job.path,
        "is not written: what a box follows still shows at \(time) of the result, in \(leak); draw another box over it there"
      )
    }
    guard !recipe.boxes.isEmpty else { return }
    var areas = try recipe.boxes.compactMap { try area(of: $0, in: recipe, size: frame.uprightSize) }
    let size = job.sources[recipe.source].file.firstFrame.displaySize
    let marks = try tools.marker.areas(of: recipe, size: size).map {
      try place(Region($0, in: size), of: recipe).area(in: frame.uprightSize)
    }
    let words = try tools.burner?.overlay(of: recipe, at: site.position, size: frame.size)?.area
    for drawn in marks + [layout?.mark, words].compactMap(\.self) {
      areas = Array(
        Set(
          areas.flatMap {
            $0.intersection(drawn.grown(across: 4, down: 4)) == nil ? [$0] : $0.avoiding(drawn, margin: 4)
          }))
    }
    guard try isBlack(areas, in: frame, of: site.cut.file.video.codec, meter: tools.meter) else {
      throw Verification.refusal("frame \(site.number) shows something in a hidden area")
    }
  }

  /// Encoders leave ripples in the blocks that a box shares with its surroundings, so its core is held to more than the
  /// whole. At coarse settings they also leave a trace of the frames before the cover.
  private func isBlack(_ areas: [PixelRect], in frame: VideoFrame, of codec: Codec, meter: BlackMeter) throws -> Bool {
    let block = codec == .dv ? 32 : 16
    let whole = try meter.distance(of: areas, in: frame)
    // Nothing more can be asked of the core.
    if whole.peak <= 4 { return true }
    let core = try meter.distance(of: areas.compactMap { $0.inset(by: block) }, in: frame)
    if job.container.content == .animation { return whole.mean <= 16 && whole.peak <= 64 }
    if let level = job.compression?.level { return whole.mean <= 16 + 2 * level && core.mean <= 4 + level / 2 }
    // These have a fixed number of bits for each frame, however hard it is.
    let isRimBlack = [.dnxhd, .prores, .dv].contains(codec) ? whole.mean <= 48 : whole.mean <= 16 && whole.peak <= 64
    return isRimBlack && core.mean <= 4 && core.peak <= 40
  }

  /// Without the rim, which scaling and shared chroma blend with what is outside. Nil if that leaves nothing.
  private func area(of box: RedactionBox, in recipe: FrameRecipe, size: PixelSize) throws -> PixelRect? {
    let original = try job.shape(ofFrame: recipe.frame, of: recipe.source)
    let region = try place(Region(box, seenThrough: recipe.viewport), of: recipe)
    let whole = try place(.whole, of: recipe)
    let enlargement =
      max((whole.right - whole.left) * Double(size.width), (whole.bottom - whole.top) * Double(size.height))
      / Double(max(original.size.width, original.size.height)) / recipe.viewport.side
    let isScaled = recipe.viewport != .whole || layout != nil || job.isForeign(recipe.source) || original.size != size
    let margin = isScaled ? Int((6 * max(1, enlargement)).rounded(.up)) : 0
    return region.area(in: size, margin: margin)
  }

  private func place(_ part: Region, of recipe: FrameRecipe) throws -> Region {
    try job.place(part, of: recipe, layout: layout, hasOneShape: hasOneShape)
  }
}

extension Region {
  /// What is in view of a box, in the zoomed picture.
  fileprivate init(_ box: RedactionBox, seenThrough viewport: Viewport) {
    self.init(box.area(in: box.picture), in: box.picture)
    func zoomed(_ share: Double, from origin: Double) -> Double { max(0, min(1, (share - origin) / viewport.side)) }
    (left, right) = (zoomed(left, from: viewport.x), zoomed(right, from: viewport.x))
    (top, bottom) = (zoomed(top, from: viewport.y), zoomed(bottom, from: viewport.y))
  }

  /// Nil if nothing is left inside the margin.
  fileprivate func area(in size: PixelSize, margin: Int) -> PixelRect? {
    func span(_ low: Double, _ high: Double, _ side: Int) -> (first: Int, limit: Int) {
      (max(0, Int((low * Double(side)).rounded(.up)) + margin), min(side, Int(high * Double(side)) - margin))
    }
    return PixelRect(across: span(left, right, size.width), down: span(top, bottom, size.height))
  }
}

extension PixelRect {
  /// Nil if it would be empty.
  fileprivate init?(across: (first: Int, limit: Int), down: (first: Int, limit: Int)) {
    guard across.first < across.limit, down.first < down.limit else { return nil }
    self.init(
      x: across.first, y: down.first,
      size: PixelSize(width: across.limit - across.first, height: down.limit - down.first))
  }

  fileprivate func inset(by margin: Int) -> PixelRect? {
    PixelRect(across: (x + margin, x + size.width - margin), down: (y + margin, y + size.height - margin))
  }

  /// Its parts above, below and on both sides of `other`. They may overlap.
  fileprivate func avoiding(_ other: PixelRect, margin: Int) -> [PixelRect] {
    let across = (first: x, limit: x + size.width)
    let down = (first: y, limit: y + size.height)
    return [
      PixelRect(across: across, down: (y, min(down.limit, other.y - margin))),
      PixelRect(across: across, down: (max(y, other.y + other.size.height + margin), down.limit)),
      PixelRect(across: (x, min(across.limit, other.x - margin)), down: down),
      PixelRect(across: (max(x, other.x + other.size.width + margin), across.limit), down: down),
    ].compactMap(\.self)
  }
}
