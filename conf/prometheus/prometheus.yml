# For docker/compose.yaml, where each name resolves to every replica. Elsewhere, keep the jobs'
# names, which the alerts use. Add your Alertmanager under `alerting`, or no alert reaches anybody.
global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files: [alerts.yml]

scrape_configs:
  - job_name: rebate-gateway
    dns_sd_configs: [{names: [gateway], type: A, port: 8080}]
  - job_name: rebate-query-api
    dns_sd_configs: [{names: [query-api], type: A, port: 8081}]
  - job_name: rebate-cache-writer
    dns_sd_configs: [{names: [cache-writer], type: A, port: 8082}]
  - job_name: rebate-flink
    dns_sd_configs: [{names: [jobmanager, taskmanager], type: A, port: 9249}]
