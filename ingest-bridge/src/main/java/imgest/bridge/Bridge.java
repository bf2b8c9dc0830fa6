package imgest.bridge;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.util.Arrays;
import java.util.Iterator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Calls an object that implements the other class loader's copy of an interface. */
public final class Bridge {
  private Bridge() {}

  public static <T> T adapt(Class<T> type, Object target) {
    ClassLoader theirs = target.getClass().getClassLoader();
    return type.cast(
        Proxy.newProxyInstance(
            type.getClassLoader(),
            new Class<?>[] {type},
            (proxy, method, arguments) -> {
              // Libraries find their services through it, and new threads inherit it.
              ClassLoader ours = Thread.currentThread().getContextClassLoader();
              Thread.currentThread().setContextClassLoader(theirs);
              try {
                Object result =
                    theirs
                        .loadClass(method.getDeclaringClass().getName())
                        .getMethod(method.getName(), method.getParameterTypes())
                        .invoke(
                            target,
                            Stream.ofNullable(arguments)
                                .flatMap(Arrays::stream)
                                .map(argument -> crossing(argument, ours))
                                .toArray());
                return crossing(result, theirs);
              } catch (InvocationTargetException e) {
                // Scala throws checked exceptions undeclared, which a proxy would wrap without a
                // word.
                throw e.getCause() instanceof Exception checked
                        && !(checked instanceof RuntimeException)
                    ? new IllegalStateException(checked.getMessage(), checked)
                    : requireNonNull(e.getCause());
              } finally {
                Thread.currentThread().setContextClassLoader(ours);
              }
            }));
  }

  private static @Nullable Object crossing(@Nullable Object value, @Nullable ClassLoader from) {
    return value instanceof Iterator<?> items ? new OwnedIterator<>(items, from) : value;
  }
}
