package dev.lading.infer;

import dev.lading.project.Attribute;
import java.util.List;
import java.util.Map;

/**
 * A table's attributes after it has met some files.
 *
 * @param changes what differs from before, a phrase each
 * @param reasons why a column has its type, for each whose type was chosen or changed
 * @param unsettled whether a column stayed text for a doubt that more of the files could settle
 */
public record Decision(
    List<Attribute> attributes,
    List<String> changes,
    Map<String, Reason> reasons,
    List<String> warnings,
    boolean unsettled) {}
