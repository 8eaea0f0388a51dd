package io.rebate.store.imports;

import com.google.common.hash.Hashing;
import io.rebate.core.Json;
import io.rebate.core.imports.Line;

/** A line, where it stands, and a hash of its values that ignores how they were spelt. */
record Numbered(Line line, Line.Subject subject, Import.Place place, long digest) {
  static Numbered of(Line line, Import.Place place) {
    long digest = Hashing.farmHashFingerprint64().hashBytes(Json.bytes(line)).asLong();
    return new Numbered(line, line.subject(), place, digest);
  }
}
