package io.rebate.core.money;

/**
 * What a correction does to the books, or would do.
 *
 * @param orders how many change
 * @param marginChangeFen the platform's commission less the rebates
 * @param availableChangeFen the part of the change that users' available balances take at once
 * @param movedFen rebates that go from one user to another
 */
public record Effect(
    long orders,
    long rebateChangeFen,
    long marginChangeFen,
    long availableChangeFen,
    long movedFen) {
  public static final Effect NONE = new Effect(0, 0, 0, 0, 0);

  /**
   * Compares the rules' answers for an order as it is and as it is wanted, at one moment, so that
   * neither a hold that has just passed nor a pause shows as the correction's doing.
   */
  public static Effect of(Order stored, Order wanted, Conditions conditions) {
    Standing was = stored.target(conditions.now(), conditions.cutover());
    Standing is = wanted.target(conditions.now(), conditions.cutover());
    long rebateChange = is.rebateFen() - was.rebateFen();
    Owner from = stored.owner();
    Owner to = wanted.owner();
    boolean moved = from != null && to != null && from.userId() != to.userId();
    return new Effect(
        1,
        rebateChange,
        is.commissionFen() - was.commissionFen() - rebateChange,
        is.availableFen() - was.availableFen(),
        moved ? is.rebateFen() : 0);
  }

  public Effect plus(Effect other) {
    return new Effect(
        orders + other.orders,
        rebateChangeFen + other.rebateChangeFen,
        marginChangeFen + other.marginChangeFen,
        availableChangeFen + other.availableChangeFen,
        movedFen + other.movedFen);
  }
}
