package io.tidewatch.settings;

import io.smallrye.config.WithDefault;
import java.util.List;
import java.util.Optional;

/** An order to keep tokens fresh for one user and a set of file systems. */
public interface GrantSettings {
    Optional<String> hadoop();

    String user();

    /** The file's own is always among them, since a job reads the next tokens with the last. */
    Optional<List<Location>> filesystems();

    Location file();

    /** The ResourceManager's user, for the submission settings that are printed. */
    @WithDefault("yarn")
    String yarnUser();

    Optional<Hive> hive();

    /** A Hive metastore, as the jobs' hive-site.xml names it. */
    interface Hive {
        List<Location> uris();

        /** The metastore's own. _HOST stands for the host in each URI. */
        String principal();

        /** hive.metastore.token.signature, if the jobs set that. */
        Optional<String> signature();
    }
}
