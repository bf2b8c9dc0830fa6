package imgest.bridge;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.net.URL;
import java.net.URLClassLoader;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class BridgeTest {
  private final ClassLoader before = context();
  private final ClassLoader caller = new URLClassLoader(new URL[0], null);
  private final ClassLoader callee = Reader.class.getClassLoader();
  private final Side side = Bridge.adapt(Side.class, new Reader());

  public interface Side {
    /** Returns the first item, and then the context class loader that is left after reading it. */
    List<ClassLoader> read(Iterator<ClassLoader> items);

    Iterator<ClassLoader> lazily();

    Iterator<ClassLoader> none();
  }

  public static final class Reader implements Side {
    @Override
    public List<ClassLoader> read(Iterator<ClassLoader> items) {
      return List.of(items.next(), context());
    }

    @Override
    public Iterator<ClassLoader> lazily() {
      return contexts();
    }

    @Override
    public Iterator<ClassLoader> none() {
      return Collections.emptyIterator();
    }
  }

  private static ClassLoader context() {
    return Thread.currentThread().getContextClassLoader();
  }

  private static Iterator<ClassLoader> contexts() {
    return Stream.generate(BridgeTest::context).iterator();
  }

  @BeforeEach
  void enterTheCaller() {
    Thread.currentThread().setContextClassLoader(caller);
  }

  @AfterEach
  void leaveTheCaller() {
    Thread.currentThread().setContextClassLoader(before);
  }

  @Test
  void anIteratorThatIsPassedRunsUnderTheCallersLoader() {
    assertThat(side.read(contexts())).containsExactly(caller, callee);
    assertThat(context()).isSameAs(caller);
  }

  @Test
  void anIteratorThatIsReturnedRunsUnderTheCalleesLoader() {
    Iterator<ClassLoader> items = side.lazily();
    assertThat(items.hasNext()).isTrue();
    assertThat(List.of(items.next(), items.next(), context()))
        .containsExactly(callee, callee, caller);
  }

  @Test
  void anIteratorThatFailsGivesTheLoaderBack() {
    assertThatThrownBy(side.none()::next).isInstanceOf(NoSuchElementException.class);
    assertThat(context()).isSameAs(caller);
  }
}
