package io.rowtap.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.rowtap.settings.Type;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assumptions;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.WebDriverException;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.interactions.Actions;

/** A page in headless Chromium, at the size of a laptop's screen. The test is skipped where there is none. */
final class Page implements AutoCloseable {
    private final ChromeDriver browser;

    Page(String url) {
        ChromeOptions options = new ChromeOptions()
                .setBinary(
                        program("chromium", "chromium-browser", "google-chrome").toFile())
                // The sandbox cannot start as root, and the page must work with no network beyond loopback.
                .addArguments(
                        "--headless=new",
                        "--no-sandbox",
                        "--disable-dev-shm-usage",
                        "--disable-background-networking",
                        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1");
        browser = new ChromeDriver(
                new ChromeDriverService.Builder()
                        .usingDriverExecutable(program("chromedriver").toFile())
                        .build(),
                options);
        browser.executeCdpCommand(
                "Emulation.setDeviceMetricsOverride",
                Map.of("width", 1366, "height", 768, "deviceScaleFactor", 1, "mobile", false));
        browser.get(url);
    }

    private static Path program(String... names) {
        return Type.split(System.getenv("PATH"), java.io.File.pathSeparator).stream()
                .flatMap(folder -> Stream.of(names).map(name -> Path.of(folder, name)))
                .filter(Files::isExecutable)
                .findFirst()
                .orElseGet(() -> Assumptions.abort(names[0] + " is not installed"));
    }

    /** The page draws itself anew after each answer, so an element may go between finding and using it. */
    private void with(String selector, Consumer<WebElement> action) {
        await(selector)
                .atMost(Duration.ofMinutes(1))
                .pollInSameThread()
                .ignoreExceptionsInstanceOf(WebDriverException.class)
                .untilAsserted(() -> action.accept(browser.findElement(By.cssSelector(selector))));
    }

    static String id(String name) {
        return "[data-id=\"" + name + "\"]";
    }

    void click(String selector) {
        with(selector, element -> {
            assertThat(element.isEnabled()).isTrue();
            element.click();
        });
    }

    /** As slowly as a hand does it, so that answers arrive between the press and the release. */
    void clickSlowly(String selector) {
        with(
                selector,
                element -> new Actions(browser)
                        .clickAndHold(element)
                        .pause(Duration.ofSeconds(1))
                        .release()
                        .perform());
    }

    /** To whatever has the focus. */
    void press(CharSequence... keys) {
        new Actions(browser).sendKeys(keys).perform();
    }

    /** The driver answers the real question itself. */
    boolean warnsOfLeaving() {
        return Boolean.FALSE.equals(
                browser.executeScript("return dispatchEvent(new Event('beforeunload', {cancelable: true}))"));
    }

    void type(String selector, CharSequence... keys) {
        with(selector, element -> element.sendKeys(keys));
    }

    void replace(String selector, String text) {
        type(selector, Keys.chord(Keys.CONTROL, "a"), text, Keys.TAB);
    }

    /** Waits until the element shows all these. */
    void shows(String selector, String... texts) {
        with(selector, element -> assertThat(element.getText()).contains(texts));
    }

    int count(String selector) {
        return browser.findElements(By.cssSelector(selector)).size();
    }

    ChromeDriver driver() {
        return browser;
    }

    void open(String url) {
        browser.get(url);
    }

    void back() {
        browser.navigate().back();
    }

    void reload() {
        browser.navigate().refresh();
    }

    /** With the pause of a hand, in which the page can draw itself anew. */
    void doubleClick(String selector) {
        with(
                selector,
                element -> new Actions(browser)
                        .click(element)
                        .pause(Duration.ofMillis(300))
                        .click()
                        .perform());
    }

    void choose(String selector, String value) {
        click(selector + " option[value=\"" + value + "\"]");
    }

    /** In one piece, as from the clipboard. */
    void paste(String selector, String text) {
        with(
                selector,
                element -> browser.executeScript(
                        "arguments[0].focus(); arguments[0].select(); document.execCommand('insertText', false, arguments[1])",
                        element,
                        text));
    }

    /** Waits until a property of the element, such as its value, is this. */
    void has(String selector, String property, String value) {
        with(selector, element -> assertThat(element.getDomProperty(property)).isEqualTo(value));
    }

    /** Waits until nothing matches. */
    void lacks(String selector) {
        with("body", body -> assertThat(count(selector)).as(selector).isZero());
    }

    Object evaluate(String expression) {
        return browser.executeScript("return " + expression);
    }

    /** Takes a picture at each width and in each theme, and fails if anything is cut off at the side. */
    void lookAt(String screen) throws IOException {
        lookAt(screen, "[...document.querySelectorAll('html, .screen, header, .pane, .form, .card, dialog')]");
    }

    /** The same for the elements that a script's expression gives. */
    void lookAt(String screen, String elements) throws IOException {
        for (int width : List.of(900, 1400)) {
            browser.executeCdpCommand(
                    "Emulation.setDeviceMetricsOverride",
                    Map.of("width", width, "height", 800, "deviceScaleFactor", 1, "mobile", false));
            for (String theme : List.of("dark", "light")) {
                evaluate("document.documentElement.dataset.theme = '" + theme + "'");
                screenshot(screen + "-" + width + "-" + theme);
            }
            assertThat(
                            (List<?>)
                                    evaluate(
                                            elements
                                                    + ".filter(box => box.scrollWidth > box.clientWidth + 1).map(box => box.tagName + '.' + box.className)"))
                    .as("what overflows on %s at %d px", screen, width)
                    .isEmpty();
        }
    }

    /** Kept for people to look at. */
    void screenshot(String name) throws IOException {
        Files.write(
                Files.createDirectories(Build.HOME.resolve("it/target/screens")).resolve(name + ".png"),
                browser.getScreenshotAs(OutputType.BYTES));
    }

    @Override
    public void close() {
        browser.quit();
    }
}
