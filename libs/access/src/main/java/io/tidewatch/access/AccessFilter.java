package io.tidewatch.access;

import static java.util.Objects.requireNonNullElse;

import io.netty.handler.codec.http.HttpResponseStatus;
import io.quarkus.security.UnauthorizedException;
import io.quarkus.vertx.http.runtime.filters.Filters;
import io.quarkus.vertx.http.runtime.security.QuarkusHttpUser;
import io.quarkus.vertx.http.runtime.security.SecurityHandlerPriorities;
import io.smallrye.common.net.Inet;
import io.tidewatch.events.Json;
import io.tidewatch.service.CurrentSettings;
import io.tidewatch.settings.AccessSettings;
import io.vertx.core.http.Cookie;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.ext.web.RoutingContext;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.net.InetAddress;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/**
 * Checks every request, so that no new route can be left open. GET and HEAD need a viewer, and other methods an
 * operator.
 */
@Singleton
final class AccessFilter {
    /** Health probes cannot log in, and these routes show no job data. */
    private static final Set<String> OPEN = Set.of("/q/health/live", "/q/health/ready", "/q/health/started");

    private static final String LOGGED_OUT = """
            <!doctype html>
            <html lang="en"><meta name="viewport" content="width=device-width"><title>Logged out</title>
            <main><h1>You are logged out of Tidewatch</h1>
            <p>You may still be logged in at your login provider. <a href="./">Log in again</a></p></main></html>
            """;

    private static final String LOGIN_ENDED = """
        <!doctype html>
        <html lang="en"><meta name="viewport" content="width=device-width"><title>Your login has ended</title>
        <main><h1>Your login has ended, and nothing was changed</h1>
        <p>To keep what you typed, <a href="%slogin" target="_blank">log in again in a new tab</a>.
        Then reload this page, and let the browser send the form again.</p></main></html>
        """;

    private final Supplier<CallerResolver> callers;
    private final boolean oidc;
    private final Optional<Owner> owner = Owner.ofThisProcess();

    AccessFilter(CurrentSettings settings) {
        this.callers = settings.part(CallerResolver::of);
        // Quarkus sets up OIDC once, at the start.
        this.oidc = callers.get().access().oidc().isPresent();
    }

    void install(@Observes Filters filters) {
        filters.register(this::check, SecurityHandlerPriorities.AUTHORIZATION + 1);
    }

    private void check(RoutingContext context) {
        HttpServerRequest request = context.request();
        if (OPEN.contains(request.path())) {
            context.next();
            return;
        }
        if (oidc
                && request.path().equals("/logout")
                && request.method().equals(HttpMethod.POST)
                && !isFromAnotherSite(request)) {
            logOut(context);
            return;
        }
        Optional<Caller> known = callers.get()
                .byToken(request.getHeader("Authorization"))
                .or(() -> owner.flatMap(user -> user.byToken(request.getHeader("Authorization"))))
                .or(() -> callers.get().byProxy(peer(request), request.headers()::getAll));
        if (known.isPresent() || !oidc) {
            authorize(context, known.orElseGet(() -> anonymous(request)));
            return;
        }
        if (isAForm(request)) {
            // A redirect to the provider would lose what was typed.
            context.remove(QuarkusHttpUser.AUTH_FAILURE_HANDLER);
        }
        QuarkusHttpUser.getSecurityIdentity(context, null)
                .subscribe()
                .with(
                        identity -> authorize(
                                context,
                                identity.isAnonymous()
                                        ? anonymous(request)
                                        : callers.get()
                                                .person(identity.getPrincipal().getName(), identity.getRoles())),
                        // Quarkus answers a failed login itself, and that is also how it redirects.
                        failure -> {
                            if (isAForm(request)) {
                                authorize(context, anonymous(request));
                            }
                        });
    }

    /** Only our own session ends, because many providers have no address at which theirs can be ended. */
    private static void logOut(RoutingContext context) {
        Logins.sessionCookies(context.request())
                .toList()
                .forEach(cookie -> context.response()
                        .addCookie(
                                Cookie.cookie(cookie.getName(), "").setPath("/").setMaxAge(0)));
        showPage(context, 200, LOGGED_OUT);
    }

    private static void showPage(RoutingContext context, int status, String html) {
        context.request().resume();
        context.response()
                .setStatusCode(status)
                .putHeader("Content-Type", "text/html; charset=UTF-8")
                .end(html);
    }

    private Caller anonymous(HttpServerRequest request) {
        return callers.get()
                .anonymous(
                        request.authority() == null
                                ? "localhost"
                                : request.authority().host());
    }

    private static InetAddress peer(HttpServerRequest request) {
        return Inet.parseInetAddressOrFail(
                request.connection().remoteAddress().hostAddress().replaceFirst("%.*", ""));
    }

    private void authorize(RoutingContext context, Caller caller) {
        HttpServerRequest request = context.request();
        boolean reads =
                request.method().equals(HttpMethod.GET) || request.method().equals(HttpMethod.HEAD);
        boolean allowed = caller.mayAct() || (reads && caller.role() == AccessSettings.Role.VIEWER);
        if (oidc
                && caller.name() == null
                && reads
                && isBrowsing(request)
                && (!allowed || request.path().equals("/login"))) {
            // Quarkus turns this into a redirect to the provider.
            context.fail(new UnauthorizedException());
        } else if (!allowed && caller.name() == null && oidc && isAForm(request)) {
            String root = "./" + "../".repeat(context.normalizedPath().split("/", -1).length - 2);
            showPage(context, 401, LOGIN_ENDED.formatted(root));
        } else if (!allowed && caller.name() == null) {
            context.response().putHeader("WWW-Authenticate", "Bearer");
            refuse(
                    context,
                    401,
                    AccessSettings.isSet(callers.get().access())
                            ? "This needs a login, or a bearer token."
                            : "With no login set, Tidewatch answers only to localhost and to the host of its public-url.");
        } else if (!allowed) {
            refuse(context, 403, caller.name() + " lacks the role " + (reads ? "viewer." : "operator."));
        } else if (!reads && isFromAnotherSite(request)) {
            refuse(context, 403, "Another site's page may not change anything here.");
        } else if (request.path().equals("/login")) {
            context.redirect("./");
        } else {
            caller.attachTo(context);
            context.next();
        }
    }

    private static boolean isBrowsing(HttpServerRequest request) {
        return requireNonNullElse(request.getHeader("Accept"), "").startsWith("text/html");
    }

    private static boolean isAForm(HttpServerRequest request) {
        return request.method().equals(HttpMethod.POST) && isBrowsing(request);
    }

    /** Browsers send Sec-Fetch-Site only over TLS and on loopback. Programs send neither header. */
    private static boolean isFromAnotherSite(HttpServerRequest request) {
        String site = request.getHeader("Sec-Fetch-Site");
        String origin = request.getHeader("Origin");
        return site != null
                ? !site.equals("same-origin")
                : origin != null && !origin.endsWith("://" + request.getHeader("Host"));
    }

    private static void refuse(RoutingContext context, int status, String detail) {
        boolean browsing = isBrowsing(context.request());
        String title = HttpResponseStatus.valueOf(status).reasonPhrase();
        context.request().resume();
        context.response()
                .setStatusCode(status)
                .putHeader("Content-Type", browsing ? "text/plain; charset=UTF-8" : "application/problem+json")
                .end(
                        browsing
                                ? detail
                                : Json.write(Map.of(
                                        "type", "about:blank", "title", title, "status", status, "detail", detail)));
    }
}
