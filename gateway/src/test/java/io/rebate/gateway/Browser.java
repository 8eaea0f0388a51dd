package io.rebate.gateway;

import static com.google.common.base.Preconditions.checkState;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.abort;

import com.google.common.base.Splitter;
import java.io.File;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintStream;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.logging.Level;
import java.util.stream.Stream;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.WebDriverException;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.logging.LogType;

/** Headless Chromium from {@code PATH}. Each step waits until the page allows it. */
final class Browser implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofSeconds(20);

  private static final int BLOCK_ALL_DOWNLOADS = 3;

  private final ChromeDriver driver;

  /** Skips the tests on a machine without it, unless {@code -Dbrowser.required} is given. */
  Browser() {
    Optional<File> chromium = onPath("chromium", "chromium-browser", "google-chrome");
    Optional<File> chromedriver = onPath("chromedriver");
    if (chromium.isEmpty() || chromedriver.isEmpty()) {
      String lack = "chromium and chromedriver are not both on PATH";
      checkState(!Boolean.getBoolean("browser.required"), lack);
      tellMaven("[WARNING] Skipped the console's browser tests: " + lack);
      abort(lack);
    }
    var options = new ChromeOptions().setBinary(chromium.orElseThrow());
    options.addArguments(
        "--headless",
        "--window-size=1440,1000",
        "--disable-gpu",
        "--disable-quic",
        "--disable-dev-shm-usage",
        "--no-first-run",
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync");
    if ("root".equals(System.getProperty("user.name"))) {
      options.addArguments("--no-sandbox");
    }
    options.setExperimentalOption(
        "prefs",
        Map.of("intl.accept_languages", "en", "download_restrictions", BLOCK_ALL_DOWNLOADS));
    options.setCapability("goog:loggingPrefs", Map.of(LogType.BROWSER, "ALL"));
    var service =
        new ChromeDriverService.Builder().usingDriverExecutable(chromedriver.orElseThrow());
    driver = new ChromeDriver(service.build(), options);
  }

  void open(String url) {
    driver.get(url);
  }

  void click(String selector) {
    eventually(() -> {
      var element = driver.findElement(By.cssSelector(selector));
      assertThat(element.isEnabled()).as("%s is enabled", selector).isTrue();
      element.click();
    });
  }

  /** Replaces what the field holds. */
  void type(String selector, String text) {
    eventually(() ->
        driver.findElement(By.cssSelector(selector)).sendKeys(Keys.chord(Keys.CONTROL, "a"), text));
  }

  void sees(String selector, String... texts) {
    eventually(
        () -> assertThat(driver.findElement(By.cssSelector(selector)).getText()).contains(texts));
  }

  void awaitNone(String selector) {
    eventually(
        () -> assertThat(driver.findElements(By.cssSelector(selector))).as(selector).isEmpty());
  }

  List<String> texts(String selector) {
    return driver.findElements(By.cssSelector(selector)).stream()
        .map(found -> found.getText())
        .toList();
  }

  Object run(String script) {
    return driver.executeScript(script);
  }

  /**
   * Exceptions and breaches of the policy since the last call. A call that the API refused is none.
   */
  List<String> errors() {
    return driver.manage().logs().get(LogType.BROWSER).getAll().stream()
        .filter(entry -> entry.getLevel().equals(Level.SEVERE))
        .map(LogEntry::getMessage)
        .filter(message -> !message.matches("\\S+/v1/\\S+ - Failed to load resource.*"))
        .toList();
  }

  @Override
  public void close() {
    driver.quit();
  }

  private static void eventually(Runnable step) {
    await()
        .pollInSameThread()
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(30))
        .atMost(PATIENCE)
        .ignoreExceptionsInstanceOf(WebDriverException.class)
        .untilAsserted(step::run);
  }

  private static Optional<File> onPath(String... names) {
    return Splitter.on(File.pathSeparator)
        .splitToStream(System.getenv("PATH"))
        .flatMap(folder -> Stream.of(names).map(name -> new File(folder, name)))
        .filter(File::canExecute)
        .findFirst();
  }

  /** Surefire sends {@code System.err} to a file, and passes on what the process itself writes. */
  private static void tellMaven(String line) {
    new PrintStream(new FileOutputStream(FileDescriptor.err), true, UTF_8).println(line);
  }
}
