import Foundation
import TestSupport
import Testing

@testable import trimline

struct ManualTests {
  /// Each prints, a line each, what the shell offers for the line in `$1`, with the completions in `$2`.
  private static let askers: [Manual: [String]] = [
    .bash: [
      "bash", "-c",
      """
      source "$2"; line=${1//=/ = }; read -ra COMP_WORDS <<<"$line"; [[ $1 == *' ' ]] && COMP_WORDS+=('')
      COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _trimline; printf '%s\\n' "${COMPREPLY[@]}"
      """, "bash",
    ],
    .fish: ["fish", "--no-config", "-c", "source $argv[2]; complete -C $argv[1] | cut -f 1 | sed 's/.*=//'"],
    // zsh completes only on a terminal. There, Tab is made to insert every match.
    .zsh: [
      "zsh", "-fc",
      """
      zmodload zsh/zpty; zpty shell zsh -fi
      zpty -w shell "fpath=(${2:h}"' $fpath); autoload -U compinit; compinit -u -D
        every() { _main_complete; compstate[insert]=all; }; zle -C every complete-word every
        finish() { local typed=${BUFFER% *}; zle every; print -rl -- ${=BUFFER#$typed} >offers; kill -9 $$; }
        zle -N finish; bindkey "^I" finish'
      zpty -wn shell "$1"$'\\t'; while zpty -r shell line; do :; done; sed 's/=$//; s/.*=//' offers
      """, "zsh",
    ],
  ]

  @Test(arguments: [Manual.bash, .zsh, .fish]) func completionsFollowTheCommandAndTheOption(shell: Manual) throws {
    func offers(_ line: String) throws -> Set<String> {
      let folder = try ScratchFolder()
      let script = try folder.write(shell.text.utf8, to: "scripts/_trimline")
      let words = try ["env", "-C", folder.path] + #require(Self.askers[shell]) + [line, script]
      return Set(try run(words, environment: ["HOME": folder.path]).output.split(separator: "\n").map(String.init))
    }
    #expect(try offers("trimline cu") == ["cut"])
    #expect(try offers("trimline --") == Set(Mode.window.options.map { "--\($0.rawValue)" }))
    #expect(try offers("trimline info a.mp4 --") == ["--json", "--help", "--version"])
    #expect(try offers("trimline cut a.mp4 --mode e") == ["exact", "encode"])
    #expect(try offers("trimline --fit=s") == ["stretch"])
  }

  @Test func theManPageIsValidAndHasEveryOption() throws {
    let folder = try ScratchFolder()
    let page = try folder.write(run([RunningWindow.programPath, "--generate", "man"]).data, to: "trimline.1")
    try run(["mandoc", "-T", "lint", "-W", "warning", page])
    let text = try run(["mandoc", "-T", "utf8", "-O", "width=300", page]).output.replacing(/.\x08/, with: "")
    for option in Option.allCases {
      #expect(text.contains("--\(option.rawValue)") && text.contains(option.details.meaning), "\(option)")
    }
    #expect(text.contains("Alt+←"))
  }

  @Test(
    arguments: [
      ("--strat", Mode.cut, Option.start), ("--watermak", .cut, .watermark), ("--no_audio", .cut, .noAudio),
      ("--START", .cut, .start), ("-ss", .cut, .start), ("-height=720", .cut, .height), ("--seperate", .cut, .separate),
      ("--full", .window, .fullscreen), ("--range", .window, .ranges), ("--xyzzy", .window, nil), ("-q", .cut, nil),
    ] as [(String, Mode, Option?)])
  func aMistypedOptionGetsASuggestion(typed: String, mode: Mode, meant: Option?) {
    #expect(Option.nearest(to: typed, in: mode) == meant)
  }
}
