package io.tidewatch.archive.checks;

import io.smallrye.common.annotation.Identifier;
import io.tidewatch.service.GroupMember;
import jakarta.inject.Singleton;
import org.eclipse.microprofile.health.Readiness;

/** The service is not ready until requests can reach it. */
@Readiness
@Singleton
@Identifier("consumer-readiness")
final class ConsumerReadiness extends GroupMember {
    ConsumerReadiness() {
        super("checkers");
    }
}
