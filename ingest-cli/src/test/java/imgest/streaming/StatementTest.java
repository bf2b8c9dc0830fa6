package imgest.streaming;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StatementTest {
  @Test
  void semicolonsInCommentsStringsNamesAndSetsEndNothing() throws IOException {
    String script =
        """
        -- a; it's a comment
        SELECT 'a;''b', `c;` /* ; */ FROM t;;

        begin statement set;
        INSERT INTO a SELECT CASE WHEN x THEN 1 END;
        INSERT INTO b VALUES (1);
        end;
        SELECT 2 -- no semicolon\
        """;
    for (Charset charset : List.of(UTF_8, StandardCharsets.UTF_16LE)) {
      List<Statement> statements =
          Statement.read(
              "f",
              new ByteArrayInputStream(
                  ("\uFEFF" + script.replace("\n", "\r\n")).getBytes(charset)));
      assertThat(statements)
          .extracting(Statement::place)
          .containsExactly("f, line 2", "f, line 4", "f, line 8");
      assertThat(statements.get(0).text()).isEqualTo("SELECT 'a;''b', `c;` /* ; */ FROM t");
      assertThat(statements.get(1).text())
          .startsWith("EXECUTE STATEMENT SET BEGIN\nINSERT")
          .endsWith("(1);\nend");
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT 'a;",
        "SELECT 1 /* a;",
        "EXECUTE STATEMENT SET BEGIN INSERT INTO a VALUES (1);"
      })
  void oneThatDoesNotEndIsRefusedBeforeAnyRuns(String last) {
    assertThatThrownBy(() -> Statement.split("f", "SELECT 1;\n" + last))
        .hasMessageContainingAll("f, line 2", "does not end");
  }
}
