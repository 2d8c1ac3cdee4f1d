import TimelineModel

/// One cue of Blu-ray or DVB subtitles: the segments that change what is on screen.
///
/// One of them, the page, lists what is shown. The pictures themselves may have come with earlier sets.
package struct DisplaySet {
  package enum Syntax {
    /// A segment is a type, a length and a body.
    case bluRay
    /// A segment is a sync byte, a type, a page's number, a length and a body.
    case dvb

    package init?(_ codec: Codec) {
      guard codec == .bluRaySubtitle || codec == .dvbSubtitle else { return nil }
      self = codec == .dvbSubtitle ? .dvb : .bluRay
    }

    fileprivate var headerLength: Int { self == .dvb ? 6 : 3 }
    fileprivate var typeOffset: Int { self == .dvb ? 1 : 0 }
    fileprivate var pageType: UInt8 { self == .dvb ? 0x10 : 0x16 }
    /// The segment that says how large the display or its windows are.
    fileprivate var geometryType: UInt8 { self == .dvb ? 0x14 : 0x17 }
    /// The segment that holds a picture, or a part of one.
    fileprivate var objectType: UInt8 { self == .dvb ? 0x13 : 0x15 }
    /// Of a page that shows nothing, with its header.
    fileprivate var blankPageLength: Int { self == .dvb ? 8 : 14 }
    /// Of the byte with the page's state, which tells whether the set starts afresh, and of that state's bits.
    fileprivate var state: (offset: Int, mask: UInt8) { self == .dvb ? (7, 0x0C) : (10, 0xC0) }
  }

  private static let endType: UInt8 = 0x80
  private static let dvbSync: UInt8 = 0x0F

  /// With their headers.
  package private(set) var segments: [[UInt8]] = []
  private let syntax: Syntax
  private var pageNumber: Int

  /// Nil if the bytes have no page.
  package init?(_ bytes: [UInt8], syntax: Syntax) {
    var offset = 0
    while offset + syntax.headerLength <= bytes.count, syntax == .bluRay || bytes[offset] == Self.dvbSync {
      let end = offset + syntax.headerLength + bytes.twoByteNumber(at: offset + syntax.headerLength - 2)
      segments.append(Array(bytes[offset..<min(end, bytes.count)]))
      offset = end
    }
    let page = segments.firstIndex { $0[syntax.typeOffset] == syntax.pageType && $0.count >= syntax.blankPageLength }
    guard let page else { return nil }
    self.syntax = syntax
    pageNumber = page
  }

  var isBlank: Bool { page.count == syntax.blankPageLength }
  var standsAlone: Bool { page[syntax.state.offset] & syntax.state.mask != 0 }
  /// After this long, DVB takes the page down by itself.
  var timeout: Time? { syntax == .dvb && page[6] > 0 ? Time(seconds: Double(page[6])) : nil }

  private var page: [UInt8] { segments[pageNumber] }

  /// The segments that hold its pictures.
  package var objects: [[UInt8]] {
    get { segments.filter { $0[syntax.typeOffset] == syntax.objectType } }
    set {
      let page = page
      segments.removeAll { $0[syntax.typeOffset] == syntax.objectType }
      let end = segments.lastIndex { $0[syntax.typeOffset] == Self.endType } ?? segments.count
      segments.insert(contentsOf: newValue, at: end)
      pageNumber = segments.firstIndex(of: page) ?? 0
    }
  }

  /// It shows nothing and has no pictures, but still gives later sets its palettes, windows and regions.
  package var emptied: DisplaySet {
    var set = self
    set.objects = []
    var blank = clearing.page
    blank[syntax.state.offset] = page[syntax.state.offset]
    set.segments[set.pageNumber] = blank
    return set
  }

  /// The set that takes this one off the screen.
  package var clearing: DisplaySet {
    var blank = Array(page.prefix(syntax.blankPageLength))
    blank.setTwoByteNumber(at: syntax.headerLength - 2, to: blank.count - syntax.headerLength)
    blank[syntax.state.offset] &= ~syntax.state.mask
    var end = Array(blank.prefix(syntax.headerLength))
    end[syntax.typeOffset] = Self.endType
    end.setTwoByteNumber(at: syntax.headerLength - 2, to: 0)
    let geometry = segments.filter { $0[syntax.typeOffset] == syntax.geometryType }
    var set = self
    switch syntax {
    case .bluRay:
      // The flag for a change of palette alone, and the number of objects.
      blank[11] = 0
      blank[13] = 0
      set.segments = [blank] + geometry + [end]
      set.pageNumber = 0
    case .dvb:
      set.segments = geometry + [blank, end]
      set.pageNumber = geometry.count
    }
    return set
  }

  /// Decoders ignore a page whose version is that of the page before, which a join could bring about.
  package mutating func setVersion(_ version: Int) {
    switch syntax {
    case .bluRay: segments[pageNumber].setTwoByteNumber(at: 8, to: version)
    case .dvb: segments[pageNumber][7] = page[7] & 0x0F | UInt8(truncatingIfNeeded: version << 4)
    }
  }
}
