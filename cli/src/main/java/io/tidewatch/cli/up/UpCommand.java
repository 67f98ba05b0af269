package io.tidewatch.cli.up;

import io.tidewatch.cli.Terminal;
import io.tidewatch.cli.UrlConverter;
import io.tidewatch.settings.FlinkConfigFile;
import io.tidewatch.settings.HttpUrl;
import io.tidewatch.settings.SettingsReloader;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "up",
        description = "Runs Tidewatch on this machine, with its own Kafka and PostgreSQL, until it is stopped.",
        sortOptions = false)
public final class UpCommand implements Callable<Integer> {
    @Option(
            names = "--config",
            paramLabel = "FILE",
            description = "The settings file.",
            defaultValue = "${env:TIDEWATCH_CONFIG}")
    @Nullable
    Path config;

    @Option(
            names = "--flink",
            paramLabel = "URL",
            converter = UrlConverter.class,
            description = "The REST URL of a Flink cluster to watch. May be repeated.")
    List<HttpUrl> clusters = new ArrayList<>();

    @Option(
            names = "--archive-dir",
            paramLabel = "URI",
            description = "Where Flink writes its archives, such as hdfs:///completed-jobs. May be repeated.")
    List<String> archiveDirectories = new ArrayList<>();

    @Option(
            names = "--flink-config",
            paramLabel = "FILE",
            description = "A flink-conf.yaml or config.yaml to read the History Server settings from.")
    @Nullable
    Path flinkConfig;

    @Option(
            names = "--webhook",
            paramLabel = "URL",
            converter = UrlConverter.class,
            description = "A webhook URL to send alerts to. May be repeated.")
    List<HttpUrl> webhooks = new ArrayList<>();

    @Option(names = "--data", paramLabel = "DIR", description = "Where to keep data and logs. Default: ~/.tidewatch")
    Path data = DataDirectory.defaultPath();

    @Mixin
    PortOptions ports = new PortOptions();

    @Mixin
    Terminal terminal = new Terminal();

    @Override
    public Integer call() throws InterruptedException {
        Optional<SettingsReloader> reloader = Optional.ofNullable(config)
                .map(file -> new SettingsReloader(file, this::withFlags, System.getenv(), Instant.now()));
        try (LocalStack stack = LocalStack.prepare(
                reloader.map(SettingsReloader::keysAtStart).orElseGet(() -> withFlags(Map.of())),
                data,
                ports,
                terminal)) {
            stack.start();
            reloader.ifPresent(stack::follow);
            stack.supervise();
        }
        return CommandLine.ExitCode.OK;
    }

    private Map<String, String> withFlags(Map<String, String> file) {
        Map<String, String> keys = FlagSettings.add(file, clusters, webhooks);
        FlagSettings.addArchiveDirectories(keys, archiveDirectories);
        if (flinkConfig != null) {
            keys.put(FlinkConfigFile.KEY, flinkConfig.toString());
        }
        return keys;
    }
}
