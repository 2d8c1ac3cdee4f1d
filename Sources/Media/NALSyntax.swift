/// Tells the kinds of NAL unit apart, which H.264 and HEVC number differently. Units come without their framing.
package enum NALSyntax: Sendable {
  case h264
  case hevc

  /// The kinds of parameter set. Each refers to one of the kind before it, and slices refer to the last.
  package enum SetKind: Int, CaseIterable, Sendable {
    case video
    case sequence
    case picture
  }

  /// Nil for a codec that has no NAL units.
  package init?(_ codec: Codec) {
    switch codec {
    case .h264: self = .h264
    case .hevc: self = .hevc
    default: return nil
    }
  }

  package var headerBits: Int { self == .hevc ? 16 : 8 }

  package func type(of unit: some Collection<UInt8>) -> UInt8 {
    guard let first = unit.first else { return 0 }
    return self == .hevc ? first >> 1 & 63 : first & 31
  }

  /// Nil for all else, and for the sets of HEVC's further layers, which have another syntax.
  package func setKind(of unit: some Collection<UInt8>) -> SetKind? {
    guard isOfBaseLayer(unit) else { return nil }
    return switch (self, type(of: unit)) {
    case (.hevc, 32): .video
    case (.hevc, 33), (.h264, 7): .sequence
    case (.hevc, 34), (.h264, 8): .picture
    default: nil
    }
  }

  /// Whether it begins with a slice header of the base layer.
  package func isSlice(_ unit: some Collection<UInt8>) -> Bool {
    let type = type(of: unit)
    return self == .hevc ? type <= 21 && isOfBaseLayer(unit) : type == 1 || type == 2 || type == 5
  }

  /// An access unit delimiter, which must stay first in its packet.
  package func isDelimiter(_ unit: some Collection<UInt8>) -> Bool { type(of: unit) == (self == .hevc ? 35 : 9) }

  /// The framing that a track's configuration record (avcC or hvcC) announces.
  package func framing(of configuration: [UInt8]) -> NALUnits.Framing {
    let offset = self == .hevc ? 21 : 4
    let hasStartCode = configuration.starts(with: [0, 0, 1]) || configuration.starts(with: [0, 0, 0, 1])
    guard configuration.count > offset, !hasStartCode else { return .startCodes }
    return .lengthPrefixed(Int(configuration[offset] & 3) + 1)
  }

  private func isOfBaseLayer(_ unit: some Collection<UInt8>) -> Bool {
    guard self == .hevc else { return true }
    guard let first = unit.first, let second = unit.dropFirst().first else { return false }
    return first & 1 == 0 && second >> 3 == 0
  }
}
