package io.rebate.gateway;

import static io.rebate.gateway.TestGateway.json;
import static org.assertj.core.api.Assertions.assertThat;

import io.rebate.gateway.TestGateway.Answer;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class KeysAndActionsTest {
  @AutoClose private static final TestGateway api = new TestGateway();

  @Test
  void aKeyWorksUntilItIsRevokedAndIsStoredNowhere() {
    String key = api.newKey("payout-worker", "finance");
    assertThat(api.call(key, "GET", "/v1/me", "").expect(200))
        .isEqualTo(json("{'name':'payout-worker','role':'finance'}"));
    assertThat(api.count("named_keys WHERE sha256 = SHA2('" + key + "', 256)")).isEqualTo(1);

    for (int repeat = 0; repeat < 2; repeat++) {
      assertThat(api.call(TestGateway.ADMIN, "DELETE", "/v1/keys/payout-worker", "").status())
          .isEqualTo(204);
    }

    api.call(key, "GET", "/v1/me", "").expectProblem(401, "unauthorized");
    assertThat(api.get("/v1/keys").text()).contains("payout-worker").doesNotContain(key);
    Answer log = api.get("/v1/actions?subject=key:payout-worker");
    assertThat(log.json().findValuesAsString("action")).containsExactly("key.revoke", "key.create");
    assertThat(log.text()).doesNotContain(key);
    for (String name : List.of("payout-worker", "admin")) {
      api.post("/v1/keys", "{'name':'" + name + "','role':'app'}").expectProblem(409, "name_taken");
    }
    api.post("/v1/keys", "{'name':'x','role':'user'}").expectProblem(422, "invalid_field", "role");
  }

  @Test
  void eachWriteIsLoggedUnderItsKeysNameAndARefusedOneIsNot() {
    String key = api.newKey("运营", "admin");
    String product = "'title':'茶','priceFen':1,'commissionBps':1}";
    api.call(key, "PUT", "/v1/users/1", "{'blocked':true}");
    api.call(key, "PUT", "/v1/bindings/native/t", "{'userId':'1'}");
    api.call(key, "PUT", "/v1/bindings/native/t", "{'userId':'2'}").expect(409);
    api.call(key, "DELETE", "/v1/bindings/native/t", "");
    api.call(key, "PUT", "/v1/products/native/p", "{" + product);
    api.call(key, "PUT", "/v1/products/native", "[{'itemId':'q'," + product + "]");
    api.call(key, "PUT", "/v1/rulebook", "{'rules':[{'id':'all','shareBps':1,'hold':'P1D'}]}");

    JsonNode log = api.get("/v1/actions?actor=%E8%BF%90%E8%90%A5").expect(200);

    assertThat(log.findValuesAsString("action"))
        .containsExactly(
            "rulebook.publish",
            "products.put",
            "product.put",
            "tag.unbind",
            "tag.bind",
            "user.edit");
    assertThat(log.at("/items/5/detail")).isEqualTo(json("{'level':null,'blocked':true}"));
  }

  @Test
  void aWriteThatCannotBeLoggedDoesNotHappen() {
    api.database.jdbi().useHandle(sql -> sql.execute("RENAME TABLE actions TO away"));
    int status = api.put("/v1/users/2", "{'blocked':true}").status();
    api.database.jdbi().useHandle(sql -> sql.execute("RENAME TABLE away TO actions"));

    assertThat(status).isEqualTo(500);
    assertThat(api.count("users WHERE user_id = 2")).isZero();
  }
}
