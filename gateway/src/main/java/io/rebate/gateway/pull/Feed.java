package io.rebate.gateway.pull;

import io.rebate.core.format.NetworkError;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/**
 * One list that a network offers, and its way of paging.
 *
 * <p>A window does not hold still while it is read. A row that is updated leaves it for the
 * present, where a later window finds it, but the rows behind it each move up a place. Under
 * numbered pages read forwards, one of those slips onto a page that has been read, and is lost.
 * Read backwards, it slips onto a page still to come. A row that appears late pushes the others the
 * opposite way. So numbered pages are read backwards, and again until a reading finds nothing new.
 *
 * <p>That does not promise the late row itself, nor one that it displaces just as another leaves.
 * Those are for the {@link Puller}'s later passes.
 */
interface Feed {
  /** A window that still yields new rows after so many readings is split instead. */
  int MOST_READINGS = 5;

  String name();

  Duration longestWindow();

  /** Pages through the window. False if that could not reach all its rows. */
  boolean read(Window window, Haul haul);

  /** The same rows by their order's creation time, if the network offers that. */
  Optional<Feed> byCreation();

  /** With the time of now, so they are made anew for each attempt. */
  Map<String, String> commonParameters(String key);

  /** Whether the answer says in so many words that it is a page, even an empty one. */
  boolean isPage(JsonNode answer);

  /** Whether this is one of the feed's rows, however bad, and not an unknown wrapper of them. */
  boolean isRow(JsonNode value);

  PullException.Kind kindOf(NetworkError error);
}
