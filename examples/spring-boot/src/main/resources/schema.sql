create table if not exists orders (
  id bigint primary key,
  version bigint not null,
  customer varchar(255) not null
);
create table if not exists line (
  id bigint primary key,
  order_id bigint not null references orders,
  product varchar(255) not null
);
