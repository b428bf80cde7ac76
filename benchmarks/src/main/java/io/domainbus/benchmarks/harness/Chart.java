package io.domainbus.benchmarks.harness;

import com.google.common.xml.XmlEscapers;
import com.google.errorprone.annotations.FormatMethod;
import io.domainbus.benchmarks.harness.Standings.Entry;
import java.util.List;
import java.util.Locale;
import java.util.function.ToDoubleFunction;

/** The results as SVG: a panel for each workload, two abreast, with a bar for each contender's median. */
final class Chart {
    private static final int PANEL_WIDTH = 480;
    private static final int MARGIN = 16;
    private static final int LINE = 20;
    private static final int NAME_WIDTH = 170;
    private static final int LONGEST_BAR = 210;

    private final StringBuilder shapes = new StringBuilder();

    private Chart() {}

    static String svg(List<Standings> results) {
        Chart chart = new Chart();
        int top = MARGIN;
        int bottom = top;
        for (int i = 0; i < results.size(); i++) {
            top = i % 2 == 0 ? bottom : top;
            bottom = Math.max(bottom, chart.panel(results.get(i), MARGIN + i % 2 * PANEL_WIDTH, top));
        }
        return String.format(Locale.ROOT, """
                <svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %d %d" font-family="sans-serif" font-size="12">
                <title>Domainbus beside its peers</title>
                <rect width="100%%" height="100%%" fill="white"/>
                %s</svg>
                """, 2 * PANEL_WIDTH + MARGIN, bottom, chart.shapes);
    }

    /** Returns where the panel ends. */
    private int panel(Standings standings, int left, int top) {
        Metric metric = standings.workload().metric();
        boolean isRate = metric == Metric.RATE;
        ToDoubleFunction<Entry> size = entry -> isRate ? 1 / entry.cost() : entry.cost();
        List<Entry> ranking = standings.ranking();
        double largest = ranking.stream().mapToDouble(size).max().orElse(1);

        int y = top + LINE;
        text(left, y, "font-weight=\"bold\"", standings.workload().title() + (isRate ? "" : " (shorter is better)"));
        for (Entry entry : ranking) {
            y += LINE;
            int length = (int) Math.max(1, LONGEST_BAR * size.applyAsDouble(entry) / largest);
            text(left + NAME_WIDTH - 6, y, "text-anchor=\"end\"", Tables.name(entry.contender()));
            bar(left + NAME_WIDTH, y, length, entry.contender().role());
            text(left + NAME_WIDTH + length + 6, y, "fill=\"#444\"", metric.format(entry.cost()));
        }
        return y + LINE;
    }

    private void bar(int x, int baseline, int length, Contender.Role role) {
        String colour = switch (role) {
            case OURS, VARIANT -> "#1f6feb";
            case PEER -> "#8c959f";
            case FLOOR -> "#d0d7de";
        };
        add("<rect x=\"%d\" y=\"%d\" width=\"%d\" height=\"14\" fill=\"%s\"/>", x, baseline - 11, length, colour);
    }

    private void text(int x, int y, String style, String text) {
        add(
                "<text x=\"%d\" y=\"%d\" %s>%s</text>",
                x, y, style, XmlEscapers.xmlContentEscaper().escape(text));
    }

    @FormatMethod
    private void add(String shape, Object... values) {
        shapes.append(String.format(Locale.ROOT, shape, values)).append('\n');
    }
}
