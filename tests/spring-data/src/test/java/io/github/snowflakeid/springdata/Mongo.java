package io.github.snowflakeid.springdata;

import com.mongodb.ConnectionString;
import com.mongodb.MongoClientSettings;
import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoClients;
import com.mongodb.client.MongoCollection;
import com.mongodb.client.model.Updates;
import com.mongodb.event.CommandListener;
import com.mongodb.event.CommandStartedEvent;
import io.github.snowflakeid.rigs.MongoReplicaSet;
import java.util.Collections;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.bson.Document;
import org.bson.UuidRepresentation;

/** A database on the one MongoDB server of this JVM. The driver counts the commands. */
final class Mongo implements Database, CommandListener {
  private static MongoReplicaSet server;
  private static MongoClient admin;

  private final String name;
  private final Queue<String> commands = new ConcurrentLinkedQueue<>();

  Mongo(String name) {
    this.name = name;
    start();
  }

  private static void start() {
    if (server == null) {
      server = MongoReplicaSet.start(1);
      admin = MongoClients.create(server.url());
    }
  }

  MongoClientSettings settings() {
    return MongoClientSettings.builder()
        .applyConnectionString(new ConnectionString(url()))
        .uuidRepresentation(UuidRepresentation.STANDARD)
        .addCommandListener(this)
        .build();
  }

  MongoCollection<Document> collection(String collection) {
    return admin.getDatabase(name).getCollection(collection);
  }

  private String url() {
    return server.url(name) + "&w=1";
  }

  @Override
  public Map<String, Object> properties() {
    return Map.of(
        "spring.data.mongodb.uri", url(),
        "spring.mongodb.uri", url(),
        "spring.mongodb.representation.uuid", "standard");
  }

  @Override
  public void commandStarted(CommandStartedEvent event) {
    commands.add(event.getCommandName());
  }

  @Override
  public Statements statementsOf(Runnable action) {
    commands.clear();
    action.run();
    return new Statements(
        count("find") + count("getMore") + count("aggregate"), count("insert"), count("update"));
  }

  private long count(String command) {
    return Collections.frequency(commands, command);
  }

  @Override
  public void erase(String table, String column) {
    collection(table).updateMany(new Document(), Updates.unset(column));
  }
}
