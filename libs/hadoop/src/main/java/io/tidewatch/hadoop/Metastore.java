package io.tidewatch.hadoop;

import io.tidewatch.events.Text;
import io.tidewatch.settings.GrantSettings;
import io.tidewatch.settings.Location;
import java.io.IOException;
import java.util.Locale;
import java.util.Map;
import javax.security.sasl.Sasl;
import org.apache.thrift.TApplicationException;
import org.apache.thrift.TConfiguration;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TBinaryProtocol;
import org.apache.thrift.protocol.TField;
import org.apache.thrift.protocol.TMessage;
import org.apache.thrift.protocol.TMessageType;
import org.apache.thrift.protocol.TProtocol;
import org.apache.thrift.protocol.TType;
import org.apache.thrift.transport.TSaslClientTransport;
import org.apache.thrift.transport.TSocket;
import org.apache.thrift.transport.TTransport;
import org.apache.thrift.transport.TTransportException;

/** Calls a Hive metastore with Kerberos. Hive's own client would bring a second Hadoop with it, for three calls that take only strings. */
record Metastore(HadoopProfile profile, GrantSettings.Hive hive) {
    private static final int TIMEOUT_MS = 10_000;

    /** Returns the result as text, from the first server that can be reached. */
    String call(String method, String... arguments) throws IOException {
        return profile.asSelf(() -> {
            IOException unreachable = new IOException("it has no URI");
            for (Location uri : hive.uris()) {
                try (TTransport transport = transport(uri.authority())) {
                    transport.open();
                    return exchange(new TBinaryProtocol(transport), method, arguments);
                } catch (TTransportException e) {
                    unreachable = new IOException(
                            "no connection with Kerberos to " + uri.authority() + ": " + Text.reason(e));
                } catch (TException e) {
                    throw new IOException(Text.reason(e));
                }
            }
            throw unreachable;
        });
    }

    private TTransport transport(String authority) throws IOException, TTransportException {
        String host = authority.substring(0, authority.indexOf(':'));
        String[] principal =
                hive.principal().replace("_HOST", host.toLowerCase(Locale.ROOT)).split("[/@]", -1);
        TSocket socket = new TSocket(
                new TConfiguration(), host, Integer.parseInt(authority.substring(host.length() + 1)), TIMEOUT_MS);
        return new TSaslClientTransport(
                "GSSAPI",
                null,
                principal[0],
                principal[1],
                Map.of(Sasl.QOP, "auth-conf,auth-int,auth", Sasl.SERVER_AUTH, "true"),
                null,
                socket);
    }

    private static String exchange(TProtocol thrift, String method, String... arguments) throws TException {
        thrift.writeMessageBegin(new TMessage(method, TMessageType.CALL, 1));
        for (int index = 0; index < arguments.length; index++) {
            thrift.writeFieldBegin(new TField("", TType.STRING, (short) (index + 1)));
            thrift.writeString(arguments[index]);
        }
        thrift.writeFieldStop();
        thrift.getTransport().flush();
        if (thrift.readMessageBegin().type == TMessageType.EXCEPTION) {
            throw TApplicationException.readFrom(thrift);
        }
        return switch (thrift.readFieldBegin().type) {
            case TType.STRING -> thrift.readString();
            case TType.I64 -> Long.toString(thrift.readI64());
            case TType.STOP -> "";
            // A MetaException, whose only field is its message.
            default ->
                throw new TException(
                        thrift.readFieldBegin().type == TType.STRING
                                ? thrift.readString()
                                : "it refuses, and gives no reason");
        };
    }
}
