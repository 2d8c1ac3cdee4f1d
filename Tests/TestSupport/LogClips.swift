extension Clip {
  /// A recording of a log that scrolls, dark on light. Every `period`th line, from line `first` on, has a secret
  /// instead, 16 pixels from the left. `scroll` is an expression of the time `t` for the pixels that have gone by.
  public static func log(
    _ name: String, width: Int, height: Int, lines: Int, first: Int, period: Int, scroll: String, frames: Int,
    encoder: String = h264
  ) -> Clip {
    let font = "drawtext=font=Inter:fontsize=15:fontcolor=0x202020:x=16:y=3"
    let numbers = (1...width / 160).map { "step_%{eif\\:mod(n*n*\(7919 * $0)+n*31,99991)\\:d}_done" }.joined(
      separator: "...")
    let isSecret = "eq(mod(n,\(period)),\(first))"
    return Clip(
      name,
      "-f lavfi -i color=0xF4F4F4:s=\(width)x\(logLineHeight):r=30,\(font):text='\(numbers)':enable='not(\(isSecret))',"
        + "\(font):text=KEY-q7Wz4Rk9Xm2BvT8yHs:enable='\(isSecret)',tile=1x\(lines) -frames:v 1 \(h264) -crf 4",
      "-i {0} -vf loop=\(frames):1,setpts=N/30/TB,fps=30,crop=\(width):\(height):0:'\(scroll)' -r 30 -frames:v \(frames) \(encoder)"
    )
  }

  public static let logLineHeight: Int = 22
}
