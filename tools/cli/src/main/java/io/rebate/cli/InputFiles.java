package io.rebate.cli;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.ParameterException;

/**
 * The files that a command is to read. All are checked first, so a mistyped name changes nothing.
 */
final class InputFiles {
  private static final String STDIN = "-";

  private final List<String> names;

  interface Reader {
    void read(String name, InputStream in) throws IOException;
  }

  InputFiles(CommandLine command, List<String> names) {
    for (String name : names) {
      Path path = Path.of(name);
      if (!name.equals(STDIN) && (Files.isDirectory(path) || !Files.isReadable(path))) {
        throw new ParameterException(command, name + " is not a file that can be read");
      }
    }
    this.names = names;
  }

  void each(Reader reader) throws IOException {
    for (String name : names) {
      if (name.equals(STDIN)) {
        reader.read("stdin", System.in);
      } else {
        try (InputStream in = Files.newInputStream(Path.of(name))) {
          reader.read(name, in);
        }
      }
    }
  }
}
