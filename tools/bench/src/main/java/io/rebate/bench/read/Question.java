package io.rebate.bench.read;

import static java.nio.charset.StandardCharsets.US_ASCII;

/** A request, ready to be written. It is small, as the load waits for each part to be fetched. */
final class Question {
  /** Its place among all that the readers ask. */
  final int number;

  final String path;
  final byte[] request;

  /** Of the answer that agreed with the model; negative until one has. */
  volatile long checksum = -1;

  Question(int number, String path, String token) {
    this.number = number;
    this.path = path;
    this.request =
        "GET %s HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer %s\r\n\r\n"
            .formatted(path, token)
            .getBytes(US_ASCII);
  }
}
