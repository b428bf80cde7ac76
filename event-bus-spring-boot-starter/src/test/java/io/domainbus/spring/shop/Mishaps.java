package io.domainbus.spring.shop;

import java.lang.reflect.UndeclaredThrowableException;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.junit.jupiter.api.function.Executable;
import org.springframework.stereotype.Component;

/** What a test has planned to go wrong in a handler, once that has written its charge. */
@Component
public class Mishaps {
    private final Map<String, Queue<Executable>> planned = new ConcurrentHashMap<>();

    /** Each attempt meets the next one. */
    public void plan(String charge, Executable... mishaps) {
        planned.put(charge, new ConcurrentLinkedQueue<>(List.of(mishaps)));
    }

    public boolean haveAllHappened() {
        return planned.values().stream().allMatch(Queue::isEmpty);
    }

    void after(String charge) throws Exception {
        Executable next = planned.getOrDefault(charge, new ArrayDeque<>()).poll();
        try {
            if (next != null) {
                next.execute();
            }
        } catch (Exception | Error failure) {
            throw failure;
        } catch (Throwable other) {
            throw new UndeclaredThrowableException(other);
        }
    }
}
