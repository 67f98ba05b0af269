package io.tidewatch.cli.query;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class TableTest {
    @Test
    void alignsWideScriptsAndKeepsEachRowToOnePlainLine() {
        Table table = new Table("JOB", "STATE");
        table.add("订单", "RUNNING");
        table.add("a\nb\u001b[2J", "FAILED");
        assertThat(table).hasToString("""
                JOB      STATE
                订单     RUNNING
                a b [2J  FAILED""");
    }

    @Test
    void aLongNameMovesNoColumnAndIsNotCut() {
        Table table = new Table("JOB", "STATE");
        List<String> names = List.of("short", "n".repeat(87), "n".repeat(300));
        names.forEach(name -> table.add(name, "STATE"));

        assertThat(table.toString()).contains(names);
        assertThat(table.toString()
                        .lines()
                        .filter(line -> line.contains("STATE"))
                        .map(line -> line.indexOf("STATE")))
                .containsExactly(89, 89, 89, 89);
    }
}
