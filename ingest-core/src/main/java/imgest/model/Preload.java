package imgest.model;

import imgest.model.engine.Djl;

/** Loads what a text query will need, for a command line to start on a spare core. */
public final class Preload implements Runnable {
  @Override
  public void run() {
    try {
      Descriptor.all();
      Djl.configure();
      ai.djl.huggingface.tokenizers.jni.LibUtils.checkStatus();
      Routes.preload();
    } catch (RuntimeException | LinkageError e) {
      // If the query does need it, it meets the same fault, and explains it.
    }
  }
}
