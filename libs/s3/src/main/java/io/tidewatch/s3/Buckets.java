package io.tidewatch.s3;

import static java.util.Objects.requireNonNullElse;

import io.tidewatch.events.Text;
import io.tidewatch.settings.S3Settings;
import java.net.URI;
import java.time.Duration;
import java.util.Collection;
import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.awscore.exception.AwsServiceException;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.http.urlconnection.UrlConnectionHttpClient;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.S3ClientBuilder;

/** A client for each bucket in the settings, and for no other. */
public final class Buckets {
    private final Map<String, S3Client> clients = new TreeMap<>();

    public Buckets(Collection<S3Settings> stores) {
        for (S3Settings store : stores) {
            S3Client client = connect(store);
            store.buckets().forEach(bucket -> clients.put(bucket, client));
        }
    }

    public Map<String, S3Client> byName() {
        return Collections.unmodifiableMap(clients);
    }

    /** Without keys, the SDK finds credentials where it always does. */
    private static S3Client connect(S3Settings store) {
        S3ClientBuilder builder = S3Client.builder()
                .region(Region.of(store.region()))
                .httpClientBuilder(UrlConnectionHttpClient.builder()
                        .connectionTimeout(Duration.ofSeconds(5))
                        .socketTimeout(Duration.ofSeconds(20)));
        store.endpoint()
                .ifPresent(
                        url -> builder.endpointOverride(URI.create(url.base())).forcePathStyle(store.pathStyle()));
        store.accessKey()
                .ifPresent(key -> builder.credentialsProvider(StaticCredentialsProvider.create(
                        AwsBasicCredentials.create(key, store.secretKey().orElseThrow()))));
        return builder.build();
    }

    /** A server's own text may quote the key. */
    public static String explain(String bucket, SdkException failure) {
        return "bucket " + bucket + ": "
                + (failure instanceof AwsServiceException refusal
                                ? "HTTP " + refusal.statusCode() + " "
                                        + requireNonNullElse(
                                                refusal.awsErrorDetails().errorCode(), "")
                                : Text.reason(failure))
                        .strip();
    }
}
