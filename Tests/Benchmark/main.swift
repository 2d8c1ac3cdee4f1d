import Foundation
import TestSupport

// Measures the release build on a private X server. Names on the command line pick the parts to run.

let parts: KeyValuePairs<String, () throws -> Void> = [
  "sharp": compareSharpPictures, "busy": measureBusyMachine, "cores": measureScaling, "screen": measureLargeScreen,
  "scrub": compareScrubbing, "previews": comparePreviews, "phone": comparePhoneFootage,
  "export": compareLongExports, "short": compareShortExports, "fade": compareFades, "join": measureJoin,
  "follow": compareFollowing, "draw": measureDrawing, "long": measureLongFiles,
  "overload": measureOverload, "sync": measureSync, "record": measureRecording, "soak": measureSoak,
  "speech": compareSpeech, "reel": measureReel,
]
let chosen = CommandLine.arguments.dropFirst()
if let unknown = chosen.first(where: { !parts.map(\.key).contains($0) }) {
  say("There is no part '\(unknown)'. The parts are: \(parts.map(\.key).joined(separator: ", ")).")
  exit(2)
}
do {
  for (name, measure) in parts where chosen.isEmpty || chosen.contains(name) {
    say("\n\(name)")
    try measure()
  }
} catch {
  say("The benchmark failed: \(error)")
  exit(1)
}
