package imgest.plan;

import java.util.List;

/** The items that need rows, as they are found. */
public interface Work {
  /** Takes a task, and waits if too many are ahead of it. */
  interface Queue {
    void put(Task task) throws InterruptedException;
  }

  /** Puts every task into the queue. It is called once, on a thread of its own. */
  void feed(Queue queue) throws InterruptedException;

  /** Returns tasks that have come up meanwhile and should not wait. Another thread asks, often. */
  default List<Task> urgent() {
    return List.of();
  }
}
