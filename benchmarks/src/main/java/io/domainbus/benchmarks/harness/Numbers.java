package io.domainbus.benchmarks.harness;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Locale;
import java.util.stream.DoubleStream;

/** Figures as text, to three significant digits. */
final class Numbers {
    private Numbers() {}

    static String plain(double value) {
        if (!Double.isFinite(value)) {
            return "n/a";
        }
        double rounded = BigDecimal.valueOf(value).round(new MathContext(3)).doubleValue();
        double size = Math.abs(rounded);
        return String.format(Locale.ROOT, size >= 100 ? "%,.0f" : size >= 10 ? "%.1f" : "%.2f", rounded);
    }

    static String rate(double perSecond) {
        return perSecond >= 1e6 ? plain(perSecond / 1e6) + " M/s" : plain(perSecond) + "/s";
    }

    static String time(double nanos) {
        if (nanos >= 1e6) {
            return plain(nanos / 1e6) + " ms";
        }
        return nanos >= 1e3 ? plain(nanos / 1e3) + " µs" : plain(nanos) + " ns";
    }

    static double median(DoubleStream values) {
        double[] sorted = values.sorted().toArray();
        return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
    }
}
