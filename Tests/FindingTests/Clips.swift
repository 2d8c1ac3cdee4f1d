import EditModel
import Media
import Support
import TestSupport
import Testing

enum Clips {
  /// Four seconds, with a pause from 1 to 2.5.
  static let talk = Clip(
    "talk.mkv",
    "-f lavfi -i color=gray:s=160x90:r=10:d=4 -f lavfi -i anoisesrc=d=4:r=8000:seed=1,asetnsamples=80,"
      + "volume='if(between(t,1,2.5),0.01,1)':eval=frame -c:a pcm_s16le \(Clip.h264)")

  /// Cuts at frames 20, 40 and 50. The first shot has two flashes, and the second is a fast pan. It has no sound.
  static let shots = Clip(
    "shots.mp4",
    "-f lavfi -i testsrc2=s=160x90:r=20:d=1,drawbox=c=white:t=fill:enable='eq(n,5)+between(n,11,13)'[a];"
      + "testsrc=s=160x90:r=20:d=1,scroll=h=0.06[b];smptebars=s=160x90:r=20:d=0.5[c];"
      + "mandelbrot=s=160x90:r=20,trim=duration=0.5[d];[a][b][c][d]concat=n=4 \(Clip.h264)")
}

func open(_ paths: String...) throws -> (files: [IndexedFile], join: Join) {
  let files = try paths.map { try IndexedFile(opening: SourceFile(FilePath($0)), cache: nil) }
  return (files, try #require(Join(files.map(\.index.frames))))
}
