package io.rebate.service.flink;

import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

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
        !answer.at("/status/id").asString().equals("IN_PROGRESS"),
        answer.at("/operation/location").stringValue(null),
        failure.isMissingNode() ? null : FlinkException.gist(failure.asString()));
  }
}
