package io.domainbus.jackson3;

import com.fasterxml.jackson.annotation.JsonFormat;
import java.sql.Date;
import java.time.Month;
import java.time.Year;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.KeyDeserializer;
import tools.jackson.databind.SerializationContext;
import tools.jackson.databind.ValueDeserializer;
import tools.jackson.databind.ValueSerializer;
import tools.jackson.databind.cfg.MapperConfig;
import tools.jackson.databind.introspect.AnnotatedMember;
import tools.jackson.databind.introspect.AnnotatedMethod;
import tools.jackson.databind.introspect.NopAnnotationIntrospector;
import tools.jackson.databind.module.SimpleModule;
import tools.jackson.databind.ser.std.ToStringSerializer;

/** Writes as Jackson 2 does where Jackson 3 has no setting for that, so that both store the same bytes. */
final class Jackson2Forms extends SimpleModule {
    /** Language, country, variant, script and extensions. */
    private static final Pattern LOCALE =
            Pattern.compile("([^_#-]*)_?([^_#-]*)_?([^#-]*?)(?:_?#(\\p{Alpha}{4})?_?(.*))?");

    Jackson2Forms() {
        super("Jackson2Forms");
        addSerializer(Month.class, ToStringSerializer.instance);
        addSerializer(Date.class, ToStringSerializer.instance);
        addSerializer(Locale.class, ToStringSerializer.instance);
        addKeySerializer(Locale.class, new ValueSerializer<Locale>() {
            @Override
            public void serialize(Locale key, JsonGenerator json, SerializationContext context) {
                json.writeName(key.toString());
            }
        });
        addDeserializer(Locale.class, new ValueDeserializer<Locale>() {
            @Override
            public Locale deserialize(JsonParser json, DeserializationContext context) {
                return locale(context.readValue(json, String.class));
            }
        });
        addKeyDeserializer(Locale.class, new KeyDeserializer() {
            @Override
            public Locale deserializeKey(String key, DeserializationContext context) {
                return locale(key);
            }
        });
    }

    /** Reverses {@link Locale#toString}, as in {@code zh_TW_#Hant}, which Jackson 3 would misread. */
    private static Locale locale(String text) {
        Matcher parts = LOCALE.matcher(text);
        if (!parts.matches()) {
            return Locale.forLanguageTag(text);
        } else if (!text.contains("#")) {
            return new Locale(parts.group(1), parts.group(2), parts.group(3));
        }
        return Locale.forLanguageTag(Stream.of(1, 4, 2, 3, 5)
                .map(parts::group)
                .filter(part -> part != null && !part.isEmpty())
                .collect(Collectors.joining("-"))
                .replace('_', '-'));
    }

    @Override
    public void setupModule(SetupContext context) {
        super.setupModule(context);
        context.configOverride(Year.class).setFormat(JsonFormat.Value.forShape(JsonFormat.Shape.STRING));
        context.appendAnnotationIntrospector(new LowerCaseAcronyms());
    }

    /** Names the property of {@code getURL()} "url", and not "URL". */
    private static final class LowerCaseAcronyms extends NopAnnotationIntrospector {
        private static final Pattern ACCESSOR = Pattern.compile("(get|is|set)(\\p{Lu}{2,})(.*)");

        @Override
        public @Nullable String findImplicitPropertyName(MapperConfig<?> config, AnnotatedMember member) {
            Matcher name = ACCESSOR.matcher(member.getName());
            return member instanceof AnnotatedMethod method && name.matches() && isAccessor(method, name.group(1))
                    ? name.group(2).toLowerCase(Locale.ROOT) + name.group(3)
                    : null;
        }

        private static boolean isAccessor(AnnotatedMethod method, String prefix) {
            Class<?> owner = method.getDeclaringClass();
            if (owner.isRecord()
                    && Stream.of(owner.getRecordComponents())
                            .anyMatch(component -> component.getName().equals(method.getName()))) {
                return false;
            }
            Class<?> result = method.getRawReturnType();
            return method.getParameterCount() == (prefix.equals("set") ? 1 : 0)
                    && (!prefix.equals("is") || result == boolean.class || result == Boolean.class);
        }
    }
}
