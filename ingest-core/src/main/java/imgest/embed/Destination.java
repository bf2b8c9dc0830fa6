package imgest.embed;

import imgest.model.Encoder;
import imgest.source.Storage;
import imgest.store.VectorStore;
import java.util.Optional;

/** The store and the model of a run. Neither is made or loaded until there is a file to embed. */
public interface Destination {
  /** Returns the store, if there is one by now. Any thread may ask. */
  Optional<VectorStore> existing();

  /** Returns the store, which must exist, once it is known that writes can reach it. */
  VectorStore writable();

  /** Returns the way to an export's place. */
  Storage storage();

  /** Loads the model, creates the store if need be, and makes sure that the two agree. */
  Encoder prepare();
}
