package io.tidewatch.notification.alerting.rules;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidewatch.events.Setup;
import io.tidewatch.events.Uploads;
import io.tidewatch.notification.Timeline;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SetupRulesTest {
    private final Timeline timeline = new Timeline();

    private static Setup setup(String boot, boolean persistent, String... jars) {
        List<Uploads.Jar> listed = Stream.of(jars)
                .map(name -> new Uploads.Jar(boot + name, name, null))
                .toList();
        return new Setup(
                true,
                Setup.TokenSupply.KEYTAB,
                true,
                new Uploads(boot, "/tmp/" + boot, persistent, listed, false),
                false,
                false,
                null,
                null,
                false,
                List.of());
    }

    @Test
    void archivesThatAreNotKeptAreAdviceUntilTheyAre() {
        timeline.at(1)
                .setUp(new Setup(
                        true, Setup.TokenSupply.KEYTAB, false, null, false, false, null, null, false, List.of()))
                .at(9)
                .newPoller()
                .live();
        assertThat(timeline.firing()).containsExactly("archives-not-kept");

        timeline.at(20).setUp(setup("b", true));
        assertThat(timeline.told()).containsExactly("archives-not-kept firing", "archives-not-kept resolved");
    }

    @Test
    void jarsAreWarnedOfAndThenListedUntilEachIsBack() {
        timeline.at(1).setUp(setup("a", false));
        assertThat(timeline.told()).isEmpty();
        timeline.at(2).setUp(setup("a", false, "x.jar", "y.jar"));
        assertThat(timeline.column("SELECT cause FROM alert").get(0)).contains("web.upload.dir", "/tmp/a");

        timeline.at(10)
                .missed()
                .at(20)
                .setUp(setup("a", false).withUploads(null))
                .at(30)
                .setUp(setup("b", true));
        assertThat(timeline.column("SELECT cause FROM alert WHERE resolved_at IS NULL"))
                .singleElement()
                .asString()
                .endsWith("x.jar, y.jar");

        timeline.at(40).setUp(setup("b", true, "x.jar"));
        assertThat(timeline.told("ops")).containsExactly("jars-vanished firing");
        timeline.at(50).setUp(setup("b", true, "x.jar", "y.jar"));
        assertThat(timeline.firing()).isEmpty();
    }

    @Test
    void aJarThatSomeoneDeletedOrThatSurvivedIsNotMissed() {
        timeline.at(1).setUp(setup("a", true, "x.jar", "y.jar")).at(2).setUp(setup("a", true, "x.jar"));
        timeline.at(3).setUp(setup("b", true, "x.jar"));

        assertThat(timeline.told()).isEmpty();
    }

    @Test
    void jarsThatNobodyMissesAreForgottenAfterADay() {
        timeline.at(1)
                .setUp(setup("a", true, "x.jar"))
                .at(2)
                .setUp(setup("b", true))
                .at(86_402)
                .heartbeat();

        assertThat(timeline.told()).containsExactly("jars-vanished firing", "jars-vanished resolved");
    }

    @Test
    void aStandbyJobManagerHasLostNothing() {
        Setup leader = setup("a", false, "x.jar");
        Setup standby = setup("b", false);
        timeline.at(1).setUp(leader);
        for (Setup answering : List.of(standby, leader, standby)) {
            timeline.setUp(answering.withUploads(answering.uploads().withStandbys(true)));
        }
        assertThat(timeline.told()).containsExactly("jars-not-persistent firing");

        timeline.at(10).missed().at(20).setUp(standby);
        assertThat(timeline.firing()).as("once it has taken over").containsExactly("jars-vanished");
    }
}
