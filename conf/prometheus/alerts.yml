# Check with: promtool test rules conf/prometheus/alerts-test.yml
groups:
  - name: rebate-booking
    rules:
      - alert: RebateOrdersJobMissing
        expr: absent(flink_jobmanager_job_numRestarts{job_name=~"rebate.orders"})
        for: 3m
        labels: {severity: page}
        annotations:
          summary: The orders job is not on the cluster.
          action: Run `rebate jobs deploy`, unless MySQL is being restored, which takes `replay`.
      - alert: RebateSettlementJobMissing
        expr: absent(flink_jobmanager_job_numRestarts{job_name=~"rebate.settlement"})
        for: 3m
        labels: {severity: page}
        annotations:
          summary: The settlement job is not on the cluster.
          action: Run `rebate jobs deploy`.
      - alert: RebateJobRestarting
        expr: increase(flink_jobmanager_job_numRestarts{job_name=~"rebate.*"}[10m]) > 3
        labels: {severity: page}
        annotations:
          summary: The job {{ $labels.job_name }} keeps restarting.
          action: Read its Exceptions tab in Flink's web UI.
      - alert: RebateBookingBehind
        expr: max by (network) (rebate_backlog_age_seconds) > 120
        for: 3m
        labels: {severity: page}
        annotations:
          summary: Events from {{ $labels.network }} have waited over 2 minutes.
          action: Check the orders job's checkpoints, and MySQL's load. Kafka keeps the events.
      - alert: RebateHoldsOverdue
        expr: max(rebate_holds_overdue) > 0
        for: 10m
        labels: {severity: page}
        annotations:
          summary: Rebates are due and are not released.
          action: Check the settlement job.
      - alert: RebateDeadLetters
        expr: max(rebate_dead_letters_waiting) > max(rebate_dead_letters_waiting offset 30m)
        labels: {severity: ticket}
        annotations:
          summary: New rows could not be read.
          action: List them with GET /v1/dead-letters, then correct and replay them.
      - alert: RebatePaused
        expr: max(rebate_paused) == 1
        for: 1h
        labels: {severity: ticket}
        annotations:
          summary: Releases and withdrawals have been paused for an hour.
          action: End the pause with PUT /v1/controls.
      # Only NaN differs from itself.
      - alert: RebateVitalsUnknown
        expr: count(rebate_backlog_records != rebate_backlog_records or rebate_paused != rebate_paused) > 0
        for: 3m
        labels: {severity: page}
        annotations:
          summary: A gateway cannot read Kafka or MySQL, so other alerts may be blind.
          action: Read the gateway's log.

  - name: rebate-pulling
    rules:
      - alert: RebatePullDenied
        expr: max by (network) (rebate_pull_denied) == 1
        for: 2m
        labels: {severity: page}
        annotations:
          summary: The network {{ $labels.network }} refuses the puller's credentials.
          action: Renew them, and restart the gateway.
      - alert: RebatePullBehind
        expr: max by (network, feed) (rebate_pull_lag_seconds) > 900
        for: 10m
        labels: {severity: page}
        annotations:
          summary: The puller of {{ $labels.network }} is over 15 minutes behind.
          action: See docs/pulling.md.
      - alert: RebatePullGaps
        expr: max by (network, feed) (rebate_pull_gaps) > 0
        for: 30m
        labels: {severity: ticket}
        annotations:
          summary: A span of {{ $labels.network }}'s orders could not be fetched.
          action: See docs/pulling.md.

  - name: rebate-caches
    rules:
      - alert: RebateOutboxOld
        expr: max(rebate_outbox_age_seconds) > 10
        for: 1m
        labels: {severity: page}
        annotations:
          summary: Changes are not reaching the caches.
          action: Read the cache-writer's log.
      - alert: RebateMarksLate
        expr: rebate_cache_mark_age_seconds > 2
        for: 1m
        labels: {severity: page}
        annotations:
          summary: The query node {{ $labels.instance }} trusts no cache, and reads MySQL.
          action: Check the cache-writer, Kafka and the hosts' clocks.
      - alert: RebateWithoutRedis
        expr: rebate_writer_redis_primaries == 0 and rebate_writer_active == 1
        for: 2m
        labels: {severity: page}
        annotations:
          summary: The system is running without Redis.
          action: Bring Redis back. It may start empty.
      - alert: RebateStaleRead
        expr: increase(rebate_cache_checks_total{result="stale"}[10m]) > 0
        labels: {severity: page}
        annotations:
          summary: The query node {{ $labels.instance }} served an old value without saying so.
          action: Look for another writer to MySQL or to Rebate's keys, then clear the caches.
      - alert: RebateReadsRefused
        expr: sum(rate(rebate_mysql_refusals_total[5m])) > 1
        for: 5m
        labels: {severity: ticket}
        annotations:
          summary: Reads are refused to protect MySQL.
          action: Check the tiers' hit rates before you raise query.mysql-reads-per-second.

  - name: rebate-services
    rules:
      - alert: RebateServiceDown
        expr: >-
          absent(up{job="rebate-gateway"} == 1) or absent(up{job="rebate-query-api"} == 1)
          or absent(up{job="rebate-cache-writer"} == 1)
        for: 1m
        labels: {severity: page}
        annotations:
          summary: No instance of a service answers.
          action: See Prometheus's list of targets, and the service's log.
      - alert: RebateGatewayErrors
        expr: >-
          sum(rate(rebate_gateway_requests_seconds_count{status=~"5.."}[5m]))
          / sum(rate(rebate_gateway_requests_seconds_count[5m])) > 0.01
        for: 5m
        labels: {severity: page}
        annotations:
          summary: Over 1% of the gateway's calls fail.
          action: Read its log. 503 means overload, or that MySQL or Kafka is away.
      - alert: RebateReadsSlow
        expr: histogram_quantile(0.99, sum by (le) (rate(rebate_query_waits_seconds_bucket[5m]))) > 0.25
        for: 10m
        labels: {severity: ticket}
        annotations:
          summary: Reads that miss the local cache take over 250 ms.
          action: Check Redis and MySQL.
