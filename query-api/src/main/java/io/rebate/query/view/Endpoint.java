package io.rebate.query.view;

import io.rebate.query.tier.Served;
import java.util.concurrent.CompletableFuture;

/** Answers one kind of request, without blocking. It refuses by throwing a problem. */
public interface Endpoint {
  CompletableFuture<Served<Answer>> answer(Question question);
}
