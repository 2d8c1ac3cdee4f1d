internal import CXCB
import Shell
import Support

/// Hands the content of this window's selections to the programs that ask: the clipboard's, and a drag's.
final class SelectionOwner {
  private struct Offer {
    let time: xcb_timestamp_t
    /// Best first.
    let forms: [(type: xcb_atom_t, bytes: [UInt8])]
  }

  /// Content that goes piece by piece, each when the one before has been taken.
  private struct Stream {
    let window: xcb_window_t
    let property: xcb_atom_t
    let type: xcb_atom_t
    var rest: ArraySlice<UInt8>
  }

  /// Every server takes a request of this size.
  private static let pieceBytes: Int = 200_000
  /// Those that a receiver has abandoned make room for new ones.
  private static let mostStreams: Int = 8

  private let connection: Connection
  private let window: xcb_window_t
  private var offers: [xcb_atom_t: Offer] = [:]
  private var streams: [Stream] = []

  init(connection: Connection, window: xcb_window_t) {
    self.connection = connection
    self.window = window
  }

  func types(of selection: String) -> [xcb_atom_t] { offers[connection.atom(selection)]?.forms.map(\.type) ?? [] }

  /// `time` is that of the key or the click that asked for it.
  func offer(_ transfer: Transfer, as selection: String, at time: xcb_timestamp_t) {
    offers[connection.atom(selection)] = Offer(time: time, forms: transfer.forms.map { (connection.atom($0), $1) })
    xcb_set_selection_owner(connection.handle, window, connection.atom(selection), time)
  }

  func handle(_ event: RawEvent) {
    switch event.type {
    case XCB_SELECTION_CLEAR: offers[event.read(as: xcb_selection_clear_event_t.self).selection] = nil
    case XCB_SELECTION_REQUEST: answer(event.read(as: xcb_selection_request_event_t.self))
    case XCB_PROPERTY_NOTIFY: sendPiece(after: event.read(as: xcb_property_notify_event_t.self))
    default: break
    }
  }

  private func answer(_ request: xcb_selection_request_event_t) {
    // Very old programs name no property.
    let property = request.property == 0 ? request.target : request.property
    let isWritten = offers[request.selection].map { write(request.target, of: $0, to: property, on: request.requestor) }
    let notice = xcb_selection_notify_event_t(
      response_type: UInt8(XCB_SELECTION_NOTIFY), pad0: 0, sequence: 0, time: request.time,
      requestor: request.requestor, selection: request.selection, target: request.target,
      property: isWritten == true ? property : 0)
    // An event is always sent as 32 bytes.
    let bytes = withUnsafeBytes(of: notice) { $0.map(CChar.init(bitPattern:)) } + repeatElement(0, count: 8)
    xcb_send_event(connection.handle, 0, request.requestor, 0, bytes)
  }

  private func write(_ target: xcb_atom_t, of offer: Offer, to property: xcb_atom_t, on receiver: xcb_window_t) -> Bool
  {
    func put<Item: FixedWidthInteger>(_ items: [Item], as type: xcb_atom_t) -> Bool {
      connection.setProperty(property, of: receiver, type: type, to: items)
      return true
    }
    let queries = ["TARGETS", "TIMESTAMP", "MULTIPLE"].map(connection.atom)
    switch target {
    case queries[0]: return put(offer.forms.map(\.type) + queries, as: connection.atom("ATOM"))
    case queries[1]: return put([offer.time], as: connection.atom("INTEGER"))
    case queries[2]:
      // Pairs of a target and a property. One that cannot be had loses its property.
      var pairs = connection.property(property, of: receiver, as: xcb_atom_t.self)
      for first in stride(from: 0, to: pairs.count - 1, by: 2)
      where pairs[first] == target || !write(pairs[first], of: offer, to: pairs[first + 1], on: receiver) {
        pairs[first + 1] = 0
      }
      return put(pairs, as: connection.atom("ATOM_PAIR"))
    default:
      guard let bytes = offer.forms.first(where: { $0.type == target })?.bytes else { return false }
      guard bytes.count > Self.pieceBytes else { return put(bytes, as: target) }
      if receiver != window { connection.watch(receiver, for: XCB_EVENT_MASK_PROPERTY_CHANGE) }
      streams = streams.filter { $0.window != receiver || $0.property != property }.suffix(Self.mostStreams - 1)
      streams.append(Stream(window: receiver, property: property, type: target, rest: bytes[...]))
      return put([UInt32(clamping: bytes.count)], as: connection.atom("INCR"))
    }
  }

  /// An empty piece is the last.
  private func sendPiece(after change: xcb_property_notify_event_t) {
    guard change.state == XCB_PROPERTY_DELETE.rawValue,
      let number = streams.firstIndex(where: { $0.window == change.window && $0.property == change.atom })
    else { return }
    let piece = Array(streams[number].rest.prefix(Self.pieceBytes))
    streams[number].rest.removeFirst(piece.count)
    connection.setProperty(change.atom, of: change.window, type: streams[number].type, to: piece)
    if piece.isEmpty { streams.remove(at: number) }
  }
}

extension Transfer {
  /// By the names under which other programs ask.
  fileprivate var forms: [(String, [UInt8])] {
    func asText(_ bytes: [UInt8]) -> [(String, [UInt8])] {
      ["UTF8_STRING", "text/plain;charset=utf-8"].map { ($0, bytes) }
    }
    switch self {
    case .text(let text): return asText(Array(text.utf8))
    case .png(let bytes): return [("image/png", bytes)]
    case .files(let paths):
      let list = paths.map { $0.uri + "\r\n" }.joined()
      // The file managers of GNOME, Xfce, MATE and Cinnamon paste only their own forms.
      let copied = Array((["copy"] + paths.map(\.uri)).joined(separator: "\n").utf8)
      return [
        ("text/uri-list", Array(list.utf8)), ("x-special/gnome-copied-files", copied),
        ("x-special/mate-copied-files", copied),
      ] + asText(Array(paths.map(\.bytes).joined(separator: [10])))
    }
  }
}
