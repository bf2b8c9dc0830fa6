package imgest.run;

import imgest.embed.Destination;
import imgest.store.RowReader;
import imgest.store.WritableStore;
import java.util.Optional;

/** A destination that is a store, and so can also be planned against and pruned. */
interface StoreDestination extends Destination {
  @Override
  Optional<RowReader> existing();

  @Override
  WritableStore sink();
}
