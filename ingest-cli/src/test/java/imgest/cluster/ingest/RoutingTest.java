package imgest.cluster.ingest;

import static org.assertj.core.api.Assertions.assertThat;

import imgest.row.KeyRange;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class RoutingTest {
  /** The table has doubles, and keys that Java and UTF-8 sort differently. */
  @Test
  void theRangesTogetherReadEachRowUnderAPrefixOnce() {
    Random random = new Random(7);
    List<String> letters = List.of("a", "b", "/", "\uFF01", "😀");
    for (int round = 0; round < 300; round++) {
      List<String> distinct =
          Stream.generate(
                  () ->
                      "/"
                          + random
                              .ints(3, 0, 5)
                              .mapToObj(letters::get)
                              .collect(Collectors.joining())
                          + "x")
              .limit(60)
              .distinct()
              .toList();
      List<String> keys =
          Stream.concat(distinct.stream(), distinct.stream().limit(10))
              .sorted(KeyRange.ORDER)
              .toList();
      Routing routing =
          Routing.byRange(
              1 + random.nextInt(6),
              distinct.stream().skip(5).collect(Collectors.toMap(key -> key, key -> 1.0)));
      String prefix = List.of("/", "/a", "/😀").get(round % 3);

      List<String> read = new ArrayList<>();
      for (int range = 0; range < routing.partitions(); range++) {
        KeyRange own =
            routing
                .range(range)
                .overlap(KeyRange.startingWith(prefix))
                .orElse(new KeyRange("", ""));
        for (String key : keys) {
          if (KeyRange.ORDER.compare(key, own.from()) >= 0
              && KeyRange.ORDER.compare(key, own.before()) < 0) {
            assertThat(routing.partitionOf(key)).isEqualTo(range);
            read.add(key);
          }
        }
      }
      assertThat(read).isEqualTo(keys.stream().filter(key -> key.startsWith(prefix)).toList());
    }
  }
}
