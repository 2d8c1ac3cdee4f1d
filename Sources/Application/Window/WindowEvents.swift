import Editor
import GestureModel
import Shell
import Support

extension EditorEvent {
  /// Nil for what does not concern the editor.
  init?(_ event: WindowEvent) {
    func point(_ x: Int, _ y: Int) -> Point { Point(x: Double(x), y: Double(y)) }
    switch event {
    case .pressed(let button, let x, let y): self = .pointer(.pressed(PointerButton(button), at: point(x, y)))
    case .released(let button, let x, let y): self = .pointer(.released(PointerButton(button), at: point(x, y)))
    case .moved(let x, let y, let held): self = .pointer(.moved(to: point(x, y)), held: held)
    case .scrolled(let dx, let dy, let x, let y, let held):
      self = .scrolled(Scroll(dx: dx, dy: dy, at: point(x, y), modifiers: held))
    case .pinched(let factor, let x, let y): self = .scrolled(Scroll(pinch: factor, at: point(x, y)))
    case .pointerLeft: self = .pointerLeft
    case .pointerLost: self = .pointer(.cancelled)
    case .key(let key, let text, let held): self = .keyPressed(KeyChord(key, held), text: text)
    case .resized(let size): self = .resized(size)
    case .fullscreenChanged(let isOn): self = .fullscreenChanged(isOn)
    case .dropped(let lines, let x, let y): self = .dropped(lines.compactMap(FilePath.init(uri:)), at: point(x, y))
    case .closeRequested: self = .commanded(.quit)
    case .exposed, .bufferFreed, .disconnected: return nil
    }
  }
}

extension PointerButton {
  fileprivate init(_ button: WindowEvent.Button) {
    switch button {
    case .left: self = .left
    case .middle: self = .middle
    case .right: self = .right
    }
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
