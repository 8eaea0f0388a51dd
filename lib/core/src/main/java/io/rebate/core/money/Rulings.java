package io.rebate.core.money;

import java.util.List;

/**
 * What an operator has decided about an order, beside its owner and terms.
 *
 * @param admitted imported or released, so that the cutover does not apply to it
 * @param cleared the {@link Dispute#grounds} that no longer count
 */
public record Rulings(boolean admitted, List<String> cleared) {
  public static final Rulings NONE = new Rulings(false, List.of());
}
