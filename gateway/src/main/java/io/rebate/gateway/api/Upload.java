package io.rebate.gateway.api;

import io.rebate.service.http.Params;
import io.rebate.service.http.Problem;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;

/**
 * A request's body as it arrives, bounded in size. Vert.x's own body handler would decode a form,
 * and {@code curl -d} calls every body a form.
 */
final class Upload {
  private final Promise<Buffer> whole = Promise.promise();
  private final Lane.Place place;
  private final int maxBytes;
  private Buffer body = Buffer.buffer();

  Upload(Lane.Place place, int maxBytes) {
    this.place = place;
    this.maxBytes = maxBytes;
  }

  /** After a refusal the rest is read and dropped: a client that is still sending hears nothing. */
  Future<Buffer> receive(HttpServerRequest request) {
    request.handler(this::append);
    request
        .end()
        .onSuccess(ended -> whole.tryComplete(body))
        .onFailure(e -> refuse(new Problem(400, "malformed_request", "The body was cut short")));
    if (Params.positiveOrZero(request.getHeader(HttpHeaders.CONTENT_LENGTH)) > maxBytes) {
      refuse(tooLarge());
    } else if (request.headers().contains(HttpHeaders.EXPECT, HttpHeaders.CONTINUE, true)) {
      request.response().writeContinue();
    }
    return whole.future();
  }

  private void append(Buffer chunk) {
    if (whole.future().isComplete()) {
      return;
    }
    if (body.length() + chunk.length() > maxBytes) {
      refuse(tooLarge());
    } else if (!place.tryHold(chunk.length())) {
      refuse(Problem.overloaded());
    } else {
      body.appendBuffer(chunk);
    }
  }

  private void refuse(Problem problem) {
    body = Buffer.buffer(0);
    whole.tryFail(problem);
  }

  private Problem tooLarge() {
    return new Problem(413, "body_too_large", "This call takes at most " + maxBytes + " bytes");
  }
}
