-- One row per trial of a method that has `tune:`, with the parameters that it chose.
SELECT dataset, method, repeat, fold, candidate
FROM candidates
WHERE choice = 'tune' AND chosen
ORDER BY repeat, fold
