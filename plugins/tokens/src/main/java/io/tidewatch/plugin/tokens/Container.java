package io.tidewatch.plugin.tokens;

import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.security.Credentials;
import org.apache.hadoop.security.UserGroupInformation;

/** The YARN container that this process runs in, and the places in it where tokens have to be. */
public final class Container {
    private static final String NODE_COPY = "tidewatch.tokens";

    private final Map<String, String> environment;

    public Container(Map<String, String> environment) {
        this.environment = environment;
    }

    public void install(byte[] tokens) throws IOException {
        Credentials fresh = parse(tokens);
        HiveTokens.addAliases(fresh);
        UserGroupInformation.getCurrentUser().addCredentials(fresh);
        String launchFile = environment.get(UserGroupInformation.HADOOP_TOKEN_FILE_LOCATION);
        if (launchFile != null) {
            // New containers are launched with what is in this file, not with the process's own tokens.
            Path file = Paths.get(launchFile);
            Credentials all = parse(Files.readAllBytes(file));
            all.addAll(fresh);
            // Hadoop would check the new file against the old one's checksum.
            Files.deleteIfExists(file.resolveSibling("." + file.getFileName() + ".crc"));
            replace(file, all);
        }
        for (Path directory : applicationDirectories()) {
            replace(directory.resolve(NODE_COPY), fresh);
        }
    }

    /** What earlier containers left on this node, and the copy that YARN brought if the grant's file is shipped. */
    List<Path> copiesOf(String shippedName) {
        return Stream.concat(
                        applicationDirectories().stream().map(directory -> directory.resolve(NODE_COPY)),
                        Stream.of(Paths.get(shippedName)))
                .filter(Files::isRegularFile)
                .collect(Collectors.toList());
    }

    /** YARN's local directories of this application. They last until it ends. */
    private List<Path> applicationDirectories() {
        return Stream.of(environment.getOrDefault("LOCAL_DIRS", "").split(","))
                .filter(name -> !name.isEmpty())
                .map(Paths::get)
                .collect(Collectors.toList());
    }

    static Credentials parse(byte[] bytes) throws IOException {
        try {
            Credentials credentials = new Credentials();
            credentials.readTokenStorageStream(new DataInputStream(new ByteArrayInputStream(bytes)));
            return credentials;
        } catch (IOException | RuntimeException e) {
            throw new IOException("the token file is damaged", e);
        }
    }

    /** Only its owner can read a temporary file. */
    private static void replace(Path file, Credentials credentials) throws IOException {
        Path temporary = Files.createTempFile(file.toAbsolutePath().getParent(), "tokens", ".tmp");
        try (DataOutputStream out = new DataOutputStream(Files.newOutputStream(temporary))) {
            credentials.writeTokenStorageToStream(out);
        }
        Files.move(temporary, file, StandardCopyOption.ATOMIC_MOVE);
    }
}
