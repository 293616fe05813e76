package dev.lading.benchmark.bare;

import java.io.File;
import java.io.InputStream;
import java.nio.file.Files;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamReader;
import org.apache.avro.file.DataFileReader;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.poi.openxml4j.opc.OPCPackage;
import org.apache.poi.openxml4j.opc.PackageAccess;
import org.apache.poi.util.XMLHelper;
import org.apache.poi.xssf.eventusermodel.ReadOnlySharedStringsTable;
import org.apache.poi.xssf.eventusermodel.XSSFReader;
import org.apache.poi.xssf.eventusermodel.XSSFSheetXMLHandler;
import org.apache.poi.xssf.usermodel.XSSFComment;
import org.xml.sax.InputSource;
import org.xml.sax.XMLReader;

/** Reads each value of an XML, Avro or Excel file, stores nothing, and counts the records. */
public final class BareParser {
  private BareParser() {}

  public static void main(String[] arguments) throws Exception {
    File file = new File(arguments[0]);
    String name = file.getName();
    long records =
        name.endsWith(".xml") ? xml(file) : name.endsWith(".avro") ? avro(file) : Excel.read(file);
    System.out.println(records + " records");
  }

  private static long xml(File file) throws Exception {
    long records = 0;
    try (InputStream input = Files.newInputStream(file.toPath())) {
      XMLStreamReader events = XMLInputFactory.newDefaultFactory().createXMLStreamReader(input);
      for (int depth = 0; events.hasNext(); ) {
        switch (events.next()) {
          case XMLStreamReader.START_ELEMENT -> records += ++depth == 2 ? 1 : 0;
          case XMLStreamReader.END_ELEMENT -> depth--;
          case XMLStreamReader.CHARACTERS -> events.getText();
          default -> {}
        }
      }
    }
    return records;
  }

  private static long avro(File file) throws Exception {
    long records = 0;
    try (DataFileReader<Object> reader = new DataFileReader<>(file, new GenericDatumReader<>())) {
      for (; reader.hasNext(); records++) {
        reader.next();
      }
    }
    return records;
  }

  /** POI's own streaming reader. */
  private static final class Excel implements XSSFSheetXMLHandler.SheetContentsHandler {
    private long lastRow;

    static long read(File file) throws Exception {
      Excel rows = new Excel();
      try (OPCPackage book = OPCPackage.open(file, PackageAccess.READ)) {
        XSSFReader parts = new XSSFReader(book);
        XMLReader parser = XMLHelper.newXMLReader();
        parser.setContentHandler(
            new XSSFSheetXMLHandler(
                parts.getStylesTable(), new ReadOnlySharedStringsTable(book), rows, false));
        parser.parse(new InputSource(parts.getSheetsData().next()));
      }
      return rows.lastRow;
    }

    @Override
    public void startRow(int row) {
      lastRow = row;
    }

    @Override
    public void endRow(int row) {}

    @Override
    public void cell(String reference, String value, XSSFComment comment) {}
  }
}
