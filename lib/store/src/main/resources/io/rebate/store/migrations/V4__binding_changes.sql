-- The tags whose bindings were changed, for those who remember bindings. Each row takes the next
-- number, so two that race collide on the key, and the numbers rise in commit order.
CREATE TABLE binding_changes (
  number  BIGINT NOT NULL PRIMARY KEY,
  network VARBINARY(32) NOT NULL,
  tag     VARBINARY(255) NOT NULL
) ENGINE = InnoDB;

INSERT INTO binding_changes VALUES (0, '', '');
