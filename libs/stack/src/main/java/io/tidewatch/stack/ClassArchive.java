package io.tidewatch.stack;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.io.File;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;

/**
 * One program's archive for the JVM's class-data sharing. The JVM writes it when the program first stops in good order, and
 * later starts load their classes from it.
 */
final class ClassArchive {
    private final Path directory;
    private final Path file;
    private final Path draft;

    private ClassArchive(Path directory, String classPath) {
        this.directory = directory.toAbsolutePath();
        this.file = this.directory.resolve(version(classPath) + ".jsa");
        this.draft = this.directory.resolve("draft");
    }

    /** Empty where a JVM that is told to write one would refuse to start. {@code directory} holds nothing else. */
    static Optional<ClassArchive> in(Path directory, String classPath) {
        return System.getProperty("java.vm.info", "").contains("sharing") && !hasAnAgent()
                ? Optional.of(new ClassArchive(directory, classPath))
                : Optional.empty();
    }

    /** An agent that this JVM has from its environment, as from {@code JAVA_TOOL_OPTIONS}, is in its children too. */
    private static boolean hasAnAgent() {
        return ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
                .anyMatch(flag -> Stream.of("-javaagent", "-agent", "-Xrun").anyMatch(flag::startsWith));
    }

    /** A JVM ignores an archive of another JVM or of other jars, and does not replace it. */
    private static UUID version(String classPath) {
        String jars = Stream.of(classPath.split(File.pathSeparator))
                .map(jar -> jar + " " + new File(jar).lastModified())
                .collect(joining(" "));
        return UUID.nameUUIDFromBytes((System.getProperty("java.vm.version") + jars).getBytes(UTF_8));
    }

    boolean exists() {
        return Files.exists(file);
    }

    /** Returns the JVM's flags for this start. */
    List<String> prepare() throws IOException {
        try (Stream<Path> all = Files.list(Files.createDirectories(directory))) {
            for (Path outdated : all.filter(found -> !found.equals(file)).toList()) {
                Files.delete(outdated);
            }
        }
        // It would log a warning for each class that it cannot share.
        return List.of(
                "-Xlog:cds*=off", exists() ? "-XX:SharedArchiveFile=" + file : "-XX:ArchiveClassesAtExit=" + draft);
    }

    /** Call it only if the JVM was not killed: its draft may be cut short. Without an archive, a start is only slower. */
    void keepDraft() {
        var unused = draft.toFile().renameTo(file.toFile());
    }
}
