package imgest.source.archive;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import imgest.io.Jackson;
import imgest.io.TextInput;
import imgest.row.Column;
import imgest.row.Schema;
import imgest.row.Values;
import imgest.source.StoredColumns;
import imgest.source.table.Cells;
import java.io.Serializable;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * Turns a picture's sidecars into columns. A caption goes into {@code txt} and a label into {@code
 * cls}. Each field of the JSON goes into the column of its name, and those that have no column of
 * their type stay together in {@code json}.
 *
 * @param found the columns that sidecars have shown, whether the store has room for them or not
 */
public record SidecarColumns(Schema schema, List<Column> found) implements Serializable {
  private static final String TEXT = "txt";
  private static final String CLASS = "cls";
  private static final String REST = "json";
  private static final int MAX_COLUMNS = 64;
  private static final Pattern USABLE_NAME = Pattern.compile("[A-Za-z_]\\w{0,63}");

  /** Returns a text that changes whenever the same sidecars would fill other columns. */
  public String identity() {
    return schema.columns().stream()
        .map(column -> column.name() + " " + column.type())
        .sorted()
        .toList()
        .toString();
  }

  /** Learns the columns from some sidecars. */
  static final class Survey {
    private final Map<String, Column> found = new LinkedHashMap<>();

    Survey(List<Column> known) {
      known.forEach(this::add);
    }

    void examine(String name, byte[] content) {
      Optional<String> text = TextInput.decode(content);
      if (StringUtils.substringAfterLast(name, ".").equalsIgnoreCase(REST)) {
        text.flatMap(SidecarColumns::object)
            .ifPresent(
                fields ->
                    fields
                        .properties()
                        .forEach(field -> examine(field.getKey(), field.getValue())));
      } else if (StringUtils.substringAfterLast(name, ".").equalsIgnoreCase(CLASS)) {
        text.ifPresent(
            label -> add(new Column(CLASS, Column.Type.of(requireNonNull(scalar(label(label)))))));
      } else {
        add(new Column(TEXT, Column.Type.STRING));
      }
    }

    private void examine(String name, JsonNode field) {
      Object value = scalar(field);
      if (value != null
          && found.size() < MAX_COLUMNS
          && USABLE_NAME.matcher(name).matches()
          && !Schema.isReserved(name)
          && !Sidecars.KINDS.contains(name.toLowerCase(Locale.ROOT))) {
        add(new Column(name, Column.Type.of(value)));
      }
    }

    private void add(Column column) {
      found.merge(
          column.name().toLowerCase(Locale.ROOT),
          column,
          (first, second) -> new Column(first.name(), first.type().holdingAlso(second.type())));
    }

    /** The three that every archive gets are there even if no sidecar has shown them yet. */
    SidecarColumns within(StoredColumns store) {
      Map<String, Column> all = new LinkedHashMap<>(found);
      all.putIfAbsent(TEXT, new Column(TEXT, Column.Type.STRING));
      all.putIfAbsent(CLASS, new Column(CLASS, Column.Type.LONG));
      all.putIfAbsent(REST, new Column(REST, Column.Type.STRING));
      return new SidecarColumns(
          new Schema(
              all.values().stream().flatMap(column -> store.holding(column).stream()).toList()),
          List.copyOf(found.values()));
    }
  }

  /**
   * Takes the text of each sidecar, by kind, and names each field whose column cannot hold its
   * value.
   */
  Values values(Map<String, String> sidecars, Consumer<String> misfit) {
    String json = sidecars.getOrDefault(REST, "{}");
    ObjectNode rest = object(json).orElseGet(() -> Jackson.JSON.createObjectNode().put(REST, json));
    Optional.ofNullable(sidecars.get(TEXT)).ifPresent(text -> rest.put(TEXT, text.strip()));
    Optional.ofNullable(sidecars.get(CLASS)).ifPresent(text -> rest.set(CLASS, label(text)));
    Map<String, Object> values = new LinkedHashMap<>();
    rest.properties()
        .removeIf(
            field -> field.getValue().isNull() || takes(field.getKey(), field.getValue(), values));
    rest.propertyStream()
        .filter(
            field ->
                scalar(field.getValue()) != null
                    && !field.getKey().equals(REST)
                    && !Cells.isGap(requireNonNull(scalar(field.getValue()))))
        .forEach(
            field ->
                schema.column(field.getKey()).ifPresent(column -> misfit.accept(column.name())));
    if (!rest.isEmpty()) {
      schema
          .column(REST)
          .filter(column -> column.type() == Column.Type.STRING)
          .ifPresent(
              column ->
                  values.put(
                      column.name(),
                      rest.size() == 1 && rest.path(REST).isTextual()
                          ? rest.path(REST).asText()
                          : rest.toString()));
    }
    return new Values(values);
  }

  /** Puts a field into its column, and says whether it has one. */
  private boolean takes(String name, JsonNode field, Map<String, Object> values) {
    Column column = schema.column(name).orElse(null);
    Object value = scalar(field);
    return column != null
        && value != null
        && !name.equalsIgnoreCase(REST)
        && Cells.convert(value, column.type())
            .filter(fitted -> values.putIfAbsent(column.name(), fitted) == null)
            .isPresent();
  }

  private static JsonNode label(String text) {
    return text.strip().matches("-?(0|[1-9]\\d{0,17})")
        ? Jackson.JSON.getNodeFactory().numberNode(Long.parseLong(text.strip()))
        : Jackson.JSON.getNodeFactory().textNode(text.strip());
  }

  /** Python writes NaN bare. */
  private static Optional<ObjectNode> object(String json) {
    try {
      return Jackson.JSON.reader().with(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS).readTree(json)
              instanceof ObjectNode fields
          ? Optional.of(fields)
          : Optional.empty();
    } catch (JsonProcessingException e) {
      return Optional.empty();
    }
  }

  private static @Nullable Object scalar(JsonNode field) {
    if (field.isIntegralNumber()) {
      return field.canConvertToLong() ? (Object) field.longValue() : field.asText();
    }
    if (field.isNumber()) {
      return field.doubleValue();
    }
    return field.isBoolean() ? (Object) field.booleanValue() : field.textValue();
  }
}
