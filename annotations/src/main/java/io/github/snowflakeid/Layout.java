package io.github.snowflakeid;

import io.github.snowflakeid.internal.layout.BitLayout;
import java.time.Duration;
import java.time.Instant;

/**
 * What the bits of a Snowflake ID mean. Layouts are immutable, and equal when they mean the same.
 * Only this library implements the interface.
 *
 * <pre>{@code
 * Layout.of("twitter").decode(1050118621198921728L).instant()   // 2018-10-10T20:19:24.211Z
 * }</pre>
 */
public interface Layout {
  /**
   * Returns a preset such as {@code twitter}, or fields from high to low such as {@code
   * time:41,node:2,sequence:20}, which count milliseconds from Twitter's epoch.
   *
   * @throws SnowflakeIdException if the text is neither
   */
  static Layout of(String presetOrFields) {
    return BitLayout.parse("The layout", presetOrFields);
  }

  /** Returns this layout with time counted from another instant, in 1970 or later. */
  Layout withEpoch(Instant epoch);

  /** Returns this layout with time counted in another unit, a whole number of milliseconds. */
  Layout withTick(Duration tick);

  /**
   * Splits an ID into its fields.
   *
   * @throws SnowflakeIdException if it is negative or has more bits than the layout
   */
  Parts decode(long id);

  /**
   * Returns the lowest ID stamped with this instant's tick, for {@code WHERE id BETWEEN}. An
   * instant before the epoch gives 0.
   *
   * @throws SnowflakeIdException if the time field runs out before the instant
   */
  long lowestId(Instant from);

  /**
   * Returns the highest ID stamped with this instant's tick. An instant after the time field runs
   * out gives the layout's last ID.
   *
   * @throws SnowflakeIdException if the instant is before the epoch
   */
  long highestId(Instant to);

  /** The fields of an ID. With 10 node bits, datacenter is node / 32 and worker is node % 32. */
  record Parts(Instant instant, long node, long sequence) {}
}
