internal import CAss
import Glibc

/// The few functions of libass that are used. It is loaded on first use, as linking it slows every start.
struct ASSLibrary: Sendable {
  typealias Handle = OpaquePointer?
  typealias Script = UnsafeMutablePointer<ASS_Track>?
  typealias Text = UnsafePointer<CChar>?
  typealias Logger = @convention(c) (Int32, Text, UnsafeRawPointer?, UnsafeRawPointer?) -> Void
  typealias Render =
    @convention(c) (Handle, Script, Int64, UnsafeMutablePointer<Int32>?) ->
    UnsafeMutablePointer<ASS_Image>?

  /// Nil when the library is not installed.
  static let shared: ASSLibrary? = try? ASSLibrary()

  private struct Missing: Error {}

  let open: @convention(c) () -> Handle
  let close: @convention(c) (Handle) -> Void
  let setLogger: @convention(c) (Handle, Logger, UnsafeRawPointer?) -> Void
  let setExtractsFonts: @convention(c) (Handle, Int32) -> Void
  let addFont: @convention(c) (Handle, Text, UnsafeRawPointer?, Int32) -> Void
  let makeRenderer: @convention(c) (Handle) -> Handle
  let freeRenderer: @convention(c) (Handle) -> Void
  let setFonts: @convention(c) (Handle, Text, Text, Int32, Text, Int32) -> Void
  let setFrameSize: @convention(c) (Handle, Int32, Int32) -> Void
  let setStorageSize: @convention(c) (Handle, Int32, Int32) -> Void
  let setPixelAspect: @convention(c) (Handle, Double) -> Void
  let setCacheLimits: @convention(c) (Handle, Int32, Int32) -> Void
  let makeScript: @convention(c) (Handle) -> Script
  let freeScript: @convention(c) (Script) -> Void
  let readHeader: @convention(c) (Script, Text, Int32) -> Void
  let setChecksOrder: @convention(c) (Script, Int32) -> Void
  let addEvent: @convention(c) (Script, Text, Int32, Int64, Int64) -> Void
  let removeEvents: @convention(c) (Script) -> Void
  let render: Render

  private init() throws {
    guard let library = dlopen("libass.so.9", RTLD_LAZY) else { throw Missing() }
    func function<Function>(_ name: String) throws -> Function {
      guard let symbol = dlsym(library, name) else { throw Missing() }
      return unsafeBitCast(symbol, to: Function.self)
    }
    open = try function("ass_library_init")
    close = try function("ass_library_done")
    setLogger = try function("ass_set_message_cb")
    setExtractsFonts = try function("ass_set_extract_fonts")
    addFont = try function("ass_add_font")
    makeRenderer = try function("ass_renderer_init")
    freeRenderer = try function("ass_renderer_done")
    setFonts = try function("ass_set_fonts")
    setFrameSize = try function("ass_set_frame_size")
    setStorageSize = try function("ass_set_storage_size")
    setPixelAspect = try function("ass_set_pixel_aspect")
    setCacheLimits = try function("ass_set_cache_limits")
    makeScript = try function("ass_new_track")
    freeScript = try function("ass_free_track")
    readHeader = try function("ass_process_codec_private")
    setChecksOrder = try function("ass_set_check_readorder")
    addEvent = try function("ass_process_chunk")
    removeEvents = try function("ass_flush_events")
    render = try function("ass_render_frame")
  }
}
