import Foundation
import TestSupport
import Testing

struct CertificateTests {
  /// Serves the plain clip over TLS on the loopback address, with one of the certificates of `make-certificates`.
  private final class SecureServer {
    let plain: WebServer
    let port: Substring
    private let front: Program

    init(certificate: String, in folder: ScratchFolder) throws {
      plain = try WebServer(file: Clip.plain.path())
      let keys = "cert=\(folder.file(certificate + ".pem")),key=\(folder.file("server.key"))"
      let front = try Program([
        "socat", "-d", "-d", "OPENSSL-LISTEN:0,bind=127.0.0.1,fork,verify=0," + keys,
        plain.address.replacing("http://", with: "TCP:"),
      ])
      var port: Substring?
      try waitUntil("socat listens: \(front.result.errors)") {
        port = front.result.errors.firstMatch(of: /listening on .*:(\d+)\n/)?.1
        return port != nil
      }
      self.front = front
      self.port = port ?? ""
    }

    func address(host: String = "localhost") -> String { "https://\(host):\(port)/plain.mp4" }
  }

  private static let refusal: String = "the server's certificate is not trusted: "
  private let folder: ScratchFolder

  init() throws {
    folder = try ScratchFolder()
    try run(["sh", Checkout.path + "/.ci/make-certificates", folder.path])
  }

  /// An empty `authorities` leaves the choice to the system.
  private func trimline(_ words: String..., authorities: String = "authority.pem") throws -> ProgramResult {
    let environment = ["SSL_CERT_FILE": authorities.isEmpty ? "" : folder.file(authorities), "http_proxy": ""]
    return try Program([RunningWindow.programPath] + words, environment: environment).finish()
  }

  @Test func aTrustedServerIsReadAndAnUnknownAuthorityIsNot() throws {
    let server = try SecureServer(certificate: "good", in: folder)
    let output = folder.file("out.mp4")
    let cut = try trimline("cut", server.address(), "--start", "1", "--end", "2", "-o", output)
    #expect(cut.status == 0, "\(cut.errors)")
    #expect(try frameNumbers(in: output) == Array(30..<60))

    #expect(try trimline("info", server.address(), authorities: "").errors.contains(Self.refusal))
    let mistyped = try trimline("info", server.address(), authorities: "nowhere.pem").errors
    #expect(mistyped.hasSuffix("SSL_CERT_FILE names \(folder.file("nowhere.pem")), which cannot be read\n"))
  }

  @Test(arguments: ["self-signed", "expired", "wrong-name"])
  func aBadCertificateIsRefusedBeforeAnyRequest(certificate: String) throws {
    let server = try SecureServer(certificate: certificate, in: folder)
    let result = try trimline("info", server.address())
    #expect(result.status == 1)
    #expect(result.errors.hasPrefix("trimline: \(server.address()): \(Self.refusal)it has expired"), "\(result.errors)")
    let numeric = try trimline("info", server.address(host: "127.0.0.1"))
    #expect(numeric.status == 1 && numeric.errors.contains("certificate"), "\(numeric.errors)")
    #expect(server.plain.bytesSent == 0)
  }

  @Test(arguments: [("good", "localhost", 0), ("self-signed", "localhost", 1), ("wrong-name", "127.0.0.1", 1)])
  func aRedirectIsCheckedToo(certificate: String, host: String, status: Int32) throws {
    let server = try SecureServer(certificate: certificate, in: folder)
    let result = try trimline("info", "\(server.plain.address)/redirect?\(server.address(host: host))")
    #expect(result.status == status && result.errors.contains("certificate") == (status == 1), "\(result.errors)")
  }
}
