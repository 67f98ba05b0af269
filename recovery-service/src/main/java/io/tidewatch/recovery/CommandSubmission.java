package io.tidewatch.recovery;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.tidewatch.events.Durations;
import io.tidewatch.events.RecoveryOrdered;
import io.tidewatch.orders.RecoveryArguments;
import io.tidewatch.settings.RecoverySettings;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Reader;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.regex.Pattern;

/** Runs a program, with no shell in between. */
record CommandSubmission(RecoverySettings policy, RecoveryOrdered order, Secrets secrets) {
    /** More than is reported, so that a secret is hidden before the text is cut. */
    private static final int KEPT = 16_000;

    private static final int REPORTED = 1_500;
    private static final Pattern OUR_VARIABLE = Pattern.compile("(QUARKUS|KAFKA|TIDEWATCH|MP)_.*");

    Result run() {
        ProcessBuilder command = new ProcessBuilder(RecoveryArguments.filled(policy, order)).redirectErrorStream(true);
        command.environment().keySet().removeIf(OUR_VARIABLE.asMatchPredicate());
        command.environment().put("RECOVERY_ID", order.id().toString());
        RecoveryArguments.factsOf(order)
                .forEach((placeholder, value) -> command.environment().put(variable(placeholder), value));
        Process process;
        try {
            process = command.start();
            process.getOutputStream().close();
        } catch (IOException e) {
            return Result.failed("The command could not be started: " + e.getMessage());
        }
        AtomicReference<String> output = new AtomicReference<>("");
        Thread reader = new Thread(() -> keepTheEnd(process, output), "command-output");
        reader.setDaemon(true);
        reader.start();
        try {
            if (!process.waitFor(policy.timeout().toMillis(), TimeUnit.MILLISECONDS)) {
                List<ProcessHandle> children = process.descendants().toList();
                process.destroyForcibly();
                children.forEach(ProcessHandle::destroyForcibly);
                return Result.unknown("The command did not end within " + Durations.brief(policy.timeout())
                        + ", and was killed." + shown(output));
            }
            // A child that it left running may hold the output open.
            reader.join(1_000);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return Result.unknown("The recovery service stopped while the command ran.");
        }
        return process.exitValue() == 0
                ? Result.submitted("The command has ended well.")
                : Result.failed("The command ended with status " + process.exitValue() + "." + shown(output));
    }

    /** {job-id} is RECOVERY_JOB_ID. */
    private static String variable(String placeholder) {
        return "RECOVERY_"
                + placeholder
                        .substring(1, placeholder.length() - 1)
                        .replace('-', '_')
                        .toUpperCase(Locale.ROOT);
    }

    private static void keepTheEnd(Process process, AtomicReference<String> output) {
        char[] part = new char[KEPT];
        try (Reader in = new InputStreamReader(process.getInputStream(), UTF_8)) {
            for (int length = in.read(part); length >= 0; length = in.read(part)) {
                String text = output.get() + new String(part, 0, length);
                output.set(text.substring(Math.max(0, text.length() - KEPT)));
            }
        } catch (IOException e) {
            output.set(output.get() + " (the rest could not be read)");
        }
    }

    private String shown(AtomicReference<String> output) {
        String text = secrets.hide(requireNonNull(output.get())).strip();
        return text.isEmpty() ? "" : " Its output ended with: " + text.substring(Math.max(0, text.length() - REPORTED));
    }
}
