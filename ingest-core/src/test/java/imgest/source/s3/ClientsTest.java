package imgest.source.s3;

import static org.assertj.core.api.Assertions.assertThat;

import imgest.api.S3Options;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import software.amazon.awssdk.services.s3.S3Client;

/** Builds clients, and sends nothing. */
class ClientsTest {
  @ParameterizedTest
  @CsvSource({
    "s3.bj.bcebos.com, bj, https://photos.s3.bj.bcebos.com/a.png",
    "https://oss-cn-hangzhou-internal.aliyuncs.com/, cn-hangzhou,"
        + " https://photos.oss-cn-hangzhou-internal.aliyuncs.com/a.png",
    "s3.oss-cn-beijing.aliyuncs.com, cn-beijing,"
        + " https://photos.s3.oss-cn-beijing.aliyuncs.com/a.png",
    "s3.cn-north-1.amazonaws.com.cn, cn-north-1,"
        + " https://photos.s3.cn-north-1.amazonaws.com.cn/a.png",
    "s3.amazonaws.com, us-east-1, https://photos.s3.amazonaws.com/a.png",
    "s3.dualstack.eu-west-1.amazonaws.com, eu-west-1,"
        + " https://photos.s3.dualstack.eu-west-1.amazonaws.com/a.png",
    "s3-fips.us-gov-west-1.amazonaws.com, us-gov-west-1,"
        + " https://photos.s3-fips.us-gov-west-1.amazonaws.com/a.png",
    "s3-fips.dualstack.us-east-2.amazonaws.com, us-east-2,"
        + " https://photos.s3-fips.dualstack.us-east-2.amazonaws.com/a.png",
    "s3-fips-us-gov-west-1.amazonaws.com, us-gov-west-1,"
        + " https://photos.s3-fips-us-gov-west-1.amazonaws.com/a.png",
    "s3-us-west-2.amazonaws.com, us-west-2, https://photos.s3-us-west-2.amazonaws.com/a.png",
    "s3-external-1.amazonaws.com, us-east-1, https://photos.s3-external-1.amazonaws.com/a.png",
    "bucket.vpce-1a2b-3c4d.s3.eu-west-2.vpce.amazonaws.com, eu-west-2,"
        + " https://photos.bucket.vpce-1a2b-3c4d.s3.eu-west-2.vpce.amazonaws.com/a.png",
    "http://minio:9000, us-east-1, http://minio:9000/photos/a.png"
  })
  void theEndpointGivesTheRegionAndTheStyle(String endpoint, String region, String url) {
    S3Options options = new S3Options().endpoint(endpoint).login(S3Options.Login.ANONYMOUS);
    try (S3Client client = new Clients(options, Map.of()).create()) {
      assertThat(client.serviceClientConfiguration().region()).hasToString(region);
      assertThat(client.utilities().getUrl(object -> object.bucket("photos").key("a.png")))
          .hasToString(url);
    }
  }
}
