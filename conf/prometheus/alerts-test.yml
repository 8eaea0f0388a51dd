rule_files: [alerts.yml]
evaluation_interval: 1m

tests:
  - name: a healthy system is quiet, and a stalled one is not
    interval: 1m
    input_series:
      - {series: 'up{job="rebate-gateway"}', values: 1x40}
      - {series: 'up{job="rebate-query-api"}', values: 1x40}
      - {series: 'up{job="rebate-cache-writer"}', values: 1x20 0x19}
      - {series: 'flink_jobmanager_job_numRestarts{job_name="rebate_orders"}', values: 0x20 stale}
      - {series: 'flink_jobmanager_job_numRestarts{job_name="rebate_settlement"}', values: 0x40}
      - {series: 'rebate_backlog_age_seconds{network="jd"}', values: 8x20 60+60x19}
      - {series: 'rebate_backlog_records{network="jd"}', values: 5x40}
      - {series: rebate_outbox_age_seconds, values: 0x20 60+60x19}
      - {series: rebate_holds_overdue, values: 0x40}
      - {series: rebate_paused, values: 0x40}
    promql_expr_test:
      - expr: ALERTS
        eval_time: 20m
        exp_samples: []
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 30m
        exp_samples:
          - {labels: '{alertname="RebateOrdersJobMissing"}', value: 1}
          - {labels: '{alertname="RebateBookingBehind"}', value: 1}
          - {labels: '{alertname="RebateOutboxOld"}', value: 1}
          - {labels: '{alertname="RebateServiceDown"}', value: 1}

  - name: a gauge that cannot be read is an alert
    interval: 1m
    input_series:
      - {series: rebate_paused, values: 0 NaN NaN NaN NaN NaN}
    promql_expr_test:
      - expr: count(ALERTS{alertname="RebateVitalsUnknown", alertstate="firing"})
        eval_time: 5m
        exp_samples: [{labels: "{}", value: 1}]
