package io.github.snowflakeid.cli;

import io.github.snowflakeid.internal.settings.Settings;
import io.github.snowflakeid.internal.text.Keyring;
import io.github.snowflakeid.internal.text.PublicPrefix;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "token",
    description = "Turn IDs into public tokens and back, or make a secret.",
    subcommands = {Token.Encode.class, Token.Open.class, Token.Secret.class})
final class Token {
  private static final int TOKEN_LENGTH = 24;

  @Command(name = "encode", description = "Show the token of each ID.")
  static final class Encode extends Action {
    @Parameters(paramLabel = "ID", description = "With none, standard input is read.")
    List<String> ids = new ArrayList<>();

    @Option(
        names = "--prefix",
        paramLabel = "PREFIX",
        description = "Make public IDs, as @PublicId(PREFIX) does.")
    @Nullable String prefix;

    @Override
    void run(Terminal terminal, Settings settings) throws IOException {
      Keyring keys =
          prefix == null ? Keyring.of(settings) : Keyring.of(settings).withPrefix(prefix.strip());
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

  @Command(name = "decode", description = "Show the ID in each token or public ID.")
  static final class Open extends Action {
    @Parameters(paramLabel = "TOKEN", description = "With none, standard input is read.")
    List<String> tokens = new ArrayList<>();

    @Option(
        names = "--prefix",
        paramLabel = "PREFIX",
        description = "Accept public IDs of this type only.")
    @Nullable String prefix;

    /** A public ID is its prefix, an underscore and a token. */
    private long open(Keyring keys, String text) {
      int underscore = text.length() - TOKEN_LENGTH - 1;
      String own =
          prefix == null
                  && underscore > 0
                  && text.charAt(underscore) == '_'
                  && PublicPrefix.isValid(text.substring(0, underscore))
              ? text.substring(0, underscore)
              : prefix;
      return (own == null ? keys : keys.withPrefix(own.strip())).decode(text);
    }

    @Override
    void run(Terminal terminal, Settings settings) throws IOException {
      Keyring keys = Keyring.of(settings);
      Rows rows = new Rows(terminal, json, "id", "token").bare("id");
      Pasted.forEach(
          tokens, terminal, rows, token -> rows.add(Long.toString(open(keys, token)), token));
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
