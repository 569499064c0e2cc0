-- No table: the arithmetic that the metrics share.

-- 0/0 counts as 0, and so does a sum over no rows.
CREATE TEMP MACRO ratio(part, whole) AS coalesce(part / nullif(whole, 0), 0);

-- Shares in [0, 1] are added in fixed point, which gives the same bits in any order and on any threads.
CREATE TEMP MACRO exact_sum(share) AS sum(share::DECIMAL(18, 17))::DOUBLE;
