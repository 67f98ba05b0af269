package io.tidewatch.system.rig;

import io.tidewatch.sandbox.SandboxPorts;
import jakarta.mail.MessagingException;
import jakarta.mail.Session;
import jakarta.mail.internet.MimeMessage;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.subethamail.smtp.MessageHandler;
import org.subethamail.smtp.RejectException;
import org.subethamail.smtp.server.SMTPServer;

/** A real SMTP server on loopback. */
public final class SmtpServer implements AutoCloseable {
    public record Mail(String recipient, MimeMessage message) {
        public String subject() {
            try {
                return message.getSubject();
            } catch (MessagingException e) {
                throw new IllegalStateException(e);
            }
        }
    }

    public final int port = SandboxPorts.free();
    public final List<Mail> letters = new CopyOnWriteArrayList<>();

    /** An SMTP code, or 0 to accept. */
    public volatile int refusal;

    /** By address, the SMTP code with which RCPT TO is refused. */
    public final Map<String, Integer> refusedRecipients = new ConcurrentHashMap<>();

    private final SMTPServer server = SMTPServer.port(port)
            .bindAddress(InetAddress.getLoopbackAddress())
            .hostName("localhost")
            .messageHandlerFactory(context -> new Transaction())
            .build();

    public SmtpServer() {
        server.start();
    }

    private final class Transaction implements MessageHandler {
        private final List<String> recipients = new ArrayList<>();

        @Override
        public void from(String sender) {}

        @Override
        public void recipient(String address) throws RejectException {
            Integer code = refusedRecipients.get(address);
            if (code != null) {
                throw new RejectException(code, "Not this one");
            }
            recipients.add(address);
        }

        @Override
        public String data(InputStream stream) throws RejectException, IOException {
            byte[] data = stream.readAllBytes();
            for (String to : recipients) {
                receive(to, data);
            }
            return null;
        }

        @Override
        public void done() {}
    }

    private void receive(String to, byte[] data) throws RejectException {
        if (refusal != 0) {
            throw new RejectException(refusal, "Not now");
        }
        try {
            letters.add(new Mail(to, new MimeMessage((Session) null, new ByteArrayInputStream(data))));
        } catch (MessagingException e) {
            throw new RejectException(554, e.getMessage());
        }
    }

    @Override
    public void close() {
        server.stop();
    }
}
