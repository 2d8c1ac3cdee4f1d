import Media
import TestSupport
import Testing

/// Which of several video tracks is the film.
struct OpeningTracksTests {
  private func opened(_ name: String, first: String, options: String = "") throws -> Opened {
    try Opened(
      Clip(
        name, "-f lavfi -i testsrc=s=64x64:\(first) -pix_fmt yuv420p -f nut",
        "-f lavfi -i testsrc2=s=96x54:r=30:d=3 \(Clip.h264) -f nut",
        "-f nut -i {0} -f nut -i {1} -map 0 -map 1 -c copy \(options)"))
  }

  @Test(arguments: ["mkv", "mp4", "mov", "ts"])
  func aLonePictureIsPassedOver(container: String) throws {
    let film = try opened("lone.\(container)", first: "d=0.04 -c:v libx264")
    #expect(film.file.video.number == 1 && film.index.frames.frameCount == 90)
  }

  @Test func slidesAndThumbnailsArePassedOver() throws {
    #expect(try opened("slides.mov", first: "r=1:d=3 -c:v mjpeg -strict -1").file.video.number == 1)
    let unmarked = "-disposition:0 0 -disposition:1 default"
    #expect(try opened("thumbnails.mkv", first: "r=1:d=3 -c:v libx264", options: unmarked).file.video.number == 1)
  }

  @Test(arguments: ["r=1:d=3 -c:v libx264", "r=25:d=0.08 -c:v libx264", "r=10:d=3 -c:v mjpeg -strict -1"])
  func aSlowOrShortFilmStaysTheFirst(first: String) throws {
    #expect(try opened("two-films.mkv", first: first).file.video.number == 0)
  }

  @Test func withNoFilmTheFirstPictureIsTheVideo() throws {
    let pictures = Clip("two-pictures.mkv", "-f lavfi -i color=d=0.04:s=64x64 -map 0 -map 0 " + Clip.h264)
    #expect(try Opened(pictures).file.video.number == 0)
  }
}
