package imgest.api.settings;

import static java.util.Objects.requireNonNull;

import java.io.Serializable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The settings that a user has chosen, each within its limits. Immutable. */
public final class Settings implements Serializable {
  private static final long serialVersionUID = 1L;

  public static final Settings NONE = new Settings(Map.of());

  @SuppressWarnings("serial")
  private final Map<String, Object> byName;

  private Settings(Map<String, Object> byName) {
    this.byName = Map.copyOf(byName);
  }

  /** Returns the value that was chosen, if one was. */
  @SuppressWarnings("unchecked") // Only `put` adds a value, and it has the setting's type.
  public <T> Optional<T> find(Setting<T> setting) {
    return Optional.ofNullable((T) byName.get(setting.name()));
  }

  /** Returns the value that was chosen, or else the default, which the setting must have. */
  public <T> T get(Setting<T> setting) {
    return requireNonNull(find(setting).orElse(setting.fallback()), setting.name());
  }

  /** Sets a value for a Java method, which an error names. Null leaves the setting open again. */
  public <T> Settings with(Setting<T> setting, @Nullable T value) {
    return Wording.forJava(() -> put(setting, value));
  }

  /** Lays other choices over these. */
  public Settings with(Settings others) {
    Map<String, Object> all = new HashMap<>(byName);
    all.putAll(others.byName);
    return new Settings(all);
  }

  public <T> Settings adding(Setting<List<T>> setting, T item) {
    return with(setting, Stream.concat(get(setting).stream(), Stream.of(item)).toList());
  }

  /** Sets what a user typed, once it has been read as {@link ValueType#typedAs}. */
  public <T> Settings withTyped(Setting<T> setting, Object typed) {
    return put(setting, setting.type().convert().apply(setting, typed));
  }

  public Settings withText(Setting<?> setting, String text) {
    return withTyped(setting, setting.type().read(setting, text));
  }

  /** Fills each open setting among these from its text, unless that is empty. */
  public Settings completed(List<Setting<?>> among, Function<Setting<?>, String> texts) {
    Settings all = this;
    for (Setting<?> setting : among) {
      String text = find(setting).isPresent() ? "" : texts.apply(setting);
      all = text.isEmpty() ? all : all.withText(setting, text);
    }
    return all;
  }

  /** Returns a chosen text, number, choice or path map in the form that {@link #withText} reads. */
  public Optional<String> text(Setting<?> setting) {
    return find(setting)
        .map(
            value ->
                value instanceof List<?> items
                    ? items.stream().map(String::valueOf).collect(Collectors.joining("\n"))
                    : value.toString());
  }

  private <T> Settings put(Setting<T> setting, @Nullable T value) {
    Map<String, Object> all = new HashMap<>(byName);
    all.remove(setting.name());
    if (value != null) {
      setting.type().check().accept(setting, value);
      all.put(setting.name(), value);
    }
    return new Settings(all);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Settings settings && byName.equals(settings.byName);
  }

  @Override
  public int hashCode() {
    return byName.hashCode();
  }

  /** Names the chosen settings without their values, since an address or a header may be secret. */
  @Override
  public String toString() {
    return "Settings" + new TreeSet<>(byName.keySet());
  }
}
