package imgest.testkit.doris.storage;

import static java.util.Objects.requireNonNull;

import java.util.Map;

/** A secondary index on one column. Its properties keep the order they were written in. */
public record Index(
    String name, String column, Type type, Map<String, String> properties, String comment) {
  /** The word after {@code USING}. */
  public enum Type {
    ANN,
    INVERTED
  }

  public boolean splitsWords() {
    return type == Type.INVERTED && !properties.getOrDefault("parser", "none").equals("none");
  }

  /** Returns an ANN index's dimension, in either dialect. */
  public int dimension() {
    return Integer.parseInt(either("dim", "dimension"));
  }

  public String metric() {
    return either("metric_type", "distance");
  }

  public String algorithm() {
    return either("index_type", "algorithm");
  }

  private String either(String apache, String baidu) {
    return requireNonNull(properties.getOrDefault(apache, properties.get(baidu)));
  }
}
