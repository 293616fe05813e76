package dev.lading.storage.azure;

import com.azure.core.exception.ClientAuthenticationException;
import com.azure.core.http.HttpClient;
import com.azure.core.http.jdk.httpclient.JdkHttpClientBuilder;
import com.azure.core.http.rest.PagedIterable;
import com.azure.core.http.rest.PagedResponse;
import com.azure.core.util.Context;
import com.azure.storage.blob.BlobContainerClient;
import com.azure.storage.blob.models.BlobItem;
import com.azure.storage.blob.models.BlobItemProperties;
import com.azure.storage.blob.models.BlobListDetails;
import com.azure.storage.blob.models.BlobProperties;
import com.azure.storage.blob.models.BlobRange;
import com.azure.storage.blob.models.BlobRequestConditions;
import com.azure.storage.blob.models.BlobStorageException;
import com.azure.storage.blob.models.ListBlobsOptions;
import com.azure.storage.blob.models.ParallelTransferOptions;
import com.azure.storage.blob.options.BlobInputStreamOptions;
import com.azure.storage.blob.options.BlobParallelUploadOptions;
import dev.lading.storage.Bucket;
import dev.lading.storage.Payload;
import java.io.InputStream;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.jspecify.annotations.Nullable;

/** A container, through the Blob API, which every kind of account has. A version is an ETag. */
public final class AzureBucket implements Bucket {
  /** The client keeps in memory what it may have to send again. */
  private static final long BLOCK_BYTES = 4L << 20;

  private final BlobContainerClient container;

  /** Opens {@code container@account.dfs.core.windows.net}. */
  public AzureBucket(String authority, Map<String, String> variables, @Nullable String token) {
    this(authority, variables, token, new JdkHttpClientBuilder().build());
  }

  AzureBucket(
      String authority, Map<String, String> variables, @Nullable String token, HttpClient http) {
    this.container = AzureClients.container(authority, variables, token, http);
  }

  @Override
  public Page list(String prefix, boolean recursive, @Nullable String next) {
    ListBlobsOptions options =
        new ListBlobsOptions()
            .setPrefix(prefix)
            .setDetails(new BlobListDetails().setRetrieveMetadata(true));
    PagedIterable<BlobItem> pages =
        recursive
            ? container.listBlobs(options, null)
            : container.listBlobsByHierarchy("/", options, null);
    PagedResponse<BlobItem> page =
        (next == null ? pages.iterableByPage() : pages.iterableByPage(next)).iterator().next();
    return new Page(
        page.getValue().stream()
            .filter(item -> !item.isPrefix() && !isFolder(item.getMetadata()))
            .map(AzureBucket::entry)
            .toList(),
        page.getValue().stream().filter(BlobItem::isPrefix).map(BlobItem::getName).toList(),
        page.getContinuationToken());
  }

  @Override
  public Optional<Entry> find(String key) {
    BlobProperties blob = container.getBlobClient(key).getProperties();
    return isFolder(blob.getMetadata())
        ? Optional.empty()
        : Optional.of(
            new Entry(
                key,
                blob.getBlobSize(),
                blob.getLastModified().toInstant(),
                Entry.unquoted(blob.getETag())));
  }

  @Override
  public InputStream open(Entry object, long start, long end) {
    return container
        .getBlobClient(object.key())
        .openInputStream(
            new BlobInputStreamOptions()
                .setRange(new BlobRange(start, end - start))
                .setRequestConditions(at(object.version())));
  }

  @Override
  public void upload(String key, Payload content, @Nullable String version) {
    container
        .getBlobClient(key)
        .uploadWithResponse(
            new BlobParallelUploadOptions(content.open())
                .setParallelTransferOptions(
                    new ParallelTransferOptions()
                        .setMaxSingleUploadSizeLong(BLOCK_BYTES)
                        .setBlockSizeLong(BLOCK_BYTES)
                        .setMaxConcurrency(2))
                .setRequestConditions(
                    version == null
                        ? new BlobRequestConditions().setIfNoneMatch("*")
                        : at(version)),
            null,
            Context.NONE);
  }

  /** Azure's copies go on in the background or need a signed source, so the bytes are uploaded. */
  @Override
  public boolean copy(Entry object, String key) {
    return false;
  }

  @Override
  public void delete(Entry object) {
    container
        .getBlobClient(object.key())
        .deleteWithResponse(null, at(object.version()), null, Context.NONE);
  }

  @Override
  public Failure explain(Exception failure) {
    BlobStorageException answer =
        ExceptionUtils.throwableOfType(failure, BlobStorageException.class);
    if (answer != null) {
      return Failure.answered(
          answer.getStatusCode(), Objects.toString(answer.getErrorCode(), null));
    }
    return ExceptionUtils.indexOfType(failure, ClientAuthenticationException.class) >= 0
        ? new Failure(401, "no Azure identity, key or token was found, or it was turned down")
        : new Failure(Failure.NO_ANSWER, ExceptionUtils.getRootCauseMessage(failure));
  }

  /** An account with a hierarchical namespace shows each folder as an empty blob. */
  private static boolean isFolder(@Nullable Map<String, String> metadata) {
    return metadata != null && "true".equals(metadata.get("hdi_isfolder"));
  }

  private static Entry entry(BlobItem item) {
    BlobItemProperties blob = item.getProperties();
    return new Entry(
        item.getName(),
        blob.getContentLength(),
        blob.getLastModified().toInstant(),
        Entry.unquoted(blob.getETag()));
  }

  private static BlobRequestConditions at(String version) {
    return new BlobRequestConditions().setIfMatch('"' + version + '"');
  }
}
