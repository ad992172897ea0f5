package io.github.snowflakeid;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PublicIdTokensTest {
  private static final String OLD = "first-fixture-key-0123456789abcdef";
  private static final String NEW = "second-fixture-key-0123456789abcdef";

  private final IdTokens plain = IdTokens.of(OLD);
  private final IdTokens orders = plain.withPrefix("ord");

  /** The tokens are computed with OpenSSL from the format's description. Never change them. */
  @ParameterizedTest
  @CsvSource({
    "1:first-fixture-key-0123456789abcdef, ord, 1, ord_Aor1sJNRS4GrrGCdDLtgDB0B",
    "1:first-fixture-key-0123456789abcdef, ord, 1050118621198921728, ord_AkfBd-VeMdwSJvkfBn6bRn4B",
    "1:first-fixture-key-0123456789abcdef, inv, 1050118621198921728, inv_Avb4idDqqqafS3pwjpEQmYoB",
    "1:first-fixture-key-0123456789abcdef, ord, -1, ord_AnMZwNniLMp0XGdLo8BvgjQB",
    "255:second-fixture-key-0123456789abcdef, sk_Live2, 42, sk_Live2_AlizS0R-GmSC_rALNksPW-H_",
  })
  void formatTwoNeverChanges(String secret, String prefix, long id, String text) {
    IdTokens tokens = IdTokens.of(secret).withPrefix(prefix);
    assertThat(tokens.encode(id)).isEqualTo(text);
    assertThat(tokens.decode(text)).isEqualTo(id);
  }

  @Test
  void anyValueMakesAUrlSafePublicIdThatOpensToIt() {
    for (long id : new Random(1).longs(2000).toArray()) {
      assertThat(orders.encode(id)).matches("ord_[A-Za-z][A-Za-z0-9_-]{22}[A-Za-z]");
      assertThat(orders.decode(orders.encode(id))).isEqualTo(id);
    }
  }

  @Test
  void aTokenOpensUnderItsOwnPrefixOnly() {
    String token = orders.encode(7).substring("ord_".length());
    for (String prefix : List.of("inv", "Ord", "or", "ord_x")) {
      assertRefused(plain.withPrefix(prefix), prefix + "_" + token);
      assertRefused(plain.withPrefix(prefix), "ord_" + token);
    }
    assertRefused(plain, token);
    assertRefused(orders, "ord_" + plain.encode(7));
  }

  @Test
  void aPublicIdHasOneSpellingAndEveryChangeOfACharacterIsRefused() {
    String text = orders.encode(7);
    for (String other : List.of("7", "ord_7", "", " " + text, text + "\n", text.substring(4))) {
      assertRefused(orders, other);
    }
    for (int at = 0; at < text.length(); at++) {
      for (char c = ' '; c <= '~'; c++) {
        if (c != text.charAt(at)) {
          assertRefused(orders, text.substring(0, at) + c + text.substring(at + 1));
        }
      }
    }
  }

  @Test
  void oldLinksOpenUntilTheirKeyIsRetired() {
    IdTokens rotated = IdTokens.of("2:" + NEW + ",1:" + OLD).withPrefix("ord");
    IdTokens retired = IdTokens.of("2:" + NEW).withPrefix("ord");
    assertThat(rotated.decode(orders.encode(7))).isEqualTo(7);
    assertThat(rotated.encode(7)).isEqualTo(retired.encode(7)).isNotEqualTo(orders.encode(7));
    assertRefused(retired, orders.encode(7));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"", "ord_", "_ord", "a b", "a/b", "é", "a23456789012345678901234567890123"})
  void aPrefixThatIsUnfitForAUrlIsRefused(String prefix) {
    assertThatThrownBy(() -> plain.withPrefix(prefix)).hasMessageContaining("Use 1 to 32 ASCII");
  }

  private static void assertRefused(IdTokens tokens, String text) {
    assertThatThrownBy(() -> tokens.decode(text)).isInstanceOf(SnowflakeIdException.class);
  }
}
