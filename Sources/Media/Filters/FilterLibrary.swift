internal import CFFmpeg
import Glibc

/// The few functions of libavfilter that are used. It is loaded on first use, as linking it slows every start.
struct FilterLibrary: Sendable {
  typealias Handle = UnsafeMutableRawPointer?
  typealias Text = UnsafePointer<CChar>?
  typealias AllocateGraph = @convention(c) () -> Handle
  typealias FreeGraph = @convention(c) (UnsafeMutablePointer<Handle>) -> Void
  typealias FilterNamed = @convention(c) (Text) -> Handle
  typealias CreateFilter = @convention(c) (UnsafeMutablePointer<Handle>, Handle, Text, Text, Handle, Handle) -> Int32
  typealias Link = @convention(c) (Handle, UInt32, Handle, UInt32) -> Int32
  typealias ConfigureGraph = @convention(c) (Handle, Handle) -> Int32
  typealias PassFrame = @convention(c) (Handle, UnsafeMutablePointer<AVFrame>?) -> Int32

  /// Nil when the library is not installed.
  static let shared: FilterLibrary? = FilterLibrary()

  let allocateGraph: AllocateGraph
  let freeGraph: FreeGraph
  let filterNamed: FilterNamed
  let createFilter: CreateFilter
  let link: Link
  let configureGraph: ConfigureGraph
  let addFrame: PassFrame
  let takeFrame: PassFrame

  private init?() {
    // The libraries of one FFmpeg release have version numbers a fixed distance apart.
    guard let library = dlopen("libavfilter.so.\(LIBAVFORMAT_VERSION_MAJOR - 51)", RTLD_LAZY) else { return nil }
    let names = [
      "avfilter_graph_alloc", "avfilter_graph_free", "avfilter_get_by_name", "avfilter_graph_create_filter",
      "avfilter_link", "avfilter_graph_config", "av_buffersrc_add_frame", "av_buffersink_get_frame",
    ]
    let symbols = names.compactMap { dlsym(library, $0) }
    guard symbols.count == names.count else { return nil }
    allocateGraph = unsafeBitCast(symbols[0], to: AllocateGraph.self)
    freeGraph = unsafeBitCast(symbols[1], to: FreeGraph.self)
    filterNamed = unsafeBitCast(symbols[2], to: FilterNamed.self)
    createFilter = unsafeBitCast(symbols[3], to: CreateFilter.self)
    link = unsafeBitCast(symbols[4], to: Link.self)
    configureGraph = unsafeBitCast(symbols[5], to: ConfigureGraph.self)
    addFrame = unsafeBitCast(symbols[6], to: PassFrame.self)
    takeFrame = unsafeBitCast(symbols[7], to: PassFrame.self)
  }
}
