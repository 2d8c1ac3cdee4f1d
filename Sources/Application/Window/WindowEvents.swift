import Editor
import GestureModel
import Shell
import Support

extension EditorEvent {
  /// Nil for what does not concern the editor, or not as it is.
  init?(_ event: WindowEvent) {
    func point(_ x: Int, _ y: Int) -> Point { Point(x: Double(x), y: Double(y)) }
    switch event {
    case .pressed(let button, let x, let y, let held):
      self = .pointer(.pressed(PointerButton(button), at: point(x, y)), held: held)
    case .released(let button, let x, let y, let held):
      self = .pointer(.released(PointerButton(button), at: point(x, y)), held: held)
    case .moved(let x, let y, let held): self = .pointer(.moved(to: point(x, y)), held: held)
    case .scrolled(let dx, let dy, let x, let y, let held):
      self = .scrolled(Scroll(dx: dx, dy: dy, at: point(x, y), modifiers: held))
    case .pinched(let factor, let x, let y): self = .scrolled(Scroll(pinch: factor, at: point(x, y)))
    case .pointerLeft: self = .pointerLeft
    case .pointerLost: self = .pointer(.cancelled)
    case .key(let key, let text, let held, let isRepeat):
      self = .keyPressed(KeyChord(key, held), text: text, isRepeat: isRepeat)
    case .resized(let size): self = .resized(size)
    case .fullscreenChanged(let isOn): self = .fullscreenChanged(isOn)
    case .pasted(let bytes): self = .pasted(bytes)
    case .closeRequested: self = .commanded(.quit)
    case .dropped, .scaleChanged, .exposed, .bufferFreed, .disconnected: return nil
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
