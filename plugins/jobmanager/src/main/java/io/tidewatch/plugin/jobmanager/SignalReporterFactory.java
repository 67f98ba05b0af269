package io.tidewatch.plugin.jobmanager;

import java.util.Properties;
import org.apache.flink.metrics.reporter.MetricReporter;
import org.apache.flink.metrics.reporter.MetricReporterFactory;

/** The value of {@code metrics.reporter.tidewatch.factory.class}. */
public final class SignalReporterFactory implements MetricReporterFactory {
    @Override
    public MetricReporter createMetricReporter(Properties settings) {
        return new SignalReporter(settings.getProperty("url", ""), settings.getProperty("token", ""));
    }
}
