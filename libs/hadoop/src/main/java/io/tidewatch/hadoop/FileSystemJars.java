package io.tidewatch.hadoop;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNullElse;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.ServiceConfigurationError;
import org.apache.hadoop.util.functional.CallableRaisingIOE;

/** The jars that users add for further Hadoop file systems, such as gs: or abfs:. They are read once. */
final class FileSystemJars {
    static final Path FOLDER = Path.of(System.getProperty("app.home", "."), "filesystems")
            .toAbsolutePath()
            .normalize();

    static final ClassLoader LOADER = new URLClassLoader(jars(), FileSystemJars.class.getClassLoader());

    private FileSystemJars() {}

    private static URL[] jars() {
        List<URL> jars = new ArrayList<>();
        for (File file : requireNonNullElse(FOLDER.toFile().listFiles(), new File[0])) {
            if (file.getName().endsWith(".jar")) {
                try {
                    jars.add(file.toURI().toURL());
                } catch (MalformedURLException e) {
                    throw new UncheckedIOException(e);
                }
            }
        }
        // Of two jars with the same class, the same one wins on every machine.
        return jars.stream().sorted(comparing(URL::getPath)).toArray(URL[]::new);
    }

    /** Hadoop and its connectors find services through the thread's class loader. */
    static <T> T using(CallableRaisingIOE<T> work) throws IOException {
        Thread thread = Thread.currentThread();
        ClassLoader before = thread.getContextClassLoader();
        thread.setContextClassLoader(LOADER);
        try {
            return work.apply();
        } catch (LinkageError | ServiceConfigurationError e) {
            throw new IOException("a jar in " + FOLDER + " lacks a class, or does not fit this Hadoop: " + e, e);
        } finally {
            thread.setContextClassLoader(before);
        }
    }
}
