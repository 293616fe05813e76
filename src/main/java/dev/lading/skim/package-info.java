/**
 * Proves that a file holds only plain values, which DuckDB's typed readers keep whole. Those
 * readers round 1.5 into a whole number and drop leading zeros in silence. A grammar here errs only
 * towards calling a record odd, which has it checked in full.
 */
@NullMarked
package dev.lading.skim;

import org.jspecify.annotations.NullMarked;
