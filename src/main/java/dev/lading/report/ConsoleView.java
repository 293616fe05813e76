package dev.lading.report;

import dev.lading.report.FileReport.Outcome;
import java.util.ArrayList;
import java.util.List;

/** The report for a terminal: details first, then the totals and whatever needs attention. */
final class ConsoleView {
  private static final int FILES_SHOWN = 5;
  private static final int FILES_SHOWN_IN_DRY_RUN = 20;
  private static final int CHANGES_SHOWN = 20;
  private static final int REJECTS_SHOWN = 5;
  private static final int ROW_TEXT_SHOWN = 100;
  private static final int LABEL_WIDTH = 11;

  private final Report report;
  private final Occasion occasion;
  private final StringBuilder out = new StringBuilder();

  private ConsoleView(Report report, Occasion occasion) {
    this.report = report;
    this.occasion = occasion;
  }

  static String render(Report report, Occasion occasion) {
    ConsoleView view = new ConsoleView(report, occasion);
    report.tables().forEach(view::details);
    Totals totals = Totals.of(report.tables());
    if (totals.files() > 0 && occasion != Occasion.INFERENCE) {
      view.block(view.summary(totals));
    }
    TextTable tasks = new TextTable(2, column -> false);
    report.tasks().forEach(task -> tasks.add(List.of(task.name(), task.result())));
    view.block(tasks.lines());
    view.block(ReportFormat.alerts(report));
    String duration = Text.duration(report.durationMillis());
    return view.out + occasion.headline(report) + " (" + duration + ")\n";
  }

  private void details(TableReport table) {
    List<String> lines = new ArrayList<>();
    label(lines, "schema", first(CHANGES_SHOWN, table.schemaChanges()));
    label(lines, "columns", columns(table));
    for (Outcome outcome : Outcome.values()) {
      // Refusals are among the alerts.
      if (outcome != Outcome.REFUSED) {
        List<String> files = table.files(outcome).stream().map(FileReport::describe).toList();
        label(
            lines,
            occasion.label(outcome),
            first(occasion == Occasion.DRY_RUN ? FILES_SHOWN_IN_DRY_RUN : FILES_SHOWN, files));
      }
    }
    label(lines, "rejected", rejects(table));
    label(lines, "replay", first(FILES_SHOWN, table.replayFiles()));
    if (!lines.isEmpty()) {
      lines.add(0, Text.printable(table.qualifiedName()));
      block(lines);
    }
  }

  /** A run that loads shows only the columns whose type wants an explanation. */
  private List<String> columns(TableReport table) {
    boolean all = occasion != Occasion.LOAD;
    TextTable columns = new TextTable(3, column -> false);
    for (TableReport.Column column : table.columns()) {
      String reason = column.reason();
      if (all || column.notable()) {
        columns.add(List.of(column.name(), column.type(), reason == null ? "" : reason));
      }
    }
    return all ? columns.lines() : first(CHANGES_SHOWN, columns.lines());
  }

  private static List<String> rejects(TableReport table) {
    List<String> lines = new ArrayList<>();
    int shown = Math.min(table.rejects().size(), REJECTS_SHOWN);
    for (TableReport.Reject reject : table.rejects().subList(0, shown)) {
      lines.add(reject.file() + " line " + reject.line() + ": " + reject.reason());
      lines.add("  " + Text.shorten(reject.text(), ROW_TEXT_SHOWN));
    }
    if (shown > 0 && table.rowsRejected() > shown) {
      lines.add(more(table.rowsRejected() - shown));
    }
    return lines;
  }

  private List<String> summary(Totals totals) {
    List<String> headings =
        new ArrayList<>(List.of("Table", "Loader", "Files", "Read", "Loaded", "Rejected"));
    if (totals.filtered() > 0) {
      headings.add("Filtered");
    }
    if (totals.removed() > 0) {
      headings.add("Removed");
    }
    TextTable summary = new TextTable(headings.size(), column -> column >= 2);
    summary.add(headings);
    summary.rule();
    for (TableReport table : report.tables()) {
      summary.add(row(table.qualifiedName(), table.loader(), Totals.of(List.of(table)), totals));
    }
    if (report.tables().size() > 1) {
      summary.rule();
      summary.add(row("Total", "", totals, totals));
    }
    return summary.lines();
  }

  private static List<String> row(String name, String loader, Totals row, Totals all) {
    List<String> cells = new ArrayList<>(List.of(name, loader));
    for (long figure : List.of(row.files(), row.read(), row.loaded(), row.rejected())) {
      cells.add(Text.number(figure));
    }
    if (all.filtered() > 0) {
      cells.add(Text.number(row.filtered()));
    }
    if (all.removed() > 0) {
      cells.add(Text.number(row.removed()));
    }
    return cells;
  }

  private static List<String> first(int limit, List<String> items) {
    if (items.size() <= limit + 1) {
      return items;
    }
    List<String> shown = new ArrayList<>(items.subList(0, limit));
    shown.add(more(items.size() - limit));
    return shown;
  }

  private static String more(long count) {
    return "… and " + Text.number(count) + " more";
  }

  private static void label(List<String> lines, String label, List<String> items) {
    String margin = label;
    for (String item : items) {
      lines.add("  " + margin + " ".repeat(LABEL_WIDTH - margin.length()) + Text.printable(item));
      margin = "";
    }
  }

  private void block(List<String> lines) {
    if (!lines.isEmpty()) {
      out.append(String.join("\n", lines)).append("\n\n");
    }
  }
}
