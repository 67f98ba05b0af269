package io.tidewatch.archive.history;

import io.tidewatch.database.Database;
import io.tidewatch.database.Sql;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.ext.web.Router;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.util.Set;
import org.jboss.logging.Logger;

/** Answers on the history port. */
@Singleton
record HistoryServer(HistoryRoutes routes, Vertx vertx) {
    private static final Logger LOG = Logger.getLogger(HistoryServer.class);

    void start(@Observes Router router) {
        router.route().handler(context -> handle(context.request()));
    }

    private void handle(HttpServerRequest request) {
        HttpServerResponse response = request.response();
        if (Set.of("/", "/ui").contains(request.path())
                && String.valueOf(request.getHeader("Accept")).startsWith("text/html")) {
            // A browser keeps the part after the # itself.
            response.setStatusCode(302).putHeader("Location", "ui/").end();
            return;
        }
        vertx.executeBlocking(() -> answer(request), false).onSuccess(answer -> {
            response.setStatusCode(answer.status()).setChunked(true).putHeader("Content-Type", answer.contentType());
            // Quarkus sets it to keep a reply from being compressed.
            response.headers().remove("Content-Encoding");
            sendRest(answer, response);
        });
    }

    private StreamedResponse answer(HttpServerRequest request) {
        if (!request.method().equals(HttpMethod.GET)) {
            return StreamedResponse.error(405, "Method not allowed.");
        }
        try {
            return routes.answer(request.path(), request::getParam)
                    .orElseGet(() -> StreamedResponse.error(404, "File not found."));
        } catch (IllegalArgumentException e) {
            return StreamedResponse.error(400, String.valueOf(e.getMessage()));
        } catch (RuntimeException e) {
            if (e instanceof Database.NotReadyException || Sql.isOutage(e)) {
                return StreamedResponse.error(503, "The database cannot be reached. Try again.");
            }
            LOG.error("A request failed", e);
            return StreamedResponse.error(500, "Internal server error.");
        }
    }

    /** The next part is made only when the client has taken the last. A failure hangs up, so that no cut body looks whole. */
    private void sendRest(StreamedResponse answer, HttpServerResponse response) {
        vertx.executeBlocking(answer.parts()::get, false)
                .compose(part -> part.length == 0
                        ? response.end()
                        : response.write(Buffer.buffer(part)).onSuccess(written -> sendRest(answer, response)))
                .onFailure(failure -> response.reset());
    }
}
