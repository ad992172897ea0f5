package io.github.snowflakeid.internal;

import io.github.snowflakeid.store.Store;
import io.github.snowflakeid.store.StoreException;
import io.github.snowflakeid.store.StoreSettings;
import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.channels.ClosedByInterruptException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.StandardCopyOption;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Marks in one file, for the processes of one machine. No name becomes part of a path.
 *
 * <p>A writer locks {@code marks.lock}, which is never replaced, writes and syncs {@code
 * marks.new}, renames it over {@code marks} and syncs the folder. So a reader needs no lock, and a
 * crash leaves the old file or the new one. It uses the calls that an interrupt does not abort.
 */
final class FileStore implements Store {
  // Closing any channel on the lock file drops the whole process's lock, so class loaders take
  // turns on a literal, which the JVM interns. Every release must use the same text.
  private static final Object PROCESS_LOCK = "snowflakeid file store";

  private static final String DEFINITIONS = "definition";

  private final File folder;
  private final File file;
  private final String namespace;
  private final long timeout;

  FileStore(File folder, StoreSettings settings) {
    this.folder = folder;
    file = new File(folder, "marks");
    namespace = settings.namespace();
    timeout = settings.timeout().toNanos();
  }

  @Override
  public long read(String space, String name) {
    String mark = load().get(namespace, space, name);
    return mark == null ? 0 : Long.parseLong(mark);
  }

  @Override
  public Map<String, Long> readAll(String space) {
    Map<String, Long> marks = new HashMap<>();
    for (Map.Entry<String, String> entry : load().getAll(namespace, space).entrySet()) {
      marks.put(entry.getKey(), Long.valueOf(entry.getValue()));
    }
    return marks;
  }

  @Override
  public boolean compareAndSet(String space, String name, long expected, long mark) {
    return replace(
        space, name, expected == 0 ? null : Long.toString(expected), Long.toString(mark));
  }

  @Override
  public long add(String name, long amount) {
    long deadline = System.nanoTime() + timeout;
    do {
      long mark = read(SEGMENTS, name);
      if (mark + amount < 0) {
        throw StoreException.exhausted(name);
      }
      if (compareAndSet(SEGMENTS, name, mark, mark + amount)) {
        return mark + amount;
      }
    } while (System.nanoTime() - deadline < 0);
    throw busy();
  }

  @Override
  public String define(String generator, String definition) {
    String stored = load().get(namespace, DEFINITIONS, generator);
    if (stored != null) {
      return stored;
    }
    return replace(DEFINITIONS, generator, null, definition)
        ? definition
        : define(generator, definition);
  }

  @Override
  public Map<String, String> definitions() {
    return load().getAll(namespace, DEFINITIONS);
  }

  @Override
  public void close() {}

  private MarksFile load() {
    try {
      return MarksFile.parse(Files.readAllBytes(file.toPath()), file);
    } catch (NoSuchFileException e) {
      return MarksFile.EMPTY;
    } catch (IOException e) {
      throw unusable(e);
    }
  }

  private boolean replace(String space, String name, @Nullable String expected, String value) {
    long deadline = System.nanoTime() + timeout;
    try {
      create(folder);
      do {
        synchronized (PROCESS_LOCK) {
          try (RandomAccessFile lock = new RandomAccessFile(new File(folder, "marks.lock"), "rw")) {
            if (lock.getChannel().tryLock() != null) {
              MarksFile marks = load();
              boolean matches = Objects.equals(marks.get(namespace, space, name), expected);
              if (matches) {
                save(marks.with(namespace, space, name, value));
              }
              return matches;
            }
          }
        }
        Platform.SYSTEM.sleep(100_000 + Platform.SYSTEM.random(900_000));
      } while (System.nanoTime() - deadline < 0);
    } catch (IOException e) {
      throw unusable(e);
    }
    throw busy();
  }

  private void save(MarksFile marks) throws IOException {
    File next = new File(folder, "marks.new");
    try (FileOutputStream out = new FileOutputStream(next)) {
      out.write(marks.toBytes());
      out.getFD().sync();
    }
    Files.move(next.toPath(), file.toPath(), StandardCopyOption.ATOMIC_MOVE);
    sync(folder);
  }

  /** Creates a folder so that it outlasts a power cut. */
  private static void create(File folder) throws IOException {
    File parent = folder.getParentFile();
    if (parent != null && !folder.isDirectory()) {
      create(parent);
      Files.createDirectories(folder.toPath());
      sync(parent);
    }
  }

  private static void sync(File folder) throws IOException {
    // Windows cannot open a folder as a file.
    if (File.separatorChar == '\\') {
      return;
    }
    boolean interrupted = false;
    try {
      while (true) {
        interrupted |= Thread.interrupted();
        try (FileChannel channel = FileChannel.open(folder.toPath())) {
          channel.force(true);
          return;
        } catch (ClosedByInterruptException e) {
          interrupted = true;
        }
      }
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  private StoreException busy() {
    return StoreException.unavailable(
        "Other processes kept the store in " + Text.show(folder.getPath()) + " locked.");
  }

  private StoreException unusable(IOException cause) {
    return StoreException.refused(
        "The store's folder "
            + Text.show(folder.getPath())
            + " cannot be used: "
            + Text.show(cause.toString())
            + ". Make it writable and free some space, or set snowflakeid.store to file:DIR with"
            + " another folder.");
  }
}
