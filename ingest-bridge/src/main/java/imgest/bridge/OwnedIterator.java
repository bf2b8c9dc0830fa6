package imgest.bridge;

import java.util.Iterator;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * An iterator that runs under the context class loader of the side that made it. Spark's are lazy:
 * the first one to read a shuffle in a process looks the compression codec up through that loader.
 */
record OwnedIterator<T>(Iterator<T> items, @Nullable ClassLoader owner) implements Iterator<T> {
  @Override
  public boolean hasNext() {
    return asOwner(items::hasNext);
  }

  @Override
  public T next() {
    return asOwner(items::next);
  }

  private <R> R asOwner(Supplier<R> step) {
    ClassLoader reader = Thread.currentThread().getContextClassLoader();
    Thread.currentThread().setContextClassLoader(owner);
    try {
      return step.get();
    } finally {
      Thread.currentThread().setContextClassLoader(reader);
    }
  }
}
