import Glibc

/// The functions of sd-bus that are used. The library is loaded on first use, and need not be there.
struct BusLibrary: Sendable {
  typealias Handle = OpaquePointer?
  typealias Text = UnsafePointer<CChar>?
  typealias Result = UnsafeMutablePointer<Handle>?

  static let shared: BusLibrary? = try? BusLibrary()

  let newBus: @convention(c) (Result) -> Int32
  let setAddress: @convention(c) (Handle, Text) -> Int32
  let setIsClient: @convention(c) (Handle, Int32) -> Int32
  let start: @convention(c) (Handle) -> Int32
  let closeBus: @convention(c) (Handle) -> Handle
  let descriptor: @convention(c) (Handle) -> Int32
  let process: @convention(c) (Handle, Result) -> Int32
  let flush: @convention(c) (Handle) -> Int32
  let send: @convention(c) (Handle, Handle, UnsafeMutableRawPointer?) -> Int32
  let call: @convention(c) (Handle, Handle, UInt64, UnsafeMutableRawPointer?, Result) -> Int32
  let newCall: @convention(c) (Handle, Result, Text, Text, Text, Text) -> Int32
  let newSignal: @convention(c) (Handle, Result, Text, Text, Text) -> Int32
  let newReturn: @convention(c) (Handle, Result) -> Int32
  let replyWithError: @convention(c) (Handle, UnsafeRawPointer?) -> Int32
  let freeMessage: @convention(c) (Handle) -> Handle
  let isCall: @convention(c) (Handle, Text, Text) -> Int32
  let member: @convention(c) (Handle) -> Text
  let path: @convention(c) (Handle) -> Text
  let append: @convention(c) (Handle, CChar, UnsafeRawPointer?) -> Int32
  let openContainer: @convention(c) (Handle, CChar, Text) -> Int32
  let closeContainer: @convention(c) (Handle) -> Int32
  let peek: @convention(c) (Handle, UnsafeMutablePointer<CChar>?, UnsafeMutablePointer<Text>?) -> Int32
  let read: @convention(c) (Handle, CChar, UnsafeMutableRawPointer?) -> Int32
  let enterContainer: @convention(c) (Handle, CChar, Text) -> Int32

  private struct Missing: Error {}

  private init() throws {
    // Systems without systemd have the same functions under these other names.
    let names = ["libsystemd.so.0", "libelogind.so.0", "libbasu.so.0"]
    guard let library = names.lazy.compactMap({ dlopen($0, RTLD_LAZY) }).first else { throw Missing() }
    func find<Function>(_ name: String) throws -> Function {
      guard let symbol = dlsym(library, "sd_bus_" + name) else { throw Missing() }
      return unsafeBitCast(symbol, to: Function.self)
    }
    newBus = try find("new")
    setAddress = try find("set_address")
    setIsClient = try find("set_bus_client")
    start = try find("start")
    closeBus = try find("flush_close_unref")
    descriptor = try find("get_fd")
    process = try find("process")
    flush = try find("flush")
    send = try find("send")
    call = try find("call")
    newCall = try find("message_new_method_call")
    newSignal = try find("message_new_signal")
    newReturn = try find("message_new_method_return")
    replyWithError = try find("reply_method_error")
    freeMessage = try find("message_unref")
    isCall = try find("message_is_method_call")
    member = try find("message_get_member")
    path = try find("message_get_path")
    append = try find("message_append_basic")
    openContainer = try find("message_open_container")
    closeContainer = try find("message_close_container")
    peek = try find("message_peek_type")
    read = try find("message_read_basic")
    enterContainer = try find("message_enter_container")
  }
}
