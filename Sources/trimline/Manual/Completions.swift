/// Completion scripts, from the option table. The first word that names a command decides which options are offered.
enum Completions {
  private static let commands: [String] = Mode.commands.map(\.rawValue)

  static var bash: String {
    let values = Option.allCases.compactMap { option -> String? in
      guard let offer = option.details.value?.offer else { return nil }
      let action =
        switch offer {
        case .nothing: ":"
        case .files: "_trimline_names -f"
        case .folders: "_trimline_names -d"
        case .words(let words): "_trimline_words '\(words.joined(separator: " "))'"
        }
      return "    \(option.spellings.joined(separator: "|"))) \(action); return ;;"
    }
    let options = Mode.allCases.map {
      "      \($0.rawValue)) _trimline_words '\($0.options.map { "--\($0.rawValue)" }.joined(separator: " "))' ;;"
    }
    return """
      _trimline_words() { mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen -W "$1" -- "$current"); }

      # With no replies, bash completes names by itself, and quotes them as they need.
      _trimline_names() {
        if [[ $1 == -d ]]; then compopt -o dirnames; else compopt -o default; fi 2>/dev/null
      }

      _trimline() {
        local current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]} mode=window word
        COMPREPLY=()
        # bash splits --name=value into three words.
        if [[ $current == = ]]; then current=; elif [[ $previous == = ]]; then previous=${COMP_WORDS[COMP_CWORD - 2]}; fi
        for word in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
          case $word in
            --) _trimline_names -f; return ;;
            \(commands.joined(separator: "|"))) [[ $mode == window ]] && mode=$word ;;
          esac
        done
        case $previous in
      \(values.joined(separator: "\n"))
        esac
        if [[ $current == -* ]]; then
          case $mode in
      \(options.joined(separator: "\n"))
          esac
          return
        fi
        _trimline_names -f
        ((COMP_CWORD == 1)) && _trimline_words '\(commands.joined(separator: " "))'
        if ((${#COMPREPLY[@]})); then
          compopt -o filenames 2>/dev/null
          mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen -f -- "$current")
        fi
      }

      complete -F _trimline trimline
      """
  }

  static var zsh: String {
    let cases = Mode.allCases.map { mode in
      let specs = mode.options.flatMap { option in option.spellings.map { zshSpec(of: option, spelled: $0) } }
      return "  \(mode.rawValue)) specs=(\n\(specs.map { "    \(quoted($0))\n" }.joined())  ) ;;"
    }
    let described = Mode.commands.map { quoted("\($0.rawValue):\($0.usage.summary)") }
    return """
      #compdef trimline

      local mode=${${words[2,CURRENT-1]}[(r)(\(commands.joined(separator: "|")))]}
      local -a specs subcommands=(\(described.joined(separator: " ")))
      case ${mode:-window} in
      \(cases.joined(separator: "\n"))
      esac
      local result=1
      ((CURRENT == 2)) && [[ $PREFIX != -* ]] && _describe -t commands command subcommands && result=0
      _arguments -S $specs '*:video:_files' && result=0
      return result
      """
  }

  static var fish: String {
    let isWindow = "not __fish_seen_subcommand_from \(commands.joined(separator: " "))"
    let named = Mode.commands.map { "-n __fish_use_subcommand -a \($0.rawValue) -d \(quoted($0.usage.summary))" }
    let options = Mode.allCases.flatMap { mode in
      mode.options.map { option in
        let value =
          switch option.details.value?.offer {
          case nil: ""
          case .nothing: " -x"
          case .files: " -r -F"
          case .folders: " -x -a '(__fish_complete_directories)'"
          case .words(let words): " -x -a '\(words.joined(separator: " "))'"
          }
        return "-n '\(mode == .window ? isWindow : "__fish_seen_subcommand_from \(mode.rawValue)")'"
          + (option.letter.map { " -s \($0)" } ?? "")
          + " -l \(option.rawValue)\(value) -d \(quoted(option.details.meaning))"
      }
    }
    return (named + options).map { "complete -c trimline \($0)" }.joined(separator: "\n")
  }

  private static func zshSpec(of option: Option, spelled spelling: String) -> String {
    let meaning = option.details.meaning.map { "[]:".contains($0) ? "\\\($0)" : "\($0)" }.joined()
    guard let value = option.details.value else { return "\(spelling)[\(meaning)]" }
    let action =
      switch value.offer {
      case .nothing: " "
      case .files: "_files"
      case .folders: "_files -/"
      case .words(let words): "(\(words.joined(separator: " ")))"
      }
    return "*\(spelling)\(spelling.hasPrefix("--") ? "=" : "+")[\(meaning)]:\(value.name):\(action)"
  }

  /// One word for zsh and for fish.
  private static func quoted(_ text: String) -> String {
    "'" + text.map { $0 == "'" ? "'\\''" : "\($0)" }.joined() + "'"
  }
}
