package io.tidewatch.notification.web.dashboard;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidewatch.notification.Timeline;
import io.tidewatch.notification.web.query.AlertQueries.Entry;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;

class ShownTimelineTest {
    private static List<Entry> entries(int count, String kind, String receiver) {
        return Collections.nCopies(count, new Entry(0, Timeline.START, kind, receiver, null, null, null));
    }

    @Test
    void neitherFailedAttemptsNorRepeatsPushOutAComment() {
        List<Entry> newestFirst = new ArrayList<>(entries(1_400, "failed", "pager"));
        newestFirst.addAll(entries(3, "failed", "chat"));
        newestFirst.addAll(entries(120, "repeated", "chat"));
        newestFirst.addAll(entries(1, "commented", null));

        ShownTimeline shown = ShownTimeline.of(newestFirst);

        assertThat(shown.lines())
                .map(line -> line.entry().kind() + " " + line.times())
                .startsWith("failed 1400", "failed 3", "repeated 1")
                .endsWith("commented 1")
                .hasSize(101);
        assertThat(shown.leftOut()).isEqualTo(22);
    }
}
