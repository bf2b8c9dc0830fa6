package imgest.api;

import java.util.HashSet;
import java.util.Locale;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** The choices of one copy or import. Each setter returns this object. */
public final class TransferOptions {
  private final Set<String> dropped = new HashSet<>();
  private boolean replace;
  private @Nullable String where;
  private String keyColumn = MetadataColumn.KEY;
  private String vectorColumn = MetadataColumn.VECTOR;
  private BooleanSupplier stopWhen = () -> false;

  /** Replaces the target's rows wherever they differ, even if they are newer. */
  public TransferOptions replace(boolean value) {
    replace = value;
    return this;
  }

  public boolean replace() {
    return replace;
  }

  /** Copies only the rows that pass a condition, as {@link SearchOptions#where} takes it. */
  public TransferOptions where(@Nullable String condition) {
    where = condition;
    return this;
  }

  public @Nullable String where() {
    return where;
  }

  /** Leaves one of the user's own columns behind. May be repeated. */
  public TransferOptions dropColumn(String name) {
    dropped.add(name.toLowerCase(Locale.ROOT));
    return this;
  }

  public boolean drops(String column) {
    return dropped.contains(column.toLowerCase(Locale.ROOT));
  }

  /** Names the imported file's column of keys. The default is {@code images}. */
  public TransferOptions keyColumn(String name) {
    keyColumn = name;
    return this;
  }

  public String keyColumn() {
    return keyColumn;
  }

  /** Names the imported file's column of vectors. The default is {@code embedding}. */
  public TransferOptions vectorColumn(String name) {
    vectorColumn = name;
    return this;
  }

  public String vectorColumn() {
    return vectorColumn;
  }

  /** Stops soon after the condition holds, once the rows sent so far are stored. */
  public TransferOptions stopWhen(BooleanSupplier condition) {
    stopWhen = condition;
    return this;
  }

  public BooleanSupplier stopWhen() {
    return stopWhen;
  }
}
