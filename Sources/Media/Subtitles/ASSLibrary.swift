internal import CAss
import Support

/// The few functions of libass that are used.
struct ASSLibrary: Sendable {
  typealias Handle = OpaquePointer?
  typealias Script = UnsafeMutablePointer<ASS_Track>?
  typealias Text = UnsafePointer<CChar>?
  typealias Logger = @convention(c) (Int32, Text, UnsafeRawPointer?, UnsafeMutableRawPointer?) -> Void

  /// Nil when the library is not installed.
  static let shared: ASSLibrary? = try? ASSLibrary()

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
  let render: @convention(c) (Handle, Script, Int64, UnsafeMutablePointer<Int32>?) -> UnsafeMutablePointer<ASS_Image>?

  private init() throws {
    let library = try SharedLibrary("libass.so.9")
    open = try library.function("ass_library_init")
    close = try library.function("ass_library_done")
    setLogger = try library.function("ass_set_message_cb")
    setExtractsFonts = try library.function("ass_set_extract_fonts")
    addFont = try library.function("ass_add_font")
    makeRenderer = try library.function("ass_renderer_init")
    freeRenderer = try library.function("ass_renderer_done")
    setFonts = try library.function("ass_set_fonts")
    setFrameSize = try library.function("ass_set_frame_size")
    setStorageSize = try library.function("ass_set_storage_size")
    setPixelAspect = try library.function("ass_set_pixel_aspect")
    setCacheLimits = try library.function("ass_set_cache_limits")
    makeScript = try library.function("ass_new_track")
    freeScript = try library.function("ass_free_track")
    readHeader = try library.function("ass_process_codec_private")
    setChecksOrder = try library.function("ass_set_check_readorder")
    addEvent = try library.function("ass_process_chunk")
    removeEvents = try library.function("ass_flush_events")
    render = try library.function("ass_render_frame")
  }
}
