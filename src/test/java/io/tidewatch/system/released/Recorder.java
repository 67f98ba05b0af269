package io.tidewatch.system.released;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidewatch.events.Json;
import io.tidewatch.hadoop.Credential;
import io.tidewatch.hadoop.HadoopProfile;
import io.tidewatch.hadoop.TokenFile;
import io.tidewatch.hadoop.TokenIssuer;
import io.tidewatch.sandbox.Kdc;
import io.tidewatch.system.rig.KerberizedHdfs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.function.Executable;

/** Writes what this build leaves behind into the directory that is its argument. See resources/released/README.md. */
public final class Recorder {
    /** Stored paths name it, so it is the same on every machine. */
    static final Path DIRECTORY = Path.of("/srv/tidewatch-sample");

    private Recorder() {}

    public static void main(String[] arguments) {
        try {
            Path release = Path.of(arguments[0]).toAbsolutePath();
            Files.write(release.resolve(Contract.COMMANDS), Contract.commands());
            Files.write(release.resolve(Contract.SETTINGS), Contract.settings());
            Files.write(release.resolve("events-optional-fields.jsonl"), SampleEvents.madeUp());
            inTheDirectory(() -> DataRecorder.record(release));
            inTheDirectory(() -> DatabaseRecorder.record(release));
            recordTokenFile(release);
        } catch (Throwable e) {
            e.printStackTrace();
            System.exit(1);
        }
        // Hadoop and the scripted servers leave threads behind.
        System.exit(0);
    }

    private static void inTheDirectory(Executable recording) throws Throwable {
        Files.createDirectory(DIRECTORY);
        try {
            recording.execute();
        } finally {
            run("rm", "-rf", DIRECTORY.toString());
        }
    }

    static void run(String... command) throws IOException, InterruptedException {
        assertThat(new ProcessBuilder(command).inheritIO().start().waitFor())
                .as(String.join(" ", command))
                .isZero();
    }

    /** The tokens last for a minute, and the NameNode that issued them is stopped. */
    private static void recordTokenFile(Path release) throws IOException {
        try (KerberizedHdfs lake = new KerberizedHdfs()) {
            lake.startHdfs(Duration.ofSeconds(30), Duration.ofMinutes(1), Map.of());
            HadoopProfile profile = new HadoopProfile(
                    "lake",
                    Optional.of(lake.hdfs.confDir()),
                    Optional.of("tidewatch@" + Kdc.REALM),
                    Optional.of(lake.kdc.keytab()));
            TokenFile file = SampleTokens.file(profile, KerberizedHdfs.fileOf("etl"));
            List<Credential> credentials = new ArrayList<>();
            for (TokenIssuer issuer : file.issuers()) {
                credentials.addAll(issuer.obtainBesides(List.of()).obtained());
            }
            file.write(credentials);
            Files.write(release.resolve(SampleTokens.FILE), lake.read(KerberizedHdfs.fileOf("etl")));
            Files.writeString(
                    release.resolve(SampleTokens.CONTENTS),
                    Json.MAPPER.valueToTree(SampleTokens.describe(file.read())).toPrettyString() + "\n");
        }
    }
}
