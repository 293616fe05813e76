package dev.lading.infer;

import dev.lading.project.Format;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A file's name, taken apart: {@code orders_20240301_1200.csv.gz} has the stem {@code orders}.
 *
 * @param extension in lower case and without a compression's, or empty
 */
public record FileName(String stem, boolean stampFirst, String extension) {
  public static final Set<String> COMPRESSIONS = Set.of("gz", "gzip", "zst", "zstd", "bz2", "zip");
  private static final Set<String> WORKBOOKS = Set.of("xlsx", "xlsm", "xls");
  private static final Set<String> ANY_TEXT = Set.of("", "txt", "dat");
  private static final Set<String> NOTES = Set.of("readme", "license", "licence", "notice");
  private static final Set<String> UNFINISHED =
      Set.of(
          "part",
          "partial",
          "filepart",
          "tmp",
          "temp",
          "crdownload",
          "download",
          "swp",
          "uploading",
          "inprogress",
          "_copying_");

  private static final Pattern EXTENSION = Pattern.compile("(?:\\.snappy)?\\.(\\p{Alpha}\\w*)$");
  private static final Pattern LEADING_STAMP = Pattern.compile("^\\d{4}[-_.\\dT]*[-_. ](?=\\D)");
  private static final String MONTH =
      "(?i:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
          + "|sep(?:t|tember)?|oct(?:ober)?|(?:nov|dec)(?:ember)?)";
  private static final Pattern TRAILING_STAMP =
      Pattern.compile(
          "(?:(?:^|[-_. (]+)\\d|(?<!\\d)\\d{6}|[-_. (]+(?:\\d\\d?[-_. ]?)?"
              + MONTH
              + "[-_. ]?(?:\\d\\d?[-_. ,]+)?\\d{4})[-_. :+()\\dTZ]*(?:at [\\d.]+)?(?:(?<=\\d)\\h?[AP]M)?$"
              + "|[-_.](?:\\d+-)?\\p{XDigit}{8}(?:-\\p{XDigit}{4}){3}-\\p{XDigit}{12}.*$");
  private static final Pattern SPECIAL = Pattern.compile("[\\\\.\\[\\]{}()*+?^$|]");

  private static final String STAMP_BEFORE = "\\d[-_.\\dT]*[-_. ]";
  private static final String STAMP_AFTER = "([-_.]\\d[-_.\\dTZ]*)?";

  public static FileName of(String name) {
    String rest = name;
    String extension = "";
    for (Matcher end = EXTENSION.matcher(rest);
        extension.isEmpty() && end.find();
        end.reset(rest)) {
      String found = end.group(1).toLowerCase(Locale.ROOT);
      extension = COMPRESSIONS.contains(found) ? "" : found;
      rest = rest.substring(0, end.start());
    }
    String stem = TRAILING_STAMP.matcher(rest).replaceFirst("");
    Matcher leading = LEADING_STAMP.matcher(stem);
    return leading.find()
        ? new FileName(stem.substring(leading.end()), true, extension)
        : new FileName(stem, false, extension);
  }

  /** Whether the name marks a file that is hidden, or still on its way. */
  public static boolean isNotReady(String name) {
    String last = name.substring(name.lastIndexOf('.') + 1).toLowerCase(Locale.ROOT);
    return List.of(".", "_", "~").stream().anyMatch(name::startsWith)
        || name.endsWith("~")
        || (name.contains(".") && UNFINISHED.contains(last));
  }

  /**
   * Whether inference wrote this pattern. No person meant such a one to keep files out, so its
   * table also takes the files that have its name in a rarer spelling.
   */
  public static boolean isInferred(String pattern) {
    return pattern.contains(STAMP_AFTER) && pattern.endsWith("(\\.gz)?");
  }

  /**
   * The file name in a path. A sheet, as in {@code book.xlsx/North}, is {@code book_North.xlsx}.
   */
  public static String in(String path) {
    int last = path.lastIndexOf('/');
    String name = path.substring(last + 1);
    if (last < 0) {
      return name;
    }
    FileName parent = of(path.substring(path.lastIndexOf('/', last - 1) + 1, last));
    return parent.isWorkbook() ? parent.stem + "_" + name + "." + parent.extension : name;
  }

  /** The format that the extension says, if it says one. */
  public @Nullable Format format() {
    return switch (extension) {
      case "csv", "tsv", "psv", "dsv", "tab" -> Format.DSV;
      case "json", "jsonl", "ndjson" -> Format.JSON;
      case "xml" -> Format.XML;
      case "parquet" -> Format.PARQUET;
      case "avro" -> Format.AVRO;
      default -> null;
    };
  }

  public boolean isWorkbook() {
    return WORKBOOKS.contains(extension);
  }

  public boolean isData() {
    return (format() != null || isWorkbook() || ANY_TEXT.contains(extension))
        && !NOTES.contains(stem.toLowerCase(Locale.ROOT));
  }

  /** The table's name. Files named by a stamp alone make a table called as their domain is. */
  public String table(String domain) {
    String name = ColumnNames.clean(stem, ColumnNames.clean(domain, "data"));
    // A table's file must not start with an underscore, as the domain's own file does.
    return (name.startsWith("_") ? "t" + name : name).toLowerCase(Locale.ROOT);
  }

  /** A pattern for this file and its like, which takes no other table's files. */
  public String pattern() {
    return (stampFirst ? STAMP_BEFORE : "")
        + (stem.isEmpty() ? "\\d+" : SPECIAL.matcher(stem).replaceAll("\\\\$0"))
        + STAMP_AFTER
        + (extension.isEmpty() ? "" : "\\." + extension)
        + "(\\.gz)?";
  }
}
