package io.rebate.cli.sale;

/** One thing that reaches Rebate during a sale. */
public sealed interface Step {
  /** A payload of {@code rows} good rows. */
  record Delivery(Source source, int rows, String body) implements Step {}

  /** A binding that some of its orders have come before. */
  record LateBinding(Setup.Binding binding) implements Step {}
}
