import GestureModel
import TimelineModel

/// What the pointer is doing. There is only ever one thing.
package enum Interaction: Sendable {
  case none
  /// A button is down on a control, and acts if it is released there.
  case pressing(Control)
  case sheet(SheetPart)
  case timeline(PointerButton)
  case cropping(CropDrag)
  case progressBar(from: Time)
  case volumeSlider(from: SoundLevel)
  case rewind(RewindRuler, wasPlaying: Bool)
  case seek(from: Time)
  case shuttle(wasPlaying: Bool, rate: Double)
  case volume(from: SoundLevel)
  case brightness(from: Double)

  package var isNone: Bool {
    if case .none = self { true } else { false }
  }

  package var rewind: RewindRuler? {
    if case .rewind(let ruler, _) = self { ruler } else { nil }
  }

  /// Whether the pointer decides the frame, so that playback must wait.
  package var holdsPlayhead: Bool {
    switch self {
    case .timeline(let button): button == .left
    case .progressBar, .rewind, .seek: true
    case .none, .pressing, .sheet, .cropping, .volumeSlider, .shuttle, .volume, .brightness: false
    }
  }
}
