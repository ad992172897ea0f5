package io.github.snowflakeid.mongodb;

import org.bson.BsonDocument;

/**
 * A database behind either driver. The store uses plain commands, which a driver sends to the
 * primary as they are: it adds no concern of the application's, and never retries them.
 */
interface Database {
  BsonDocument run(BsonDocument command) throws Exception;

  /** Closes the client, if it is the store's own. */
  default void close() {}
}
