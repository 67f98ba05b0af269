package io.tidewatch.cli.doctor;

import io.tidewatch.cli.CommandException;
import io.tidewatch.kubernetes.Kubernetes;
import io.tidewatch.s3.Buckets;
import io.tidewatch.settings.Settings;
import io.tidewatch.settings.SourceSettings;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import software.amazon.awssdk.core.exception.SdkException;

/** Checks each source of type kubernetes, and each S3 bucket. */
final class KubernetesAndS3Checks {
    private KubernetesAndS3Checks() {}

    static List<Check> all(Settings settings) {
        List<Check> checks = new ArrayList<>();
        new TreeMap<>(settings.sources()).forEach((name, source) -> {
            if (source.type() == SourceSettings.Type.KUBERNETES) {
                checks.add(new Check("source " + name, () -> {
                    try (Kubernetes kubernetes = new Kubernetes(name, source)) {
                        return kubernetes.clusters(Map.of(), Instant.now()).size() + " cluster(s)"
                                + kubernetes
                                        .warning()
                                        .map(warning -> ". " + warning)
                                        .orElse("");
                    }
                }));
            }
        });
        new Buckets(settings.s3().values())
                .byName()
                .forEach((bucket, client) -> checks.add(new Check("bucket " + bucket, () -> {
                    try {
                        client.listObjectsV2(request -> request.bucket(bucket).maxKeys(1));
                        return "can be listed";
                    } catch (SdkException e) {
                        throw new CommandException(
                                Buckets.explain(bucket, e)
                                        + ". Check its endpoint and region, and that the credentials have the s3:ListBucket permission",
                                e);
                    }
                })));
        return checks;
    }
}
