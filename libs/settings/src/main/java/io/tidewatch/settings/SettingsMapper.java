package io.tidewatch.settings;

import io.smallrye.config.ConfigMappingInterface.Property;
import io.smallrye.config.ConfigMappings;
import io.smallrye.config.ConfigValidationException;
import io.smallrye.config.ConfigValidationException.Problem;
import io.smallrye.config.Converters;
import io.smallrye.config.PropertyName;
import io.smallrye.config.SmallRyeConfig;
import io.smallrye.config.SmallRyeConfigBuilder;
import io.smallrye.config.common.utils.StringUtil;
import java.lang.invoke.MethodType;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Maps keys to {@link Settings}, and explains each key that does not fit. */
final class SettingsMapper {
    private static final Pattern KEY = Pattern.compile("tidewatch\\.\\S+");

    private SettingsMapper() {}

    /** Every key of {@link Settings}, with a star for a name that the user chooses. */
    private static Map<String, Property> declaredKeys() {
        return ConfigMappings.getProperties(ConfigMappings.ConfigClass.configClass(Settings.class));
    }

    static Optional<Property> declared(String key) {
        return declaredKeys().entrySet().stream()
                .filter(entry -> PropertyName.equals(key, entry.getKey()))
                .map(Map.Entry::getValue)
                .findFirst();
    }

    /** {@code values} are the same keys as the builder's, not mapped. */
    static Settings map(SmallRyeConfigBuilder builder, SmallRyeConfig values) {
        ValueParsers.BY_TYPE.forEach((type, parser) -> addConverter(builder, type, parser));
        try {
            return builder.withMapping(Settings.class).build().getConfigMapping(Settings.class);
        } catch (ConfigValidationException e) {
            throw new SettingsException(IntStream.range(0, e.getProblemCount())
                    .mapToObj(e::getProblem)
                    .map(problem -> explain(problem, values))
                    .toList());
        }
    }

    private static <T> void addConverter(SmallRyeConfigBuilder builder, Class<T> type, Function<String, ?> parser) {
        builder.withConverter(type, 200, Converters.newEmptyValueConverter(text -> type.cast(parser.apply(text))));
    }

    /** Only the key is taken from the library's message, which quotes the value. That may be a secret. */
    private static String explain(Problem problem, SmallRyeConfig values) {
        String key = KEY.matcher(problem.getMessage())
                .results()
                .map(MatchResult::group)
                .findFirst()
                .orElse("a key");
        Optional<Property> declared = declared(key);
        if (declared.isEmpty()) {
            return key
                    + (key.endsWith(".labels")
                            ? " must be keys and values, as in { team: payments }"
                            : " is not a setting");
        }
        Optional<String> text = values.getOptionalValue(key, String.class);
        if (text.isEmpty()) {
            return key + " is required";
        }
        try {
            parse(declared.get(), text.get());
            return key + " has a wrong value";
        } catch (IllegalArgumentException e) {
            return key + " " + e.getMessage();
        }
    }

    private static void parse(Property property, String text) {
        Class<?> type = elementType(property.getMethod().getGenericReturnType());
        boolean isList =
                property.getMethod().getGenericReturnType().getTypeName().contains(List.class.getName());
        for (String item : isList ? StringUtil.split(text) : new String[] {text}) {
            ValueParsers.parse(item, type);
        }
    }

    /** Without Optional and List around it, and boxed. */
    static Class<?> elementType(Type type) {
        return type instanceof ParameterizedType generic
                ? elementType(generic.getActualTypeArguments()[0])
                : MethodType.methodType((Class<?>) type).wrap().returnType();
    }
}
