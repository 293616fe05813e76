package dev.lading.workbook;

import dev.lading.format.BrokenFileException;
import dev.lading.storage.Sealed;
import java.io.IOException;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import javax.xml.stream.XMLStreamException;
import org.apache.commons.compress.archivers.zip.ZipFile;
import org.apache.poi.openxml4j.exceptions.InvalidFormatException;
import org.apache.poi.openxml4j.opc.OPCPackage;
import org.apache.poi.openxml4j.opc.PackagePart;
import org.apache.poi.openxml4j.opc.PackageRelationship;
import org.apache.poi.openxml4j.util.ZipFileZipEntrySource;
import org.apache.poi.openxml4j.util.ZipSecureFile;
import org.apache.poi.ss.usermodel.BuiltinFormats;
import org.apache.poi.ss.util.CellAddress;
import org.apache.poi.ss.util.CellRangeAddress;
import org.jspecify.annotations.Nullable;

/**
 * An .xlsx file, of which only the shared strings are held in memory. POI's own sheet handler is
 * not used, since it yields what a cell displays and not its value.
 */
final class StreamedBook implements Book {
  static {
    // Each sheet is a file.
    ZipSecureFile.setMaxFileCount(100_000);
  }

  private final Path file;
  private final OPCPackage archive;
  private final List<Tab> tabs = new ArrayList<>();
  private final Map<String, PackagePart> sheets = new HashMap<>();
  private final List<CellText> styles = new ArrayList<>();
  private final List<String> strings = new ArrayList<>();
  private @Nullable XmlPart unreadStrings;
  private @Nullable LoadedBook calculator;
  private boolean from1904;

  /** Whether its writer left the formulas to whoever opens it. */
  private boolean uncalculated;

  private StreamedBook(Path file, OPCPackage archive) {
    this.file = file;
    this.archive = archive;
  }

  static StreamedBook open(Path file) throws IOException {
    StreamedBook book = null;
    try {
      book = new StreamedBook(file, archive(file));
      book.readContents();
      return book;
    } catch (IOException | InvalidFormatException | XMLStreamException | RuntimeException e) {
      if (book != null) {
        book.close();
      }
      throw Book.damaged(e);
    }
  }

  private static OPCPackage archive(Path file) throws IOException {
    SeekableByteChannel bytes = Sealed.channel(file);
    try {
      ZipFile zip = ZipFile.builder().setSeekableByteChannel(bytes).get();
      return OPCPackage.open(new ZipFileZipEntrySource(zip));
    } catch (IOException | InvalidFormatException | RuntimeException e) {
      bytes.close();
      throw Book.damaged(e);
    }
  }

  private void readContents() throws IOException, InvalidFormatException, XMLStreamException {
    PackagePart main = null;
    for (PackageRelationship link : archive.getRelationships()) {
      if (link.getRelationshipType().endsWith("/officeDocument")) {
        main = archive.getPart(link);
      }
    }
    if (main == null || !main.getContentType().matches(".*(spreadsheetml|ms-excel).*\\+xml")) {
      throw new BrokenFileException("it is not an Excel workbook (.xlsx or .xls)");
    }
    try (XmlPart xml = new XmlPart(main)) {
      while (xml.next()) {
        if (xml.is("workbookPr")) {
          from1904 |= isTrue(xml.attribute("date1904", "0"));
        } else if (xml.is("calcPr")) {
          uncalculated = isTrue(xml.attribute("fullCalcOnLoad", "0"));
        } else if (xml.is("sheet") && !xml.attribute("id", "").isEmpty()) {
          String name = xml.attribute("name", "");
          tabs.add(new Tab(name, xml.attribute("state", "visible").equals("visible")));
          sheets.put(name, main.getRelatedPart(main.getRelationship(xml.attribute("id"))));
        }
      }
    }
    for (PackageRelationship link : main.getRelationships()) {
      if (link.getRelationshipType().endsWith("/styles")) {
        readStyles(main.getRelatedPart(link));
      } else if (link.getRelationshipType().endsWith("/sharedStrings")) {
        unreadStrings = new XmlPart(main.getRelatedPart(link));
      }
    }
  }

  private void readStyles(PackagePart part) throws IOException, XMLStreamException {
    Map<Integer, String> formats = new HashMap<>();
    try (XmlPart xml = new XmlPart(part)) {
      while (xml.nextWithin("cellXfs")) {
        if (xml.is("numFmt")) {
          formats.put(formatId(xml), xml.attribute("formatCode", ""));
        } else if (xml.is("cellXfs")) {
          styles.clear();
        } else if (xml.is("xf")) {
          int id = formatId(xml);
          String format = formats.getOrDefault(id, BuiltinFormats.getBuiltinFormat(id));
          styles.add(CellText.of(id, format, from1904));
        }
      }
    }
  }

