package dev.lading.warehouse.bigquery;

import static java.util.stream.Collectors.joining;

import com.google.cloud.bigquery.Field;
import com.google.cloud.bigquery.PolicyTags;
import dev.lading.error.LadingException;
import dev.lading.project.Table.Grant;
import dev.lading.project.Table.RowPolicy;
import dev.lading.warehouse.TableDesign;
import dev.lading.warehouse.Target;
import dev.lading.warehouse.sql.AccessRules;
import dev.lading.warehouse.sql.Dialect;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Supplier;

/** A table's descriptions, labels, policy tags, grants and row policies. */
record BigQueryGovernance(Dialect dialect, Target target) {
  private static final Map<String, String> SHORT_ROLES =
      Map.of(
          "viewer",
          "roles/bigquery.dataViewer",
          "editor",
          "roles/bigquery.dataEditor",
          "owner",
          "roles/bigquery.dataOwner");

  /**
   * All in one script, and so one job.
   *
   * @param loader gives the account that loads, which needs a policy of its own to run DML
   */
  List<String> statements(Supplier<String> loader) {
    TableDesign design = target.design();
    if (!design.sink().sharding().isEmpty()) {
      throw LadingException.configuration(
          "Lading does not shard tables. Use sink.partition in place of sink.sharding.");
    }
    List<String> statements = new ArrayList<>();
    if (!design.rls().isEmpty()) {
      String account = loader.get();
      String member =
          account.contains(":")
              ? account
              : (account.endsWith(".gserviceaccount.com") ? "serviceAccount:" : "user:") + account;
      statements.add(policy(new RowPolicy("lading_loader", "TRUE", List.of(member), null)));
    }
    design.rls().forEach(policy -> statements.add(policy(policy)));
    design.acl().stream()
        .filter(grant -> !grant.grants().isEmpty())
        .forEach(grant -> statements.add(grant(grant)));
    return statements.isEmpty() ? List.of() : List.of(String.join(";\n", statements));
  }

  boolean hasLabels() {
    TableDesign design = target.design();
    return design.comment() != null
        || !design.tags().isEmpty()
        || !design.columnComments().isEmpty()
        || !design.policyTags().isEmpty();
  }

  Map<String, String> labels() {
    Map<String, String> labels = new LinkedHashMap<>();
    target.design().tagValues().forEach((name, value) -> labels.put(label(name), label(value)));
    return labels;
  }

  /** A table's fields, with what the design says of them and all else that they have. */
  List<Field> described(List<Field> live) {
    List<Field> fields = live;
    for (Map.Entry<String, String> comment : target.design().columnComments().entrySet()) {
      fields =
          Schemas.changed(
              fields,
              comment.getKey(),
              field -> field.toBuilder().setDescription(comment.getValue()).build());
    }
    for (Map.Entry<String, String> tag : target.design().policyTags().entrySet()) {
      if (!tag.getValue()
          .matches("projects/[^/]+/locations/[^/]+/taxonomies/[^/]+/policyTags/[^/]+")) {
        throw LadingException.configuration(
            "accessPolicy '%s' is not a policy tag's full name, projects/P/locations/L/taxonomies/T/policyTags/N."
                .formatted(tag.getValue()));
      }
      PolicyTags tags = PolicyTags.newBuilder().setNames(List.of(tag.getValue())).build();
      fields =
          Schemas.changed(
              fields, tag.getKey(), field -> field.toBuilder().setPolicyTags(tags).build());
    }
    return fields;
  }

  private static String label(String text) {
    return text.toLowerCase(Locale.ROOT).replaceAll("[^\\p{L}\\p{N}_-]", "_");
  }

  private String policy(RowPolicy policy) {

    return "CREATE OR REPLACE ROW ACCESS POLICY %s ON %s GRANT TO (%s) FILTER USING (%s\n)"
        .formatted(
            dialect.quote(policy.name()),
            dialect.table(target.table()),
            members(AccessRules.grantees(policy)),
            policy.predicate());
  }

  private String grant(Grant grant) {
    String role = SHORT_ROLES.getOrDefault(grant.role().toLowerCase(Locale.ROOT), grant.role());
    return "GRANT %s ON TABLE %s TO %s"
        .formatted(dialect.quote(role), dialect.table(target.table()), members(grant.grants()));
  }

  private String members(List<String> grantees) {
    return grantees.stream()
        .map(grantee -> dialect.text(grantee.replaceFirst("^sa:", "serviceAccount:")))
        .collect(joining(", "));
  }
}
