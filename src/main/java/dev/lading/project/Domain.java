package dev.lading.project;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A group of tables: a folder of files, and a schema in the warehouse. */
public record Domain(
    String name,
    @Nullable String rename,
    @Nullable String database,
    @Nullable String comment,
    List<String> tags,
    Metadata metadata) {
  public Domain {
    rename = Records.text(rename);
    database = Records.text(database);
    tags = Records.list(tags);
    metadata = requireNonNullElse(metadata, Metadata.NONE);
  }

  public static Domain of(String name) {
    return Records.with(Records.blank(Domain.class), "name", name);
  }
}
