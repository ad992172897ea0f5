/** Keeps marks in ZooKeeper. */
@NullMarked
package io.github.snowflakeid.zookeeper;

import org.jspecify.annotations.NullMarked;
