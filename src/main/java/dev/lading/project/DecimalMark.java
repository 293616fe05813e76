package dev.lading.project;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.List;

/** The character before a number's fraction. */
public enum DecimalMark {
  @JsonProperty(".")
  POINT,
  @JsonProperty(",")
  COMMA,
  /** Only ever a record: the files differ, so each must prove its own. */
  @JsonProperty("mixed")
  MIXED;

  public static List<DecimalMark> characters() {
    return List.of(POINT, COMMA);
  }
}
