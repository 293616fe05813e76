package dev.lading.warehouse.iceberg;

import static java.util.Objects.requireNonNull;

import dev.lading.error.LadingException;
import dev.lading.storage.Content;
import dev.lading.storage.Storage;
import dev.lading.storage.StoredFile;
import java.io.ByteArrayOutputStream;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.iceberg.CatalogProperties;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.inmemory.InMemoryInputFile;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.io.PositionOutputStream;
import org.apache.iceberg.io.SeekableInputStream;
import org.jspecify.annotations.Nullable;

/**
 * Lets Iceberg's library keep its metadata wherever a {@link Storage} reaches. Each file passes
 * through memory whole, so data files do not come this way.
 */
public final class StorageFileIO implements FileIO {
  private static final long serialVersionUID = 1L;
  private static final String LOAN = "lading.storage";
  private static final Map<String, Storage> LENT = new ConcurrentHashMap<>();

  private transient @Nullable Storage storage;

  /** For a catalog that makes its own, by the class's name. */
  public StorageFileIO() {}

  StorageFileIO(Storage storage) {
    this.storage = storage;
  }

  /** Lends a storage to the instances that a catalog makes from these properties. */
  record Loan(String key) implements AutoCloseable {
    static Loan of(Storage storage) {
      Loan loan = new Loan(UUID.randomUUID().toString());
      LENT.put(loan.key(), storage);
      return loan;
    }

    Map<String, String> properties() {
      return Map.of(CatalogProperties.FILE_IO_IMPL, StorageFileIO.class.getName(), LOAN, key);
    }

    @Override
    public void close() {
      LENT.remove(key);
    }
  }

  /** A location as a storage knows it. Hadoop's engines spell some with schemes of their own. */
  static String path(String location) {
    return location.replaceFirst("^file:/+", "/").replaceFirst("^s3[an]://", "s3://");
  }

  static StoredFile require(Storage storage, String location) {
    return storage
        .find(path(location))
        .orElseThrow(() -> new NotFoundException("%s is missing", location));
  }

  /** Writes a file whose name is unique to its writer. */
  static void create(Storage storage, String location, Content content) {
    if (!storage.put(path(location), content, null)) {
      throw LadingException.passing("Cannot write " + location + ". Run again.", null);
    }
  }

  @Override
  public void initialize(Map<String, String> properties) {
    storage = LENT.get(properties.get(LOAN));
  }

  @Override
  public Map<String, String> properties() {
    return Map.of();
  }

  @Override
  public InputFile newInputFile(String location) {
    return new Input(requireNonNull(storage), location);
  }

  @Override
  public OutputFile newOutputFile(String location) {
    return new Output(requireNonNull(storage), location);
  }

  @Override
  public void deleteFile(String location) {
    Storage files = requireNonNull(storage);
    files.find(path(location)).ifPresent(files::delete);
  }

  private record Input(Storage storage, String location) implements InputFile {
    @Override
    public long getLength() {
      return require(storage, location).size();
    }

    @Override
    public SeekableInputStream newStream() {
      return new InMemoryInputFile(location, storage.read(require(storage, location))).newStream();
    }

    @Override
    public boolean exists() {
      return storage.find(path(location)).isPresent();
    }
  }

  private record Output(Storage storage, String location) implements OutputFile {
    @Override
    public PositionOutputStream create() {
      return new Upload(this);
    }

    /** Iceberg asks for this to save a request, and gives a name that nothing has had. */
    @Override
    public PositionOutputStream createOrOverwrite() {
      return create();
    }

    @Override
    public InputFile toInputFile() {
      return new Input(storage, location);
    }
  }

  private static final class Upload extends PositionOutputStream {
    private final Output file;
    private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    private boolean closed;

    Upload(Output file) {
      this.file = file;
    }

    @Override
    public long getPos() {
      return bytes.size();
    }

    @Override
    public void write(int value) {
      bytes.write(value);
    }

    @Override
    public void write(byte[] values, int offset, int length) {
      bytes.write(values, offset, length);
    }

    @Override
    public void close() {
      if (!closed) {
        StorageFileIO.create(file.storage(), file.location(), bytes::writeTo);
        closed = true;
      }
    }
  }
}
