package dev.lading.engine;

import static java.util.Objects.requireNonNullElse;

import dev.lading.error.LadingException;
import dev.lading.infer.Types;
import dev.lading.project.Attribute;
import dev.lading.project.DateOrder;
import dev.lading.project.DecimalMark;
import dev.lading.project.Evolution;
import dev.lading.project.Format;
import dev.lading.project.Loader;
import dev.lading.project.Metadata;
import dev.lading.project.Trim;
import dev.lading.project.TypeDefinition;
import dev.lading.schema.Column;
import dev.lading.schema.DataType;
import dev.lading.schema.DataType.Scalar;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/**
 * All that decides how a file's records become a table's rows.
 *
 * @param metadata the table's own, over what it inherits
 * @param allOrNothing whether one bad row refuses its file
 * @param filter the condition that keeps a row
 * @param masks the project's own privacy algorithms, by name
 */
public record Rules(
    List<Attribute> attributes,
    Metadata metadata,
    ZoneId zone,
    boolean allOrNothing,
    @Nullable String filter,
    Map<String, String> masks) {

  public Rules withAttributes(List<Attribute> others) {
    return new Rules(others, metadata, zone, allOrNothing, filter, masks);
  }

  /** Has each row end with the name of its file, whether or not the table stores that. */
  public Rules withSourceFile() {
    return new Rules(
        attributes, metadata.withSourceFileColumn(), zone, allOrNothing, filter, masks);
  }

  /** Has no file change the attributes. */
  public Rules withoutEvolution() {
    return isStarlakes()
        ? this
        : new Rules(
            attributes,
            metadata.withEvolution(Evolution.STRICT),
            zone,
            allOrNothing,
            filter,
            masks);
  }

  /** The columns of the checked rows, in order. */
  public List<Column> columns() {
    List<Column> columns = new ArrayList<>(stored());
    if (recordsSourceFile()) {
      columns.add(Column.SOURCE_FILE);
    }
    return columns;
  }

  /** The columns that the attributes are stored in. */
  public List<Column> stored() {
    return columnsOf(attributes);
  }

  /** Fails on a type or a privacy rule that cannot be applied, before any file is read. */
  public void verify() {
    verify(attributes, false);
  }

  /** Whether there is SQL that DuckDB and Spark might read differently. */
  public boolean hasDialect() {
    return filter != null
        || Program.of(this).steps().stream().anyMatch(step -> !FileColumns.isOne(step.sql()));
  }

  /** The attributes that come from the file, with the ignored ones that count left in. */
  List<Attribute> read() {
    boolean count =
        isStarlakes() || filter != null || attributes.stream().anyMatch(Rules::isComputed);
    List<Attribute> read = attributes.stream().filter(each -> each.script() == null).toList();
    List<Column> taken = Types.columns(read);
    return read.stream()
        .map(
            each ->
                count && each.ignore() && Column.find(taken, each.column()).isEmpty()
                    ? each.withIgnore(false)
                    : each)
        .toList();
  }

  List<Column> columnsOf(List<Attribute> some) {
    return Types.columns(some.stream().map(this::masked).toList());
  }

  /** The attribute with the type of what its privacy rule gives: a hash of a date is text. */
  Attribute masked(Attribute attribute) {
    if (!attribute.attributes().isEmpty()) {
      return attribute.withAttributes(attribute.attributes().stream().map(this::masked).toList());
    }
    return mask(attribute) instanceof Mask.OfText ? attribute.withType("string") : attribute;
  }

  /** The attribute's privacy algorithm, unless it has none or has SQL for one. */
  @Nullable Mask mask(Attribute attribute) {
    String privacy = attribute.privacy();
    return privacy == null || Types.markedSql(privacy).isPresent()
        ? null
        : Masks.named(privacy, masks);
  }

  public boolean hasPrivacy() {
    return hasPrivacy(attributes);
  }

  public static boolean hasPrivacy(List<Attribute> attributes) {
    return attributes.stream().anyMatch(Attribute::holdsPrivacy);
  }

  /** Whether an expression is given values in clear, to mask them. */
  public boolean hasSqlPrivacy() {
    return attributes.stream().anyMatch(each -> Types.markedSql(each.privacy()).isPresent());
  }

  /**
   * Whether a statement would keep values that are still in clear, and so might spill them. They
   * stream through any expression but a subquery, which becomes a join.
   */
  boolean wouldHoldPrivateValues() {
    return hasSqlPrivacy()
        && Program.of(this).steps().stream()
            .anyMatch(
                step -> step.sql().matches("(?is).*(\\bselect\\b|\\(\\s*(from|values|with)\\b).*"));
  }

  /** The one spelling that the attribute's values must have. Without it, any clear one is read. */
  Optional<TypeDefinition> pattern(Attribute attribute) {
    DataType type = Types.element(attribute);
    if (type == Scalar.VARIANT || type instanceof DataType.Struct) {
      return Optional.empty();
    }
    if (attribute.definition() != null) {
      return Optional.of(attribute.definition());
    }
    boolean spellingIsSet =
        PatternCheck.isMoment(type)
            ? dateOrder(attribute) != null
            : type != Scalar.BOOLEAN && decimalMark(attribute) != null;
    // Starlake's native loader knows no patterns either.
    boolean exact = isStarlakes() && !spellingIsSet && metadata.loader() != Loader.NATIVE;
    boolean onlyByPattern = Types.isChosen(attribute) && !Types.rounds(attribute);
    return type != Scalar.STRING && (exact || onlyByPattern)
        ? TypeDefinition.builtIn(attribute.type())
        : Optional.empty();
  }

  /** Whether {@code 007} may stand for 7, as it may for Starlake. Inference takes it for a code. */
  boolean allowsLeadingZeros(Attribute attribute) {
    return isStarlakes() || attribute.position() != null;
  }

  /** A fixed-width field pads a number or a date, and the padding is no part of it. */
  Trim trim(Attribute attribute) {
    boolean padded =
        attribute.position() != null
            && metadata.format() == Format.POSITION
            && Types.element(attribute) != Scalar.STRING
            && pattern(attribute).filter(type -> type.primitiveType().equals("byte")).isEmpty();
    return padded ? Trim.BOTH : requireNonNullElse(attribute.trim(), Trim.NONE);
  }

  boolean recordsSourceFile() {
    return Boolean.TRUE.equals(metadata.sourceFileColumn());
  }

  /** Whether a field with no attribute is left out. Where it is not, its row cannot be stored. */
  boolean dropsUnknownFields() {
    return isStarlakes() || metadata.evolution() == Evolution.STRICT;
  }

  /** JSON and Parquet tell empty from absent, and only Starlake's own tables expect that lost. */
  boolean emptyIsNull(boolean inCell) {
    Boolean declared = metadata.emptyIsNull();
    return declared == null ? inCell || isStarlakes() : declared;
  }

  /** The SQL that places a local time in the project's zone. */
  String instantOf(String timestamp) {
    return zone.normalized().equals(ZoneOffset.UTC)
        ? Sql.instantInUtc(timestamp)
        : "CAST(" + timestamp + " AS TIMESTAMPTZ)";
  }

  @Nullable DateOrder dateOrder(Attribute attribute) {
    return attribute.dateOrder() == null ? metadata.dateOrder() : attribute.dateOrder();
  }

  @Nullable DecimalMark decimalMark(Attribute attribute) {
    return attribute.decimalMark() == null ? metadata.decimalMark() : attribute.decimalMark();
  }

  boolean mayHaveCommas(Attribute attribute) {
    DecimalMark mark = decimalMark(attribute);
    return mark != null && mark != DecimalMark.POINT;
  }

  private boolean isStarlakes() {
    return metadata.evolution() == null;
  }

  private static boolean isComputed(Attribute attribute) {
    return attribute.script() != null || Types.markedSql(attribute.privacy()).isPresent();
  }

  private void verify(List<Attribute> some, boolean nested) {
    for (Attribute attribute : some) {
      DataType type = Types.element(attribute);
      Mask mask = mask(attribute);
      pattern(attribute)
          .ifPresent(definition -> new PatternCheck(definition, type, new LongAdder()));
      refuseIf(
          nested && isComputed(attribute),
          attribute,
          "has SQL, which only a top-level attribute can. Move it there");
      refuseIf(
          mask != null && type instanceof DataType.Struct,
          attribute,
          "is a struct. Put privacy on its attributes");
      refuseIf(
          mask != null && attribute.array() && attribute.script() != null,
          attribute,
          "computes an array. Hide its values in the script");
      refuseIf(
          mask instanceof Mask.OfNumber && type != Scalar.STRING && !PatternCheck.isNumeric(type),
          attribute,
          "is no number, which its privacy needs. Use a hash or HIDE");
      verify(attribute.attributes(), true);
    }
  }

  private static void refuseIf(boolean wrong, Attribute attribute, String why) {
    if (wrong) {
      throw LadingException.configuration("Attribute " + attribute.name() + " " + why + ".");
    }
  }
}
