package io.tidewatch.spark;

import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import io.tidewatch.replies.BadReplyException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.params.provider.MethodSource;

class SparkRepliesFuzz {
    private static final List<Consumer<byte[]>> READERS = List.of(
            BatchList::read,
            Environment::read,
            body -> FailedQueries.fromJobs(body, Instant.EPOCH),
            body -> FailedQueries.fromPage(QueryRow.readAll(body), Instant.EPOCH),
            QueryExecutions::read,
            Queries::locations,
            body -> Environment.checkpointRoot(body, false),
            OutputOperation::readAll,
            OutputOperation.Span::read,
            Queries::anyRan,
            Queries::read,
            SparkApplication::read);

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
                assertThat(e.getMessage()).isNotBlank();
            }
        }
    }
}
