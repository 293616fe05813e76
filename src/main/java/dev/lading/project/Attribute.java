package dev.lading.project;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A field of the source and the column that it becomes.
 *
 * @param name the field as the source spells it
 * @param privacy null where the YAML has none, or says {@code NONE}
 * @param definition the custom type that {@code type} names. It is no key of the YAML
 */
public record Attribute(
    @JsonProperty(required = true) String name,
    String type,
    boolean array,
    @Nullable String rename,
    @Nullable DateOrder dateOrder,
    @Nullable DecimalMark decimalMark,
    boolean required,
    boolean ignore,
    @JsonProperty("default") @Nullable String defaultValue,
    @Nullable Trim trim,
    @Nullable Position position,
    @Nullable String script,
    @Nullable String privacy,
    @Nullable String comment,
    List<String> tags,
    @Nullable String sample,
    @Nullable String foreignKey,
    @Nullable String metricType,
    @Nullable String accessPolicy,
    List<Attribute> attributes,
    @JsonIgnore @Nullable TypeDefinition definition) {

  private static final Attribute BLANK = Records.blank(Attribute.class);

  /** Characters of a fixed-width line, counted from 0, both ends included. */
  public record Position(
      @JsonProperty(required = true) int first, @JsonProperty(required = true) int last) {}

  public Attribute {
    attributes = Records.list(attributes);
    type = requireNonNullElse(type, attributes.isEmpty() ? "string" : "struct");
    rename = Records.text(rename);
    script = Records.text(script);
    privacy = "NONE".equalsIgnoreCase(privacy) ? null : Records.text(privacy);
    tags = Records.list(tags);
  }

  public static Attribute of(String name, String type) {
    return Records.with(BLANK, "name", name).withType(type);
  }

  public String column() {
    return rename == null ? name : rename;
  }

  /** Whether it, or any field within it, has a privacy rule. */
  public boolean holdsPrivacy() {
    return privacy != null || attributes.stream().anyMatch(Attribute::holdsPrivacy);
  }

  /** Whether it takes a private value from a file. */
  public boolean isPrivateField() {
    return script == null && holdsPrivacy();
  }

  public Attribute withType(String type) {
    return Records.with(Records.with(this, "definition", null), "type", type);
  }

  /** With only what evolution decides, and no fields. */
  Attribute shape() {
    return of(name, type)
        .withArray(array)
        .withRename(rename)
        .withDateOrder(dateOrder)
        .withDecimalMark(decimalMark);
  }

  /** Without what inference finds out from a file. */
  public Attribute withoutShape() {
    Attribute bare = withType("undecided").withArray(false).withAttributes(List.of());
    return Records.with(bare, "position", null);
  }

  public Attribute withRequired(boolean required) {
    return Records.with(this, "required", required);
  }

  public Attribute withIgnore(boolean ignore) {
    return Records.with(this, "ignore", ignore);
  }

  public Attribute withScript(String script) {
    return Records.with(this, "script", script);
  }

  public Attribute withPrivacy(String privacy) {
    return Records.with(this, "privacy", privacy);
  }

  public Attribute withArray(boolean array) {
    return Records.with(this, "array", array);
  }

  public Attribute withRename(@Nullable String rename) {
    return Records.with(this, "rename", rename);
  }

  public Attribute withAttributes(List<Attribute> attributes) {
    return Records.with(this, "attributes", attributes);
  }

  public Attribute withDateOrder(@Nullable DateOrder dateOrder) {
    return Records.with(this, "dateOrder", dateOrder);
  }

  public Attribute withDecimalMark(@Nullable DecimalMark decimalMark) {
    return Records.with(this, "decimalMark", decimalMark);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Attribute that && Records.values(this).equals(Records.values(that));
  }

  @Override
  public int hashCode() {
    return Records.values(this).hashCode();
  }
}
