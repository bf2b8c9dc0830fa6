package imgest.cluster.sync;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ColumnFitTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          int | int(11) | EXACT
          bigint | int | INEXACT
          int | varchar(20) | INEXACT
          string | int | NONE
          boolean | tinyint(1) | EXACT
          double | float | INEXACT
          double | bigint | NONE
          decimal(12,3) | decimalv3(12, 3) | EXACT
          decimal(12,3) | decimal(12,2) | INEXACT
          timestamp | datetimev2(6) | EXACT
          timestamp_ntz | datetime | INEXACT
          date | datev2 | EXACT
          binary | int | NONE
          array<float> | array<float> | EXACT
          array<string> | array<float> | NONE
          map<string,array<decimal(5,2)>> | map<text,array<decimal(9, 2)>> | EXACT
          struct<B:int,a:string> | struct<b:bigint,a:text> | EXACT
          struct<b:int,a:int> | struct<a:int,b:int> | NONE
          struct<a:int> | json | EXACT
          """)
  void typesFit(String iceberg, String doris, ColumnFit.Fit fit) {
    assertThat(ColumnFit.of(iceberg, doris)).isEqualTo(fit);
  }
}
