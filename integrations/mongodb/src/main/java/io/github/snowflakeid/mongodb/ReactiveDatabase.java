package io.github.snowflakeid.mongodb;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import com.mongodb.MongoClientSettings;
import com.mongodb.ReadPreference;
import com.mongodb.reactivestreams.client.MongoDatabase;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import org.bson.BsonDocument;
import org.reactivestreams.Subscriber;
import org.reactivestreams.Subscription;

/** A database behind the Reactive Streams driver, which the store's thread waits for. */
final class ReactiveDatabase implements Database {
  private final MongoDatabase database;
  private final Duration timeout;

  ReactiveDatabase(MongoDatabase database, Duration timeout) {
    this.database = database.withCodecRegistry(MongoClientSettings.getDefaultCodecRegistry());
    this.timeout = timeout;
  }

  @Override
  public BsonDocument run(BsonDocument command) throws Exception {
    Reply reply = new Reply();
    database.runCommand(command, ReadPreference.primary(), BsonDocument.class).subscribe(reply);
    try {
      return reply.document.get(timeout.toNanos(), NANOSECONDS);
    } catch (ExecutionException e) {
      throw e.getCause() instanceof Exception cause ? cause : e;
    }
  }

  private static final class Reply implements Subscriber<BsonDocument> {
    final CompletableFuture<BsonDocument> document = new CompletableFuture<>();

    @Override
    public void onSubscribe(Subscription subscription) {
      subscription.request(1);
    }

    @Override
    public void onNext(BsonDocument reply) {
      document.complete(reply);
    }

    @Override
    public void onError(Throwable failure) {
      document.completeExceptionally(failure);
    }

    @Override
    public void onComplete() {}
  }
}
