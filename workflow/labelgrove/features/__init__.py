"""Turn raw columns into the matrix that learners see, using statistics of the training rows alone."""
