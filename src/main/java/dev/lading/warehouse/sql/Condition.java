package dev.lading.warehouse.sql;

import dev.lading.error.Fault;
import dev.lading.error.LadingException;

/**
 * What must hold of a table or a batch for the batch's files to be loaded.
 *
 * @param check gives 0 if it holds
 * @param refusal why the files are refused if it does not
 */
public record Condition(Step check, String refusal) {
  public LadingException unmet() {
    return new LadingException(Fault.REFUSED_FILE, refusal, null);
  }
}
