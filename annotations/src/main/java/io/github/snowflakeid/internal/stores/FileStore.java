package io.github.snowflakeid.internal.stores;

import io.github.snowflakeid.internal.base.Platform;
import io.github.snowflakeid.internal.base.Text;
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
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * Marks in one file, for the processes of one machine. No name becomes part of a path.
 *
 * <p>A writer locks {@code marks.lock}, which is never replaced, writes and syncs {@code
 * marks.new}, renames it over {@code marks} and syncs the folder. So a reader needs no lock, and a
 * crash leaves the old file or the new one. It uses the calls that an interrupt does not abort.
 */
public final class FileStore implements Store {
  // Closing any channel on the lock file drops the whole process's lock, so class loaders take
  // turns on a literal, which the JVM interns. Every release must use the same text.
  private static final Object PROCESS_LOCK = "snowflakeid file store";

  private static final String DEFINITIONS = "definition";

  /** A compare-and-set. Its outcome is read and written only by the thread whose turn it is. */
  private static final class Change {
    final String space;
    final String name;
    final @Nullable String expected;
    final String value;
    boolean settled;
    boolean applied;

    Change(String space, String name, @Nullable String expected, String value) {
      this.space = space;
      this.name = name;
      this.expected = expected;
      this.value = value;
    }
  }

  // Whoever has the turn writes for all who wait, or many generators would queue for a sync each.
  private final ReentrantLock turn = new ReentrantLock(true);
  private final List<Change> waiting = Collections.synchronizedList(new ArrayList<>());

  private final File folder;
  private final File file;
  private final String namespace;
  private final long timeout;

  public FileStore(File folder, StoreSettings settings) {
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
    String old = expected == 0 ? null : Long.toString(expected);
    return replace(new Change(space, name, old, Long.toString(mark)));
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
    boolean first = replace(new Change(DEFINITIONS, generator, null, definition));
    return first ? definition : define(generator, definition);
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

  private boolean replace(Change change) {
    long deadline = System.nanoTime() + timeout;
    waiting.add(change);
    turn.lock();
    try {
      while (!change.settled && !commitWaiting()) {
        if (System.nanoTime() - deadline >= 0) {
          throw busy();
        }
        Platform.SYSTEM.sleep(100_000 + Platform.SYSTEM.random(900_000));
      }
      return change.applied;
    } catch (IOException e) {
      throw unusable(e);
    } finally {
      waiting.remove(change);
      turn.unlock();
    }
  }

  /** Settles all waiting changes with one write. Returns false if another process has the lock. */
  private boolean commitWaiting() throws IOException {
    create(folder);
    synchronized (PROCESS_LOCK) {
      try (RandomAccessFile lock = new RandomAccessFile(new File(folder, "marks.lock"), "rw")) {
        if (lock.getChannel().tryLock() == null) {
          return false;
        }
        List<Change> batch = new ArrayList<>(waiting);
        MarksFile before = load();
        MarksFile after = before;
        for (Change change : batch) {
          change.applied =
              Objects.equals(after.get(namespace, change.space, change.name), change.expected);
          after =
              change.applied
                  ? after.with(namespace, change.space, change.name, change.value)
                  : after;
        }
        if (after != before) {
          save(after);
        }
        // After a failed write nothing is settled, so each change is judged again on its own turn.
        for (Change change : batch) {
          change.settled = true;
          waiting.remove(change);
        }
        return true;
      }
    }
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
