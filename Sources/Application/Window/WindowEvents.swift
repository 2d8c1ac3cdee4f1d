import Editor
import Shell
import Support

extension EditorEvent {
  /// Nil for what does not concern the editor, or not as it is.
  init?(_ event: WindowEvent) {
    switch event {
    case .pointer(let event, let held): self = .pointer(event, held: held)
    case .scrolled(let dx, let dy, let point, let held):
      self = .scrolled(Scroll(dx: dx, dy: dy, at: point, modifiers: held))
    case .pinched(let factor, let point): self = .scrolled(Scroll(pinch: factor, at: point))
    case .pointerLeft: self = .pointerLeft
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
