package dev.lading.infer;

import dev.lading.format.BrokenFileException;
import dev.lading.format.Limits;
import dev.lading.format.Value;
import dev.lading.project.Attribute;
import dev.lading.schema.Column;
import dev.lading.schema.DataType;
import dev.lading.schema.DataType.Scalar;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What has been seen of one file, as a tree with a node for each field. It decides nothing, and its
 * size follows the file's width, not its length.
 */
public final class Evidence {
  /** An object with more distinct keys than this has data for keys. */
  private static final int MOST_NESTED_KEYS = 1000;

  private final @Nullable Evidence parent;
  final Map<String, Evidence> fields = new LinkedHashMap<>();
  final ScalarEvidence scalars = new ScalarEvidence();

  /** Folded names that two fields of one object had, so that each needs a column. */
  final Set<String> twins = new HashSet<>();

  private final Set<String> foldedNames = new HashSet<>();
  @Nullable Evidence elements;

  /** The type that the file itself gives the field, as Parquet does. */
  @Nullable DataType declared;

  long objects;
  private long keys;
  private boolean tooManyKeys;
  private boolean hasSchema;
  private boolean hasLongName;
  private boolean suspectsCommas;
  private List<String> lastNames = List.of();
  private List<Evidence> lastFields = List.of();

  /** The same field of the whole file, where these records are only its new end. */
  @Nullable Evidence whole;

  private @Nullable ReplayNote note;

  /** Kept until the fields change, since each of thousands may ask for it. */
  private transient @Nullable Agreement agreement;

  public Evidence() {
    this(null);
  }

  private Evidence(@Nullable Evidence parent) {
    this.parent = parent;
  }

  public void add(Value value, long line) {
    if (value instanceof Value.Scalar scalar) {
      scalars.add(scalar, line);
    } else if (value instanceof Value.Items items) {
      Evidence each = elements();
      for (Value item : items.values()) {
        each.add(item, line);
      }
    } else if (value instanceof Value.Fields object) {
      agreement = null;
      objects++;
      keys += object.names().size();
      List<Evidence> nodes = fieldsNamed(object.names());
      for (int index = 0; index < nodes.size(); index++) {
        nodes.get(index).add(object.values().get(index), line);
      }
    }
  }

  /** Adds what a later file has shown. */
  void add(Evidence other) {
    agreement = null;
    scalars.add(other.scalars);
    other.fields.forEach((name, field) -> fields.computeIfAbsent(name, this::newField).add(field));
    if (other.elements != null) {
      elements().add(other.elements);
    }
    twins.addAll(other.twins);
    declared = other.declared;
    objects += other.objects;
    keys += other.keys;
    tooManyKeys |= other.tooManyKeys;
    hasSchema |= other.hasSchema;
    suspectsCommas |= other.suspectsCommas;
  }

  /** Takes a type from the file's own schema. */
  public void declare(DataType type) {
    if (type instanceof DataType.Struct struct) {
      objects++;
      hasSchema = true;
      List<Evidence> nodes = fieldsNamed(struct.fields().stream().map(Column::name).toList());
      for (int index = 0; index < nodes.size(); index++) {
        nodes.get(index).declare(struct.fields().get(index).type());
      }
    } else if (type instanceof DataType.Array array) {
      elements().declare(array.element());
    } else {
      declared = type;
    }
  }

  /** Notes that the file is of a kind that mostly has decimal commas. */
  public void suspectDecimalCommas() {
    suspectsCommas = true;
  }

  /** Has the values in doubt be read as in the file whose rejects they are. */
  public void follow(ReplayNote source) {
    note = source;
  }

  /** The same for the file whose new end they are. */
  public void follow(Evidence file) {
    whole = file;
    fields.forEach((name, field) -> field.follow(file.field(name)));
    if (elements != null) {
      elements.follow(file.element());
    }
  }

  /** Whether any field has a date or a number that could be read in two ways. */
  public boolean hasDoubts() {
    return scalars.doubtfulDates + scalars.doubtfulNumbers() > 0
        || fields.values().stream().anyMatch(Evidence::hasDoubts)
        || (elements != null && elements.hasDoubts());
  }

  public @Nullable DataType declared() {
    return declared;
  }

  /** Whether the file's own schema leaves its values no say in what some attributes become. */
  public boolean isSettledFor(List<Attribute> known) {
    List<String> names = names();
    int[] matches = new FieldMatcher(known).match(names);
    for (int index = 0; hasSchema && index < matches.length; index++) {
      Attribute attribute =
          matches[index] == FieldMatcher.NONE
              ? Attribute.of(names.get(index), "undecided")
              : known.get(matches[index]);
      if (!field(names.get(index)).isSettledFor(attribute)) {
        return false;
      }
    }
    return hasSchema;
  }

