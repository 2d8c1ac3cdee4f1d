internal import CFFmpeg
import Glibc
import Support

/// Whom an https server's certificate must be signed by, and where FFmpeg's own check of it falls short.
enum Certificates {
  /// Those of Debian and Arch, Fedora, openSUSE and Alpine. The TLS library knows only the place of the system that it
  /// was built for, and a bundle or a conda prefix brings its own.
  private static let systemFiles: [String] = [
    "/etc/ssl/certs/ca-certificates.crt", "/etc/pki/ca-trust/extracted/pem/tls-ca-bundle.pem", "/etc/ssl/ca-bundle.pem",
    "/etc/ssl/cert.pem",
  ]

  /// The file of trusted authorities: the one that `SSL_CERT_FILE` names, or else the system's.
  static var authorities: FilePath? {
    if let named = getenv("SSL_CERT_FILE"), named.pointee != 0 { return FilePath(cString: named) }
    return systemFiles.map { FilePath($0) }.first(where: isReadable)
  }

  /// Why no certificate can be trusted, if that is so.
  static var fault: String? {
    guard let authorities else { return "this system has no list of authorities; name one with SSL_CERT_FILE" }
    return isReadable(authorities) ? nil : "SSL_CERT_FILE names \(authorities), which cannot be read"
  }

  /// Built on OpenSSL, FFmpeg takes any server's certificate for an address such as `https://192.0.2.1`.
  static func checksName(in address: FilePath) -> Bool {
    guard String(cString: avformat_configuration()).split(separator: " ").contains("--enable-openssl") else {
      return true
    }
    var scheme = [CChar](repeating: 0, count: 16)
    var host = [CChar](repeating: 0, count: 1024)
    address.withCString { av_url_split(&scheme, 16, nil, 0, &host, 1024, nil, nil, 0, $0) }
    guard strcmp(scheme, "https") == 0 else { return true }
    var hints = addrinfo()
    hints.ai_flags = AI_NUMERICHOST
    var found: UnsafeMutablePointer<addrinfo>?
    guard getaddrinfo(host, nil, &hints, &found) == 0 else { return true }
    freeaddrinfo(found)
    return false
  }

  private static func isReadable(_ file: FilePath) -> Bool { file.withCString { access($0, R_OK) == 0 } }
}
