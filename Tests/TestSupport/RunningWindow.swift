import Foundation

/// The program's window on a `Desktop`, at the screen's origin, with its control socket.
public final class RunningWindow {
  public struct State: Decodable {
    public struct Span: Decodable, Equatable {
      public let start: Double
      public let end: Double
    }

    public struct Rewind: Decodable {
      public let time: Double
      public let frame: Int
      public let secondsPerPixel: Double
    }

    public struct Export: Decodable {
      public let status: String
      public let path: String?
    }

    public struct Queue: Decodable {
      public let files: [String]
      public let current: Int?
    }

    public struct Cell: Decodable {
      public let status: String
      public let file: String?
    }

    public struct Take: Decodable {
      public let elapsed: Double
    }

    /// The board's cells are named `cell0`, `cell1` and so on.
    public struct Layout: Decodable {
      private enum Part: Decodable {
        case one(Area)
        case several([Area])

        init(from decoder: any Decoder) throws {
          self = try (try? Area(from: decoder)).map(Part.one) ?? .several([Area](from: decoder))
        }
      }

      private var areas: [String: Area] = [:]

      public init(from decoder: any Decoder) throws {
        for (name, part) in try [String: Part](from: decoder) {
          switch part {
          case .one(let area): areas[name] = area
          case .several(let cells): for (number, area) in cells.enumerated() { areas["cell\(number)"] = area }
          }
        }
      }

      public subscript(name: String) -> Area? { areas[name] }
    }

    public let status: String
    public let error: String?
    public let file: String?
    public let frame: Int?
    public let indexing: Double?
    public let prepared: Double?
    public let playing: Bool
    public let fullscreen: Bool
    public let background: String
    public let volume: Double
    public let gesture: String
    public let sheet: String?
    public let selection: Span?
    public let ranges: [Span]?
    public let rewind: Rewind?
    public let export: Export?
    public let queue: Queue
    public let cells: [Cell]?
    public let take: Take?
    public let layout: Layout
  }

  /// The build that is beside the running tests or benchmark.
  public static let programPath = Bundle.main.bundlePath + "/trimline"

  public let desktop: Desktop
  public let program: Program
  public let socketPath: String
  private var socket: LineSocket?

  public init(_ arguments: [String], on desktop: Desktop? = nil, size: String = "640x600") throws {
    self.desktop = try desktop ?? Desktop()
    socketPath = self.desktop.folder.file("control")
    let options = ["--geometry", size + "+0+0", "--control", socketPath, "--paused"]
    program = try Program([Self.programPath] + options + arguments, environment: self.desktop.environment)
  }

  /// Sends a command with more members, written as JSON, and throws unless it is accepted.
  @discardableResult
  public func command(_ name: String, _ members: String = "") throws -> String {
    let open = try socket ?? LineSocket(path: socketPath)
    socket = open
    let answer = try open.ask("{\"command\":\"\(name)\"\(members.isEmpty ? "" : ",")\(members)}")
    guard answer.contains("\"ok\":true") else { throw TestFailure("\(name) was refused: \(answer)") }
    return answer
  }

  public func state() throws -> State {
    struct Answer: Decodable { let state: State }
    return try JSONDecoder().decode(Answer.self, from: Data(command("state").utf8)).state
  }

  @discardableResult
  public func wait(until what: String, _ condition: (State) throws -> Bool) throws -> State {
    var latest = try state()
    try waitUntil("\(what); the state is \(latest)") {
      latest = try state()
      return try condition(latest)
    }
    return latest
  }

  /// Waits until the layout has this part.
  public func area(_ name: String) throws -> Area {
    try wait(until: "there is a \(name)") { $0.layout[name] != nil }.layout[name] ?? Area(0, 0, 0, 0)
  }

  public func waitForFrame(_ number: Int, in name: String = "video") throws {
    let area = try area(name)
    try waitUntil("frame \(number) is drawn, not \(desktop.frameNumber(in: area) ?? -1)") {
      desktop.frameNumber(in: area) == number
    }
  }

  public func click(_ name: String, _ across: Double = 0.5, _ down: Double = 0.5) throws {
    try desktop.move(to: area(name).point(across, down))
    try desktop.xdotool("click 1")
  }
}
