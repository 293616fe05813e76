package dev.lading.format;

import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A record as it was read, which outlasts its reader's next move. One with a problem has no fields.
 *
 * @param text is asked for only a few records, and costs much where the file is no text
 * @param size about how many characters it holds
 */
public record Entry(
    long line,
    Supplier<String> text,
    int size,
    Value.@Nullable Fields fields,
    @Nullable String problem) {}
