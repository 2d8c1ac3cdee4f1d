/// What the desktop is told of the window's playing. Times are seconds.
package struct PlayerState: Equatable, Sendable {
  package struct Track: Equatable, Sendable {
    /// Another for each file.
    let number: UInt
    let title: String
    let length: Double

    package init(number: UInt, title: String, length: Double) {
      self.number = number
      self.title = title
      self.length = length
    }
  }

  package var track: Track?
  /// The screen stays awake while this is set.
  package var isPlaying: Bool = false
  package var isStopped: Bool = false
  package var position: Double = 0
  /// Grows with each seek.
  package var seekCount: Int = 0
  /// Negative for backwards.
  package var rate: Double = 1
  package var volume: Double = 1
  package var canGoNext: Bool = false
  package var canGoPrevious: Bool = false
  package var isFullscreen: Bool = false

  package init() {}
}

/// What a media key or a remote control asks for.
package enum PlayerRequest: Equatable, Sendable {
  case play
  case pause
  case stop
  case togglePlay
  case stepFile(Int)
  case seek(Double)
  case open(uri: String)
  case setVolume(Double)
  case setRate(Double)
  case toggleFullscreen
  case quit
}

/// The MPRIS object: the state as properties, and calls as requests.
struct MediaPlayer {
  static let path: String = "/org/mpris/MediaPlayer2"
  static let rootInterface: String = "org.mpris.MediaPlayer2"
  static let playerInterface: String = "org.mpris.MediaPlayer2.Player"
  /// Forwards or backwards.
  private static let speeds: ClosedRange<Double> = 0.25...4

  let name: String
  let state: PlayerState

  var position: BusValue { Self.microseconds(state.position) }
  private var trackPath: BusValue { .path("/\(name)/track/\(state.track?.number ?? 0)") }

  func properties(of interface: String) -> [String: BusValue] {
    if interface == Self.rootInterface {
      return [
        "Identity": .text(name), "DesktopEntry": .text(name), "CanQuit": .flag(true), "CanRaise": .flag(false),
        "HasTrackList": .flag(false), "CanSetFullscreen": .flag(true), "Fullscreen": .flag(state.isFullscreen),
        "SupportedUriSchemes": .texts(["file", "http", "https"]),
        "SupportedMimeTypes": .texts(["video/mp4", "video/x-matroska", "video/webm", "video/quicktime"]),
      ]
    }
    guard interface == Self.playerInterface else { return [:] }
    let hasTrack = BusValue.flag(state.track != nil)
    let metadata: [String: BusValue]? = state.track.map {
      ["mpris:trackid": trackPath, "mpris:length": Self.microseconds($0.length), "xesam:title": .text($0.title)]
    }
    return [
      "PlaybackStatus": .text(
        state.isPlaying ? "Playing" : state.track == nil || state.isStopped ? "Stopped" : "Paused"),
      "Metadata": .table(metadata ?? [:]), "Position": position, "Volume": .number(state.volume),
      "Rate": .number(state.rate), "MinimumRate": .number(-Self.speeds.upperBound),
      "MaximumRate": .number(Self.speeds.upperBound), "CanGoNext": .flag(state.canGoNext),
      "CanGoPrevious": .flag(state.canGoPrevious), "CanPlay": hasTrack, "CanPause": hasTrack, "CanSeek": hasTrack,
      "CanControl": .flag(true),
    ]
  }

  /// Nil for a call that it does not know.
  func answer(_ call: Bus.Call, request: (PlayerRequest) -> Void) -> [BusValue]? {
    switch (call.member, call.arguments.first, call.arguments.dropFirst().first) {
    case ("GetAll", .text(let interface), _): return [.table(properties(of: interface))]
    case ("Get", .text(let interface), .text(let name)): return properties(of: interface)[name].map { [.variant($0)] }
    default:
      guard let requests = requests(in: call) else { return nil }
      requests.forEach(request)
      return []
    }
  }

  private func requests(in call: Bus.Call) -> [PlayerRequest]? {
    let length = state.track?.length ?? 0
    switch (call.member, call.arguments.last) {
    case ("Play", _): return [.play]
    case ("Pause", _): return [.pause]
    case ("PlayPause", _): return [.togglePlay]
    case ("Stop", _): return [.stop]
    case ("Next", _): return [.stepFile(1)]
    case ("Previous", _): return [.stepFile(-1)]
    case ("Quit", _): return [.quit]
    case ("Raise", _): return []
    case ("OpenUri", .text(let uri)): return [.open(uri: uri)]
    case ("Seek", .long(let distance)):
      let time = max(0, state.position + Double(distance) / 1e6)
      return [time > length && state.canGoNext ? .stepFile(1) : .seek(min(length, time))]
    case ("SetPosition", .long(let position)):
      // One that was meant for an earlier file is ignored.
      let time = Double(position) / 1e6
      return call.arguments.first == trackPath && (0...length).contains(time) ? [.seek(time)] : []
    case ("Set", let value?) where call.arguments.count == 3: return requests(setting: call.arguments[1], to: value)
    default: return nil
    }
  }

  private func requests(setting property: BusValue, to value: BusValue) -> [PlayerRequest]? {
    switch (property, value) {
    case (.text("Volume"), .number(let volume)) where !volume.isNaN: [.setVolume(min(1, max(0, volume)))]
    case (.text("Rate"), .number(0)): [.pause]
    case (.text("Rate"), .number(let rate)) where abs(rate) <= Self.speeds.upperBound:
      [.setRate(max(abs(rate), Self.speeds.lowerBound) * (rate < 0 ? -1 : 1))] + (state.isPlaying ? [] : [.pause])
    case (.text("Fullscreen"), .flag(let isOn)): isOn == state.isFullscreen ? [] : [.toggleFullscreen]
    default: nil
    }
  }

  /// As introspection XML, which every call is checked against.
  var interfaces: [String] {
    func method(_ name: String, _ types: String...) -> String {
      "<method name='\(name)'>\(types.map { "<arg type='\($0)'/>" }.joined())</method>"
    }
    func interface(_ name: String, _ members: [String]) -> String {
      let lines = properties(of: name).map { property, value in
        let access = ["Volume", "Rate", "Fullscreen"].contains(property) ? "readwrite" : "read"
        return "<property name='\(property)' type='\(value.signature)' access='\(access)'/>"
      }
      return "<interface name='\(name)'>\((members + lines.sorted()).joined())</interface>"
    }
    let plain = ["Play", "Pause", "PlayPause", "Stop", "Next", "Previous"].map { method($0) }
    let others = [
      method("Seek", "x"), method("SetPosition", "o", "x"), method("OpenUri", "s"),
      "<signal name='Seeked'><arg type='x'/></signal>",
    ]
    return [
      interface(Self.rootInterface, [method("Raise"), method("Quit")]), interface(Self.playerInterface, plain + others),
    ]
  }

  private static func microseconds(_ seconds: Double) -> BusValue {
    .long(Int64(exactly: (seconds * 1e6).rounded()) ?? 0)
  }
}
