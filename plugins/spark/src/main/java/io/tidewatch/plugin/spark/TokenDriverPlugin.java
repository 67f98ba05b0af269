package io.tidewatch.plugin.spark;

import io.tidewatch.plugin.tokens.Installer;
import io.tidewatch.plugin.tokens.Supply;
import io.tidewatch.plugin.tokens.UncoveredTokens;
import java.util.Collections;
import java.util.Map;
import org.apache.spark.SparkContext;
import org.apache.spark.api.plugin.DriverPlugin;
import org.apache.spark.api.plugin.PluginContext;

/** Reads the grant's file, and answers the executors with its tokens and with when to ask again. */
final class TokenDriverPlugin implements DriverPlugin {
    private final Installer installer = new Installer();
    private final RepeatingTask task = new RepeatingTask();
    private volatile Object[] latest = {new byte[0], RepeatingTask.RETRY_INTERVAL};

    @Override
    public Map<String, String> init(SparkContext spark, PluginContext context) {
        Supply supply = new Supply(context.conf().get("spark.tidewatch.file", ""), spark::hadoopConfiguration);
        task.start(() -> {
            byte[] tokens = supply.fetch();
            installer.install(tokens);
            // Only the JDK's own classes, since the RPC's class loader may not see this jar.
            latest = new Object[] {tokens, supply.pause()};
            return supply.pause();
        });
        // Spark shows the settings as they are just after this.
        context.conf().set("spark." + UncoveredTokens.KEY, UncoveredTokens.besides((byte[]) latest[0]));
        return Collections.emptyMap();
    }

    @Override
    public Object receive(Object message) {
        return latest;
    }

    @Override
    public void shutdown() {
        task.stop();
    }
}
