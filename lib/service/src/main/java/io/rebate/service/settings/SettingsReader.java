package io.rebate.service.settings;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toUnmodifiableMap;

import com.google.common.collect.Maps;
import io.smallrye.config.ConfigMappings.ConfigClass;
import io.smallrye.config.ConfigValidationException;
import io.smallrye.config.PropertiesConfigSource;
import io.smallrye.config.SmallRyeConfigBuilder;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.stream.IntStream;

/** Turns names and values into {@link Settings}, and refuses a name that is not one of them. */
final class SettingsReader {
  private static final String VARIABLE_PREFIX = "REBATE_";
  private static final String KAFKA_CLIENT = "kafka.client.";
  private static final int ABOVE_BUILT_IN = 200;

  /** Each setting's default, or null, by name. */
  static final Map<String, String> DEFAULTS =
      Maps.filterKeys(
          ConfigClass.configClass(Settings.class).getProperties(), name -> !name.contains("*"));

  private static final Map<String, String> NAMES_BY_VARIABLE =
      DEFAULTS.keySet().stream().collect(toUnmodifiableMap(SettingsReader::variable, name -> name));

  private SettingsReader() {}

  static Settings read(Path file, Map<String, String> environment) {
    var saved = new Properties();
    try {
      saved.load(new StringReader(Files.readString(file).replaceFirst("^\uFEFF", "")));
    } catch (IOException | IllegalArgumentException e) {
      throw new SettingsException("Cannot read %s as UTF-8 properties: %s".formatted(file, e));
    }
    Map<String, String> values = byName(Maps.fromProperties(saved));
    values.putAll(byName(Maps.filterKeys(environment, key -> key.startsWith(VARIABLE_PREFIX))));
    return read(values);
  }

  static Settings read(Map<String, String> values) {
    try {
      return new SmallRyeConfigBuilder()
          .withSources(new PropertiesConfigSource(byName(values), "the settings", 100))
          .withConverter(
              Integer.class, ABOVE_BUILT_IN, text -> Values.wholeNumber(text, 1, Integer.MAX_VALUE))
          .withConverter(Duration.class, ABOVE_BUILT_IN, Values::duration)
          .withConverter(Boolean.class, ABOVE_BUILT_IN, Values::truth)
          .withMapping(Settings.class)
          .build()
          .getConfigMapping(Settings.class);
    } catch (ConfigValidationException e) {
      throw new SettingsException(
          IntStream.range(0, e.getProblemCount())
              .mapToObj(
                  i -> e.getProblem(i).getMessage().replaceAll("\\S*Exception: |SRCFG\\d+: ", ""))
              .collect(joining("\n")));
    }
  }

  static String variable(String name) {
    return VARIABLE_PREFIX + name.toUpperCase(Locale.ROOT).replaceAll("[.-]", "_");
  }

  private static Map<String, String> byName(Map<String, String> values) {
    var named = new HashMap<String, String>();
    values.forEach((key, value) -> named.put(name(key), value.strip()));
    return named;
  }

  /** The library passes over variables that it does not know, so they are matched here. */
  private static String name(String key) {
    if (DEFAULTS.containsKey(key) || key.startsWith(KAFKA_CLIENT)) {
      return key;
    }
    if (key.startsWith(variable(KAFKA_CLIENT))) {
      return key.substring(VARIABLE_PREFIX.length()).toLowerCase(Locale.ROOT).replace('_', '.');
    }
    String name = NAMES_BY_VARIABLE.get(key);
    if (name == null) {
      throw new SettingsException("There is no setting " + key);
    }
    return name;
  }
}
