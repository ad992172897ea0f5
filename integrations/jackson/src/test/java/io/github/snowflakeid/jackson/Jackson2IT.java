package io.github.snowflakeid.jackson;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.exc.MismatchedInputException;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.ser.std.ToStringSerializer;
import io.github.snowflakeid.IdTokens;
import java.util.function.Supplier;

class Jackson2IT extends JsonContract {
  @Override
  Json mapper(Supplier<IdTokens> tokens) {
    ObjectMapper mapper =
        JsonMapper.builder()
            .addModule(
                new SimpleModule().addSerializer(CustomId.class, ToStringSerializer.instance))
            .addModule(new SnowflakeIdJackson2Module(tokens))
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
