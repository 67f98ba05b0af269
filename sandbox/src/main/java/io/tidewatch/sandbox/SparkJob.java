package io.tidewatch.sandbox;

import io.tidewatch.stack.JavaProcess;
import io.tidewatch.stack.Ports;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/** The sandbox's Spark job, and the ways to submit and to steer it. */
public record SparkJob(Path home, String name, String kind, Path controls, String version) {
    private static final List<String> OPENS = Stream.of(
                    "java.lang", "java.lang.invoke", "java.net", "java.nio", "java.util", "sun.nio.ch")
            .map(name -> "--add-opens=java.base/" + name + "=ALL-UNNAMED")
            .toList();

    /** {@code kind} is dstream or structured. */
    public static SparkJob in(Path home, Path directory, String name, String kind) throws IOException {
        return new SparkJob(home, name, kind, Files.createTempDirectory(directory, "spark-" + name + "-"), "3.5");
    }

    /** {@code other} is 3.5 or 4.3. */
    public SparkJob on(String other) {
        return new SparkJob(home, name, kind, controls, other);
    }

    /** Writes one of the files that steer it. */
    public Path tell(String signal, String text) throws IOException {
        return Files.move(
                Files.writeString(controls.resolve("draft"), text),
                controls.resolve(signal),
                StandardCopyOption.ATOMIC_MOVE);
    }

    /** A driver on loopback that is its own executor. */
    public JavaProcess local(int port, Map<String, String> more) {
        Map<String, String> settings =
                new TreeMap<>(Map.of("spark.master", "local[1]", "spark.ui.port", Integer.toString(port)));
        settings.put("spark.sql.shuffle.partitions", "1");
        settings.put("spark.sql.warehouse.dir", controls.resolve("warehouse").toString());
        settings.putAll(more);
        return submit(settings, List.of(), Map.of(), libraries(), "", () -> Ports.accepts(port));
    }

    /** In cluster mode, as a user who has a ticket and no keytab. It writes to {@code output} in every batch. */
    public void submitTo(YarnCluster yarn, String user, String output, Map<String, String> more) {
        HadoopSite site = yarn.site();
        Kdc kdc = site.kdc().orElseThrow();
        kdc.kinit(user, controls.resolve("tickets"));
        List<String> options = List.of(
                "-Djava.security.krb5.conf=" + kdc.krb5Conf(),
                "-Djava.net.preferIPv4Stack=true",
                "--add-opens=java.security.jgss/sun.security.krb5=ALL-UNNAMED");
        Map<String, String> settings = new TreeMap<>();
        settings.put("spark.master", "yarn");
        settings.put("spark.submit.deployMode", "cluster");
        settings.put("spark.executor.instances", "1");
        settings.put("spark.yarn.maxAppAttempts", "1");
        settings.put("spark.yarn.submit.waitAppCompletion", "false");
        settings.put("spark.yarn.am.waitTime", "300s");
        settings.put("spark.yarn.jars", "local:" + libraries());
        settings.put("spark.yarn.populateHadoopClasspath", "false");
        settings.put("spark.yarn.appMasterEnv.SPARK_LOCAL_IP", Ports.LOOPBACK);
        settings.put("spark.executorEnv.SPARK_LOCAL_IP", Ports.LOOPBACK);
        for (String role : List.of("driver", "executor")) {
            settings.put("spark." + role + ".memory", "512m");
            settings.put(
                    "spark." + role + ".extraJavaOptions",
                    "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC " + String.join(" ", options));
        }
        settings.putAll(more);
        Map<String, String> environment = Map.of(
                "KRB5CCNAME",
                controls.resolve("tickets").toString(),
                "HADOOP_CONF_DIR",
                site.confDir().toString());
        submit(settings, options, environment, site.confDir() + File.pathSeparator + libraries(), output, () -> true)
                .runToEnd();
    }

    private String libraries() {
        return HadoopSite.classPath(home, "spark-" + version);
    }

    private JavaProcess submit(
            Map<String, String> settings,
            List<String> options,
            Map<String, String> more,
            String classPath,
            String output,
            BooleanSupplier ready) {
        List<String> arguments = new ArrayList<>(OPENS);
        arguments.addAll(options);
        arguments.addAll(List.of(
                "-Xmx600m", "-Djava.io.tmpdir=" + controls, "-cp", classPath, "org.apache.spark.deploy.SparkSubmit"));
        arguments.addAll(List.of("--name", name, "--class", "io.tidewatch.sandbox.sparkjob.SteeredJob"));
        settings.forEach((key, value) -> arguments.addAll(List.of("--conf", key + "=" + value)));
        arguments.addAll(
                List.of(home.resolve("sandbox/spark-job/target/job.jar").toString(), kind, controls.toString()));
        if (!output.isEmpty()) {
            arguments.add(output);
        }
        Map<String, String> environment = new HashMap<>(more);
        environment.putAll(Map.of("SPARK_LOCAL_IP", Ports.LOOPBACK, "SPARK_HOME", controls.toString()));
        return new JavaProcess("Spark", arguments, environment, controls.resolve("spark.log"), ready);
    }
}
