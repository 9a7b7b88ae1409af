package io.rowtap.storage.remote;

import io.rowtap.aws.Aws;
import io.rowtap.http.auth.AuthSettings;
import io.rowtap.http.auth.AwsAuthenticator;
import io.rowtap.retry.RejectedRequestException;
import io.rowtap.retry.RetriableSourceException;
import io.rowtap.settings.Settings;
import io.rowtap.source.TableSession;
import io.rowtap.storage.Entry;
import io.rowtap.storage.Store;
import io.rowtap.token.Body;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.commons.io.function.Uncheck;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.auth.credentials.AnonymousCredentialsProvider;
import software.amazon.awssdk.core.checksums.RequestChecksumCalculation;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.CommonPrefix;
import software.amazon.awssdk.services.s3.model.HeadObjectRequest;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Request;

/** Amazon S3, and the stores that speak its protocol. */
final class S3Store extends ObjectStore {
    private final String bucket;
    private final TableSession session;
    private final Supplier<S3Client> client;

    S3Store(Access access) {
        this.bucket = access.host("a bucket");
        this.session = access.call().session();
        Settings settings = access.settings();
        var endpoint = settings.find(StoreSettings.ENDPOINT);
        this.client = Aws.client(
                access.http().direct(access.call()),
                endpoint,
                settings.find(AuthSettings.AWS_REGION).orElse("us-east-1"),
                AwsAuthenticator.credentials(settings).orElseGet(AnonymousCredentialsProvider::create),
                () -> S3Client.builder()
                        .forcePathStyle(endpoint.isPresent())
                        .crossRegionAccessEnabled(endpoint.isEmpty())
                        // Other makers' stores know neither trailing checksums nor chunked signatures.
                        .requestChecksumCalculation(RequestChecksumCalculation.WHEN_REQUIRED)
                        .serviceConfiguration(s3 -> s3.chunkedEncodingEnabled(false)));
    }

    private String place(String key) {
        return "s3://" + bucket + "/" + key;
    }

    private <T> T ask(String key, Function<S3Client, T> request) {
        return Aws.ask(place(key), () -> request.apply(client.get()));
    }

    private <T> T persist(String key, Function<S3Client, T> request) {
        return session.retrier().call(() -> ask(key, request));
    }

    @Override
    Optional<Entry> head(String key) {
        var request = HeadObjectRequest.builder().bucket(bucket).key(key).build();
        return RejectedRequestException.emptyIfMissing(() -> persist(key, s3 -> s3.headObject(request)))
                .map(object -> file(key, object.contentLength(), object.lastModified(), object.eTag()));
    }

    @Override
    void list(String prefix, boolean flat, Consumer<ListedKeys> replies) {
        var request =
                ListObjectsV2Request.builder().bucket(bucket).prefix(prefix).delimiter(flat ? null : "/");
        while (true) {
            var page = persist(prefix, s3 -> s3.listObjectsV2(request.build()));
            Map<String, Entry> objects = new HashMap<>();
            for (var object : page.contents()) {
                objects.put(object.key(), file(object.key(), object.size(), object.lastModified(), object.eTag()));
            }
            replies.accept(new ListedKeys(
                    objects,
                    page.commonPrefixes().stream().map(CommonPrefix::prefix).toList()));
            if (!Boolean.TRUE.equals(page.isTruncated())) {
                return;
            }
            String next = page.nextContinuationToken();
            if (next == null || next.isEmpty()) {
                throw RetriableSourceException.badReply(
                        place(prefix),
                        "the listing is cut short, with no token for the rest. The server must support ListObjectsV2");
            }
            request.continuationToken(next);
        }
    }

    private Entry file(String key, long size, Instant modified, @Nullable String tag) {
        Entry.Opener content =
                () -> ask(key, s3 -> s3.getObject(get -> get.bucket(bucket).key(key)));
        return new Entry.File(Store.lastStep(key), size, modified, String.valueOf(tag), content);
    }

    @Override
    void put(String key, Body body) {
        var content = RequestBody.fromContentProvider(
                () -> Uncheck.get(body::open), body.length(), "application/octet-stream");
        ask(key, s3 -> s3.putObject(put -> put.bucket(bucket).key(key), content));
    }

    @Override
    void remove(String key) {
        // Amazon accepts a key that is not there, but not all other makers do.
        RejectedRequestException.emptyIfMissing(() ->
                ask(key, s3 -> s3.deleteObject(delete -> delete.bucket(bucket).key(key))));
    }
}
