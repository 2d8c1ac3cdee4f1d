internal import CFFmpeg
import Support

/// The few functions of libavfilter that are used.
struct FilterLibrary: Sendable {
  typealias Handle = UnsafeMutableRawPointer?
  typealias Text = UnsafePointer<CChar>?

  /// Nil when the library is not installed.
  static let shared: FilterLibrary? = try? FilterLibrary()

  let allocateGraph: @convention(c) () -> Handle
  let freeGraph: @convention(c) (UnsafeMutablePointer<Handle>) -> Void
  let filterNamed: @convention(c) (Text) -> Handle
  let createFilter: @convention(c) (UnsafeMutablePointer<Handle>, Handle, Text, Text, Handle, Handle) -> Int32
  let link: @convention(c) (Handle, UInt32, Handle, UInt32) -> Int32
  let configureGraph: @convention(c) (Handle, Handle) -> Int32
  let addFrame: @convention(c) (Handle, UnsafeMutablePointer<AVFrame>?) -> Int32
  let takeFrame: @convention(c) (Handle, UnsafeMutablePointer<AVFrame>?) -> Int32

  private init() throws {
    // The libraries of one FFmpeg release have version numbers a fixed distance apart.
    let library = try SharedLibrary("libavfilter.so.\(LIBAVFORMAT_VERSION_MAJOR - 51)")
    allocateGraph = try library.function("avfilter_graph_alloc")
    freeGraph = try library.function("avfilter_graph_free")
    filterNamed = try library.function("avfilter_get_by_name")
    createFilter = try library.function("avfilter_graph_create_filter")
    link = try library.function("avfilter_link")
    configureGraph = try library.function("avfilter_graph_config")
    addFrame = try library.function("av_buffersrc_add_frame")
    takeFrame = try library.function("av_buffersink_get_frame")
  }
}
