package dev.lading.transform;

import static java.util.stream.Collectors.joining;

import dev.lading.error.LadingException;
import dev.lading.project.DeclaredTask;
import dev.lading.project.Project;
import dev.lading.schema.TableName;
import dev.lading.warehouse.AuditRows;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Renders one task's SQL, parts it into statements, and gives bare names of tables their schema.
 */
final class Compiler {
  private static final Pattern SECTION =
      Pattern.compile("(?im)^[ \\t]*--[ \\t]*SL_(PRESQL|SQL|POSTSQL)[ \\t\\r]*$");

  private final Project project;
  private final Catalog catalog;
  private final DeclaredTask task;
  private final TableName table;
  private final Syntax syntax;
  private final Set<String> created = new HashSet<>();
  private final Map<String, TableName> reads = new TreeMap<>();

  private Compiler(Project project, Catalog catalog, DeclaredTask task) {
    this.project = project;
    this.catalog = catalog;
    this.task = task;
    this.table = new TableName(task.schema(), task.table());
    this.syntax = Syntax.of(project.connection(task).engine());
  }

  static Compiled compile(Project project, Catalog catalog, String id) {
    DeclaredTask task = project.tasks().read(id);
    if (!task.problems().isEmpty()) {
      throw LadingException.configuration(String.join(" ", task.problems()));
    }
    return new Compiler(project, catalog, task).compile();
  }

  private Compiled compile() {
    String sql =
        project
            .tasks()
            .sql(task)
            .orElseThrow(
                () ->
                    LadingException.configuration(
                        "It has no SQL. Write its query in metadata/transform/%s.sql."
                            .formatted(task.id().replaceFirst("\\.", "/"))));
    Map<String, String> sections = sections(sql);
    List<SqlText> before = statements(task.task().presql(), sections.get("PRESQL"));
    List<SqlText> after = statements(task.task().postsql(), sections.get("POSTSQL"));
    SqlText main = new SqlText(sections.getOrDefault("SQL", ""), syntax);
    SqlText query = null;
    if (Boolean.FALSE.equals(task.task().parseSQL())) {
      before.addAll(main.statements());
    } else {
      List<SqlText> all = main.statements();
      if (all.isEmpty() || !all.get(all.size() - 1).isQuery()) {
        throw LadingException.configuration(
            "Its SQL does not end in a query. Add one, or set parseSQL: false to run it as it is.");
      }
      before.addAll(all.subList(0, all.size() - 1));
      query = all.get(all.size() - 1);
    }
    before.forEach(statement -> created.addAll(statement.createdNames()));
    before.replaceAll(this::qualified);
    after.replaceAll(this::qualified);
    query = query == null ? null : qualified(query);
    List<TableName> queryReads =
        query == null
            ? List.of()
            : query.references().stream().map(SqlText.Reference::name).toList();
    int firstWithin = before.size();
    if (query != null && queryReads.stream().noneMatch(name -> Catalog.same(name, table))) {
      while (firstWithin > 0 && changesTarget(before.get(firstWithin - 1))) {
        firstWithin--;
      }
    }
    reads.remove(AuditRows.key(table));
    return new Compiled(
        task,
        table,
        texts(before.subList(0, firstWithin)),
        texts(before.subList(firstWithin, before.size())),
        query == null ? null : query.text(),
        texts(after),
        queryReads,
        List.copyOf(reads.values()));
  }

  private boolean changesTarget(SqlText statement) {
    return statement.changedTable().filter(name -> Catalog.same(name, table)).isPresent();
  }

  private static Map<String, String> sections(String sql) {
    Map<String, String> sections = new HashMap<>();
    String name = "SQL";
    int start = 0;
    for (MatchResult marker : SECTION.matcher(sql).results().toList()) {
      sections.merge(name, sql.substring(start, marker.start()), String::concat);
      name = SqlText.upper(marker.group(1));
      start = marker.end();
    }
    sections.merge(name, sql.substring(start), String::concat);
    return sections;
  }

  private List<SqlText> statements(List<String> declared, @Nullable String section) {
    List<SqlText> statements = new ArrayList<>();
    Stream.concat(declared.stream(), Stream.ofNullable(section))
        .forEach(sql -> statements.addAll(new SqlText(sql, syntax).statements()));
    return statements;
  }

  private SqlText qualified(SqlText statement) {
    StringBuilder text = new StringBuilder();
    int copied = 0;
    for (SqlText.Reference reference : statement.references()) {
      TableName name = reference.name();
      if (reference.isFunction()
          || created.contains(SqlText.upper(name.toString()).replaceFirst("^\\.", ""))) {
        continue;
      }
      boolean rewrites = !Boolean.FALSE.equals(task.task().parseSQL());
      List<String> meant =
          rewrites ? project.tasks().resolve(reference.parts()).orElse(null) : null;
      if (meant != null) {
        name = SqlText.nameOf(meant);
        text.append(statement.text(), copied, reference.start())
            .append(meant.stream().map(syntax::spell).collect(joining(".")));
        copied = reference.end();
      } else if (name.schema().isEmpty() && rewrites) {
        name = new TableName(schemaOf(name.table(), statement), name.table());
        text.append(statement.text(), copied, reference.start())
            .append(name.schema().isEmpty() ? "" : syntax.spell(name.schema()) + ".");
        copied = reference.start();
      }
      reads.put(AuditRows.key(name), name);
    }
    return new SqlText(text + statement.text().substring(copied), syntax);
  }

  /** Empty for a name that the project does not know, which is left to the warehouse. */
  private String schemaOf(String name, SqlText statement) {
    List<String> schemas = new ArrayList<>(catalog.schemasOf(name));
    // A task that is named after its source reads that source, but may delete from either.
    if (schemas.size() > 1 && name.equalsIgnoreCase(table.table()) && !statement.has("DELETE")) {
      schemas.remove(table.schema());
    }
    if (schemas.size() > 1) {
      throw LadingException.configuration(
          "It names %s, which is in the schemas %s. Name the schema in its SQL."
              .formatted(name, String.join(" and ", schemas)));
    }
    return schemas.isEmpty() ? "" : schemas.get(0);
  }

  private static List<String> texts(List<SqlText> statements) {
    return statements.stream().map(SqlText::text).toList();
  }
}
