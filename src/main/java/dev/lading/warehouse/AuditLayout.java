package dev.lading.warehouse;

import dev.lading.error.LadingException;

/** The version of the tables that Lading keeps in a warehouse. It rises when their meaning does. */
public final class AuditLayout {
  public static final int CURRENT = 1;

  private AuditLayout() {}

  /** An older release might misread a newer ledger, and load its files again. */
  public static void refuseNewer(int found, String where) {
    if (found > CURRENT) {
      throw LadingException.configuration(
          "A newer Lading wrote %s, in layout %s, and this one knows layouts up to %s. Upgrade Lading."
              .formatted(where, found, CURRENT));
    }
  }
}
