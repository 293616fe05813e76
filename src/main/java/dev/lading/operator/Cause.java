package dev.lading.operator;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import dev.lading.report.Text;

/** Why a run waits or failed, or why a spec is refused. */
public record Cause(
    @JsonPropertyDescription("In one word, such as ImagePullBackOff, OOMKilled or FileRefused.")
        String reason,
    @JsonPropertyDescription("In a sentence.") String message) {

  public Cause {
    message = Text.shorten(message, 800);
  }
}
