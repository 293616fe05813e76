package dev.lading.warehouse.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.lading.error.LadingException;
import dev.lading.project.Table;
import dev.lading.schema.Column;
import dev.lading.warehouse.TableDesign;
import dev.lading.warehouse.Target;
import dev.lading.warehouse.sql.AccessRules;
import dev.lading.warehouse.sql.Backend;
import dev.lading.warehouse.sql.Dialect;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;

/**
 * A table's comments, index, grants and row policies. What would lock readers out for the length of
 * a load is left out where it is in place already.
 */
final class PostgresGovernance {
  private static final String PRIVILEGE =
      "(SELECT|INSERT|UPDATE|DELETE|TRUNCATE|REFERENCES|TRIGGER|ALL( PRIVILEGES)?)";

  private final Backend backend;
  private final Dialect dialect;
  private final Target target;
  private final TableDesign design;
  private final String table;
  private final String oid;
  private final List<String> statements = new ArrayList<>();

  PostgresGovernance(Backend backend, Target target) {
    this.backend = backend;
    this.dialect = backend.dialect();
    this.target = target;
    this.design = target.design();
    this.table = dialect.table(target.table());
    this.oid = "to_regclass(" + dialect.text(table) + ")";
  }

  List<String> statements() {
    AccessRules.refuseIf(!design.policyTags().isEmpty(), "accessPolicy", "PostgreSQL");
    statements.addAll(dialect.comments(target));
    index();
    // A grant by a user who may not give it is only a warning to the server.
    if (!design.acl().isEmpty()
        && exists("pg_class WHERE oid = " + oid + " AND NOT pg_has_role(relowner, 'USAGE')")) {
      throw LadingException.configuration(
          "Only the owner of " + table + " can apply its acl. Load as that role.");
    }
    design.acl().forEach(this::grant);
    if (!design.rls().isEmpty() && !exists("pg_class WHERE oid = " + oid + " AND relrowsecurity")) {
      statements.add("ALTER TABLE " + table + " ENABLE ROW LEVEL SECURITY");
    }
    design.rls().forEach(this::policy);
    return statements;
  }

  /** An index serves for both partitioning and clustering. */
  private void index() {
    List<Column> columns =
        design.layout().stream()
            .flatMap(name -> Column.find(target.columns(), name).stream())
            .distinct()
            .toList();
    String name = dialect.quote(dialect.spelling(target.table().table() + "_layout"));
    String qualified = dialect.text(dialect.schema(target.table().schema()) + "." + name);
    if (!columns.isEmpty() && !exists("pg_class WHERE oid = to_regclass(" + qualified + ")")) {
      statements.add("CREATE INDEX %s ON %s (%s)".formatted(name, table, dialect.list(columns)));
    }
  }

  private void grant(Table.Grant grant) {
    String privileges = AccessRules.privileges(grant, PRIVILEGE, "PostgreSQL");
    String schema = dialect.schema(target.table().schema());
    for (String grantee : grant.grants()) {
      String role = roleOf(grantee);
      String usable =
          "pg_namespace WHERE oid = to_regnamespace(%s) AND has_schema_privilege(%s, oid, 'USAGE')";
      if (!exists(usable.formatted(dialect.text(schema), dialect.text(role)))) {
        statements.add("GRANT USAGE ON SCHEMA %s TO %s".formatted(schema, dialect.quote(role)));
      }
      statements.add(
          "GRANT %s ON TABLE %s TO %s".formatted(privileges, table, dialect.quote(role)));
    }
  }

  /** The server rewrites a predicate, so the policy's comment says which one it was made from. */
  private void policy(Table.RowPolicy policy) {

    String name = dialect.spelling(policy.name());
    String on = dialect.quote(name) + " ON " + table;
    String create =
        "CREATE POLICY %s FOR SELECT TO %s USING (%s\n)"
            .formatted(
                on,
                AccessRules.grantees(policy).stream()
                    .map(grantee -> dialect.quote(roleOf(grantee)))
                    .collect(joining(", ")),
                policy.predicate());
    String comment =
        dialect.text(
            "%s (lading %s)"
                .formatted(
                    requireNonNullElse(policy.description(), ""),
                    UUID.nameUUIDFromBytes(create.getBytes(UTF_8)))
                .strip());
    String same =
        "pg_policy WHERE polrelid = %s AND polname = %s AND obj_description(oid, 'pg_policy') = %s";
    if (!exists(same.formatted(oid, dialect.text(name), comment))) {
      statements.addAll(
          List.of(
              "DROP POLICY IF EXISTS " + on, create, "COMMENT ON POLICY " + on + " IS " + comment));
    }
  }

  private String roleOf(String grantee) {
    return dialect.spelling(AccessRules.Grantee.of(grantee).name());
  }

  private boolean exists(String rows) {
    return backend.count(
            "SELECT COUNT(*) FROM " + rows, "look up the access rules of " + target.table())
        > 0;
  }
}
