package io.rebate.gateway.api;

import java.util.List;

/** The calls about one subject. A new group is listed in {@code Gateway} and in openapi.json. */
public interface Routes {
  List<Route> routes();
}
