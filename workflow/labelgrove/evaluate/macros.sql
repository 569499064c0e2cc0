-- No table: the arithmetic that the metrics share.

-- 0/0 counts as 0, and so does a sum over no rows.
CREATE TEMP MACRO ratio(part, whole) AS coalesce(part / nullif(whole, 0), 0);

-- Terms, each under 100, are added in fixed point, which gives the same bits in any order and on any threads.
CREATE TEMP MACRO exact_sum(term) AS coalesce(sum(term::DECIMAL(18, 16))::DOUBLE, 0);

-- The area under the ROC curve, from the sum of the true cases' ranks (Mann and Whitney's U).
-- It is NULL unless some cases are true and some are false.
CREATE TEMP MACRO auc(rank_sum, n_true, n_cases) AS
(rank_sum - n_true * (n_true + 1) / 2) / nullif(n_true * (n_cases - n_true), 0);
