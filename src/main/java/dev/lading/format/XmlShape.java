package dev.lading.format;

import java.util.List;
import java.util.Set;

/**
 * Which elements of an XML file are its records, and how to read those within them.
 *
 * @param arrays paths from the record, such as {@code /items/item}, since one element alone does
 *     not show that it is one of a list
 * @param clashes such paths of the names that keep their prefixes, which alone tell them apart
 * @param structs such paths of the elements whose children have columns, even amid text
 * @param strays paths from the document of what looks like records of another kind
 * @param outside the names of all else that is not in a record
 */
public record XmlShape(
    String rowTag,
    Set<String> arrays,
    Set<String> clashes,
    Set<String> structs,
    Set<String> strays,
    List<String> outside) {}
