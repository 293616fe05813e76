package dev.lading.warehouse.snowflake;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.lading.error.LadingException;
import dev.lading.project.Table;
import dev.lading.project.WriteStrategy;
import dev.lading.schema.Column;
import dev.lading.schema.TableName;
import dev.lading.warehouse.TableDesign;
import dev.lading.warehouse.Target;
import dev.lading.warehouse.sql.AccessRules;
import dev.lading.warehouse.sql.AccessRules.Grantee;
import dev.lading.warehouse.sql.CopyingBackend;
import dev.lading.warehouse.sql.Dialect;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Pattern;

/** A table's comments, tags, row access policy and grants. The policy comes before the grants. */
final class SnowflakeGovernance {
  private static final String PRIVILEGE =
      "(SELECT|INSERT|UPDATE|DELETE|TRUNCATE|REFERENCES|ALL( PRIVILEGES)?)";
  private static final String OUR_POLICY = "LADING_ROWS_";

  private final CopyingBackend backend;
  private final Dialect dialect;
  private final Target target;
  private final TableDesign design;
  private final String table;
  private final String purpose;
  private final List<String> statements = new ArrayList<>();

  SnowflakeGovernance(CopyingBackend backend, Target target) {
    this.backend = backend;
    this.dialect = backend.dialect();
    this.target = target;
    this.design = target.design();
    this.table = dialect.table(target.table());
    this.purpose = "look up the access rules of " + target.table();
  }

  List<String> statements() {
    AccessRules.refuseIf(!design.policyTags().isEmpty(), "accessPolicy", "Snowflake");
    statements.addAll(dialect.comments(target));
    design.tagValues().forEach(this::tag);
    if (!design.rls().isEmpty()) {
      restrictRows();
    } else if (readsItsRows() && attachedPolicy().isPresent()) {
      refuseHiddenRows();
    }
    design.acl().forEach(this::grant);
    return statements;
  }

  private void tag(String name, String value) {
    statements.add("CREATE TAG IF NOT EXISTS " + beside(name));
    statements.add(
        "ALTER TABLE %s SET TAG %s = %s".formatted(table, beside(name), dialect.text(value)));
  }

  private void grant(Table.Grant grant) {
    String privileges = AccessRules.privileges(grant, PRIVILEGE, "Snowflake");
    for (Grantee grantee : grant.grants().stream().map(Grantee::of).toList()) {
      String whom =
          (grantee.isUser() ? "USER " : "ROLE ") + dialect.quote(dialect.spelling(grantee.name()));
      statements.add(
          "GRANT USAGE ON SCHEMA %s TO %s"
              .formatted(dialect.schema(target.table().schema()), whom));
      statements.add("GRANT %s ON TABLE %s TO %s".formatted(privileges, table, whom));
    }
  }

  /**
   * A table has one policy, so it holds all the rules, and is named after them. It binds the owner
   * too, who must see each row for a merge to find it.
   */
  private void restrictRows() {
    List<Column> arguments = arguments(target);
    String definition =
        "AS (%s) RETURNS BOOLEAN -> CURRENT_ROLE() = %s OR %s"
            .formatted(
                dialect.definitions(arguments),
                dialect.text(backend.current("CURRENT_ROLE")),
                AccessRules.anyShows(design.rls(), this::isReader));
    String hash = UUID.nameUUIDFromBytes((table + definition).getBytes(UTF_8)).toString();
    String name = OUR_POLICY + hash.replace("-", "").toUpperCase(Locale.ROOT);
    Optional<String> attached = attachedPolicy();
    if (attached.equals(Optional.of(name))) {
      return;
    }
    if (attached.isPresent() && !attached.get().startsWith(OUR_POLICY)) {
      throw LadingException.configuration(
          "rls: %s has the row access policy %s, and can have only one. Drop that one, or take rls out of the YAML."
              .formatted(target.table(), attached.get()));
    }
    statements.add("CREATE ROW ACCESS POLICY IF NOT EXISTS " + beside(name) + " " + definition);
    // In one statement, so that the table is never without a policy.
    statements.add(
        "ALTER TABLE %s %sADD ROW ACCESS POLICY %s ON (%s)"
            .formatted(
                table,
                attached.map(old -> "DROP ROW ACCESS POLICY " + beside(old) + ", ").orElse(""),
                beside(name),
                dialect.list(arguments)));
    attached.ifPresent(old -> statements.add("DROP ROW ACCESS POLICY IF EXISTS " + beside(old)));
  }

  /** Only those that a rule names, since a policy's columns can no longer be changed. */
  static List<Column> arguments(Target target) {
    if (target.design().rls().isEmpty()) {
      return List.of();
    }
    String rules =
        target.design().rls().stream().map(Table.RowPolicy::predicate).collect(joining(" "));
    List<Column> named =
        target.columns().stream()
            .filter(
                column ->
                    Pattern.compile("(?i)(?<!\\w)" + Pattern.quote(column.name()) + "(?!\\w)")
                        .matcher(rules)
                        .find())
            .toList();
    return (named.isEmpty() ? target.columns().subList(0, 1) : named)
        .stream().map(column -> new Column(column.name(), column.type())).toList();
  }

  /** The relation of the policies that a table and its columns have. */
  static String policies(Dialect dialect, TableName table) {
    return "TABLE(information_schema.policy_references(ref_entity_name => %s, ref_entity_domain => 'table'))"
        .formatted(dialect.text(dialect.table(table)));
  }

  private Optional<String> attachedPolicy() {
    if (backend.columns(target.table()).isEmpty()) {
      return Optional.empty();
    }
    String query =
        "SELECT policy_name FROM %s WHERE policy_kind = 'ROW_ACCESS_POLICY'"
            .formatted(policies(dialect, target.table()));
    return backend.rows(query, purpose).stream().map(row -> requireNonNull(row.get(0))).findFirst();
  }

  private boolean readsItsRows() {
    return target.strategy().type() != WriteStrategy.Type.APPEND || !target.replaced().isEmpty();
  }

  /** The information schema counts the rows that a policy hides too. */
  private void refuseHiddenRows() {
    String hidden =
        "SELECT row_count - (SELECT COUNT(*) FROM %s) FROM information_schema.tables WHERE %s"
            .formatted(table, backend.isAbout(target.table()));
    if (backend.count(hidden, purpose) > 0) {
      throw LadingException.configuration(
          "A row access policy hides rows of %s from the loading role, so they would not be replaced. Let that role see them all."
              .formatted(target.table()));
    }
  }

  private String beside(String name) {
    return dialect.table(new TableName(target.table().schema(), name));
  }

  private String isReader(Grantee grantee) {
    return (grantee.isUser() ? "CURRENT_USER() = %s" : "IS_ROLE_IN_SESSION(%s)")
        .formatted(dialect.text(dialect.spelling(grantee.name())));
  }
}
