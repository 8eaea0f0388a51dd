package io.rebate.bench.read;

import io.rebate.cli.sale.TaobaoLoad;
import io.rebate.cli.stack.LocalStack;
import io.rebate.cli.stack.Part;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;

/** A network that calls the gateway, and calls again when it is refused for load. */
final class Callbacks {
  static final int ROWS_PER_PAGE = 20;

  private final Vertx vertx;
  private final Http gateway;
  private final TaobaoLoad load;
  private int next;

  Callbacks(Vertx vertx, LocalStack stack, TaobaoLoad load, int firstNumber) {
    this.vertx = vertx;
    this.gateway = new Http(vertx, stack, Part.GATEWAY);
    this.load = load;
    this.next = firstNumber;
  }

  /** Every row is a new order, which is the most work. */
  Buffer page() {
    Buffer page = Buffer.buffer(ROWS_PER_PAGE * 2048);
    for (int i = 0; i < ROWS_PER_PAGE; i++) {
      page.appendBytes(load.row(next++)).appendString("\n");
    }
    return page;
  }

  int nextNumber() {
    return next;
  }

  Future<?> send(String network, Buffer body) {
    return gateway
        .post("/v1/callbacks/" + network, body)
        .compose(answer ->
            switch (answer.status()) {
              case 202 -> Future.succeededFuture();
              case 503 -> vertx.timer(100).compose(later -> send(network, body).mapEmpty());
              default -> Future.failedFuture(answer.body().toString());
            });
  }
}
