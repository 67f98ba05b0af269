package io.tidewatch.flink;

import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import io.tidewatch.events.JobState;
import io.tidewatch.replies.BadReplyException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.params.provider.MethodSource;

class FlinkRepliesFuzz {
    private static final List<Consumer<byte[]>> READERS = List.of(
            Overview::read,
            Checkpoints::read,
            CheckpointSettings::read,
            body -> Failures.read(body).restarts(JobState.FAILED),
            RestartMetric::read,
            Jars::read,
            Release::read,
            body -> ClusterSettings.read(body).setup(Release.UNKNOWN),
            body -> ClusterSettings.read(body).uploads(List.of()),
            SourceVertex::readPlan,
            SourceVertex.Reading::read,
            body -> new SourceVertex("a", List.of()).withGauges(body).readingPath("b"));

    static List<byte[]> realReplies() throws IOException {
        List<byte[]> replies = new ArrayList<>();
        try (Stream<Path> files = Files.walk(Path.of("src/test/resources/captures"))) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                replies.add(Files.readAllBytes(file));
            }
        }
        return replies;
    }

    @MethodSource("realReplies")
    @FuzzTest(maxDuration = "10m")
    void aReplyIsReadOrRefused(byte[] body) {
        for (Consumer<byte[]> reader : READERS) {
            try {
                reader.accept(body);
            } catch (BadReplyException e) {
                assertThat(e.getMessage()).startsWith("the reply");
            }
        }
    }
}
