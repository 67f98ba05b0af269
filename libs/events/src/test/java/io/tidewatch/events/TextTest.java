package io.tidewatch.events;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.Map;
import java.util.Random;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TextTest {
    @Test
    void onlyANulAndHalfASurrogatePairAreReplaced() {
        assertThat(Text.message("💥\uFFFF💥")).isEqualTo("💥\uFFFF💥");
        assertThat(Text.message("💥\uD83D")).isEqualTo("💥\uFFFD");
        assertThat(Text.message("💥\uDCA5a")).isEqualTo("💥\uFFFDa");
        assertThat(Text.message("\uD83D💥")).isEqualTo("\uFFFD💥");
        assertThat(Text.message("💥\0")).isEqualTo("💥\uFFFD");
    }

    @Test
    void anyTextBecomesBoundedAndStorableAndThenStaysAsItIs() {
        Random random = new Random(1);
        String[] pieces = {"a", "\0", "🚀", "\ud83d", "\ude80", "订", "\n"};
        Map<Integer, UnaryOperator<String>> bounds =
                Map.of(Text.MAX_NAME, Text::name, Text.MAX_MESSAGE, Text::message, Text.MAX_TRACE, Text::trace);
        for (int round = 0; round < 200; round++) {
            String text = random.ints(random.nextInt(1 << random.nextInt(16)), 0, pieces.length)
                    .mapToObj(i -> pieces[i])
                    .collect(joining());
            bounds.forEach((max, bound) -> {
                String bounded = bound.apply(text);
                assertThat(bounded).hasSizeLessThanOrEqualTo(max).doesNotContain("\0");
                assertThat(new String(bounded.getBytes(UTF_8), UTF_8)).isEqualTo(bounded);
                assertThat(bound.apply(bounded)).isEqualTo(bounded);
            });
        }
    }

    @Test
    void ordinaryTextIsKept() {
        assertThat(Text.name("订单 Größe \"β\" 🚀 <b>\n")).isEqualTo("订单 Größe \"β\" 🚀 <b>\n");
    }

    @Test
    void longNamesThatDifferAtTheEndStayApart() {
        assertThat(Text.name("x".repeat(900) + "1")).isNotEqualTo(Text.name("x".repeat(900) + "2"));
    }

    @Test
    void aLongTraceKeepsItsRootCause() {
        assertThat(Text.trace("Top" + "\n\tat x".repeat(9_000) + "\nCaused by: Root"))
                .startsWith("Top")
                .endsWith("Root");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "hdfs:/a\nb", "hdfs:/a\0", "--allowNonRestoredState"})
    void aPathIsWholeOrAbsent(String path) {
        assertThat(new Snapshot(Snapshot.Kind.CHECKPOINT, 1, path, Instant.EPOCH, false).path())
                .isNull();
    }
}
