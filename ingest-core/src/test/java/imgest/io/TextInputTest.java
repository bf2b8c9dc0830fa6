package imgest.io;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TextInputTest {
  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
  void aByteOrderMarkNamesTheEncodingAndIsDropped(String encoding) throws IOException {
    String text = " \r\n pässwörd 图 \r\nmore\r\n";
    byte[] bytes = ("\uFEFF" + text).getBytes(encoding);
    assertThat(TextInput.decode(bytes)).contains(text);
    assertThat(TextInput.firstLine(new ByteArrayInputStream(bytes))).isEqualTo(" pässwörd 图 ");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "a", "é", "abc", "图图"})
  void textWithNoMarkIsUtf8HoweverShort(String text) throws IOException {
    assertThat(TextInput.decode(text.getBytes(UTF_8))).contains(text);
    assertThat(TextInput.firstLine(new ByteArrayInputStream(text.getBytes(UTF_8)))).isEqualTo(text);
  }

  @Test
  void anotherEncodingIsRefusedRatherThanGuessed() {
    byte[] latin = "pässword".getBytes(ISO_8859_1);
    assertThat(TextInput.decode(latin)).isEmpty();
    assertThatThrownBy(() -> TextInput.firstLine(new ByteArrayInputStream(latin)))
        .hasMessage("it is not UTF-8 text");
  }
}