  private static int formatId(XmlPart xml) {
    return Integer.parseInt(xml.attribute("numFmtId", "0"));
  }

  private static boolean isTrue(String value) {
    return value.equals("1") || value.equals("true");
  }

  /** Reads only as far as is needed, so that a look at a first row stays cheap. */
  private String sharedString(int index) throws XMLStreamException {
    while (index >= strings.size() && unreadStrings != null && unreadStrings.next()) {
      if (unreadStrings.is("si")) {
        strings.add(unreadStrings.richText());
      }
    }
    return strings.get(index);
  }

  @Override
  public List<Tab> tabs() {
    return tabs;
  }

  @Override
  public Cursor rows(String sheet) throws IOException {
    try {
      return new SheetCursor(sheet, new XmlPart(Objects.requireNonNull(sheets.get(sheet))));
    } catch (IOException | XMLStreamException e) {
      throw Book.damaged(e);
    }
  }

  @Override
  public void close() throws IOException {
    archive.revert();
    if (unreadStrings != null) {
      unreadStrings.close();
    }
    if (calculator != null) {
      calculator.close();
    }
  }

  private final class SheetCursor implements Cursor {
    private final String sheet;
    private final XmlPart xml;
    private int declaredWidth = Integer.MAX_VALUE;
    private int row;

    SheetCursor(String sheet, XmlPart xml) {
      this.sheet = sheet;
      this.xml = xml;
    }

    @Override
    public @Nullable Line next() throws IOException {
      try {
        while (xml.next()) {
          // Streaming writers declare a single cell, whatever follows.
          if (xml.is("dimension") && xml.attribute("ref", "").contains(":")) {
            declaredWidth = CellRangeAddress.valueOf(xml.attribute("ref")).getLastColumn() + 1;
          } else if (xml.is("row")) {
            String number = xml.attribute("r");
            row = number == null ? row + 1 : Integer.parseInt(number);
            BitSet numbers = new BitSet();
            List<String> cells = cells(numbers);
            if (!cells.isEmpty()) {
              return new Line(row, cells, numbers);
            }
          }
        }
        return null;
      } catch (XMLStreamException | RuntimeException e) {
        throw Book.damaged(e);
      }
    }

    private List<String> cells(BitSet numbers) throws IOException, XMLStreamException {
      List<String> cells = new ArrayList<>();
      int column = -1;
      while (xml.nextWithin("row")) {
        if (xml.is("c")) {
          String address = xml.attribute("r");
          column = address == null ? column + 1 : new CellAddress(address).getColumn();
          numbers.set(column, xml.attribute("t", "n").equals("n"));
          Book.put(cells, column, cell(column));
        }
      }
      return cells;
    }

    private String cell(int column) throws IOException, XMLStreamException {
      String type = xml.attribute("t", "n");
      int style = Integer.parseInt(xml.attribute("s", "0"));
      boolean isFormula = false;
      String value = "";
      while (xml.nextWithin("c")) {
        if (xml.is("v")) {
          value = xml.text();
        } else if (xml.is("is")) {
          value = xml.richText();
        } else if (xml.is("f")) {
          isFormula = true;
        }
      }
      if (value.isEmpty()) {
        return isFormula && !type.equals("str") ? calculate(column) : "";
      }
      // XlsxWriter, which pandas uses, gives every formula the value 0.
      if (isFormula && uncalculated && value.matches("0(\\.0)?")) {
        return calculate(column);
      }
      return switch (type) {
        case "s" -> sharedString(Integer.parseInt(value));
        case "b" -> String.valueOf(isTrue(value));
        case "n" -> (style < styles.size() ? styles.get(style) : CellText.GENERAL).spell(value);
        case "d" ->
            value.contains("T")
                ? CellText.moment(LocalDateTime.parse(value.replace("Z", "")))
                : value;
        default -> value;
      };
    }

    /** Programs other than spreadsheets save formulas without values. These need the whole book. */
    private String calculate(int column) throws IOException {
      if (calculator == null) {
        calculator = LoadedBook.of(archive(file));
      }
      return calculator.calculate(sheet, new CellAddress(row - 1, column));
    }

    @Override
    public int declaredWidth() {
      return declaredWidth;
    }

    @Override
    public void close() throws IOException {
      xml.close();
    }
  }
}
