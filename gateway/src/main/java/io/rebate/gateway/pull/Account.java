package io.rebate.gateway.pull;

import dev.failsafe.RateLimiter;
import io.rebate.core.format.Format;
import io.rebate.core.format.Network;
import io.rebate.service.settings.Settings;
import io.rebate.service.settings.SettingsException;
import io.rebate.store.pull.FeedId;
import java.net.URI;
import java.net.http.HttpRequest;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The operator's account with one network. Its secret never leaves this class. */
final class Account {
  final Network network;
  final List<Feed> feeds;
  final URI url;

  /** Shared by the account's feeds. */
  final RateLimiter<Object> pace;

  private final String key;
  private final String secret;

  private Account(Network network, Settings.Pull.Account given, String url, List<Feed> feeds) {
    this.network = network;
    this.feeds = feeds;
    this.key = given.key().orElseThrow(() -> SettingsException.missing(setting("key")));
    this.secret = given.secret().orElseThrow(() -> SettingsException.missing(setting("secret")));
    this.url = endpoint(given.url().orElse(url));
    this.pace = RateLimiter.smoothBuilder(given.callsPerSecond(), Duration.ofSeconds(1)).build();
  }

  /** Empty if the settings have no credentials for the network that bears this format's name. */
  static Optional<Account> find(Settings settings, Format format) {
    Settings.Pull pull = settings.pull();
    return switch (format) {
      case TAOBAO -> find(settings, format, pull.taobao(), TaobaoFeed.URL, TaobaoFeed.all());
      case PDD -> find(settings, format, pull.pdd(), PddFeed.URL, List.of(new PddFeed()));
      case JD -> find(settings, format, pull.jd(), JdFeed.URL, List.of(JdFeed.byUpdate()));
      case NATIVE -> Optional.empty();
    };
  }

  private static Optional<Account> find(
      Settings settings, Format format, Settings.Pull.Account given, String url, List<Feed> feeds) {
    if (given.key().isEmpty() && given.secret().isEmpty()) {
      return Optional.empty();
    }
    var network = new Network(format.toString(), format);
    if (!settings.networks().all().contains(network)) {
      throw SettingsException.wrong("networks", "must list " + format + ", which has credentials");
    }
    return Optional.of(new Account(network, given, url, feeds));
  }

  FeedId id(Feed feed) {
    return new FeedId(network.name(), feed.name());
  }

  /** The query with the parameters that every call carries. */
  Map<String, String> signed(Feed feed, Map<String, String> query) {
    Map<String, String> parameters = new HashMap<>(query);
    parameters.putAll(feed.commonParameters(key));
    parameters.put("sign", Signature.of(parameters, secret));
    return parameters;
  }

  /** A network that refuses a signature may quote the text that it signed itself. */
  String withoutSecret(String text) {
    return text.replace(secret, "SECRET");
  }

  private URI endpoint(String text) {
    try {
      return HttpRequest.newBuilder(URI.create(text)).build().uri();
    } catch (IllegalArgumentException _) {
      throw SettingsException.wrong(setting("url"), "must be an https:// or http:// URL");
    }
  }

  private String setting(String name) {
    return "pull." + network.name() + "." + name;
  }
}
