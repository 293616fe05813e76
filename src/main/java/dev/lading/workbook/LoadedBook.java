package dev.lading.workbook;

import dev.lading.format.BrokenFileException;
import dev.lading.storage.Sealed;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.apache.poi.hssf.usermodel.HSSFWorkbook;
import org.apache.poi.openxml4j.opc.OPCPackage;
import org.apache.poi.ss.usermodel.Cell;
import org.apache.poi.ss.usermodel.CellStyle;
import org.apache.poi.ss.usermodel.CellType;
import org.apache.poi.ss.usermodel.Date1904Support;
import org.apache.poi.ss.usermodel.FormulaError;
import org.apache.poi.ss.usermodel.FormulaEvaluator;
import org.apache.poi.ss.usermodel.Row;
import org.apache.poi.ss.usermodel.SheetVisibility;
import org.apache.poi.ss.usermodel.Workbook;
import org.apache.poi.ss.usermodel.WorkbookFactory;
import org.apache.poi.ss.util.CellAddress;
import org.apache.poi.xssf.usermodel.XSSFWorkbook;

/** A workbook held in memory, which suits .xls: its sheets stop at 65,536 rows. */
final class LoadedBook implements Book {
  private final Workbook workbook;
  private final FormulaEvaluator evaluator;
  private final boolean from1904;
  private final Map<Short, CellText> formats = new HashMap<>();

  private LoadedBook(Workbook workbook) {
    this.workbook = workbook;
    this.evaluator = workbook.getCreationHelper().createFormulaEvaluator();
    this.from1904 =
        workbook instanceof HSSFWorkbook binary
            ? binary.getInternalWorkbook().isUsing1904DateWindowing()
            : ((Date1904Support) workbook).isDate1904();
  }

  static LoadedBook open(Path file) throws IOException {
    try (InputStream input = Sealed.read(file)) {
      return new LoadedBook(WorkbookFactory.create(input));
    }
  }

  static LoadedBook of(OPCPackage archive) throws IOException {
    return new LoadedBook(new XSSFWorkbook(archive));
  }

  @Override
  public List<Tab> tabs() {
    List<Tab> tabs = new ArrayList<>();
    for (int index = 0; index < workbook.getNumberOfSheets(); index++) {
      boolean visible = workbook.getSheetVisibility(index) == SheetVisibility.VISIBLE;
      tabs.add(new Tab(workbook.getSheetName(index), visible));
    }
    return tabs;
  }

  @Override
  public Cursor rows(String sheet) {
    Iterator<Row> rows = workbook.getSheet(sheet).rowIterator();
    return () -> {
      while (rows.hasNext()) {
        Row row = rows.next();
        List<String> cells = new ArrayList<>();
        BitSet numbers = new BitSet();
        for (Cell cell : row) {
          numbers.set(cell.getColumnIndex(), typeOf(cell) == CellType.NUMERIC);
          Book.put(cells, cell.getColumnIndex(), text(cell));
        }
        if (!cells.isEmpty()) {
          return new Line(row.getRowNum() + 1, cells, numbers);
        }
      }
      return null;
    };
  }

  /** The value of a formula that its writer did not calculate. */
  String calculate(String sheet, CellAddress address) throws BrokenFileException {
    try {
      Cell cell = workbook.getSheet(sheet).getRow(address.getRow()).getCell(address.getColumn());
      evaluator.evaluateFormulaCell(cell);
      return text(cell);
    } catch (RuntimeException e) {
      throw new BrokenFileException(
          "the formula in %s!%s was saved without its value; open the workbook in Excel and save it"
              .formatted(sheet, address));
    }
  }

  private String text(Cell cell) {
    return switch (typeOf(cell)) {
      case STRING -> cell.getStringCellValue();
      case NUMERIC -> format(cell.getCellStyle()).spell(cell.getNumericCellValue());
      case BOOLEAN -> String.valueOf(cell.getBooleanCellValue());
      case ERROR -> FormulaError.forInt(cell.getErrorCellValue()).getString();
      case BLANK, FORMULA, _NONE -> "";
    };
  }

  private static CellType typeOf(Cell cell) {
    CellType type = cell.getCellType();
    return type == CellType.FORMULA ? cell.getCachedFormulaResultType() : type;
  }

  private CellText format(CellStyle style) {
    return formats.computeIfAbsent(
        style.getDataFormat(), id -> CellText.of(id, style.getDataFormatString(), from1904));
  }

  @Override
  public void close() throws IOException {
    workbook.close();
  }
}
