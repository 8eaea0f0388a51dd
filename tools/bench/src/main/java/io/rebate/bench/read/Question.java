package io.rebate.bench.read;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.nio.ByteBuffer;

/**
 * A request, ready to be written.
 *
 * @param number its place among all that the readers ask
 */
record Question(int number, String path, ByteBuffer request) {
  static Question of(int number, String path, String token) {
    byte[] request =
        ("GET "
                + path
                + " HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer "
                + token
                + "\r\n\r\n")
            .getBytes(US_ASCII);
    return new Question(
        number, path, ByteBuffer.allocateDirect(request.length).put(request).flip());
  }
}
