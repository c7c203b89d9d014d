import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.Arrays;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.Future;
import java.util.concurrent.Phaser;
import java.util.concurrent.RecursiveAction;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import java.util.stream.LongStream;

/** The workloads of runner/throughput.c and runner/latency.c, in Java. */
final class Workloads
{
    private static final long TRICKLE_PERIOD_NS = 1_000_000;
    private static final double NS_PER_US = 1000;

    private static final int FUTURES_IN_FLIGHT = 1024;

    private final ExecutorService pool;
    private final boolean withFutures;

    Workloads(ExecutorService pool, boolean withFutures)
    {
        this.pool = pool;
        this.withFutures = withFutures;
    }

    private static long churn(long value, int steps)
    {
        for (int step = 0; step < steps; step++) {
            value ^= value << 13;
            value ^= value >>> 7;
            value ^= value << 17;
        }
        return value;
    }

    /** Both kinds of task at once, so that neither pool has to wrap it. */
    static final class Task extends RecursiveAction implements Runnable
    {
        final int number, steps;

        Task(int number, int steps)
        {
            this.number = number;
            this.steps = steps;
        }

        @Override public void run()
        {
            Tally.add(number, churn(number, steps));
        }

        @Override protected void compute()
        {
            run();
        }
    }

    private void submitWithFutures(long first, long last, int steps)
    {
        Future<?>[] futures = new Future<?>[ FUTURES_IN_FLIGHT ];
        try {
            for (long number = first; number <= last; number++) {
                int index = (int)(number % FUTURES_IN_FLIGHT);
                if (futures[index] != null)
                    futures[index].get();
                futures[index] = pool.submit((Runnable) new Task((int)number, steps));
            }
        } catch (InterruptedException | ExecutionException error) {
            throw new IllegalStateException(error);
        }
    }

    /** Returns when it began. */
    private long submitShare(long first, long last, int steps, Phaser ready)
    {
        ready.arriveAndAwaitAdvance();
        long start = System.nanoTime();
        if (withFutures)
            submitWithFutures(first, last, steps);
        else
            for (long number = first; number <= last; number++)
                pool.execute(new Task((int)number, steps));
        return start;
    }

    /** The caller is the first producer. Returns when the earliest of them began. */
    private long submitAll(long tasks, int steps, int producers) throws InterruptedException
    {
        Phaser ready = new Phaser(producers);
        long[] starts = new long[producers];
        Thread[] threads = new Thread[producers];
        for (int i = 1; i < producers; i++) {
            int share = i;
            long first = tasks * i / producers + 1, last = tasks * (i + 1) / producers;
            threads[i] = new Thread(() -> starts[share] = submitShare(first, last, steps, ready));
            threads[i].start();
        }
        long start = submitShare(1, tasks / producers, steps, ready);
        for (int i = 1; i < producers; i++) {
            threads[i].join();
            start = Math.min(start, starts[i]);
        }
        return start;
    }

    String throughput(int tasks, int steps, int producers) throws InterruptedException
    {
        long start = submitAll(tasks, steps, producers);
        return timeEach(tasks, steps, start);
    }

    /** As runner/spawn.c. */
    private final class Span extends RecursiveAction implements Runnable
    {
        final int first, last, steps;

        Span(int first, int last, int steps)
        {
            this.first = first;
            this.last = last;
            this.steps = steps;
        }

        @Override public void run()
        {
            if (first == last) {
                Tally.add(first, churn(first, steps));
                return;
            }
            int middle = (first + last) >>> 1;
            pool.execute(new Span(first, middle, steps));
            pool.execute(new Span(middle + 1, last, steps));
        }

        @Override protected void compute()
        {
            run();
        }
    }

    String spawn(int leaves, int steps)
    {
        long start = System.nanoTime();
        pool.execute(new Span(1, leaves, steps));
        return timeEach(leaves, steps, start);
    }

    /** Waits for the tasks, then checks them. */
    private static String timeEach(int tasks, int steps, long start)
    {
        Tally.await(tasks, start);
        double elapsed = System.nanoTime() - start;
        long numbers = LongStream.rangeClosed(1, tasks).reduce(0, (left, right) -> left ^ right);
        Tally.check(tasks, churn(numbers, steps));
        return "ns=" + elapsed / tasks;
    }

    String fib(int runs)
    {
        return Fib.time((ForkJoinPool)pool, runs);
    }

    private static final class Exchange implements Runnable
    {
        long question, answer;
        Thread answeredBy;

        @Override public void run()
        {
            answer = ~question;
            answeredBy = Thread.currentThread();
        }
    }

    String roundtrip(int tasks) throws Exception
    {
        Exchange exchange = new Exchange();
        long start = System.nanoTime();
        for (long number = 1; number <= tasks; number++) {
            exchange.question = number;
            pool.submit(exchange).get();
            Tally.require(exchange.answer == ~number, "a wait returned before its task had run");
            Tally.require(exchange.answeredBy != Thread.currentThread(),
                          "a task ran on its caller");
        }
        return "ns=" + (double)(System.nanoTime() - start) / tasks;
    }

    static String lifecycle(Supplier<ExecutorService> maker, int count) throws Exception
    {
        long start = System.nanoTime();
        for (int i = 0; i < count; i++) {
            ExecutorService pool = maker.get();
            Tally.require(pool.submit(() -> true).get(), "a task's result is wrong");
            pool.shutdown();
            Tally.require(pool.awaitTermination(1, TimeUnit.MINUTES), "a pool never terminated");
        }
        return "ns=" + (double)(System.nanoTime() - start) / count;
    }

    /** The JDK's clock for the whole process is too coarse. This omits the JIT and the GC. */
    private static long cpuTime()
    {
        ThreadMXBean threads = ManagementFactory.getThreadMXBean();
        long total = 0;
        for (long thread : threads.getAllThreadIds())
            total += Math.max(0, threads.getThreadCpuTime(thread));
        return total;
    }

    private void drip(long[] waits, int index)
    {
        long submitted = System.nanoTime();
        pool.execute(() -> {
            waits[index] = System.nanoTime() - submitted;
            Tally.add(index + 1, 0);
        });
        for (long time = System.nanoTime(); time - submitted < TRICKLE_PERIOD_NS;
             time = System.nanoTime())
            LockSupport.parkNanos(submitted + TRICKLE_PERIOD_NS - time);
    }

    String trickle(int tasks)
    {
        long[] waits = new long[tasks];
        long cpuBefore = cpuTime();
        for (int i = 0; i < tasks; i++)
            drip(waits, i);
        double cpu = cpuTime() - cpuBefore;
        Tally.await(tasks, System.nanoTime());
        Tally.check(tasks, 0);
        Arrays.sort(waits);
        return "cpu_us=" + cpu / tasks / NS_PER_US + " wait_us=" + waits[tasks / 2] / NS_PER_US;
    }
}
