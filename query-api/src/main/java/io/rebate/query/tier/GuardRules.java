package io.rebate.query.tier;

import com.alibaba.csp.sentinel.slots.block.RuleConstant;
import com.alibaba.csp.sentinel.slots.block.degrade.DegradeRule;
import com.alibaba.csp.sentinel.slots.block.degrade.DegradeRuleManager;
import com.alibaba.csp.sentinel.slots.block.flow.FlowRule;
import com.alibaba.csp.sentinel.slots.block.flow.FlowRuleManager;
import com.alibaba.csp.sentinel.slots.block.flow.param.ParamFlowRule;
import com.alibaba.csp.sentinel.slots.block.flow.param.ParamFlowRuleManager;
import io.rebate.service.settings.Settings;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;

/** Sentinel's rules. It keeps one set for the whole JVM, so each node has a resource of its own. */
final class GuardRules {
  private static final double FAILED_SHARE = 0.5;
  private static final int LEAST_READS = 10;
  private static final int JUDGED_MILLIS = 5_000;
  private static final int PAUSE_SECONDS = 2;

  private static final Map<String, Settings.Query> NODES = new HashMap<>();
  private static int lastNode;

  private GuardRules() {}

  /** Returns the resource's name. */
  static synchronized String add(Settings.Query limits) {
    lastNode++;
    String resource = "mysql-" + lastNode;
    NODES.put(resource, limits);
    load();
    return resource;
  }

  static synchronized void remove(String resource) {
    NODES.remove(resource);
    load();
  }

  private static void load() {
    FlowRuleManager.loadRules(
        each((resource, limits) -> new FlowRule(resource).setCount(limits.mysqlReadsPerSecond())));
    ParamFlowRuleManager.loadRules(
        each((resource, limits) ->
            new ParamFlowRule(resource)
                .setParamIdx(0)
                .setCount(limits.mysqlReadsPerKeyPerSecond())));
    DegradeRuleManager.loadRules(
        each((resource, limits) ->
            new DegradeRule(resource)
                .setGrade(RuleConstant.DEGRADE_GRADE_EXCEPTION_RATIO)
                .setCount(FAILED_SHARE)
                .setMinRequestAmount(LEAST_READS)
                .setStatIntervalMs(JUDGED_MILLIS)
                .setTimeWindow(PAUSE_SECONDS)));
  }

  private static <R> List<R> each(BiFunction<String, Settings.Query, R> rule) {
    return NODES.entrySet().stream()
        .map(node -> rule.apply(node.getKey(), node.getValue()))
        .toList();
  }
}
