package io.tidewatch.cli.query;

import picocli.CommandLine.Option;

/** The flag that tells jobs of one name apart. */
final class ClusterOption {
    @Option(
            names = "--cluster",
            paramLabel = "ID",
            description = "The job's cluster, if several clusters have a job of this name.")
    String id = "";
}