  private boolean isSettledFor(Attribute attribute) {
    DataType type = Types.element(attribute);
    if (declared == null) {
      return elements == null
          ? isSettledFor(attribute.attributes())
          : elements.isSettledFor(attribute);
    }
    // Only its values tell whether a time is finer than a new column could keep.
    return type == Scalar.UNDECIDED ? declared != Scalar.TIMESTAMP : type.equals(declared);
  }

  /** Lets each value seen so far stand for so many, where they are a sample of others like them. */
  public void multiply(long times) {
    agreement = null;
    scalars.multiply(times);
    objects *= times;
    keys *= times;
    fields.values().forEach(field -> field.multiply(times));
    if (elements != null) {
      elements.multiply(times);
    }
  }

  public void refusePastLimits() throws BrokenFileException {
    if (fields.size() > Limits.COLUMNS) {
      throw Limits.tooManyColumns();
    }
    if (hasLongName) {
      throw Limits.nameTooLong();
    }
  }

  /** The names of the fields, in the order in which they first came. */
  public List<String> names() {
    return List.copyOf(fields.keySet());
  }

  /** Whether both trees have the same fields at every depth. */
  public boolean hasFieldsOf(Evidence other) {
    return fields.keySet().equals(other.fields.keySet())
        && fields.keySet().stream().allMatch(name -> field(name).hasFieldsOf(other.field(name)))
        && (elements == null
            ? other.elements == null
            : other.elements != null && elements.hasFieldsOf(other.elements));
  }

  /** How many nodes the tree has. */
  public long size() {
    return 1
        + (elements == null ? 0 : elements.size())
        + fields.values().stream().mapToLong(Evidence::size).sum();
  }

  /** The node of a field, or an empty one. */
  public Evidence field(String name) {
    Evidence field = fields.get(name);
    return field == null ? new Evidence(this) : field;
  }

  /** The node of an array's elements, or an empty one. */
  public Evidence element() {
    return elements == null ? new Evidence(this) : elements;
  }

  public FieldSpelling spelling() {
    return new FieldSpelling(this);
  }

  /** Whether its dates and numbers are read as they would be by a sample of the same file. */
  public boolean spellsAs(Evidence sample) {
    return spelling().readsDatesAs(sample.spelling())
        && spelling().readsNumbersAs(sample.spelling())
        && fields.keySet().stream().allMatch(name -> field(name).spellsAs(sample.field(name)))
        && (elements == null || elements.spellsAs(sample.element()));
  }

  /** Whether the keys are values, such as ids or dates, of which columns cannot be made. */
  boolean keysAreData() {
    boolean sparse = fields.size() >= 50 && keys * 20 < objects * fields.size();
    boolean numbered =
        fields.size() > 1
            && fields.keySet().stream()
                .allMatch(key -> !key.isEmpty() && Numeral.isDigit(key.charAt(0)));
    return tooManyKeys || hasLongName || (!hasSchema && (sparse || numbered));
  }

  boolean isInFileOfCommas() {
    return parent != null && parent.suspectsCommas;
  }

  @Nullable ReplayNote note() {
    return parent == null ? note : parent.note();
  }

  Agreement siblings() {
    if (parent == null) {
      return Agreement.NONE;
    }
    Agreement known = parent.agreement;
    if (known == null) {
      known = Agreement.of(parent.fields.values());
      parent.agreement = known;
    }
    return known;
  }

  private Evidence elements() {
    if (elements == null) {
      elements = new Evidence(this);
    }
    return elements;
  }

  private List<Evidence> fieldsNamed(List<String> names) {
    if (tooManyKeys || names.equals(lastNames)) {
      return lastFields;
    }
    List<Evidence> nodes = new ArrayList<>(names.size());
    for (String name : names) {
      nodes.add(fields.computeIfAbsent(name, this::newField));
    }
    if (foldedNames.size() < fields.size()) {
      Set<String> folded = new HashSet<>();
      names.stream().map(FieldMatcher::fold).filter(name -> !folded.add(name)).forEach(twins::add);
    }
    tooManyKeys = parent != null && fields.size() > MOST_NESTED_KEYS;
    lastNames = names;
    lastFields = tooManyKeys ? List.of() : nodes;
    return lastFields;
  }

  private Evidence newField(String name) {
    hasLongName |= name.length() > Limits.NAME_CHARACTERS;
    foldedNames.add(FieldMatcher.fold(name));
    return new Evidence(this);
  }
}
