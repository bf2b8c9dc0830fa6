package imgest.embed;

import imgest.model.Encoder;
import imgest.store.RowReader;
import imgest.store.RowSink;
import java.util.Optional;

/** Where a run's rows go, and its model. Neither is made or loaded until an item needs it. */
public interface Destination {
  /** Returns the store whose vectors may be reused, if there is one by now. Any thread may ask. */
  Optional<? extends RowReader> existing();

  /** Loads the model, creates the store if need be, and makes sure that the two agree. */
  Encoder prepare();

  /** Returns the sink. It is asked for only once there is a store, or after {@link #prepare}. */
  RowSink sink();
}
