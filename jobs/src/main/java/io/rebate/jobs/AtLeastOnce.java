package io.rebate.jobs;

import java.io.IOException;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.api.connector.sink2.SinkWriter;
import org.apache.flink.api.connector.sink2.WriterInitContext;
import org.slf4j.LoggerFactory;

/**
 * A sink that has written all it was given by each checkpoint, and so needs no state and no commit.
 *
 * <p>Closing it never fails. The JDBC and Kafka writers throw their last failure again when they
 * are closed, and if that happens while a task is cancelled, Flink ends the whole TaskManager.
 * Whatever was unwritten then comes again from the last checkpoint.
 */
record AtLeastOnce<T>(Sink<T> sink) implements Sink<T> {
  @Override
  public SinkWriter<T> createWriter(WriterInitContext context) throws IOException {
    return new Writer<>(sink.createWriter(context));
  }

  private record Writer<T>(SinkWriter<T> writer) implements SinkWriter<T> {
    @Override
    public void write(T element, Context context) throws IOException, InterruptedException {
      writer.write(element, context);
    }

    @Override
    public void flush(boolean endOfInput) throws IOException, InterruptedException {
      writer.flush(endOfInput);
    }

    @Override
    public void close() {
      try {
        writer.close();
      } catch (Exception e) {
        LoggerFactory.getLogger(AtLeastOnce.class).warn("A sink ended badly: {}", e.toString());
      }
    }
  }
}
