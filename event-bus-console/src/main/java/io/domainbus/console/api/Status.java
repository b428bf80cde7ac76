package io.domainbus.console.api;

import static java.util.stream.Collectors.toMap;

import io.domainbus.EventBus;
import io.domainbus.Health;
import io.domainbus.Subscription;
import io.domainbus.console.http.Call;
import io.domainbus.console.http.Json;
import io.domainbus.console.http.Reply;
import io.domainbus.spi.Operable;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** Tells how the bus fares. */
record Status(EventBus bus, History history, Redrives redrives, boolean readOnly) {

    Reply health() {
        Health health = history.look();
        List<Json> problems = new ArrayList<>();
        health.parts()
                .forEach(part -> part.problems()
                        .forEach(problem -> problems.add(json(problem)
                                .and(part instanceof Health.OfSource ? "source" : "subscription", part.name()))));
        return Reply.of(
                health.isWell() ? 200 : 503, Json.of("well", health.isWell()).and("problems", problems));
    }

    Reply subscriptions() {
        return Reply.ok(Json.of("subscriptions", subscriptions(history.look()).values()));
    }

    Reply subscription(Call call) {
        String name = call.required("subscription");
        return Reply.ok(Optional.ofNullable(subscriptions(history.look()).get(name))
                .orElseThrow(() -> Mailbox.noSuchSubscription(name)));
    }

    Reply sources() {
        return Reply.ok(Json.of("sources", history.look().sources().stream().map(Status::json)));
    }

    /** All that the page shows at a glance, with the samples that it does not have yet. */
    Reply overview(Call call) {
        long since = call.number("since", 0, 0, Long.MAX_VALUE);
        Health health = history.look();
        List<History.Sample> samples = history.samples().stream()
                .filter(sample -> sample.time().toEpochMilli() > since)
                .toList();
        Map<String, Json> subscriptions = subscriptions(health);
        subscriptions.forEach((name, json) -> json.and("rates", series(samples, name, History.Point::rate))
                .and("lags", series(samples, name, History.Point::lag))
                .and("letterCounts", series(samples, name, History.Point::letters)));
        return Reply.ok(Json.of("now", history.now())
                .and("readOnly", readOnly)
                .and("postHeaders", call.caller().postHeaders())
                .and("span", History.SPAN)
                .and("times", samples.stream().map(sample -> sample.time().toEpochMilli()))
                .and("subscriptions", subscriptions.values())
                .and("sources", health.sources().stream().map(Status::json))
                .and("redrives", redrives.recent().stream().map(Redrive::json)));
    }

    private Map<String, Json> subscriptions(Health health) {
        Map<String, Subscription> here =
                bus.subscriptions().stream().collect(toMap(Subscription::name, each -> each, (old, next) -> next));
        boolean hasOutbox = bus instanceof Operable operable
                && operable.durableSubscriptions().isPresent();
        List<History.Sample> samples = history.samples();
        Map<String, History.Point> latest =
                samples.isEmpty() ? Map.of() : samples.get(samples.size() - 1).points();

        Map<String, Json> all = new LinkedHashMap<>();
        for (Health.OfSubscription each : health.subscriptions()) {
            Subscription own = here.get(each.name());
            boolean durable = hasOutbox
                    && (own == null ? !hasOnlyLetters(each) : !own.options().isOnEveryInstance());
            History.Point point = latest.get(each.name());
            all.put(
                    each.name(),
                    json(
                            each,
                            own != null,
                            durable,
                            point != null ? point.rate().orElse(0.0) : 0));
        }
        return all;
    }

    private static boolean hasOnlyLetters(Health.OfSubscription subscription) {
        return subscription.problems().stream().anyMatch(problem -> problem.kind() == Health.Problem.Kind.LETTERS_LEFT);
    }

    private static List<Optional<Object>> series(
            List<History.Sample> samples, String name, Function<History.Point, Object> value) {
        return samples.stream()
                .map(sample -> Optional.ofNullable(sample.points().get(name)).map(value))
                .toList();
    }

    private static Json json(Health.OfSubscription subscription, boolean here, boolean durable, double rate) {
        return part(subscription)
                .and("here", here)
                .and("durable", durable)
                .and("holder", subscription.holder())
                .and("rate", rate)
                .and("lag", json(subscription.lag()))
                .and("letters", subscription.letters());
    }

    private static Json json(Health.OfSource source) {
        return part(source)
                .and("kind", source.kind())
                .and("backlog", json(source.backlog()))
                .and("lastHeard", source.lastHeard());
    }

    private static Json part(Health.Part part) {
        return Json.of("name", part.name())
                .and("well", part.isWell())
                .and("problems", part.problems().stream().map(Status::json));
    }

    private static Json json(Health.Problem problem) {
        return Json.of("kind", problem.kind()).and("since", problem.since()).and("reason", problem.reason());
    }

    private static Json json(Health.Lag lag) {
        return Json.of("events", lag.events()).and("millis", lag.time());
    }
}
