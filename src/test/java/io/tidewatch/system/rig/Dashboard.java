package io.tidewatch.system.rig;

import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Page;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** The services and a browser, with the headers of a proxy that has logged its user in. "on-call" is an operator. */
public final class Dashboard implements AutoCloseable {
    /** A viewer's. */
    public static final String TOKEN = "script-0123456789";

    public final Browser browser = new Browser();
    public final ScriptedCluster east = new ScriptedCluster();
    public final Rig rig;
    public final ApiClient api;

    private final List<String> complaints = new CopyOnWriteArrayList<>();

    public Dashboard(String purpose, Consumer<Rig> settings) {
        rig = new Rig(purpose)
                .source("east", east.url())
                .set("access.proxy.user-header", "X-User")
                .set("access.proxy.from", "127.0.0.1")
                .set("access.operators.users", "on-call")
                .set("access.tokens.script.token", TOKEN);
        settings.accept(rig);
        api = rig.start().api.with("X-User", "reader");
        Wait.until(() -> assertThat(api.list("clusters")).isNotEmpty());
    }

    public Page open(String user, String url) {
        return watch(browser.page(Map.of("X-User", user)), url);
    }

    public Page openWithoutJavaScript(String user, String url) {
        return watch(browser.page(Map.of("X-User", user), false), url);
    }

    private Page watch(Page page, String url) {
        page.onPageError(complaints::add);
        page.onConsoleMessage(message -> complaints.add(message.text()));
        page.onRequest(request -> Optional.of(request.url())
                .filter(asked -> !asked.startsWith(rig.api.url()))
                .ifPresent(complaints::add));
        page.navigate(url.startsWith("/") ? rig.api.url() + url : url);
        return page;
    }

    public void inspect(String name, Page page) {
        Browser.inspect(page, rig.directory, name);
    }

    /** Returns once each page has been refreshed twice. */
    public static void awaitTwoRefreshes(Page... pages) {
        for (int i = 0; i < 2; i++) {
            Stream.of(pages).forEach(page -> page.evaluate("window.lastRefresh = document.body.dataset.now"));
            Stream.of(pages)
                    .forEach(page -> page.waitForFunction("() => window.lastRefresh < document.body.dataset.now"));
        }
    }

    /** Fails if a script failed, a policy was broken or another host was asked. A wrong form is answered with 400. */
    public void closePages() {
        browser.closePages();
        List<String> heard = List.copyOf(complaints);
        complaints.clear();
        assertThat(heard).filteredOn(text -> !text.contains("status of 400")).isEmpty();
    }

    public ScriptedJob submit(String name) {
        return east.add(new ScriptedJob(name).keepingCheckpointsIn(rig.directory.resolve("checkpoints")));
    }

    /** Returns its alert's link. */
    public String fail(ScriptedJob job, String message) {
        api.awaitRun(job.id, run -> run.hasNonNull("lastSnapshot"));
        job.fail(message);
        return Wait.forOne(() -> api.list("alerts?rule=job-failed&job=%s", job.id))
                .path("url")
                .asText();
    }

    public String pageOf(ScriptedJob job) {
        return "/runs/" + api.awaitRun(job.id, run -> true).path("id").asText();
    }

    @Override
    public void close() {
        browser.close();
        rig.close();
        east.close();
    }
}
