package imgest.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.source.util.JavacTask;
import imgest.Imgest;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.Parameterizable;
import javax.lang.model.element.TypeElement;
import javax.lang.model.element.VariableElement;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.util.ElementFilter;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/**
 * Compares the public Java API with that of release 0.1.0. The compiler reads the classes, since
 * reflection cannot see {@code @Internal}.
 */
class ReleaseJavaApiTest {
  private static final Set<String> OFFERED = new HashSet<>();

  /** What a user's implementation of an interface or abstract class has to define. */
  private static final Set<String> DEMANDED = new HashSet<>();

  private static JavacTask compiler;

  @BeforeAll
  static void readTheApi() throws URISyntaxException {
    Path library =
        Path.of(Imgest.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    List<String> options = List.of("-proc:none", "-cp", library.toString());
    compiler =
        (JavacTask)
            ToolProvider.getSystemJavaCompiler()
                .getTask(null, null, ignored -> {}, options, null, null);
    Stream.of("imgest", "imgest.api")
        .map(compiler.getElements()::getPackageElement)
        .filter(api -> !isInternal(api))
        .forEach(ReleaseJavaApiTest::readTypesIn);
  }

  @Test
  void everySignatureIsKept() throws IOException {
    Release.assertKept("java-api", OFFERED);
  }

  @Test
  void anImplementationNeedsNoNewMethod() throws IOException {
    List<String> types = Release.listing("java-api", OFFERED);
    List<String> demanded = Release.listing("java-abstract-methods", DEMANDED);

    assertThat(
            DEMANDED.stream()
                .filter(method -> types.contains(method.split(":")[0] + ": can be extended"))
                .filter(method -> !demanded.contains(method)))
        .as("abstract methods that an implementation written for release 0.1.0 lacks")
        .isEmpty();
  }

  private static void readTypesIn(Element parent) {
    for (TypeElement type : ElementFilter.typesIn(parent.getEnclosedElements())) {
      if (isApi(type)) {
        read(type);
        readTypesIn(type);
      }
    }
  }

  private static void read(TypeElement type) {
    List<String> facts = new ArrayList<>();
    facts.add(words(access(type), type.getKind(), typeParameters(type)));
    supertypes(type.asType()).forEach(parent -> facts.add("is a " + plain(parent)));
    boolean open = canBeExtended(type);
    if (open) {
      facts.add("can be extended");
    }
    for (Element member : compiler.getElements().getAllMembers(type)) {
      boolean inherited = member.getEnclosingElement().toString().startsWith("java.");
      if (member instanceof ExecutableElement method) {
        if (open && has(method, Modifier.ABSTRACT)) {
          DEMANDED.add(type + ": " + method.getSimpleName() + parameters(method));
        }
        if (!inherited && isApi(method) && !isIncidental(method, type)) {
          facts.add(signature(method, open));
        }
      } else if (member instanceof VariableElement field && !inherited && isApi(field)) {
        facts.add(declaration(field));
      }
    }
    facts.forEach(fact -> OFFERED.add(type + ": " + fact));
  }

  /** A record may gain components, and every class has the methods of Object. */
  private static boolean isIncidental(ExecutableElement method, TypeElement type) {
    return (type.getKind() == ElementKind.RECORD && method.getKind() == ElementKind.CONSTRUCTOR)
        || Set.of("equals(java.lang.Object)", "hashCode()", "toString()")
            .contains(method.toString());
  }

  private static boolean canBeExtended(TypeElement type) {
    return !has(type, Modifier.FINAL)
        && !has(type, Modifier.SEALED)
        && (type.getKind() == ElementKind.INTERFACE
            || ElementFilter.constructorsIn(type.getEnclosedElements()).stream()
                .anyMatch(ReleaseJavaApiTest::isApi));
  }

  private static Stream<TypeMirror> supertypes(TypeMirror type) {
    return compiler.getTypes().directSupertypes(type).stream()
        .flatMap(parent -> Stream.concat(Stream.of(parent), supertypes(parent)))
        .filter(parent -> !parent.toString().equals("java.lang.Object"))
        .filter(parent -> isApi(compiler.getTypes().asElement(parent)));
  }

  private static String signature(ExecutableElement method, boolean open) {
    return words(
        access(method),
        open && has(method, Modifier.FINAL) ? "final" : "",
        typeParameters(method),
        method.getKind() == ElementKind.CONSTRUCTOR
            ? "new" + parameters(method)
            : plain(method.getReturnType()) + " " + method.getSimpleName() + parameters(method),
        method.getThrownTypes().isEmpty() ? "" : "throws " + plain(method.getThrownTypes()));
  }

  private static String parameters(ExecutableElement method) {
    String types =
        method.getParameters().stream().map(each -> plain(each.asType())).collect(joining(", "));
    return "(" + (method.isVarArgs() ? types.replaceFirst("\\[]$", "...") : types) + ")";
  }

  /** A constant's value counts, since it is copied into the classes of those who use it. */
  private static String declaration(VariableElement field) {
    Object value = field.getConstantValue();
    return words(
        access(field),
        has(field, Modifier.FINAL) ? "final" : "",
        plain(field.asType()),
        field.getSimpleName(),
        value == null ? "" : "= " + compiler.getElements().getConstantExpression(value));
  }

  private static String typeParameters(Parameterizable owner) {
    return owner.getTypeParameters().isEmpty()
        ? ""
        : owner.getTypeParameters().stream()
            .map(parameter -> parameter + " extends " + plain(parameter.getBounds()))
            .collect(joining(", ", "<", ">"));
  }

  private static String access(Element element) {
    return words(
        has(element, Modifier.PUBLIC) ? "public" : "protected",
        has(element, Modifier.STATIC) ? "static" : "");
  }

  /** Spells types without their annotations, which only some JDKs read from a class file. */
  private static String plain(Object types) {
    return types.toString().replaceAll(" ?@[\\w.]+ ?", "");
  }

  private static String words(Object... words) {
    return Stream.of(words).map(Object::toString).filter(w -> !w.isEmpty()).collect(joining(" "));
  }

  private static boolean isApi(Element element) {
    return (has(element, Modifier.PUBLIC) || has(element, Modifier.PROTECTED))
        && !isInternal(element);
  }

  private static boolean isInternal(Element element) {
    return element.getAnnotationMirrors().stream()
        .anyMatch(mark -> mark.getAnnotationType().toString().equals("imgest.api.Internal"));
  }

  private static boolean has(Element element, Modifier modifier) {
    return element.getModifiers().contains(modifier);
  }
}
