package io.rebate.query.view;

import com.google.common.hash.Hashing;
import io.netty.buffer.Unpooled;
import io.rebate.cache.Entry;
import io.rebate.core.Json;
import io.rebate.service.http.Params;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.internal.buffer.BufferInternal;
import java.util.Arrays;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/**
 * A ready-made JSON body, and its entry's note. All that a hit needs is here or in the one array:
 * each further object would be another wait for memory.
 */
public final class Answer {
  static final Answer NOT_FOUND = new Answer(new byte[0], "");

  private final long fingerprint;
  final byte[] json;
  final String note;

  /** The user that the note names, or 0. */
  final long ownerId;

  private Answer(byte[] json, String note) {
    this.json = json;
    this.fingerprint = Hashing.farmHashFingerprint64().hashBytes(json).asLong();
    this.note = note;
    this.ownerId = Params.positiveOrZero(note);
  }

  static Answer of(Entry entry) {
    return entry.parts().isEmpty() ? NOT_FOUND : new Answer(entry.parts().getFirst(), entry.note());
  }

  static Answer json(Object value) {
    return new Answer(Json.bytes(value), "");
  }

  public boolean isFound() {
    return json.length > 0;
  }

  /** Not a copy, so nothing may write to it. */
  public Buffer body() {
    return BufferInternal.buffer(Unpooled.wrappedBuffer(json));
  }

  /** It depends on the bytes alone, so every node and tier gives the same one. */
  public String etag() {
    return '"' + HexFormat.of().toHexDigits(fingerprint) + '"';
  }

  /** The check for stale values compares a kept answer with a fresh one. */
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Answer that && Arrays.equals(json, that.json) && note.equals(that.note);
  }

  @Override
  public int hashCode() {
    return Long.hashCode(fingerprint);
  }
}
