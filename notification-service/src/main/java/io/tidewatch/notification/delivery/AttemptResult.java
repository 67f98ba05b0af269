package io.tidewatch.notification.delivery;

/** {@code delivery} is as it was claimed, and {@code state} is what the attempt made of it. */
public record AttemptResult(Delivery delivery, DeliveryStore.State state, String answer) {}
