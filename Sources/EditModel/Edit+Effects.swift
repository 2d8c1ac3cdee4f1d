import TimelineModel

/// Between the sources, which own the effects, and the joined clock, on which the user sees and types them.
extension Edit {
  /// An effect that is set without an id, or with one that is taken, gets the next.
  package var effects: EditEffects {
    get {
      var pieces: [SpanEffect.ID: [SpanEffect]] = [:]
      for (source, place) in zip(sources, sourceSpans) {
        for effect in source.effects {
          var span = effect.span.moved(by: place.lowerBound)
          if let last = pieces[effect.id]?.last, last.span.upperBound == span.lowerBound {
            span = last.span.lowerBound..<span.upperBound
            pieces[effect.id]?.removeLast()
          }
          pieces[effect.id, default: []].append(effect.lasting(span))
        }
      }
      var all = EditEffects()
      all.spans = pieces.sorted { $0.key < $1.key }.flatMap(\.value)
      all.fadeIn = fadeIn
      all.fadeOut = fadeOut
      all.loudness = loudness
      all.music = music
      return all
    }
    set {
      let places = sourceSpans
      var lastID = newValue.spans.map(\.id).reduce(lastEffectID, max)
      var taken: Set<SpanEffect.ID> = [SpanEffect.noID]
      var renumbersSpeeds = false
      let followed = Set(newValue.spans.compactMap(\.kind.pin))
      for number in sources.indices {
        sources[number].effects = []
        sources[number].trails = sources[number].trails.filter { followed.contains($0.key) }
      }
      for var effect in newValue.spans {
        let isSpeed = effect.kind.speed != nil
        if !taken.insert(effect.id).inserted || (isSpeed && renumbersSpeeds) {
          lastID += 1
          effect.id = lastID
          // The ids give the order, and of two speeds the later one holds.
          renumbersSpeeds = renumbersSpeeds || isSpeed
        }
        for piece in effect.span.pieces(in: places) { sources[piece.number].effects.append(effect.lasting(piece.span)) }
      }
      fadeIn = newValue.fadeIn
      fadeOut = newValue.fadeOut
      loudness = newValue.loudness
      music = newValue.music
    }
  }

  var lastEffectID: SpanEffect.ID { sources.flatMap(\.effects).map(\.id).max() ?? SpanEffect.noID }

  /// Effects that last for exactly `old` come to last for `new`. Otherwise a longer range would show what its box hid.
  ///
  /// What is hidden or silenced throughout stays so, for the ranges that are yet to be added.
  package mutating func moveEffects(from old: Range<Time>, to new: Range<Time>) {
    guard sources.contains(where: { !$0.effects.isEmpty }) else { return }
    let isWhole = old.lowerBound == .zero && old.upperBound == sourceSpans.last?.upperBound
    // A gain for all of a file is the file's, however that is trimmed.
    let isFile = sourceSpans.contains(old)
    effects.spans = effects.spans.map {
      let stays = $0.kind.points || (isWhole && $0.kind.redacts) || (isFile && $0.kind.gain != nil)
      return $0.span == old && !stays ? $0.lasting(new) : $0
    }
  }

  /// Takes over the boxes, the silences and the crop that another edit has for the same file. Of two crops, what
  /// both keep is kept.
  package mutating func addRedactions(of other: Source, toSource number: Int) {
    let own = sources[number]
    // A silence holds for its words, wherever each edit has moved the sound.
    let added = other.delayed(by: own.audioDelay).effects.filter {
      $0.kind.redacts && $0.span.lowerBound < own.duration
    }
    .map { SpanEffect($0.kind, during: $0.span.clamped(to: .zero..<own.duration)) }.filter {
      !own.effects.contains($0)
    }
    let start = sourceSpans[number].lowerBound
    sources[number].trails.merge(other.trails) { own, _ in own }
    effects.spans += added.map { $0.lasting($0.span.moved(by: start)) }
    sources[number].crop = other.crop.map { own.crop?.intersection($0) ?? $0 } ?? own.crop
  }
}

extension Edit.Source {
  func renumberingEffects(after lastID: SpanEffect.ID) -> Edit.Source {
    var source = self
    for number in effects.indices { source.effects[number].id += lastID }
    return source
  }
}
