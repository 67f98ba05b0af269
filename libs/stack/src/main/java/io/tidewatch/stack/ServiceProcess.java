package io.tidewatch.stack;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** One of the packaged services, on a port of loopback. */
public final class ServiceProcess extends JavaProcess {
    /**
     * Ingest makes much short-lived garbage. And Flink's reader of _metadata asks for whatever memory a file says, so
     * a refusal is caught there, and must not end the process.
     */
    private static final List<String> ARCHIVE_MEMORY =
            List.of("-Xms128m", "-Xmn64m", "-Xmx256m", "-XX:-ExitOnOutOfMemoryError");

    /** The same goes for Hadoop's reader of a token file. */
    private static final List<String> TOKEN_MEMORY = List.of("-Xmx128m", "-XX:-ExitOnOutOfMemoryError");

    /**
     * The other two services are always busy, so they use the optimizing compiler. Its memory is returned afterwards.
     */
    private static final List<String> OPTIMIZING_COMPILER = List.of(
            "-Xms192m",
            "-Xmn96m",
            "-Xmx384m",
            "-XX:TieredStopAtLevel=4",
            "-XX:+IgnoreUnrecognizedVMOptions",
            "-XX:TrimNativeHeapInterval=30000");

    /** {@code home} is the root of a built checkout, or of a release. */
    public ServiceProcess(Path home, String service, int port, Map<String, String> environment, Path log) {
        this(home, service, port, List.of(), environment, log);
    }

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

    private static List<String> arguments(Path home, String service, int port, List<String> flags) {
        List<String> arguments = new ArrayList<>(
                switch (service) {
                    case "archive-service" -> ARCHIVE_MEMORY;
                    case "token-service" -> TOKEN_MEMORY;
                    case "recovery-service" -> List.of("-Xmx128m");
                    default -> OPTIMIZING_COMPILER;
                });
        arguments.add("-Dapp.home=" + home);
        arguments.addAll(flags);
        arguments.add("-Dquarkus.http.host=" + Ports.LOOPBACK);
        arguments.add("-Dquarkus.http.port=" + port);
        arguments.add("-jar");
        Path released = home.resolve("services").resolve(service);
        arguments.add((Files.isDirectory(released) ? released : home.resolve(service + "/target/quarkus-app"))
                .resolve("quarkus-run.jar")
                .toString());
        return arguments;
    }
}
