import EditModel
import Media
import Support
import TimelineModel

/// What the pictures of two files must have in common to be copied into one track. Their encoders' settings, their
/// frame rates and their containers may differ.
package struct PictureKind: Hashable {
  let crop: PixelRect?
  private let codec: Codec
  private let format: PictureFormat
  private let hasSeparateAlpha: Bool
  /// The part of the track's header that its packets cannot replace.
  private let fixedHeader: [UInt8]

  package init(_ file: MediaFile, crop: PixelRect? = nil) {
    self.crop = crop
    let configuration = file.video.configuration
    codec = file.video.codec
    format = PictureFormat(file.firstFrame)
    hasSeparateAlpha = file.hasSeparateAlpha
    fixedHeader =
      switch codec {
      case .wmv8: WMVSplicer.tools(in: configuration)
      case .mpeg2: MPEG2Splicer.isInterlaced(sequenceHeader: configuration) ? [1] : []
      default: codec.isSpliceable ? [] : configuration
      }
  }

  /// How it differs from `other`, as a clause about a file.
  func difference(from other: PictureKind) -> String {
    let pairs = zip(facts, other.facts).filter { $0 != $1 }
    guard pairs.isEmpty else {
      return "it is \(pairs.map(\.0).joined(separator: ", ")) instead of \(pairs.map(\.1).joined(separator: ", "))"
    }
    if format.size != other.format.size { return "its pixels have another shape" }
    return format.colours == other.format.colours
      ? "its headers cannot be mixed with those" : "its colours are coded differently"
  }

  /// The names of what any of `others` does not share with it.
  func aspects(differingIn others: [PictureKind]) -> [String] {
    func differs(_ value: (PictureKind) -> some Equatable) -> Bool { others.contains { value($0) != value(self) } }
    let aspects = [
      ("codec", differs(\.codec) || differs(\.fixedHeader)),
      ("size", differs(\.format.size) || differs(\.format.displaySize)),
      ("rotation", differs(\.format.orientation)), ("colours", differs(\.format.colours) || differs(\.format.samples)),
      ("interlacing", differs(\.format.isInterlaced)), ("transparency", differs(\.hasSeparateAlpha)),
      ("crop", differs(\.crop)),
    ]
    return aspects.filter(\.1).map(\.0)
  }

  private var facts: [String] {
    let turn = format.orientation.rotation == 0 ? "upright" : "turned by \(format.orientation.rotation)°"
    let range = format.colours.dynamicRange
    return [
      codec.title, format.displaySize.text, turn + (format.orientation.isMirrored ? " and mirrored" : ""),
      format.samples, range == .standard ? "SDR" : "\(range.rawValue) HDR",
      format.isInterlaced ? "interlaced" : "progressive", hasSeparateAlpha ? "transparent" : "opaque",
      crop.map { "cropped to \($0)" } ?? "whole",
    ]
  }
}

extension CutJob {
  /// Whether a source's picture is of another kind than the main source's, and so cannot be copied.
  func isForeign(_ source: SourceID) -> Bool { sources.kind(of: source) != sources.kind(of: main.id) }

  /// What is encoded, and why: a line for each of the first few foreign kinds, after a summary if there are several.
  func foreignNotices(for composition: Composition) -> [String] {
    var rest = composition.sources.filter(isForeign)
    var notices: [String] = []
    if let first = rest.first, rest.contains(where: { sources.kind(of: $0) != sources.kind(of: first) }) {
      let aspects = sources.kind(of: main.id).aspects(differingIn: rest.map(sources.kind))
      notices.append(
        "\(rest.count) of \(composition.sources.count) files are encoded to match the format that plays longest: they differ in \(aspects.joined(separator: ", "))"
      )
    }
    while let first = rest.first, notices.count <= 5 {
      let others = rest.count { sources.kind(of: $0) == sources.kind(of: first) } - 1
      let company = others == 0 ? "" : ", with \(others) more like it,"
      notices.append("\(name(of: first))\(company) is encoded to match \(name(of: main.id)): \(difference(of: first))")
      rest.removeAll { sources.kind(of: $0) == sources.kind(of: first) }
    }
    return notices
  }

  /// Why a composition cannot be all copied, if it has a foreign source.
  func foreignObstacle(in composition: Composition) -> String? {
    composition.sources.first(where: isForeign).map {
      "\(name(of: $0)) is unlike \(name(of: main.id)) (\(difference(of: $0)))"
    }
  }

  private func difference(of source: SourceID) -> String {
    sources.kind(of: source).difference(from: sources.kind(of: main.id))
  }

  private func name(of source: SourceID) -> String { "\(sources[source].file.path.name)" }
}
