package io.github.snowflakeid.zookeeper;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.apache.zookeeper.CreateMode.PERSISTENT;

import io.github.snowflakeid.internal.remote.ServerUrl;
import io.github.snowflakeid.store.StoreException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.Op;
import org.apache.zookeeper.OpResult;
import org.apache.zookeeper.ZooDefs;
import org.apache.zookeeper.ZooKeeper;
import org.apache.zookeeper.data.ACL;
import org.apache.zookeeper.data.Stat;
import org.jspecify.annotations.Nullable;

/** A namespace's nodes, at {@code NAMESPACE/SPACE/NAME}. Each holds {@code 1:VALUE}. */
final class Tree {
  /** A value, and the version that a write must name to replace it. */
  record Node(String value, Stat stat) {}

  private static final String FORMAT = "1:";

  /** With the longest names, a request for this many nodes stays under the server's 1 MB. */
  private static final int BATCH = 256;

  private static final int ANY_VERSION = -1;

  private final String root;
  private final List<ACL> owners;

  Tree(Ensemble ensemble, String namespace) {
    root = ensemble.chroot + "/snowflakeid/" + ServerUrl.escape(namespace);
    owners = ensemble.owners();
  }

  @Nullable Node get(ZooKeeper session, String space, String name)
      throws KeeperException, InterruptedException {
    String path = path(space, name);
    catchUp(session);
    try {
      Stat stat = new Stat();
      return new Node(value(path, session.getData(path, false, stat)), stat);
    } catch (KeeperException.NoNodeException e) {
      return null;
    }
  }

  Map<String, String> getAll(ZooKeeper session, String space)
      throws KeeperException, InterruptedException {
    String parent = path(space);
    catchUp(session);
    List<String> children;
    try {
      children = session.getChildren(parent, false);
    } catch (KeeperException.NoNodeException e) {
      return Map.of();
    }
    Map<String, String> values = new HashMap<>();
    for (int from = 0; from < children.size(); from += BATCH) {
      List<String> batch = children.subList(from, Math.min(from + BATCH, children.size()));
      List<OpResult> results =
          session.multi(batch.stream().map(child -> Op.getData(parent + "/" + child)).toList());
      for (int i = 0; i < batch.size(); i++) {
        if (results.get(i) instanceof OpResult.ErrorResult error) {
          throw KeeperException.create(KeeperException.Code.get(error.getErr()));
        }
        byte[] data = ((OpResult.GetDataResult) results.get(i)).getData();
        values.put(ServerUrl.unescape(batch.get(i)), value(parent + "/" + batch.get(i), data));
      }
    }
    return values;
  }

  /** Writes a value if the node is still as it was read, or still absent. */
  boolean replace(ZooKeeper session, String space, String name, @Nullable Node old, String value)
      throws KeeperException, InterruptedException {
    String path = path(space, name);
    byte[] data = (FORMAT + value).getBytes(UTF_8);
    try {
      if (old == null) {
        create(session, path, data);
      } else if (old.stat().getVersion() != ANY_VERSION) {
        session.setData(path, data, old.stat().getVersion());
      } else {
        // After 2^32 writes, an older server's version wraps to the one that matches anything.
        // Only one of those who read this state can create the child that is named after it.
        String child = path + "/" + old.stat().getMzxid();
        session.multi(
            List.of(
                Op.create(child, new byte[0], owners, PERSISTENT),
                Op.setData(path, data, ANY_VERSION)));
      }
      return true;
    } catch (KeeperException.BadVersionException | KeeperException.NodeExistsException rival) {
      return false;
    }
  }

  private void create(ZooKeeper session, String path, byte[] data)
      throws KeeperException, InterruptedException {
    // What is above the namespace is shared with other users.
    List<ACL> acl = path.length() < root.length() ? ZooDefs.Ids.OPEN_ACL_UNSAFE : owners;
    try {
      session.create(path, data, acl, PERSISTENT);
    } catch (KeeperException.NoNodeException e) {
      try {
        create(session, path.substring(0, path.lastIndexOf('/')), new byte[0]);
      } catch (KeeperException.NodeExistsException rival) {
        // Anyone's parent will do.
      }
      session.create(path, data, acl, PERSISTENT);
    }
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

  private String path(String space, String name) {
    return path(space) + "/" + ServerUrl.escape(name);
  }

  private static String value(String path, byte @Nullable [] data) {
    String text = data == null ? "" : new String(data, UTF_8);
    if (!text.startsWith(FORMAT)) {
      throw StoreException.refused(
          "The ZooKeeper node "
              + path
              + " is not in format 1, which this version reads. Upgrade snowflakeid-zookeeper, or"
              + " restore the node.");
    }
    return text.substring(FORMAT.length());
  }
}
