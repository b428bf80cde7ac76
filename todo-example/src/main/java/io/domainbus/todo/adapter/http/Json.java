package io.domainbus.todo.adapter.http;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.io.JsonEOFException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.ser.std.ToStringSerializer;
import io.vertx.core.buffer.Buffer;
import io.vertx.ext.web.RoutingContext;
import io.vertx.ext.web.handler.HttpException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.function.Predicate;

/** JSON in and out. */
final class Json {
    private static final ObjectMapper MAPPER = JsonMapper.builder()
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .addModule(new SimpleModule().addSerializer(Instant.class, ToStringSerializer.instance))
            .build();

    private Json() {}

    static String write(Object value) {
        try {
            return MAPPER.writeValueAsString(value);
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Returns a string field of the request's body. */
    static String text(RoutingContext request, String name) {
        return field(request, name, JsonNode::isTextual, "a string").textValue();
    }

    /** Returns a boolean field of the request's body. */
    static boolean flag(RoutingContext request, String name) {
        return field(request, name, JsonNode::isBoolean, "true or false").booleanValue();
    }

    private static JsonNode field(RoutingContext request, String name, Predicate<JsonNode> isValid, String kind) {
        JsonNode value = body(request).path(name);
        if (!isValid.test(value)) {
            throw new HttpException(400, "The body must be a JSON object whose \"%s\" is %s".formatted(name, kind));
        }
        return value;
    }

    private static JsonNode body(RoutingContext request) {
        Buffer body = request.body().buffer();
        try (JsonParser parser = MAPPER.createParser(body == null ? new byte[0] : body.getBytes())) {
            JsonNode value = MAPPER.readTree(parser);
            if (value == null || parser.nextToken() != null) {
                throw new HttpException(400, "The body must be exactly one JSON object");
            }
            return value;
        } catch (JsonEOFException e) {
            throw new HttpException(400, "The body is not valid JSON: it ends before a quote or bracket is closed");
        } catch (IOException e) {
            String problem = e instanceof JsonProcessingException json ? json.getOriginalMessage() : e.getMessage();
            throw new HttpException(400, "The body is not valid JSON: " + problem);
        }
    }
}
