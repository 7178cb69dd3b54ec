apiVersion: 1
providers:
  - name: souk
    type: file
    options:
      path: /etc/grafana/dashboards
