package io.domainbus.benchmarks.harness;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.StringReader;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.DoubleStream;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.Test;
import org.xml.sax.InputSource;

class StandingsTest {
    private static final Callable<Trial> UNUSED = () -> {
        throw new AssertionError();
    };
    private static final Contender OURS = Contender.domainbus(UNUSED);
    private static final Contender FAST = Contender.peer("Fast <&>", UNUSED);
    private static final Contender SLOW = Contender.peer("Slow", UNUSED);
    private static final Contender FLOOR = Contender.floor("Loop", UNUSED);
    private static final Workload WORKLOAD = Workload.of("row", "Row", OURS, FAST, SLOW, FLOOR);

    @Test
    void theSummaryGivesTheMedianTheWorstJvmAndTheRatioToTheBestPeer() {
        assertThat(table(standings(WORKLOAD)))
                .contains("| Row | 50.0 M/s | 1.00 M/s | Fast <&> | 20.0 M/s | 2.50x | 8.00 |");
    }

    @Test
    void overheadIsComparedAboveTheFloor() {
        assertThat(table(standings(WORKLOAD.judgedBy(Metric.OVERHEAD))))
                .contains("| Row | 20.0 ns | 1.00 µs | Fast <&> | 50.0 ns | 4.00x | 8.00 |");
    }

    @Test
    void aContenderThatFailedInOneJvmHasNoFigure() {
        Standings standings = standings(WORKLOAD);
        standings.fail(OURS);

        assertThat(table(standings)).contains("| Row | FAILED |").doesNotContain("50.0 M/s");
    }

    @Test
    void theChartIsXmlThatNamesEachContenderAndFigure() throws Exception {
        InputSource svg = new InputSource(new StringReader(Chart.svg(List.of(standings(WORKLOAD)))));

        assertThat(DocumentBuilderFactory.newInstance()
                        .newDocumentBuilder()
                        .parse(svg)
                        .getDocumentElement()
                        .getTextContent())
                .contains("Domainbus", "50.0 M/s", "Fast <&>", "20.0 M/s");
    }

    private static Standings standings(Workload workload) {
        Standings standings = new Standings(workload);
        DoubleStream.of(1000, 19, 20).forEach(nanos -> standings.add(OURS, jvm(nanos)));
        standings.add(FAST, jvm(50));
        standings.add(SLOW, jvm(200));
        standings.add(FLOOR, jvm(10));
        return standings;
    }

    private static Sample jvm(double nanos) {
        return new Sample(Map.of(Sample.NANOS, nanos, Sample.BYTES, 8.0, Sample.CPU_NANOS, nanos));
    }

    private static String table(Standings standings) {
        return Tables.markdown("", List.of(standings));
    }
}
