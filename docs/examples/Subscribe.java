import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.serialization.StringDeserializer;

/** Prints each event of a topic. Arguments: the bootstrap servers, and the topic. */
class Subscribe {
    public static void main(String[] arguments) {
        Map<String, Object> config =
                Map.of("bootstrap.servers", arguments[0], "group.id", "my-dashboard", "auto.offset.reset", "earliest");
        try (var consumer = new KafkaConsumer<>(config, new StringDeserializer(), new StringDeserializer())) {
            consumer.subscribe(List.of(arguments[1]));
            while (true) {
                for (var record : consumer.poll(Duration.ofSeconds(1))) {
                    String type = new String(record.headers().lastHeader("ce_type").value(), UTF_8);
                    System.out.println(type + " " + record.value());
                }
            }
        }
    }
}
