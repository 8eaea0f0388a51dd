package io.rebate.core.format;

import static io.rebate.core.format.Fixtures.JD;
import static io.rebate.core.format.Fixtures.bytes;
import static io.rebate.core.format.Fixtures.network;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class RowFileTest {
  private static final String ROW = JD.with("skuName", "'a \\' ], {b} \\\\'").toString();

  @Test
  void streamsAnArrayLargerThanAnyPayload() throws IOException {
    int count = Payload.MAX_BYTES / ROW.length() + 100;
    assertThat(split("\uFEFF[" + (ROW + ",").repeat(count - 1) + ROW + "]\n"))
        .hasSize(count)
        .containsOnly("1 accepted");
  }

  @Test
  void namesTheLineOfEachRow() throws IOException {
    String indented = ROW.replace(",'", ",\n  '");
    long lines = indented.lines().count();
    assertThat(
            split(
                ROW
                    + "\r\n\r\n{'id':'cut\n"
                    + indented
                    + "\n{'data':[\n"
                    + ROW
                    + ",\n{}]}\nwords\n"
                    + ROW
                    + ROW))
        .containsExactly(
            "1 accepted",
            "3 not JSON",
            "4 accepted",
            (4 + lines) + " accepted",
            (4 + lines) + " id is mi",
            (7 + lines) + " not JSON",
            (8 + lines) + " accepted",
            (8 + lines) + " accepted");
  }

  @Test
  void lineCutAnywhereStopsNoOther() throws IOException {
    for (int cut = 1; cut < ROW.length(); cut++) {
      assertThat(split(String.join("\n", ROW, ROW.substring(0, cut), ROW, ROW)))
          .map(verdict -> verdict.substring(2))
          .containsExactly("accepted", "not JSON", "accepted", "accepted");
    }
  }

  @Test
  void arrayThatEndsEarlyIsReported() throws IOException {
    assertThat(split("[\n" + ROW + ",\n")).containsExactly("2 accepted", "3 not JSON");
  }

  @Test
  void oversizedValueIsOneRefusedRow() throws IOException {
    assertThat(split("{'id':'" + "9".repeat(Payload.MAX_BYTES) + "'}\n" + ROW))
        .containsExactly("1 past a p", "2 accepted");
  }

  private static List<String> split(String file) throws IOException {
    List<String> seen = new ArrayList<>();
    RowFile.read(
        network(Format.JD),
        new ByteArrayInputStream(bytes(file)),
        (row, line) -> seen.add(line + " " + Fixtures.verdict(row).substring(0, 8)));
    return seen;
  }
}
