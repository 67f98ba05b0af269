package io.tidewatch.recovery;

import static io.tidewatch.database.TestDatabase.DATABASE;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.UUID;
import java.util.function.Consumer;
import org.jdbi.v3.core.Handle;
import org.junit.jupiter.api.Test;

/** Each test is one transaction, in which the database's clock stands still. */
class ClaimStoreTest {
    private static final Result SUBMITTED = Result.submitted("Flink has the job.");

    private final UUID order = UUID.randomUUID();
    private ClaimStore owner;
    private ClaimStore other;

    /** As if the lease had ended so long ago. */
    static int endLease(Handle handle, UUID order, String ago) {
        return handle.execute("UPDATE claim SET lease_until = now() - CAST(? AS interval) WHERE id = ?", ago, order);
    }

    private void withAClaim(Consumer<Handle> test) {
        DATABASE.transaction(handle -> {
            owner = new ClaimStore(handle, UUID.randomUUID());
            other = new ClaimStore(handle, UUID.randomUUID());
            assertThat(owner.claim(order, Result.CLAIMED)).isTrue();
            test.accept(handle);
            return order;
        });
    }

    @Test
    void anOrderIsClaimedOnceAlsoAfterItsLease() {
        withAClaim(handle -> {
            assertThat(owner.claim(order, Result.CLAIMED)).isFalse();
            endLease(handle, order, "1 day");
            assertThat(other.claim(order, Result.refused("Withdrawn."))).isFalse();

            assertThat(other.find(order)).contains(Result.CLAIMED);
            assertThat(other.find(UUID.randomUUID())).isEmpty();
        });
    }

    @Test
    void aClaimIsTakenOverOnceAndOnlyAfterItsLease() {
        withAClaim(handle -> {
            assertThat(other.takeOver(order)).isFalse();
            endLease(handle, order, "1 ms");
            assertThat(other.takeOver(order)).isTrue();
            assertThat(owner.takeOver(order)).isFalse();
        });
    }

    @Test
    void aFinishedClaimIsNeverTakenOver() {
        withAClaim(handle -> {
            assertThat(owner.finish(order, SUBMITTED)).isTrue();
            endLease(handle, order, "1 day");

            assertThat(other.takeOver(order)).isFalse();
            assertThat(other.find(order)).contains(SUBMITTED);
        });
    }

    @Test
    void aRenewedLeaseKeepsTheClaim() {
        withAClaim(handle -> {
            endLease(handle, order, "1 s");

            assertThat(owner.renew(List.of(order))).isOne();
            assertThat(other.takeOver(order)).isFalse();
        });
    }

    @Test
    void aReplicaThatHasLostItsClaimChangesNothing() {
        withAClaim(handle -> {
            endLease(handle, order, "1 s");
            assertThat(other.takeOver(order)).isTrue();

            assertThat(owner.renew(List.of(order))).isZero();
            assertThat(owner.finish(order, SUBMITTED)).isFalse();
            assertThat(owner.release(order)).isZero();
            assertThat(other.find(order)).contains(Result.CLAIMED);
        });
    }

    @Test
    void aReleasedOrderCanBeClaimedAgain() {
        withAClaim(handle -> {
            assertThat(owner.release(order)).isOne();
            assertThat(other.claim(order, Result.CLAIMED)).isTrue();
        });
    }

    @Test
    void aClaimIsKeptFor30Days() {
        withAClaim(handle -> {
            endLease(handle, order, "30 days");
            other.deleteOld();
            assertThat(other.find(order)).isPresent();

            endLease(handle, order, "30 days 1 s");
            other.deleteOld();
            assertThat(other.find(order)).isEmpty();
        });
    }
}
