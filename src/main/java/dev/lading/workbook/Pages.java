package dev.lading.workbook;

import dev.lading.error.LadingException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipArchiveOutputStream;
import org.apache.poi.ss.SpreadsheetVersion;
import org.apache.poi.ss.usermodel.Cell;
import org.apache.poi.ss.usermodel.CellStyle;
import org.apache.poi.ss.usermodel.DataValidation;
import org.apache.poi.ss.usermodel.DataValidationHelper;
import org.apache.poi.ss.usermodel.FillPatternType;
import org.apache.poi.ss.usermodel.Font;
import org.apache.poi.ss.usermodel.IndexedColors;
import org.apache.poi.ss.usermodel.Row;
import org.apache.poi.ss.usermodel.Sheet;
import org.apache.poi.ss.usermodel.VerticalAlignment;
import org.apache.poi.ss.usermodel.Workbook;
import org.apache.poi.ss.util.CellRangeAddressList;
import org.apache.poi.xssf.usermodel.XSSFWorkbook;

/** The sheets of a workbook that is to be written, and how they look. */
final class Pages {
  private static final int HEADER_ROWS = 2;
  private static final int MAX_WIDTH = 50;
  private static final int UNITS_PER_CHARACTER = 256;

  /** Leaves room in a sheet's 31 characters for a number. */
  private static final int STEM_LENGTH = 25;

  /** A zip has the local time of each entry. */
  private static final LocalDateTime ENTRY_TIME = LocalDateTime.of(2000, 1, 1, 12, 0);

  private static final List<String> COMMON_TYPES =
      List.of(
          "string", "long", "int", "decimal", "double", "boolean", "date", "timestamp", "struct");

  private record Page(String name, Form form, List<Map<String, String>> rows) {}

  private record Styles(CellStyle header, CellStyle text) {}

  private final List<Page> pages = new ArrayList<>();

  /** Excel keeps the name History for itself. */
  private final Set<String> names = new HashSet<>(Set.of("history"));

  Pages() {
    names.addAll(Definitions.RESERVED);
  }

  void add(Form form, List<Map<String, String>> rows) {
    add(form.names().get(0), form, rows);
  }

  void add(String name, Form form, List<Map<String, String>> rows) {
    pages.add(new Page(name, form, rows));
  }

  /** Moves a name from an outline into its row, and returns that of the row's own sheet. */
  String name(Map<String, Object> outline, String key, Map<String, String> row) {
    String name = Tree.text(outline, key);
    // A cell would read _x000D_ as the character of that code.
    String safe =
        Cells.tidy(
            name.replaceAll("[^\\p{L}\\p{N}_ .-]", "_").replaceAll("_x(?=\\p{XDigit}{4})", "_X"));
    String stem = safe.substring(0, Math.min(safe.length(), STEM_LENGTH));
    String sheet = safe;
    for (int number = 2;
        sheet.isEmpty()
            || sheet.length() >= Workbook.MAX_SENSITIVE_SHEET_NAME_LEN
            || !names.add(Definitions.folded(sheet));
        number++) {
      sheet = stem + "_" + number;
    }
    row.put(Form.NAME, sheet);
    if (Cells.keeps(name)) {
      outline.remove(key);
      row.put(Form.LONG_NAME, sheet.equals(name) ? "" : name);
    }
    return sheet;
  }

  byte[] toXlsx() throws IOException {
    try (XSSFWorkbook workbook = new XSSFWorkbook()) {
      // The same YAML gives the same bytes, so that only an edited workbook is backed up.
      workbook.getProperties().getCoreProperties().setCreated(Optional.empty());
      Styles styles = styles(workbook);
      pages.forEach(page -> write(page, workbook.createSheet(page.name()), styles));
      ByteArrayOutputStream bytes = new ByteArrayOutputStream();
      try (ZipArchiveOutputStream zip = undated(bytes)) {
        workbook.write(zip);
      }
      return bytes.toByteArray();
    }
  }

  private static ZipArchiveOutputStream undated(OutputStream bytes) {
    return new ZipArchiveOutputStream(bytes) {
      @Override
      public void putArchiveEntry(ZipArchiveEntry entry) throws IOException {
        entry.setTime(ENTRY_TIME.atZone(ZoneId.systemDefault()).toInstant().toEpochMilli());
        super.putArchiveEntry(entry);
      }
    };
  }

  private static Styles styles(Workbook workbook) {
    // In a cell formatted as text, what starts with = stays text when it is edited too.
    CellStyle text = workbook.createCellStyle();
    text.setDataFormat(workbook.createDataFormat().getFormat("@"));
    text.setVerticalAlignment(VerticalAlignment.TOP);
    text.setWrapText(true);
    Font bold = workbook.createFont();
    bold.setBold(true);
    CellStyle header = workbook.createCellStyle();
    header.setFont(bold);
    header.setFillForegroundColor(IndexedColors.PALE_BLUE.getIndex());
    header.setFillPattern(FillPatternType.SOLID_FOREGROUND);
    return new Styles(header, text);
  }

  private static void write(Page page, Sheet sheet, Styles styles) {
    List<Form.Field> fields = page.form().written();
    List<List<String>> lines = new ArrayList<>();
    lines.add(fields.stream().map(Form.Field::key).toList());
    lines.add(fields.stream().map(Form.Field::label).toList());
    for (Map<String, String> row : page.rows()) {
      lines.add(fields.stream().map(field -> row.getOrDefault(field.key(), "")).toList());
    }
    for (int number = 0; number < lines.size(); number++) {
      CellStyle style = number < HEADER_ROWS ? styles.header() : styles.text();
      write(lines.get(number), sheet.createRow(number), style);
    }
    for (int column = 0; column < fields.size(); column++) {
      int width = 0;
      for (List<String> line : lines) {
        width = Math.max(width, line.get(column).length());
      }
      List<String> choices = page.form().choices(fields.get(column));
      width = choices.stream().mapToInt(String::length).reduce(width, Math::max);
      sheet.setDefaultColumnStyle(column, styles.text());
      sheet.setColumnWidth(column, (Math.min(width, MAX_WIDTH) + 3) * UNITS_PER_CHARACTER);
      offer(sheet, column, fields.get(column).key().equals("_type") ? COMMON_TYPES : choices);
    }
    sheet.createFreezePane(1, HEADER_ROWS);
  }

  private static void write(List<String> texts, Row row, CellStyle style) {
    for (int column = 0; column < texts.size(); column++) {
      String text = texts.get(column);
      if (text.length() > Cells.MAX_LENGTH) {
        throw LadingException.configuration(
            "'%s' has more keys than a cell's %d characters can hold. Move its SQL to a file."
                .formatted(texts.get(0), Cells.MAX_LENGTH));
      }
      if (!text.isEmpty()) {
        Cell cell = row.createCell(column);
        cell.setCellStyle(style);
        cell.setCellValue(text);
      }
    }
  }

  /** The list only offers, since a cell may also hold a variable. */
  private static void offer(Sheet sheet, int column, List<String> choices) {
    if (!choices.isEmpty()) {
      DataValidationHelper helper = sheet.getDataValidationHelper();
      int lastRow = SpreadsheetVersion.EXCEL2007.getLastRowIndex();
      DataValidation list =
          helper.createValidation(
              helper.createExplicitListConstraint(choices.toArray(String[]::new)),
              new CellRangeAddressList(HEADER_ROWS, lastRow, column, column));
      sheet.addValidationData(list);
    }
  }
}
