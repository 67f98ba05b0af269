package io.tidewatch.sandbox.sparkjob;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.streaming.Durations;
import org.apache.spark.streaming.api.java.JavaStreamingContext;

/**
 * Arguments: dstream or structured; a directory through which it is steered; optionally an HDFS directory, where
 * the driver and an executor each write a file in every batch. It then ends with its first failed batch, as most jobs do.
 *
 * <p>While there is a file named {@code sleep}, the driver sleeps that many milliseconds in each batch. One named {@code
 * fail} fails a batch.
 */
public final class SteeredJob {
    private SteeredJob() {}

    public static void main(String[] arguments) throws Exception {
        Path controls = Path.of(arguments[1]);
        JavaSparkContext spark = new JavaSparkContext(new SparkConf());
        if (arguments[0].equals("structured")) {
            SteeredQuery.run(SparkSession.builder().getOrCreate(), controls);
        } else if (arguments.length > 2) {
            stream(spark, controls, arguments[2]).awaitTermination();
        } else {
            stream(spark, controls, "");
            Thread.currentThread().join();
        }
    }

    private static JavaStreamingContext stream(JavaSparkContext spark, Path controls, String output) {
        String metastore = spark.getConf().get("spark.hadoop.hive.metastore.uris", "");
        JavaStreamingContext streaming = new JavaStreamingContext(spark, Durations.seconds(1));
        streaming
                .queueStream(new ArrayDeque<JavaRDD<Integer>>(), true, spark.parallelize(List.of(1), 1))
                .foreachRDD(batch -> {
                    batch.foreach(number -> touch(output, "executor"));
                    touch(output, "driver");
                    if (!metastore.isEmpty()) {
                        askTheMetastore(metastore);
                    }
                    sleepOrFail(controls);
                });
        streaming.start();
        return streaming;
    }

    static void sleepOrFail(Path controls) throws IOException, InterruptedException {
        if (Files.exists(controls.resolve("sleep"))) {
            Thread.sleep(Long.parseLong(Files.readString(controls.resolve("sleep"))));
        }
        if (Files.exists(controls.resolve("fail"))) {
            String message = Files.readString(controls.resolve("fail"));
            Files.delete(controls.resolve("fail"));
            throw new IOException(message);
        }
    }

    /** With Hive's own client, over a new connection. Only Spark 3.5's jars have it here. */
    private static void askTheMetastore(String uris) throws Exception {
        Class<?> type = Class.forName("org.apache.hadoop.hive.conf.HiveConf");
        Configuration hive = (Configuration) type.getConstructor().newInstance();
        hive.set("hive.metastore.uris", uris);
        hive.setBoolean("hive.metastore.sasl.enabled", true);
        Object client = Class.forName("org.apache.hadoop.hive.metastore.HiveMetaStoreClient")
                .getConstructor(type)
                .newInstance(hive);
        client.getClass().getMethod("getAllDatabases").invoke(client);
        client.getClass().getMethod("close").invoke(client);
    }

    /** Over a new connection, since only that checks the token. */
    private static void touch(String directory, String name) throws IOException {
        if (!directory.isEmpty()) {
            Configuration hadoop = new Configuration();
            hadoop.setInt("ipc.client.connection.maxidletime", 100);
            try (FileSystem files = FileSystem.newInstance(hadoop)) {
                files.create(new org.apache.hadoop.fs.Path(directory, name)).close();
            }
        }
    }
}
