import EditModel
import FindModel
import Media
import Support
import TimelineModel

extension Recogniser {
  /// A week of pieces. Only a damaged clock makes a source longer.
  private static let mostPieces: Int = 25_000

  /// The words that are spoken in the sources, in order and on the joined clock. Blocks.
  ///
  /// It takes what the cache has, and listens to the rest of `wanted`: from `start` on, and then what lies before.
  /// After each step `progress` gets the share that is done, and the words so far.
  package func words(
    in files: [IndexedFile?], join: Join, wanted: [Range<Time>]? = nil, from start: Time = .zero,
    progress: (Double, [Find]) -> Void = { _, _ in }
  ) throws -> [Find] {
    let pieces = try pieces(of: files, join: join).filter { piece in
      wanted?.contains { $0.overlaps(piece.bounds) } ?? true
    }
    var words = try pieces.map { piece in
      try cancellation.check()
      return piece.listener.storedWords(inPiece: piece.number)
    }
    var all: [Find] {
      zip(pieces, words).flatMap { piece, own in
        (own ?? []).map { Find($0.span.moved(by: piece.offset), name: $0.name) }
      }
    }
    let missing = words.indices.filter { words[$0] == nil }
    // A missing engine or model is named at once, and not only after a silent opening.
    if !missing.isEmpty { try prepare() }
    let later = missing.drop { pieces[$0].bounds.upperBound <= start }
    var previous: SourceListener?
    for (done, place) in (later + missing.dropLast(later.count)).enumerated() {
      progress(1 - Double(missing.count - done) / Double(pieces.count), all)
      let (listener, number) = (pieces[place].listener, pieces[place].number)
      if previous !== listener { previous?.close() }
      previous = listener
      // It may have been heard since: a join can have a file twice, and an export listens beside the window.
      words[place] = try listener.storedWords(inPiece: number) ?? listener.listen(toPiece: number)
    }
    return all
  }

  private func pieces(of files: [IndexedFile?], join: Join) throws(Failure)
    -> [(listener: SourceListener, number: Int, offset: Time, bounds: Range<Time>)]
  {
    let listeners = zip(files, join.parts).compactMap { file, part in
      file.flatMap { SourceListener($0, recogniser: self) }.map { (listener: $0, offset: part.start) }
    }
    let path = files.lazy.compactMap { $0?.file.path }.first ?? FilePath("")
    guard !listeners.isEmpty else { throw Failure(path, "has no sound to listen to") }
    guard listeners.map(\.listener.pieceCount).reduce(0, +) <= Self.mostPieces else {
      throw Failure(path, "is too long to be listened to; the limit is a week")
    }
    return listeners.flatMap { listener, offset in
      (0..<listener.pieceCount).map { (listener, $0, offset, listener.bounds(ofPiece: $0).moved(by: offset)) }
    }
  }
}
