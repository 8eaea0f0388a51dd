package io.rebate.query.view;

import com.google.common.hash.Hashing;
import io.rebate.cache.Entry;
import io.rebate.core.Json;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;

/** A ready-made JSON body, its ETag, and its entry's note. Nothing writes to the buffer. */
public record Answer(Buffer body, CharSequence etag, String note) {
  static final Answer NOT_FOUND = new Answer(Buffer.buffer(), "", "");

  static Answer of(Entry entry) {
    return entry.parts().isEmpty() ? NOT_FOUND : of(entry.parts().get(0), entry.note());
  }

  static Answer json(Object value) {
    return of(Json.bytes(value), "");
  }

  /** The tag depends on the bytes alone, so every node and tier gives the same one. */
  private static Answer of(byte[] body, String note) {
    String etag = "\"" + Hashing.farmHashFingerprint64().hashBytes(body) + "\"";
    return new Answer(Buffer.buffer(body), HttpHeaders.createOptimized(etag), note);
  }

  public boolean isFound() {
    return body.length() > 0;
  }
}
