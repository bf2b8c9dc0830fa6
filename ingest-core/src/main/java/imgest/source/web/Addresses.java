package imgest.source.web;

import java.net.InetAddress;
import java.util.Arrays;

/** Tells the addresses of the public internet from those of a machine's own networks. */
final class Addresses {
  private static final byte[] NAT64 = {0, 0x64, (byte) 0xff, (byte) 0x9b};

  private Addresses() {}

  static boolean isPublic(InetAddress address) {
    byte[] bytes = address.getAddress();
    return bytes.length == 4 ? isPublicV4(bytes, 0) : isPublicV6(bytes);
  }

  /** Shared space, 100.64.0.0/10, counts as private: some clouds' metadata services are there. */
  private static boolean isPublicV4(byte[] bytes, int start) {
    int first = Byte.toUnsignedInt(bytes[start]);
    int second = Byte.toUnsignedInt(bytes[start + 1]);
    return switch (first) {
      case 0, 10, 127 -> false;
      case 100 -> second < 64 || second > 127;
      case 169 -> second != 254;
      case 172 -> second < 16 || second > 31;
      case 192 -> second != 168 && !(second == 0 && bytes[start + 2] == 0);
      default -> first < 224;
    };
  }

  /** Only 2000::/3 is public. NAT64 and 6to4 addresses are what the IPv4 address in them is. */
  private static boolean isPublicV6(byte[] bytes) {
    if (Arrays.equals(bytes, 0, NAT64.length, NAT64, 0, NAT64.length)) {
      return isPublicV4(bytes, 12);
    }
    return (bytes[0] == 0x20 && bytes[1] == 2) ? isPublicV4(bytes, 2) : (bytes[0] & 0xe0) == 0x20;
  }
}
