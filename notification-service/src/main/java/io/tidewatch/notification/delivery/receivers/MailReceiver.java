package io.tidewatch.notification.delivery.receivers;

import static java.util.stream.Collectors.joining;

import io.quarkus.mailer.Mail;
import io.quarkus.mailer.reactive.ReactiveMailer;
import io.smallrye.mutiny.Uni;
import io.tidewatch.events.Alert;
import io.tidewatch.messages.Message;
import io.tidewatch.settings.ReceiverSettings;
import io.vertx.core.Vertx;
import io.vertx.ext.mail.SMTPException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.UUID;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jboss.logging.Logger;

/**
 * Plain text, through the server that the quarkus.mailer keys name. Each recipient gets a mail of its own, so that the
 * server's refusal of one stops no other.
 */
record MailReceiver(ReactiveMailer mailer, Vertx vertx, ReceiverSettings settings) implements Receiver {
    private static final Logger LOG = Logger.getLogger(MailReceiver.class);
    private static final int MAX_SUBJECT = 200;

    /** Many would get a sender throttled. */
    private static final Duration MIN_INTERVAL = Duration.ofMillis(200);

    @Override
    public Outcome send(UUID id, Alert alert) throws InterruptedException {
        return sendToRest(id, alert, Recipients.NONE, List.of());
    }

    @Override
    public Outcome sendToRest(UUID id, Alert alert, Recipients done, List<Recipients> earlier)
            throws InterruptedException {
        Set<String> accepted = new TreeSet<>(done.accepted());
        Map<String, String> refused = new TreeMap<>(done.refused());
        Map<String, String> waiting = new TreeMap<>();
        for (String recipient : recipients()) {
            if (done.contains(recipient)) {
                continue;
            }
            Outcome outcome = earlier.stream().allMatch(message -> message.contains(recipient))
                    ? sendTo(recipient, id, alert)
                    : new Outcome.Failed("an earlier message is still pending", Duration.ZERO);
            if (outcome instanceof Outcome.Delivered) {
                accepted.add(recipient);
            } else if (outcome instanceof Outcome.Refused) {
                refused.put(recipient, outcome.answer());
                LOG.warnf("Gave up mailing alert %s to %s: %s", alert.id(), recipient, outcome.answer());
            } else {
                waiting.put(recipient, outcome.answer());
            }
        }
        return outcome(new Recipients(accepted, refused), waiting);
    }

    private static Outcome outcome(Recipients done, Map<String, String> waiting) {
        Map<String, String> missed = new TreeMap<>(done.refused());
        missed.putAll(waiting);
        if (missed.isEmpty()) {
            return new Outcome.Delivered("accepted");
        }
        int accepted = done.accepted().size();
        String said = (accepted == 0 ? "" : "accepted for %d of %d; ".formatted(accepted, accepted + missed.size()))
                + missed.entrySet().stream()
                        .map(each -> each.getValue() + " (" + each.getKey() + ")")
                        .collect(joining("; "));
        if (!waiting.isEmpty()) {
            return new Outcome.Failed(said, Duration.ZERO, done.equals(Recipients.NONE) ? null : done);
        }
        return accepted == 0 ? new Outcome.Refused(said) : new Outcome.Delivered(said);
    }

    private List<String> recipients() {
        return settings.to().orElseThrow().stream().distinct().toList();
    }

    private Outcome sendTo(String recipient, UUID id, Alert alert) throws InterruptedException {
        Message message = Message.whole(alert);
        Mail mail = new Mail()
                .addTo(recipient)
                // A mail reader would decode an encoded word, line breaks and all.
                .setSubject(Message.headline(alert, MAX_SUBJECT, false).replace("=?", "= ?"))
                .setText(message.text())
                .addHeader("Message-ID", "<" + id + "@tidewatch>")
                .addHeader("References", "<" + alert.id() + "@tidewatch>")
                .addHeader("Auto-Submitted", "auto-generated");
        try {
            Uni.createFrom()
                    .deferred(() -> mailer.send(mail))
                    // Called from another thread, the client can miss a quick server's greeting, and wait for ever.
                    .runSubscriptionOn(task -> vertx.runOnContext(turn -> task.run()))
                    .subscribeAsCompletionStage()
                    .get(settings.timeout().toMillis(), TimeUnit.MILLISECONDS);
            return new Outcome.Delivered("accepted");
        } catch (TimeoutException e) {
            return new Outcome.Failed("no answer within " + settings.timeout().toMillis() + " ms", Duration.ZERO);
        } catch (ExecutionException e) {
            if (e.getCause() instanceof IllegalArgumentException) {
                return new Outcome.Refused("this address or the sender's is not valid");
            }
            if (!(e.getCause() instanceof SMTPException refusal)) {
                return new Outcome.Failed("cannot reach or log in to the mail server", Duration.ZERO);
            }
            String said = "SMTP " + refusal.getReplyCode();
            return refusal.isPermanent() ? new Outcome.Refused(said) : new Outcome.Failed(said, Duration.ZERO);
        }
    }

    @Override
    public Duration lease() {
        return settings.timeout().multipliedBy(recipients().size()).plusSeconds(3);
    }

    @Override
    public SendingRules rules() {
        return () -> MIN_INTERVAL;
    }
}
