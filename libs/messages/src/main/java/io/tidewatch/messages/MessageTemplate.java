package io.tidewatch.messages;

import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.core.type.TypeReference;
import com.samskivert.mustache.BasicCollector;
import com.samskivert.mustache.Mustache;
import com.samskivert.mustache.MustacheException;
import com.samskivert.mustache.Template;
import io.tidewatch.events.Alert;
import io.tidewatch.events.Json;
import io.tidewatch.events.Text;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** A Mustache template for an alert. It sees the alert's JSON and {@code firing}, and no object, file or variable. */
public final class MessageTemplate {
    private static final int MAX_LENGTH = 4_000;

    /** Loops inside loops multiply. */
    private static final int MAX_LOOPS = 3;

    private static final Set<String> LISTS = Set.of("runs", "links", "groups");
    private static final Set<String> FIELDS =
            Stream.concat(fieldsOf(Alert.class), Stream.of("firing")).collect(toSet());

    private static final Mustache.Compiler COMPILER = Mustache.compiler()
            .withCollector(new MapsOnly())
            // A job's own text must not add lines.
            .withEscaper(Text::oneLine)
            .defaultValue("")
            .emptyStringIsFalse(true);

    private final Template template;

    private MessageTemplate(Template template) {
        this.template = template;
    }

    /** Throws {@link IllegalArgumentException}, with words that follow the name of a key. */
    public static MessageTemplate parse(String text) {
        if (text.length() > MAX_LENGTH) {
            throw new IllegalArgumentException("has over " + MAX_LENGTH + " characters");
        }
        if (text.contains("{{{") || text.contains("{{&") || text.lastIndexOf("{{") > text.lastIndexOf("}}")) {
            throw new IllegalArgumentException("must have each field in two braces, as in {{summary}}");
        }
        try {
            Template template = COMPILER.compile(text);
            template.visit(new NameCheck());
            return new MessageTemplate(template);
        } catch (MustacheException e) {
            throw new IllegalArgumentException("is not a Mustache template: " + e.getMessage(), e);
        }
    }

    public String render(Alert alert) {
        Map<String, Object> data = Json.MAPPER.convertValue(alert, new TypeReference<>() {});
        data.put("firing", alert.state() == Alert.State.FIRING);
        return template.execute(data).strip();
    }

    private static Stream<String> fieldsOf(Type type) {
        if (type instanceof ParameterizedType generic) {
            return fieldsOf(generic.getActualTypeArguments()[0]);
        }
        return type instanceof Class<?> plain && plain.isRecord()
                ? Stream.of(plain.getRecordComponents())
                        .flatMap(field -> Stream.concat(Stream.of(field.getName()), fieldsOf(field.getGenericType())))
                : Stream.empty();
    }

    /** The library's usual collector would call any method of any object. */
    private static final class MapsOnly extends BasicCollector {
        @Override
        public <K, V> Map<K, V> createFetcherCache() {
            return new ConcurrentHashMap<>();
        }
    }

    /** A misspelt field would be empty in every message, and nobody would know why. */
    private static final class NameCheck implements Mustache.Visitor {
        private int loops;

        @Override
        public void visitText(String text) {}

        @Override
        public void visitVariable(String name) {
            List<String> path = List.of(name.split("\\.", -1));
            if (path.contains("labels") && path.indexOf("labels") < path.size() - 2) {
                throw new IllegalArgumentException("cannot name a label that has a dot in its key: " + name);
            }
            if (!name.matches("\\.|-first|-last|-index")
                    && !path.stream().takeWhile(part -> !part.equals("labels")).allMatch(FIELDS::contains)) {
                throw new IllegalArgumentException("names " + name + ", which is no field of an alert");
            }
        }

        @Override
        public boolean visitSection(String name) {
            if (LISTS.contains(name) && ++loops > MAX_LOOPS) {
                throw new IllegalArgumentException("has over " + MAX_LOOPS + " loops");
            }
            return visitInvertedSection(name);
        }

        @Override
        public boolean visitInvertedSection(String name) {
            visitVariable(name);
            return true;
        }

        @Override
        public boolean visitInclude(String name) {
            throw new IllegalArgumentException("may not include another template");
        }

        @Override
        public boolean visitParent(String name) {
            return visitInclude(name);
        }

        @Override
        public boolean visitBlock(String name) {
            return visitInclude(name);
        }
    }
}
