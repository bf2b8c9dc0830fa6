package imgest.model;

import imgest.api.VectorSpace;
import imgest.media.Framing;
import imgest.media.Pixels;
import java.util.List;

/** The base of an encoder that changes a part of what another does. */
class ForwardingEncoder implements Encoder {
  private final Encoder inner;

  ForwardingEncoder(Encoder inner) {
    this.inner = inner;
  }

  @Override
  public VectorSpace space() {
    return inner.space();
  }

  @Override
  public String device() {
    return inner.device();
  }

  @Override
  public void loadImageTower() {
    inner.loadImageTower();
  }

  @Override
  public boolean usesTheCores() {
    return inner.usesTheCores();
  }

  @Override
  public int batchSize() {
    return inner.batchSize();
  }

  @Override
  public int concurrency() {
    return inner.concurrency();
  }

  @Override
  public Framing framing(int width, int height) {
    return inner.framing(width, height);
  }

  @Override
  public Input prepare(Pixels pixels) {
    return inner.prepare(pixels);
  }

  @Override
  public List<float[]> embed(List<Input> batch) {
    return inner.embed(batch);
  }

  @Override
  public float[] embedText(String text) {
    return inner.embedText(text);
  }

  @Override
  public int textBatchSize() {
    return inner.textBatchSize();
  }

  @Override
  public List<float[]> embedTexts(List<String> batch) {
    return inner.embedTexts(batch);
  }

  @Override
  public void close() {
    inner.close();
  }
}
