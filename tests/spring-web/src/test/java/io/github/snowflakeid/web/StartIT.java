package io.github.snowflakeid.web;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.Module;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.github.snowflakeid.IdTokens;
import io.github.snowflakeid.PublicId;
import io.github.snowflakeid.boot.web.PublicIdCheck;
import io.github.snowflakeid.boot.web.WebAutoConfiguration;
import io.github.snowflakeid.web.Shop.Order;
import io.github.snowflakeid.web.Shop.OrderId;
import io.github.snowflakeid.web.Shop.UserId;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

/** What stops the start. These contexts hold only our web configuration, to be quick. */
class StartIT {
  private static final String NO_SECRET = "Tokens need snowflakeid.secret";

  record Page(Map<String, Order[]> orders, Page next) {}

  @RestController
  static class ReturnsOne {
    @GetMapping
    ResponseEntity<List<Page>> pages() {
      return ResponseEntity.ok(List.of());
    }
  }

  interface Api {
    @GetMapping
    void find(@RequestParam @PublicId("inv") long id);
  }

  @RestController
  static class TakesOne implements Api {
    @Override
    public void find(long id) {}
  }

  @RestController
  static class HasNone {
    @GetMapping
    void find(@RequestParam UserId id) {}
  }

  @Test
  void aMissingSecretStopsAnApplicationThatReachesAPublicId() {
    assertThatThrownBy(() -> start(ReturnsOne.class)).hasStackTraceContaining(NO_SECRET);
    assertThatThrownBy(() -> start(TakesOne.class)).hasStackTraceContaining(NO_SECRET);
    try (ConfigurableApplicationContext context = start(HasNone.class)) {
      assertThatThrownBy(() -> context.getBean(PublicIdCheck.class).check(List.of(Order.class)))
          .hasStackTraceContaining(NO_SECRET);
    }
  }

  static class Vault {
    @Bean
    IdTokens tokens() {
      return IdTokens.of(WebContract.SECRET);
    }
  }

  @Test
  void theApplicationsOwnTokensServeAsTheSecret() throws Exception {
    try (ConfigurableApplicationContext context = start(ReturnsOne.class, Vault.class)) {
      ObjectMapper mapper = new ObjectMapper().registerModule(context.getBean(Module.class));
      assertThat(mapper.writeValueAsString(new OrderId(1)))
          .contains(context.getBean(IdTokens.class).withPrefix("ord").encode(1));
    }
  }

  @RestController
  static class OnText {
    @GetMapping
    void find(@RequestParam @PublicId("inv") String id) {}
  }

  @RestController
  static class OnBody {
    @PostMapping
    void find(@RequestBody @PublicId("inv") List<Long> ids) {}
  }

  @Test
  void aPublicIdThatWouldHaveNoEffectStopsTheStart() {
    assertThatThrownBy(() -> start(OnText.class, Vault.class))
        .hasMessageContainingAll("Parameter 1 of", "OnText.find", "Use a long");
    assertThatThrownBy(() -> start(OnBody.class, Vault.class))
        .hasMessageContainingAll("OnBody.find", "Put it on an ID type");
  }

  private static ConfigurableApplicationContext start(Class<?>... beans) {
    return new SpringApplicationBuilder(beans)
        .sources(WebAutoConfiguration.class)
        .web(WebApplicationType.NONE)
        .run();
  }
}
