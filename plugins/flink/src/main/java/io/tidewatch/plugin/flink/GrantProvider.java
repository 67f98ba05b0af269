package io.tidewatch.plugin.flink;

import io.tidewatch.plugin.tokens.Supply;
import io.tidewatch.plugin.tokens.UncoveredTokens;
import java.time.Clock;
import java.util.Optional;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.core.security.token.DelegationTokenProvider;
import org.apache.flink.runtime.util.HadoopUtils;

/** Runs in the JobManager, which calls it again and again, and passes what it returns to every {@link GrantReceiver}. */
public final class GrantProvider implements DelegationTokenProvider {
    static final String NAME = "tidewatch";

    private Configuration flink = new Configuration();
    private String path = "";
    private Supply supply = new Supply("", org.apache.hadoop.conf.Configuration::new);

    @Override
    public String serviceName() {
        return NAME;
    }

    @Override
    public void init(Configuration configuration) {
        flink = configuration;
        path = configuration.toMap().getOrDefault(serviceConfigPrefix() + ".file", "");
        supply = new Supply(path, () -> HadoopUtils.getHadoopConfiguration(configuration));
    }

    /** Not in the submitting client: the ResourceManager refuses an application with a token that it cannot renew. */
    @Override
    public boolean delegationTokensRequired() {
        return !path.isEmpty() && System.getenv("_APP_ID") != null;
    }

    /** A throw would end the JobManager at its start, and later would stop all tokens for an hour. */
    @Override
    public ObtainedDelegationTokens obtainDelegationTokens() {
        byte[] tokens = supply.fetch();
        if (!flink.containsKey(UncoveredTokens.KEY)) {
            // The JobManager shows the settings as they are just after its first call.
            flink.setString(UncoveredTokens.KEY, UncoveredTokens.besides(tokens));
        }
        return new ObtainedDelegationTokens(
                tokens, Optional.of(Clock.systemUTC().millis() + supply.pause().toMillis()));
    }
}
