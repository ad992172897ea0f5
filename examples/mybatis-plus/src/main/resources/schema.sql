create table if not exists ticket (id bigint primary key, title varchar(255) not null);
