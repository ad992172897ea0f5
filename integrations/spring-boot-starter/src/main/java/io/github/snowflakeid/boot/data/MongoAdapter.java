package io.github.snowflakeid.boot.data;

import com.mongodb.ReadPreference;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.data.mongodb.core.MongoOperations;
import org.springframework.data.mongodb.core.convert.MongoConverter;
import org.springframework.data.mongodb.core.mapping.event.BeforeConvertCallback;

/** Spring Data MongoDB with the blocking driver. */
final class MongoAdapter extends MappingAdapter<MongoOperations, MongoConverter>
    implements BeforeConvertCallback<Object> {
  MongoAdapter() {
    super(MongoOperations.class);
  }

  @Override
  MongoConverter converter(MongoOperations template) {
    return template.getConverter();
  }

  @Override
  Mapping hook(MongoOperations template, MongoConverter converter) {
    return MongoKeys.hook(converter);
  }

  @Override
  WriteCall.Advice advice(
      MongoOperations template, Mapping mapping, @Nullable Class<?> domainType) {
    return new BlockingWrites(
        mapping,
        (call, entities) ->
            find(
                template, new MongoKeys(converter(template), mapping, domainType, call, entities)));
  }

  @Override
  public Object onBeforeConvert(Object root, String collection) {
    return BlockingWrites.beforeWrite(root, aggregate(root));
  }

  private static List<Integer> find(MongoOperations template, MongoKeys keys) {
    List<Integer> positions = new ArrayList<>();
    template.execute(
        keys.collection(),
        collection ->
            collection
                .withReadPreference(ReadPreference.primary())
                .find(keys.filter())
                .projection(keys.projection())
                .batchSize(MongoKeys.ONE_REPLY)
                .map(keys::positionOf)
                .into(positions));
    return positions;
  }
}
