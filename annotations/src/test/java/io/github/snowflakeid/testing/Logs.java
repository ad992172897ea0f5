package io.github.snowflakeid.testing;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.logging.Handler;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import java.util.logging.SimpleFormatter;

/** Collects what anything in this JVM logs through java.util.logging, down to the finest level. */
public final class Logs extends Handler implements AutoCloseable {
  private final Logger root = Logger.getLogger("");
  private final Level level = root.getLevel();
  private final List<String> records = new CopyOnWriteArrayList<>();

  public Logs() {
    root.addHandler(this);
    root.setLevel(Level.ALL);
  }

  /** The records that hold a text, each with its stack trace. */
  public List<String> containing(String text) {
    return records.stream().filter(record -> record.contains(text)).toList();
  }

  @Override
  public void publish(LogRecord record) {
    records.add(new SimpleFormatter().format(record));
  }

  @Override
  public void flush() {}

  @Override
  public void close() {
    root.removeHandler(this);
    root.setLevel(level);
  }
}
