package io.tidewatch.cli.doctor;

import io.tidewatch.cli.CommandException;
import io.tidewatch.hadoop.Credential;
import io.tidewatch.hadoop.Faults;
import io.tidewatch.hadoop.HadoopProfile;
import io.tidewatch.hadoop.HadoopProfiles;
import io.tidewatch.hadoop.TokenFile;
import io.tidewatch.hadoop.TokenIssuer;
import io.tidewatch.settings.ArchiveSettings;
import io.tidewatch.settings.Location;
import io.tidewatch.settings.Settings;
import io.tidewatch.settings.SourceSettings;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Stream;

/** Checks the login of each Hadoop profile in use, and then the sources, directories and grants that need it. */
final class HadoopChecks {

    private final Settings settings;
    private final HttpChecks http;
    private final HadoopProfiles profiles;
    private final List<Check> checks = new ArrayList<>();
    private final Map<HadoopProfile, List<Check>> byProfile = new LinkedHashMap<>();

    HadoopChecks(Settings settings, HttpChecks http) {
        this.settings = settings;
        this.http = http;
        this.profiles = new HadoopProfiles(settings.hadoop(), System.getenv());
    }

    List<Check> all() {
        new TreeSet<>(settings.hadoop().keySet())
                .forEach(name -> byProfile.put(profiles.theOne(Optional.of(name)), new ArrayList<>()));
        new TreeMap<>(settings.sources()).forEach((name, source) -> {
            if (source.type() == SourceSettings.Type.YARN) {
                add(source.hadoop(), profile -> new YarnChecks(name, source, profile, http).check());
            }
        });
        new TreeMap<>(settings.archives().dirs()).forEach(this::addDirectory);
        new TreeMap<>(settings.grants())
                .forEach((name, grant) -> add(grant.hadoop(), profile -> grant(name, new TokenFile(profile, grant))));
        byProfile.forEach((profile, dependents) -> checks.add(
                new Check("profile " + profile.name(), () -> "logged in as " + profile.principalName(), dependents)));
        return checks;
    }

    private void add(Optional<String> name, Function<HadoopProfile, Check> check) {
        HadoopProfile profile = profiles.theOne(name);
        byProfile.computeIfAbsent(profile, unused -> new ArrayList<>()).add(check.apply(profile));
    }

    private void addDirectory(String name, ArchiveSettings.Directory directory) {
        Location uri = directory.uri();
        if (uri.isOnS3()) {
            // It is checked with its bucket.
            return;
        }
        if (uri.isLocal()) {
            checks.add(new Check("archive directory " + name, () -> {
                if (!Files.isDirectory(Path.of(uri.path())) || !Files.isReadable(Path.of(uri.path()))) {
                    throw new CommandException(
                            uri + " is not a directory that this user can read. Correct its uri, or its permissions");
                }
                try (Stream<Path> files = Files.list(Path.of(uri.path()))) {
                    return ArchiveListing.describe(
                            files.map(file -> file.getFileName().toString()));
                }
            }));
            return;
        }
        add(
                directory.hadoop(),
                profile -> new Check("archive directory " + name, () -> {
                    try {
                        return profile.onFileSystemOf(
                                profile.qualified(uri),
                                files -> ArchiveListing.describe(Stream.of(
                                                files.listStatus(new org.apache.hadoop.fs.Path(null, null, uri.path())))
                                        .map(file -> file.getPath().getName())));
                    } catch (FileNotFoundException e) {
                        throw new CommandException(uri + " does not exist. Create it, or correct its uri", e);
                    }
                }));
    }

    /** Obtains, renews and cancels a test token on each server. Does not change the grant's file. */
    private static Check grant(String name, TokenFile file) {
        Check contents = new Check("file of grant " + name, () -> {
            TokenFile.Contents stored = file.read();
            if (stored.flaw() != null) {
                throw new CommandException(file.grant().file() + " " + stored.flaw()
                        + ". The token service rewrites it within a minute: check that the service is running");
            }
            file.checkWritable();
            return stored.credentials().size() + " token(s)";
        });
        return new Check(
                "grant " + name,
                () -> {
                    for (TokenIssuer issuer : file.issuers()) {
                        try {
                            tryOut(issuer);
                        } catch (IOException e) {
                            throw new CommandException(issuer.name() + ": " + Faults.explain(e), e);
                        }
                    }
                    return "tokens for " + file.grant().user() + " can be obtained and renewed"
                            + (file.grant().hive().isPresent() ? ", also from the metastore" : "");
                },
                List.of(contents));
    }

    private static void tryOut(TokenIssuer issuer) throws IOException {
        TokenIssuer.Yield sample = issuer.obtainBesides(List.of());
        for (Credential credential : sample.obtained()) {
            issuer.renew(credential);
            issuer.cancel(credential);
        }
        if (sample.refusal().isPresent()) {
            throw sample.refusal().get();
        }
    }
}
