package io.github.snowflakeid.zookeeper;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.apache.zookeeper.CreateMode.PERSISTENT;

import io.github.snowflakeid.internal.remote.MarkServer.EntryKey;
import io.github.snowflakeid.internal.remote.OptimisticServer;
import io.github.snowflakeid.internal.remote.OptimisticServer.Change;
import io.github.snowflakeid.internal.remote.OptimisticServer.Stored;
import io.github.snowflakeid.internal.remote.ServerUrl;
import io.github.snowflakeid.store.StoreException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.KeeperException.Code;
import org.apache.zookeeper.Op;
import org.apache.zookeeper.OpResult;
import org.apache.zookeeper.ZooDefs;
import org.apache.zookeeper.ZooKeeper;
import org.apache.zookeeper.data.ACL;
import org.apache.zookeeper.data.Stat;
import org.jspecify.annotations.Nullable;

/**
 * A namespace's nodes, at {@code NAMESPACE/SPACE/NAME}. Each is persistent, holds {@code 1:VALUE},
 * and is replaced by a write that names the version it has read.
 */
final class Tree implements OptimisticServer.Entries<ZooKeeper, Stat> {
  private static final String FORMAT = "1:";

  /** Keeps a request and its reply well under the 1 MB that servers and clients accept. */
  private static final int BATCH_BYTES = 700_000;

  /** What a node adds to either beyond its path: its value, and its ACL or its statistics. */
  private static final int NODE_BYTES = 300;

  private static final int ANY_VERSION = -1;

  private final String root;
  private final List<ACL> owners;

  Tree(Ensemble ensemble, String namespace) {
    root = ensemble.chroot + "/snowflakeid/" + ServerUrl.escape(namespace);
    owners = ensemble.owners();
  }

  @Override
  public Map<EntryKey, Stored<Stat>> get(ZooKeeper session, List<EntryKey> keys)
      throws KeeperException, InterruptedException {
    catchUp(session);
    Map<EntryKey, Stored<Stat>> found = new HashMap<>();
    for (List<EntryKey> batch : batches(keys, key -> key)) {
      List<OpResult> results =
          session.multi(batch.stream().map(key -> Op.getData(path(key))).toList());
      for (int i = 0; i < batch.size(); i++) {
        EntryKey key = batch.get(i);
        if (results.get(i) instanceof OpResult.GetDataResult node) {
          found.put(key, new Stored<>(value(key, node.getData()), node.getStat()));
          continue;
        }
        Code error = Code.get(((OpResult.ErrorResult) results.get(i)).getErr());
        if (error != Code.NONODE) {
          throw KeeperException.create(error);
        }
      }
    }
    return found;
  }

  @Override
  public Map<String, String> getAll(ZooKeeper session, String space)
      throws KeeperException, InterruptedException {
    catchUp(session);
    List<String> children;
    try {
      children = session.getChildren(path(space), false);
    } catch (KeeperException.NoNodeException e) {
      return Map.of();
    }
    Map<String, String> values = new HashMap<>();
    get(
            session,
            children.stream().map(child -> new EntryKey(space, ServerUrl.unescape(child))).toList())
        .forEach((key, entry) -> values.put(key.name(), entry.value()));
    return values;
  }

  /** Each batch is a transaction, so a rival's write to one node leaves them all unwritten. */
  @Override
  public Set<EntryKey> replace(ZooKeeper session, List<Change<Stat>> changes)
      throws KeeperException, InterruptedException {
    Set<EntryKey> written = new HashSet<>();
    for (List<Change<Stat>> batch : batches(changes, Change::key)) {
      try {
        session.multi(batch.stream().flatMap(this::operations).toList());
        batch.forEach(change -> written.add(change.key()));
      } catch (KeeperException.BadVersionException | KeeperException.NodeExistsException rival) {
        // The store reads these again.
      } catch (KeeperException.NoNodeException e) {
        for (String space : batch.stream().map(each -> each.key().space()).distinct().toList()) {
          createParent(session, path(space));
        }
      }
    }
    return written;
  }

  private Stream<Op> operations(Change<Stat> change) {
    String path = path(change.key());
    byte[] data = (FORMAT + change.value()).getBytes(UTF_8);
    Stored<Stat> old = change.old();
    if (old == null) {
      return Stream.of(Op.create(path, data, owners, PERSISTENT));
    }
    Op write = Op.setData(path, data, old.version().getVersion());
    if (old.version().getVersion() != ANY_VERSION) {
      return Stream.of(write);
    }
    // After 2^32 writes, an older server's version wraps to the one that matches anything.
    // Only one of those who read this state can create the child that is named after it.
    String child = path + "/" + old.version().getMzxid();
    return Stream.of(Op.create(child, new byte[0], owners, PERSISTENT), write);
  }

  private void createParent(ZooKeeper session, String path)
      throws KeeperException, InterruptedException {
    // What is above the namespace is shared with other users.
    List<ACL> acl = path.length() < root.length() ? ZooDefs.Ids.OPEN_ACL_UNSAFE : owners;
    try {
      session.create(path, new byte[0], acl, PERSISTENT);
    } catch (KeeperException.NoNodeException e) {
      createParent(session, path.substring(0, path.lastIndexOf('/')));
      createParent(session, path);
    } catch (KeeperException.NodeExistsException rival) {
      // Anyone's parent will do.
    }
  }

  private <T> List<List<T>> batches(List<T> all, Function<T, EntryKey> keyOf) {
    List<List<T>> batches = new ArrayList<>();
    int bytes = BATCH_BYTES;
    for (T each : all) {
      if (bytes >= BATCH_BYTES) {
        batches.add(new ArrayList<>());
        bytes = 0;
      }
      batches.get(batches.size() - 1).add(each);
      bytes += path(keyOf.apply(each)).length() + NODE_BYTES;
    }
    return batches;
  }

  /**
   * A follower may lag, and a low mark would look like a lost write. A session's requests run in
   * order, so the next read waits for this. Uniqueness rests on versions, which the leader checks.
   */
  private static void catchUp(ZooKeeper session) {
    session.sync("/", (code, path, context) -> {}, null);
  }

  private String path(String space) {
    return root + "/" + ServerUrl.escape(space);
  }

  private String path(EntryKey key) {
    return path(key.space()) + "/" + ServerUrl.escape(key.name());
  }

  private String value(EntryKey key, byte @Nullable [] data) {
    String text = data == null ? "" : new String(data, UTF_8);
    if (!text.startsWith(FORMAT)) {
      throw StoreException.refused(
          "The ZooKeeper node "
              + path(key)
              + " is not in format 1, which this version reads. Upgrade snowflakeid-zookeeper, or"
              + " restore the node.");
    }
    return text.substring(FORMAT.length());
  }
}
