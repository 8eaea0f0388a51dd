apiVersion: 1
providers:
  - name: Rebate
    type: file
    options:
      path: /etc/grafana/dashboards
