scrape_configs:
  - job_name: paizhuo
    scrape_interval: 15s
    static_configs:
      - targets: ["server1:9100", "server2:9100"]
