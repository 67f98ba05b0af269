package io.tidewatch.system.rig;

import static org.assertj.core.api.Assertions.assertThat;

import com.deque.html.axecore.playwright.AxeBuilder;
import com.microsoft.playwright.BrowserType;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.Playwright;
import com.microsoft.playwright.options.ColorScheme;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The machine's Chromium, in a zone of its own. */
public final class Browser implements AutoCloseable {
    private final Playwright playwright;
    private final com.microsoft.playwright.Browser chromium;

    public Browser() {
        var launch = new BrowserType.LaunchOptions().setExecutablePath(Stores.program("chromium"));
        playwright = Playwright.create(
                new Playwright.CreateOptions().setEnv(Map.of("PLAYWRIGHT_SKIP_BROWSER_DOWNLOAD", "1")));
        chromium = playwright.chromium().launch(launch);
    }

    /** With no cookies yet. Each request has these headers. */
    public Page page(Map<String, String> headers) {
        return page(headers, true);
    }

    public Page page(Map<String, String> headers, boolean javaScript) {
        Page page = chromium.newPage(new com.microsoft.playwright.Browser.NewPageOptions()
                .setTimezoneId("Asia/Tokyo")
                .setJavaScriptEnabled(javaScript)
                .setPermissions(List.of("clipboard-read", "clipboard-write"))
                .setExtraHTTPHeaders(headers));
        page.setDefaultTimeout(60_000);
        return page;
    }

    /** Opens the page, follows its link with this text, and returns the page that this leads to. */
    public Page follow(String url, String link) {
        Page page = page(Map.of());
        page.navigate(url);
        page.locator("a.button", new Page.LocatorOptions().setHasText(link)).click();
        page.waitForURL(next -> !next.equals(url));
        return page;
    }

    /** At both widths and in both themes, the page fits and axe-core finds nothing serious. A picture of each stays in the directory. */
    public static void inspect(Page page, Path directory, String name) {
        for (int width : List.of(1280, 390)) {
            page.setViewportSize(width, 800);
            page.emulateMedia(
                    new Page.EmulateMediaOptions().setColorScheme(width == 390 ? ColorScheme.DARK : ColorScheme.LIGHT));
            Wait.until(() -> assertThat(page.evaluate("document.documentElement.scrollWidth"))
                    .as(name)
                    .isEqualTo(width));
            page.screenshot(new Page.ScreenshotOptions()
                    .setFullPage(true)
                    .setPath(directory.resolve(name + "-" + width + ".png")));
            assertThat(new AxeBuilder(page)
                            .analyze().getViolations().stream()
                                    .filter(rule ->
                                            Set.of("serious", "critical").contains(rule.getImpact()))
                                    .map(rule -> rule.getId() + " "
                                            + rule.getNodes().get(0).getHtml()
                                            + rule.getNodes().get(0).getFailureSummary()))
                    .as("%s at %d", name, width)
                    .isEmpty();
        }
    }

    public void closePages() {
        chromium.contexts().forEach(context -> context.close());
    }

    @Override
    public void close() {
        playwright.close();
    }
}
