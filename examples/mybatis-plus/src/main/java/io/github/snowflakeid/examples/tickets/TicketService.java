package io.github.snowflakeid.examples.tickets;

import com.baomidou.mybatisplus.core.conditions.query.QueryWrapper;
import com.baomidou.mybatisplus.core.mapper.BaseMapper;
import io.github.snowflakeid.Layout;
import io.github.snowflakeid.SnowflakeIds;
import java.util.List;
import java.util.Objects;
import org.apache.ibatis.annotations.Mapper;
import org.springframework.boot.ApplicationRunner;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.annotation.Bean;

/**
 * Adds a ticket for each argument, then lists all tickets by ID, with the time in it. With {@code
 * --old} it adds them as it did before the move.
 */
@SpringBootApplication(proxyBeanMethods = false)
public class TicketService {
  @Mapper
  interface Tickets extends BaseMapper<Ticket> {}

  @Mapper
  interface OldTickets extends BaseMapper<OldTicket> {}

  public static void main(String[] args) {
    SpringApplication.run(TicketService.class, args).close();
  }

  @Bean
  ApplicationRunner addAndList(Tickets tickets, OldTickets oldTickets) {
    return arguments -> {
      List<String> titles = arguments.getNonOptionArgs();
      if (arguments.containsOption("old")) {
        oldTickets.insert(titles.stream().map(OldTicket::new).toList());
      } else {
        tickets.insert(titles.stream().map(Ticket::new).toList());
      }
      Layout layout = SnowflakeIds.generator().layout();
      for (Ticket ticket : tickets.selectList(new QueryWrapper<Ticket>().orderByAsc("id"))) {
        long id = Objects.requireNonNull(ticket.id);
        System.out.println(id + " " + layout.decode(id).instant() + " " + ticket.title);
      }
    };
  }
}
