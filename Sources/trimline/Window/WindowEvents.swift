import Editor
import GestureModel
import Support
import XWindow

extension EditorEvent {
  /// Nil for what does not concern the editor.
  init?(_ event: WindowEvent) {
    func point(_ x: Int, _ y: Int) -> Point { Point(x: Double(x), y: Double(y)) }
    func button(_ number: Int) -> PointerButton { number == 1 ? .left : number == 2 ? .middle : .right }
    switch event {
    case .pressed(let number, let x, let y): self = .pointer(.pressed(button(number), at: point(x, y)))
    case .released(let number, let x, let y): self = .pointer(.released(button(number), at: point(x, y)))
    case .moved(let x, let y, let held): self = .pointer(.moved(to: point(x, y)), held: Modifiers(held))
    case .scrolled(let dx, let dy, let x, let y, let held):
      self = .scrolled(dx: Double(dx), dy: Double(dy), at: point(x, y), modifiers: Modifiers(held))
    case .pointerLeft: self = .pointerLeft
    case .pointerLost: self = .pointer(.cancelled)
    case .key(let name, let text, let held): self = .keyPressed(KeyChord(name, Modifiers(held)), text: text)
    case .resized(let size): self = .resized(size)
    case .fullscreenChanged(let isOn): self = .fullscreenChanged(isOn)
    case .dropped(let lines, let x, let y): self = .dropped(lines.compactMap(FilePath.init(uri:)), at: point(x, y))
    case .closeRequested: self = .commanded(.quit)
    case .exposed, .bufferFreed, .disconnected: return nil
    }
  }
}

extension Modifiers {
  fileprivate init(_ held: HeldKeys) {
    self = [held.shift ? .shift : [], held.control ? .control : [], held.alt ? .alt : []]
  }
}

extension FilePath {
  /// The path in a `file:` URI, with or without a host name, or a web address as it is. Others give nil.
  init?(uri: [UInt8]) {
    if FilePath(bytes: uri).isURL {
      self.init(bytes: uri)
      return
    }
    guard uri.starts(with: "file:".utf8) else { return nil }
    var rest = uri.dropFirst(5)
    if rest.starts(with: "//".utf8) { rest = rest.dropFirst(2).drop { $0 != UInt8(ascii: "/") } }
    var bytes: [UInt8] = []
    while let byte = rest.popFirst() {
      let escaped =
        byte == UInt8(ascii: "%") && rest.count >= 2
        ? UInt8(String(decoding: rest.prefix(2), as: UTF8.self), radix: 16) : nil
      bytes.append(escaped ?? byte)
      if escaped != nil { rest = rest.dropFirst(2) }
    }
    guard !bytes.isEmpty else { return nil }
    self.init(bytes: bytes)
  }
}

extension Cursor {
  /// Names that both the cursor themes and the X cursor font know.
  var themeName: String? {
    switch self {
    case .arrow: "left_ptr"
    case .hand: "hand2"
    case .sideways: "sb_h_double_arrow"
    case .upDown: "sb_v_double_arrow"
    case .grab: "hand1"
    case .grabbing: "fleur"
    case .text: "xterm"
    case .cross: "crosshair"
    case .hidden: nil
    }
  }
}
