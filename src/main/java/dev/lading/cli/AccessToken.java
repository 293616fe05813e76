package dev.lading.cli;

import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** An HTTP client would quote a token that it cannot send, so none such may get that far. */
final class AccessToken implements ITypeConverter<String> {
  @Override
  public String convert(String text) {
    String token = text.strip();
    if (!token.matches("[ -~]*")) {
      throw new TypeConversionException(
          "the token has a line break or another odd character in it. Copy it again.");
    }
    return token;
  }
}
