import FindModel
import Glibc
import Support
import TimelineModel

/// whisper.cpp, run as a child: its interface changes between releases, and a crash then stays out of the window.
struct WhisperEngine: Sendable {
  static let sampleRate: Int = 16_000
  /// Whisper leaves fillers out, unless what it is told came before has some.
  private static let fillerPrompt: String = "Um, so, uh, I was, um, thinking."

  /// Holds `whisper-cli` and `whisper-quantize`.
  let folder: FilePath

  /// The bundle's, the one that `make speech` installs, or one on the `PATH`.
  static func installed() throws(Failure) -> WhisperEngine {
    let own = [
      FilePath("/proc/self/exe").resolved?.folder.folder, FilePath.environmentFolder("HOME")?.appending(".local"),
    ]
    let path = getenv("PATH").map { String(cString: $0) }?.split(separator: ":").map { FilePath(String($0)) } ?? []
    let folders = own.compactMap { $0?.appending("lib/trimline/whisper/bin") } + path.filter(\.isAbsolute)
    guard let folder = folders.first(where: { $0.appending("whisper-cli").isRegularFile }) else {
      throw Failure(
        "listening needs whisper.cpp, which is not installed: run 'make speech' in trimline's source, "
          + "or put whisper-cli on the PATH")
    }
    return WhisperEngine(folder: folder)
  }

  /// The code of the language that is spoken in `samples`, which are mono.
  func language(of samples: ArraySlice<Float>, model: ModelFile, cancellation: Cancellation) throws(Failure) -> String {
    try listen(to: samples, model: model, options: ["--detect-language"], cancellation: cancellation).result.language
  }

  /// Times count from the first sample. There must be no more than 30 s of them.
  func words(in samples: ArraySlice<Float>, language: String, model: ModelFile, cancellation: Cancellation)
    throws(Failure) -> [HeardWord]
  {
    // Without timestamps it takes one pass. The times come from aligning the tokens with the sound instead.
    let options =
      ["--language", language, "--no-timestamps", "--dtw", model.alignmentPreset]
      + ["--beam-size", "1", "--best-of", "1", "--no-fallback"]
      + (language == "en" ? ["--prompt", Self.fillerPrompt] : [])
    return try listen(to: samples, model: model, options: options, cancellation: cancellation).words
  }

  /// To eight bits, which halves the time and loses next to nothing.
  func quantize(_ model: FilePath, to output: FilePath, cancellation: Cancellation) throws(Failure) {
    _ = try run("whisper-quantize", [model, output, FilePath("q8_0")], input: [], cancellation: cancellation)
  }

  private func listen(to samples: ArraySlice<Float>, model: ModelFile, options: [String], cancellation: Cancellation)
    throws(Failure) -> WhisperAnswer
  {
    let fixed = ["--threads", "\(min(8, Machine.cores))", "--no-flash-attn", "--no-prints", "--output-json-full"]
    let arguments =
      (fixed + options + ["--output-file", "-", "--file", "-", "--model"]).map(FilePath.init) + [model.path]
    let outcome = try run("whisper-cli", arguments, input: Self.wave(of: samples), cancellation: cancellation)
    guard let answer = WhisperAnswer(outcome.output) else {
      throw Failure(folder.appending("whisper-cli"), "gave no answer\(Self.complaint(in: outcome))")
    }
    return answer
  }

  private func run(_ name: String, _ arguments: [FilePath], input: [UInt8], cancellation: Cancellation) throws(Failure)
    -> ChildProgram.Outcome
  {
    let program = folder.appending(name)
    // Its threads would otherwise spin while they wait for each other.
    let outcome = try ChildProgram.run(
      program, arguments, input: input, environment: ["OMP_WAIT_POLICY=passive"], cancellation: cancellation)
    guard outcome.status == 0 else {
      throw Failure(program, (outcome.status == nil ? "has died" : "has failed") + Self.complaint(in: outcome))
    }
    return outcome
  }

  private static func complaint(in outcome: ChildProgram.Outcome) -> String {
    let lines = outcome.errors.split(separator: "\n").filter { !$0.hasPrefix("read_audio_data") }
    return (lines.first { $0.hasPrefix("error") } ?? lines.last).map { ": " + String($0.prefix(200)).printable } ?? ""
  }

  /// A WAV file of floats.
  private static func wave(of samples: ArraySlice<Float>) -> [UInt8] {
    var bytes = Array("RIFF".utf8)
    bytes.appendLittleEndian([36 + 4 * samples.count])
    bytes += "WAVEfmt ".utf8
    // The pairs are of 16 bits: format 3 and one channel; four bytes and 32 bits for each sample.
    bytes.appendLittleEndian([16, 3 | 1 << 16, sampleRate, 4 * sampleRate, 4 | 32 << 16])
    bytes += "data".utf8
    bytes.appendLittleEndian([4 * samples.count])
    return samples.withUnsafeBytes { bytes + $0 }
  }
}

extension [UInt8] {
  /// Each in 32 bits.
  mutating func appendLittleEndian(_ numbers: [Int]) {
    for number in numbers { Swift.withUnsafeBytes(of: UInt32(truncatingIfNeeded: number).littleEndian) { self += $0 } }
  }
}
