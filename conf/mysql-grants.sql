-- What each part may do in the schema `rebate`. Create the four accounts, run `rebate migrate` as
-- an account with ALL on the schema, then run this. Run it again after each upgrade's migration.

-- The gateway. `rebate import` uses this account too, and a temporary table for a dry run. It cannot
-- change a ledger entry, a rulebook, an adjustment or the log of actions.
GRANT SELECT, INSERT, CREATE TEMPORARY TABLES ON rebate.* TO 'rebate_gateway'@'%';
GRANT UPDATE ON rebate.accounts TO 'rebate_gateway'@'%';
GRANT UPDATE ON rebate.adoptions TO 'rebate_gateway'@'%';
GRANT UPDATE ON rebate.bindings TO 'rebate_gateway'@'%';
GRANT UPDATE ON rebate.claim_attempts TO 'rebate_gateway'@'%';
GRANT UPDATE ON rebate.controls TO 'rebate_gateway'@'%';
GRANT UPDATE ON rebate.corrections TO 'rebate_gateway'@'%';
GRANT UPDATE ON rebate.daily_totals TO 'rebate_gateway'@'%';
GRANT UPDATE ON rebate.dead_letters TO 'rebate_gateway'@'%';
GRANT UPDATE ON rebate.named_keys TO 'rebate_gateway'@'%';
GRANT UPDATE ON rebate.orders TO 'rebate_gateway'@'%';
GRANT UPDATE ON rebate.products TO 'rebate_gateway'@'%';
GRANT UPDATE ON rebate.pull_feeds TO 'rebate_gateway'@'%';
GRANT UPDATE ON rebate.pull_gaps TO 'rebate_gateway'@'%';
GRANT UPDATE ON rebate.pull_leases TO 'rebate_gateway'@'%';
GRANT UPDATE ON rebate.refunds TO 'rebate_gateway'@'%';
GRANT UPDATE ON rebate.users TO 'rebate_gateway'@'%';
GRANT UPDATE ON rebate.withdrawals TO 'rebate_gateway'@'%';
GRANT DELETE ON rebate.adoptions TO 'rebate_gateway'@'%';
GRANT DELETE ON rebate.unowned_tags TO 'rebate_gateway'@'%';
GRANT DELETE ON rebate.due_orders TO 'rebate_gateway'@'%';
GRANT DELETE ON rebate.disputed_orders TO 'rebate_gateway'@'%';
GRANT DELETE ON rebate.purchase_lines TO 'rebate_gateway'@'%';

-- query-api, and `rebate audit`.
GRANT SELECT ON rebate.* TO 'rebate_query'@'%';

-- The Flink jobs. They cannot change a ledger entry or a rulebook, nor see a payee or a key.
GRANT SELECT ON rebate.controls TO 'rebate_jobs'@'%';
GRANT SELECT ON rebate.rulebooks TO 'rebate_jobs'@'%';
GRANT SELECT ON rebate.users TO 'rebate_jobs'@'%';
GRANT SELECT ON rebate.bindings TO 'rebate_jobs'@'%';
GRANT SELECT ON rebate.binding_changes TO 'rebate_jobs'@'%';
GRANT SELECT ON rebate.products TO 'rebate_jobs'@'%';
GRANT SELECT, INSERT, UPDATE ON rebate.orders TO 'rebate_jobs'@'%';
GRANT SELECT, INSERT, UPDATE ON rebate.refunds TO 'rebate_jobs'@'%';
GRANT SELECT, INSERT, UPDATE ON rebate.accounts TO 'rebate_jobs'@'%';
GRANT SELECT, INSERT, UPDATE ON rebate.daily_totals TO 'rebate_jobs'@'%';
GRANT SELECT, INSERT, UPDATE ON rebate.dead_letters TO 'rebate_jobs'@'%';
GRANT SELECT, INSERT, DELETE ON rebate.unowned_tags TO 'rebate_jobs'@'%';
GRANT SELECT, INSERT, DELETE ON rebate.due_orders TO 'rebate_jobs'@'%';
GRANT SELECT, INSERT, DELETE ON rebate.disputed_orders TO 'rebate_jobs'@'%';
GRANT SELECT, INSERT, DELETE ON rebate.purchase_lines TO 'rebate_jobs'@'%';
GRANT INSERT ON rebate.ledger TO 'rebate_jobs'@'%';
GRANT INSERT ON rebate.outbox TO 'rebate_jobs'@'%';

-- The cache-writer sees no money.
GRANT SELECT, DELETE ON rebate.outbox TO 'rebate_writer'@'%';
GRANT SELECT, UPDATE ON rebate.cache_writer TO 'rebate_writer'@'%';
