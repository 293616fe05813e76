package dev.lading.warehouse.sql;

import dev.lading.engine.Untouched;
import dev.lading.engine.Workers;
import dev.lading.error.LadingException;
import dev.lading.warehouse.Originals;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * Makes one upload of many text files. Their values stay byte for byte. Headers and blank lines go,
 * and each record ends with a line feed, so that no reader has to guess at either.
 */
final class JoinedText {
  private final Untouched.Shape shape;
  private final OutputStream output;
  private final byte[] buffer = new byte[1 << 16];
  private boolean inHeader;
  private boolean inRecord;
  private boolean quoted;

  private JoinedText(Untouched.Shape shape, OutputStream output) {
    this.shape = shape;
    this.output = output;
  }

  static Originals of(Originals originals, Path joined) {
    Untouched.Shape shape = originals.shape();
    try (OutputStream output = new BufferedOutputStream(Files.newOutputStream(joined))) {
      JoinedText text = new JoinedText(shape, output);
      for (Originals.File file : originals.files()) {
        text.append(file.content().plain());
      }
    } catch (IOException e) {
      throw LadingException.failure("Cannot gather the files in " + joined, e);
    }
    Untouched.Shape headless =
        new Untouched.Shape(shape.kind(), shape.separator(), false, shape.fields());
    Untouched content = new Untouched(headless, joined, true, originals.records(), true);
    return new Originals(
        headless,
        originals.columns(),
        originals.emptyIsNull(),
        List.of(new Originals.File(joined.toString(), joined, content)));
  }

  private void append(Path file) throws IOException {
    inHeader = shape.header();
    try (InputStream input = Files.newInputStream(file)) {
      for (int length = input.read(buffer); length >= 0; length = input.read(buffer)) {
        copy(buffer, length);
        Workers.stopIfInterrupted();
      }
    }
    copy(new byte[] {'\n'}, 1);
  }

  private void copy(byte[] bytes, int length) throws IOException {
    boolean hasQuotes = shape.kind() == Untouched.Kind.CSV;
    int kept = 0;
    for (int index = 0; index < length; index++) {
      byte next = bytes[index];
      boolean ends = !quoted && (next == '\n' || next == '\r');
      if (!inHeader && (inRecord || !ends)) {
        bytes[kept++] = ends ? (byte) '\n' : next;
      }
      quoted ^= hasQuotes && next == '"';
      inHeader &= !(ends && inRecord);
      inRecord = !ends;
    }
    output.write(bytes, 0, kept);
  }
}
