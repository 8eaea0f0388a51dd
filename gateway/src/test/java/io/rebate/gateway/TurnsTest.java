package io.rebate.gateway;

import static com.google.common.base.Preconditions.checkState;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;

class TurnsTest {
  @Test
  void oneThatFailsHoldsUpNoOther() {
    Set<Long> left = new TreeSet<>(List.of(1L, 2L, 3L));

    assertThatThrownBy(() ->
            Turns.untilDone(
                () -> List.copyOf(left),
                id -> {
                  checkState(id != 1, "broken");
                  left.remove(id);
                }))
        .hasMessage("broken");

    assertThat(left).containsExactly(1L);
  }
}
