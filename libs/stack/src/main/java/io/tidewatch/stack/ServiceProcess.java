package io.tidewatch.stack;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** One of the packaged services, on a port of loopback. */
public final class ServiceProcess extends JavaProcess {
    /** Flink's reader of _metadata asks for whatever memory a file says, so a refusal is caught there, and must not end the process. */
    private static final List<String> ARCHIVE_MEMORY = List.of("-Xms64m", "-Xmx256m", "-XX:-ExitOnOutOfMemoryError");

    /** The same goes for Hadoop's reader of a token file. */
    private static final List<String> TOKEN_MEMORY = List.of("-Xmx128m", "-XX:-ExitOnOutOfMemoryError");

    /**
     * The work of the other two grows with the fleet. So does their heap, and they use the optimizing compiler. That waits
     * about five times as long as usual, so that it takes no time from a start, an idle service or a storm.
     */
    private static final List<String> FOR_A_FLEET = List.of(
            "-Xms64m",
            "-Xmx1g",
            "-XX:NewRatio=1",
            "-XX:TieredStopAtLevel=4",
            "-XX:Tier4InvocationThreshold=30000",
            "-XX:Tier4MinInvocationThreshold=3000",
            "-XX:Tier4CompileThreshold=60000",
            "-XX:Tier4BackEdgeThreshold=200000");

    /** {@code flags} override the JVM's usual ones. */
    public ServiceProcess(
            Path home, String service, int port, List<String> flags, Map<String, String> environment, Path log) {
        super(
                service,
                arguments(home, service, port, flags),
                environment,
                log,
                () -> Ports.answers(port, "/q/health/ready"));
    }

    /** Its later starts are faster. The directory is for that alone. */
    public ServiceProcess sharingClassesIn(Path directory) {
        shareClassesIn(directory);
        return this;
    }

    private static List<String> arguments(Path home, String service, int port, List<String> flags) {
        List<String> arguments = new ArrayList<>(
                switch (service) {
                    case "archive-service" -> ARCHIVE_MEMORY;
                    case "token-service" -> TOKEN_MEMORY;
                    case "recovery-service" -> List.of("-Xmx128m");
                    default -> FOR_A_FLEET;
                });
        arguments.add("-Dapp.home=" + home);
        arguments.addAll(flags);
        arguments.add("-Dquarkus.http.host=" + Ports.LOOPBACK);
        arguments.add("-Dquarkus.http.port=" + port);
        // As the jar's manifest says, which only java -jar would heed.
        arguments.add("--add-opens=java.base/java.lang=ALL-UNNAMED");
        Path released = home.resolve("services").resolve(service);
        Path jar = (Files.isDirectory(released) ? released : home.resolve(service + "/target/quarkus-app"))
                .resolve("quarkus-run.jar");
        arguments.addAll(withoutAnAgent(jar.toString(), "io.quarkus.bootstrap.runner.QuarkusEntryPoint"));
        return arguments;
    }
}
