import Foundation
import TestSupport
import Testing

struct FollowCommandTests {
  /// The secret is in view from frame 11 to frame 37 or so, and 42 pixels down on frame 27.
  private static let log = Clip.log(
    "log.mp4", width: 320, height: 120, lines: 22, first: 8, period: 99, scroll: "n*5", frames: 64,
    encoder: "-c:v libx264 -preset veryfast -g 8 -crf 30 -pix_fmt yuv420p")

  /// The frames on which a part of the secret's place is in view, and not black.
  private func leaks(in path: String, count: Int) throws -> [Int] {
    let data = try run([
      "ffmpeg", "-v", "error", "-i", path, "-pix_fmt", "gray", "-fps_mode", "passthrough", "-f", "rawvideo", "-",
    ]).data
    #expect(data.count == count * 320 * 120)
    return (0..<data.count / (320 * 120)).filter { frame in
      let top = 8 * Clip.logLineHeight - frame % 64 * 5
      return (top + 4..<top + 17).clamped(to: 0..<120).contains { y in
        data[(frame * 120 + y) * 320 + 18..<(frame * 120 + y) * 320 + 190].max() ?? 0 > 70
      }
    }
  }

  @Test func everyWayOutHidesTheSecretAndAWrongPathIsCaught() throws {
    let folder = try ScratchFolder()
    let result = try shell(
      """
      set -e; cp \(try Self.log.path()) a.mp4; cp a.mp4 b.mp4; follow=--follow=220x22+12+41@27f
      trimline cut a.mp4 $follow -o e.trimline; grep -q '"path": "1' e.trimline
      trimline cut e.trimline b.mp4 -o out.mp4
      trimline cut a.mp4 $follow --end 40f -o out.gif
      trimline frame a.mp4 $follow --at 16f -o still.png
      sed -E 's/; 20 [^;]*//' e.trimline >wrong.trimline; ! trimline cut wrong.trimline --rotate 90 -o wrong.mp4
      """, in: folder)
    #expect(result.status == 0 && result.errors.contains("still shows at 00:00.667"), "\(result.errors)")
    #expect(
      try leaks(in: folder.file("out.mp4"), count: 128) == [] && leaks(in: folder.file("out.gif"), count: 40) == [])
    #expect(result.output.contains("128 frames (") && !result.output.contains("128 frames (0 copied"))
    let still = try run([
      "ffmpeg", "-v", "error", "-i", folder.file("still.png"), "-vf", "crop=170:13:18:100", "-pix_fmt", "gray", "-f",
      "rawvideo", "-",
    ]).data
    #expect(still.max() == 0 && !folder.names.contains("wrong.mp4"))
  }

  @Test func wrongCallsNameTheirCause() throws {
    let causes = [
      "--follow 50x50+150+0@1": "outside the picture", "--follow 50x50+0+0@9": "past the end",
      "--follow 50x50+0+0": "needs one time", "--zoom 50x50+0+90@1..2": "outside the picture",
      "--arrow 1,1:400,1@1..2": "outside the picture", "--arrow 5,5:5,5": "ends where it begins",
      "--outline 9x9@8..9": "past the end", "--label 5,5@1..2=": "no text", "--label 5,500=a": "outside the picture",
    ]
    let calls = causes.keys.map { "trimline cut in.mp4 \($0) -o out.mp4 2>&1 | head -1" }
    let folder = try ScratchFolder()
    let lines = try shell(calls.joined(separator: "; "), in: folder).output.split(separator: "\n")
    #expect(lines.count == causes.count && folder.names == ["in.mp4"])
    for (line, cause) in zip(lines, causes.values) { #expect(line.contains(cause), "\(line)") }
  }
}
