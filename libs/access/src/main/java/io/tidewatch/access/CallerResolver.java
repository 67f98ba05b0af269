package io.tidewatch.access;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import io.tidewatch.events.Text;
import io.tidewatch.settings.AccessSettings;
import io.tidewatch.settings.AccessSettings.Role;
import io.tidewatch.settings.Settings;
import java.net.InetAddress;
import java.security.MessageDigest;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Identifies the caller of a request, and works out their role. */
record CallerResolver(AccessSettings access, Set<String> ownHosts) {
    private static final Pattern LOOPBACK = Pattern.compile("localhost|127(\\.\\d{1,3}){3}|\\[::1]");

    static CallerResolver of(Settings settings) {
        return new CallerResolver(
                settings.access(),
                Stream.of(settings.publicUrl(), settings.history().publicUrl())
                        .flatMap(Optional::stream)
                        .map(url -> url.host().toLowerCase(Locale.ROOT))
                        .collect(toSet()));
    }

    Optional<Caller> byToken(@Nullable String authorization) {
        byte[] shown = bearerToken(authorization);
        return access.tokens().entrySet().stream()
                .filter(known ->
                        MessageDigest.isEqual(shown, known.getValue().token().getBytes(UTF_8)))
                .map(known -> new Caller(
                        known.getKey(),
                        known.getValue().role(),
                        Stream.of(known.getValue().labels())
                                .filter(labels -> !labels.isEmpty())
                                .toList()))
                .findFirst();
    }

    static byte[] bearerToken(@Nullable String authorization) {
        return requireNonNullElse(authorization, "")
                .replaceFirst("(?i)^bearer +", "")
                .getBytes(UTF_8);
    }

    /** {@code peer} is the other end of the connection, never an address from a header. */
    Optional<Caller> byProxy(InetAddress peer, Function<String, List<String>> headers) {
        return access.proxy()
                .filter(proxy -> proxy.from().stream().anyMatch(range -> range.matches(peer)))
                .flatMap(proxy -> {
                    List<String> users = headers.apply(proxy.userHeader()).stream()
                            .map(CallerResolver::decoded)
                            .toList();
                    List<String> groups = proxy.groupsHeader().map(headers).orElse(List.of()).stream()
                            .flatMap(line -> Stream.of(decoded(line).split(",")))
                            .map(String::strip)
                            .toList();
                    // With two, the proxy has added its own to one that the client sent.
                    return users.size() == 1 && !users.get(0).isBlank()
                            ? Optional.of(person(users.get(0), groups))
                            : Optional.empty();
                });
    }

    /** The server gives one character for each byte of a header. Proxies send UTF-8, except those on Java's servlets. */
    private static String decoded(String header) {
        String text = new String(header.getBytes(ISO_8859_1), UTF_8);
        return text.indexOf('\uFFFD') < 0 ? text : header;
    }

    Caller person(String name, Collection<String> groups) {
        AccessSettings.Members viewers = access.viewers();
        boolean views = (viewers.users().isEmpty() && viewers.groups().isEmpty()) || includes(viewers, name, groups);
        Role earned = includes(access.operators(), name, groups) ? Role.OPERATOR : views ? Role.VIEWER : Role.NONE;
        Role role = Collections.max(List.of(earned, access.anonymous().orElse(Role.NONE)));
        List<Map<String, String>> limits = new TreeMap<>(access.limitedOperators())
                .values().stream()
                        .filter(operators -> role != Role.OPERATOR && includes(operators, name, groups))
                        .map(AccessSettings.LimitedOperators::labels)
                        .toList();
        return new Caller(Text.name(name), limits.isEmpty() ? role : Role.OPERATOR, limits);
    }

    /** With no login set, the service listens on loopback. The Host header is checked too, against DNS rebinding. */
    Caller anonymous(String host) {
        String name = host.toLowerCase(Locale.ROOT);
        boolean local = !AccessSettings.isSet(access) && (LOOPBACK.matcher(name).matches() || ownHosts.contains(name));
        return access.anonymous()
                .map(role -> new Caller(null, role, List.of(), role == Role.OPERATOR))
                .orElseGet(() -> new Caller(null, local ? Role.OPERATOR : Role.NONE, List.of()));
    }

    private static boolean includes(AccessSettings.Members members, String name, Collection<String> groups) {
        return members.users().orElse(List.of()).contains(name)
                || members.groups().orElse(List.of()).stream().anyMatch(groups::contains);
    }
}
