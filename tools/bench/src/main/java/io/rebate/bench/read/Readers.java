package io.rebate.bench.read;

import com.auth0.jwt.JWT;
import com.auth0.jwt.algorithms.Algorithm;
import com.google.common.collect.ContiguousSet;
import com.google.common.collect.ImmutableListMultimap;
import com.google.common.collect.Iterables;
import io.rebate.cli.sale.Story;
import io.rebate.cli.sale.TaobaoLoad;
import io.rebate.cli.stack.LocalStack;
import io.rebate.e2e.model.Model;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.stream.Stream;

/** End users, each of whom asks for a balance, a first page and one order, with a token. */
final class Readers {
  enum View {
    BALANCE,
    PAGE,
    ORDER
  }

  private static final List<View> VIEWS = List.of(View.values());

  private final Algorithm signer;
  private final ImmutableListMultimap<Long, Story> orders;
  private final List<Long> users;
  private final List<Question> questions = new ArrayList<>();
  private final SplittableRandom random = new SplittableRandom(1);
  private Instant expiry = Instant.now().plus(Duration.ofDays(1));

  /** Those of the users up to {@code lastUser} who have one of the load's first orders. */
  Readers(LocalStack stack, TaobaoLoad load, int booked, long lastUser) {
    signer = Algorithm.HMAC256(stack.settings().secrets().jwtSecret().orElseThrow());
    Model model = new Model(load.setup());
    var owned = ImmutableListMultimap.<Long, Story>builder();
    for (Story story : Iterables.transform(ContiguousSet.closedOpen(0, booked), load::story)) {
      Long owner = model.verdict(story, load.at()).userId();
      if (owner != null && owner <= lastUser) {
        owned.put(owner, story);
      }
    }
    var oldestFirst = Comparator.comparing(Story::createdAt).thenComparing(Story::orderId);
    orders = owned.orderValuesBy(oldestFirst.reversed()).build();
    users = orders.keySet().asList();
    signIn();
  }

  /** Gives every user a token that no server has seen. The answers must stay what they were. */
  void signIn() {
    expiry = expiry.plusSeconds(1);
    List<Question> earlier = List.copyOf(questions);
    questions.clear();
    for (long user : users) {
      String token =
          JWT.create().withSubject(Long.toString(user)).withExpiresAt(expiry).sign(signer);
      for (View view : VIEWS) {
        String path =
            switch (view) {
              case BALANCE -> "/v1/users/" + user + "/balance";
              case PAGE -> "/v1/users/" + user + "/orders";
              case ORDER -> "/v1/orders/taobao/" + orders.get(user).getFirst().orderId();
            };
        questions.add(new Question(questions.size(), path, token));
      }
    }
    earlier.forEach(question -> questions.get(question.number).checksum = question.checksum);
  }

  List<Question> questions() {
    return Collections.unmodifiableList(questions);
  }

  List<Question> eachOnce() {
    List<Question> shuffled = new ArrayList<>(questions);
    Collections.shuffle(shuffled, new Random(random.nextLong()));
    return shuffled;
  }

  /** Without end. A hundredth of the users ask a tenth of the questions, and a quarter ask half. */
  Iterator<Question> skewed() {
    SplittableRandom own = random.split();
    return Stream.generate(
            () -> {
              double root = own.nextDouble();
              return questions.get((int) (root * root * questions.size()));
            })
        .iterator();
  }

  View view(Question question) {
    return VIEWS.get(question.number % VIEWS.size());
  }

  long user(Question question) {
    return users.get(question.number / VIEWS.size());
  }

  /** Of the user who asks, newest first. The first is the one that is asked for. */
  List<Story> orders(Question question) {
    return orders.get(user(question));
  }
}
