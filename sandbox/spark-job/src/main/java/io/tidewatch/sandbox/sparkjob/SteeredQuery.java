package io.tidewatch.sandbox.sparkjob;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.window;

import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.spark.api.java.function.VoidFunction2;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.streaming.DataStreamReader;
import org.apache.spark.sql.streaming.DataStreamWriter;
import org.apache.spark.sql.streaming.StreamingQuery;
import org.apache.spark.sql.streaming.Trigger;

/**
 * Queries of Structured Streaming, one for each name in {@code spark.job.queries}. With {@code spark.job.servers}, each reads the
 * Kafka topic of its name. {@code spark.job.checkpoints}, {@code .trigger}, {@code .max-offsets} and {@code .stateful} are optional.
 *
 * <p>While there is a file named {@code stop}, they are stopped and the driver goes on. The driver ends when one fails.
 */
record SteeredQuery(SparkSession spark, Path controls, String name) {
    static void run(SparkSession spark, Path controls) throws Exception {
        while (true) {
            for (String name : spark.conf().get("spark.job.queries", "ticks").split(",", -1)) {
                new SteeredQuery(spark, controls, name).start();
            }
            while (Files.notExists(controls.resolve("stop"))) {
                spark.streams().awaitAnyTermination(200);
            }
            for (StreamingQuery query : spark.streams().active()) {
                query.stop();
            }
            while (Files.exists(controls.resolve("stop"))) {
                Thread.sleep(200);
            }
            spark.streams().resetTerminated();
        }
    }

    private String setting(String key, String otherwise) {
        return spark.conf().get("spark.job." + key, otherwise);
    }

    private void start() throws Exception {
        Dataset<Row> rows = source().load();
        if (Boolean.parseBoolean(setting("stateful", "false"))) {
            rows = rows.withWatermark("timestamp", "1 second")
                    .groupBy(window(col("timestamp"), "1 minute"))
                    .count();
        }
        DataStreamWriter<Row> writer = rows.writeStream()
                .queryName(name)
                .outputMode("update")
                .trigger(Trigger.ProcessingTime(setting("trigger", "1 second")))
                .foreachBatch((VoidFunction2<Dataset<Row>, Long>) (batch, number) -> {
                    batch.write().format("noop").mode("append").save();
                    SteeredJob.sleepOrFail(controls);
                });
        String checkpoints = setting("checkpoints", "");
        if (!checkpoints.isEmpty()) {
            // Spark 4 has another return type here.
            DataStreamWriter.class
                    .getMethod("option", String.class, String.class)
                    .invoke(writer, "checkpointLocation", checkpoints + "/" + name);
        }
        writer.start();
    }

    private DataStreamReader source() {
        String servers = setting("servers", "");
        return servers.isEmpty()
                ? spark.readStream().format("rate")
                : spark.readStream()
                        .format("kafka")
                        .option("kafka.bootstrap.servers", servers)
                        .option("subscribe", name)
                        .option("startingOffsets", "earliest")
                        .option("failOnDataLoss", "false")
                        .option("maxOffsetsPerTrigger", setting("max-offsets", "1000000"));
    }
}
