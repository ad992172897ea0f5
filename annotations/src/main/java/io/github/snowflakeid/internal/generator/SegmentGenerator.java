package io.github.snowflakeid.internal.generator;

import io.github.snowflakeid.internal.base.Platform;
import io.github.snowflakeid.store.Store;
import java.util.concurrent.atomic.AtomicReferenceFieldUpdater;
import org.jspecify.annotations.Nullable;

/**
 * Issues dense numbers from a chain of reserved blocks.
 *
 * <p>Each block has its own counter, and callers move on only once that has passed the block's end.
 * So no number is skipped, and none is issued after a higher one. The renewal thread alone adds to
 * the chain.
 */
final class SegmentGenerator extends Generator implements StoreClient.Task {
  private static final long MIN_BLOCK = 100;
  private static final AtomicReferenceFieldUpdater<SegmentGenerator, Block> CURRENT =
      AtomicReferenceFieldUpdater.newUpdater(SegmentGenerator.class, Block.class, "current");

  private static final class Block extends SlotCounter {
    final long end;

    /** Added to a slot, gives how many numbers this generator issues before it. */
    final long offset;

    /** Slots below this need no check for renewal. */
    volatile long fastEnd;

    volatile @Nullable Block next;

    Block(long first, long end, long countBefore) {
      super(first);
      this.end = end;
      offset = countBefore - first;
    }

    long countAtEnd() {
      return end + offset;
    }
  }

  private final BlockReserver blocks;
  private final Renewer renewer;
  private volatile Block newest = new Block(0, 0, 0);
  private volatile Block current = newest;

  /** The count of issued numbers at which the reserve is next looked at. */
  private volatile long renewAt;

  // The numbers issued lately, each fading over half a horizon, and when that was last updated.
  private double demand;
  private long demandCount;
  private long demandAt;

  SegmentGenerator(GeneratorConfig config, Platform platform) {
    super(config, platform);
    blocks = new BlockReserver(config, link);
    renewer = new Renewer(link, this, config, platform);
    demandAt = platform.nanos();
  }

  @Override
  public long next() {
    Block block = current;
    long slot = block.draw();
    return slot >= 0 && slot < block.fastEnd ? slot + 1 : nextChecked(block, slot);
  }

  private long nextChecked(Block block, long slot) {
    for (; ; block = current, slot = block.draw()) {
      requireOpen();
      if (slot >= 0 && slot < block.end) {
        long untilRenewal = renewAt - (slot + block.offset);
        if (untilRenewal > 0) {
          block.fastEnd = slot + Math.min(untilRenewal, block.end - slot);
        } else {
          renewer.start();
        }
        return slot + 1;
      }
      long seen = renewer.rounds();
      Block next = block.next;
      if (next == null) {
        renewer.await(seen);
      } else {
        CURRENT.compareAndSet(this, block, next);
      }
    }
  }

  @Override
  public boolean reserve(Store store) {
    long issued = issued();
    long reserve = newest.countAtEnd() - issued;
    boolean fixed = config.block > 0;
    long wanted = fixed ? config.block / 2 + 1 : wantedReserve(issued);
    if (reserve < wanted) {
      long size = fixed ? config.block : Math.max(wanted - reserve, MIN_BLOCK);
      BlockReserver.Numbers numbers = blocks.reserve(store, size);
      // Demand does not fade during the call, or a slow store would get ever smaller blocks.
      demandAt = platform.nanos();
      Block block = new Block(numbers.after(), numbers.last(), newest.countAtEnd());
      Block previous = newest;
      newest = block;
      previous.next = block;
    }
    renewAt = fixed ? newest.countAtEnd() - config.block / 2 : issued + wanted / 3;
    return reserve < wanted;
  }

  /**
   * At a steady rate, demand is half a horizon's numbers. Four times that still covers the horizon
   * when a third is gone and the next renewal begins. A cold burst reserves at most four times what
   * it has used, which bounds the gap that a restart leaves.
   */
  private long wantedReserve(long issued) {
    long now = platform.nanos();
    double elapsed =
        (double) Math.max(now - demandAt, 1) / ((double) config.horizonMillis * 500_000);
    demand =
        demand * Math.exp(-elapsed)
            - (double) (issued - demandCount) * Math.expm1(-elapsed) / elapsed;
    demandCount = issued;
    demandAt = now;
    return Math.max((long) (4 * demand), MIN_BLOCK);
  }

  private long issued() {
    Block block = current;
    return block.position(block.end) + block.offset;
  }

  @Override
  void prepare() {
    renewer.await(0);
  }

  @Override
  void stop() {
    current.seal(0);
    renewer.close();
  }

  @Override
  public Statistics statistics() {
    long issued = issued();
    return statistics(-1, isClosed() ? 0 : newest.countAtEnd() - issued, 0);
  }
}
