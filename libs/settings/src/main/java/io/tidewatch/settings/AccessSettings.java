package io.tidewatch.settings;

import io.smallrye.common.net.CidrAddress;
import io.smallrye.config.WithDefault;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Who may see Tidewatch, and who may act in it. */
public interface AccessSettings {

    enum Role {
        NONE,
        VIEWER,
        OPERATOR
    }

    /** The role of whoever does not log in. Setting it waives the login. */
    Optional<Role> anonymous();

    Optional<Oidc> oidc();

    Optional<Proxy> proxy();

    Map<String, Token> tokens();

    Members operators();

    /** Each may act only on the jobs with its labels. */
    Map<String, LimitedOperators> limitedOperators();

    /** All who log in, if it names nobody. */
    Members viewers();

    interface Oidc {
        HttpUrl url();

        String clientId();

        String clientSecret();

        // A default would make the whole section count as given.
        Optional<String> groupsClaim();

        Optional<List<String>> scopes();
    }

    /** A reverse proxy that has logged the user in. */
    interface Proxy {
        String userHeader();

        Optional<String> groupsHeader();

        /** From anywhere else, anyone could send the headers. */
        List<CidrAddress> from();
    }

    interface Token {
        String token();

        @WithDefault("viewer")
        Role role();

        /** If there are any, it may act only on the jobs that have all of them. */
        Map<String, String> labels();
    }

    interface Members {
        Optional<List<String>> users();

        Optional<List<String>> groups();
    }

    interface LimitedOperators extends Members {
        Map<String, String> labels();
    }

    static boolean isSet(AccessSettings access) {
        return access.anonymous().isPresent()
                || access.oidc().isPresent()
                || access.proxy().isPresent()
                || !access.tokens().isEmpty();
    }
}
