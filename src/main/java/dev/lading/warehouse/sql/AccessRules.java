package dev.lading.warehouse.sql;

import static java.util.stream.Collectors.joining;

import dev.lading.error.LadingException;
import dev.lading.project.Table;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;

/** What the warehouses read alike in a table's {@code acl} and {@code rls}. */
public final class AccessRules {
  private AccessRules() {}

  /** A user or a group, as {@code user:ann} or {@code group:sales} names it. */
  public record Grantee(String name, boolean isUser) {
    public static Grantee of(String text) {
      return new Grantee(
          text.replaceFirst("^(user|serviceAccount|group|role):", ""),
          text.matches("(?s)(user|serviceAccount):.*"));
    }
  }

  /** An access rule that is not applied must stop the load. */
  public static void refuseIf(boolean declared, String rule, String warehouse) {
    if (declared) {
      throw LadingException.configuration(
          "%s cannot apply %s, so the rows would be open to all its readers. Take it out of the YAML, or load the table elsewhere."
              .formatted(warehouse, rule));
    }
  }

  /**
   * A grant's role as a list of privileges, which is then safe in a statement.
   *
   * @param known a regular expression for one privilege
   */
  public static String privileges(Table.Grant grant, String known, String warehouse) {
    String privileges =
        grant.role().equals(Table.Grant.READER)
            ? "SELECT"
            : grant.role().strip().toUpperCase(Locale.ROOT);
    if (!privileges.matches("(%1$s)( *, *(%1$s))*".formatted(known))) {
      throw LadingException.configuration(
          "acl: '%s' is no privilege on a %s table. Write one such as SELECT."
              .formatted(grant.role(), warehouse));
    }
    return privileges;
  }

  /** Those whom a policy is for. */
  public static List<String> grantees(Table.RowPolicy policy) {
    if (policy.grants().isEmpty()) {
      throw LadingException.configuration(
          "rls: " + policy.name() + " has no grants. Name those whom it is for.");
    }
    return policy.grants();
  }

  /**
   * The condition that one of the policies shows a row to the reader, given a test of who that is.
   */
  public static String anyShows(
      List<Table.RowPolicy> policies, Function<Grantee, String> isReader) {
    return policies.stream()
        .map(
            policy ->
                "((%s) AND (%s\n))"
                    .formatted(
                        grantees(policy).stream()
                            .map(Grantee::of)
                            .map(isReader)
                            .collect(joining(" OR ")),
                        policy.predicate()))
        .collect(joining(" OR "));
  }
}
