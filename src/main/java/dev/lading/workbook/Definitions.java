package dev.lading.workbook;

import dev.lading.project.Outline;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.apache.poi.ss.usermodel.Workbook;

/** An open workbook whose sheets are read as {@link Form}s. */
final class Definitions {
  /** Names that no sheet of attributes can have. */
  static final Set<String> RESERVED =
      Set.of("schemas", "_schemas", "_domain", "_folders", "_policies");

  private final Path file;
  private final Book book;
  private final Findings findings;
  private final Map<String, String> sheets = new HashMap<>();
  private final Set<String> taken = new HashSet<>(RESERVED);
  private final Set<String> read = new HashSet<>();
  private boolean labelled;

  Definitions(Path file, Book book, Findings findings) {
    this.file = file;
    this.book = book;
    this.findings = findings;
    book.tabs().forEach(tab -> sheets.putIfAbsent(folded(tab.name()), tab.name()));
  }

  static String folded(String name) {
    return Cells.tidy(name).toLowerCase(Locale.ROOT);
  }

  boolean has(Form form) {
    return sheet(form).isPresent();
  }

  /** Whether the form's sheet has a key in some cell. */
  boolean hasKey(Form form, String key) throws IOException {
    return has(form)
        && lines(sheet(form).orElseThrow()).stream()
            .anyMatch(line -> line.cells().stream().anyMatch(key::equalsIgnoreCase));
  }

  /** The entries of the form's sheet; none if there is no such sheet. */
  List<Entry> entries(Form form) throws IOException {
    Optional<String> sheet = sheet(form);
    if (sheet.isEmpty()) {
      return List.of();
    }
    taken.add(folded(sheet.get()));
    Header header = header(form, sheet.get());
    List<Entry> entries = header.entries(true);
    labelled = header.isLabelled();
    return entries;
  }

  /** The entries of the sheet that a row of the sheet last read names, if there is one. */
  Optional<List<Entry>> attributes(Form form, Entry owner) throws IOException {
    String name = folded(owner.cell(Form.NAME));
    String cut = name.substring(0, Math.min(name.length(), Workbook.MAX_SENSITIVE_SHEET_NAME_LEN));
    String sheet = taken.contains(name) ? null : sheets.getOrDefault(name, sheets.get(cut));
    return sheet == null ? Optional.empty() : Optional.of(header(form, sheet).entries(labelled));
  }

  /** Those of the sheets that nothing has read so far which have a privacy rule. */
  List<String> unreadPrivateSheets() throws IOException {
    List<String> found = new ArrayList<>();
    for (Book.Tab tab : book.tabs()) {
      if (!read.contains(tab.name()) && !taken.contains(folded(tab.name()))) {
        // What else is wrong with such a sheet is of no account.
        Header header = new Header(Form.ATTRIBUTES, tab.name(), lines(tab.name()), new Findings());
        if (header.entries(labelled).stream().anyMatch(Definitions::isPrivate)) {
          found.add(tab.name());
        }
      }
    }
    return found;
  }

  /** Notes would pass for a sheet without keys, but that they name no type. */
  private static boolean isPrivate(Entry row) {
    boolean isAttribute =
        row.cell("_type").isEmpty() || Outline.isBuiltInType(folded(row.cell("_type")));
    return isAttribute && !row.cell(Form.PRIVACY).matches("(?i)(NONE)?");
  }

  private Optional<String> sheet(Form form) {
    return form.names().stream()
        .map(name -> sheets.get(folded(name)))
        .filter(Objects::nonNull)
        .findFirst();
  }

  private Header header(Form form, String sheet) throws IOException {
    read.add(sheet);
    return new Header(form, file + ", sheet " + sheet, lines(sheet), findings);
  }

  private List<Book.Line> lines(String sheet) throws IOException {
    List<Book.Line> lines = new ArrayList<>();
    try (Book.Cursor rows = book.rows(sheet)) {
      for (Book.Line line = rows.next(); line != null; line = rows.next()) {
        List<String> cells = line.cells().stream().map(Cells::tidy).toList();
        if (cells.stream().anyMatch(cell -> !cell.isEmpty())) {
          lines.add(new Book.Line(line.number(), cells, line.numbers()));
        }
      }
    }
    return lines;
  }
}
