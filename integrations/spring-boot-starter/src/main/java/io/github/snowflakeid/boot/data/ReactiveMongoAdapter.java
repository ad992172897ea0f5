package io.github.snowflakeid.boot.data;

import com.mongodb.ReadPreference;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import org.springframework.data.mongodb.core.ReactiveMongoOperations;
import org.springframework.data.mongodb.core.convert.MongoConverter;
import org.springframework.data.mongodb.core.mapping.event.ReactiveBeforeConvertCallback;
import reactor.core.publisher.Flux;

/** Spring Data MongoDB with the reactive driver. */
final class ReactiveMongoAdapter extends MappingAdapter<ReactiveMongoOperations, MongoConverter>
    implements ReactiveBeforeConvertCallback<Object> {
  ReactiveMongoAdapter() {
    super(ReactiveMongoOperations.class);
  }

  @Override
  MongoConverter converter(ReactiveMongoOperations template) {
    return template.getConverter();
  }

  @Override
  Mapping hook(ReactiveMongoOperations template, MongoConverter converter) {
    return MongoKeys.hook(converter);
  }

  @Override
  WriteCall.Advice advice(
      ReactiveMongoOperations template, Mapping mapping, @Nullable Class<?> domainType) {
    return new ReactiveWrites(
        mapping,
        domainType,
        (call, entities) ->
            find(
                template, new MongoKeys(converter(template), mapping, domainType, call, entities)));
  }

  @Override
  public Publisher<Object> onBeforeConvert(Object root, String collection) {
    return ReactiveWrites.beforeWrite(root, aggregate(root));
  }

  private static Flux<Integer> find(ReactiveMongoOperations template, MongoKeys keys) {
    return template
        .execute(
            keys.collection(),
            collection ->
                collection
                    .withReadPreference(ReadPreference.primary())
                    .find(keys.filter())
                    .projection(keys.projection())
                    .batchSize(MongoKeys.ONE_REPLY))
        .map(keys::positionOf);
  }
}
