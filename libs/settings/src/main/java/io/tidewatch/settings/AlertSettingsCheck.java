package io.tidewatch.settings;

import java.util.Base64;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The part of {@link SettingsCheck} that is under {@code alerts}. */
record AlertSettingsCheck(Settings settings, Predicate<String> isSet, SettingsCheck check) {

    private static final Pattern MENTION = Pattern.compile("@?[\\w.+@-]{1,100}");
    private static final int MAX_MENTIONS = 10;

    void run() {
        AlertSettings alerts = settings.alerts();
        alerts.overrides().forEach((name, override) -> match(check.named("alerts.overrides", name), override.match()));
        alerts.routes().forEach(this::route);
        alerts.receivers().forEach(this::receiver);
        alerts.maintenance().forEach((name, window) -> match(check.named("alerts.maintenance", name), window.match()));
        settings.digests().forEach(this::digest);
        check.reachable("alerts.heartbeat", alerts.heartbeat().url());
        check.require(alerts.storm().after() > 0, "alerts.storm.after", "must be at least 1");
        check.require(
                alerts.proxy()
                        .map(url -> url.base().startsWith("http:")
                                && url.basicAuthorization().isEmpty())
                        .orElse(true),
                "alerts.proxy",
                "must be http://host:port, without a login");
    }

    private void match(String key, AlertSettings.JobMatch match) {
        new LabelSettingsCheck(settings, check).match(key, match);
    }

    private void route(String name, AlertSettings.Route route) {
        String key = check.named("alerts.routes", name);
        match(key, route.match());
        known(key, route.receivers());
        List<String> mentions = route.mentions().orElse(List.of());
        check.require(
                mentions.size() <= MAX_MENTIONS && mentions.stream().allMatch(MENTION.asMatchPredicate()),
                key + ".mentions",
                "must be at most " + MAX_MENTIONS + " plain ids, such as U024BE7LH or all");
    }

    private void digest(String name, Settings.Digest digest) {
        String key = check.named("digests", name);
        known(key, digest.receivers());
        new LabelSettingsCheck(settings, check).given(key, digest.labels());
        check.require(digest.period().toDays() < 366, key + ".period", "must be at most 365d");
        check.require(
                digest.receivers().stream()
                        .flatMap(receiver ->
                                Stream.ofNullable(settings.alerts().receivers().get(receiver)))
                        .map(ReceiverSettings::type)
                        .noneMatch(
                                EnumSet.of(ReceiverSettings.Type.PAGERDUTY, ReceiverSettings.Type.ALERTMANAGER)
                                        ::contains),
                key + ".receivers",
                "may not be of type pagerduty or alertmanager, where a digest would be an incident");
    }

    private void known(String key, List<String> receivers) {
        receivers.forEach(receiver -> check.require(
                settings.alerts().receivers().containsKey(receiver),
                key + ".receivers",
                "names " + receiver + ", which is not under tidewatch.alerts.receivers"));
    }

    private void receiver(String name, ReceiverSettings receiver) {
        String key = check.named("alerts.receivers", name);
        ReceiverSettings.Type type = receiver.type();
        given(key + ".url", ReceiverSettings.address(receiver), type != ReceiverSettings.Type.MAIL);
        given(key + ".routing-key", receiver.routingKey(), type == ReceiverSettings.Type.PAGERDUTY);
        given(key + ".to", receiver.to(), type == ReceiverSettings.Type.MAIL);
        check.reachable(key, receiver.url());
        check.require(
                receiver.secret().isEmpty()
                        || EnumSet.of(
                                        ReceiverSettings.Type.WEBHOOK,
                                        ReceiverSettings.Type.DINGTALK,
                                        ReceiverSettings.Type.FEISHU)
                                .contains(type),
                key + ".secret",
                "is not for this type, which signs nothing");
        check.require(
                type != ReceiverSettings.Type.WEBHOOK
                        || receiver.secret()
                                .map(AlertSettingsCheck::isSigningKey)
                                .orElse(true),
                key + ".secret",
                "must be base64, optionally after whsec_. Make one with: openssl rand -base64 32");
        check.require(
                receiver.to().orElse(List.of()).stream().allMatch(to -> to.matches("[^\\s@<>;]+@[^\\s@<>;]+")),
                key + ".to",
                "must be a list of plain addresses, such as ops@example.com");
        check.require(
                type != ReceiverSettings.Type.MAIL || isSet.test("quarkus.mailer.from"),
                key,
                "needs quarkus.mailer.from, and quarkus.mailer.host unless the server is on this machine");
    }

    private void given(String key, Optional<?> value, boolean wanted) {
        check.require(value.isPresent() == wanted, key, wanted ? "is required" : "is not for this type");
    }

    static boolean isSigningKey(String secret) {
        try {
            return Base64.getDecoder().decode(secret.replaceFirst("^whsec_", "")).length > 0;
        } catch (IllegalArgumentException e) {
            return false;
        }
    }
}
