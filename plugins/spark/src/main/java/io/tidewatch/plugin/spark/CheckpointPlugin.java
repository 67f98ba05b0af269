package io.tidewatch.plugin.spark;

import com.codahale.metrics.Gauge;
import java.util.Map;
import org.apache.spark.api.plugin.DriverPlugin;
import org.apache.spark.api.plugin.ExecutorPlugin;
import org.apache.spark.api.plugin.PluginContext;
import org.apache.spark.api.plugin.SparkPlugin;
import org.jspecify.annotations.Nullable;
import scala.Option;

/** Named in spark.plugins. It shows each running query's checkpoint location in a gauge, since no route of Spark does. */
public final class CheckpointPlugin implements SparkPlugin {
    @Override
    public DriverPlugin driverPlugin() {
        return new DriverPlugin() {
            @Override
            public void registerMetrics(String application, PluginContext context) {
                context.metricRegistry().register("locations", (Gauge<String>) CheckpointPlugin::locations);
            }
        };
    }

    @Override
    public @Nullable ExecutorPlugin executorPlugin() {
        return null;
    }

    /** A line for each query: its id, a space, and its location. By reflection, since Spark 4 has moved these classes. */
    private static String locations() {
        StringBuilder lines = new StringBuilder();
        try {
            Option<?> session = (Option<?>) Class.forName("org.apache.spark.sql.SparkSession")
                    .getMethod("getDefaultSession")
                    .invoke(null);
            if (session.isDefined()) {
                Map<?, ?> queries = (Map<?, ?>) call(call(session.get(), "sharedState"), "activeStreamingQueries");
                for (Map.Entry<?, ?> query : queries.entrySet()) {
                    lines.append(query.getKey())
                            .append(' ')
                            .append(call(query.getValue(), "resolvedCheckpointRoot"))
                            .append('\n');
                }
            }
            return lines.toString();
        } catch (ReflectiveOperationException | RuntimeException e) {
            // A gauge that throws would break the application's other metrics.
            return e.toString();
        }
    }

    private static Object call(Object target, String method) throws ReflectiveOperationException {
        return target.getClass().getMethod(method).invoke(target);
    }
}
