package imgest.model;

import imgest.api.ErrorCode;
import imgest.api.ImgestException;
import imgest.api.Listener;
import imgest.model.engine.OutOfDeviceMemory;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.stream.Collectors;

/** One encoder for each GPU. A batch goes to whichever is free, and is split if it does not fit. */
final class GpuPool extends ForwardingEncoder {
  /** One batch is copied to the device while another is computed. */
  private static final int BATCHES_A_GPU = 2;

  private final List<Member> members;
  private final BlockingQueue<Member> free = new LinkedBlockingQueue<>();
  private final Listener listener;

  GpuPool(List<Encoder> encoders, Listener listener) {
    super(encoders.get(0));
    this.listener = listener;
    this.members = encoders.stream().map(encoder -> new Member(encoder)).toList();
    for (int turn = 0; turn < BATCHES_A_GPU; turn++) {
      free.addAll(members);
    }
  }

  @Override
  public String device() {
    return members.stream()
        .map(member -> member.encoder.device())
        .collect(Collectors.joining(" and "));
  }

  @Override
  public void loadImageTower() {
    members.forEach(member -> member.encoder.loadImageTower());
  }

  @Override
  public boolean usesTheCores() {
    return false;
  }

  @Override
  public int concurrency() {
    return BATCHES_A_GPU * members.size();
  }

  @Override
  public List<float[]> embed(List<Input> batch) {
    try {
      Member member = free.take();
      try {
        return member.embed(batch);
      } finally {
        free.add(member);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new ImgestException(ErrorCode.INTERRUPTED, "The run was stopped.", e);
    }
  }

  @Override
  public void close() {
    members.forEach(member -> member.encoder.close());
  }

  private final class Member {
    private final Encoder encoder;
    private final ReadWriteLock turns = new ReentrantReadWriteLock();

    /** From the first time that memory runs out, batches take turns. */
    private volatile boolean takesTurns;

    private volatile int most = Integer.MAX_VALUE;

    Member(Encoder encoder) {
      this.encoder = encoder;
    }

    List<float[]> embed(List<Input> batch) {
      List<float[]> vectors = new ArrayList<>();
      while (vectors.size() < batch.size()) {
        boolean alone = takesTurns;
        int size = Math.min(batch.size() - vectors.size(), Math.min(most, encoder.batchSize()));
        List<Input> part = batch.subList(vectors.size(), vectors.size() + size);
        Lock turn = alone ? turns.writeLock() : turns.readLock();
        turn.lock();
        try {
          vectors.addAll(encoder.embed(part));
        } catch (OutOfDeviceMemory e) {
          backOff(part.size(), alone, e);
        } finally {
          turn.unlock();
        }
      }
      return vectors;
    }

    private synchronized void backOff(int size, boolean alone, OutOfDeviceMemory error) {
      if (!alone) {
        // The other batch may have taken the room, so this says nothing about the size.
        if (!takesTurns) {
          takesTurns = true;
          warn("one batch at a time");
        }
      } else if (size == 1) {
        throw error.explained(encoder.device());
      } else if (size / 2 < most) {
        most = size / 2;
        warn("batches of " + size / 2);
      }
    }

    private void warn(String change) {
      listener.warning(
          "Ran out of memory on %s; going on with %s".formatted(encoder.device(), change));
    }
  }
}
