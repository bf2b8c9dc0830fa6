package imgest.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.FutureTask;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class SharedTextBatchesTest {
  private final List<List<String>> batches = new CopyOnWriteArrayList<>();
  private final Semaphore mayFinish = new Semaphore(0);
  private final List<Thread> callers = new ArrayList<>();

  /** A text's vector is the number that it spells. */
  private final Encoder shared =
      new SharedTextBatches(
          new ForwardingEncoder(null) {
            @Override
            public int concurrency() {
              return 1;
            }

            @Override
            public int textBatchSize() {
              return 3;
            }

            @Override
            public List<float[]> embedTexts(List<String> batch) {
              batches.add(batch);
              mayFinish.acquireUninterruptibly();
              return batch.stream().map(text -> new float[] {Float.parseFloat(text)}).toList();
            }
          },
          1);

  /** Asks for each text on a thread of its own, once the one before it is waiting. */
  private List<FutureTask<float[]>> ask(String... texts) throws InterruptedException {
    List<FutureTask<float[]>> answers = new ArrayList<>();
    for (String text : texts) {
      FutureTask<float[]> answer = new FutureTask<>(() -> shared.embedText(text));
      Thread caller = new Thread(answer);
      caller.start();
      while (caller.getState() != Thread.State.WAITING) {
        Thread.sleep(1);
      }
      answers.add(answer);
      callers.add(caller);
    }
    return answers;
  }

  @Test
  void aLoneTextStartsAtOnceAndThoseThatWaitShareBatches() throws Exception {
    List<FutureTask<float[]>> answers = ask("0", "1", "2", "3", "4");

    mayFinish.release(3);

    for (int i = 0; i < answers.size(); i++) {
      assertThat(answers.get(i).get()).containsExactly(i);
    }
    assertThat(batches).containsExactly(List.of("0"), List.of("1", "2", "3"), List.of("4"));
  }

  @Test
  void aFailureReachesItsBatchAlone() throws Exception {
    List<FutureTask<float[]>> answers = ask("0", "1", "no number", "3", "4");

    mayFinish.release(3);

    assertThatThrownBy(answers.get(2)::get).hasCauseInstanceOf(NumberFormatException.class);
    assertThat(answers.get(4).get()).containsExactly(4);
  }

  @Test
  void aCallerThatIsInterruptedLeavesTheQueue() throws Exception {
    List<FutureTask<float[]>> answers = ask("0", "1", "2");

    callers.get(1).interrupt();
    assertThatThrownBy(answers.get(1)::get).hasMessageContaining("stopped");
    mayFinish.release(2);

    assertThat(answers.get(2).get()).containsExactly(2);
    assertThat(batches).containsExactly(List.of("0"), List.of("2"));
  }
}
