package io.tidewatch.archive.checks;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidewatch.events.CheckAnswered;
import io.tidewatch.events.Json;
import io.tidewatch.events.RestorePoint;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import org.junit.jupiter.api.Test;

class WarmUpTest {
    @Test
    void itGetsAsFarAsAVerifiedCheckpointAndLeavesNothing() throws IOException {
        CheckAnswered answer = Json.read(WarmUp.run(2, Instant.now()), CheckAnswered.class);

        assertThat(answer.status()).isEqualTo(RestorePoint.Status.VERIFIED);
        assertThat(Path.of(answer.snapshot().path().substring("file:".length()))
                        .getParent()
                        .getParent())
                .doesNotExist();
    }
}
