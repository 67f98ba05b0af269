package io.tidewatch.settings;

/** Kerberos's own tools heed KRB5_CONFIG, and Java does not. */
public final class Krb5Conf {
    private static final String PROPERTY = "java.security.krb5.conf";

    private Krb5Conf() {}

    /** Java reads its file once, so call this before the first login, be it Hadoop's or Kafka's. */
    public static void heedEnvironment() {
        String file = System.getenv("KRB5_CONFIG");
        if (file != null && System.getProperty(PROPERTY) == null) {
            System.setProperty(PROPERTY, file);
        }
    }
}
