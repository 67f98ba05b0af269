package io.tidewatch.settings;

/** Only where there can be a storm do the services spend memory and CPU on being ready for one. */
public final class FleetSize {
    private static final int FEW_CLUSTERS = 20;

    private FleetSize() {}

    public static boolean mayBeLarge(Settings settings) {
        return settings.sources().size() > FEW_CLUSTERS
                || settings.sources().values().stream().anyMatch(FleetSize::listsClusters);
    }

    private static boolean listsClusters(SourceSettings source) {
        return switch (source.type()) {
            case FLINK, SPARK -> false;
            case YARN, KUBERNETES -> true;
        };
    }
}
