package dev.lading.warehouse.databricks;

import static java.util.stream.Collectors.joining;

import dev.lading.error.LadingException;
import dev.lading.project.Table;
import dev.lading.schema.TableName;
import dev.lading.warehouse.TableDesign;
import dev.lading.warehouse.Target;
import dev.lading.warehouse.sql.AccessRules;
import dev.lading.warehouse.sql.AccessRules.Grantee;
import dev.lading.warehouse.sql.CopyingBackend;
import dev.lading.warehouse.sql.Dialect;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A table's comments, tags and grants, and the view that filters its rows. */
final class DatabricksGovernance {
  private static final String PRIVILEGE = "(SELECT|MODIFY|MANAGE|APPLY TAG|ALL PRIVILEGES)";

  private final CopyingBackend backend;
  private final Dialect dialect;
  private final Target target;
  private final TableDesign design;
  private final String table;
  private final List<String> statements = new ArrayList<>();

  DatabricksGovernance(CopyingBackend backend, Target target) {
    this.backend = backend;
    this.dialect = backend.dialect();
    this.target = target;
    this.design = target.design();
    this.table = dialect.table(target.table());
  }

  List<String> statements() {
    // A table with a mask can be in no transaction, and so could not be loaded.
    AccessRules.refuseIf(!design.policyTags().isEmpty(), "accessPolicy", "A load into Databricks");
    if (lacksComments()) {
      statements.addAll(dialect.comments(target));
    }
    if (!design.tags().isEmpty()) {
      String tags =
          design.tagValues().entrySet().stream()
              .map(tag -> dialect.text(tag.getKey()) + " = " + dialect.text(tag.getValue()))
              .collect(joining(", "));
      statements.add("ALTER TABLE %s SET TAGS (%s)".formatted(table, tags));
    }
    String readable = design.rls().isEmpty() ? table : filteredView();
    design.acl().forEach(grant -> grant(grant, readable));
    return statements;
  }

  /**
   * A table with a row filter can be in no transaction either, so the filter is in a view, and the
   * table is closed to all but its owner. The view is altered, since to replace it loses its
   * grants.
   */
  private String filteredView() {
    refuseOtherReaders();
    String view =
        dialect.table(new TableName(target.table().schema(), target.table().table() + "_rls"));
    String query =
        "SELECT * FROM %s WHERE %s"
            .formatted(table, AccessRules.anyShows(design.rls(), this::isReader));
    statements.add("CREATE VIEW IF NOT EXISTS " + view + " AS " + query);
    statements.add("ALTER VIEW " + view + " AS " + query);
    return view;
  }

  /** The information schema would not do: it hides the grants of others from all but the owner. */
  private void refuseOtherReaders() {
    if (backend.columns(target.table()).isEmpty()) {
      return;
    }
    String loader = backend.current("CURRENT_USER");
    String readers =
        backend
            .rows("SHOW GRANTS ON TABLE " + table, "look up the readers of " + target.table())
            .stream()
            .filter(
                grant ->
                    !loader.equals(grant.get(0))
                        && String.valueOf(grant.get(1)).matches("SELECT|ALL.PRIVILEGES"))
            .map(grant -> grant.get(0))
            .distinct()
            .collect(joining(", "));
    if (!readers.isEmpty()) {
      throw LadingException.configuration(
          "rls: %s may read all of %s, by a grant on it, its schema or its catalog. Revoke that, and name them in acl."
              .formatted(readers, target.table()));
    }
  }

  private String isReader(Grantee grantee) {
    return (grantee.isUser() ? "CURRENT_USER() = %s" : "IS_ACCOUNT_GROUP_MEMBER(%s)")
        .formatted(dialect.text(grantee.name()));
  }

  /** Setting one, even as it is, fails the table's other writers. */
  private boolean lacksComments() {
    List<String> wanted = new ArrayList<>();
    String comment = design.comment();
    if (comment != null) {
      wanted.add("." + comment);
    }
    design.columnComments().forEach((column, text) -> wanted.add(column + "." + text));
    if (wanted.isEmpty()) {
      return false;
    }
    String query =
        """
        SELECT '.' || comment FROM information_schema.tables WHERE %1$s UNION ALL
        SELECT column_name || '.' || comment FROM information_schema.columns WHERE %1$s""";
    for (List<@Nullable String> row :
        backend.rows(
            query.formatted(backend.isAbout(target.table())), "look up " + target.table())) {
      wanted.remove(row.get(0));
    }
    return !wanted.isEmpty();
  }

  private void grant(Table.Grant grant, String object) {
    String privileges = AccessRules.privileges(grant, PRIVILEGE, "Databricks");
    for (String grantee : grant.grants()) {
      String whom = dialect.quote(Grantee.of(grantee).name());
      statements.add(
          "GRANT USE SCHEMA ON SCHEMA %s TO %s"
              .formatted(dialect.schema(target.table().schema()), whom));
      statements.add("GRANT %s ON TABLE %s TO %s".formatted(privileges, object, whom));
    }
  }
}
