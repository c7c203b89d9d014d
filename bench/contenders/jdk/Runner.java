import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.function.Supplier;

/** The JDK's pools behind the protocol of runner/main.c. Arguments: POOL THREADS [futures]. */
final class Runner
{
    private static String answer(Supplier<ExecutorService> maker, ExecutorService pool,
                                 Workloads workloads, String[] words) throws Exception
    {
        int tasks = Integer.parseInt(words[1]);
        switch (words[0]) {
        case "submit":
            return workloads.throughput(tasks, 0, 1);
        case "submit4":
            return workloads.throughput(tasks, 0, 4);
        case "submit32":
            return workloads.throughput(tasks, 0, 32);
        case "work":
            return workloads.throughput(tasks, Integer.parseInt(words[2]), 1);
        case "spawn":
            return workloads.spawn(tasks, Integer.parseInt(words[2]));
        case "roundtrip":
            return workloads.roundtrip(tasks);
        case "trickle":
            return workloads.trickle(tasks);
        case "lifecycle":
            return Workloads.lifecycle(maker, tasks);
        case "cancel":
            return Backlog.cancel((ThreadPoolExecutor)pool, tasks);
        case "overload":
            return Backlog.overload((ThreadPoolExecutor)pool, tasks);
        case "fib":
            return workloads.fib(tasks);
        case "timers":
            return Timers.armAndCancel((ScheduledThreadPoolExecutor)pool, tasks);
        case "lateness":
            return Timers.lateness((ScheduledThreadPoolExecutor)pool, tasks);
        default:
            throw new IllegalArgumentException("no such workload");
        }
    }

    public static void main(String[] args) throws Exception
    {
        Thread.setDefaultUncaughtExceptionHandler((thread, error) -> {
            error.printStackTrace();
            System.exit(1);
        });
        Supplier<ExecutorService> maker = () -> Pools.make(args[0], Integer.parseInt(args[1]));
        ExecutorService pool = maker.get();
        Workloads workloads = new Workloads(pool, args.length > 2);
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in));
        for (String line = input.readLine(); line != null; line = input.readLine())
            System.out.println(answer(maker, pool, workloads, line.split(" ")));
        pool.shutdown();
    }
}
