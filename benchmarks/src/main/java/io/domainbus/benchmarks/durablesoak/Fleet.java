package io.domainbus.benchmarks.durablesoak;

import io.domainbus.benchmarks.durablesoak.servers.Proxy;
import io.domainbus.benchmarks.durablesoak.servers.Server;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CopyOnWriteArrayList;

/**
 * Three processes, each behind a proxy of its own. The first, the veteran, is neither killed nor deployed, so that a leak can
 * add up in it. One thread inflicts the faults, each of which returns what it has hit.
 */
final class Fleet implements AutoCloseable {
    static final int SIZE = 3;

    private final Launcher launcher;
    private final Random random;
    private final List<Proxy> proxies = new ArrayList<>();
    private final List<Instance> instances = new CopyOnWriteArrayList<>();
    private volatile int release = 1;

    interface Launcher {
        Instance launch(String url, int release) throws IOException;
    }

    Fleet(Launcher launcher, Random random) {
        this.launcher = launcher;
        this.random = random;
    }

    void start(Server server) throws IOException {
        for (int place = 0; place < SIZE; place++) {
            proxies.add(new Proxy(server));
            instances.add(launcher.launch(proxies.get(place).url(), place == 0 ? 0 : release));
            instances.get(place).awaitReady();
        }
    }

    Instance veteran() {
        return instances.get(0);
    }

    int release() {
        return release;
    }

    String kill() throws IOException {
        int place = 1 + random.nextInt(SIZE - 1);
        Instance victim = instances.get(place);
        victim.requireAlive();
        victim.kill();
        replace(place);
        return victim.toString();
    }

    @SuppressWarnings("NonAtomicVolatileUpdate") // one thread writes it
    String deploy() throws IOException, InterruptedException {
        release++;
        for (int place = 1; place < SIZE; place++) {
            instances.get(place).stop();
            replace(place);
        }
        return "Release " + release;
    }

    /** A lease lasts 6 s, and a session of Kafka's 10 s. */
    String freeze() throws IOException, InterruptedException {
        Instance victim = instances.get(random.nextInt(SIZE));
        victim.freeze(Duration.ofMillis(random.nextInt(7_000, 14_000)));
        return victim.toString();
    }

    String silence() {
        int place = random.nextInt(SIZE);
        proxies.get(place).silence();
        return instances.get(place).toString();
    }

    void rest() throws IOException {
        for (Instance instance : instances) {
            instance.rest();
        }
    }

    void stop() throws IOException, InterruptedException {
        for (Instance instance : instances) {
            instance.stop();
        }
    }

    private void replace(int place) throws IOException {
        instances.set(place, launcher.launch(proxies.get(place).url(), release));
        instances.get(place).awaitReady();
    }

    @Override
    public void close() throws IOException {
        instances.forEach(Instance::kill);
        for (Proxy proxy : proxies) {
            proxy.close();
        }
    }
}
