package dev.lading.project;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One table of a domain, as its YAML declares it.
 *
 * @param pattern a Java regular expression for the whole name of a file
 */
public record Table(
    @JsonProperty(required = true) String name,
    @JsonProperty(required = true) String pattern,
    @Nullable String rename,
    @Nullable String comment,
    Metadata metadata,
    List<Attribute> attributes,
    @Nullable String filter,
    List<String> presql,
    List<String> postsql,
    List<Expectation> expectations,
    List<Grant> acl,
    List<RowPolicy> rls,
    List<String> primaryKey,
    List<String> tags,
    List<String> streams,
    @Nullable String sample,
    @Nullable String patternSample) {

  /** A call of a macro whose query gives 0 when the table is sound. */
  public record Expectation(@JsonProperty(required = true) String expect, Boolean failOnError) {
    public Expectation {
      failOnError = requireNonNullElse(failOnError, true);
    }
  }

  /** A role on the table, and those who get it. */
  public record Grant(
      @JsonProperty(required = true) String role, List<String> grants, @Nullable String name) {
    /** The role that a workbook's policy gives unless it names another. */
    public static final String READER = "roles/bigquery.dataViewer";

    public Grant {
      grants = Records.list(grants);
    }
  }

  /** The rows that some users may see. */
  public record RowPolicy(
      @JsonProperty(required = true) String name,
      String predicate,
      List<String> grants,
      @Nullable String description) {
    public RowPolicy {
      predicate = requireNonNullElse(predicate, "TRUE");
      grants = Records.list(grants);
    }
  }

  public Table {
    rename = Records.text(rename);
    filter = Records.text(filter);
    metadata = requireNonNullElse(metadata, Metadata.NONE);
    attributes = Records.list(attributes);
    presql = Records.list(presql);
    postsql = Records.list(postsql);
    expectations = Records.list(expectations);
    acl = Records.list(acl);
    rls = Records.list(rls);
    primaryKey = Records.list(primaryKey);
    tags = Records.list(tags);
    streams = Records.list(streams);
  }

  public static Table of(
      String name, String pattern, Metadata metadata, List<Attribute> attributes) {
    return Records.with(Records.blank(Table.class), "name", name)
        .withPattern(pattern)
        .withMetadata(metadata)
        .withAttributes(attributes);
  }

  public Table withPattern(String pattern) {
    return Records.with(this, "pattern", pattern);
  }

  /** Whether it has a {@code presql} or a {@code postsql}. */
  public boolean hasStatements() {
    return !presql.isEmpty() || !postsql.isEmpty();
  }

  public Table withMetadata(Metadata metadata) {
    return Records.with(this, "metadata", metadata);
  }

  public Table withAttributes(List<Attribute> attributes) {
    return Records.with(this, "attributes", attributes);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Table that && Records.values(this).equals(Records.values(that));
  }

  @Override
  public int hashCode() {
    return Records.values(this).hashCode();
  }
}
