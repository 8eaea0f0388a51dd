package io.rebate.gateway;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.rebate.core.format.Networks;
import io.rebate.core.rulebook.Channels;
import io.rebate.core.rulebook.Match;
import io.rebate.core.rulebook.Risk;
import io.rebate.core.rulebook.Rule;
import io.rebate.core.rulebook.Rulebook;
import io.rebate.gateway.api.Call;
import io.rebate.gateway.api.Reply;
import io.rebate.gateway.api.Route;
import io.rebate.gateway.api.Routes;
import io.rebate.service.auth.Role;
import io.rebate.service.http.Paging;
import io.rebate.service.http.Problem;
import io.rebate.store.booking.Rulebooks;
import io.rebate.store.booking.Rulebooks.Version;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.annotation.JsonDeserialize;

/** Reads any version of the rulebook, and publishes the next. The ETag is the version's number. */
record RulebookRoutes(Desk desk) implements Routes {
  private static final String PATH = "/v1/rulebook";
  static final int MAX_BYTES = 32 << 20;

  /** A proxy that compresses makes the tag weak, and a shell eats its quotes. */
  private static final Pattern ETAG = Pattern.compile("(?:W/)?\"?(\\d{1,18})\"?");

  /** One shape for both ways. A PUT ignores the last three, so a GET's answer can be sent back. */
  @JsonInclude(JsonInclude.Include.NON_NULL)
  record Document(
      List<Rule> rules,
      @JsonDeserialize(contentUsing = Channels.class)
          @Nullable Map<String, List<String>> channelGroups,
      @Nullable Risk risk,
      @Nullable Instant effectiveFrom,
      @Nullable Long version,
      @Nullable Instant inForceFrom,
      @Nullable Instant publishedAt) {}

  record Listed(long version, Instant inForceFrom, Instant publishedAt) {
    static Listed of(Version version) {
      return new Listed(version.number(), version.inForceFrom(), version.publishedAt());
    }
  }

  @Override
  public List<Route> routes() {
    return List.of(
        Route.get(PATH, Set.of(), call -> get()).large(),
        Route.get(PATH + "/versions", Set.of(Role.SUPPORT), this::history),
        Route.get(PATH + "/versions/{version}", Set.of(Role.SUPPORT), this::version).large(),
        Route.post(PATH + "/check", Set.of(), RulebookRoutes::check)
            .withBodyUpTo(MAX_BYTES)
            .large(),
        Route.put(PATH, Set.of(), this::put).withBodyUpTo(MAX_BYTES).large());
  }

  private Reply get() {
    return desk.read(sql -> {
      Version newest = Rulebooks.newest(sql);
      return reply(desk.books().rulebooks().index(sql, newest.number()).rulebook(), newest);
    });
  }

  private Reply history(Call call) {
    Paging paging = call.paging();
    long upTo = paging.after(Long::valueOf, Long.MAX_VALUE);
    List<Version> versions = desk.read(sql -> Rulebooks.history(sql, upTo, paging.limit() + 1));
    return Reply.ok(
        paging.page(versions, last -> Long.toString(last.number() - 1)).map(Listed::of));
  }

  private Reply version(Call call) {
    long number = "0".equals(call.path().get("version")) ? 0 : call.number("version");
    return desk.read(sql ->
        Rulebooks.history(sql, number, 1).stream()
            .filter(version -> version.number() == number)
            .findAny()
            .map(version -> reply(desk.books().rulebooks().index(sql, number).rulebook(), version))
            .orElseThrow(() -> Problem.notFound("There is no version " + number)));
  }

  private static Reply check(Call call) {
    checked(call.read(Document.class), call.networks());
    return Reply.noContent();
  }

  private Reply put(Call call) {
    Long expected = expectedVersion(call.headers().get("If-Match"));
    Document document = call.read(Document.class);
    Rulebook rulebook = checked(document, call.networks());
    Rulebooks.Outcome outcome =
        desk.write(tx -> {
          Rulebooks.Outcome made =
              Rulebooks.publish(tx, rulebook, document.effectiveFrom(), expected);
          if (made instanceof Rulebooks.Published published) {
            Version version = published.version();
            call.log(tx, "rulebook.publish", "rulebook:" + version.number(), Listed.of(version));
          }
          return made;
        });
    return switch (outcome) {
      case Rulebooks.Published published -> reply(published.rulebook(), published.version());
      case Rulebooks.Stale _ -> throw stale();
      case Rulebooks.InTheFuture _ ->
          throw Call.invalidField(
              "effectiveFrom is in the future; schedule with a rule's from instead");
    };
  }

  static Rulebook checked(Document document, Networks networks) {
    try {
      var rulebook = new Rulebook(document.rules(), document.channelGroups(), document.risk());
      for (int i = 0; i < rulebook.rules().size(); i++) {
        // A misspelt network would match nothing, and its orders would get another rule's terms.
        Match match = rulebook.rules().get(i).match();
        if (match != null && match.network() != null && networks.find(match.network()).isEmpty()) {
          throw Call.invalidField(
              "rules[%s].match.network is not one of %s".formatted(i, networks.names()));
        }
      }
      return rulebook;
    } catch (IllegalArgumentException e) {
      throw Call.invalidField(String.valueOf(e.getMessage()));
    }
  }

  private static @Nullable Long expectedVersion(@Nullable String ifMatch) {
    if (ifMatch == null || ifMatch.equals("*")) {
      return null;
    }
    Matcher tag = ETAG.matcher(ifMatch);
    if (!tag.matches()) {
      throw stale();
    }
    return Long.valueOf(tag.group(1));
  }

  private static Reply reply(Rulebook book, Version version) {
    var document =
        new Document(
            book.rules(),
            book.channelGroups(),
            book.risk(),
            null,
            version.number(),
            version.inForceFrom(),
            version.publishedAt());
    return Reply.ok(document).withHeader("ETag", "\"" + version.number() + "\"");
  }

  private static Problem stale() {
    return new Problem(412, "stale_rulebook", "If-Match is not the newest version's ETag");
  }
}
