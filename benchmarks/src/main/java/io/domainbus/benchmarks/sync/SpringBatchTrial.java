package io.domainbus.benchmarks.sync;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectWriter;
import io.domainbus.benchmarks.harness.Trial;
import io.domainbus.benchmarks.sync.Todos.Todo;
import io.domainbus.jackson.StoredJson;
import io.domainbus.sync.Cursor;
import io.domainbus.sync.Entity;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.Collections;
import java.util.Iterator;
import java.util.concurrent.Callable;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.batch.core.BatchStatus;
import org.springframework.batch.core.configuration.support.MapJobRegistry;
import org.springframework.batch.core.job.Job;
import org.springframework.batch.core.job.JobExecution;
import org.springframework.batch.core.job.builder.JobBuilder;
import org.springframework.batch.core.job.parameters.JobParameters;
import org.springframework.batch.core.launch.support.TaskExecutorJobOperator;
import org.springframework.batch.core.repository.JobRepository;
import org.springframework.batch.core.repository.support.JdbcJobRepositoryFactoryBean;
import org.springframework.batch.core.repository.support.ResourcelessJobRepository;
import org.springframework.batch.core.step.Step;
import org.springframework.batch.core.step.builder.StepBuilder;
import org.springframework.batch.infrastructure.item.ExecutionContext;
import org.springframework.batch.infrastructure.item.ItemStreamReader;
import org.springframework.batch.infrastructure.item.ItemWriter;
import org.springframework.batch.infrastructure.item.database.JdbcBatchItemWriter;
import org.springframework.batch.infrastructure.item.database.builder.JdbcBatchItemWriterBuilder;
import org.springframework.core.io.ClassPathResource;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.jdbc.datasource.init.ResourceDatabasePopulator;
import org.springframework.transaction.PlatformTransactionManager;

/**
 * Spring Batch loads the same backend into a table of the same build, as a job that can resume: a chunk step with its
 * JDBC batch writer, which upserts the rows whose key is newer. It publishes no events.
 */
final class SpringBatchTrial implements Trial {
    /** Where the cursor is saved with each chunk. */
    enum Checkpoint {
        /** In the step's execution context, as the framework intends. */
        JOB_REPOSITORY,
        /** In one row that the writer updates, with no job repository: less work. */
        CURSOR_ROW
    }

    private static final ObjectWriter JSON = StoredJson.builder().build().writerFor(Todo.class);

    private final Todos lap;
    private final Checkpoint checkpoint;
    private final int chunkSize;
    private Todos backend;
    private @Nullable SqliteFile file;
    private @Nullable Callable<JobExecution> launch;

    SpringBatchTrial(Todos lap, Checkpoint checkpoint, int chunkSize) {
        this.lap = lap;
        this.backend = lap;
        this.checkpoint = checkpoint;
        this.chunkSize = chunkSize;
    }

    @Override
    public void prepare(int laps) throws Exception {
        close();
        backend = lap.first(laps * lap.count());
        file = new SqliteFile();
        DataSource database = file.dataSource();
        JdbcTemplate sql = new JdbcTemplate(database);
        sql.execute("CREATE TABLE todos (id TEXT PRIMARY KEY, update_key INTEGER NOT NULL, value TEXT) WITHOUT ROWID");
        sql.execute("CREATE TABLE cursor AS SELECT 0 AS update_key, '' AS id");

        PlatformTransactionManager transactions = new DataSourceTransactionManager(database);
        JobRepository repository = repository(database, transactions);
        Step step = new StepBuilder("load", repository)
                .<Entity<Todo>, Entity<Todo>>chunk(chunkSize)
                .transactionManager(transactions)
                .reader(new PageReader(backend))
                .writer(writer(database))
                .build();
        Job job = new JobBuilder("sync", repository).start(step).build();
        TaskExecutorJobOperator operator = new TaskExecutorJobOperator();
        operator.setJobRepository(repository);
        operator.setJobRegistry(new MapJobRegistry());
        operator.afterPropertiesSet();
        launch = () -> operator.start(job, new JobParameters());
    }

    @Override
    public long run(int laps) throws Exception {
        JobExecution execution = requireNonNull(launch).call();
        if (execution.getStatus() != BatchStatus.COMPLETED) {
            throw new IllegalStateException("The job failed: " + execution.getAllFailureExceptions());
        }
        return backend.count();
    }

    @Override
    public void verify() {
        Long stored = new JdbcTemplate(requireNonNull(file).dataSource())
                .queryForObject("SELECT count(*) FROM todos", Long.class);
        if (stored == null || stored != backend.count()) {
            throw new IllegalStateException("Of " + backend.count() + " rows, " + stored + " are stored");
        }
    }

    @Override
    public void close() throws IOException {
        if (file != null) {
            file.close();
        }
    }

    private JobRepository repository(DataSource database, PlatformTransactionManager transactions) throws Exception {
        if (checkpoint == Checkpoint.CURSOR_ROW) {
            return new ResourcelessJobRepository();
        }
        new ResourceDatabasePopulator(new ClassPathResource("org/springframework/batch/core/schema-sqlite.sql"))
                .execute(database);
        JdbcJobRepositoryFactoryBean factory = new JdbcJobRepositoryFactoryBean();
        factory.setDataSource(database);
        factory.setTransactionManager(transactions);
        factory.afterPropertiesSet();
        return requireNonNull(factory.getObject());
    }

    private ItemWriter<Entity<Todo>> writer(DataSource database) {
        JdbcBatchItemWriter<Entity<Todo>> rows = new JdbcBatchItemWriterBuilder<Entity<Todo>>()
                .dataSource(database)
                .sql("""
                        INSERT INTO todos VALUES (?, ?, ?) ON CONFLICT (id) DO UPDATE
                        SET update_key = excluded.update_key, value = excluded.value
                        WHERE excluded.update_key > todos.update_key""")
                .itemPreparedStatementSetter(SpringBatchTrial::bind)
                .assertUpdates(false)
                .build();
        if (checkpoint == Checkpoint.JOB_REPOSITORY) {
            return rows;
        }
        JdbcTemplate sql = new JdbcTemplate(database);
        return chunk -> {
            rows.write(chunk);
            Entity<Todo> last = chunk.getItems().get(chunk.size() - 1);
            sql.update(
                    "UPDATE cursor SET update_key = ?, id = ?", last.updateKey().asLong(), last.id());
        };
    }

    private static void bind(Entity<Todo> entity, PreparedStatement statement) throws SQLException {
        try {
            statement.setString(1, entity.id());
            statement.setLong(2, entity.updateKey().asLong());
            statement.setString(3, JSON.writeValueAsString(entity.value()));
        } catch (JsonProcessingException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    private static final class PageReader implements ItemStreamReader<Entity<Todo>> {
        private final Todos backend;
        private Iterator<Entity<Todo>> page = Collections.emptyIterator();
        private @Nullable Entity<Todo> last;

        PageReader(Todos backend) {
            this.backend = backend;
        }

        @Override
        public @Nullable Entity<Todo> read() {
            if (!page.hasNext()) {
                page = backend.fetch(last == null ? null : last.cursor()).iterator();
            }
            if (!page.hasNext()) {
                return null;
            }
            last = page.next();
            return last;
        }

        @Override
        public void update(ExecutionContext context) {
            if (last != null) {
                Cursor cursor = last.cursor();
                context.putLong("key", cursor.updateKey().asLong());
                context.putString("id", cursor.id());
            }
        }
    }
}
