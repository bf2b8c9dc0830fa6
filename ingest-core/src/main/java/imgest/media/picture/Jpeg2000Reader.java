package imgest.media.picture;

import com.twelvemonkeys.imageio.util.IIOUtil;
import java.awt.Rectangle;
import java.awt.Transparency;
import java.awt.color.ColorSpace;
import java.awt.image.BufferedImage;
import java.awt.image.ColorModel;
import java.awt.image.ComponentColorModel;
import java.awt.image.DataBuffer;
import java.awt.image.WritableRaster;
import java.io.IOException;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import javax.imageio.ImageReadParam;
import javax.imageio.ImageReader;
import javax.imageio.ImageTypeSpecifier;
import javax.imageio.metadata.IIOMetadata;
import javax.imageio.spi.ImageReaderSpi;
import javax.imageio.stream.ImageInputStream;
import org.jspecify.annotations.Nullable;

/**
 * Offers {@link Jpeg2000Codec} to ImageIO, which is where PDFBox looks for a decoder of such scans.
 */
public final class Jpeg2000Reader extends ImageReader {
  private @Nullable Jpeg2000Codec codec;

  /** What ImageIO's registry takes. It is found by the format's name alone. */
  public static final class Provider extends ImageReaderSpi {
    public Provider() {
      names = new String[] {"JPEG2000"};
      inputTypes = new Class<?>[] {ImageInputStream.class};
    }

    @Override
    public boolean canDecodeInput(Object source) {
      return false;
    }

    @Override
    public ImageReader createReaderInstance(@Nullable Object extension) {
      return new Jpeg2000Reader(this);
    }

    @Override
    public String getDescription(Locale locale) {
      return "JPEG 2000 by FFmpeg";
    }
  }

  private Jpeg2000Reader(Provider provider) {
    super(provider);
  }

  private Jpeg2000Codec codec() throws IOException {
    if (codec == null) {
      codec =
          new Jpeg2000Codec(
              IIOUtil.createStreamAdapter((ImageInputStream) getInput()).readAllBytes());
    }
    return codec;
  }

  /** Gives the file's own samples, since the PDF may say what colours they stand for. */
  @Override
  public BufferedImage read(int index, ImageReadParam wanted) throws IOException {
    Jpeg2000Codec file = codec();
    int step = wanted.getSourceXSubsampling();
    Rectangle region = getSourceRegion(wanted, getWidth(0), getHeight(0));
    Ffmpeg.Coded coded = file.reducedBy(step);
    try (MemoryBudget.Share memory = MemoryBudget.SHARED.share()) {
      int width = (region.width - 1) / step + 1;
      int height = (region.height - 1) / step + 1;
      memory.take(
          4L * coded.width() * coded.height() + 4L * width * height, file.nativeBytes(coded));
      byte[][] rows = new byte[coded.height()][];
      Ffmpeg.decode(coded, ColourCoding.FULL_RANGE, (y, rgba) -> rows[y] = rgba.clone());
      BufferedImage image = type().createBufferedImage(width, height);
      WritableRaster raster = image.getRaster();
      for (int y = 0; y < height; y++) {
        byte[] row = rows[(region.y + y * step) >> coded.halvings()];
        for (int x = 0; x < width; x++) {
          int at = 4 * ((region.x + x * step) >> coded.halvings());
          for (int band = 0; band < raster.getNumBands(); band++) {
            raster.setSample(x, y, band, row[at + band] & 0xff);
          }
        }
      }
      return image;
    }
  }

  /** Grey loses any alpha. A fourth component is alpha, or the black of CMYK. */
  private ImageTypeSpecifier type() throws IOException {
    int components = codec().components();
    boolean four = components > 3;
    ColorModel model =
        new ComponentColorModel(
            ColorSpace.getInstance(components < 3 ? ColorSpace.CS_GRAY : ColorSpace.CS_sRGB),
            four,
            false,
            four ? Transparency.TRANSLUCENT : Transparency.OPAQUE,
            DataBuffer.TYPE_BYTE);
    return new ImageTypeSpecifier(model, model.createCompatibleSampleModel(1, 1));
  }

  @Override
  public Iterator<ImageTypeSpecifier> getImageTypes(int index) throws IOException {
    return List.of(type()).iterator();
  }

  /** PDFBox passes over a reader that denies this, although it never asks for a raster. */
  @Override
  public boolean canReadRaster() {
    return true;
  }

  @Override
  public int getNumImages(boolean search) {
    return 1;
  }

  @Override
  public int getWidth(int index) throws IOException {
    return codec().header().width();
  }

  @Override
  public int getHeight(int index) throws IOException {
    return codec().header().height();
  }

  @Override
  public @Nullable IIOMetadata getStreamMetadata() {
    return null;
  }

  @Override
  public @Nullable IIOMetadata getImageMetadata(int index) {
    return null;
  }
}
