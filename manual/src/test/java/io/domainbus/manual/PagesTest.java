package io.domainbus.manual;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class PagesTest {
    private static final Path ROOT = Path.of("..");
    private static final Path README = ROOT.resolve("README.md");
    private static final Pattern JAVA_BLOCK = Pattern.compile("```java\\R(.*?)```", Pattern.DOTALL);
    private static final Pattern LINK = Pattern.compile("]\\((?!https?:)([^)#]+)[^)]*\\)");

    private static final Pattern SECTION_LINK = Pattern.compile("]\\((?!https?:)([^)#]*#[^)]+)\\)");
    private static final Pattern HEADING = Pattern.compile("(?m)^#+ (.*)");
    private static final List<String> sources = new ArrayList<>();

    @BeforeAll
    static void readSources() throws IOException {
        for (Path module : list(ROOT)) {
            if (Files.isDirectory(module.resolve("src"))) {
                try (Stream<Path> files = Files.walk(module.resolve("src"))) {
                    for (Path file : files.filter(each -> each.toString().endsWith(".java"))
                            .toList()) {
                        sources.add(withoutLayout(Files.readString(file)));
                    }
                }
            }
        }
    }

    static Stream<Path> pages() throws IOException {
        return Stream.concat(
                Stream.of(README),
                list(ROOT.resolve("docs")).stream()
                        .filter(each -> each.toString().endsWith(".md")));
    }

    @ParameterizedTest
    @MethodSource("pages")
    void everyJavaBlockStandsInACompiledSource(Path page) throws IOException {
        assertThat(find(JAVA_BLOCK, page).filter(block -> !isCompiled(withoutLayout(block))))
                .isEmpty();
    }

    @ParameterizedTest
    @MethodSource("pages")
    void everyLinkLeadsToAFile(Path page) throws IOException {
        assertThat(find(LINK, page).filter(link -> !Files.exists(page.resolveSibling(link))))
                .isEmpty();
    }

    @ParameterizedTest
    @MethodSource("pages")
    void everyLinkToASectionLeadsToAHeading(Path page) throws IOException {
        for (String link : find(SECTION_LINK, page).toList()) {
            String[] fileAndSection = link.split("#", 2);
            Path target = link.startsWith("#") ? page : page.resolveSibling(fileAndSection[0]);
            assertThat(find(HEADING, target).map(PagesTest::anchor)).as(link).contains(fileAndSection[1]);
        }
    }

    @Test
    void theReadmeListsEveryPage() throws IOException {
        assertThat(find(LINK, README).map(ROOT::resolve))
                .containsAll(pages().skip(1).toList());
    }

    private static String anchor(String heading) {
        return heading.toLowerCase(Locale.ROOT).replaceAll("[^\\w -]", "").replace(' ', '-');
    }

    private static boolean isCompiled(String block) {
        return sources.stream().anyMatch(source -> source.contains(block));
    }

    private static String withoutLayout(String code) {
        return code.replaceAll("\\s+", "");
    }

    private static Stream<String> find(Pattern pattern, Path page) throws IOException {
        return pattern.matcher(Files.readString(page)).results().map(match -> match.group(1));
    }

    private static List<Path> list(Path folder) throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            return files.sorted().toList();
        }
    }
}
