package io.github.snowflakeid.web;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.snowflakeid.IdTokens;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.webmvc.test.autoconfigure.WebMvcTest;
import org.springframework.test.annotation.DirtiesContext;
import org.springframework.test.context.ContextConfiguration;
import org.springframework.test.web.servlet.assertj.MockMvcTester;

@DirtiesContext
@ContextConfiguration(classes = Shop.class)
@WebMvcTest(properties = "snowflakeid.secret=" + WebContract.SECRET)
class SliceBoot4IT {
  @Test
  void aWebSliceConvertsPublicIds(@Autowired MockMvcTester mvc, @Autowired IdTokens tokens) {
    String token = tokens.withPrefix("ord").encode(7);
    assertThat(mvc.get().uri("/orders/" + token)).bodyText().contains(token);
    assertThat(mvc.get().uri("/orders/7")).hasStatus(404);
  }
}
