package io.tidewatch.sandbox;

import static java.util.stream.Collectors.joining;

import io.tidewatch.stack.JavaProcess;
import io.tidewatch.stack.StartException;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;

/** The configuration directory that a sandbox's Hadoop daemons and their clients share, and the way to start those daemons. */
record HadoopSite(Path home, Path directory, Optional<Kdc> kdc) {
    static final String PRINCIPAL = HadoopCluster.SUPERUSER + "/localhost@" + Kdc.REALM;
    static final String HTTP_PRINCIPAL = "HTTP/localhost@" + Kdc.REALM;

    static final String MANAGER_ID = "sandbox.manager-id";

    static String classPath(Path home, String module) {
        return home.resolve("sandbox/" + module + "/target/lib") + File.separator + "*";
    }

    static String address() {
        return "localhost:" + SandboxPorts.free();
    }

    Path confDir() {
        return directory.resolve("conf");
    }

    /** It runs as the superuser. */
    JavaProcess process(String name, String mainClass, BooleanSupplier ready, String... more) {
        List<String> arguments = new ArrayList<>(List.of(
                "-Xmx256m",
                "-Djava.net.preferIPv4Stack=true",
                "-Djava.io.tmpdir=" + directory,
                "--add-opens=java.base/java.lang=ALL-UNNAMED",
                "-Dlog4j.configuration=" + confDir().resolve("log4j.properties").toUri(),
                "-Dkms.config.dir=" + confDir(),
                "-Dkms.log.dir=" + directory));
        if (name.startsWith("ResourceManager-")) {
            // Its proxy reads yarn-site.xml afresh, and so would miss an id among the arguments.
            arguments.add("-D" + MANAGER_ID + "=" + name.substring(name.indexOf('-') + 1));
        }
        kdc.ifPresent(realm -> arguments.add("-Djava.security.krb5.conf=" + realm.krb5Conf()));
        arguments.addAll(List.of(
                "-cp",
                confDir() + File.pathSeparator + classPath(home, name.equals("KMS") ? "kms" : "hadoop"),
                "org.apache.hadoop." + mainClass));
        arguments.addAll(List.of(more));
        Map<String, String> user = kdc.map(realm -> Map.of(
                        "KRB5PRINCIPAL", PRINCIPAL, "KRB5KEYTAB", realm.keytab().toString()))
                .orElse(Map.of("HADOOP_USER_NAME", HadoopCluster.SUPERUSER));
        return new JavaProcess(name, arguments, user, directory.resolve(name + ".log"), ready);
    }

    void run(String mainClass, String... arguments) {
        process("commands", mainClass, () -> true, arguments).runToEnd();
    }

    void writeLogSettings() {
        writeText("log4j.properties", """
                log4j.rootLogger=INFO,out
                log4j.appender.out=org.apache.log4j.ConsoleAppender
                log4j.appender.out.layout=org.apache.log4j.PatternLayout
                log4j.appender.out.layout.ConversionPattern=%d %p %c{1} %m%n
                """);
    }

    void write(String site, Map<String, String> values) {
        String xml = new TreeMap<>(values)
                .entrySet().stream()
                        .map(entry -> "<property><name>%s</name><value><![CDATA[%s]]></value></property>"
                                .formatted(entry.getKey(), entry.getValue()))
                        .collect(joining("\n", "<configuration>\n", "\n</configuration>\n"));
        writeText(site + ".xml", xml);
    }

    private void writeText(String file, String text) {
        try {
            Files.writeString(Files.createDirectories(confDir()).resolve(file), text);
        } catch (IOException e) {
            throw new StartException("cannot write to " + directory + ": " + e.getMessage(), e);
        }
    }
}
