package io.rebate.gateway.pull;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;

/** The signature that all three networks ask for. */
final class Signature {
  private Signature() {}

  @SuppressWarnings("deprecation") // MD5 is the networks' choice.
  static String of(Map<String, String> parameters, String secret) {
    var text = new StringBuilder(secret);
    new TreeMap<>(parameters).forEach((name, value) -> text.append(name).append(value));
    text.append(secret);
    return Hashing.md5().hashString(text, UTF_8).toString().toUpperCase(Locale.ROOT);
  }
}
