/** MongoDB as a store. */
@SuppressWarnings({"requires-automatic", "requires-transitive-automatic"})
module io.github.snowflakeid.mongodb {
  requires transitive io.github.snowflakeid;
  requires org.mongodb.bson;
  requires org.mongodb.driver.core;
  requires static org.jspecify;

  // An application has either driver. As automatic modules, they are resolved with the two above.
  requires static transitive org.mongodb.driver.sync.client;
  requires static transitive org.mongodb.driver.reactivestreams;
  requires static org.reactivestreams;

  exports io.github.snowflakeid.mongodb;

  provides io.github.snowflakeid.store.StoreProvider with
      io.github.snowflakeid.mongodb.MongoStoreProvider;
}
