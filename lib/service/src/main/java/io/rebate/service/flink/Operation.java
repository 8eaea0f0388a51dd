package io.rebate.service.flink;

import com.fasterxml.jackson.databind.JsonNode;
import org.jspecify.annotations.Nullable;

/**
 * How far a checkpoint or a savepoint that was asked for has come.
 *
 * @param location of a savepoint that is complete
 */
public record Operation(boolean ended, @Nullable String location, @Nullable String failure) {
  /** {@code path} is that of the request, followed by its {@code request-id}. */
  public static Operation at(FlinkRest rest, String path) {
    JsonNode answer = rest.get(path);
    JsonNode failure = answer.path("operation").findPath("stack-trace");
    return new Operation(
        !answer.at("/status/id").asText().equals("IN_PROGRESS"),
        answer.at("/operation/location").textValue(),
        failure.isMissingNode() ? null : FlinkException.gist(failure.asText()));
  }
}
