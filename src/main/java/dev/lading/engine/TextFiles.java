package dev.lading.engine;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lading.format.BrokenFileException;
import dev.lading.storage.Sealed;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStreamWriter;
import java.io.PushbackReader;
import java.io.Reader;
import java.io.Writer;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.channels.ReadableByteChannel;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CoderResult;
import java.nio.file.Path;

/** Reads bytes as text, and never puts a stand-in for those that are invalid. */
final class TextFiles {
  private static final char BYTE_ORDER_MARK = '\uFEFF';

  private TextFiles() {}

  static Reader open(Path utf8) throws IOException {
    PushbackReader reader = new PushbackReader(reader(utf8, UTF_8));
    try {
      int first = reader.read();
      if (first >= 0 && first != BYTE_ORDER_MARK) {
        reader.unread(first);
      }
      return reader;
    } catch (IOException e) {
      reader.close();
      throw e;
    }
  }

  /** Some of a file's bytes, or fewer at its end. */
  static byte[] bytes(Path file, long from, int most) throws IOException {
    try (InputStream input = Sealed.read(file)) {
      input.skipNBytes(from);
      return input.readNBytes(most);
    }
  }

  static Writer create(Path utf8) throws IOException {
    return new BufferedWriter(new OutputStreamWriter(Sealed.write(utf8), UTF_8.newEncoder()));
  }

  static void copyAsUtf8(Path file, Charset charset, Path copy) throws IOException {
    try (Reader reader = reader(file, charset);
        Writer writer = create(copy)) {
      reader.transferTo(writer);
    } catch (CharacterCodingException e) {
      throw undecodable(file, charset);
    }
  }

  /** Reads the file again to find the line, which a decoder that reads ahead cannot tell. */
  static BrokenFileException undecodable(Path file, Charset charset) throws IOException {
    CharsetDecoder decoder = charset.newDecoder();
    ByteBuffer bytes = ByteBuffer.allocate(8192);
    CharBuffer text = CharBuffer.allocate(2 * bytes.capacity());
    long line = 1;
    try (ReadableByteChannel channel = Sealed.channel(file)) {
      CoderResult result = CoderResult.UNDERFLOW;
      while (!result.isError() && channel.read(bytes) > 0) {
        result = decoder.decode(bytes.flip(), text.clear(), false);
        bytes.compact();
        line += text.flip().chars().filter(character -> character == '\n').count();
      }
    }
    return notText(line, charset);
  }

  static BrokenFileException notText(long line, Charset charset) {
    return new BrokenFileException(
        ("line %s is not valid %s; set the table's encoding key, or autoload's --encoding, to the"
                + " file's own (such as windows-1252 or UTF-16)")
            .formatted(line, charset.name()));
  }

  /** Keeps a byte-order mark. */
  static Reader reader(Path file, Charset charset) throws IOException {
    return new InputStreamReader(Sealed.read(file), charset.newDecoder());
  }
}
