package io.tidewatch.notification.fleet.jobs;

import java.util.regex.Pattern;

/** The names that an engine or its client makes up when the user gives none. Unrelated programs share them. */
public final class DefaultNames {
    private static final Pattern JOB = Pattern.compile(
            String.join(
                    "|",
                    // DataStream and DataSet, from Java, Scala or Python.
                    "Flink (Streaming|Batch) Job",
                    "Flink Java Job at .*",
                    "Data ?Stream Collect",
                    "\\(unnamed job\\)|Unnamed job",
                    // The Table API, the SQL client and the SQL gateway. A query can be named by its text.
                    "Flink Exec Table Job",
                    "collect",
                    "(default: )?(?i:SELECT\\s.*\\sFROM)\\s.*",
                    "Flink CDC Pipeline Job"),
            Pattern.DOTALL);

    private static final Pattern SINK_TABLES =
            Pattern.compile("insert-into_.*|default: (?i:INSERT)\\s.*", Pattern.DOTALL);

    private static final Pattern APPLICATION = Pattern.compile("(?i)Zeppelin Flink Session"
            + "|Flink (session|per-job|application) cluster"
            + "|Spark shell|PySparkShell|pyspark-shell|SparkSQL::.*|spark-shared_process");

    private DefaultNames() {}

    /** Whether the name says nothing of which job it is. */
    public static boolean isJobName(String name) {
        return JOB.matcher(name).matches();
    }

    /**
     * Whether the name is that of an INSERT statement. It names the tables that the job writes to, so it most often
     * means one job. But two different queries can write to one table.
     */
    public static boolean namesSinkTables(String name) {
        return SINK_TABLES.matcher(name).matches();
    }

    static boolean isApplicationName(String name) {
        return APPLICATION.matcher(name).matches();
    }
}
