internal import CFFmpeg
import TimelineModel

extension Track {
  /// Codecs of single pictures. Cameras film in some of them too, so only the pace tells.
  private static let pictureCodecs: [AVCodecID] = [
    AV_CODEC_ID_MJPEG, AV_CODEC_ID_PNG, AV_CODEC_ID_BMP, AV_CODEC_ID_GIF, AV_CODEC_ID_TIFF, AV_CODEC_ID_WEBP,
  ]
  /// Pictures that stay this long on average are slides.
  private static let shortestSlide: Time = Time(seconds: 0.9)
  private static let studiedPictures: Int = 5
  /// A picture that no other follows within this many frames of another track is alone. It is about a minute.
  private static let longestWait: Int = 2000

  /// Whether this video track is a cover, thumbnails or slides rather than a film. It reads the start of the track.
  func showsStills(in source: SourceFile, among videos: [Track]) throws -> Bool {
    let demuxer = try Demuxer(source, probing: .pictureOnly)
    let stream = try demuxer.stream(number).pointee
    if stream.disposition & (AV_DISPOSITION_STILL_IMAGE | AV_DISPOSITION_TIMED_THUMBNAILS) != 0 { return true }
    // An MP4 lists its samples, so a long wait costs it nothing.
    let hasSampleTable = demuxer.format == "mov"
    demuxer.keepOnly(hasSampleTable ? [number] : Set(videos.map(\.number)))

    var times: [Time?] = []
    var waited = 0
    while times.count < Self.studiedPictures, waited < Self.longestWait, let packet = try demuxer.read() {
      if packet.track == number {
        times.append((packet.pts ?? packet.dts).map(timeBase.time))
      } else if !times.isEmpty {
        waited += 1
      }
    }
    guard times.count > 1 else { return true }
    let known = times.compactMap(\.self)
    guard let first = known.min(), let last = known.max(), last - first >= Self.shortestSlide * Double(times.count - 1)
    else { return false }
    // A recording of a screen can be as slow, so it takes a second sign.
    let isPassedOver = !isDefault && videos.contains(where: \.isDefault)
    return isPassedOver || Self.pictureCodecs.contains(stream.codecpar.pointee.codec_id)
  }
}
