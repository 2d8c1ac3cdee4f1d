import EditModel
import FindModel
import Support
import TimelineModel

/// How the picture meets the space that it has.
package enum Fit: String, CaseIterable, Sendable {
  case fit
  case fill
  case stretch

  var next: Fit { Self.allCases.drop { $0 != self }.dropFirst().first ?? .fit }
}

/// What a held left button does. The right button does the other.
package enum LongPress: String, CaseIterable, Sendable {
  case rewind
  case shuttle
}

/// How the window starts.
package struct EditorOptions: Sendable {
  package var files: [FilePath] = []
  /// Whether the files form one timeline instead of a queue.
  package var joins: Bool = false
  /// Whether the second file is shown beside the first.
  package var compares: Bool = false
  /// These three are for the first clip that opens.
  package var typed: EditSketch = EditSketch()
  package var at: Position?
  package var silencesToDrop: SilenceRule?
  package var dropsFillers: Bool = false
  package var speech: SpeechOptions = SpeechOptions()
  /// Whether a missing speech model is fetched without asking.
  package var downloadsModel: Bool = false
  package var minimumLength: Position?
  package var maximumLength: Position?
  package var isPaused: Bool = false
  package var loops: Bool = false
  package var title: String?
  package var longPress: LongPress = .rewind
  package var showsPointer: Bool = false
  package var rate: Double = 1
  /// Where Export writes, instead of beside the source.
  package var output: FilePath?
  /// Set to start on the board.
  package var board: Grid?
  package var source: CaptureSource = .camera(nil)
  package var recordsAudio: Bool = true
  package var export: ExportOptions = ExportOptions()
  /// The containers that can be written.
  package var formats: [OutputFormat] = []
  /// What `~` stands for, and where relative paths start.
  package var home: FilePath?
  package var workingFolder: FilePath?
  package var look: Look = Look()
  package var audio: SpeakerVolume = SpeakerVolume()
  /// Whether dragging, stepping and playing backwards are heard.
  package var hasScrubAudio: Bool = true
  /// In points. Nil is the theme's.
  package var waveformHeight: Double?
  package var theme: Theme = Theme()

  package init() {}

  /// A folder as the user would type it.
  func spelling(ofFolder folder: FilePath) -> FilePath {
    let whole = folder == FilePath(".") ? workingFolder : workingFolder?.resolving(folder)
    return (whole ?? folder).abbreviating(home: home)
  }
}

/// How the picture is shown. None of it reaches an export.
package struct Look: Equatable, Sendable {
  package static let brightnessRange: ClosedRange<Double> = 0...2

  package var fit: Fit = .fit
  package var background: Colour = .black
  package var brightness: Double = 1
  /// Where the second of two compared pictures takes over, as a share of the width. Nil shows them side by side.
  package var wipe: Double?
  package var zoom: PictureZoom = PictureZoom()
  package var timeFormat: TimeFormat = .clock
}

/// This window's own volume; the system's is never touched.
package struct SpeakerVolume: Equatable, Sendable {
  private static let step: Double = 0.05

  package var volume: Double = 1
  package var isMuted: Bool = false

  /// The factor for the samples. Cubic, so that the slider sounds even.
  package var gain: Double { isMuted ? 0 : volume * volume * volume }

  var text: String { isMuted ? "Muted" : "Volume \(Int((volume * 100).rounded()))%" }

  /// Any change unmutes.
  func changed(bySteps steps: Int) -> SpeakerVolume {
    let notch = (volume / Self.step).rounded() + Double(steps)
    return SpeakerVolume(volume: (notch * Self.step).clamped(to: 0...1))
  }
}
