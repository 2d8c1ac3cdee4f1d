import Foundation
import TestSupport

func compareScrubbing() throws {
  let path = try Clip.footage.path()
  let events: KeyValuePairs<String, (Player) throws -> Double> = [
    "first frame, ms": { $0.launchTime },
    "jump 1 s after opening, ms": { try jumps($0, after: 1) },
    "jump 15 s after opening, ms": { try jumps($0, after: 15) },
    "step back, ms": { player in
      try arrive(player, at: 770)
      return try (730..<770).reversed().map { try player.show(frame: $0) }.mean
    },
    "lag in a drag at 4x, ms": dragLag,
    "between pictures at -2x, ms": { player in
      try arrive(player, at: 1400)
      try player.play(rate: -2)
      return 6000 / player.countFrames(for: 6)
    },
    "processor time a frame in play, ms": { player in
      try player.waitUntilPrepared()
      pause(1)
      let before = player.program.processorSeconds + player.desktop.server.processorSeconds
      try player.play(rate: 1)
      let frames = player.countFrames(for: 8)
      return (player.program.processorSeconds + player.desktop.server.processorSeconds - before) * 1000 / frames
    },
    "peak memory at -2x, MB": { player in
      try arrive(player, at: 1400)
      try player.play(rate: -2)
      pause(6)
      return player.program.megabytes("VmHWM")
    },
  ]
  try compare(on: path, events)
}

/// Each event on a newly started player, three times for each program, in turns.
func compare(on path: String, _ events: KeyValuePairs<String, (Player) throws -> Double>) throws {
  for (name, measure) in events {
    let rounds = try (0..<3).map { _ in try Player.Kind.allCases.map { try measure(Player($0, path)) } }
    let ours = rounds.map { $0[0] }.median
    let theirs = rounds.map { $0[1] }.median
    report(name, "trimline \(ours.text), mpv \(theirs.text), ratio \((ours / theirs).ratioText)")
  }
}

private func arrive(_ player: Player, at frame: Int) throws {
  pause(1)
  try player.show(frame: frame)
  pause(1)
}

private func jumps(_ player: Player, after seconds: Double) throws -> Double {
  var random = SeededGenerator(seed: 8)
  pause(seconds)
  return try (0..<12).map { _ in try player.show(frame: .random(in: 0..<1800, using: &random)) }.mean
}

/// The wanted frame moves back for three seconds and forward again.
private func dragLag(_ player: Player) throws -> Double {
  try arrive(player, at: 1100)
  return try player.lag(inDragOver: (0..<360).map { 740 + 2 * abs(180 - $0) }, framesPerSecond: 120)
}

extension Player {
  /// Asks for sixty of `frames` a second; the first must be on screen. The lag is how far the picture is from the wanted
  /// frame on average, as the milliseconds that the pointer takes for that distance.
  func lag(inDragOver frames: [Int], framesPerSecond: Double) throws -> Double {
    var due = now
    var last = frames[0]
    return try frames.map { wanted in
      try seek(frame: wanted)
      due += 1.0 / 60
      pause(until: due)
      last = shown ?? last
      return Double(abs(last - wanted)) * 1000 / framesPerSecond
    }.mean
  }
}
