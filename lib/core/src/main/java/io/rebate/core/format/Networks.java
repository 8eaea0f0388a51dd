package io.rebate.core.format;

import com.google.common.base.Splitter;
import java.io.Serializable;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** The networks that an installation takes orders from. */
public record Networks(List<Network> all) implements Serializable {
  public static final Networks DEFAULT = parse("taobao,pdd,jd,native");

  public Networks {
    all = List.copyOf(all);
    if (all.isEmpty()) {
      throw new IllegalArgumentException("name at least one network");
    }
    Set<String> names = new HashSet<>();
    for (Network network : all) {
      if (!names.add(network.name())) {
        throw new IllegalArgumentException("the network " + network.name() + " is named twice");
      }
    }
  }

  /** Reads a list such as {@code taobao,jd,douyin=native}, where a bare name is its own format. */
  public static Networks parse(String list) {
    return new Networks(
        Splitter.on(',')
            .trimResults()
            .omitEmptyStrings()
            .splitToStream(list)
            .map(Networks::network)
            .toList());
  }

  public Optional<Network> find(String name) {
    return all.stream().filter(network -> network.name().equals(name)).findFirst();
  }

  public List<String> names() {
    return all.stream().map(Network::name).toList();
  }

  /** The list as {@link #parse} reads it. */
  @Override
  public String toString() {
    return all.stream().map(Networks::entry).collect(Collectors.joining(","));
  }

  private static String entry(Network network) {
    String format = network.format().toString();
    return network.name().equals(format) ? format : network.name() + "=" + format;
  }

  private static Network network(String entry) {
    List<String> parts = Splitter.on('=').limit(2).trimResults().splitToList(entry);
    String wanted = parts.getLast();
    for (Format format : Format.values()) {
      if (format.toString().equals(wanted)) {
        return new Network(parts.getFirst(), format);
      }
    }
    throw new IllegalArgumentException(
        "%s is not a format; write NAME=FORMAT with one of %s"
            .formatted(Text.quoted(wanted), Arrays.toString(Format.values())));
  }
}
