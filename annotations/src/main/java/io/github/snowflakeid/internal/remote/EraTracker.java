package io.github.snowflakeid.internal.remote;

import io.github.snowflakeid.internal.base.Platform;
import io.github.snowflakeid.internal.remote.MarkServer.EntryKey;
import io.github.snowflakeid.internal.remote.MarkServer.LineageChanged;
import io.github.snowflakeid.internal.remote.MarkServer.Records;
import io.github.snowflakeid.internal.remote.MarkServer.Rewrite;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Follows the era on record, and begins a new one when the server may have lost writes. */
final class EraTracker {
  /** The era as it was read at one moment. Its lineage may be {@link MarkServer#UNKNOWN}. */
  record View(Era era, long serverMillis, long readAtNanos) {}

  /** A view, and the records that were read with it. */
  record Reading(View view, Map<EntryKey, String> texts) {}

  /** A write checks only the lineage, so this is how soon another process's era is noticed. */
  private static final long FRESH_NANOS = 5_000_000_000L;

  private final Platform platform;
  private final Consumer<String> log;

  /** An era that began before this is over, whatever the server says. */
  private final AtomicLong earliestValid = new AtomicLong();

  private volatile @Nullable Era latest;
  private volatile @Nullable View fresh;

  EraTracker(Platform platform, Consumer<String> log) {
    this.platform = platform;
    this.log = log;
  }

  /** Returns a recent view whose era has this reach on record. */
  View current(MarkServer server, long reachMillis) throws Exception {
    View view = fresh;
    return view != null
            && platform.nanos() - view.readAtNanos() < FRESH_NANOS
            && view.era().reachMillis()
                >= Era.reachOf(reachMillis, platform.millis(), serverMillis(view))
        ? view
        : read(server, List.of(), reachMillis).view();
  }

  /** Reads records, all of which belong to an era that is still the view's. */
  Reading readWithin(View view, MarkServer server, Collection<EntryKey> keys) throws Exception {
    Reading reading = read(server, keys, 0);
    Era era = reading.view().era();
    if (era.began() != view.era().began() || !era.lineage().equals(view.era().lineage())) {
      throw new LineageChanged();
    }
    return reading;
  }

  long serverMillis(View view) {
    return view.serverMillis() + (platform.nanos() - view.readAtNanos()) / 1_000_000;
  }

  /** Makes the next write look at the server first. */
  void doubt() {
    fresh = null;
  }

  /** Notes that writes were lost during this era. */
  void end(Era era) {
    earliestValid.accumulateAndGet(era.began() + 1, Math::max);
    doubt();
  }

  /** Returns the latest floor under all nodes that this client knows of, or 0. */
  long floorMillis() {
    Era era = latest;
    return era == null ? 0 : era.floorMillis();
  }

  /** As {@link Era#floorAt}, for the present. */
  long floorInForce() {
    Era era = latest;
    return era == null ? 0 : era.floorAt(platform.millis());
  }

  private Reading read(MarkServer server, Collection<EntryKey> keys, long reachMillis)
      throws Exception {
    List<EntryKey> all = new ArrayList<>(keys);
    all.add(Era.KEY);
    Era begun = null;
    for (int round = 0; round < FailoverStore.ROUNDS; round++) {
      Records records = server.readRecords(all);
      if (records.lineage().equals(MarkServer.UNKNOWN)) {
        return adopt(Era.first(MarkServer.UNKNOWN).reaching(Long.MAX_VALUE), records);
      }
      String text = records.texts().get(Era.KEY);
      Era stored = text == null ? null : Era.parse(text);
      long reach = Era.reachOf(reachMillis, platform.millis(), records.serverMillis());
      Era found = (stored == null ? Era.first(records.lineage()) : stored).reaching(reach);
      Era wanted = validEra(found, stored == null, records);
      if (wanted.equals(stored)) {
        if (begun != null && begun.began() == wanted.began()) {
          announce(wanted);
        }
        latest = wanted;
        earliestValid.accumulateAndGet(wanted.began(), Math::max);
        return adopt(wanted, records);
      }
      if (!wanted.equals(found)) {
        begun = wanted;
      }
      server.rewriteRecords(records.lineage(), List.of(new Rewrite(Era.KEY, text, wanted.text())));
    }
    throw FailoverStore.unsettled();
  }

  /**
   * Returns the era that was found if writes may go on in it, and else the one to replace it with.
   */
  private Era validEra(Era found, boolean unrecorded, Records records) {
    String lineage = records.lineage();
    Era known = latest;
    if (known != null && (unrecorded || !known.lineage().equals(lineage))) {
      end(known);
    }
    return found.lineage().equals(lineage) && found.began() >= earliestValid.get()
        ? found
        : found.next(known == null ? found : known, lineage, records.serverMillis());
  }

  private Reading adopt(Era era, Records records) {
    View view = new View(era, records.serverMillis(), platform.nanos());
    fresh = view;
    return new Reading(view, records.texts());
  }

  private void announce(Era era) {
    log.accept(
        "The store has had a failover or a restore, and may have lost its last reservations. So"
            + " that no ID repeats, each counter skips a gap at its next use, and Snowflake"
            + " timestamps go on from "
            + Instant.ofEpochMilli(era.floorMillis())
            + ". The server's lineage is now "
            + era.lineage()
            + ".");
  }
}
