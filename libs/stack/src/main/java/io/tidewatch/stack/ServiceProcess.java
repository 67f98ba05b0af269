package io.tidewatch.stack;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** One of the packaged services, on a port of loopback. */
public final class ServiceProcess extends JavaProcess {
    /** Flink's reader of _metadata asks for whatever memory a file says, so a refusal is caught there, and must not end the process. */
    private static final List<String> ARCHIVE_MEMORY = List.of("-Xms64m", "-Xmx256m", "-XX:-ExitOnOutOfMemoryError");

    /** The same goes for Hadoop's reader of a token file. */
    private static final List<String> TOKEN_MEMORY = List.of("-Xmx128m", "-XX:-ExitOnOutOfMemoryError");

    /** The work of the other two grows with the fleet, and so does their heap. */
    private static final List<String> FLEET_MEMORY = List.of("-Xms64m", "-Xmx1g", "-XX:NewRatio=1");

    /** A small heap would grow in a fleet's first storm, with a full collection at each step. */
    private static final List<String> LARGE_FLEET_MEMORY = List.of("-Xms256m");

    /** Code that only a failure runs is then compiled after 16 calls, not 256, and so before a storm and not during it. */
    private static final String COMPILE_EARLY = "-XX:CompileThresholdScaling=0.0625";

    /** {@code home} is the root of a built checkout, or of a release. */
    public ServiceProcess(
            Path home, String service, int port, boolean largeFleet, Map<String, String> environment, Path log) {
        this(home, service, port, largeFleet, List.of(), environment, log);
    }

    /** With more flags for its JVM. */
    public ServiceProcess(
            Path home,
            String service,
            int port,
            boolean largeFleet,
            List<String> flags,
            Map<String, String> environment,
            Path log) {
        super(
                service,
                Stream.concat(flags.stream(), argumentsOf(home, service, port, largeFleet).stream())
                        .toList(),
                environment,
                log,
                () -> Ports.answers(port, "/q/health/ready"));
    }

    /** Its later starts are faster. The directory is for that alone. */
    public ServiceProcess sharingClassesIn(Path directory) {
        shareClassesIn(directory);
        return this;
    }

    /** The argument of the service that listens on this port. */
    public static String portFlag(int port) {
        return "-Dquarkus.http.port=" + port;
    }

    private static List<String> argumentsOf(Path home, String service, int port, boolean largeFleet) {
        List<String> arguments = new ArrayList<>(
                switch (service) {
                    case "archive-service" -> ARCHIVE_MEMORY;
                    case "token-service" -> TOKEN_MEMORY;
                    case "recovery-service" -> List.of("-Xmx128m");
                    default -> FLEET_MEMORY;
                });
        if (largeFleet && (service.equals("poller-service") || service.equals("notification-service"))) {
            arguments.addAll(LARGE_FLEET_MEMORY);
        }
        if (largeFleet) {
            arguments.add(COMPILE_EARLY);
        }
        arguments.add("-Dapp.home=" + home);
        arguments.add("-Dquarkus.http.host=" + Ports.LOOPBACK);
        arguments.add(portFlag(port));
        // As the jar's manifest says, which only java -jar would heed.
        arguments.add("--add-opens=java.base/java.lang=ALL-UNNAMED");
        Path released = home.resolve("services").resolve(service);
        Path jar = (Files.isDirectory(released) ? released : home.resolve(service + "/target/quarkus-app"))
                .resolve("quarkus-run.jar");
        arguments.addAll(withoutAnAgent(jar.toString(), "io.quarkus.bootstrap.runner.QuarkusEntryPoint"));
        return arguments;
    }
}
