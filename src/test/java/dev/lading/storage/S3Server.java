package dev.lading.storage;

import com.google.common.io.ByteStreams;
import java.io.InputStream;
import java.net.URI;
import java.util.Map;
import java.util.function.Supplier;
import org.gaul.s3proxy.S3Proxy;
import org.gaul.s3proxy.auth.AuthenticationType;
import org.gaul.s3proxy.blobstore.BlobStore;
import org.gaul.s3proxy.blobstore.ForwardingBlobStore;
import org.gaul.s3proxy.nio2blob.TransientNio2BlobStore;
import software.amazon.awssdk.awscore.exception.AwsErrorDetails;
import software.amazon.awssdk.core.ResponseInputStream;
import software.amazon.awssdk.services.s3.model.CopyObjectRequest;
import software.amazon.awssdk.services.s3.model.CopyObjectResponse;
import software.amazon.awssdk.services.s3.model.DeleteObjectRequest;
import software.amazon.awssdk.services.s3.model.DeleteObjectResponse;
import software.amazon.awssdk.services.s3.model.GetObjectRequest;
import software.amazon.awssdk.services.s3.model.GetObjectResponse;
import software.amazon.awssdk.services.s3.model.HeadObjectRequest;
import software.amazon.awssdk.services.s3.model.HeadObjectResponse;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Request;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Response;
import software.amazon.awssdk.services.s3.model.PutObjectRequest;
import software.amazon.awssdk.services.s3.model.PutObjectResponse;
import software.amazon.awssdk.services.s3.model.S3Exception;

/** S3Proxy, a real S3 server, with its objects in memory. It checks signatures. */
public final class S3Server extends BucketServer {
  public static final String KEY_ID = "lading-test";
  public static final String SECRET = "a-secret-for-tests";

  private final BlobStore store = new TransientNio2BlobStore();
  private final S3Proxy server;

  /** S3Proxy tests an If-Match by itself, and then asks for a write with no condition. */
  @SuppressWarnings("ThreadLocalUsage")
  private final ThreadLocal<Version> tested = new ThreadLocal<>();

  public S3Server() {
    server =
        S3Proxy.builder()
            .blobStore(new Watched())
            .endpoint(URI.create("http://127.0.0.1:0"))
            .awsAuthentication(AuthenticationType.AWS_V2_OR_V4, KEY_ID, SECRET)
            // It knows no session tokens.
            .ignoreUnknownHeaders(true)
            .stopTimeout(0)
            .build();
    try {
      server.start();
    } catch (Exception e) {
      throw new IllegalStateException(e);
    }
  }

  public String endpoint() {
    return "http://127.0.0.1:" + server.getPort();
  }

  @Override
  public Map<String, String> environment() {
    return Map.of(
        "AWS_ENDPOINT_URL_S3",
        endpoint(),
        "AWS_REGION",
        "us-east-1",
        "AWS_ACCESS_KEY_ID",
        KEY_ID,
        "AWS_SECRET_ACCESS_KEY",
        SECRET,
        "AWS_EC2_METADATA_DISABLED",
        "true");
  }

  @Override
  public String createBucket(String name) {
    store.createContainer(name);
    return "s3://" + name;
  }

  @Override
  public void close() {
    try {
      server.stop();
    } catch (Exception e) {
      throw new IllegalStateException(e);
    }
  }

  private record Version(String key, String tag) {}

  private final class Watched extends ForwardingBlobStore {
    Watched() {
      super(store);
    }

    @Override
    public ListObjectsV2Response list(ListObjectsV2Request request) {
      check(Kind.LIST, request.prefix());
      return alone(() -> super.list(request));
    }

    @Override
    public HeadObjectResponse blobMetadata(HeadObjectRequest request) {
      check(Kind.FIND, request.key());
      tested.remove();
      HeadObjectResponse found = alone(() -> super.blobMetadata(request));
      if (StackWalker.getInstance().walk(all -> all.anyMatch(Watched::handlesPut))) {
        tested.set(new Version(request.key(), found.eTag()));
      }
      return found;
    }

    @Override
    public ResponseInputStream<GetObjectResponse> getBlob(GetObjectRequest request) {
      check(Kind.READ, request.key());
      ResponseInputStream<GetObjectResponse> whole = alone(() -> super.getBlob(request));
      return takesCut()
          ? new ResponseInputStream<>(
              whole.response(), ByteStreams.limit(whole, whole.response().contentLength() / 2))
          : whole;
    }

    @Override
    public PutObjectResponse putBlob(PutObjectRequest request, InputStream content) {
      check(Kind.WRITE, request.key());
      Version before = tested.get();
      tested.remove();
      return alone(
          () -> {
            if (before != null
                && before.key().equals(request.key())
                && request.ifNoneMatch() == null) {
              HeadObjectResponse now = store.blobMetadataIfPresent(request.bucket(), request.key());
              if (now == null || !now.eTag().equals(before.tag())) {
                throw failure(412, "PreconditionFailed");
              }
            }
            return super.putBlob(request, content);
          });
    }

    private static boolean handlesPut(StackWalker.StackFrame frame) {
      return frame.getMethodName().equals("handlePutBlob");
    }

    @Override
    public CopyObjectResponse copyBlob(CopyObjectRequest request) {
      check(Kind.COPY, request.sourceKey());
      return super.copyBlob(request);
    }

    @Override
    public DeleteObjectResponse removeBlob(DeleteObjectRequest request) {
      check(Kind.DELETE, request.key());
      return alone(() -> super.removeBlob(request));
    }

    /**
     * S3 tests a condition and writes in one step, and never shows half a write. This store would.
     */
    private <T> T alone(Supplier<T> request) {
      synchronized (store) {
        return request.get();
      }
    }

    private void check(Kind kind, String key) {
      int status = admit(kind, key == null ? "" : key);
      if (status != 0) {
        throw failure(status, status == 403 ? "AccessDenied" : "SlowDown");
      }
    }

    private static RuntimeException failure(int status, String code) {
      return S3Exception.builder()
          .statusCode(status)
          .awsErrorDetails(AwsErrorDetails.builder().errorCode(code).errorMessage(code).build())
          .build();
    }
  }
}
