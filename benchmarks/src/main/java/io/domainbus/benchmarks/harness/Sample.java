package io.domainbus.benchmarks.harness;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** The figures of a round, of a JVM or of several JVMs, by label. The three standard ones are per event. */
record Sample(Map<String, Double> figures) {
    static final String NANOS = "nanos";
    static final String BYTES = "bytes";
    static final String CPU_NANOS = "cpuNanos";

    static Sample medianOf(List<Sample> samples) {
        Map<String, Double> medians = new TreeMap<>();
        for (String label : samples.get(0).figures.keySet()) {
            medians.put(label, Numbers.median(samples.stream().mapToDouble(sample -> sample.get(label))));
        }
        return new Sample(medians);
    }

    static Sample read(Path file) throws IOException {
        Map<String, Double> figures = new TreeMap<>();
        for (String line : Files.readAllLines(file)) {
            String[] valueAndLabel = line.split(" ", 2);
            figures.put(valueAndLabel[1], Double.valueOf(valueAndLabel[0]));
        }
        return new Sample(figures);
    }

    void write(Path file) throws IOException {
        Files.write(
                file,
                figures.entrySet().stream()
                        .map(figure -> figure.getValue() + " " + figure.getKey())
                        .toList());
    }

    double get(String label) {
        return requireNonNull(figures.get(label), label);
    }

    /** Describes the figures that the trial added. */
    String notes() {
        return figures.entrySet().stream()
                .filter(figure -> !Set.of(NANOS, BYTES, CPU_NANOS).contains(figure.getKey()))
                .map(figure -> figure.getKey() + ": " + Numbers.plain(figure.getValue()))
                .collect(Collectors.joining("; "));
    }
}
