package io.github.snowflakeid.cli;

import io.github.snowflakeid.internal.settings.Settings;
import io.github.snowflakeid.internal.text.Keyring;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "token",
    description = "Turn IDs into public tokens and back, or make a secret.",
    subcommands = {Token.Encode.class, Token.Open.class, Token.Secret.class})
final class Token {
  @Command(name = "encode", description = "Show the token of each ID.")
  static final class Encode extends Action {
    @Parameters(paramLabel = "ID", description = "With none, standard input is read.")
    List<String> ids = new ArrayList<>();

    @Override
    void run(Terminal terminal, Settings settings) throws IOException {
      Keyring keys = Keyring.of(settings);
      Rows rows = new Rows(terminal, json, "id", "token").bare("token");
      Pasted.forEach(
          ids,
          terminal,
          rows,
          item -> {
            long id = Pasted.number(item, false);
            rows.add(Long.toString(id), keys.encode(id));
          });
    }
  }

  @Command(name = "decode", description = "Show the ID in each token.")
  static final class Open extends Action {
    @Parameters(paramLabel = "TOKEN", description = "With none, standard input is read.")
    List<String> tokens = new ArrayList<>();

    @Override
    void run(Terminal terminal, Settings settings) throws IOException {
      Keyring keys = Keyring.of(settings);
      Rows rows = new Rows(terminal, json, "id", "token").bare("id");
      Pasted.forEach(
          tokens, terminal, rows, token -> rows.add(Long.toString(keys.decode(token)), token));
    }
  }

  @Command(name = "secret", description = "Make a random key for SNOWFLAKEID_SECRET.")
  static final class Secret extends Action {
    @Option(
        names = "--key-version",
        paramLabel = "N",
        description = "The key's version, 1 (the default) to 255. Use a new one to rotate.")
    int version = 1;

    @Override
    void run(Terminal terminal, Settings settings) throws IOException {
      new Rows(terminal, json, "secret").bare("secret").add(Keyring.newKey(version));
    }
  }
}
