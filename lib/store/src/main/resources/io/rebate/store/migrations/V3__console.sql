-- The savepoints that a gateway has seen. Flink remembers only a job's last few.
CREATE TABLE savepoints (
  taken_at   BIGINT NOT NULL,
  location   VARBINARY(2048) NOT NULL PRIMARY KEY,
  size_bytes BIGINT NOT NULL,
  KEY by_time (taken_at)
) ENGINE = InnoDB;

CREATE INDEX by_reason ON dead_letters (replayed_at, network, reason);
