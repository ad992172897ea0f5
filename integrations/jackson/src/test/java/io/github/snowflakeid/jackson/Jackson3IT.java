package io.github.snowflakeid.jackson;

import io.github.snowflakeid.IdTokens;
import java.util.function.Supplier;
import tools.jackson.databind.ObjectMapper;
import tools.jackson.databind.exc.MismatchedInputException;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.module.SimpleModule;
import tools.jackson.databind.ser.std.ToStringSerializer;

class Jackson3IT extends JsonContract {
  @Override
  Json mapper(Supplier<IdTokens> tokens) {
    ObjectMapper mapper =
        JsonMapper.builder()
            .addModule(
                new SimpleModule().addSerializer(CustomId.class, ToStringSerializer.instance))
            .addModule(new SnowflakeIdJackson3Module(tokens))
            .build();
    return new Json(
        mapper::writeValueAsString,
        mapper::readValue,
        (json, value) -> mapper.readerForUpdating(value).readValue(json));
  }

  @Override
  Class<? extends Exception> badInput() {
    return MismatchedInputException.class;
  }
}
