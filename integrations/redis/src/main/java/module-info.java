/** Redis as a store. */
@SuppressWarnings("requires-automatic")
module io.github.snowflakeid.redis {
  requires transitive io.github.snowflakeid;
  requires redis.clients.jedis;
  requires static org.jspecify;

  // The client is an automatic module, so it cannot ask for this itself.
  requires org.slf4j;

  exports io.github.snowflakeid.redis;

  provides io.github.snowflakeid.store.StoreProvider with
      io.github.snowflakeid.redis.RedisStoreProvider;
}
