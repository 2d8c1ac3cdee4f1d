internal import CFFmpeg
import Support

extension VideoFrame {
  package var hasCaptions: Bool { av_frame_get_side_data(raw.pointer, AV_FRAME_DATA_A53_CC) != nil }

  /// The same picture, with these closed captions in the place of its own.
  package func carrying(_ captions: [CaptionPair]) throws -> VideoFrame {
    let copy = try raw.view(columns: 0..<size.width, rows: 0..<size.height)
    av_frame_remove_side_data(copy.pointer, AV_FRAME_DATA_A53_CC)
    // Padding shows a player that the captions go on.
    let records = captions.isEmpty ? [0xFC, 0x80, 0x80] : captions.flatMap(\.record)
    av_frame_new_side_data(copy.pointer, AV_FRAME_DATA_A53_CC, records.count)?.pointee.data
      .update(from: records, count: records.count)
    return VideoFrame(copy, number: number, traits: traits)
  }
}
